"""A survey that is sharper where a root or an extreme needs it to be."""

from collections.abc import Collection
from contextlib import suppress

from proofs.kernel.terms import Term, unbind
from verify.certified.errors import Undecided
from verify.certified.precision import bounds
from verify.evaluate.cells import Cell, Side
from verify.evaluate.evaluation import Effort, Evaluation
from verify.evaluate.gradients import Gradient, Survey
from verify.evaluate.ranges import EVERYTHING, NONNEGATIVE, ZERO, Range
from verify.evaluate.rulings import Point, Truth


def at(point: Point, seek_exact: bool = False) -> Evaluation:
    return Evaluation(point, Effort(seek_exact, as_tails=True))


class SharpSurvey(Survey):
    def __init__(self, cell: Cell, given: Collection[Term] = ()) -> None:
        super().__init__(cell, at, given)

    def gradient(self, term: Term) -> Gradient:
        if term.op == "integral" and term.free and not term.args[0].free:
            with suppress(ArithmeticError):
                return self._by_its_limits(term)
        found = super().gradient(term)
        if term.op == "abs":
            return found._replace(range=found.range.meet(NONNEGATIVE))
        if term.op == "gamma" and not found.rough:  # Its plain range is coarse next to its least value.
            return found._replace(centre=Range.of(self.at_middle.value(term)))
        return found

    def _by_its_limits(self, term: Term) -> Gradient:
        """The slope of the integral of a continuous function is that function at each limit."""
        f, low, high = term.args
        if low.sort != "R" or high.sort != "R" or self.truth(low <= high) is not Truth.TRUE:
            raise Undecided(f"{term} may be undefined")
        t, body = unbind(f, term)

        def integrand(span: Range) -> Range:
            start, stop = (bounds(end)[0] if end.is_finite() else None for end in (span.low, span.high))
            survey = Survey({t.name: Side(start, stop)}, at)
            if survey.gradient(body).rough:
                raise Undecided(f"{body} may jump")
            return survey.range(body)

        integrand(self.range(low).hull(self.range(high)))
        slopes: dict[str, Range] = {}
        for limit, sign in (high, 1), (low, -1):
            if (moving := self.gradient(limit)).rough:
                raise Undecided(f"{limit} may jump")
            for name, slope in moving.slopes.items():
                slopes[name] = slopes.get(name, ZERO).plus(
                    integrand(self.range(limit)).times(slope).times(Range.of(sign))
                )
        return Gradient(EVERYTHING, Range.of(self.at_middle.value(term)), slopes)
