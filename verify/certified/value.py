"""A correctly rounded value with proved bounds."""

import math
import numbers
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, cast

from flint import arb

from verify.certified import inputs
from verify.certified.errors import InputError
from verify.certified.formatting import decimal_text, formatted
from verify.certified.operations import Argument, History, Operation, operate, raised, standard
from verify.certified.precision import bits_for
from verify.certified.real import INFINITY, NEGATIVE_INFINITY, Binary, Exact, Infinity, Real, as_real, compare
from verify.certified.rounding import (
    LEAST_ACCURACY_BITS,
    decimal_bounds,
    figure_count,
    round_to_digits,
    round_to_double,
    round_to_places,
)

# Printed bounds carry a few more digits than the value, so that they show which way it was rounded.
BOUND_EXTRA_DIGITS = 3

Other: TypeAlias = "Certified | inputs.Number"


def _operators(operation: Operation) -> tuple[Callable[["Certified", Other], "Certified"], ...]:
    """An operator's method, and its reflection."""

    def forward(value: "Certified", other: Other) -> "Certified":
        return _operate(operation, value, other)

    def backward(value: "Certified", other: Other) -> "Certified":
        return _operate(operation, other, value)

    return forward, backward


class Certified:
    """The true value rounded half to even to `digits` significant digits, with `lower <= truth <= upper` proved."""

    __slots__ = ("_digits", "_history", "_recipe", "_rounded")

    def __init__(
        self, recipe: Real, digits: int, rounded: tuple[int, int, arb], history: History | None = None
    ) -> None:
        """`rounded` is what `round_to_digits` gives: figures, their exponent, and the ball that proved them."""
        self._recipe, self._digits, self._rounded, self._history = recipe, digits, rounded, history

    @property
    def recipe(self) -> Real:
        return self._recipe

    @property
    def digits(self) -> int:
        return self._digits

    @property
    def enclosure(self) -> arb:
        """The ball that proved the digits."""
        return self._rounded[2]

    @property
    def value(self) -> Any:
        """An `mpmath.mpf` with at least 20 correct digits."""
        return self._as_mpf(0)

    @property
    def lower(self) -> Any:
        return self._as_mpf(-1)

    @property
    def upper(self) -> Any:
        return self._as_mpf(1)

    def bounds_text(self) -> tuple[str, str]:
        """The bounds as decimals, rounded outward."""
        if self._is_end():
            return str(self), str(self)
        digits = max(self._digits, 17) + BOUND_EXTRA_DIGITS
        low, high, exponent = decimal_bounds(self.enclosure, bits_for(digits))
        dropped = figure_count(low) - digits
        unit = 10**dropped
        return decimal_text(low // unit, exponent + dropped), decimal_text(-(-high // unit), exponent + dropped)

    def __str__(self) -> str:
        figures, exponent, _ = self._rounded
        if self._is_end():
            return f"{float(self):.0f}"
        return decimal_text(figures, exponent)

    def __repr__(self) -> str:
        return f"Certified({str(self)!r})"

    def _repr_latex_(self) -> str:
        figures, _, exponent = str(self).replace("inf", r"\infty").partition("e")
        return rf"${figures} \times 10^{{{exponent.lstrip('+')}}}$" if exponent else f"${figures}$"

    def __format__(self, spec: str) -> str:
        return formatted(self._recipe, self._digits, str(self), spec)

    def __float__(self) -> float:
        if isinstance(self._recipe, Infinity):
            return self._recipe.sign * math.inf
        return round_to_double(self._recipe, self.enclosure)

    def __bool__(self) -> bool:
        return self._rounded[0] != 0 or isinstance(self._recipe, Infinity)

    def __eq__(self, other: object) -> bool:
        try:
            argument = _argument(other)
        except InputError:
            return NotImplemented
        return self._compare(argument) == 0

    def __hash__(self) -> int:
        """Equal values have one nearest double, whatever their digits or recipes."""
        return hash(float(self))

    def __lt__(self, other: Other) -> bool:
        return self._compare(_argument(other)) < 0

    def __le__(self, other: Other) -> bool:
        return self._compare(_argument(other)) <= 0

    def __gt__(self, other: Other) -> bool:
        return self._compare(_argument(other)) > 0

    def __ge__(self, other: Other) -> bool:
        return self._compare(_argument(other)) >= 0

    __add__, __radd__ = _operators(operator.add)
    __sub__, __rsub__ = _operators(operator.sub)
    __mul__, __rmul__ = _operators(operator.mul)
    __truediv__, __rtruediv__ = _operators(operator.truediv)
    __pow__, __rpow__ = _operators(raised)

    def __pos__(self) -> "Certified":
        return self

    def __neg__(self) -> "Certified":
        return _operate(operator.sub, 0, self)

    def __abs__(self) -> "Certified":
        return -self if self.enclosure < 0 else self

    def __round__(self, places: int | None = None) -> "int | Certified":
        """The truth rounded once, half to even: an integer, or with `places` an exact value."""
        if places is None:
            return self._nearest(0)
        if isinstance(self._recipe, Infinity):
            return self
        figures = self._nearest(places := inputs.place_count(places))
        digits = min(figure_count(figures) + max(-places, 0), inputs.MAX_DIGITS)
        return certify(Exact(figures * Fraction(10) ** -places), digits)

    def __floor__(self) -> int:
        nearest = self._nearest(0)
        return nearest - (self < nearest)

    def __ceil__(self) -> int:
        nearest = self._nearest(0)
        return nearest + (self > nearest)

    def __trunc__(self) -> int:
        return math.ceil(self) if self.enclosure < 0 else math.floor(self)

    __int__ = __trunc__

    @property
    def real(self) -> "Certified":
        return self

    @property
    def imag(self) -> int:
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        figures, exponent, enclosure = self._rounded
        if isinstance(self._recipe, Infinity):
            return certify, (self._recipe, self._digits)
        return _unpickle, (self._recipe, self._digits, figures, exponent, *_parts(enclosure))

    def _nearest(self, places: int) -> int:
        if isinstance(self._recipe, Infinity):
            raise OverflowError("an infinite value has no nearest integer")
        return min(round_to_places(self._recipe, places), key=lambda nearest: nearest % 2)

    def _compare(self, other: Argument) -> int:
        bits = bits_for(self._digits) + LEAST_ACCURACY_BITS
        mine, theirs = self.enclosure, other.recipe.ball(bits) if other.enclosure is None else other.enclosure
        if mine < theirs or mine > theirs:
            return 1 if mine > theirs else -1
        if self._recipe.is_composite or other.recipe.is_composite:
            return compare(standard(self._recipe), standard(other.recipe), bits)
        return compare(self._recipe, other.recipe, bits)

    def _is_end(self) -> bool:
        return isinstance(self._recipe, Infinity) or self._rounded[0] == 0 or self._recipe.exact in (1, -1)

    def _as_mpf(self, side: int) -> Any:
        import mpmath  # It is slow to import, and most commands do without it.

        libmp = mpmath.libmp
        rounding = (libmp.round_floor, libmp.round_nearest, libmp.round_ceiling)[side + 1]
        if isinstance(self._recipe, Infinity):
            return self._recipe.sign * mpmath.inf
        middle, (radius, radius_exponent) = _parts(self.enclosure)
        bits = max(middle[0].bit_length(), bits_for(self._digits), LEAST_ACCURACY_BITS) + 32
        offset = libmp.from_man_exp(side * radius, radius_exponent)
        return mpmath.mp.make_mpf(libmp.mpf_add(libmp.from_man_exp(*middle), offset, bits, rounding))


# This is how `pytest.approx` and others know a number.
numbers.Real.register(Certified)


def certify(real: Real, digits: int, enclosure: arb | None = None) -> Certified:
    """A ball that is known to hold the value is tried first."""
    if isinstance(real, Infinity):
        return Certified(real, digits, (0, 0, real.ball(digits)))
    if enclosure is not None and abs(enclosure).contains(1):
        enclosure = None  # The recipe's own ball may show that it is exactly 1, which is written without zeros.
    return _certified(real, digits, round_to_digits(real, digits, enclosure))


def _certified(real: Real, digits: int, rounded: tuple[int, int, arb], history: History | None = None) -> Certified:
    if rounded[2].is_exact() and rounded[2] in (0, 1, -1):  # such as an end that was clipped
        return Certified(as_real(int(float(rounded[2]))), digits, rounded)
    return Certified(real, digits, rounded, history)


def _operate(operation: Operation, first: Any, second: Any) -> Certified:
    """The result has the fewest digits among the operands that are not exact."""
    if not all(isinstance(value, Certified | numbers.Real | Decimal) for value in (first, second)):
        return cast(Certified, NotImplemented)
    values = [value for value in (first, second) if isinstance(value, Certified)]
    inexact = [value.digits for value in values if not isinstance(value.recipe, Exact | Infinity)]
    digits = min(inexact) if inexact else max(value.digits for value in values)
    recipe, rounded, history = operate(
        operation, _argument(first, "an operand"), _argument(second, "an operand"), digits
    )
    return certify(recipe, digits) if rounded is None else _certified(recipe, digits, rounded, history)


def _argument(value: Any, name: str = "the number compared") -> Argument:
    if isinstance(value, Certified):
        return Argument(value.recipe, value.enclosure, value._history or History())
    if isinstance(value, numbers.Real | Decimal) and value in (math.inf, -math.inf):
        return Argument(INFINITY if value == math.inf else NEGATIVE_INFINITY)
    if parts := inputs.long_binary(value):
        return Argument(Binary(*parts))
    return Argument(Exact(inputs.number_of_any_size(value, name)))


def _parts(enclosure: arb) -> list[tuple[int, int]]:
    """Mantissa and exponent of the midpoint, then of the radius."""
    pairs = enclosure.mid().man_exp(), enclosure.rad().man_exp()
    return [(int(mantissa), int(exponent)) for mantissa, exponent in pairs]


def _unpickle(
    recipe: Real, digits: int, figures: int, exponent: int, middle: tuple[int, int], radius: tuple[int, int]
) -> Certified:
    return Certified(recipe, digits, (figures, exponent, arb(middle, radius)))
