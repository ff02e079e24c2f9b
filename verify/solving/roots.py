"""Every root of an equation in one unknown: cells isolate each, mpmath proposes its digits, and balls prove them."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from flint import arb

from proofs.kernel.language import eq
from proofs.kernel.terms import Term, substitute
from proofs.statement import Statement
from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import Number, digit_count
from verify.certified.precision import ball, bounds, power_of_two, working_precision
from verify.certified.real import ZERO, Exact, Real, compare
from verify.certified.roots import Root
from verify.certified.value import Certified, certify
from verify.evaluate.cells import Side
from verify.evaluate.enclosures import bit_size
from verify.evaluate.evaluation import Undefined
from verify.evaluate.reading import read_statement
from verify.evaluate.rulings import Truth
from verify.evaluate.values import Value
from verify.solving.closed_forms import with_integrals_closed, with_sums_closed
from verify.solving.ends import approaches
from verify.solving.proposing import proposal
from verify.solving.regions import Region, anchored, cut_of, parts, with_ends_apart
from verify.solving.surveys import at
from verify.workers.limits import DEFAULT_TIMEOUT, within

MOST_CELLS = 4000
MOST_FAILURES = 12
BITS = 128
# A cell is given up once its ends share this many bits, or those of their distance from 1: 60 digits.
FINEST_BITS = 200
# The secant brings a root this close before mpmath takes over, which alone may stray from a wide bracket.
START_BITS = 44
# In place of a sign. A point at which the gap has no value is no root.
UNDEFINED = 2
THROUGHOUT, UNKNOWN = "the equation holds throughout", "it may hold a multiple root, a pole or a jump"
UNSEARCHED, UNROUNDED = "the search could not settle it", "it holds one root, whose digits could not be proved"


class Unsettled(NamedTuple):
    """A stretch that may hold roots which are not listed. An end of None is infinite."""

    low: Fraction | None
    high: Fraction | None
    reason: str


class Solution(NamedTuple):
    """The `roots` ascend, and each is proved. One is `simple` if the two sides are proved to cross there at a slope."""

    unknown: str
    roots: list[Certified]
    simple: list[bool]
    unsettled: list[Unsettled]

    @property
    def complete(self) -> bool:
        """Whether it is proved that there is no other root."""
        return not self.unsettled


def solve(equation: Any, given: Any = (), *, digits: Number = 30, timeout: Number | None = DEFAULT_TIMEOUT) -> Solution:
    """The roots of an equation in one unknown, written as text or in sympy, that meet the conditions `given`.

    The work runs in a child process, and raises Undecided after `timeout` seconds. With None it runs in this one.
    """
    statement, digits = read_statement(equation, given), digit_count(digits)
    if statement.conclusion.op != "eq":
        raise InputError(
            f"{statement.conclusion} is not one equation; write it as in x**2 == 2, and the rest as conditions"
        )
    return solution(statement, digits) if timeout is None else within(timeout, solution, statement, digits)


def solution(statement: Statement, digits: int) -> Solution:
    left, right = statement.conclusion.args
    box = Region.of(left - right, statement).box
    names = [name for name, side in box.items() if not side.is_point] or list(box)
    if len(names) != 1 or names[0] not in statement.conclusion.free:
        found = f"the unknowns {', '.join(names)}" if len(names) > 1 else "no unknown"
        raise InputError(f"the equation has {found}; give it one, and fix any other with a condition such as n == 10")
    [name] = names
    fixed = {other: side.middle() for other, side in box.items() if other != name}
    written, *conditions = (substitute(part, fixed) for part in (left - right, *statement.conditions))
    summed = with_integrals_closed(written)
    gap = with_sums_closed(summed, box)
    statement = Statement(eq(written, 0), tuple(conditions), (name,) if box[name].whole else ())
    return _Isolation(replace(Region.of(written, statement), term=gap), summed, name).solution(digits)


@dataclass(frozen=True)
class IsolatedRoot(Real):
    """The one root of `gap` between two points of one sign. `summed` is the same term with its sums as written."""

    gap: Term
    summed: Term
    name: str
    low: Fraction
    high: Fraction
    # 1 if the gap rises, and -1 if it falls.
    slope: int
    # The precisions at which the balls have borne out mpmath.
    confirmed: set[int] = field(default_factory=set, compare=False, repr=False)

    def ball(self, bits: int) -> arb:
        sign = 1 if self.high > 0 else -1
        secant = Root(lambda size: sign * self._rising(sign * size), *sorted((sign * self.low, sign * self.high)))
        with working_precision(bits + START_BITS):
            start = bounds(sign * secant.ball(START_BITS))
            for term in dict.fromkeys((self.summed, self.gap)):
                if (guess := proposal(term, self.name, start, bits)) is not None:
                    low, high = bounds(ball(guess) * arb(1, power_of_two(-bits)))
                    if self.side(low) > 0 > self.side(high):
                        self.confirmed.add(bits)
                        return ball(low).union(ball(high))
            return sign * secant.ball(bits)

    def side(self, number: Fraction) -> int:
        if not self.low < number < self.high:
            return 1 if number <= self.low else -1
        return -compare(self._rising(number), ZERO, bit_size(number) + START_BITS)

    def equals(self, number: Fraction) -> bool:
        return self.low < number < self.high and self._rising(number).equals(Fraction(0))

    def _rising(self, point: Fraction) -> Real:
        return self.slope * Value(substitute(self.gap, {self.name: point}))


class _Isolation:
    """Wide cells come first, so that what is left at the limit is where the trouble is."""

    def __init__(self, region: Region, summed: Term, name: str) -> None:
        self.region, self.summed, self.name = region, summed, name
        self.found: list[tuple[Side, Real, bool]] = []
        self.left: list[tuple[Side, str]] = []
        self.signs: dict[Fraction, int | None] = {}

    def solution(self, digits: int) -> Solution:
        waiting = deque(with_ends_apart(self.region.box[self.name]))
        for _ in range(MOST_CELLS):
            if len(self.signs) > MOST_FAILURES and set(self.signs.values()) == {None}:
                raise Undecided("the equation could not be evaluated at any point that was tried")
            if waiting:
                side = waiting.popleft()
                with working_precision(BITS + 2 * _shared_bits(side)):
                    waiting += self._examine(side)
        self.left += [(side, UNSEARCHED) for side in waiting]
        roots, simple = [], []
        whole = [_place(Side(*one[:2])) for one in self._joined() if one.reason == THROUGHOUT]
        for side, root, is_simple in sorted(self.found, key=lambda found: _place(found[0])):
            if any(low < side.middle() < high for low, high in whole):
                continue
            try:
                roots.append(certify(root, digits))
                simple.append(is_simple)
            except Undecided:
                self.left.append((side, UNROUNDED))
        return Solution(self.name, roots, simple, self._joined())

    def _joined(self) -> list[Unsettled]:
        """The unsettled cells, with neighbours that have the same reason joined into one stretch.

        Two cells in which the equation holds throughout are joined only if it also holds at the point between them.
        """
        stretches: list[Unsettled] = []
        points = {side.low for side, _, _ in self.found if side.is_point}
        for side, reason in sorted(self.left, key=lambda one: _place(one[0])):
            is_next = stretches and (stretches[-1].high, stretches[-1].reason) == (side.low, reason)
            if is_next and (reason != THROUGHOUT or side.low in points):
                stretches[-1] = stretches[-1]._replace(high=side.high)
            else:
                stretches.append(Unsettled(side.low, side.high, reason))
        return stretches

    def _examine(self, side: Side) -> list[Side]:
        """Settle the side, or give its parts."""
        cell, gap = {self.name: side}, self.region.term
        survey = self.region.survey(cell)
        if (is_inside := self.region.holds(survey)) is Truth.FALSE:
            return []
        if side.is_point:
            self._examine_point(side, is_inside)
            return []
        with suppress(ArithmeticError):
            if (is_zero := survey.truth(eq(gap, 0))) is Truth.FALSE:
                return []
            if is_zero is is_inside is Truth.TRUE:
                self.left.append((side, THROUGHOUT))
                return []
        if not side.whole and (slope := self._slope(side)):
            first, last = (None if end is None else self._sign(end) for end in (side.low, side.high))
            if first in (0, slope) or last in (0, -slope):
                return []
            low, high = side.low or Fraction(0), side.high or Fraction(0)
            if (first, last, is_inside) == (-slope, slope, Truth.TRUE) and low * high >= 0:
                self.found.append((side, IsolatedRoot(gap, self.summed, self.name, low, high, slope), True))
                return []
        for approach in approaches(gap, cell):
            if approach.values.positive or approach.values.negative:
                return []
            if approach.values.size.is_zero() and is_inside is Truth.TRUE:
                self.left.append((side, THROUGHOUT))
                return []
        if (cut := cut_of(side, 0)) is None or _shared_bits(anchored(side)[1]) > FINEST_BITS:
            self.left.append((side, UNSEARCHED if None in (side.low, side.high) else UNKNOWN))
            return []
        if side.whole or self._sign(cut) is not None:
            return parts(side, cut)
        # A root may lie exactly there, and not be provable as such. It is kept inside a cell.
        below, _, above = parts(side, cut)
        *before, rest = parts(side, below.middle())
        return [*before, *parts(rest, above.middle())]

    def _examine_point(self, side: Side, is_inside: Truth) -> None:
        point = side.middle()
        if (sign := self._sign(point)) == 0 and is_inside is Truth.TRUE:
            reach = (abs(point) or Fraction(1)) / (1 << FINEST_BITS)
            with working_precision(BITS + 2 * FINEST_BITS):
                self.found.append((side, Exact(point), bool(self._slope(Side(point - reach, point + reach)))))
        elif not sign:
            self.left.append((side, "it could not be told whether this point is a root"))

    def _slope(self, side: Side) -> int:
        """The sign of the slope, if the gap is continuous and strictly monotone up to both ends; and else 0."""
        gradient = self.region.smooth({self.name: side})
        slope = gradient and gradient.slopes.get(self.name)
        return slope.positive - slope.negative if slope else 0

    def _sign(self, point: Fraction) -> int | None:
        """The sign of the gap at a point: UNDEFINED if it has no value there, and None if it could not be decided."""
        if point not in self.signs:
            self.signs[point], gap = None, self.region.term
            for is_second in False, True:
                there = at({self.name: point}, seek_exact=is_second)
                with (
                    working_precision((BITS + 2 * bit_size(point)) << 2 * is_second),
                    suppress(ArithmeticError),
                ):
                    try:
                        sign = there.value(gap).sign()
                    except Undefined:
                        sign = UNDEFINED
                    self.signs[point] = 0 if sign is None and there.truth(eq(*gap.args)) is Truth.TRUE else sign
                if self.signs[point] is not None:
                    break
        return self.signs[point]


def _shared_bits(side: Side) -> int:
    if side.low is None or side.high is None or side.is_point:
        return 0
    return int(max(abs(side.low), abs(side.high)) / (side.high - side.low)).bit_length()


def _place(side: Side) -> tuple[Fraction | float, Fraction | float]:
    return -inf if side.low is None else side.low, inf if side.high is None else side.high
