"""Functions of real numbers, and formulas that are written once for balls, recipes and doubles.

A formula is a plain function that uses operators, whole constants and the functions here. On balls, or arrays of
them, it is quick and rigorous; on `Real`s it keeps exact values exact, which settles ties; on doubles or NumPy arrays
it proves nothing.
"""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce, wraps
from typing import Any, ClassVar

from flint import arb

from verify.certified.precision import TIE_BITS, ball, working_precision
from verify.certified.real import (
    HALF,
    NEXT_TO_ONE,
    ZERO,
    Exact,
    Infinity,
    Linear,
    Operand,
    Real,
    as_real,
    ball_power,
    compare,
)

# Linear is here too because format 1 pickles look for it here.
__all__ = [
    "Defined",
    "Formula",
    "Greatest",
    "Least",
    "Linear",
    "Remembered",
    "absolute",
    "as_ball",
    "exp",
    "formula",
    "lifted",
    "log",
    "maximum",
    "minimum",
    "normal_cdf",
    "normal_isf",
    "normal_pdf",
    "power",
    "sqrt",
]

# A formula loses a few bits wherever it subtracts.
FORMULA_GUARD_BITS = 24
# Remembered balls are kept at multiples of this precision, so that there are few of them.
REMEMBERED_STEP_BITS = 64
_DOUBLE_BITS = 64
# Further out, Arb's erfc may give only a bound. Its incomplete Gamma function still gives digits.
FAR_TAIL = 1000


class Defined(Real):
    """A number that stands for another recipe, which is built only when it is needed."""

    __slots__ = ()
    is_composite = True

    @abstractmethod
    def definition(self) -> Real: ...

    def ball(self, bits: int) -> arb:
        return self.definition().ball(bits)

    def complement(self, bits: int) -> arb:
        return self.definition().complement(bits)

    def rational(self) -> Fraction | None:
        return self.definition().rational()

    def as_multiple(self) -> tuple[Fraction, Real]:
        return self.definition().as_multiple()

    def equals(self, number: Fraction) -> bool:
        return self.definition().equals(number)


@dataclass(frozen=True, slots=True)
class Formula(Defined):
    """`function(*arguments)`, run straight on balls, which is many times quicker than building it from operators."""

    function: Callable[..., Any]
    arguments: tuple[Operand, ...]

    def ball(self, bits: int) -> arb:
        return _on_balls(self.function, self.arguments, bits)

    def complement(self, bits: int) -> arb:
        return Real.complement(self, bits)

    def definition(self) -> Real:
        return as_real(self.function(*map(as_real, self.arguments)))


def formula(function: Callable[..., Any], *arguments: Operand) -> Real:
    return Formula(function, arguments)


@dataclass(frozen=True, slots=True)
class Remembered(Defined):
    """A number that is used often enough to keep its balls."""

    real: Real
    balls: dict[int, arb] = field(default_factory=dict, compare=False, repr=False)

    def ball(self, bits: int) -> arb:
        bits += -bits % REMEMBERED_STEP_BITS
        if bits not in self.balls:
            self.balls[bits] = self.real.ball(bits)
        return self.balls[bits]

    def definition(self) -> Real:
        return self.real

    def __reduce__(self) -> tuple[Any, ...]:
        return Remembered, (self.real,)


@dataclass(frozen=True, slots=True)
class Applied(Real):
    """A lifted function of numbers."""

    function: Callable[..., Any]
    arguments: tuple[Real, ...]

    def ball(self, bits: int) -> arb:
        return _on_balls(self.function, self.arguments, bits)

    def rational(self) -> Fraction | None:
        values = [argument.rational() for argument in self.arguments]
        return None if None in values else as_real(self.function(*values)).exact


class _Logarithm(Applied):
    __slots__ = ()

    def ball(self, bits: int) -> arb:
        [real], bits = self.arguments, bits + FORMULA_GUARD_BITS
        with working_precision(bits):
            value = real.ball(bits)
            return (-real.complement(bits)).log1p() if abs(1 - value) < NEXT_TO_ONE else value.log()


@dataclass(frozen=True)
class Least(Real):
    candidates: tuple[Real, ...]
    pick: ClassVar[Callable[..., Any]] = min
    is_composite = True

    def ball(self, bits: int) -> arb:
        with working_precision(bits):
            return reduce(self.of_balls, (candidate.ball(bits) for candidate in self.candidates))

    @classmethod
    def of_balls(cls, first: arb, second: arb) -> arb:
        """Where the order is proved the ball is returned as it is, so an exact one stays exact."""
        if first < second or first > second:
            picked: arb = cls.pick(first, second)
            return picked
        return first.union(second)

    def as_multiple(self) -> tuple[Fraction, Real]:
        best = self.ball(TIE_BITS)
        possible = {candidate for candidate in self.candidates if candidate.ball(TIE_BITS).overlaps(best)}
        return possible.pop().as_multiple() if len(possible) == 1 else super().as_multiple()

    def side(self, number: Fraction) -> int:
        sign: int = self.pick(candidate.side(number) for candidate in self.candidates)
        return sign

    def equals(self, number: Fraction) -> bool:
        return any(candidate.equals(number) for candidate in self.candidates) and self.side(number) == 0

    def rational(self) -> Fraction | None:
        values = [value for candidate in self.candidates if (value := candidate.rational()) is not None]
        best: Fraction | None = self.pick(values, default=None)
        return best if best is not None and self.side(best) == 0 else None


class Greatest(Least):
    pick = max


def lifted(
    exact: dict[Fraction | int, Fraction | int] | None = None, in_numpy: str = "", recipe: type[Applied] = Applied
) -> Callable[[Callable[..., arb]], Callable[..., Any]]:
    """Let a function of balls take `Real`s, fractions, doubles and arrays too. `exact` lists its rational points."""

    def lift(on_balls: Callable[..., arb]) -> Callable[..., Any]:
        def on_doubles(*doubles: float) -> float:
            with working_precision(_DOUBLE_BITS):
                return float(on_balls(*map(arb, doubles)))

        in_math = getattr(math, in_numpy, None)

        @wraps(on_balls)
        def function(x: Any) -> Any:
            if type(x) is arb:
                return on_balls(x)
            if type(x) is float and in_math:
                return in_math(x)
            if not _are_exact((x,)):
                return _for_arrays(in_numpy, (x,), on_doubles)(x)
            real = as_real(x)
            if exact and type(real) is Exact and real.value in exact:
                return as_real(exact[real.value])
            return recipe(function, (real,))

        return function

    return lift


@lifted({0: 1}, "exp")
def exp(x: arb) -> arb:
    return x.exp()


@lifted({1: 0}, "log", _Logarithm)
def log(x: arb) -> arb:
    return x.log()


@lifted({0: HALF.value})
def normal_cdf(x: arb) -> arb:
    if x < -FAR_TAIL:
        return (x * x / 2).gamma_upper(0.5, regularized=1) / 2
    return (-x / arb(2).sqrt()).erfc() / 2


@lifted()
def normal_pdf(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


@lifted({HALF.value: 0})
def normal_isf(tail: arb) -> arb:
    """The point above which a standard normal variable has this probability."""
    return (2 * tail).erfcinv() * arb(2).sqrt()


def sqrt(x: Any) -> Any:
    """The root of a number that is known not to be negative."""
    if type(x) is arb:
        return x.sqrt() if x > 0 else ball_power(x, HALF.value)
    if type(x) is float:
        return x**0.5
    return as_real(x) ** HALF.value if _are_exact((x,)) else _for_arrays("sqrt", (x,))(x)


def power(base: Operand, exponent: Operand) -> Real:
    """base**exponent. Unless the exponent is exact, the base must be positive."""
    known = as_real(exponent).exact
    return as_real(exp(log(base) * exponent)) if known is None else as_real(base) ** known


def minimum(*numbers: Any) -> Any:
    return _extreme(Least, "minimum", numbers)


def maximum(*numbers: Any) -> Any:
    return _extreme(Greatest, "maximum", numbers)


def absolute(x: Any) -> Any:
    return x * compare(x, ZERO) if isinstance(x, Real) else abs(x)


def _extreme(kind: type[Least], in_numpy: str, numbers: tuple[Any, ...]) -> Any:
    if arb in map(type, numbers):
        return reduce(kind.of_balls, map(arb, numbers))
    if not _are_exact(numbers):
        return reduce(_for_arrays(in_numpy, numbers), numbers)
    reals = tuple(map(as_real, numbers))
    finite = tuple(real for real in reals if not isinstance(real, Infinity))
    for real in reals:
        if isinstance(real, Infinity) and kind.pick(real.sign, 0):
            return real
    if len(finite) < 2:
        return (finite or reals)[0]
    values = [real.value for real in finite if type(real) is Exact]
    return Exact(kind.pick(values)) if len(values) == len(finite) else kind(finite)


def _for_arrays(name: str, arguments: tuple[Any, ...], on_doubles: Any = None) -> Any:
    """NumPy's function of this name, or ours for arrays of balls. Of those, one without a name says nothing."""
    import numpy

    from verify.certified.arrays.balls import Balls

    if Balls not in map(type, arguments):
        return getattr(numpy, name) if name else numpy.vectorize(on_doubles)
    from verify.certified.arrays import functions

    return getattr(functions, name) if name else lambda first, *_: first.only_where(False)


def _are_exact(numbers: tuple[Any, ...]) -> bool:
    return type(numbers[0]) is not float and all(isinstance(number, Real | int | Fraction) for number in numbers)


def _on_balls(function: Callable[..., arb], arguments: tuple[Operand, ...], bits: int) -> arb:
    bits += FORMULA_GUARD_BITS
    with working_precision(bits):
        return function(*[as_ball(argument, bits) for argument in arguments])


def as_ball(number: Any, bits: int) -> arb:
    # `isinstance` is slow for abstract classes, and this is the inner loop of every table.
    return arb(number) if type(number) is int else ball(number) if type(number) is Fraction else number.ball(bits)
