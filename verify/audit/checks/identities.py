"""Larsson's four identities between sums and CDFs, checked from their sympy form. None of our numerics is used."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

import sympy

from proofs import symbolic
from proofs.kernel.language import all_of
from proofs.statement import Statement
from verify.audit.entries import Entry
from verify.audit.results import Outcome, Settings
from verify.evaluate.judging import judge
from verify.evaluate.rulings import Point, Status

LARGEST_SMALL_COUNT, LARGEST_COUNT = 4, 60
POINTS, DIGITS = 10, 100
t = sympy.Dummy("t")


def by_algebra(entry: Entry, _: Settings) -> Outcome:
    """sympy expands each sum and integrates each density, with the variables that are not counts left as letters."""
    statement, left, right = _sides(entry, _beta_integral, _gamma_integral)
    letters = {name: Fraction(1, 2) for name in statement.variables if name not in statement.integers}
    positive = {sympy.Symbol(name): sympy.Symbol(name, positive=True) for name in letters}
    every = product(map(Fraction, range(LARGEST_SMALL_COUNT + 1)), repeat=len(statement.integers))
    points = _meeting(statement, (letters | dict(zip(statement.integers, counts, strict=True)) for counts in every))
    gaps = [(left - right).subs(_numbers(point) | positive).doit() for point in points]
    held = sum(sympy.expand(gap) == 0 for gap in gaps)
    text = f"sympy's own algebra confirms {held} of the {len(gaps)} cases with counts up to {LARGEST_SMALL_COUNT}."
    return Outcome("tested" if held == len(gaps) > 0 else "undecided", text, examples=len(gaps))


def by_mpmath(entry: Entry, settings: Settings) -> Outcome:
    statement, left, right = _sides(
        entry,
        lambda x, a, b: sympy.betainc_regularized(a, b, 0, x),
        lambda x, shape, rate: sympy.lowergamma(shape, rate * x, evaluate=False) / sympy.gamma(shape),
    )
    random, held = Random(settings.seed), 0

    def draw() -> Point:
        sizes = {name: Fraction(random.randint(0, LARGEST_COUNT)) for name in statement.variables}
        return {
            name: size if name in statement.integers else size / random.randint(1, 97) for name, size in sizes.items()
        }

    for point in islice(_meeting(statement, iter(draw, None)), POINTS):
        total, cdf = (side.subs(_numbers(point)) for side in (left, right))
        # sympy stops an endless sum at an absolute error, so the first term is made 1.
        first = total.function.subs(*total.limits[0][:2])
        sides = sympy.Sum(total.function / first, *total.limits), cdf / first
        # 1 less a CDF may lose all the digits asked for, so sympy may go well past them.
        ours, theirs = (side.evalf(DIGITS + 5, maxn=20 * DIGITS) for side in sides)
        held += bool(abs(ours / theirs - 1) < sympy.Rational(1, 10**DIGITS))
    text = f"In mpmath the sides agree to {DIGITS} digits at {held} of {POINTS} random points (seed {settings.seed})."
    return Outcome("tested" if held == POINTS else "undecided", text, examples=POINTS)


def _sides(entry: Entry, beta: Callable[..., Any], gamma: Callable[..., Any]) -> tuple[Statement, Any, Any]:
    """The claim's two sides, with sympy's own functions in place of our CDFs."""
    assert entry.claim is not None
    statement = entry.claim.statement
    sides = map(symbolic.to_sympy, statement.conclusion.args)
    ours = symbolic.SPECIALS
    left, right = (side.replace(ours["beta_cdf"], beta).replace(ours["gamma_cdf"], gamma) for side in sides)
    return statement, left, right


def _beta_integral(x: Any, a: Any, b: Any) -> Any:
    constant = sympy.gamma(a + b) / (sympy.gamma(a) * sympy.gamma(b))
    return constant * sympy.Integral(t ** (a - 1) * (1 - t) ** (b - 1), (t, 0, x))


def _gamma_integral(x: Any, shape: Any, rate: Any) -> Any:
    return sympy.Integral(t ** (shape - 1) * sympy.exp(-t), (t, 0, rate * x)) / sympy.gamma(shape)


def _meeting(statement: Statement, points: Iterable[Point]) -> Iterator[Point]:
    return (point for point in points if judge(all_of(*statement.conditions), point).status is Status.HOLDS)


def _numbers(point: Point) -> dict[Any, Any]:
    return {sympy.Symbol(name): sympy.Rational(*value.as_integer_ratio()) for name, value in point.items()}
