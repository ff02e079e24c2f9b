"""The bounds that conditions put on one variable, as far as they can be read off a term that is linear in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from proofs.kernel.terms import Term, as_term, node

ZERO, ONE = as_term(0), as_term(1)


@dataclass(frozen=True)
class Bound:
    """slope * variable + intercept < 0, or <= 0. It bounds the variable from above where the slope is positive."""

    slope: Term
    intercept: Term
    strict: bool

    @property
    def root(self) -> Term:
        return -self.intercept / self.slope

    @property
    def is_fixed(self) -> bool:
        """Whether it holds no other variable."""
        return not (self.slope.free or self.intercept.free)


def bounds_on(name: str, conditions: Iterable[Term]) -> list[Bound]:
    """One for each inequality that is linear in the variable, and two for each such equation."""
    return [bound for condition in conditions if name in condition.free for bound in _bounds(condition, name)]


@lru_cache(maxsize=4096)
def _bounds(condition: Term, name: str) -> tuple[Bound, ...]:
    if condition.op not in ("eq", "lt", "le"):
        return ()
    left, right = condition.args
    gaps = (left - right, right - left) if condition.op == "eq" else (left - right,)
    return tuple(Bound(*line, strict=condition.op == "lt") for gap in gaps if (line := linear(gap, name)))


def linear(term: Term, name: str) -> tuple[Term, Term] | None:
    """The slope and intercept of a term that is linear in a variable, neither of which holds that variable."""
    if name not in term.free:
        return ZERO, term
    if term.op == "variable":
        return ONE, ZERO
    if term.op not in ("neg", "add", "sub", "mul", "div"):
        return None
    lines = [line for arg in term.args if (line := linear(arg, name))]
    if len(lines) < len(term.args):
        return None
    if term.op in ("neg", "add", "sub"):
        slopes, intercepts = zip(*lines, strict=True)
        return node(term.op, *slopes), node(term.op, *intercepts)
    left, right = term.args
    if name not in right.free:
        return node(term.op, lines[0][0], right), node(term.op, lines[0][1], right)
    if term.op == "mul" and name not in left.free:
        return left * lines[1][0], left * lines[1][1]
    return None
