"""What broke, and how it differs: a report's cases in the order in which a developer needs them."""

import difflib
import re
from dataclasses import dataclass
from typing import NamedTuple

from playhead_gate.redact import CUT_MARK
from playhead_gate.reports.figures import display_value
from playhead_gate.reports.summary import CaseSummary, SuiteSummary

_WORD = re.compile(r"\w+|\s+|\S")


@dataclass(frozen=True)
class Triage:
    """A suite's cases, each in one list."""

    # They fail, and did not in the baseline, or not in this way.
    broken: list[CaseSummary]
    undecided: list[CaseSummary]
    doubted: list[CaseSummary]
    known_failures: list[CaseSummary]
    passing: list[CaseSummary]


class Piece(NamedTuple):
    text: str
    is_changed: bool


class Difference(NamedTuple):
    """Two texts, each as pieces that the other has or lacks."""

    before: list[Piece]
    now: list[Piece]


def triage(summary: SuiteSummary) -> Triage:
    lists = Triage([], [], [], [], [])
    # Those that broke come first, and then the critical ones.
    for case in sorted(summary.failing_cases, key=lambda case: (case.change != "broke", not case.critical)):
        if case.undecided:
            lists.undecided.append(case)
        elif case.passed:
            lists.doubted.append(case)
        else:
            (lists.known_failures if case.known_failure and not case.critical else lists.broken).append(case)
    for case in (case for case in summary.results if not case.why):
        (lists.doubted if case.warnings else lists.passing).append(case)
    return lists


def difference(case: CaseSummary) -> Difference | None:
    """How the case's answer differs from the baseline's, if both are known and it does."""
    if case.baseline_got is None or case.got is None or case.baseline_got == case.got:
        return None
    old = display_value(case.baseline_got)
    before = _WORD.findall(old)
    now = _WORD.findall(display_value(case.got))
    marked = Difference([], [])
    opcodes = difflib.SequenceMatcher(str.isspace, before, now).get_opcodes()
    for operation, old_from, old_to, new_from, new_to in opcodes:
        removed = "".join(before[old_from:old_to])
        # What follows the place where a baseline cut its answer may not have changed.
        is_changed = operation != "equal" and not (old.endswith(CUT_MARK) and old_to > len(before) - len(CUT_MARK))
        marked.before.append(Piece(removed, is_changed))
        marked.now.append(Piece("".join(now[new_from:new_to]), is_changed))
    return marked


def why_not_shown(case: CaseSummary) -> str | None:
    """Why a report has no answer for a case that got one."""
    if case.got is not None or case.undecided:
        return None
    if case.input == "":
        return "The log keeps no text. `playhead gate --html FILE` writes a report with it."
    if case.refused:
        return 'The reply was refused, and the log keeps such text only under text = "full". `playhead gate` shows it.'
    return None
