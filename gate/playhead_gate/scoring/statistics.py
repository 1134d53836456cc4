"""How sure a score is: two figures for a reader, and the test behind `confirm = "auto"`."""

from math import comb, exp, log, sqrt
from typing import Literal, NamedTuple

_Z = 1.959964  # 95%

# How often a reply is right: as usual, when all cases got worse, and in the one case that did.
_USUAL = 0.98
_ALL_WORSE = 0.85
_ONE_WORSE = 0.5
# However long it is watched, a usual candidate reaches a ratio of R in at most one run in R (Ville's inequality).
_WORSE_RATIO = 2000
_CHANCE_RATIO = 1 / 50
# Far past any decision, and short of a float's overflow.
_LARGEST_LOG = 100


class Tally(NamedTuple):
    """How many of one case's replies were right, and how many wrong."""

    right: int
    wrong: int


def sequential_test(tallies: list[Tally]) -> Literal["worse", "chance", "unsure"]:
    """Wald's test of "as usual" against an even mix of "all cases are worse" and "one case is worse"."""
    pooled = Tally(sum(tally.right for tally in tallies), sum(tally.wrong for tally in tallies))
    # Only a case that has been wrong is suspected. Clearing each of the others would take several whole passes.
    one_worse = sum(_likelihood_ratio(tally, _ONE_WORSE) for tally in tallies if tally.wrong) / len(tallies)
    ratio = (_likelihood_ratio(pooled, _ALL_WORSE) + one_worse) / 2
    if ratio >= _WORSE_RATIO:
        return "worse"
    return "chance" if ratio <= _CHANCE_RATIO else "unsure"


def _likelihood_ratio(tally: Tally, share_right: float) -> float:
    """How many times likelier the tally is at this share of right replies than at the usual one."""
    logarithm = tally.right * log(share_right / _USUAL) + tally.wrong * log((1 - share_right) / (1 - _USUAL))
    return exp(min(logarithm, _LARGEST_LOG))


def wilson(passed: int, cases: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    centre = (passed + _Z**2 / 2) / (cases + _Z**2)
    margin = _Z * sqrt(passed * (cases - passed) / cases + _Z**2 / 4) / (cases + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def mcnemar_mid_p(broke: int, fixed: int) -> float:
    """How likely so lopsided a change is if the candidate is as good as the baseline (two-sided)."""
    changed = broke + fixed
    fewer = min(broke, fixed)
    ways = 2 * sum(comb(changed, count) for count in range(fewer)) + comb(changed, fewer)
    return min(1.0, ways / (1 << changed))
