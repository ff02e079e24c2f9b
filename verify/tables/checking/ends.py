"""A printed number beside its certified value and, if it is wrong, its correction."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb

from verify.certified.precision import ball, bits_for, working_precision
from verify.certified.real import INFINITY, NEGATIVE_INFINITY, ZERO, Real
from verify.certified.rounding import round_to_places
from verify.certified.value import certify
from verify.tables.layout.cells import read_printed
from verify.tables.matching import side_of
from verify.tables.printed import Printed
from verify.tables.results import End, Written

# The truth is given to at least this many more digits than were printed.
EXTRA_DIGITS = 3
# In a correction, where the printed number gives no places to follow.
DIGITS_WITHOUT_PLACES = 4


def check_number(printed: str, truth: Real, digits: int = 30) -> End:
    """Hold any one printed number to the rule for an interval's end."""
    number = read_printed(printed)
    scale = Fraction(100 if number.percent else 1)
    return judged_end(number, scaled(truth, scale), not side_of(number, truth, scale), digits)


def judged_end(
    printed: Printed | None,
    truth: Real,
    ok: bool | None,
    digits: int,
    cell: tuple[int, int] | None = None,
    enclosure: arb | None = None,
    *,
    as_text: bool = False,
) -> End:
    """`enclosure`, if given, is known to hold the truth."""
    value = certify(truth, printed.digits + EXTRA_DIGITS if printed and printed.digits > digits else digits, enclosure)
    kept: Any = Written(str(value), value.digits) if as_text else value
    if printed is None:
        return End(value=kept)
    difference = relative_difference(printed, value.enclosure) if printed.is_double or printed.tolerance else None
    return End(printed.text, kept, ok, correction(printed, truth) if ok is False else None, difference, cell)


def scaled(truth: Real, scale: Fraction) -> Real:
    return truth if scale == 1 or truth in (INFINITY, NEGATIVE_INFINITY) else truth * scale


def relative_difference(printed: Printed, enclosure: arb) -> float | None:
    """For reporting only: no verdict rests on it."""
    if printed.units is None or enclosure.contains(0) or not enclosure.is_finite():
        return None
    with working_precision(bits_for(printed.digits + EXTRA_DIGITS)):
        difference = ball(printed.value) / enclosure - 1
        return 0.0 if difference.contains(0) else float(difference)


def correction(printed: Printed, truth: Real) -> str:
    """The truth, written as the printed number is."""
    if truth in (INFINITY, NEGATIVE_INFINITY):
        return str(certify(truth, 1))
    if printed.units is None or printed.relation:
        text = str(certify(truth, DIGITS_WITHOUT_PLACES))
    elif printed.scientific and truth != ZERO:
        text = str(certify(truth, max(1, printed.digits)))
    else:
        sign, digits, _ = Decimal(round_to_places(truth, printed.places)[0]).as_tuple()
        text = f"{Decimal((sign, digits, -printed.places)):f}"
    return text + ("%" if printed.percent else "")
