"""The range of each primitive function over ranges of its arguments, and that of each of its partial derivatives.

docs/boxes.md derives them. The arguments are taken to lie in the function's domain.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx

from verify.certified.errors import Undecided
from verify.certified.precision import ball, bounds
from verify.evaluate.counts import quantile_bound
from verify.evaluate.enclosures import lambertw_ball, polygamma_ball
from verify.evaluate.functions import RISES, enclose, recipe_of
from verify.evaluate.ranges import ABOVE_ALL, NONNEGATIVE, NOUGHT, ONE, UNIT, ZERO, Range, down, up

# Gamma is least between these two points, and there it exceeds the third number.
TROUGH, LEAST_GAMMA = (arb(1.4616), arb(1.4617)), arb(0.8856)
SECANT = Fraction(1, 2**32)  # of a shape, the step that bounds a derivative; far above the working precision
PROBABILITIES = Range(NOUGHT, UNIT)


class Primitive(NamedTuple):
    """`value` takes the arguments. `partial` takes an argument's place, the function's range, and the arguments."""

    value: Callable[..., Range]
    partial: Callable[..., Range]


def _log_gamma(x: Range) -> Range:
    ends = [end.lgamma() for end in x.above_zero()[:2]]
    high = max(map(up, ends))
    if x.high <= TROUGH[0] or x.low >= TROUGH[1]:
        return Range(down(ends[0 if x.low >= TROUGH[1] else 1]), high)
    return Range(down(LEAST_GAMMA.log()), high)


def _digamma(x: Range) -> Range:
    return x.above_zero().rising(arb.digamma)


def _polygamma_size(order: int, x: Range) -> Range:
    """Its size falls to 0 from infinity."""
    low = down(abs(polygamma_ball(order, x.high))) if x.high.is_finite() else NOUGHT
    return Range(low, up(abs(polygamma_ball(order, x.low))) if x.low > 0 else ABOVE_ALL).above_zero()


def _polygamma(order: int, x: Range) -> Range:
    return _polygamma_size(order, x) if order % 2 else _polygamma_size(order, x).negated()


def _order(m: Range) -> int:
    if m.low != m.high:
        raise Undecided("the order of polygamma is not fixed")
    return int(_exact(m.low))


def _lambertw(x: Range) -> Range:
    return x.rising(lambertw_ball).meet(Range(-UNIT, ABOVE_ALL))


def _lambertw_partial(place: int, w: Range, x: Range) -> Range:
    return w.negated().exp().times(w.plus(ONE).above_zero().reciprocal())


def own_logarithm(x: Range) -> Range:
    """Of x log x, for x from 0 up. It falls from 0 to -1/e, which it reaches beyond 1/3, and then rises."""
    at_end = Range(x.high, x.high).times(Range(x.high, x.high).log()) if 0 < x.high < ABOVE_ALL else NONNEGATIVE
    return at_end.hull(ZERO if 3 * x.high < 1 else Range.of(arb(-1).exp()).negated().hull(ZERO))


def count_quantile(op: str, *args: Range) -> Range:
    """A corner that cannot be computed leaves the plain bound."""
    ends = list(NONNEGATIVE[:2])
    for side in (0, 1):
        with suppress(Undecided):
            corners = [(_exact(arg.low), _exact(arg.high)) for arg in args]
            ends[side] = Range.of(quantile_bound(op, corners, upper=bool(side))).end(side)
    return Range(ends[0], ends[1])


def _power(base: Range, exponent: Range) -> Range:
    """For a base that is not negative."""
    if base.high.is_zero():
        return ZERO
    value = exponent.times(base.above_zero().log()).exp()
    return value if base.positive else value.hull(ZERO)


def _power_partial(place: int, value: Range, base: Range, exponent: Range) -> Range:
    logarithm = base.above_zero().log()
    return value.times(logarithm) if place else exponent.times(exponent.minus(ONE).times(logarithm).exp())


def _exact(end: arb) -> Fraction:
    return bounds(end)[0]


@lru_cache(maxsize=4096)
def _at_corner(op: str, corner: tuple[Fraction, ...], bits: int) -> Range:
    return Range.of(enclose(op, corner, seek_exact=False))


def _by_corners(op: str, *args: Range) -> Range:
    """A CDF or a quantile is monotone in each argument. A corner that cannot be computed leaves the plain bound."""
    ends = list(NONNEGATIVE[:2] if op == "gamma_ppf" else PROBABILITIES[:2])
    for side in (0, 1):
        try:
            corner = tuple(_exact(arg.end(side == rises)) for arg, rises in zip(args, RISES[op], strict=True))
            found = _at_corner(op, corner, ctx.prec).end(side)
        except Undecided:
            continue
        ends[side] = min(ends[1], found) if side else max(ends[0], found)
    # A quantile lies strictly inside the support.
    return Range(ends[0], ends[1], op.endswith("ppf") and ends[0].is_zero(), op == "beta_ppf" and bool(ends[1] == 1))


def _log_density(is_beta: bool, t: Range, a: Range, b: Range) -> Range:
    """For a Gamma, at unit rate."""
    power = a.minus(ONE).times(t.log()).minus(_log_gamma(a))
    if not is_beta:
        return power.minus(t)
    return power.plus(b.minus(ONE).times(ONE.minus(t).log())).plus(_log_gamma(a.plus(b))).minus(_log_gamma(b))


def _density(is_beta: bool, t: Range, a: Range, b: Range) -> Range:
    """The parts of its logarithm nearly cancel, so that is enclosed in the mean value form too."""
    inside = t.meet(PROBABILITIES if is_beta else NONNEGATIVE)
    if inside.low >= inside.high and not (t.low > 0 and (t.high < 1 or not is_beta)):
        return ZERO if inside.low > inside.high else NONNEGATIVE
    logarithm, args = _log_density(is_beta, inside, a, b), (inside, a, b)
    if logarithm.bounded:
        centre = [Range.of(((arg.low + arg.high) / 2).mid()) for arg in args]
        rest, total = ONE.minus(inside), _digamma(a.plus(b)) if is_beta else ZERO
        partials = [
            a.minus(ONE).times(inside.reciprocal()).minus(b.minus(ONE).times(rest.reciprocal()) if is_beta else ONE),
            inside.log().minus(_digamma(a)).plus(total),
            rest.log().minus(_digamma(b)).plus(total) if is_beta else ZERO,
        ]
        centred = _log_density(is_beta, *centre)
        for arg, middle, partial in zip(args, centre, partials, strict=True):
            centred = centred.plus(partial.times(arg.minus(middle)))
        is_within = all(
            arg.low <= middle.low and middle.high <= arg.high for arg, middle in zip(args, centre, strict=True)
        )
        logarithm = logarithm.meet(centred) if is_within else logarithm
    return logarithm.exp() if t.low > 0 and (t.high < 1 or not is_beta) else logarithm.exp().hull(ZERO)


@lru_cache(maxsize=4096)
def _mean_log(is_beta: bool, upper: bool, corner: tuple[Fraction, ...], side: int, bits: int) -> Range:
    """A bound, from below or above by `side`, on the mean of log T over one tail.

    That mean is the derivative in the first shape of the logarithm of the tail's integral, which is convex.
    """
    t, a, b = corner

    def log_integral(shape: Fraction) -> arb:
        recipe = recipe_of("beta_cdf" if is_beta else "gamma_cdf", (t, shape, b))
        scale = ball(shape).lgamma() - (ball(shape + b).lgamma() if is_beta else 0)
        return (recipe.complement(bits) if upper else recipe.ball(bits)).log() + scale

    step = a * SECANT if side else -a * SECANT
    return Range.of((log_integral(a + step) - log_integral(a)) / ball(step))


def _overall_mean_log(is_beta: bool, a: Range, b: Range) -> Range:
    """It rises with a and falls with b, as the mean over a tail does."""
    if not is_beta:
        return _digamma(a)
    a, b = a.above_zero(), b.above_zero()
    low, high = (a.end(side).digamma() - (a.end(side) + b.end(1 - side)).digamma() for side in (0, 1))
    return Range(down(low), up(high))


def _first_shape_partial(is_beta: bool, cdf: Range, t: Range, a: Range, b: Range) -> Range:
    """A tail's derivative is the tail times the mean of log T over it, less the mean of log T over all."""
    upper, ends = bool(cdf.low > 0.5), []
    try:
        for side in (0, 1):
            corner = _exact(t.end(side)), _exact(a.end(side)), _exact(b.end(1 - side))
            ends.append(_mean_log(is_beta, upper, corner, side, ctx.prec).end(side))
    except Undecided:
        return NONNEGATIVE.negated()
    slope = Range(ends[0], ends[1]).minus(_overall_mean_log(is_beta, a, b)).times(cdf.minus(ONE) if upper else cdf)
    return slope.meet(NONNEGATIVE.negated())


def _cdf_partial(is_beta: bool, place: int, cdf: Range, t: Range, a: Range, b: Range) -> Range:
    if place == 0:
        return _density(is_beta, t, a, b)
    if not (t.low > 0 and (t.high < 1 or not is_beta)):
        return NONNEGATIVE if place == 2 else NONNEGATIVE.negated()
    if place == 2:
        return _first_shape_partial(is_beta, ONE.minus(cdf), ONE.minus(t), b, a).negated()
    return _first_shape_partial(is_beta, cdf, t, a, b)


def _quantile_partial(is_beta: bool, place: int, t: Range, level: Range, a: Range, b: Range) -> Range:
    """By implicit differentiation of cdf(t, a, b) == level."""
    rate = _density(is_beta, t, a, b).above_zero().reciprocal()
    return rate.times(_cdf_partial(is_beta, place, level, t, a, b).negated()) if place else rate


def _bell(x: Range) -> Range:
    """The derivative of erf."""
    return x.power(2).negated().exp().times(Range.of(2 / arb.pi().sqrt()))


def _probit(level: arb) -> arb:
    return (2 * level - 1).erfinv() * arb(2).sqrt()


def _probit_partial(place: int, z: Range, level: Range) -> Range:
    return z.power(2).times(Range.of(Fraction(1, 2))).exp().times(Range.of((2 * arb.pi()).sqrt()))


def _distribution(op: str) -> Primitive:
    partial = _cdf_partial if op.endswith("cdf") else _quantile_partial
    return Primitive(lambda *args: _by_corners(op, *args), lambda *args: partial(op.startswith("beta"), *args))


# The Gamma CDF and quantile are for unit rate alone.
PRIMITIVES = {
    "neg": Primitive(Range.negated, lambda *_: ONE.negated()),
    "add": Primitive(Range.plus, lambda *_: ONE),
    "sub": Primitive(Range.minus, lambda place, *_: ONE.negated() if place else ONE),
    "mul": Primitive(Range.times, lambda place, _, *args: args[1 - place]),
    "div": Primitive(
        lambda x, y: x.times(y.reciprocal()),
        lambda place, value, _, y: value.negated().times(y.reciprocal()) if place else y.reciprocal(),
    ),
    "pow": Primitive(_power, _power_partial),
    "exp": Primitive(Range.exp, lambda _, value, x: value),
    "log": Primitive(Range.log, lambda _, value, x: x.reciprocal()),
    "gamma": Primitive(lambda x: _log_gamma(x).exp(), lambda _, value, x: value.times(_digamma(x))),
    "digamma": Primitive(_digamma, lambda _, value, x: _polygamma(1, x)),
    "polygamma": Primitive(lambda m, x: _polygamma(_order(m), x), lambda _, value, m, x: _polygamma(_order(m) + 1, x)),
    "lambertw": Primitive(_lambertw, _lambertw_partial),
    **{op: _distribution(op) for op in RISES},
}
# Their definitions change form in the middle, which would leave a cell there rough. Each has its range of use.
CENTRAL = {
    "erf": (Range(arb(-4), arb(4)), Primitive(lambda x: x.rising(arb.erf), lambda _, value, x: _bell(x))),
    "norm_ppf": (Range(arb(2**-20), arb(1 - 2**-20)), Primitive(lambda q: q.rising(_probit), _probit_partial)),
}
LOG_GAMMA = Primitive(_log_gamma, lambda _, value, x: _digamma(x))


def whole_power(exponent: int) -> Primitive:
    return Primitive(
        lambda base, _: base.power(exponent),
        lambda place, value, base, _: Range.of(exponent).times(base.power(exponent - 1)) if exponent else ZERO,
    )
