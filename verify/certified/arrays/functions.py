"""Functions of arrays of balls. NumPy's own functions only propose."""

import math

import numpy as np
from flint import arb, fmpq

from verify.certified.arrays.balls import CONSTANT_BITS, OUTWARD, UNDERFLOW, UNIT, Array, Balls
from verify.certified.precision import working_precision

# exp takes out a whole number of steps of log(2) / 1024, which leaves at most 0.00034.
STEPS, MOST_LEFT = 1024, 2.0**-11
# Within this, a power of e is far from both ends of the doubles. exp(-600) is below 2**-865.
MOST_EXPONENT, LEAST_POWER = 600, 2.0**-865
# From about here on, ten terms of Stirling's series are good to 2**-70.
STIRLING_FROM = 16

with working_precision(CONSTANT_BITS):
    _STEP = Balls.around(arb.const_log2() / STEPS)
    _TWELFTH = Balls.around(arb(1) / 12)
    _STIRLING_CONSTANT = Balls.around((2 * arb.pi()).log() / 2)
    _powers = [Balls.around((arb.const_log2() * step / STEPS).exp()) for step in range(STEPS)]
_POWERS = Balls(*np.array([(power.high, power.low, power.radius) for power in _powers]).T.copy())
_EXP_TERMS = [1 / math.factorial(k) for k in range(3, 7)]
_STIRLING_TERMS = [int((term := fmpq.bernoulli(k) / (k * (k - 1))).p) / int(term.q) for k in range(4, 22, 2)]


def exp(x: Balls) -> Balls:
    steps = np.rint(np.where(abs(x.high) <= MOST_EXPONENT + 1, x.high, 0) / _STEP.high)
    left = x - _STEP * Balls(steps)
    rest = Balls(_polynomial(_EXP_TERMS, left.high), 0.0, UNIT + left.radius).only_where(left.size() <= MOST_LEFT)
    doublings, step = np.divmod(steps.astype(np.int32), STEPS)
    power = (((rest * left + 0.5) * left + 1) * left + 1) * _POWERS[step]
    scale = np.ldexp(1.0, doublings)
    power = Balls(power.high * scale, power.low * scale, power.radius * scale + UNDERFLOW)
    is_tiny = (-MOST_EXPONENT - x).is_positive()
    return Balls(0.0, 0.0, LEAST_POWER).where(is_tiny, power) if is_tiny.any() else power


def log(x: Balls) -> Balls:
    """For any guess g, log x = g + log(1 + d), which is within d**2 of g + d while |d| <= 1/2."""
    guess = Balls(np.log(x.high))
    miss = x * exp(-guess) - 1
    size = miss.size()
    return guess + Balls(miss.high, miss.low, (miss.radius + size * size) * OUTWARD).only_where(size <= 0.5)


def sqrt(x: Balls) -> Balls:
    """For any guess g > 0, and Newton's step q from it, the root is within 2 q**2 / g of g + q."""
    guess = Balls(np.sqrt(x.high))
    step = (x - guess * guess) / guess * 0.5
    error = (2 * step * (step / guess)).size()
    is_valid = x.is_positive() & guess.is_positive()
    return guess + Balls(step.high, step.low, (step.radius + error) * OUTWARD).only_where(is_valid)


def minimum(a: Balls, b: Balls | float) -> Balls:
    return (a + b - abs(a - b)) * 0.5


def maximum(a: Balls, b: Balls | float) -> Balls:
    return -minimum(-a, -b)


def gamma(z: Balls) -> tuple[Balls, Balls]:
    """(g, d), where the gamma function of a positive z is exp(g) / d. One element stands for many that are the same."""
    if z.is_uniform():
        z = z[:1]
    divisor = Balls(np.ones_like(z.high))
    if len(small := np.flatnonzero(z.high < STIRLING_FROM)):
        # The factors of z (z + 1) ... (z + 15) are taken in pairs, from both ends.
        last = STIRLING_FROM - 1
        product = outer = z[small] * (z[small] + last)
        for k in range(1, STIRLING_FROM // 2):
            product *= outer + k * (last - k)
        z, divisor = z.replaced(small, z[small] + STIRLING_FROM), divisor.replaced(small, product)
    inverse = 1 / z
    square = inverse * inverse
    rest = Balls(_polynomial(_STIRLING_TERMS, square.high), 0.0, UNIT / 64 + square.radius)
    series = (rest.only_where(square.size() <= 1 / 250) * square + _TWELFTH) * inverse
    return (z - 0.5) * log(z) - z + (series + _STIRLING_CONSTANT), divisor


def _polynomial(coefficients: list[float], x: Array) -> Array:
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total
