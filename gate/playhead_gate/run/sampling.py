"""How often each case is asked."""

from collections.abc import Iterator
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from playhead_gate.run.results import CaseResult, SuiteResult, Trial
from playhead_gate.scoring.statistics import Tally, sequential_test

# Under `confirm = "auto"`: the least number of trials between two looks at the evidence, and the cap on such batches.
_BATCH_TRIALS = 12
_MOST_BATCHES = 40


class Round(NamedTuple):
    """A case to ask once for each sample number, and the list that takes those trials."""

    result: CaseResult
    samples: range
    trials: list[Trial]


def batches_to_ask(result: SuiteResult) -> Iterator[list[Round]]:
    """The rounds to ask, in batches. The caller fills in a whole batch, in any order, before it takes the next.

    A batch depends only on the replies to earlier ones, so a replay asks for exactly the takes that were recorded.
    """
    table = result.suite.table
    yield [_add_round(case, table.repeat) for case in result.cases]
    # With only totals to go by, any failing case may be one that broke.
    has_only_totals = result.baseline is not None and result.baseline.cases is None
    used_to_pass = [case for case in result.cases if (case.before.passed if case.before else has_only_totals)]
    failed = [case for case in used_to_pass if not case.passed]
    if not failed:
        return
    if table.confirm == "auto":
        yield from _until_decided(result, used_to_pass)
    else:
        for _ in range(table.confirm):
            yield [_add_round(case, table.repeat) for case in failed if not case.is_undecided]


def _until_decided(result: SuiteResult, cases: list[CaseResult]) -> Iterator[list[Round]]:
    """Batches until the test tells chance from a worse candidate. Its conclusion is added to the result."""
    repeat = result.suite.table.repeat
    if any(case.is_undecided for case in cases):
        return
    if any(case.is_critical and case.why for case in cases):
        result.notes.append("A critical case failed, which no further reply could excuse, so nothing was asked again.")
        return
    tallies = list(map(_tally, cases))
    for _ in range(_MOST_BATCHES):
        yield [_add_round(case, repeat) for case in _next_cases(cases, tallies, ceil(_BATCH_TRIALS / repeat))]
        if any(case.is_undecided for case in cases):
            return
        tallies = list(map(_tally, cases))
        if (conclusion := sequential_test(tallies)) != "unsure":
            break
    wrong = sum(tally.wrong for tally in tallies)
    evidence = f"{wrong} of {sum(map(sum, tallies))} replies were wrong, in cases that used to pass"
    if conclusion == "unsure":
        result.undecided.append(f"{evidence}, which neither shows a worse candidate nor rules one out")
    elif conclusion == "chance":
        result.notes.append(f"{evidence}. Chance explains that.")
    else:
        result.notes.append(f"{evidence}. Chance does not explain that, so each case that was ever wrong fails.")
        for case in cases:
            case.needs_every_round = True


def _next_cases(cases: list[CaseResult], tallies: list[Tally], least: int) -> Iterator[CaseResult]:
    """Every case that has been wrong, and then those that were asked least. A small set is gone through again."""
    ranked = sorted(zip(cases, tallies, strict=True), key=lambda pair: (not pair[1].wrong, pair[1].right))
    suspects = sum(tally.wrong > 0 for tally in tallies)
    return islice(cycle(case for case, _ in ranked), max(least, suspects))


def _tally(case: CaseResult) -> Tally:
    outcomes = [not trial.why for trial in case.trials]
    return Tally(right=outcomes.count(True), wrong=outcomes.count(False))


def _add_round(case: CaseResult, repeat: int) -> Round:
    first = len(case.rounds) * repeat
    case.rounds.append([])
    return Round(case, range(first, first + repeat), case.rounds[-1])
