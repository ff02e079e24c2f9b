"""A box of points: one side for each variable, with exact ends."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from verify.evaluate.ranges import ABOVE_ALL, BELOW_ALL, Range

WIDE = 64  # a side whose ends are in a greater ratio is cut in the middle of its scale
LONGEST_STRIDE = Fraction(2**1024)  # cuts towards infinity go by squares up to here; more would fill the memory


@dataclass(frozen=True)
class Side:
    """The values of one variable, where None is no end. A whole one has whole, closed ends."""

    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = False
    open_high: bool = False
    whole: bool = False

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.is_point and (self.open_low or self.open_high))

    @property
    def closure(self) -> Side:
        return replace(self, open_low=False, open_high=False)

    def range(self) -> Range:
        low = BELOW_ALL if self.low is None else Range.of(self.low).low
        return Range(low, ABOVE_ALL if self.high is None else Range.of(self.high).high, self.open_low, self.open_high)

    def at_least(self, bound: Fraction, strictly: bool = False) -> Self:
        if self.whole:
            bound, strictly = Fraction(math.floor(bound) + 1 if strictly else math.ceil(bound)), False
        is_known = self.low is not None and (bound, strictly) <= (self.low, self.open_low)
        return self if is_known else replace(self, low=bound, open_low=strictly)

    def at_most(self, bound: Fraction, strictly: bool = False) -> Self:
        return self.mirrored().at_least(-bound, strictly).mirrored()

    def hull(self, other: Side) -> Side:
        """The least side that holds both."""
        (low, open_low), (high, open_high) = (
            (None, False)
            if first.low is None or second.low is None
            else min((first.low, first.open_low), (second.low, second.open_low))
            for first, second in ((self, other), (self.mirrored(), other.mirrored()))
        )
        return Side(low, None if high is None else -high, open_low, open_high, self.whole)

    def mirrored(self) -> Self:
        low, high = (None if end is None else -end for end in (self.high, self.low))
        return replace(self, low=low, high=high, open_low=self.open_high, open_high=self.open_low)

    def middle(self) -> Fraction:
        """A short number well inside. 0 and 1 come first, as sides most often touch there."""
        low, high = self.low, self.high
        if low is not None and low == high:
            return low
        for mark in map(Fraction, (0, 1)):
            if (low is None or low < mark) and (high is None or mark < high):
                return mark
        if low is None or low < 0:
            return -self.mirrored().middle()
        if high is None:
            return max(2 * low, Fraction(low * min(low, LONGEST_STRIDE) // 2))
        if low and high > WIDE * low:
            return low * (1 << math.floor(high / low).bit_length() // 2)
        unit = Fraction(10) ** math.floor(math.log10((high - low).numerator) - math.log10(4 * (high - low).denominator))
        unit = max(unit, Fraction(1)) if self.whole else unit
        return (low + high) / 2 // unit * unit if self.whole else round((low + high) / 2 / unit) * unit

    def halves(self) -> tuple[Side, Side]:
        cut = self.middle()
        if self.whole and cut == self.high:
            cut -= 1
        return self.at_most(cut), self.at_least(cut, strictly=self.whole)


Cell = dict[str, Side]


def along(point: dict[str, Fraction], name: str, side: Side) -> Cell:
    """The cell in which one variable has this side, and the others stay at the point."""
    return {**{other: Side(value, value) for other, value in point.items()}, name: side}
