"""The geometry of a chart. The template draws it in a box of 100 by 100, stretched to fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Mark:
    """One bar or point of a chart."""

    # Its place among the points, including those without a value.
    index: int
    x: float
    width: float
    y: float
    title: str
    # A class for its colour.
    tone: str
    # The top and bottom of an interval.
    band: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    """The marks of a chart, and the labels of its axes."""

    marks: list[Mark]
    # The room that each mark has to itself.
    step: float
    top: str
    middle: str
    first: str
    last: str

    @property
    def lines(self) -> list[str]:
        """The points of each stretch of marks with no gap between them."""
        stretches = groupby(enumerate(self.marks), lambda pair: pair[1].index - pair[0])
        return [" ".join(f"{mark.x + mark.width / 2:.2f},{mark.y:.2f}" for _, mark in each) for _, each in stretches]


def chart(
    points: Sequence[tuple[str, float | None]],
    number_format: str,
    *,
    top: float | None = None,
    bands: Sequence[tuple[float, float]] = (),
    tones: Sequence[str] = (),
) -> Chart:
    """A chart of labelled values. A point without a value leaves a gap."""
    top = top or _round_up(
        max((value or 0 for _, value in points), default=0), least=0.02 if "%" in number_format else 2
    )
    step = 100 / max(1, len(points))
    width = min(step * 0.8, 8)

    def height(value: float) -> float:
        return round(100 - 100 * value / top, 2)

    marks = []
    for index, (label, value) in enumerate(points):
        if value is not None:
            band = (height(bands[index][1]), height(bands[index][0])) if bands else None
            x = round((index + 0.5) * step - width / 2, 2)
            title = f"{label}: {number_format.format(value)}"
            tone = tones[index] if tones else ""
            marks.append(Mark(index, x, round(width, 2), height(value), title, tone, band))
    first, last = (points[0][0], points[-1][0]) if points else ("", "")
    top_label, middle = (number_format.format(value).replace(".0%", "%") for value in (top, top / 2))
    return Chart(marks, round(step, 2), top_label, middle, first, last if last != first else "")


def _round_up(value: float, least: float) -> float:
    """The value rounded up to a number whose half is round too."""
    value = max(value, least)
    magnitude = 10.0 ** math.floor(math.log10(value))
    return next(magnitude * factor for factor in (1, 2, 4, 6, 8, 10) if magnitude * factor >= value)
