"""An integral, by Arb's rigorous Gauss-Legendre rule, and by expansion beside an endless end or a pole.

Arb needs the integrand on complex balls, and must be told where it may not be analytic. There it cuts the range
instead, and asks only for a bound on the real line.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import acb, arb, ctx

from proofs.kernel.terms import Term, unbind
from verify.certified.errors import Undecided
from verify.certified.precision import bounds, magnitude, power_of_two, working_precision
from verify.evaluate.cells import Side
from verify.evaluate.continuation import Continuation
from verify.evaluate.enclosures import Enclosure, inexact, subtract
from verify.evaluate.expansions import Expansion
from verify.evaluate.gradients import AtPoint
from verify.evaluate.rulings import Point
from verify.evaluate.scales import ONE, monomial

EVALUATIONS_PER_BIT = 60  # enough for a few kinks, each of which costs a cut for every bit
MOST_ROUGH_PIECES = 1500  # that are not analytic; a kink takes one or two for every bit
SLACK_BITS = 8  # or the rounding of an end such as 10/3 would keep every piece from its goal
HOPELESS_BITS = 140  # an integral that is still wide at this precision would stay so
OCTAVES_PER_BIT = 2  # how near to an end the rule may go; one is enough for a power
MOST_OCTAVES = 400  # a range that is shorter than 2**-this, or begins farther out than 2**this, is not expanded
RESCALINGS = 12  # each finds the size of a tiny integral, or shows it to be smaller by a whole precision


class Cut(NamedTuple):
    """Arb's rule stops at `place`, which is 2**-octaves from an end or 2**octaves from 0. The `rest` lies beyond."""

    place: Enclosure
    rest: arb
    octaves: int = 0


class _Pole(Exception):
    """The integrand has no bound on a piece that is too short to cut."""


def integral(term: Term, point: Point, at: Callable[[Point], AtPoint], cut_short: Callable[[], None]) -> Enclosure:
    """`cut_short` is called if more precision would only take longer."""
    low, high = (at(point).value(end) if end.sort == "R" else None for end in term.args[1:])
    if low and high and subtract(high, low).sign() == 0:
        return Enclosure()
    quadrature, size = _Quadrature(term, low, high, point, at), arb(1)
    for _ in range(RESCALINGS):
        value = quadrature.value(size)
        # One that is small by cancellation needs more precision, and not a smaller tolerance.
        smaller = value.abs_upper().max(quadrature.peak)
        if not (value.is_finite() and 0 < smaller < size * quadrature.goal.sqrt()):
            break
        size = smaller
    is_wide = not value.rad() <= quadrature.goal.sqrt() * value.abs_upper().max(size)
    if quadrature.rough_pieces >= MOST_ROUGH_PIECES or (
        ctx.prec >= HOPELESS_BITS and (is_wide or not value.is_finite())
    ):
        cut_short()
    if not value.is_finite():
        raise Undecided(f"{term} could not be bounded, and may diverge")
    return inexact(value)


class _Quadrature:
    """An endless end is None. `peak` is a size that the integrand was seen to reach."""

    def __init__(
        self, term: Term, low: Enclosure | None, high: Enclosure | None, point: Point, at: Callable[[Point], AtPoint]
    ) -> None:
        x, self._body = unbind(term.args[0], term)
        # The integrand need not be defined at an end.
        side = Side(_outermost(low, 0), _outermost(high, 1), *(bool(end and end.rest is None) for end in (low, high)))
        self._name, self._low, self._high = x.name, low, high
        self._continuation = partial(Continuation, x.name, side, point, at)
        self.goal, self.peak, self.rough_pieces = power_of_two(SLACK_BITS - ctx.prec), arb(0), 0

    def value(self, size: arb) -> arb:
        """To within the goal's share of itself, or of `size` if that is greater."""
        first = self._cut(self._low, self._high, -1, size)
        last = first and self._cut(self._high, self._low, 1, size)
        if not (first and last):
            return arb.nan()
        # Beside the end 1, it takes so many more bits to know 1 - x.
        with working_precision(ctx.prec + max(first.octaves, last.octaves)):
            return first.rest + self._by_arb(first.place.ball(), last.place.ball(), size) + last.rest

    def _cut(self, end: Enclosure | None, other: Enclosure | None, sign: int, size: arb) -> Cut | None:
        """Where to stop on the way to an end: the upper one if `sign` is 1, and the lower if it is -1."""
        continuation, best = self._continuation(), Cut(end, arb(0)) if end else None
        with suppress(ArithmeticError):
            if end and (end.rest is not None or continuation.of(self._body)(acb(end.ball())).is_finite()):
                return best
        # The two cuts must not cross: this one stays beyond the other end, or in the nearest half of the range.
        nearest = arb(1) if other is None else other.ball() if end is None else 1 / subtract(end, other).ball()
        if not nearest.is_finite() or (least := magnitude(abs(nearest) + 1) + 1) > MOST_OCTAVES:
            return best
        step = 0
        while step <= OCTAVES_PER_BIT * ctx.prec:
            start = Fraction(2) ** (least + step)
            place = start if end is None else sign * end.exact - 1 / start
            side = Side(place) if end is None else Side(place, sign * end.exact, open_high=True)
            with suppress(ArithmeticError):
                expansion = Expansion(continuation.survey(side if sign > 0 else side.mirrored()), self._name, sign)
                stretch = [(monomial(0 if end is None else -2), ONE)]  # the size of dx/dt
                rest = expansion.beyond.integral(expansion.beyond.product(expansion.series(self._body), stretch))
                if rest.is_finite():
                    best, self.peak = Cut(Enclosure(sign * place), rest, least + step), self.peak.max(rest.abs_lower())
                    if rest.rad() <= self.goal * abs(rest.mid()).max(size):
                        break
            step += 1 + step // 3
        return best

    def _by_arb(self, low: arb, high: arb, size: arb) -> arb:
        continuation, interruptions = self._continuation(), list[BaseException]()
        continued = continuation.of(self._body)
        finest = (high - low).min(arb(1)) * power_of_two(SLACK_BITS - ctx.prec)

        def enclosed(z: acb, must_be_analytic: bool) -> Any:
            with suppress(ArithmeticError):
                if (value := continued(z)).is_finite():
                    self.peak = self.peak.max(value.abs_lower())
                    return value
            if not must_be_analytic:
                self.rough_pieces += 1
                with suppress(ArithmeticError):
                    if (values := continuation.under(z).range(self._body)).bounded:
                        return acb(values.low.union(values.high))
                if z.rad() < finest:
                    raise _Pole
            return acb(arb.nan())

        def integrand(z: acb, must_be_analytic: bool) -> Any:
            """An exception, such as Ctrl-C, cannot pass through Arb, which would carry on with no value."""
            try:
                return acb(0) if interruptions else enclosed(z, must_be_analytic)
            except BaseException as interruption:
                interruptions.append(interruption)
                return acb(0)

        goal, most = self.goal, EVALUATIONS_PER_BIT * ctx.prec
        try:
            value = acb.integral(
                integrand, low, high, rel_tol=goal, abs_tol=goal * size, eval_limit=most, use_heap=True
            )
        except SystemError as interruption:
            interruptions.append(interruption)
        for stop in (each for each in interruptions if not isinstance(each, _Pole)):
            raise _first_cause(stop)
        return arb.nan() if interruptions else value.real


def _outermost(end: Enclosure | None, upper: int) -> Fraction | None:
    return None if end is None else end.exact if end.rest is None else bounds(end.ball())[upper]


def _first_cause(error: BaseException) -> BaseException:
    """A signal that comes while Arb works is raised before the integrand can catch it, and Python then wraps it."""
    return _first_cause(error.__cause__) if isinstance(error, SystemError) and error.__cause__ else error
