import asyncio
from dataclasses import asdict
from pathlib import Path

import click

from playhead.errors import UndecidedError
from playhead.settings import Settings
from playhead_console.cli import common
from playhead_gate.judges import calibration
from playhead_gate.scoring.rules import join_ids
from playhead_gate.suite import Suite, load_suite, support_suite_names


@click.group()
def judge() -> None:
    """Measure a judge before trusting it."""


@judge.command()
@click.argument("file", metavar="FILE_OR_SUITE", type=click.Path(path_type=Path))
@click.option(
    "--judge",
    "choice",
    metavar="J",
    help="lexical, lexical+nli[:MODEL], nli[:MODEL], UPSTREAM:MODEL or function:MODULE:NAME. "
    "By default a suite's own, or lexical.",
)
@common.mode_option
@common.upstream_option
@common.json_option
def calibrate(file: Path, choice: str | None, mode: str | None, upstreams: tuple[str, ...], as_json: bool) -> None:
    """Score a judge on rows of `question`, `source`, `answer` and `supported`, or on a suite's verdicts."""
    settings = common.read_settings(upstreams, mode=mode)
    chosen = calibration.parse_judge(choice) if choice else None
    result: calibration.Calibration
    if suite := _suite_meant(file, settings):
        result = asyncio.run(calibration.calibrate_suite(suite, chosen))
    else:
        result = asyncio.run(calibration.calibrate(file, chosen or "lexical", settings))
    if as_json:
        common.say_json(asdict(result))
    else:
        common.say(
            f"{result.judge} on {result.rows} rows: balanced accuracy {result.balanced_accuracy:.1%}\n"
            f"  good answers rejected  {result.false_rejection_rate:.1%}\n"
            f"  bad answers accepted   {result.false_acceptance_rate:.1%}\n"
            f"  passed with a warning  {result.warned}"
        )
        if isinstance(result, calibration.SuiteCalibration) and result.lapsed:
            common.say(f"  lapsed, so left out    {result.lapsed}")
    if result.undecided:
        raise UndecidedError(
            f"The judge gave no verdict on rows that the figures leave out: {join_ids(result.undecided)}."
        )


def _suite_meant(file: Path, settings: Settings) -> Suite | None:
    """The support suite that has this name, or this file of verdicts."""
    for name in support_suite_names(settings):
        is_named = name == str(file) and not file.is_file()
        if is_named or "verdicts" in file.name:
            suite = load_suite(settings, name)
            if is_named or suite.verdicts_file.resolve() == file.resolve():
                return suite
    return None
