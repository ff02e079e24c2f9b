"""The points at which a term is defined and some conditions hold, and how their box is cut into cells."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor, isqrt

from proofs.kernel.definedness import definedness
from proofs.kernel.terms import Term, substitute, unbind
from proofs.statement import Statement, conjuncts
from verify.certified.errors import InputError
from verify.evaluate.boxes import cover
from verify.evaluate.cells import Cell, Side
from verify.evaluate.enclosures import bit_size
from verify.evaluate.evaluation import Undefined, is_evaluable
from verify.evaluate.gradients import Gradient, Survey
from verify.evaluate.rulings import Truth
from verify.solving.surveys import SharpSurvey, at

# A side is not cut at a number of more bits than this, beyond those asked for. It allows 1e-1000 and its square.
LONGEST_CUT = 7000
NEAR = Fraction(1, 16)


@dataclass(frozen=True)
class Region:
    """The `conditions` begin with those given, and go on to what `term` needs in order to be defined."""

    term: Term
    conditions: tuple[Term, ...]
    sides: tuple[tuple[str, Side], ...]

    @staticmethod
    def of(term: Term, statement: Statement) -> Region:
        # The rest of what a sum or an integral needs cannot be judged alone, and is checked whenever it is enclosed.
        parts = (*statement.conditions, term)
        needed = (one for part in parts for need in (*definedness(part), part) for one in (need, *_at_first(need)))
        conditions = tuple(dict.fromkeys(one for one in needed if one.sort == "F" and is_evaluable(one)))
        if unread := [one for one in statement.conditions if one not in conditions]:
            raise InputError(f"the condition {unread[0]} cannot be computed")
        counts = (one.args[0].name for one in conditions if one.op == "integer" and one.args[0].op == "variable")
        box = cover(Statement(statement.conclusion, conditions, tuple({*statement.integers, *counts})), 0).box
        return Region(term, conditions, tuple(box.items()))

    @property
    def box(self) -> Cell:
        return dict(self.sides)

    def holds(self, survey: Survey) -> Truth:
        """TRUE if the whole cell is in the region, and FALSE if none of it is."""
        least = Truth.TRUE
        for condition in self.conditions:
            try:
                least = min(least, survey.truth(condition))
            except Undefined:
                # It is undefined at the middle, which shows nothing of the rest of a cell.
                least = Truth.FALSE if is_point(survey.cell) else min(least, Truth.UNKNOWN)
            except ArithmeticError:
                least = min(least, Truth.UNKNOWN)
            if least is Truth.FALSE:
                break
        return least

    def survey(self, cell: Cell) -> SharpSurvey:
        """A survey of the cell, whose ranges hold at the points where the term is defined."""
        return SharpSurvey(cell, definedness(self.term))

    def smooth(self, cell: Cell) -> Gradient | None:
        """The term's slopes, if it is defined and continuous on the cell with its ends."""
        with suppress(ArithmeticError):
            survey = SharpSurvey(closure(cell))
            if not (gradient := survey.gradient(self.term)).rough:
                return gradient._replace(range=survey.range(self.term))
        return None


def _at_first(need: Term) -> Iterator[Term]:
    """From a condition on every term of a sum, the condition on its first term, if the sum is surely not empty."""
    if need.op != "forall":
        return
    index, body = unbind(need.args[0], need)
    for limit in conjuncts(body.args[0]) if body.op == "implies" else ():
        if limit.op == "le" and limit.args[1] == index:
            in_range, first = substitute(body, {index.name: limit.args[0]}).args
            with suppress(ArithmeticError):
                if not in_range.free and at({}).truth(in_range) is Truth.TRUE:
                    yield first


def is_point(cell: Cell) -> bool:
    return all(side.is_point for side in cell.values())


def closure(cell: Cell) -> Cell:
    return {name: side.closure for name, side in cell.items()}


def cut_of(side: Side, bits: int) -> Fraction | None:
    """Where to cut a side; None if it has become too long to write. A short fraction is often a root or a kink."""
    anchor, side = anchored(side)
    low, high, cut = side.low, side.high, side.middle()
    if low is not None and high is not None and not side.whole:
        short = cut.limit_denominator(isqrt(floor(1 / (high - low))) + 1)
        if not (low and high) and high - low < NEAR:
            cut = (low + high) * (high - low)  # Squaring reaches 1e-1000 in a dozen cuts.
        elif low < short < high:
            cut = short
    return anchor + cut if bit_size(cut) <= LONGEST_CUT + bits else None


def anchored(side: Side) -> tuple[int, Side]:
    """An anchor, 0 or 1, and the side measured from it, since a probability may be as close to 1 as to 0."""
    if side.low is None or side.high is None or not 1 - NEAR <= side.low <= side.high <= 1 + NEAR:
        return 0, side
    return 1, replace(side, low=side.low - 1, high=side.high - 1)


def parts(side: Side, cut: Fraction) -> list[Side]:
    """The side below, at and above the cut. The point stands alone, so that a pole or root there spoils no other."""
    three = side.at_most(cut, strictly=True), point_side(side, cut), side.at_least(cut, strictly=True)
    return [part for part in three if not part.is_empty]


def with_ends_apart(side: Side) -> list[Side]:
    if side.is_point or side.whole:
        return [side]
    ends = [end for end, is_open in ((side.low, side.open_low), (side.high, side.open_high)) if not is_open]
    return [replace(side, open_low=True, open_high=True), *(point_side(side, end) for end in ends if end is not None)]


def point_side(side: Side, value: Fraction) -> Side:
    return replace(side.closure, low=value, high=value)
