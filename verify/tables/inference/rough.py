"""Estimates and ends in doubles, good enough to tell which sources are worth trying."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, inf, sqrt
from statistics import NormalDist

from verify.certified.levels import Sigma
from verify.tables.printed import Printed
from verify.tables.settings import Confidence

Sample = tuple[float, float]


@lru_cache(maxsize=64)
def z_of(level: Confidence | None) -> float:
    if isinstance(level, Sigma):
        return float(level.k)
    return -NormalDist().inv_cdf(min(max(float(1 - (level or 0.95)) / 2, 1e-300), 0.49))


def rough_estimate(measure: str, samples: Sequence[Sample]) -> float:
    (x, n), (y, m) = samples[0], samples[-1]
    if not measure or measure == "difference":
        return x / n - y / m if measure else x / n
    above, below = (x * (m - y), y * (n - x)) if measure == "odds-ratio" else (x * m, y * n)
    ratio = above / below if below else inf
    return 1 - ratio if measure == "efficacy" else ratio


def rough_ends(measure: str, samples: Sequence[Sample], z: float, *, is_rate: bool) -> tuple[float, float]:
    """Ends near those of any sound method: Wilson's for one sample, and Wald's with halves added for two."""
    (x, n), (y, m) = samples[0], samples[-1]
    if not measure:
        size = n if is_rate else n + z * z
        half = z * sqrt(max(x if is_rate else x * (n - x) / n, 0) + z * z / 4)
        return (x + z * z / 2 - half) / size, (x + z * z / 2 + half) / size
    if measure == "difference":
        half = z * sqrt(sum((k + 0.5) * (max(size - k, 0) + 0.5) / (size + 1) ** 2 / size for k, size in samples))
        return x / n - y / m - half, x / n - y / m + half
    x, y = x or 0.5, y or 0.5
    variance = 1 / x + 1 / y
    if measure == "odds-ratio":
        n, m = max(n - x, 0.5), max(m - y, 0.5)
        variance += 1 / n + 1 / m
    elif not is_rate:
        variance = max(variance - 1 / n - 1 / m, variance / 100)
    ratio, factor = x * m / (y * n), exp(min(z * sqrt(variance), 100))
    return (1 - ratio * factor, 1 - ratio / factor) if measure == "efficacy" else (ratio / factor, ratio * factor)


def may_give(truth: float, numbers: Sequence[Printed | None], *, is_ratio: bool = False) -> bool:
    """A first glance, which rules out nearly every source: is the truth near the estimate, or the interval's middle?"""
    estimate, low, high = numbers
    if not (low and high):
        return (
            not estimate
            or bool(low or high)
            or not abs(truth - estimate.rough) > 2 * estimate.rough_unit + abs(truth) / 50
        )
    reach = abs(high.rough - low.rough) / 20 + high.rough_unit
    if estimate and abs(truth - estimate.rough) <= reach:
        return True
    middle = sqrt(abs(low.rough * high.rough)) if is_ratio else (low.rough + high.rough) / 2
    return not abs(truth - middle) > reach * (1 if estimate else 10)
