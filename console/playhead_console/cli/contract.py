import sys
from pathlib import Path

import click

from playhead import files
from playhead.cassette import inspection
from playhead.cassette.contract_trial import rehearse, sample_replies
from playhead.contract.contract import Contracts
from playhead.contract.verdict import describe
from playhead.errors import PlayheadError, UndecidedError
from playhead.files import display_path
from playhead.pipeline.pipeline import Pipeline
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.group()
def contract() -> None:
    """Try a contract before it acts on traffic."""


@contract.command()
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path))
@common.json_option
def test(name: str, file: Path, as_json: bool) -> None:
    """Check the sample replies in FILE, one a line. Exits 1 if any is refused.

    A line that is a JSON string stands for the text inside it, so a sample can hold line breaks.
    """
    chosen = Contracts(common.read_settings()).named(name)
    results = {line: chosen.check(text).reasons for line, text in sample_replies(files.read_text(file))}
    if not results:
        raise PlayheadError(f"{file}: there is no sample. Write one reply a line.")
    if as_json:
        common.say_json(
            [{"line": line, "accepted": not reasons, "reasons": reasons} for line, reasons in results.items()]
        )
    else:
        rows = ([line, "refused" if reasons else "accepted", describe(reasons)] for line, reasons in results.items())
        common.say_table(["line", "verdict", "reasons"], rows)
    sys.exit(any(results.values()))


@contract.command("try")
@click.argument("name")
@click.option("--cassette", "names", multiple=True, metavar="NAME", help="The cassettes to read; all by default.")
def try_contract(name: str, names: tuple[str, ...]) -> None:
    """Show which recorded replies a contract would refuse, offline. Exits 1 if it would refuse any.

    A contract with `match` is tried on the requests that it matches.
    """
    pipeline = Pipeline(common.read_settings(), logged=False)
    shelf, chosen = pipeline.shelf, pipeline.intake.contracts.named(name)
    cassettes = [shelf.existing(each) for each in names or inspection.cassette_names(shelf.root)]
    cassettes += [] if names else [shelf.cassette(None)]
    trials = [trial for each in cassettes for trial in rehearse(chosen, inspection.takes_of(each))]
    if not trials:
        raise UndecidedError(f"No recorded reply falls under contract `{name}`. Record some, or check its `match`.")
    refused = [trial for trial in trials if trial.reasons]
    for trial in refused:
        say(f"{display_path(trial.take.file)}: {describe(trial.reasons)}")
        say(f"  {pipeline.text.hider()(trial.text)[:200]!r}")
    say(f"Contract `{name}` would refuse {len(refused)} of {len(trials)} replies.")
    sys.exit(bool(refused))
