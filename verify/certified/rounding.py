"""Round a real number once, from the truth."""

import math
from fractions import Fraction
from itertools import chain

from flint import arb
from gmpy2 import mpz

from verify.certified.errors import Undecided
from verify.certified.precision import bits_for, is_tie_due, rising_precision, working_precision
from verify.certified.real import Real

# A certified value's midpoint is good to 20 digits, however few are printed.
LEAST_ACCURACY_BITS = 70
# No tie is looked for past this power of ten: the boundary would be longer than exact arithmetic reaches.
_MAX_TIE_EXPONENT = 1_100_000
# Room for the figures before the point, in a first try at a number of unknown size.
_WHOLE_PART_DIGITS = 4
# Doubles end at 2**-1074 and 2**1024.
_DOUBLE_EXPONENT_LIMIT = 1100


def first_bits_for(digits: int) -> int:
    return max(bits_for(digits), LEAST_ACCURACY_BITS + 4)


def round_to_digits(real: Real, digits: int, known: arb | None = None) -> tuple[int, int, arb]:
    """(figures, exponent, ball): the value rounds half to even to figures * 10**exponent, and lies in the ball."""
    first_bits = first_bits_for(digits)
    tries = rising_precision(first_bits)
    if known is not None and known.rel_accuracy_bits() >= max(LEAST_ACCURACY_BITS, bits_for(digits)):
        tries = chain([first_bits], tries)
    else:
        known = None
    for bits in tries:
        enclosure, known = real.ball(bits) if known is None else known, None
        if not enclosure.is_finite() or enclosure.is_zero() or enclosure.rel_accuracy_bits() < LEAST_ACCURACY_BITS:
            if enclosure.is_zero() or real.equals(Fraction(0)):
                return 0, 0, arb(0)
            continue
        low, high, exponent = decimal_bounds(enclosure, bits)
        # Count from the end nearer 0: if the other has one more figure, the value is next to a power of ten.
        dropped = figure_count(low if low > 0 else high) - digits
        if nearest := _nearest(real, low, high, 10**dropped, exponent + dropped, is_tie_due(bits, first_bits)):
            figures = nearest[-1] if nearest[0] % 2 else nearest[0]
            if figures % 10 == 0 and figure_count(figures) > digits:
                return figures // 10, exponent + dropped + 1, enclosure
            return figures, exponent + dropped, enclosure
    raise Undecided(f"the value could not be rounded to {digits} digits: it is on or very near a rounding boundary")


def round_to_places(real: Real, places: int) -> tuple[int, ...]:
    """The integer nearest to value * 10**places; both, in order, at an exact tie."""
    first_bits = bits_for(max(places, 0) + _WHOLE_PART_DIGITS)
    for bits in rising_precision(first_bits):
        enclosure = real.ball(bits)
        if enclosure.is_zero():
            return (0,)
        if not enclosure.is_finite():
            continue
        low, high, exponent = decimal_bounds(enclosure, bits)
        if exponent + places <= 0:
            # Everything far below one unit rounds alike, so an enormous exponent need not be written out.
            unit = 10 ** min(-exponent - places, figure_count(abs(low) + abs(high)) + 1)
            if nearest := _nearest(real, low, high, unit, -places, is_tie_due(bits, first_bits)):
                return nearest
    raise Undecided(f"the value could not be rounded to {places} places: it is on or very near a rounding boundary")


def round_to_double(real: Real, enclosure: arb) -> float:
    """The nearest double, ties to even, to a finite number that is known to lie in this ball."""
    guess = float(enclosure)
    # Whatever flint's precision, this is a proof: the gap towards 0 is the smaller of the two beside a double.
    if guess and 2 * abs(enclosure - guess) < math.ulp(math.nextafter(guess, 0)):
        return guess
    for bits in rising_precision(LEAST_ACCURACY_BITS):
        if bits > LEAST_ACCURACY_BITS:
            enclosure = real.ball(bits)
        if not enclosure.is_finite():
            continue
        with working_precision(bits + LEAST_ACCURACY_BITS):
            low, high = _as_double(enclosure.lower()), _as_double(enclosure.upper())
        if low == high:
            return high
        if math.nextafter(low, high) == high:
            # One comparison is quicker than tighter balls, and settles a value that no ball tells from the boundary.
            inner, outer = sorted((low, high), key=abs)
            boundary = Fraction(inner) + Fraction(math.copysign(math.ulp(inner), outer)) / 2
            if side := real.side(boundary):
                return high if side > 0 else low
            return outer if inner / math.ulp(inner) % 2 else inner
    raise Undecided("the value could not be rounded to a double: it is on or very near a rounding boundary")


def _as_double(exact: arb) -> float:
    mantissa, exponent = map(int, exact.man_exp())
    size = exponent + mantissa.bit_length()
    exponent -= size - min(max(size, -_DOUBLE_EXPONENT_LIMIT), _DOUBLE_EXPONENT_LIMIT)
    try:
        return mantissa / (1 << -exponent) if exponent < 0 else float(mantissa << exponent)
    except OverflowError:
        return math.inf if mantissa > 0 else -math.inf


def decimal_bounds(enclosure: arb, bits: int) -> tuple[int, int, int]:
    """(low, high, exponent): a finite ball lies from low to high times 10**exponent, in over `bits` of figures."""
    middle, radius, exponent = enclosure.mid_rad_10exp(bits * 31 // 100 + 2)
    return int(middle - radius), int(middle + radius), int(exponent)


def figure_count(figures: int) -> int:
    return len(mpz(abs(figures)).digits())


def _nearest(real: Real, low: int, high: int, unit: int, exponent: int, may_tie: bool) -> tuple[int, ...]:
    """The integers nearest to value / 10**exponent, which is from low/unit to high/unit; none if that cannot tell."""
    least, most = (2 * low + unit - 1) // (2 * unit), (2 * high + unit) // (2 * unit)
    if least == most:
        return (most,)
    is_one_boundary = least + 1 == most and abs(exponent) <= _MAX_TIE_EXPONENT
    if may_tie and is_one_boundary and real.equals(Fraction(least + most, 2) * Fraction(10) ** exponent):
        return least, most
    return ()
