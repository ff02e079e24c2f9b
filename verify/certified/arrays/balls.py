"""Arrays of balls whose midpoints are pairs of doubles.

As in Arb, a ball holds the truth. One with an infinity or a NaN in it says nothing, and fails every test below. So
callers silence NumPy's warnings. Only IEEE's four operations are trusted, each rounded to nearest.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from verify.certified.precision import working_precision

Array: TypeAlias = Any

UNIT = 2.0**-53
# A product or quotient of pairs errs by at most 13 * UNIT**2 of its size; this is 64.
ROUNDING = 2.0**-100
# Covers the few roundings in a radius, and the low parts that it leaves out.
OUTWARD = 1 + 2.0**-46
# Covers every underflow in one operation, each of which loses at most 2**-1075.
UNDERFLOW = 2.0**-960
# Veltkamp's factor, which cuts a double into two halves of 26 bits.
_SPLITTER = 2.0**27 + 1
# Arb's precision for a number that is to fill a pair.
CONSTANT_BITS = 160


@dataclass(slots=True)
class Balls:
    """Each number is within `radius` of high + low, where |low| <= UNIT * |high|. A plain number stands for all."""

    high: Array
    low: Array = 0.0
    radius: Array = 0.0

    @staticmethod
    def around(value: arb) -> Balls:
        """A ball that holds Arb's. It is tight if the working precision is at least CONSTANT_BITS."""
        high = float(value)
        high, low = _two_sum(high, float(value - high))
        return Balls(high, low, float((value - high - low).abs_upper()) * OUTWARD + UNDERFLOW)

    @staticmethod
    def between(lower: Array, upper: Array) -> Balls:
        middle = (lower + upper) / 2
        return Balls(middle, 0.0, np.maximum(upper - middle, middle - lower) * OUTWARD)

    @staticmethod
    def unknown(count: int) -> Balls:
        return Balls(np.full(count, np.nan))

    def __getitem__(self, places: Array) -> Balls:
        return Balls(*(part[places] if np.ndim(part) else part for part in self._parts()))

    def replaced(self, places: Array, others: Balls) -> Balls:
        parts = [np.array(np.broadcast_to(part, self.high.shape)) for part in self._parts()]
        for part, other in zip(parts, others._parts(), strict=True):
            part[places] = other
        return Balls(*parts)

    def where(self, condition: Array, otherwise: Balls) -> Balls:
        return Balls(*(np.where(condition, *both) for both in zip(self._parts(), otherwise._parts(), strict=True)))

    def only_where(self, condition: Array) -> Balls:
        """The same balls where the condition holds, and elsewhere balls that say nothing."""
        return Balls(self.high, self.low, np.where(condition, self.radius, np.nan))

    def __neg__(self) -> Balls:
        return Balls(-self.high, -self.low, self.radius)

    def __add__(self, other: Balls | float) -> Balls:
        other = _as_balls(other)
        high, error = _two_sum(self.high, other.high)
        lows = self.low + other.low
        error += lows
        return _normalised(high, error, (abs(lows) + abs(error)) * UNIT + (self.radius + other.radius))

    def __sub__(self, other: Balls | float) -> Balls:
        return self + -other

    def __rsub__(self, other: float) -> Balls:
        return -self + other

    def __mul__(self, other: Balls | float) -> Balls:
        other = _as_balls(other)
        high, error = _two_product(self.high, other.high)
        error += self.high * other.low + self.low * other.high
        radius = abs(high) * ROUNDING + abs(self.high) * other.radius + self.radius * (abs(other.high) + other.radius)
        return _normalised(high, error, radius)

    def __truediv__(self, other: Balls | float) -> Balls:
        other = _as_balls(other)
        high = self.high / other.high
        product, error = _two_product(high, other.high)
        low = (self.high - product - error + self.low - high * other.low) / other.high
        least = abs(other.high) - other.radius
        least = np.where(least > other.radius, least, np.nan)
        size = abs(high) + UNDERFLOW
        return _normalised(high, low, size * ROUNDING + (self.radius + size * other.radius + UNDERFLOW) / least)

    def __rtruediv__(self, other: float) -> Balls:
        return _as_balls(other) / self

    def __abs__(self) -> Balls:
        return (-self).where(self.high < 0, self)

    __radd__, __rmul__ = __add__, __mul__

    def bounds(self) -> tuple[Array, Array]:
        """A double on each side, or NaNs."""
        reach = np.where(np.isfinite(self.high + self.low + self.radius), abs(self.low) + self.radius, np.nan) * OUTWARD
        return np.nextafter(self.high - reach, -np.inf), np.nextafter(self.high + reach, np.inf)

    def in_arb(self) -> list[arb | None]:
        """Each ball, or None where it says nothing."""
        parts = zip(*(part.tolist() for part in np.broadcast_arrays(*self._parts())), strict=True)
        with working_precision(CONSTANT_BITS):
            return [
                arb(high, radius) + low if math.isfinite(high + low + radius) else None for high, low, radius in parts
            ]

    def size(self) -> Array:
        """An upper bound on the absolute value."""
        return (abs(self.high) + self.radius) * OUTWARD

    def is_positive(self) -> Array:
        return (self.high > self.radius * OUTWARD) & np.isfinite(self.high + self.low)

    def is_uniform(self) -> bool:
        return all(np.min(part) == np.max(part) for part in self._parts())

    def nearest_doubles(self) -> Array:
        """The double nearest to each number, or NaN where the ball reaches a rounding boundary.

        Of the gaps between a double and its two neighbours, that towards 0 is never the larger, so it serves for both.
        """
        gap = abs(self.high - np.nextafter(self.high, 0))
        return np.where((abs(self.low) + self.radius) * (2 * OUTWARD) < gap, self.high, np.nan)

    def _parts(self) -> tuple[Array, Array, Array]:
        return self.high, self.low, self.radius


def _as_balls(number: Balls | float) -> Balls:
    return number if isinstance(number, Balls) else Balls(float(number))


def _normalised(high: Array, low: Array, radius: Array) -> Balls:
    return Balls(*_two_sum(high, low), radius * OUTWARD + UNDERFLOW)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Knuth's: the rounded sum, and exactly what it lacks."""
    total = a + b
    share = total - a
    error = a - (total - share)
    error += b - share
    return total, error


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Dekker's: the rounded product, and exactly what it lacks."""
    product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
    error = a_high * b_high
    error -= product
    error += a_high * b_low
    error += a_low * b_high
    error += a_low * b_low
    return product, error


def _halves(a: Array) -> tuple[Array, Array]:
    high = a * _SPLITTER
    high -= high - a
    return high, a - high
