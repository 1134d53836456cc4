import pytest

from playhead_gate.scoring.statistics import mcnemar_mid_p, wilson


@pytest.mark.parametrize(
    ("right", "cases", "interval"), [(12, 12, (0.7575, 1)), (0, 20, (0, 0.1611)), (50, 100, (0.4038, 0.5962))]
)
def test_the_wilson_interval(right, cases, interval):
    assert wilson(right, cases) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(("broke", "fixed", "p"), [(1, 7, 10 / 256), (3, 3, 1), (5, 0, 1 / 32), (5000, 0, 0)])
def test_the_mid_p_figure(broke, fixed, p):
    assert mcnemar_mid_p(broke, fixed) == pytest.approx(p)
