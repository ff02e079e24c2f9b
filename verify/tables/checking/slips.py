"""The ways in which a right number is spoiled on its way into print."""

import sys
from decimal import Decimal
from fractions import Fraction

from verify.certified.precision import bits_for
from verify.certified.real import INFINITY, NEGATIVE_INFINITY, Real
from verify.certified.rounding import round_to_places
from verify.tables.checking.ends import EXTRA_DIGITS, relative_difference, scaled
from verify.tables.layout.cells import read_printed
from verify.tables.matching import side_of, side_of_range
from verify.tables.printed import LONG_DIGITS, NEAR_MISS, Printed
from verify.tables.results import Cause

# With fewer digits than this, an unrelated number too often differs from the truth in just one.
DIGITS_FOR_A_TYPO = 3
# Further off than this, counting units of the last place says nothing.
MOST_UNITS = 3.5
# R's uniroot stops at about this error, however many digits are then printed.
ROOT_FINDER_ERROR = 1e-4


def explain_number(printed: str, truth: Real) -> Cause | None:
    """Why a number that `check_number` found wrong may be so."""
    number = read_printed(printed)
    return find_slip(number, scaled(truth, Fraction(100 if number.percent else 1)))


def find_slip(printed: Printed, truth: Real) -> Cause | None:
    """The text completes a sentence such as "the upper end ..."."""
    if printed.units is None or printed.relation or truth in (INFINITY, NEGATIVE_INFINITY):
        return None
    slip = _padding(printed.value, truth) if printed.is_double else _misrounding(printed.value, printed.unit, truth)
    if printed.digits <= LONG_DIGITS:
        return slip or _mistyping(printed.value, printed, truth) or _imprecision(printed, truth, NEAR_MISS)
    # In a long decimal, what looks like a slip in the last places is the arithmetic's.
    padding = slip if printed.is_double else None
    near = padding or _imprecision(printed, truth, NEAR_MISS)
    return near or _mistyping(printed.value, printed, truth) or _imprecision(printed, truth, ROOT_FINDER_ERROR)


def _padding(value: Fraction, truth: Real) -> Cause | None:
    """A rounded number that was stored as a double and printed in full, as 0.81299999999999994."""
    short = read_printed(f"{float(value):.{sys.float_info.dig}g}")
    if short.units and not short.is_double and not side_of(short, truth):
        return Cause("padded", f"is {short.text}, which is right, printed with more digits than it has")
    return None


def _misrounding(value: Fraction, unit: Fraction, truth: Real) -> Cause | None:
    outward = unit if value >= 0 else -unit
    # 0.76549 becomes 0.7655 and then 0.766: up to a twentieth of a unit more is rounded up.
    for reach, cause in (
        (outward, Cause("truncated", "is truncated, not rounded")),
        (-outward * Fraction(11, 20), Cause("rounded-twice", "is rounded twice, first to one more place")),
        (-outward, Cause("rounded-up", "is rounded up, not to the nearest")),
    ):
        if not side_of_range(truth, min(value, value + reach), max(value, value + reach)):
            return cause
    return None


def _mistyping(value: Fraction, printed: Printed, truth: Real) -> Cause | None:
    typed, right = int(value / printed.unit), round_to_places(truth, printed.places)[0]
    if typed * right < 0:
        return Cause("sign", "has the wrong sign") if typed == -right else None
    texts = [str(Decimal(abs(units))) for units in (typed, right)]
    got, wanted = (text.zfill(max(map(len, texts))) for text in texts)
    places = [place for place in range(len(got)) if got[place] != wanted[place]]
    if len(places) == 2 and places[1] == places[0] + 1:
        got, wanted = (text[places[0] : places[1] + 1] for text in (got, wanted))
        if got == wanted[::-1]:
            return Cause("transposed", f"has transposed digits, {got} for {wanted}")
    if len(places) == 1 and printed.digits >= DIGITS_FOR_A_TYPO and places[0] < len(got) - 1:
        return Cause("digit", f"has one wrong digit, {got[places[0]]} for {wanted[places[0]]}")
    return None


def _imprecision(printed: Printed, truth: Real, most: float) -> Cause | None:
    difference = relative_difference(printed, truth.ball(bits_for(printed.digits + EXTRA_DIGITS)))
    if difference and abs(difference) < most:
        return Cause("imprecise", f"is off by a relative {abs(difference):.1e}, as from imprecise arithmetic")
    return None


def distance(printed: Printed, truth: Real) -> str:
    """What can be said of any wrong number, to complete a sentence as a slip's text does."""
    gap = printed.gap(float(truth.ball(bits_for(printed.digits + EXTRA_DIGITS))))
    side = "low" if gap > 0 else "high"
    if not abs(gap) < MOST_UNITS or printed.is_double:
        return f"is too {side}"
    return f"is too {side} by {'one' if abs(gap) < 1.5 else round(abs(gap))} in the last place"
