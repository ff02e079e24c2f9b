"""A term next to an open or endless end of its range, where plain ranges meet 0 / 0 or 0 times infinity."""

from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import NamedTuple

from proofs.kernel.terms import Term
from verify.evaluate.cells import Cell
from verify.evaluate.enclosures import Enclosure
from verify.evaluate.expansions import Expansion
from verify.evaluate.ranges import Range
from verify.evaluate.scales import trend
from verify.solving.surveys import SharpSurvey


class Approach(NamedTuple):
    """A term's `values` over a cell, and what it tends to as one variable goes to `end`.

    The `limit` is an enclosure, or an infinite float, or None if it is not known.
    """

    name: str
    end: Fraction | float
    values: Range
    limit: Enclosure | float | None


def approaches(term: Term, cell: Cell) -> list[Approach]:
    """For each open end at which the term can be expanded, in a cell with one side that is not a point."""
    wide = [name for name, side in cell.items() if not side.is_point]
    found = []
    for sign in (1, -1) if len(wide) == 1 else ():
        with suppress(ArithmeticError):
            found.append(_approach(term, Expansion(SharpSurvey(cell), wide[0], sign)))
    return found


def _approach(term: Term, expansion: Expansion) -> Approach:
    series = expansion.series(term)
    scale, first = series[0] if series else ({}, Enclosure())
    limit: Enclosure | float | None = Enclosure() if trend(scale) else first
    if trend(scale) > 0:
        limit = (sign := first.sign()) and sign * inf
    return Approach(expansion.name, expansion.end, expansion.beyond.range(series), limit)
