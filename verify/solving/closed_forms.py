"""Sums of probabilities and integrals of Beta, Gamma and normal densities as CDFs, whose slopes are plain at any size.

Each becomes `where(conditions, CDFs, itself)`, and so keeps its value and its domain.
"""

import operator
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from flint import fmpq, fmpq_poly

from proofs.kernel.definedness import definedness
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import all_of, beta_cdf, beta_density, gamma_cdf, gamma_density, sqrt, where
from proofs.kernel.terms import Term, as_term, node, substitute, unbind, variable
from proofs.letters import binomial_mass, poisson_mass
from verify.certified.precision import working_precision
from verify.evaluate.cells import Cell
from verify.evaluate.enclosures import Enclosure, inexact
from verify.evaluate.rulings import Truth
from verify.evaluate.series import NoBound
from verify.evaluate.tails import as_tails
from verify.solving.surveys import SharpSurvey, at

HALF = Fraction(1, 2)
BITS = 128
MOST_DEGREE = 8
PLAINER = {
    "binom_pmf": binomial_mass,
    "poisson_pmf": poisson_mass,
    "beta_pdf": beta_density,
    "gamma_pdf": gamma_density,
    **{op: DEFINITIONS[op] for op in ("sqrt", "norm_pdf")},
}
# The sides of 0 and of 1 on which a proportion lies.
ABOVE_0, BELOW_1 = (Fraction(0), 1), (Fraction(1), -1)


def with_integrals_closed(term: Term) -> Term:
    if term.op != "integral":
        return term if term.sort in "MP" else term.rebuilt(with_integrals_closed)
    with working_precision(BITS), suppress(ArithmeticError, NoBound):
        return _closed_integral(term)
    return term


def with_sums_closed(term: Term, box: Cell) -> Term:
    """The term, with each sum in one variable written as CDFs where a closed form is found.

    A form is sought that holds around the middle of the box, and failing that around one half.
    """
    if term.op != "sum" or len(term.free) != 1:
        return term if term.sort in "MP" else term.rebuilt(lambda arg: with_sums_closed(arg, box))
    [name] = term.free
    for value in box[name].middle(), HALF:
        with working_precision(BITS), suppress(ArithmeticError, NoBound):
            guarded = _closed_sum(term, name, value)
            # The sum itself is slow to enclose, and is left out if no point of the box needs it.
            with suppress(ArithmeticError):
                return guarded.args[1] if SharpSurvey(box).truth(guarded.args[0]) is Truth.TRUE else guarded
            return guarded
    return term


def _closed_integral(term: Term) -> Term:
    f, low, high = term.args
    t, body = unbind(f, term)
    powers = _Powers(body, t.name)
    if powers.curve:
        return _closed_normal(term, powers)
    a, b = (powers.exponents[side] + 1 for side in (ABOVE_0, BELOW_1))
    if low.sort != "R" or min(a, b) <= 0:
        raise NoBound
    ordered = [low >= 0, *([low <= high] if high.sort == "R" else [])]
    if powers.slope < 0 and powers.sides <= {ABOVE_0}:
        mass = (gamma_cdf(high, a, -powers.slope) if high.sort == "R" else 1) - gamma_cdf(low, a, -powers.slope)
        return where(all_of(*ordered), f(HALF) / gamma_density(as_term(HALF), a, -powers.slope) * mass, term)
    if powers.slope or high.sort != "R" or not powers.sides <= {ABOVE_0, BELOW_1}:
        raise NoBound
    mass = beta_cdf(high, a, b) - beta_cdf(low, a, b)
    return where(all_of(*ordered, high <= 1), f(HALF) / beta_density(as_term(HALF), a, b) * mass, term)


def _closed_normal(term: Term, powers: "_Powers") -> Term:
    f, low, high = term.args
    if powers.curve > 0 or powers.sides:
        raise NoBound
    mean, sd = -powers.slope / (2 * powers.curve), sqrt(-1 / (2 * powers.curve))
    start, stop = (
        node("norm_cdf", (end - mean) / sd) if end.sort == "R" else edge for end, edge in ((low, 0), (high, 1))
    )
    closed = f(mean) * sd / node("norm_pdf", 0) * (stop - start)
    return where(low <= high, closed, term) if low.sort == high.sort else closed


def _closed_sum(term: Term, name: str, inside: Fraction) -> Term:
    f, *limits = term.args
    first, last = (_whole(limit) if limit.sort == "R" else None for limit in limits)
    if first is None or (last is not None and last < first):
        raise NoBound
    there, signs = at({name: inside}), []

    def value(part: Term) -> Enclosure:
        """A part's value at the point. If the part varies, only its sign may be used, and is made a condition."""
        if not part.free:
            return there.value(part)
        if not (sign := there.value(part).sign()):
            raise NoBound
        signs.append(_straightened(part, name) * sign > 0)
        return inexact(there.value(part).ball())

    for end in (first, last) if last is not None else (first,):
        there.value(f(end))  # Raises if it is undefined.
    index, body = unbind(f, term)
    tails, first_mass = _straightened(as_tails(index.name, body, first, last, value), name).args
    # The factor is constant if its logarithm has no slope, and is then taken from the one point.
    powers = _Powers(factor := f(first) / first_mass, name)
    if any([powers.slope, powers.curve, *powers.exponents.values()]) or any(
        side * (inside - root) <= 0 for root, side in powers.sides
    ):
        raise NoBound
    signs += [(variable(name) - root) * side > 0 for root, side in powers.sides]
    return where(all_of(*dict.fromkeys(signs)), substitute(factor, {name: inside}) * tails, term)


class _Powers:
    """A term as a constant, times exp(slope x + curve x**2), times powers of distances on one side of roots."""

    def __init__(self, term: Term, name: str) -> None:
        self.name, self.slope, self.curve = name, Fraction(0), Fraction(0)
        self.exponents: defaultdict[tuple[Fraction, int], Fraction] = defaultdict(Fraction)
        self._read(term, Fraction(1))
        self.sides = set(self.exponents)

    def _read(self, term: Term, power: Fraction) -> None:
        if self.name not in term.free:
            return
        if self._is_total(term) and (line := _line(term, self.name)):
            if line[0]:
                self.exponents[-line[1] / line[0], 1 if line[0] > 0 else -1] += power
            return
        match term.op, term.args:
            case (("mul" | "div"), (left, right)):
                self._read(left, power)
                self._read(right, power if term.op == "mul" else -power)
            case "pow", (base, exponent):
                self._read(base, power * _rational(exponent))
            case "exp", (exponent,) if self._is_total(exponent):
                _, slope, curve = _coefficients(exponent, self.name, 2)
                self.slope, self.curve = self.slope + power * slope, self.curve + power * curve
            case op, args if op in PLAINER:
                self._read(PLAINER[op](*args), power)  # type: ignore[operator]
            case _:
                raise NoBound

    def _is_total(self, term: Term) -> bool:
        """A quotient such as (x**2 - 1) / (x - 1) is a line but for a point, which the closed form would fill in."""
        return not any(self.name in need.free for need in definedness(term))


def _rational(term: Term) -> Fraction:
    if term.free or (value := at({}).value(term).rational) is None:
        raise NoBound
    return value


def _whole(term: Term) -> int:
    if (value := _rational(term)).denominator != 1:
        raise NoBound
    return value.numerator


def _straightened(term: Term, name: str) -> Term:
    """Each part that is a line in disguise, such as (p / (1 - p)) / (p / (1 - p) + 1), is written as that line."""
    if term.sort != "R" or name not in term.free:
        return term
    if line := _line(term, name):
        return line[0] * variable(name) + line[1]
    return term.rebuilt(lambda arg: _straightened(arg, name))


def _line(term: Term, name: str) -> tuple[Fraction, Fraction] | None:
    """The slope and the intercept."""
    with suppress(NoBound):
        intercept, slope = _coefficients(term, name, 1)
        return slope, intercept
    return None


def _coefficients(term: Term, name: str, degree: int) -> list[Fraction]:
    """The coefficients, from the constant up. Raises NoBound unless the term is a polynomial of at most this degree."""
    above, below = _ratio(term, name)
    quotient, remainder = divmod(above, below)
    if remainder.degree() >= 0 or quotient.degree() > degree:
        raise NoBound
    return [Fraction(int(quotient[power].p), int(quotient[power].q)) for power in range(degree + 1)]


def _ratio(term: Term, name: str) -> tuple[fmpq_poly, fmpq_poly]:
    """A rational function's numerator and denominator."""
    if term.op == "variable" and term.name == name:
        return fmpq_poly([0, 1]), fmpq_poly([1])
    if name not in term.free:
        return fmpq_poly([fmpq(*_rational(term).as_integer_ratio())]), fmpq_poly([1])
    if term.op == "pow" and 0 < abs(power := _whole(term.args[1])) <= MOST_DEGREE:
        product = reduce(operator.mul, [term.args[0]] * abs(power))
        return _ratio(product if power > 0 else 1 / product, name)
    if term.op not in ("neg", "add", "sub", "mul", "div"):
        raise NoBound
    (a, b), (c, d) = (_ratio(arg, name) for arg in (as_term(0), *term.args)[-2:])
    if max(part.degree() for part in (a, b, c, d)) > MOST_DEGREE:
        raise NoBound
    if term.op in ("mul", "div"):
        return (a * c, b * d) if term.op == "mul" else (a * d, b * c)
    return a * d + (c * b if term.op == "add" else -c * b), b * d
