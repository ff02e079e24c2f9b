"""An integrand on complex balls, where it is the analytic continuation of its values on the real line."""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import Any

from flint import acb

from proofs.kernel.calculus import derivative, split_conditions
from proofs.kernel.definedness import definedness
from proofs.kernel.functions import DEFINITIONS, FUNCTIONS
from proofs.kernel.terms import Refused, Term, function, variable
from verify.certified.errors import Undecided
from verify.certified.precision import bounds, power_of_two
from verify.evaluate.cells import Side, along
from verify.evaluate.enclosures import Enclosure
from verify.evaluate.functions import distribution_function
from verify.evaluate.gradients import MOST_TERMS, AtPoint, Survey, through_logarithms
from verify.evaluate.rulings import Point, Truth

# It raises an ArithmeticError, or gives a ball that is not finite, unless it is analytic throughout the ball.
Analytic = Callable[[acb], Any]

ENTIRE: dict[str, Callable[..., Any]] = {
    "neg": operator.neg, "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv,
    "exp": acb.exp, "erf": acb.erf, "erfc": acb.erfc,
}  # fmt: skip
# These are analytic, and defined on the real line, where the first argument has a positive real part.
RIGHT_HALF: dict[str, Callable[..., Any]] = {
    "log": acb.log, "sqrt": acb.sqrt, "pow": operator.pow, "gamma": acb.gamma, "digamma": acb.digamma,
    "lambertw": acb.lambertw,
}  # fmt: skip
SUPPORTS = {
    "beta_cdf": Side(Fraction(0), Fraction(1), open_low=True, open_high=True),
    "gamma_cdf": Side(Fraction(0), open_low=True),
}
NARROW = power_of_two(-30)  # of its distance from 0; such a ball is one of the rule's nodes, and needs no tightening


class Continuation:
    """Terms as functions of the variable `name`, which stays on `side`. The other variables are at `point`."""

    def __init__(self, name: str, side: Side, point: Point, at: Callable[[Point], AtPoint]) -> None:
        self._name, self._side, self._point, self._at = name, side, point, at
        self._whole = self.survey(side)
        self._fixed = self._whole.at_middle
        self.of = cache(self._continued)

    def survey(self, side: Side) -> Survey:
        return Survey(along(self._point, self._name, side), self._at)

    def under(self, z: acb) -> Survey:
        """Over the real part of z, as far as that is on the side."""
        low, high = bounds(z.real)
        side = self._side.at_least(low).at_most(high)
        if side.is_empty:
            raise Undecided("no point is inside the range")
        return self.survey(side)

    def _continued(self, term: Term, tightens: bool = True) -> Analytic:
        op, args, of = term.op, term.args, partial(self.of, tightens=tightens)
        if self._name not in term.free:
            constant = cache(lambda: acb(self._fixed.value(term).ball()))  # a branch that is not taken needs no value
            return lambda _: constant()
        if op == "variable":
            return lambda z: z
        if op in ENTIRE:
            plain = _composed(ENTIRE[op], *map(of, args))
            return self._tightened(plain, term) if tightens and op in ("mul", "div", "exp") else plain
        if op == "pow" and (whole := self._whole_number(args[1])):
            base = of(args[0])
            return lambda z: base(z) ** whole
        if op in RIGHT_HALF:
            regular, (first, *rest) = RIGHT_HALF[op], map(of, args)
            return lambda z: regular(_required(w := first(z), w.real > 0), *[part(z) for part in rest])
        if op == "polygamma" and (order := self._whole_number(args[0])):
            inner = of(args[1])
            return lambda z: _required(w := inner(z), w.real > 0).polygamma(order)
        if op in SUPPORTS and not any(self._name in parameter.free for parameter in args[1:]):
            return self._cdf(term)
        if op == "where":
            holds, branches = self._test(args[0]), list(map(of, args[1:]))
            return lambda z: branches[0 if holds(z) else 1](z)
        if op in DEFINITIONS:  # a definition may have a value where its function has none
            needs, defined = list(map(self._test, definedness(term))), of(DEFINITIONS[op](*args))
            return lambda z: defined(_required(z, all(holds(z) for holds in needs)))
        if op == "sum":
            start, stop = map(self._whole_number, args[1:])
            if start is not None and stop is not None and stop - start < MOST_TERMS:
                parts = [of(args[0](k)) for k in range(start, stop + 1)]
                return lambda z: sum((part(z) for part in parts), acb(0))
        return lambda z: _required(z, False)

    def _tightened(self, plain: Analytic, term: Term) -> Analytic:
        """The slopes of a density's factors nearly cancel, which the mean value form of its logarithm shows."""
        joined = term if term.op == "exp" else through_logarithms(term)
        if joined is None:
            return plain
        if joined.op != "exp":  # the exponential, times or over some other factor
            return _tighter(plain, _composed(ENTIRE[joined.op], *map(self.of, joined.args)))
        x = variable(self._name)
        try:
            conditions, result = split_conditions(derivative(function(x, joined.args[0]), x))
        except Refused:
            return plain
        logarithm, slope = (self.of(part, tightens=False) for part in (joined.args[0], result.args[2]))
        needs = list(map(self._test, conditions))

        def centred(z: acb) -> Any:
            _required(z, logarithm(z).is_finite() and all(holds(z) for holds in needs))
            return (logarithm(z.mid()) + (z - z.mid()) * slope(z)).exp()

        return _tighter(plain, centred)

    def _whole_number(self, term: Term) -> int | None:
        with suppress(ArithmeticError):
            return self._fixed.value(term).whole if term.sort == "R" and self._name not in term.free else None
        return None

    def _test(self, formula: Term) -> Callable[[acb], bool]:
        """Its truth all along the real part of a ball."""
        with suppress(ArithmeticError):
            if (throughout := self._whole.truth(formula)) is not Truth.UNKNOWN:
                return lambda _: throughout is Truth.TRUE
        # Arb asks about a wide ball, and then about many points inside it.
        stretch, truth = None, Truth.UNKNOWN

        def holds(z: acb) -> bool:
            nonlocal stretch, truth
            if truth is Truth.UNKNOWN or stretch is None or not stretch.contains(z.real):
                truth, stretch = self.under(z).truth(formula), z.real
            return bool(_required(truth, truth is not Truth.UNKNOWN) is Truth.TRUE)

        return holds

    def _cdf(self, term: Term) -> Analytic:
        """F(w) is F(m) plus w - m times the mean of the density between them, which lies in the ball that holds it."""
        op, (point, *parameters), slope = term.op, term.args, FUNCTIONS[term.op].slope
        assert slope is not None
        inner, support = self.of(point), SUPPORTS[op].range()
        density = Continuation(self._name, SUPPORTS[op], self._point, self._at).of(
            slope(variable(self._name), *parameters)
        )

        def cdf(z: acb) -> Any:
            w, values = inner(z), list(map(self._fixed.value, parameters))
            is_inside = support.low < w.real < support.high and w.imag.contains(0)
            middle = _required(w, is_inside and all(value.sign() == 1 for value in values)).real.mid()
            there = distribution_function(op, [Enclosure(bounds(middle)[0]), *values], seek_exact=False)
            return there.ball() + (w - middle) * density(w)

        return cdf


def _composed(outer: Callable[..., Any], *parts: Analytic) -> Analytic:
    return lambda z: outer(*[part(z) for part in parts])


def _tighter(plain: Analytic, other: Analytic) -> Analytic:
    def tighter(z: acb) -> Any:
        value = plain(z)
        if z.rad() > NARROW * z.abs_upper():
            with suppress(ArithmeticError):
                return second if (second := other(z)).rad() < value.rad() else value
        return value

    return tighter


def _required(value: Any, condition: bool) -> Any:
    if not condition:
        raise Undecided("the integrand may not be analytic")
    return value
