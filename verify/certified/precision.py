"""Scoped working precision, and the ways between exact numbers and balls."""

import threading
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx

from verify.certified.errors import Undecided

# A first try rounds cleanly unless the value is within about 2**-10 units of a boundary.
ROUNDING_GUARD_BITS = 12
# Enough to tell apart numbers that differ by the square of the smallest input, 1e-1000.
EFFORT_BITS = 8192
# Inputs of 50 digits seldom come this close to a tie without being one.
TIE_BITS = 300
# Past this exponent, writing a bound out as a fraction takes megabytes.
MAX_WRITTEN_EXPONENT = 1 << 22

NOT_A_NUMBER = arb.nan()

_lock = threading.RLock()


class working_precision:
    """Set flint's precision, which all threads share, for the length of a `with` block."""

    __slots__ = ("_bits", "_previous")

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _lock.acquire()
        try:
            self._previous = ctx.prec
            ctx.prec = self._bits
        except BaseException:
            _lock.release()
            raise

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._previous
        _lock.release()


def bits_for(digits: int) -> int:
    return digits * 3322 // 1000 + ROUNDING_GUARD_BITS


def rising_precision(start_bits: int) -> Iterator[int]:
    """`start_bits`, doubled again and again until it has doubled once and reached EFFORT_BITS."""
    bits = start_bits
    yield bits
    while bits < max(2 * start_bits, EFFORT_BITS):
        bits *= 2
        yield bits


def is_tie_due(bits: int, start_bits: int) -> bool:
    """Whether to try exact arithmetic, which can cost far more than the first few tighter looks."""
    return bits > start_bits and bits >= TIE_BITS


def ball(value: Fraction | int) -> arb:
    """A ball around `value`, at the working precision."""
    return arb(value.numerator) / value.denominator


@lru_cache(maxsize=1024)
def power_of_two(exponent: int) -> arb:
    return arb((1, exponent))


def fixed_point_ball(value: int, error: int, bits: int) -> arb:
    """The ball (value +- error) / 2**bits."""
    return arb(int(value), int(error)) * power_of_two(-bits)


def magnitude(value: arb) -> int:
    """An integer m with |value| < 2**m, for a finite ball."""
    mantissa, exponent = value.abs_upper().man_exp()
    return int(exponent) + mantissa.bit_length()


def midpoint(value: arb, bits: int = 0) -> Any:
    """The midpoint as a number of `mpmath.libmp`: exact, or cut to `bits` if they are given."""
    from mpmath.libmp import from_man_exp  # It is slow to import, and most commands do without it.

    mantissa, exponent = value.mid().man_exp()
    return from_man_exp(int(mantissa), int(exponent), bits)


def bounds(value: arb) -> tuple[Fraction, Fraction]:
    """The two ends of a ball, exactly."""
    if not value.is_finite():
        raise Undecided("a value could not be bounded")
    middle, radius = _dyadic(value.mid()), _dyadic(value.rad())
    return middle - radius, middle + radius


def _dyadic(exact: arb) -> Fraction:
    mantissa, exponent = map(int, exact.man_exp())
    if abs(exponent) > MAX_WRITTEN_EXPONENT:
        raise Undecided("a bound is too large or too small to write as a fraction")
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
