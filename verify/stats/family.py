"""scipy.stats' methods, over a family of distributions."""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from inspect import Parameter, Signature
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy

from verify.certified import inputs
from verify.certified.densities import logarithm
from verify.certified.distributions import Distribution
from verify.certified.errors import InputError, Undecided
from verify.certified.real import ONE, ZERO, Infinity, Real
from verify.certified.rounding import round_to_double
from verify.certified.value import certify
from verify.distributions.shifted import Shifted
from verify.stats.arguments import ANY, FINITE, POSITIVE, PROBABILITY, Domain, Extended, as_doubles, exact_array

# A double has 53 bits, so about one first try in a thousand is too near a rounding boundary.
FIRST_BITS = 64
# Fewer values than this are quicker one by one.
LEAST_FOR_ARRAYS = 150
# So many values are held as fractions at a time.
MOST_EXACT = 4096
TAILS = ("cdf", "sf", "logcdf", "logsf")
ON_ARRAYS = (*TAILS, "ppf", "isf")


class Function(NamedTuple):
    """A method of scipy's: what it asks of a distribution, and which first arguments it takes."""

    ask: Callable[[Distribution[Fraction], Any], Real]
    domain: Domain
    summary: str


def _tail(distribution: Distribution[Fraction], x: Extended, upper: bool = False) -> Real:
    if isinstance(x, float):
        return ONE if (x > 0) != upper else ZERO
    return distribution.tail(x, upper)


def _density(distribution: Distribution[Fraction], x: Extended) -> Real:
    return ZERO if isinstance(x, float) else distribution.density(x)


def _log_of(function: Function) -> Function:
    summary = f"The natural logarithm of {function.summary[0].lower()}{function.summary[1:]}"
    return Function(lambda distribution, x: logarithm(function.ask(distribution, x)), ANY, summary)


CDF = Function(_tail, ANY, "The probability of at most this value.")
SF = Function(partial(_tail, upper=True), ANY, "The probability of more than this value.")
DENSITY = Function(_density, ANY, "The density at this value, or the probability of this count.")
PPF = Function(lambda distribution, q: distribution.quantile(q), PROBABILITY, "The least value whose cdf is q or more.")
ISF = Function(
    lambda distribution, q: distribution.quantile(q, True), PROBABILITY, "The least value whose sf is q or less."
)
SHIFTS = {"loc": (FINITE, 0), "scale": (POSITIVE, 1)}


class Family:
    """A family of distributions. Its methods give the nearest doubles or, with `digits`, `Certified` values."""

    def __init__(
        self,
        name: str,
        build: Callable[..., Distribution[Fraction]],
        shapes: dict[str, Domain],
        point: str,
        *shifts: str,
    ) -> None:
        self.name, self._build, self._shape_count = name, build, len(shapes)
        self.domains = shapes | {shift: SHIFTS[shift][0] for shift in shifts}
        # Each parameter that counts a part of another, and so may not exceed it.
        self.wholes: dict[str, str] = {}
        self.parameters = [_parameter(shape) for shape in shapes] + [_parameter(s, SHIFTS[s][1]) for s in shifts]
        self.cdf, self.logcdf = Method(self, "cdf", point, CDF), Method(self, "logcdf", point, _log_of(CDF))
        self.sf, self.logsf = Method(self, "sf", point, SF), Method(self, "logsf", point, _log_of(SF))
        self.ppf, self.isf = Method(self, "ppf", "q", PPF), Method(self, "isf", "q", ISF)

    def __call__(self, *parameters: Any, **named: Any) -> SimpleNamespace:
        """The methods with these parameters filled in, like scipy's frozen distributions."""
        fixed = Signature(self.parameters).bind(*parameters, **named).arguments
        methods = {name: value for name, value in vars(self).items() if isinstance(value, Method)}
        return SimpleNamespace(**{name: partial(method, **fixed) for name, method in methods.items()})

    def __repr__(self) -> str:
        return f"verify.stats.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (repr(self),)

    def distribution(self, parameters: tuple[Any, ...]) -> Distribution[Fraction]:
        standard = self._build(*parameters[: self._shape_count])
        location, scale = (*parameters[self._shape_count :], ONE.value)[:2]
        return standard if not location and scale == 1 else Shifted(standard, location, scale)


class Continuous(Family):
    def __init__(self, name: str, build: Callable[..., Distribution[Fraction]], **shapes: Domain) -> None:
        super().__init__(name, build, shapes, "x", "loc", "scale")
        self.pdf, self.logpdf = Method(self, "pdf", "x", DENSITY), Method(self, "logpdf", "x", _log_of(DENSITY))


class Discrete(Family):
    def __init__(self, name: str, build: Callable[..., Distribution[Fraction]], **shapes: Domain) -> None:
        super().__init__(name, build, shapes, "k", "loc")
        self.pmf, self.logpmf = Method(self, "pmf", "k", DENSITY), Method(self, "logpmf", "k", _log_of(DENSITY))


class Method:
    def __init__(self, family: Family, name: str, first: str, function: Function) -> None:
        self.family, self.function, self.domains = family, function, {first: function.domain} | family.domains
        self.__name__, self.__doc__ = name, function.summary
        digits = Parameter("digits", Parameter.KEYWORD_ONLY, default=None)
        self.__signature__ = Signature([_parameter(first), *family.parameters, digits])

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        bound = self.__signature__.bind(*arguments, **named)
        bound.apply_defaults()
        given = bound.arguments
        digits = None if given["digits"] is None else inputs.digit_count(given["digits"])
        values = [given[name] for name in self.domains]
        doubles = as_doubles(values, LEAST_FOR_ARRAYS) if digits is None and self.__name__ in ON_ARRAYS else None
        if doubles is None:
            return self._one_by_one(digits, values)
        from verify.stats.arrays import nearest_values  # It builds a table of powers.

        found = nearest_values(self.family.name, self.__name__, doubles)
        left = numpy.flatnonzero(numpy.isnan(found))
        for start in range(0, len(left), MOST_EXACT):
            some = left[start : start + MOST_EXACT]
            found.flat[some] = self._one_by_one(None, [array.flat[some] for array in doubles])
        return found

    def _one_by_one(self, digits: int | None, values: list[Any]) -> Any:
        arrays = [exact_array(value, *named) for value, named in zip(values, self.domains.items(), strict=True)]
        try:
            shape = numpy.broadcast(*arrays).shape
        except ValueError:
            shapes = (f"{name} {array.shape}" for name, array in zip(self.domains, arrays, strict=True) if array.ndim)
            raise InputError(f"these shapes do not broadcast together: {', '.join(shapes)}") from None
        is_valid = numpy.full(shape, True)
        for (name, domain), array in zip(self.domains.items(), arrays, strict=True):
            holds = numpy.fromiter(map(domain.holds, array.flat), bool).reshape(array.shape)
            if digits and not holds.all():  # a certified value cannot be NaN
                raise InputError(f"{name} must be {domain.words}, not {_shown(array[~holds][0])}")
            is_valid &= holds
        by_name = dict(zip(self.domains, arrays, strict=True))
        for part, whole in self.family.wholes.items():
            is_valid &= by_name[part] <= by_name[whole]
            if digits and not is_valid.all():
                raise InputError(f"{part} must be at most {whole}")
        cases = numpy.broadcast(is_valid, *arrays)
        results = (self._evaluate(digits, *case) if valid else math.nan for valid, *case in cases)
        return numpy.fromiter(results, object if digits else float).reshape(shape)[()]

    def __repr__(self) -> str:
        return f"{self.family!r}.{self.__name__}"

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (repr(self),)

    def _evaluate(self, digits: int | None, first: Extended, *parameters: Extended) -> Any:
        try:
            real = self.function.ask(self.family.distribution(parameters), first)
            if digits is not None:
                return certify(real, digits)
            return real.sign * math.inf if isinstance(real, Infinity) else round_to_double(real, real.ball(FIRST_BITS))
        except Undecided as error:
            named = ", ".join(
                f"{name}={_shown(value)}" for name, value in zip(self.domains, (first, *parameters), strict=True)
            )
            raise Undecided(f"{self!r}({named}): {error}") from None


def _parameter(name: str, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=default)


def _shown(value: Extended) -> str:
    """As the user would have written it."""
    is_double = isinstance(value, float) or (abs(value) <= sys.float_info.max and float(value) == value)
    return repr(float(value)).removesuffix(".0") if is_double else inputs.shown(value)
