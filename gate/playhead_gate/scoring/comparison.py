"""One figure of a candidate beside its baseline's, on the cases that both have."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from playhead_gate.baseline import Figure
from playhead_gate.run.results import CaseResult, SuiteResult, mean


@dataclass(frozen=True)
class Comparison:
    """The cases that can be compared, and each one's figure in the baseline."""

    figure: Figure
    cases: list[CaseResult]
    last: list[Fraction]
    # From the best result that was saved since the last `--accept`. Limits count from it, so small steps add up.
    best: list[Fraction]

    @property
    def before(self) -> Fraction | None:
        """The mean that a limit counts from."""
        return mean(self.best)

    @property
    def source(self) -> str:
        """Whose figure `before` is, for a message."""
        return "the baseline's" if self.best == self.last else "the best saved result's"

    def is_worse(self, figures: list[Fraction], others: list[Fraction]) -> bool:
        if figures == others:
            return False
        return sum(figures) < sum(others) if self.figure == "passed" else sum(figures) > sum(others)


def compare(result: SuiteResult, figure: Figure) -> Comparison:
    baseline = result.baseline
    cases = []
    last = []
    best = []
    for case in result.cases:
        if case.before and (saved := getattr(case.before, figure)) is not None:
            cases.append(case)
            last.append(as_fraction(saved))
            best.append(as_fraction(case.before.best.get(figure, saved)))
    # A hand-written baseline has only totals, and an older one lacks some figures for each case.
    if baseline and not cases and _totals_apply(result) and (total := baseline.totals.mean(figure)) is not None:
        cases = result.cases
        last = best = [as_fraction(total)] * len(cases)
    comparison = Comparison(figure, cases, last, best)
    # Retiring cases can make the last result the better one.
    return Comparison(figure, cases, last, last) if comparison.is_worse(best, last) else comparison


def limit(result: SuiteResult, key: str) -> Fraction | None:
    """The stricter of today's limit and the baseline's, so that saving a looser one cannot let a regression in."""
    frozen = (result.baseline.scoring or {}).get(key) if result.baseline else None
    limits = [each for each in (frozen, getattr(result.suite.table, key)) if isinstance(each, int | float)]
    return as_fraction(min(limits)) if limits else None


@lru_cache(maxsize=4096)
def as_fraction(number: float) -> Fraction:
    """The fraction that a stored figure stands for: 0.9166666666666666 is 11/12."""
    return Fraction(number) if isinstance(number, int) else Fraction(str(number)).limit_denominator(10**10)


def _totals_apply(result: SuiteResult) -> bool:
    baseline = result.baseline
    if baseline is None or baseline.cases is None:
        return True
    return not baseline.retired and baseline.cases.keys() == {case.case.id for case in result.cases}
