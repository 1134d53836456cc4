"""Leaving each suite's report in the log, for the console."""

import logging
import subprocess
from dataclasses import replace
from pathlib import Path

from playhead import jsonio
from playhead.audit import gate_runs
from playhead.database.store import LogError
from playhead.proxy import Proxy
from playhead_gate.reports.summary import CaseSummary, Report
from playhead_gate.run.results import Doubt

logger = logging.getLogger("playhead")

_FIGURES = ("suite", "version", "model", "outcome", "cases", "accuracy", "live_calls", "fingerprint")


def save_to_log(report: Report, proxy: Proxy) -> None:
    """Add each suite's summary to the log. The verdict does not depend on it, so a failure is only a warning."""
    if proxy.log.store is None or proxy.log.failure:
        return
    try:
        with proxy.log.store.open(write=True) as db:
            for summary in report.suites:
                kept = replace(
                    summary, results=[_as_logged(case, proxy.settings.audit.text) for case in summary.results]
                )
                figures = {name: getattr(summary, name) for name in _FIGURES}
                figures |= {"unchecked": sum(case.undecided for case in summary.results), "git_commit": report.commit}
                gate_runs.add(db, figures, jsonio.dumps_text(kept))
    except LogError as error:
        logger.warning("%s", error)


def commit_of(folder: Path) -> str | None:
    """The git commit that a folder is at, with `-dirty` if files have changed since. None outside a checkout."""
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return None
    command = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=5).stdout.strip() or None
    except (OSError, subprocess.TimeoutExpired):
        return None


def _as_logged(case: CaseSummary, text_setting: str) -> CaseSummary:
    if text_setting == "none":
        doubts = [Doubt(doubt.code) for doubt in case.doubts]
        return replace(
            case,
            input="",
            expected="",
            got=None,
            baseline_got=None,
            detail=None,
            quote=None,
            warnings=[doubt.warning for doubt in doubts],
            doubts=doubts,
            tool_calls=None,
        )
    if text_setting == "full":
        return case
    # A baseline does not say whether its reply was refused, so only one that passed is known not to be.
    baseline_passed = case.change == "broke" or (case.passed and case.change != "fixed")
    return replace(
        case, got=None if case.refused else case.got, baseline_got=case.baseline_got if baseline_passed else None
    )
