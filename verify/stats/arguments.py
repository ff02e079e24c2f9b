"""Read the arguments of `verify.stats`, where a float means its binary value."""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy

from verify.certified import inputs
from verify.certified.errors import InputError

# A number exactly; or, as a float, an infinity or NaN.
Extended: TypeAlias = Fraction | float

_SMALLEST = Fraction(10) ** inputs.SMALLEST_EXPONENT
_LARGEST = 1 << 1024
# As many as 20,000 digits take, in each part of a fraction.
_MOST_BITS = 70_000
_SMALLEST_DOUBLE = Fraction(math.ulp(0))


class Domain(NamedTuple):
    """The values of a parameter that define a distribution."""

    words: str
    holds: Callable[[Extended], bool]


FINITE = Domain("finite", lambda value: type(value) is Fraction)
POSITIVE = Domain("positive and finite", lambda value: type(value) is Fraction and value.numerator > 0)
POSITIVE_OR_INFINITE = Domain("positive", lambda value: value > 0)
NOT_NEGATIVE = Domain("0 or more, and finite", lambda value: type(value) is Fraction and value.numerator >= 0)
COUNT = Domain("a whole number, 0 or more", lambda value: NOT_NEGATIVE.holds(value) and value == int(value))
PROBABILITY = Domain("from 0 to 1", lambda value: type(value) is Fraction and 0 <= value.numerator <= value.denominator)
POSITIVE_PROBABILITY = Domain("above 0 and at most 1", lambda value: PROBABILITY.holds(value) and value != 0)
ANY = Domain("a number", lambda value: type(value) is Fraction or not math.isnan(value))


def exact_array(values: Any, name: str, domain: Domain) -> numpy.ndarray[Any, Any]:
    """An array of `Extended` numbers. It refuses, before any work, what is no number or is past the limits."""
    # As objects, whole numbers beside floats keep all their digits.
    given = numpy.asarray(values, dtype=object)
    return numpy.fromiter((_exact(value, name, domain) for value in given.flat), object).reshape(given.shape)


def as_doubles(arguments: list[Any], least: int) -> list[Any] | None:
    """The arguments broadcast together, if they have so many elements, and doubles hold every one exactly."""
    if all(isinstance(argument, int | float) for argument in arguments):
        return None
    try:
        arrays = [numpy.asarray(argument) for argument in arguments]
        if numpy.broadcast(*arrays).size < least:
            return None
    except ValueError:  # Reading them exactly will name the cause.
        return None
    for argument, array in zip(arguments, arrays, strict=True):
        if array.dtype.kind not in "biuf" or not numpy.can_cast(array.dtype, float):
            return None
        may_be_rounded = array.dtype.kind != "f" or not isinstance(argument, numpy.ndarray | float)
        if may_be_rounded and (numpy.isfinite(array) & (abs(array.astype(float)) >= 2**53)).any():
            return None
    return list(numpy.broadcast_arrays(*arrays))


def _exact(value: Any, name: str, domain: Domain) -> Extended:
    if isinstance(value, float):
        return Fraction(*value.as_integer_ratio()) if math.isfinite(value) else float(value)
    if isinstance(value, numpy.floating):
        if not numpy.isfinite(value):
            return float(value)
        value = Fraction(*value.as_integer_ratio())
    if (pandas := sys.modules.get("pandas")) and value is pandas.NA:
        return math.nan
    exact = inputs.number_of_any_size(int(value) if isinstance(value, bool | numpy.bool_) else value, name)
    length = max(abs(exact.numerator), exact.denominator).bit_length()
    if length < _LARGEST.bit_length():
        return exact
    if length > _MOST_BITS:
        raise InputError(f"{name} is too long: the limit is {inputs.MAX_CHARACTERS:,} digits")
    is_shape = domain in (POSITIVE, POSITIVE_OR_INFINITE)
    if not (_SMALLEST_DOUBLE if is_shape else _SMALLEST) <= abs(exact) < _LARGEST:
        limits = f"{'5e-324' if is_shape else '1e-1000'} to 1.8e308"
        raise InputError(f"{name} is {inputs.shown(value)}, outside the limits on its size: {limits}")
    return exact
