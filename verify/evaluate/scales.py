"""Sums of coefficients times scales of growth, valid for every t from some start. Call it within a working precision.

A coefficient is an enclosure of a number that may vary with t. Each operation raises Undecided where it cannot go on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, reduce
from math import factorial, prod

from flint import arb

from verify.certified.errors import Undecided
from verify.certified.precision import ball
from verify.evaluate import enclosures
from verify.evaluate.enclosures import Enclosure, add, inexact, multiply, negate
from verify.evaluate.ranges import ABOVE_ALL, NOUGHT, ZERO, Range, down

# (a, b) is t**a * log(t)**b, for a power that grows; but (0, 0) is log(log(t)).
Growth = tuple[Fraction | int, Fraction | int]
# The exponential of the sum of each growth times its weight.
Scale = dict[Growth, Enclosure]
# The largest scale comes first.
Series = list[tuple[Scale, Enclosure]]

LOG, LOG_LOG = (0, 1), (0, 0)
ONE = Enclosure(Fraction(1))
# Enough for the leading terms to cancel four times over.
TERMS = 6


def exact(value: Fraction | int) -> Enclosure:
    return Enclosure(Fraction(value))


def constant(value: Enclosure) -> Series:
    return [] if value.sign() == 0 else [({}, value)]


def monomial(a: Fraction | int, b: Fraction | int = 0) -> Scale:
    return {growth: exact(power) for growth, power in ((LOG, a), (LOG_LOG, b)) if power}


def _times(first: Scale, second: Scale, sign: int = 1, plus: Callable[..., Enclosure] = add) -> Scale:
    """A weight that is left alone stays the same object, so that it can cancel itself though it is not exact."""
    weights = dict(first)
    for growth, weight in second.items():
        signed = weight if sign > 0 else negate(weight)
        if sign < 0 and weights.get(growth) is weight:
            del weights[growth]
        else:
            weights[growth] = plus(weights[growth], signed) if growth in weights else signed
    return {growth: weight for growth, weight in weights.items() if weight.sign() != 0}


def trend(scale: Scale) -> int:
    """1 if it tends to infinity, -1 if to 0, and 0 if it is 1."""
    return _known(scale[max(scale)].sign()) if scale else 0


def _known(sign: int | None) -> int:
    if sign is None:
        raise Undecided("a sign is not known")
    return sign


@dataclass(frozen=True)
class Beyond:
    """Arithmetic for t of at least `start`, which is above e."""

    start: Fraction

    def size(self, scale: Scale) -> arb:
        """A bound from above on a scale that tends to 0."""
        log_start, (a0, b0) = ball(self.start).log(), max(scale)
        rate = scale[a0, b0].ball()
        if (a0, b0) == LOG_LOG:
            return (log_start**rate).upper()
        for (a, b), weight in scale.items():
            if (a, b) < (a0, b0) and not weight.ball() < 0:
                # log(log(t)) is below sqrt(log(t)), and t**-c * log(t)**b is greatest where log(t) is b / c.
                power = ball((b if a or b else Fraction(1, 2)) - b0)
                peak = log_start.max(power / ball(a0 - a)) if a < a0 else log_start
                rate += weight.ball().abs_upper() * (ball(a - a0) * peak).exp() * peak**power
        if not rate < 0:
            raise Undecided("a scale has not yet begun to fall")
        return (rate * (ball(a0) * log_start).exp() * log_start ** ball(b0)).exp().upper()

    def over(self, series: Series, scale: Scale) -> Enclosure:
        """The series divided by a scale that is at least its own."""
        ratios = ((_times(own, scale, -1), value) for own, value in series)
        parts = (
            multiply(value, inexact(self.size(ratio).union(arb(0)))) if ratio else value for ratio, value in ratios
        )
        return reduce(add, parts, Enclosure())

    def range(self, series: Series) -> Range:
        """It keeps the side from which a limit is approached."""
        if not series:
            return ZERO
        scale, first = series[0]
        if not scale:
            return Range.of(first).plus(self.range(series[1:]))
        if trend(scale) < 0:
            size = Range(NOUGHT, self.size(scale), open_low=True)
        else:
            size = Range(down(1 / self.size(_times({}, scale, -1))), ABOVE_ALL)
        return Range.of(self.over(series, scale)).times(size)

    def at_start(self, scale: Scale) -> arb:
        log_start, exponent = ball(self.start).log(), arb(0)
        for (a, b), weight in scale.items():
            growth = (ball(a) * log_start).exp() * log_start ** ball(b) if a or b else log_start.log()
            exponent += weight.ball() * growth
        return exponent.exp()

    def elasticity(self, scale: Scale) -> Series:
        """t S'(t) / S(t), for the scale S with any fixed weights from their enclosures.

        Every growth is positive, so a scale whose weights vary with t lies between two such.
        """
        terms = []
        for (a, b), weight in scale.items():
            terms += [(monomial(a, b), multiply(weight, exact(a)))]
            terms += [(monomial(a, b - 1), multiply(weight, exact(b)) if a or b else weight)]
        return self.sum(terms)

    def integral(self, series: Series) -> arb:
        """Over all t from the start.

        For a scale S of elasticity E, (t S)' = (E + 1) S. If E + 1 stays below some negative number, then t S tends to
        0, and the integral of S is start * S(start) over some value of -(E + 1).
        If S is a power of t times one of log(t), the integral is an incomplete Gamma function in log(t).
        """
        total = arb(0)
        for scale, value in series:
            fall = self.range(self.elasticity(scale)).plus(Range.of(1)).negated()
            if not fall.low > 0:
                raise Undecided("it may diverge")
            rate, order = -scale.get(LOG, Enclosure()).ball() - 1, scale.get(LOG_LOG, Enclosure()).ball() + 1
            if scale.keys() == {LOG, LOG_LOG} and rate > 0:
                total += value.ball() * (rate * ball(self.start).log()).gamma_upper(order) / rate**order
            else:
                share = fall.reciprocal()
                total += value.ball() * ball(self.start) * self.at_start(scale) * share.low.union(share.high)
        return total

    def sum(self, terms: Iterable[tuple[Scale, Enclosure]]) -> Series:
        order = cmp_to_key(lambda first, second: trend(_times(second, first, -1)))  # type: ignore[arg-type]
        series: Series = []
        for scale, value in sorted(terms, key=lambda term: order(term[0])):
            if series and not _times(scale, series[-1][0], -1):
                value = add(series.pop()[1], value)
            if value.sign() != 0:
                series.append((scale, value))
        if len(series) > TERMS:
            series[TERMS - 1 :] = [(series[TERMS - 1][0], self.over(series[TERMS - 1 :], series[TERMS - 1][0]))]
        return series

    def product(self, first: Series, second: Series) -> Series:
        sums: dict[tuple[int, int], Enclosure] = {}

        def plus(x: Enclosure, y: Enclosure) -> Enclosure:
            """The same two weights give the same object, which can cancel itself."""
            return sums.setdefault((id(x), id(y)), add(x, y))

        return self.sum((_times(one, other, plus=plus), multiply(x, y)) for one, x in first for other, y in second)

    def sign(self, series: Series) -> int:
        return _known(self.over(series, series[0][0]).sign()) if series else 0

    def power(self, series: Series, exponent: Fraction) -> Series:
        if exponent.denominator == 1 and 0 < exponent <= TERMS:
            return reduce(self.product, [series] * exponent.numerator)
        scale, value, rest = self._factored(series, may_be_negative=exponent.denominator == 1)

        def coefficient(order: int, point: Enclosure) -> Enclosure:
            falling = prod((exponent - step for step in range(order)), start=Fraction(1)) / factorial(order)
            return multiply(exact(falling), enclosures.power(add(ONE, point), exact(exponent - order)))

        raised = {growth: multiply(weight, exact(exponent)) for growth, weight in scale.items() if exponent}
        return self.product([(raised, enclosures.power(value, exact(exponent)))], self._taylor(rest, coefficient))

    def log(self, series: Series) -> Series:
        scale, value, rest = self._factored(series)
        if LOG_LOG in scale:
            raise Undecided("log(log(t)) is not a scale")

        def coefficient(order: int, point: Enclosure) -> Enclosure:
            if not order:
                return enclosures.log(value)
            return multiply(exact(Fraction(-((-1) ** order), order)), enclosures.power(add(ONE, point), exact(-order)))

        grown = [(monomial(*growth), weight) for growth, weight in scale.items()]
        return self.sum([*grown, *self._taylor(rest, coefficient)])

    def exp(self, series: Series) -> Series:
        scale = {_growth(own): value for own, value in series if trend(own) > 0}
        factor = enclosures.exp(self.over([term for term in series if not term[0]], {}))

        def coefficient(order: int, point: Enclosure) -> Enclosure:
            return multiply(enclosures.exp(point), exact(Fraction(1, factorial(order))))

        rest = [term for term in series if trend(term[0]) < 0]
        return self.product([(scale, factor)], self._taylor(rest, coefficient))

    def _factored(self, series: Series, may_be_negative: bool = False) -> tuple[Scale, Enclosure, Series]:
        """The series as its first term times 1 + rest, where the rest tends to 0 and stays above -1."""
        if series and (_known(series[0][1].sign()) > 0 or may_be_negative):
            scale, value = series[0]
            rest = [(_times(own, scale, -1), enclosures.divide(each, value)) for own, each in series[1:]]
            if self.over(rest, {}).ball() > -1:
                return scale, value, rest
        raise Undecided("a series may not be positive")

    def _taylor(self, small: Series, coefficient: Callable[[int, Enclosure], Enclosure]) -> Series:
        """A function of a series that tends to 0, from its Taylor coefficients at a point. The last is Lagrange's."""
        last = TERMS - 1 if small else 0
        total = constant(coefficient(last, self.over(small, {})))
        for order in reversed(range(last)):
            total = self.sum([*constant(coefficient(order, Enclosure())), *self.product(total, small)])
        return total


def _growth(scale: Scale) -> Growth:
    a, b = (scale.get(growth, Enclosure()).rational for growth in (LOG, LOG_LOG))
    # `size` needs each growth to rise, and to outgrow sqrt(log(t)).
    if a is None or b is None or b < (0 if a else 1) or scale.keys() - {LOG, LOG_LOG}:
        raise Undecided("an exponential of this is not a scale")
    return a, b
