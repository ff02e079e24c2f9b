"""The ends of many intervals at once. Recipes of one kind are enclosed together; of any other, a ball says nothing."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from verify.certified.arithmetic import Formula, Greatest, Least, Remembered
from verify.certified.arrays.balls import CONSTANT_BITS, Balls
from verify.certified.arrays.functions import maximum, minimum
from verify.certified.arrays.quantiles import beta_quantile, gamma_quantile
from verify.certified.distributions import Beta, Gamma
from verify.certified.levels import Sigma
from verify.certified.precision import working_precision
from verify.certified.real import Exact, Linear, Product
from verify.families.methods.quantiles import Quantile

# Whole numbers below this are doubles.
WHOLE_LIMIT = 2**53
# Fewer quantiles than this are quicker in Arb, since arrays have a fixed cost however short they are.
FEWEST_QUANTILES = 40


def enclosed(numbers: Sequence[Any], bits: int) -> Balls:
    """Balls around many numbers, each a `Real`, a level or a whole number. Quantiles aim at `bits` of precision.

    The caller must silence NumPy's warnings.
    """
    if {int, Fraction}.issuperset(map(type, numbers)):
        return _fractions(numbers)
    places: defaultdict[object, list[int]] = defaultdict(list)
    for place, number in enumerate(numbers):
        places[_kind(number)].append(place)
    found = Balls.unknown(len(numbers))
    places.pop(None, None)
    for some in places.values():
        found = found.replaced(some, _alike([numbers[place] for place in some], bits))
    return found


def _kind(number: Any) -> object:
    """Numbers of one kind differ only in their arguments. None is for those that arrays cannot enclose."""
    kind = type(number)
    if kind is Quantile:
        return type(number.distribution)
    if kind is Formula:
        return number.function
    if kind is Least or kind is Greatest:
        return kind, len(number.candidates)
    if kind is Linear:
        return kind, len(number.terms)
    if kind is Product and len(number.factors) == 1 and number.factors[0][1] == -1:
        return kind
    if kind is Remembered or kind is Sigma:  # One of these is shared by a whole column, as its z is.
        return kind, id(number)
    return kind if kind in (int, Fraction, Exact) else None


def _alike(numbers: Sequence[Any], bits: int) -> Balls:
    def columns(rows: Any) -> list[Balls]:
        return [enclosed(column, bits) for column in zip(*rows, strict=True)]

    match first := numbers[0]:
        case int() | Fraction():
            return _fractions(numbers)
        case Exact():
            return _fractions([one.value for one in numbers])
        case Remembered() | Sigma():
            with working_precision(CONSTANT_BITS):
                return Balls.around(first.ball(CONSTANT_BITS))
        case Quantile() if len(numbers) < FEWEST_QUANTILES:
            return Balls.unknown(len(numbers))
        case Quantile(Beta()):
            a, b, level = columns((one.distribution.a, one.distribution.b, one.tail) for one in numbers)
            return beta_quantile(a, b, level, np.array([one.upper for one in numbers]), bits)
        case Quantile(Gamma()):
            shape, rate, level = columns((one.distribution.shape, one.distribution.rate, one.tail) for one in numbers)
            return gamma_quantile(shape, level, np.array([one.upper for one in numbers]), bits) / rate
        case Formula():
            found: Balls = first.function(*columns(one.arguments for one in numbers))
            return found
        case Least():
            return reduce(minimum if type(first) is Least else maximum, columns(one.candidates for one in numbers))
        case Linear():
            terms = map(columns, zip(*(one.terms for one in numbers), strict=True))
            return sum((factor * term for factor, term in terms), _fractions([one.constant for one in numbers]))
        case Product():
            return 1 / enclosed([one.factors[0][0] for one in numbers], bits)
    raise AssertionError(first)


def _fractions(numbers: Sequence[Fraction | int]) -> Balls:
    wholes = [part if abs(part) < WHOLE_LIMIT else math.nan for number in numbers for part in number.as_integer_ratio()]
    above, below = np.array(wholes, float).reshape(-1, 2).T.copy()
    return Balls(above) if (below == 1).all() else Balls(above) / Balls(below)
