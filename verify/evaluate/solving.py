"""Solving for one variable, as far as that can be done by looking at a term."""

from collections.abc import Iterable
from typing import TypeVar

from proofs.bounds import ZERO, Bound, linear
from proofs.kernel.language import exp, log, ne
from proofs.kernel.terms import Term, node
from verify.evaluate.cells import Side
from verify.evaluate.judging import approximate
from verify.evaluate.rulings import Point

AnySide = TypeVar("AnySide", bound=Side)


def narrowed(side: AnySide, bounds: Iterable[Bound], point: Point) -> AnySide:
    """The values that the bounds leave a variable, where the others are at `point`. Only for proposing points."""
    for bound in bounds:
        slope, intercept = approximate(bound.slope, point), approximate(bound.intercept, point)
        if slope and intercept is not None:
            side = (side.at_most if slope > 0 else side.at_least)(-intercept / slope, bound.strict)
    return side


def _undo(term: Term, position: int, value: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """What one argument of `term` may be for `term` to equal `value`, and the conditions under which that is so."""
    others = term.args[:position] + term.args[position + 1 :]
    match term.op, position, others:
        case "neg", _, _:
            return -value, ()
        case "add", _, (other,):
            return value - other, ()
        case "sub", _, (other,):
            return (other - value if position else value + other), ()
        case "mul", _, (other,):
            return value / other, ()
        case "div", _, (other,):
            return (other / value if position else value * other), (ne(other, 0),)
        case "exp", _, _:
            return log(value), ()
        case "log", _, _:
            return exp(value), ()
        case "sqrt", _, _:
            return value**2, (value >= 0,)
        case "pow", 0, (exponent,):
            return value ** (1 / exponent), (value >= 0,)
        case "pow", 1, (base,):
            return log(value) / log(base), ()
        case (("beta_cdf" | "gamma_cdf"), 0, _):
            return node(term.op.replace("cdf", "ppf"), value, *others), ()
        case (("beta_ppf" | "gamma_ppf"), 0, _):
            inside = (value > 0, value < 1) if term.op == "beta_ppf" else (value > 0,)
            return node(term.op.replace("ppf", "cdf"), value, *others), inside
    return None


def solve(comparison: Term, name: str) -> tuple[Term, tuple[Term, ...]] | None:
    """A value of the variable, and some conditions: where they hold and the value is defined, the sides are equal.

    There may be other solutions.
    """
    left, right = comparison.args
    if name not in left.free:
        left, right = right, left
    if name in right.free:
        left, right = left - right, ZERO
    conditions: tuple[Term, ...] = ()
    while left.op != "variable":
        positions = [position for position, arg in enumerate(left.args) if name in arg.free]
        if len(positions) > 1:
            line = linear(left, name)
            return ((right - line[1]) / line[0], conditions) if line else None
        undone = _undo(left, positions[0], right)
        if undone is None:
            return None
        left, right, conditions = left.args[positions[0]], undone[0], conditions + undone[1]
    return right, conditions
