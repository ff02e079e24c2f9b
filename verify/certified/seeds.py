"""Guess a quantile in doubles. Nothing here is trusted: a bad guess costs time, never truth.

Guesses are offsets of the log-odds from their mode, so doubles suffice even for shapes of 1e100.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

# Below this shape, doubles lose the upper tail to cancellation.
SMALLEST_SHAPE = 0.01
# exp() of an offset must stay a double.
LARGEST_OFFSET = 600.0
# What doubles can give, after the search's last step.
BEST_BITS = 36
# The Cornish-Fisher guess errs by about (1 + z**2)**3 / (1000 curvature**2). With this many bits, it needs no search.
UNSEARCHED_BITS = 24
MAX_SEARCH_STEPS = 200
MAX_FRACTION_STEPS = 2000

_normal_quantile = NormalDist().inv_cdf
_LOG_2PI = math.log(2 * math.pi)

# At a log-odds: Newton's step on log(tail / level), that logarithm's derivative, (log h)' and -(log h)''.
Probe = Callable[[float], tuple[float, float, float, float]]


def cubic_seed_bits(bits: int) -> int:
    """What a seed needs, given that a cubic step quadruples its bits."""
    return min(bits // 4 + 3, BEST_BITS)


def rough_offset(a: float, b: float, log_level: float, upper: bool, bits: int = BEST_BITS) -> float | None:
    """The offset at which a tail of Beta(a, b) has a level of at most 1/2; None where doubles cannot find it.

    It is good to about `bits` bits of the distribution's width.
    """
    if a > b:
        offset = rough_offset(b, a, log_level, not upper, bits)
        return None if offset is None else -offset
    if a < SMALLEST_SHAPE:
        return None
    p = a / 2 / (a / 2 + b / 2)  # the sum itself may overflow
    curvature = a * (1 - p)
    z = _normal_distance(log_level) * (1 if upper else -1)
    reach = z / math.sqrt(curvature)
    if (1 + z * z) ** 3 < 1000 * 2.0 ** -min(bits, UNSEARCHED_BITS) * curvature * curvature:
        return _cornish_fisher(z, curvature, p)
    log_peak = (math.log(curvature) - _LOG_2PI) / 2 + _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    if reach * reach + 1 / curvature < 4:
        start = _cornish_fisher(z, curvature, p)
    elif not upper:
        start = (log_level + math.log(a) - log_peak + (a + b) * math.log1p(-p)) / a
    elif (growth := 1 + reach + reach * reach / 2) * p < 0.5:
        start = math.log(growth * (1 - p) / (1 - p * growth))
    else:
        start = -(log_level + math.log(b) - log_peak + (a + b) * math.log(p)) / b
    if abs(start) >= LARGEST_OFFSET:
        return None
    # For a small shape, one tail is 1 minus the other, which magnifies an error by about 1 / a**2.
    error = 2.0 ** (-bits - 2) * min(a * a, 1)

    def probe(offset: float) -> tuple[float, float, float, float]:
        odds, shrink = math.exp(offset), p * math.expm1(offset)
        alpha, x, y = curvature / (1 + shrink), p * odds / (1 + shrink), (1 - p) / (1 + shrink)
        beta = alpha * odds
        log_density = log_peak + a * offset - (a + b) * math.log1p(shrink)
        is_upper = alpha + y < beta + x
        hazard = _rough_hazard(beta, alpha, y, x, error) if is_upper else _rough_hazard(alpha, beta, x, y, error)
        if is_upper == upper:
            log_tail = log_density - math.log(hazard)
        else:
            log_tail = math.log1p(-math.exp(log_density) / hazard)
            hazard = math.exp(log_density - log_tail) or 1e-300
        if upper:
            hazard = -hazard
        return (log_level - log_tail) / hazard, hazard, alpha - beta, alpha * x + beta * y

    return search(probe, start, -LARGEST_OFFSET, LARGEST_OFFSET, bits)


def search(probe: Probe, point: float, low: float, high: float, bits: int = BEST_BITS) -> float | None:
    """Newton's method with third-order corrections, and bisection wherever it fails to halve its step."""
    last_step, short_step = math.inf, 2.0 ** (-bits / 4)  # a step is of fourth order
    for _ in range(MAX_SEARCH_STEPS):
        step, hazard, slope, curvature = probe(point)
        low, high = (point, high) if step > 0 else (low, point)
        bend = slope - hazard
        size = abs(step) * (abs(bend) + math.sqrt(curvature))
        if size < 0.5:
            step *= 1 - step * bend / 2 + step * step * (2 * bend * bend + curvature + hazard * bend) / 6
            if size < short_step and abs(step) < short_step:
                return point + step
        if not low < point + step < high or abs(step) > last_step / 2:
            step = (low + high) / 2 - point
        point, last_step = point + step, abs(step)
    return None


def _normal_distance(log_level: float) -> float:
    if log_level > -700:
        return -_normal_quantile(math.exp(log_level))
    square = -2 * log_level
    for _ in range(4):
        square = -2 * log_level - _LOG_2PI - math.log(square) - (2 - 5 / square) / square
    return math.sqrt(square)


def _cornish_fisher(z: float, curvature: float, p: float) -> float:
    """The log-odds' quantile from their first five cumulants, in powers of s = 1 / sqrt(curvature)."""
    s, skew, pq, square = 1 / math.sqrt(curvature), 1 - 2 * p, p * (1 - p), z * z
    second = -skew * (square + 2) / 6
    third = z * (square * (1 - pq) + 5 - 11 * pq) / 36
    fourth = -skew * (((6 + 3 * pq) * square + 59 + 7 * pq) * square + 58 - 16 * pq) / 1620
    return s * (z + s * (second + s * (third + s * fourth)))


def _stirling_error(shape: float) -> float:
    if shape < 30:
        return math.lgamma(shape) - (shape - 0.5) * math.log(shape) + shape - _LOG_2PI / 2
    inverse = 1 / (shape * shape)
    return (1 / 12 - inverse * (1 / 360 - inverse / 1260)) / shape


def _rough_hazard(alpha: float, beta: float, x: float, y: float, error: float) -> float:
    """One over the tail ratio: the continued fraction run forward, by Steed's method."""
    total = alpha - beta + x
    linear_step = y + 2 * x
    linear, weight = total + linear_step, beta - x
    inverse = 1 / linear
    change = weight * inverse
    total += change
    tolerance = error * total
    for k in range(2, MAX_FRACTION_STEPS):
        linear += linear_step
        weight -= x
        pull = weight * k * inverse
        inverse = 1 / (linear + pull)
        change *= -pull * inverse
        total += change
        if abs(change) < tolerance:
            break
    return total
