import asyncio
from dataclasses import asdict
from pathlib import Path

import click

from playhead.errors import UndecidedError
from playhead_console.cli import common
from playhead_gate.judges import calibration
from playhead_gate.scoring.rules import join_ids


@click.group()
def judge() -> None:
    """Measure a judge before trusting it."""


@judge.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--judge",
    "choice",
    default="lexical",
    metavar="J",
    help="lexical, nli, nli:MODEL, UPSTREAM:MODEL or function:MODULE:NAME.",
)
@common.mode_option
@common.upstream_option
@common.json_option
def calibrate(file: Path, choice: str, mode: str | None, upstreams: tuple[str, ...], as_json: bool) -> None:
    """Score a judge on rows of `question`, `source`, `answer` and `supported`."""
    settings = common.read_settings(upstreams, mode=mode)
    result = asyncio.run(calibration.calibrate(file, calibration.parse_judge(choice), settings))
    if as_json:
        common.say_json(asdict(result))
    else:
        common.say(
            f"{result.judge} on {result.rows} rows: balanced accuracy {result.balanced_accuracy:.1%}\n"
            f"  good answers rejected  {result.false_rejection_rate:.1%}\n"
            f"  bad answers accepted   {result.false_acceptance_rate:.1%}\n"
            f"  passed with a warning  {result.warned}"
        )
    if result.undecided:
        raise UndecidedError(
            f"The judge gave no verdict on rows that the figures leave out: {join_ids(result.undecided)}."
        )
