import click

from playhead_console.cli.common import read_settings, say
from playhead_gate import baseline
from playhead_gate.suite import load_suites


@click.group()
def golden() -> None:
    """Keep a golden set up to date."""


@golden.command()
@click.argument("suite")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--reason", required=True, help="Why the cases no longer count. The baseline keeps it.")
def retire(suite: str, ids: tuple[str, ...], reason: str) -> None:
    """Take cases out of a suite, for a recorded reason."""
    (loaded,) = load_suites(read_settings(), (suite,))
    baseline.retire(loaded.baseline_file, ids, reason)
    say(f"Retired {', '.join(ids)} in {loaded.baseline_file}.")
