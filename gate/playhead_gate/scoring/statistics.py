"""How sure a score is. These figures inform a reader; no rule uses them."""

from math import comb, sqrt

_Z = 1.959964  # 95%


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
