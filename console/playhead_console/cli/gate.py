import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import click

from playhead import files, jsonio
from playhead.errors import UndecidedError
from playhead_console.cli import common
from playhead_gate.gate import Gate, Options
from playhead_gate.plan import plan
from playhead_gate.reports import terminal
from playhead_gate.reports.summary import Report

Result = TypeVar("Result")

_STDOUT = Path("-")
_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("suites", nargs=-1, metavar="[SUITE]...")
@click.option("--version", "versions", multiple=True, metavar="V", help="A registry's version. Several are compared.")
@click.option(
    "--model", "models", multiple=True, metavar="[UPSTREAM:]MODEL", help="Try another model. Several are compared."
)
@common.mode_option
@common.upstream_option
@common.capture_option
@click.option("--save-baseline", is_flag=True, help="Freeze the result as the baseline.")
@click.option("--accept", is_flag=True, help="Save it even though it fails.")
@click.option("--plan", "only_plan", is_flag=True, help="Make no live call; say which cases would, and at what cost.")
@click.option("--max-calls", type=click.IntRange(min=0), metavar="N", help="Make at most N live calls.")
@click.option("--prune", is_flag=True, help="Delete the takes that no version uses.")
@click.option("--force", is_flag=True, help="Prune even more than half of a suite's takes.")
@click.option("--write-back", is_flag=True, help="Fill in the result and the date in a support suite's sheet.")
@click.option("--verbose", "-v", is_flag=True, help="Also show statistics, and the failures that the baseline knows.")
@common.json_option
@click.option("--junit", type=_FILE, help="Write a JUnit report.")
@click.option("--markdown", type=_FILE, help="Write a Markdown report.")
@click.option("--html", type=_FILE, help="Write a self-contained HTML report.")
def gate(
    mode: str | None, upstreams: tuple[str, ...], only_plan: bool, verbose: bool, as_json: bool, **given: Any
) -> None:
    """Score the suites and compare each with its baseline.

    Exits 0 for a pass, 1 for a regression, 2 for bad input or no baseline, and 3 when it could not decide.
    """
    reports = {name: file for name in ("junit", "markdown", "html") if (file := given.pop(name))}
    if only_plan and (reports or given["save_baseline"] or given["prune"] or given["write_back"]):
        raise click.UsageError("--plan changes and writes nothing. Leave out the reports and the options that write.")
    if [*reports.values()].count(_STDOUT) + as_json > 1:
        raise click.UsageError("Only one report fits on stdout. Give the others a file.")
    the_gate = Gate(common.read_settings(upstreams, mode=mode, capture=given.pop("capture")), Options(**given))
    if only_plan:
        plans = _run_until_stopped(plan(the_gate))
        click.echo(
            jsonio.dumps({"suites": list(map(asdict, plans))}, indent=True) if as_json else terminal.render_plans(plans)
        )
        sys.exit(UndecidedError.exit_code if any(suite.unknown for suite in plans) else 0)
    with _progress(sum(len(candidate.cases) for candidate in the_gate.candidates)) as advance:
        report = _run_until_stopped(the_gate.run(advance))
    if _STDOUT not in reports.values():
        click.echo(report.as_json() if as_json else terminal.render(report, is_verbose=verbose))
    _write_reports(report, reports)
    sys.exit(report.exit_code)


def _run_until_stopped(work: Coroutine[Any, Any, Result]) -> Result:
    """A cancelled CI job ends as Ctrl-C does, so that no app under test is left running."""

    async def cancellable() -> Result:
        task = asyncio.create_task(work)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await task

    try:
        return asyncio.run(cancellable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _write_reports(report: Report, reports: dict[str, Path]) -> None:
    def rendered(name: str) -> bytes:
        text: str = import_module(f"playhead_gate.reports.{name}").render(report)
        return text.encode(errors="replace")

    for name, file in reports.items():
        if file == _STDOUT:
            click.echo(rendered(name))
        else:
            files.save(file, rendered(name))
    if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(step_summary).open("ab") as summary:
                summary.write(rendered("markdown") + b"\n")
        except OSError as error:
            common.say(f"playhead: GITHUB_STEP_SUMMARY cannot be written ({error.strerror}).", err=True)


@contextmanager
def _progress(cases: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    with click.progressbar(length=cases, label="cases", show_pos=True, file=sys.stderr) as bar:
        yield lambda: bar.update(1)
