"""The infimum and the supremum of an expression: the cell that may hold the highest value is cut, until it cannot."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from flint import arb

from proofs.claims import read_quantity
from proofs.kernel.terms import substitute
from proofs.statement import Statement
from verify.certified.errors import InputError, Undecided
from verify.certified.formatting import decimal_text
from verify.certified.inputs import Number, digit_count
from verify.certified.precision import TIE_BITS, bounds, power_of_two, working_precision
from verify.certified.real import INFINITY, Exact, Real
from verify.certified.rounding import decimal_bounds, first_bits_for
from verify.certified.value import Certified, certify
from verify.evaluate.cells import Cell, Side
from verify.evaluate.enclosures import Enclosure
from verify.evaluate.evaluation import Undefined
from verify.evaluate.gradients import Gradient
from verify.evaluate.ranges import ABOVE_ALL, BELOW_ALL, ZERO, Range
from verify.evaluate.reading import reading
from verify.evaluate.rulings import Truth
from verify.evaluate.values import Value
from verify.solving.closed_forms import with_integrals_closed, with_sums_closed
from verify.solving.ends import approaches
from verify.solving.regions import Region, closure, cut_of, is_point, parts, point_side, with_ends_apart
from verify.workers.limits import DEFAULT_TIMEOUT, within

MOST_CUTS = 3000
CUTS_PER_BIT = 10
GUARD_BITS = 64
SHOWN_BITS = 24
# Every so many cuts goes to the variable that has had the fewest, whatever the slopes say.
FAIR_TURN = 4
# A smooth peak is found to half as many digits as its height.
PLACE_DIGITS = 10

Place = dict[str, Fraction | float]


class Extreme(NamedTuple):
    """To all its digits, `value` is the expression's at the point `where`; or if `approached`, its limit there."""

    value: Certified
    where: Place
    approached: bool


class Bounds(NamedTuple):
    """One that could not be settled is None, and `unsettled` then says under its name what is known."""

    least: Extreme | None
    greatest: Extreme | None
    unsettled: dict[str, str]


def bound(
    expression: Any,
    given: Any = (),
    integers: Any = (),
    *,
    digits: Number = 30,
    timeout: Number | None = DEFAULT_TIMEOUT,
) -> Bounds:
    """The infimum and the supremum of an expression, over the points where it is defined and the conditions hold.

    The work runs in a child process, and raises Undecided after `timeout` seconds. With None it runs in this one.
    """
    with reading():
        statement = read_quantity(expression, given, integers).statement
    if not statement.conclusion.free:
        raise InputError("the expression has no variable; verify eval gives its value")
    digits = digit_count(digits)
    return extremes(statement, digits) if timeout is None else within(timeout, extremes, statement, digits)


def extremes(statement: Statement, digits: int) -> Bounds:
    """The infimum and the supremum of the left side of the statement's conclusion."""
    region = Region.of(statement.conclusion.args[0], statement)
    fixed = {name: side.middle() for name, side in region.sides if side.is_point}
    term = with_sums_closed(with_integrals_closed(substitute(region.term, fixed)), region.box)
    found: dict[str, Extreme] = {}
    unsettled = {}
    for key, sign in ("least", -1), ("greatest", 1):
        supremum = Supremum(replace(region, term=term if sign > 0 else -term), sign)
        try:
            is_endless = supremum.search(first_bits_for(digits)).best.values.low == ABOVE_ALL
            value, best = certify(sign * (INFINITY if is_endless else supremum), digits), supremum.best
            where = best.where if best.approached else _shortened(replace(region, term=term), best.where, value)
            found[key] = Extreme(value, where, best.approached)
        except Undecided as error:
            unsettled[key] = str(error)
    return Bounds(found.get("least"), found.get("greatest"), unsettled)


def _shortened(region: Region, place: Place, value: Certified) -> Place:
    """A point with few digits that gives the value too."""
    exact, digits = {name: Fraction(number) for name, number in place.items()}, value.digits
    for kept in min(digits, max(PLACE_DIGITS, digits // 2)), digits, 2 * digits:
        point = {
            name: number if region.box[name].whole else Fraction(str(certify(Exact(number), kept)))
            for name, number in exact.items()
        }
        with working_precision(first_bits_for(2 * digits)), suppress(ArithmeticError):
            is_inside = region.holds(region.survey({name: Side(x, x) for name, x in point.items()})) is Truth.TRUE
            if is_inside and str(certify(Value(substitute(region.term, point)), digits)) == str(value):
                return dict(point)
    return place


@dataclass(frozen=True)
class Supremum(Real):
    """The supremum of the region's term. `sign` is -1 if that term is the user's negated, as messages must know."""

    region: Region
    sign: int
    _searches: dict[int, _Search] = field(default_factory=dict, compare=False, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Supremum, (self.region, self.sign)

    def search(self, bits: int) -> _Search:
        if bits not in self._searches:
            with working_precision(bits + GUARD_BITS):
                self._searches[bits] = _Search(self.region, self.sign, bits)
        return self._searches[bits]

    @property
    def best(self) -> _Candidate:
        """The best candidate of the most precise search so far, since a coarser one may have missed the place."""
        return self._searches[max(self._searches)].best

    def ball(self, bits: int) -> arb:
        search = self.search(bits)
        with working_precision(bits + GUARD_BITS):
            return search.best.values.low.union(search.ceiling())

    def rational(self) -> Fraction | None:
        search = self.search(TIE_BITS)
        exact = search.best.exact
        return (
            exact
            if exact is not None and (search.others() == BELOW_ALL or bounds(search.others())[1] <= exact)
            else None
        )


class _Candidate(NamedTuple):
    """A value that the term takes or approaches."""

    values: Range
    exact: Fraction | None
    where: Place
    approached: bool
    # The enclosure of a limit may be wide, but the ceiling of its cell covers it.
    is_limit: bool = False

    @property
    def high(self) -> arb:
        return self.values.low if self.is_limit else self.values.high


class _Piece(NamedTuple):
    cell: Cell
    cuts: dict[str, int]
    # Whether the term is continuous on it, and every point of it is in the region or on its edge.
    is_smooth: bool
    gradient: Gradient | None = None


class _Search:
    def __init__(self, region: Region, sign: int, bits: int) -> None:
        self.region, self.bits = region, bits
        self.best = _Candidate(Range(BELOW_ALL, BELOW_ALL), None, {}, False)
        # A bound on the values of the other candidates, and of the cells that can be cut no further.
        self.rest = BELOW_ALL
        self.waiting: list[tuple[arb, int, _Piece]] = []
        self.order, is_stuck = count(), False
        self._examine(_Piece(region.box, dict.fromkeys(region.box, 0), False))
        for _ in range(MOST_CUTS + CUTS_PER_BIT * bits):
            if not self.waiting or self._is_close(self._highest()):
                break
            highest, (*_, piece) = self._highest(), heappop(self.waiting)
            if not self._cut(piece):
                self.rest, is_stuck = max(self.rest, highest), True
                break
        else:
            is_stuck = True
        if self.ceiling() == BELOW_ALL:
            raise InputError("no point meets the conditions and gives the expression a value")
        if is_stuck or not self.best.where:
            low, high = sorted(sign * end for end in (self.best.values.low, self.ceiling()))
            raise Undecided(f"it lies between {_outward(low, 0)} and {_outward(high, 1)}")

    def others(self) -> arb:
        return max(self.rest, self._highest()) if self.waiting else self.rest

    def _highest(self) -> arb:
        """A plain minus would round, and of two balls that overlap `max` may give the lower."""
        return self.waiting[0][0].neg(exact=True)

    def ceiling(self) -> arb:
        return max(self.others(), self.best.high)

    def _is_close(self, ceiling: arb) -> bool:
        floor = self.best.values.low
        return bool(
            ceiling <= floor or (floor.is_finite() and ceiling - floor <= abs(floor) * power_of_two(-self.bits))
        )

    def _cut(self, piece: _Piece) -> bool:
        cell, cuts, is_smooth, gradient = piece
        names = sorted((name for name, side in cell.items() if not side.is_point), key=cuts.__getitem__)
        name = names[0] if names else ""
        if gradient and sum(cuts.values()) % FAIR_TURN:
            widths = {one: cell[one].range().minus(cell[one].range()) for one in names if one in gradient.slopes}
            name = max(widths, key=lambda one: gradient.slopes[one].times(widths[one]).size, default=name)
        if not name or (cut := cut_of(cell[name], self.bits)) is None:
            return False
        apart = [] if is_smooth else with_ends_apart(cell[name])
        for side in apart if len(apart) > 1 else parts(cell[name], cut):
            if not (is_smooth and side.is_point and not side.whole):  # The two halves already cover the cut.
                self._examine(_Piece(cell | {name: side}, cuts | {name: cuts[name] + 1}, is_smooth))
        return True

    def _examine(self, piece: _Piece) -> None:
        region, cell, term = self.region, piece.cell, self.region.term
        survey = region.survey(cell)
        if (is_inside := Truth.TRUE if piece.is_smooth else region.holds(survey)) is Truth.FALSE:
            return
        gradient = region.smooth(cell) if is_inside is Truth.TRUE else None
        has_value = False
        if is_inside is Truth.TRUE or region.holds(region.survey(_cell_at(survey.middle))) is Truth.TRUE:
            try:
                self._offer(survey.at_middle.value(term), dict(survey.middle))
                has_value = True
                if is_point(cell):
                    return
            except Undefined:
                if is_point(cell):
                    return
            except ArithmeticError:
                pass
        ceiling = gradient.range.high if gradient else ABOVE_ALL
        if gradient:
            if (face := _highest_face(closure(cell), gradient)) is not None:
                self._examine(_Piece(face, piece.cuts, True))
                return
        else:
            with suppress(ArithmeticError):
                ceiling = survey.range(term).high
        if not self._is_close(ceiling) and (not gradient or any(None in (s.low, s.high) for s in cell.values())):
            for approach in approaches(term, cell):
                ceiling = min(ceiling, approach.values.high)
                if is_inside is Truth.TRUE and has_value and approach.limit is not None:
                    self._offer(approach.limit, {**survey.middle, approach.name: approach.end}, is_limit=True)
        if ceiling > self.best.values.low:
            piece = _Piece(cell, piece.cuts, piece.is_smooth or bool(gradient), gradient)
            heappush(self.waiting, (ceiling.neg(exact=True), -next(self.order), piece))

    def _offer(self, value: Enclosure | float, where: Place, is_limit: bool = False) -> None:
        if value == -inf:
            return
        values = Range.of(value) if isinstance(value, Enclosure) else Range(ABOVE_ALL, ABOVE_ALL)
        new = _Candidate(values, getattr(value, "rational", None), where, is_limit, is_limit)
        old = self.best
        if values.low >= old.values.low and not is_limit:
            point = _cell_at({name: Fraction(number) for name, number in where.items()})
            new = new._replace(approached=self.region.holds(self.region.survey(point)) is not Truth.TRUE)
        if (values.low, not new.approached) > (old.values.low, not old.approached):
            self.best, new = new, old
        if new.exact is None or new.exact != self.best.exact:
            self.rest = max(self.rest, new.high)


def _cell_at(point: dict[str, Fraction]) -> Cell:
    return {name: Side(value, value) for name, value in point.items()}


def _highest_face(cell: Cell, gradient: Gradient) -> Cell | None:
    """Where the term is monotone in a variable, it is highest at an end."""
    for name, side in cell.items():
        slope = gradient.slopes.get(name, ZERO)
        end = side.high if slope.low >= 0 else side.low if slope.high <= 0 else None
        end = side.middle() if slope.low == slope.high == 0 else end
        if end is not None and not side.is_point:
            return cell | {name: point_side(side, end)}
    return None


def _outward(end: arb, upper: int) -> str:
    if not end.is_finite() or end.is_zero():
        return f"{float(end):g}"
    *figures, exponent = decimal_bounds(end, SHOWN_BITS)
    return decimal_text(figures[upper], exponent)
