"""Terms and formulas over a whole cell, to second order. Call it within a working precision.

docs/boxes.md states what a `Gradient` promises, and why each step keeps that.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, Protocol

from proofs.kernel.calculus import derivative, split_conditions
from proofs.kernel.definedness import defined_around, domain
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import all_of, eq, exp, gamma_cdf, gamma_ppf, log, where
from proofs.kernel.terms import Refused, Term, as_term, fresh, node
from verify.certified.errors import Undecided
from verify.certified.precision import bounds
from verify.evaluate.cells import Cell, Side
from verify.evaluate.counts import QUANTILES
from verify.evaluate.enclosures import Enclosure
from verify.evaluate.ranges import ONE, ZERO, Range, down, up
from verify.evaluate.rulings import Point, Truth
from verify.evaluate.slopes import CENTRAL, LOG_GAMMA, PRIMITIVES, Primitive, count_quantile, own_logarithm, whole_power

MOST_TERMS = 2_000  # of a sum or a product
STRIPS = 8  # of an integral. They bound its slope, so the error still falls with the width of the cell.
UNKNOWN, NOT_NEGATIVE, POSITIVE = range(3)
UNIT_RATE = as_term(1)

_domain = lru_cache(maxsize=16_384)(domain)
_applied = lru_cache(maxsize=16_384)(Term.__call__)


class AtPoint(Protocol):
    def value(self, term: Term) -> Enclosure: ...

    def truth(self, formula: Term) -> Truth: ...


class Gradient(NamedTuple):
    """Over the cell a term lies in `range`, and also in `centre` plus each slope times its variable's offset.

    In the variables that are not `rough`, the slopes also bound the change between any two points.
    """

    range: Range
    centre: Range
    slopes: dict[str, Range]
    rough: frozenset[str] = frozenset()


@lru_cache(maxsize=16_384)
def _unfolded(term: Term) -> Term:
    """The term by its definition, or at unit rate; else itself."""
    match term.op, term.args:
        case op, args if op in DEFINITIONS:
            return DEFINITIONS[op](*args)
        case "gamma_cdf", (t, a, rate) if rate != UNIT_RATE:
            return gamma_cdf(t * rate, a)
        case "gamma_ppf", (q, a, rate) if rate != UNIT_RATE:
            return gamma_ppf(q, a) / rate
    return term


def _factors(term: Term, power: int) -> Iterator[tuple[Term, int]]:
    if term.op == "mul" or (term.op == "div" and power > 0):
        yield from _factors(term.args[0], power)
        yield from _factors(term.args[1], power if term.op == "mul" else -power)
    else:
        yield term, power


@lru_cache(maxsize=16_384)
def through_logarithms(product: Term) -> Term | None:
    """The product with its powers, exponentials and Gamma values as one exponential, in which their slopes cancel.

    Wherever this term is defined, so is the product, and the two are equal.
    """
    logarithms, others = [], []
    for factor, power in _factors(product, 1):
        if factor.free and factor.op in ("pow", "exp", "gamma"):
            first, last = factor.args[0], factor.args[-1]
            logarithms.append(
                (last * log(first) if factor.op == "pow" else first if factor.op == "exp" else log(factor), power)
            )
        else:
            others.append((factor, power))
    if len(logarithms) < 2:
        return None
    exponent = reduce(lambda total, part: total + part[0] if part[1] > 0 else total - part[0], logarithms, as_term(0))
    return reduce(lambda total, part: total * part[0] if part[1] > 0 else total / part[0], others, exp(exponent))


@lru_cache(maxsize=16_384)
def _as_own_logarithm(term: Term) -> tuple[Term, Term, bool] | None:
    """x and y, if the term is x*log(x/y) or x*log(x); and whether it gives 0 where x is 0."""
    product = term.args[2] if term.op == "where" else term
    if product.op != "mul" or product.args[1].op != "log":
        return None
    x, (ratio,) = product.args[0], product.args[1].args
    top, y = ratio.args if ratio.op == "div" and ratio != x else (ratio, as_term(1))
    is_guarded = term == where(eq(x, 0), 0, product)
    return (x, y, is_guarded) if top == x and (is_guarded or term is product) else None


@lru_cache(maxsize=16_384)
def _gap(comparison: Term) -> Term:
    return comparison.args[1] - comparison.args[0]


class Survey:
    """Raises Undecided, or what `at` raises, unless the term is defined throughout the cell.

    A condition of a term's domain that is `given` need not be shown: the results are then for the points that meet it.
    `settled` holds truths from a cell that contains this one.
    """

    def __init__(
        self,
        cell: Cell,
        at: Callable[[Point], AtPoint],
        given: Collection[Term] = (),
        settled: dict[Term, Truth] | None = None,
    ) -> None:
        self.cell, self._at, self._given, self.settled = cell, at, given, dict(settled or {})
        self.middle = {name: side.middle() for name, side in cell.items()}
        self._ranges = {name: side.range() for name, side in cell.items() if not side.is_point}
        self._offsets = {name: side.minus(Range.of(self.middle[name])) for name, side in self._ranges.items()}
        self.at_middle = at(self.middle)
        self._known: dict[Term, Gradient] = {}

    def range(self, term: Term) -> Range:
        return self._tight(self.gradient(term)).range

    def gradient(self, term: Term) -> Gradient:
        known = self._known.get(term)
        if known is None:
            known = self._known[term] = self._compute(term)
        return known

    def truth(self, formula: Term) -> Truth:
        """TRUE or FALSE if it is so throughout the cell."""
        if formula not in self.settled:
            is_fixed = formula.free.isdisjoint(self._ranges)
            truth = self.at_middle.truth(formula) if is_fixed else self._truth(formula)
            if truth not in (Truth.TRUE, Truth.FALSE):
                return Truth.UNKNOWN
            self.settled[formula] = truth
        return self.settled[formula]

    def _truth(self, formula: Term) -> Truth:
        op, args = formula.op, formula.args
        if op in ("eq", "lt", "le"):
            return self._comparison(op, _gap(formula))
        if op == "not":
            return self.truth(args[0]).negated()
        if op == "integer":
            return Truth.TRUE if self._is_whole(args[0]) else Truth.UNKNOWN
        if op == "integrable":  # a range is given only for a bounded integrand
            self.gradient(node("integral", *args))
            return Truth.TRUE
        if op not in ("and", "or", "implies"):
            raise Undecided(f"{formula} cannot be computed")
        left = self.truth(args[0]).negated() if op == "implies" else self.truth(args[0])
        if left is (Truth.FALSE if op == "and" else Truth.TRUE):
            return left
        return (min if op == "and" else max)(left, self.truth(args[1]))

    def _comparison(self, op: str, gap: Term) -> Truth:
        above = self._sign(gap, 1)
        if above >= (POSITIVE if op != "le" else NOT_NEGATIVE):
            return Truth.FALSE if op == "eq" else Truth.TRUE
        below = self._sign(gap, -1)
        if below >= (POSITIVE if op != "lt" else NOT_NEGATIVE):
            return Truth.FALSE
        return Truth.TRUE if op == "eq" and above == below == NOT_NEGATIVE else Truth.UNKNOWN

    def _sign(self, term: Term, direction: int) -> int:
        """What is known of the sign of direction * term. Where it is monotone, it is least on a face of the cell."""
        gradient = self._tight(self.gradient(term))
        values, centre = (part if direction > 0 else part.negated() for part in gradient[:2])
        if values.positive or centre.negative:
            return POSITIVE if values.positive else UNKNOWN
        known = NOT_NEGATIVE if values.low >= 0 else UNKNOWN
        for name in gradient.slopes.keys() - gradient.rough:
            slope = gradient.slopes[name] if direction > 0 else gradient.slopes[name].negated()
            side = self.cell[name]
            end, is_open = (side.low, side.open_low) if slope.low >= 0 else (side.high, side.open_high)
            if end is None or not (slope.low >= 0 or slope.high <= 0):
                continue
            try:
                if is_open:  # the term must be monotone up to the end itself, and then it stays off its value there
                    closed = self._over(name, side.closure).gradient(term)
                    edge = closed.slopes.get(name, ZERO)
                    edge = edge if direction > 0 else edge.negated()
                    if name in closed.rough or not (edge.low >= 0 if slope.low >= 0 else edge.high <= 0):
                        continue
                on_face = self._over(name, Side(end, end, whole=side.whole))._sign(term, direction)
            except ArithmeticError:
                continue
            return max(known, POSITIVE if on_face and is_open and (slope.positive or slope.negative) else on_face)
        return known

    def _over(self, name: str, side: Side) -> Survey:
        """A point that meets a condition on `name` may cease to when it is moved to a face."""
        return Survey({**self.cell, name: side}, self._at, [each for each in self._given if name not in each.free])

    def _is_whole(self, term: Term) -> bool:
        if term.free.isdisjoint(self._ranges):
            return self.at_middle.value(term).whole is not None
        if term.op == "variable":
            return self.cell[term.name].whole
        self.gradient(term)
        return term.op in ("floor", "ceil", *QUANTILES) or (
            term.op in ("add", "sub", "neg", "mul") and all(map(self._is_whole, term.args))
        )

    def _tight(self, gradient: Gradient) -> Gradient:
        centred = gradient.centre
        for name, slope in gradient.slopes.items():
            centred = centred.plus(slope.times(self._offsets[name]))
        return gradient._replace(range=gradient.range.meet(centred))

    def _rough(self, term: Term, values: Range) -> Gradient:
        return Gradient(values, values, {}, term.free)

    def _stepping(self, term: Term, values: Range) -> Gradient:
        return Gradient(values, values, {}) if values.low == values.high else self._rough(term, values)

    def _whole(self, term: Term) -> int | None:
        return self.at_middle.value(term).whole if term.free.isdisjoint(self._ranges) else None

    def _compute(self, term: Term) -> Gradient:
        if term.free.isdisjoint(self._ranges):
            value = Range.of(self.at_middle.value(term))
            return Gradient(value, value, {})
        if term.op == "variable":
            return Gradient(self._ranges[term.name], Range.of(self.middle[term.name]), {term.name: ONE})
        if (values := self._vanishing_product(term)) is not None:
            return self._rough(term, values)
        if term.op == "where":
            return self._branch(term)
        if term.op in ("mul", "div") and (joined := through_logarithms(term)) is not None:
            with suppress(ArithmeticError):
                return self.gradient(joined)
        args = [self.gradient(arg) for arg in term.args if arg.sort == "R"]
        needs = _domain(term)
        unshown = [need for need in needs if self.truth(need) is not Truth.TRUE]
        if unshown and term.op == "pow" and self.truth(all_of(term.args[0] >= 0, term.args[1] > 0)) is Truth.TRUE:
            unshown = []  # two of a power's three ways to be defined, between them, cover the cell
        if any(need not in self._given for need in unshown):
            raise Undecided(f"{term} may be undefined")
        if term.op in CENTRAL and not unshown and not args[0].rough:
            (middle, primitive), argument = CENTRAL[term.op], self._tight(args[0])
            if middle.low <= argument.range.low and argument.range.high <= middle.high:
                return _chain(primitive, [argument])
        if term.op in QUANTILES:
            return self._stepping(term, count_quantile(term.op, *(self._tight(arg).range for arg in args)))
        if (simpler := _unfolded(term)) != term:
            return self.gradient(simpler)
        if term.args[0].sort == "M":
            return self._binding(term)
        if term.op == "floor":
            values = self._tight(args[0]).range
            return self._stepping(term, Range(down(values.low.floor()), up(values.high.floor())))
        primitive = self._primitive(term, args)
        # The way between two points may leave the domain.
        is_rough = unshown or (needs and any(arg.rough for arg in args))
        if term.op == "log" and term.args[0].op == "gamma":
            primitive, args = LOG_GAMMA, [self.gradient(term.args[0].args[0])]
        if term.op not in ("add", "sub", "neg", "mul"):
            args = [self._tight(arg) for arg in args]
        if is_rough:
            return self._rough(term, primitive.value(*(arg.range for arg in args)))
        return _chain(primitive, args)

    def _vanishing_product(self, term: Term) -> Range | None:
        """Of x log(x/y), where x comes down to 0. Its factors, taken apart, would give no bound."""
        if (found := _as_own_logarithm(term)) is None:
            return None
        x, y, is_guarded = found
        size = self.range(x)
        is_vanishing = size.low.is_zero() and size.high > 0 and (is_guarded or size.positive)
        if not (is_vanishing and (divisor := self.range(y)).positive):
            return None
        return own_logarithm(size).minus(size.times(divisor.log()))

    def _primitive(self, term: Term, args: Sequence[Gradient]) -> Primitive:
        if term.op == "pow" and (exponent := self._whole(term.args[1])) is not None:
            return whole_power(exponent)
        if term.op not in PRIMITIVES or (term.op == "pow" and not self._tight(args[0]).range.low >= 0):
            raise Undecided(f"{term} cannot be enclosed")
        return PRIMITIVES[term.op]

    def _branch(self, term: Term) -> Gradient:
        test, first, second = term.args
        truth = self.truth(test)
        if truth is Truth.UNKNOWN:
            return self._rough(term, self.range(first).hull(self.range(second)))
        return self.gradient(first if truth is Truth.TRUE else second)

    def _binding(self, term: Term) -> Gradient:
        f, *rest = term.args
        if term.op == "diff":
            try:
                conditions, result = split_conditions(derivative(f, rest[0]))
            except Refused:
                raise Undecided(f"{term} cannot be enclosed") from None
            self.gradient(f(rest[0]))
            if all(self.truth(condition) is Truth.TRUE for condition in (*conditions, defined_around(f, rest[0]))):
                return self.gradient(result.args[2])
        elif term.op == "integral" and all(end.sort == "R" for end in rest):
            return self._integral(term)
        elif term.op in ("sum", "product") and rest[1].sort == "R":
            return self._repeated(term)
        raise Undecided(f"{term} cannot be enclosed")

    def _repeated(self, term: Term) -> Gradient:
        """A sum or a product. A term that only some points of the cell include counts as itself or as none."""
        (f, *limits), (op, none) = term.args, ("add", ZERO) if term.op == "sum" else ("mul", ONE)
        (least, first), (last, most) = map(self._wholes, limits)
        if most - least >= MOST_TERMS:
            raise Undecided(f"{term} cannot be enclosed")
        total, moving = Gradient(none, none, {}), (limits[0].free | limits[1].free) & self._ranges.keys()
        for k in range(least, most + 1):
            each = self._tight(self.gradient(_applied(f, k)))
            if not first <= k <= last:
                values = each.range.hull(none)
                each = Gradient(values, values, {}, each.rough.union(each.slopes, moving))
            total = _chain(PRIMITIVES[op], (total, each))
        return total

    def _wholes(self, term: Term) -> tuple[int, int]:
        """The least and the greatest value of a term that is whole."""
        if (whole := self._whole(term)) is not None:
            return whole, whole
        low, high = (bounds(end)[0] for end in self.range(term)[:2])
        return math.ceil(low), math.floor(high)

    def _integral(self, term: Term) -> Gradient:
        """It is the mean over a share s, from 0 to 1, of the width times the integrand that far along."""
        f, low, high = term.args
        share = fresh("share", term, *self._given)
        body, strips = (high - low) * f(low + share * (high - low)), []
        for strip in range(STRIPS):
            side = Side(Fraction(strip, STRIPS), Fraction(strip + 1, STRIPS), strip == 0, strip == STRIPS - 1)
            strips.append(self._over(share.name, side).gradient(body))
        total, weight = reduce(lambda *pair: _chain(PRIMITIVES["add"], pair), strips), Range.of(Fraction(1, STRIPS))
        if not total.range.bounded:
            raise Undecided(f"{term} may diverge")
        if total.rough:
            return self._rough(term, total.range.times(weight))
        slopes = {name: slope.times(weight) for name, slope in total.slopes.items() if name != share.name}
        return Gradient(total.range.times(weight), Range.of(self.at_middle.value(term)), slopes)


def _chain(primitive: Primitive, args: Sequence[Gradient]) -> Gradient:
    """The chain rule, with each partial derivative enclosed over the ranges of the arguments."""
    ranges = [arg.range for arg in args]
    values, slopes = primitive.value(*ranges), dict[str, Range]()
    for place, arg in enumerate(args):
        partial = primitive.partial(place, values, *ranges) if arg.slopes else ONE
        for name, slope in arg.slopes.items():
            part = slope if partial is ONE else partial if slope is ONE else partial.times(slope)
            slopes[name] = slopes[name].plus(part) if name in slopes else part
    centre = primitive.value(*(arg.centre.meet(arg.range) for arg in args))
    return Gradient(values, centre, slopes, frozenset().union(*(arg.rough for arg in args)))
