"""A linear axis with round ticks. Positions are percentages, so that plots fit any width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @classmethod
    def around(cls, values: Iterable[float], ticks: int = 5, least_step: float = 0.1) -> Self:
        """The shortest axis from one tick to another that holds the values."""
        ordered = sorted(values) or [0.0]
        wanted = max((ordered[-1] - ordered[0]) / ticks, least_step)
        power = 10.0 ** math.floor(math.log10(wanted))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= wanted)
        first, last = math.floor(ordered[0] / step), math.ceil(ordered[-1] / step)
        return cls(first * step, max(last, first + 1) * step, step)

    @property
    def ticks(self) -> list[float]:
        first = math.ceil(round(self.low / self.step, 6))
        last = math.floor(round(self.high / self.step, 6))
        return [round(index * self.step, 6) for index in range(first, last + 1)]

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)
