"""The experiments' plots, laid out for the page to draw as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tensaku.report.axis import Axis


class Point(NamedTuple):
    x: float
    y: float
    size: int  # of the training set


class Line(NamedTuple):
    name: str
    style: int  # the same for a method or a test set in every chart
    points: Sequence[Point]  # by rising size


@dataclass(frozen=True)
class LogAxis:
    """Sizes of training sets. Like Axis, it gives positions as percentages."""

    sizes: Sequence[float]  # rising
    least_gap: float  # between two ticks

    @property
    def ticks(self) -> list[float]:
        kept = [self.sizes[-1]]
        for size in reversed(self.sizes):
            if self.at(kept[0]) - self.at(size) >= self.least_gap:
                kept.insert(0, size)
        return kept

    def at(self, value: float) -> float:
        low, high = self.sizes[0], self.sizes[-1]
        return round(4 + 92 * math.log(value / low, high / low), 2) if low < high else 50


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    lines: Sequence[Line]
    by_size: bool = True  # else x is a percentage, and the ends of each line show their sizes
    small: bool = False  # one of many, on a common scale

    @property
    def x(self) -> Axis | LogAxis:
        values = sorted({point.x for line in self.lines for point in line.points})
        if self.by_size:
            return LogAxis(values, 20 if self.small else 9)
        return Axis.around([0, *values], least_step=1)

    @property
    def y(self) -> Axis:
        if self.small:
            return Axis(0, 100, 50)
        return Axis.around([0, *(p.y for line in self.lines for p in line.points)], least_step=1)
