"""Lower confidence bounds that compare a first sample with a second. Swapping the samples gives the upper bounds.

A formula takes both counts and sizes and a positive z, and runs on balls, recipes and arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb

from verify.certified.arithmetic import Defined, exp, formula, lifted, sqrt
from verify.certified.real import ONE, ZERO, Real
from verify.certified.roots import Crossing


def wald_difference(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    return x1 / n1 - x2 / n2 - z * sqrt(_variance(x1 / n1, n1) + _variance(x2 / n2, n2))


def corrected_wald_difference(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    return wald_difference(x1, n1, x2, n2, z) - (1 / n1 + 1 / n2) / 2


def agresti_caffo(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    return wald_difference(x1 + 1, n1 + 2, x2 + 1, n2 + 2, z)


def square_and_add(p1: Any, low1: Any, p2: Any, high2: Any) -> Any:
    """Newcombe's bound, from an end of each sample's own interval."""
    return p1 - p2 - sqrt((p1 - low1) * (p1 - low1) + (high2 - p2) * (high2 - p2))


def katz(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    return x1 * n2 / (x2 * n1) * exp(-z * sqrt((n1 - x1) / (x1 * n1) + (n2 - x2) / (x2 * n2)))


def narrowed_katz(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    """One half is added to each count, in the variance alone."""
    return x1 * n2 / (x2 * n1) * exp(-z * sqrt(narrowed_variance(x1, n1) + narrowed_variance(x2, n2)))


def narrowed_variance(x: Any, n: Any) -> Any:
    return 2 / (2 * x + 1) - 1 / n


def woolf(x1: Any, n1: Any, x2: Any, n2: Any, z: Any) -> Any:
    f1, f2 = n1 - x1, n2 - x2
    return x1 * f2 / (x2 * f1) * exp(-z * sqrt(1 / x1 + 1 / f1 + 1 / x2 + 1 / f2))


def log_wald(y1: Any, exposure1: Any, y2: Any, exposure2: Any, z: Any) -> Any:
    return y1 * exposure2 / (y2 * exposure1) * exp(-z * sqrt(1 / y1 + 1 / y2))


def with_halves(bound: Callable[..., Any], x1: int, n1: int, x2: int, n2: int, z: Real) -> Real:
    """A bound with one half added to each cell, which makes a guess at any table."""
    return formula(bound, Fraction(2 * x1 + 1, 2), n1 + 1, Fraction(2 * x2 + 1, 2), n2 + 1, z)


def score_difference(x1: int, n1: int, x2: int, n2: int, z: Real, widening: Fraction | int) -> Real:
    """Where the squared score statistic is z**2 times `widening`.

    The likeliest proportions with a given difference maximise the log likelihood less m (p1 - p2), for a multiplier m.
    Each then solves a quadratic of its own, and the squared statistic is m times the fall in the difference from its
    estimate. Both rise with m, so one m reaches the level, and no cubic need be solved, even with empty cells.
    """
    if x1 == 0 and x2 == n2:
        return -ONE
    counts = x1, n1, n2 - x2, n2
    multiplier = Crossing(formula, (_difference_excess, *counts, z, widening), formula(_multiplier_guess, *counts, z))
    return formula(_pulled_difference, *counts, multiplier)


def _pulled(x: Any, n: Any, m: Any) -> Any:
    """The p in [0, 1] that maximises the log likelihood less m p, so that x - n p = m p (1 - p)."""
    return 2 * x / (n + m + sqrt((n - m) * (n - m) + 4 * m * (n - x)))


def _pulled_difference(x1: Any, n1: Any, f2: Any, n2: Any, m: Any) -> Any:
    return _pulled(x1, n1, m) + _pulled(f2, n2, m) - 1


def _difference_excess(x1: Any, n1: Any, f2: Any, n2: Any, z: Any, widening: Any, m: Any) -> Any:
    return m * (x1 / n1 + f2 / n2 - 1 - _pulled_difference(x1, n1, f2, n2, m)) - z * z * widening


def _multiplier_guess(x1: Any, n1: Any, f2: Any, n2: Any, z: Any) -> Any:
    return z / sqrt(_variance((x1 + 1) / (n1 + 2), n1) + _variance((f2 + 1) / (n2 + 2), n2))


@dataclass(frozen=True, slots=True)
class _ScoreRatio(Defined):
    """The ratio, below its estimate, at which the squared score statistic is z**2 times `widening`."""

    arguments: tuple[int, int, int, int, Real, Fraction | int]

    def definition(self) -> Real:
        x1, n1, x2, n2, z, _ = self.arguments
        estimate = Fraction(x1 * n2, x2 * n1) if x2 else None
        return Crossing(formula, (_ratio_excess, *self.arguments), with_halves(katz, x1, n1, x2, n2, z), 0, estimate)

    def ball(self, bits: int) -> arb:
        x1, n1, x2, *_ = self.arguments
        if x2 and x1 < n1 and (quick := formula(_ratio_by_cubic, *self.arguments).ball(bits)).is_finite():
            return quick
        return self.definition().ball(bits)

    def side(self, number: Fraction) -> int:
        return self.definition().side(number)


def score_ratio(x1: int, n1: int, x2: int, n2: int, z: Real, widening: Fraction | int) -> Real:
    return _ScoreRatio((x1, n1, x2, n2, z, widening)) if x1 else ZERO


def _ratio_excess(x1: Any, n1: Any, x2: Any, n2: Any, z: Any, widening: Any, ratio: Any) -> Any:
    """The likeliest second proportion with this ratio is the smaller root of a quadratic."""
    first, second = ratio * (n1 + x2), x1 + n2
    gap = first - second
    p2 = 2 * (x1 + x2) / (first + second + sqrt(gap * gap + 4 * ratio * (n1 - x1) * (n2 - x2)))
    miss = x1 / n1 - ratio * x2 / n2
    return z * z * widening * (_variance(ratio * p2, n1) + ratio * ratio * _variance(p2, n2)) - miss * miss


def _ratio_by_cubic(x1: Any, n1: Any, x2: Any, n2: Any, z: Any, widening: Any) -> Any:
    """The same root in closed form, for x2 > 0 and 0 < x1 < n1.

    The likeliest proportions are (x1 - m) / (n1 - m) and (x2 + m) / (n2 + m), for a multiplier 0 < m < x1. With q for
    the shares of failures, the squared statistic is m**2 (q1 / (x1 - m) + q2 / (x2 + m)), which rises with m. Set to
    the level it is a cubic in w = 1 / m with three real roots, of which only the largest is above 1 / x1.
    """
    q1, q2, square, product = 1 - x1 / n1, 1 - x2 / n2, z * z * widening, x1 * x2
    # w**3 + 3 b w**2 - c w - d = 0
    b, scale = (x1 - x2) / (3 * product), square * product
    c, d = (q1 * x2 + q2 * x1 + square) / scale, (q1 - q2) / scale
    spread = b * b + c / 3
    radius = sqrt(spread)
    m = 1 / (2 * radius * _trisected((d - b * (c + 2 * b * b)) / (2 * spread * radius)) - b)
    return (x1 - m) * (n2 + m) / ((n1 - m) * (x2 + m))


@lifted()
def _trisected(cosine: arb) -> arb:
    return (cosine.acos() / 3).cos()


def _variance(p: Any, n: Any) -> Any:
    return p * (1 - p) / n
