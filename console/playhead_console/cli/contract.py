import sys
from pathlib import Path

import click

from playhead import files
from playhead.cassette import contract_trial, inspection
from playhead.cassette.contract_trial import sample_replies
from playhead.contract.contract import Contracts
from playhead.contract.verdict import Checked, describe
from playhead.errors import PlayheadError, UndecidedError
from playhead.files import display_path
from playhead.proxy import Proxy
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
    results = {line: chosen.check(text) for line, text in sample_replies(files.read_text(file))}
    if not results:
        raise PlayheadError(f"{file}: there is no sample. Write one reply a line.")
    if as_json:
        common.say_json([_as_json(line, checked) for line, checked in results.items()])
    else:
        rows = ([line, "accepted" if each.accepted else "refused", _why(each)] for line, each in results.items())
        common.say_table(["line", "verdict", "reasons"], rows)
    sys.exit(not all(checked.accepted for checked in results.values()))


def _as_json(line: int, checked: Checked) -> dict[str, object]:
    complaint = {"complaint": checked.complaint} if checked.complaint else {}
    return {"line": line, "accepted": checked.accepted, "reasons": checked.reasons, **complaint}


def _why(checked: Checked) -> str:
    reasons = describe(checked.reasons)
    return f"{reasons}: {checked.complaint}" if checked.complaint else reasons


@contract.command("try")
@click.argument("name")
@click.option("--cassette", "names", multiple=True, metavar="NAME", help="The cassettes to read; all by default.")
def try_contract(name: str, names: tuple[str, ...]) -> None:
    """Show which recorded replies a contract would refuse, offline. Exits 1 if it would refuse any.

    A contract with `match` is tried on the requests that it matches. Exits 3 if it cannot tell for some
    reply, because the values that were masked in it are not recorded.
    """
    proxy = Proxy(common.read_settings(), logged=False)
    chosen = proxy.contracts.named(name)
    cassettes = [proxy.cassettes.existing(each) for each in names or proxy.cassettes.names()]
    cassettes += [] if names else [proxy.cassettes.cassette(None)]
    tried = [result for each in cassettes for result in contract_trial.try_contract(chosen, inspection.takes_of(each))]
    if not tried:
        raise UndecidedError(f"No recorded reply falls under contract `{name}`. Record some, or check its `match`.")
    refused = [result for result in tried if result.reasons]
    for result in refused:
        say(f"{display_path(result.take.file)}: {describe(result.reasons)}")
        say(f"  {proxy.redactor.hider()(result.text)[:200]!r}")
        if result.complaint:
            say(f"  {proxy.redactor.hider()(result.complaint)}")
    undecided = sum(result.is_undecided for result in tried)
    say(f"Contract `{name}` would refuse {len(refused)} of {len(tried) - undecided} replies.")
    if undecided:
        say(f"It cannot tell for {undecided} more, which hold masked values. Replay your tests under the contract.")
    sys.exit(1 if refused else UndecidedError.exit_code if undecided else 0)
