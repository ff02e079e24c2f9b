"""A root by mpmath alone. It shares no numerical code with the balls, and nothing here is trusted."""

import operator
from fractions import Fraction
from itertools import count
from typing import Any

from mpmath import MPContext
from mpmath.libmp import NoConvergence

from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.terms import Term, unbind, variable

GUARD_BITS = 40
MOST_TERMS = 5000
# Past this shape mpmath's incomplete functions fail, or run for minutes.
LARGEST_SHAPE = 5000
OPERATORS = {
    **{op: getattr(operator, op) for op in ("neg", "add", "sub", "mul", "pow", "eq", "lt", "le")},
    "div": operator.truediv,
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
}
SAME_NAMES = {"exp", "log", "sqrt", "gamma", "digamma", "polygamma", "lambertw", "floor", "erf", "erfc"}
SAME_NAMES |= {"binomial", "factorial"}


def proposal(term: Term, name: str, near: tuple[Fraction, Fraction], bits: int) -> Fraction | None:
    """Where `findroot` goes from two points; None if mpmath cannot evaluate the term."""
    mp = MPContext()
    mp.prec = bits + GUARD_BITS
    # It stops at a step that is small beside 1, so it solves for the root's ratio to the first point.
    unit, other = (mp.mpf(point.numerator) / point.denominator for point in near)
    try:
        ratio = mp.findroot(
            lambda ratio: _value(mp, term, {name: ratio * unit}),
            (1, other / unit),
            tol=mp.ldexp(1, -bits),
            verify=False,
        )
        mantissa, exponent = abs(ratio).man_exp
    except (ArithmeticError, ValueError, TypeError, NoConvergence):
        return None
    return near[0] * int(mantissa) * Fraction(2) ** int(exponent) if 0 < mp.re(ratio) < 2 else None


def _value(mp: MPContext, term: Term, point: dict[str, Any]) -> Any:
    def value(part: Term) -> Any:
        return _value(mp, part, point)

    match term.op, term.args:
        case "number", _:
            return mp.mpf(term.value.numerator) / term.value.denominator
        case "variable", _:
            return point[term.name]
        case (("infinity" | "minus_infinity"), _):
            return mp.inf if term.op == "infinity" else mp.ninf
        case "where", (test, first, second):
            return value(first if value(test) else second)
        case (("sum" | "integral"), (f, low, high)):
            x, body = unbind(f, term)
            body = _hoisted(mp, body, x.name, known := dict(point))
            total = _sum if term.op == "sum" else MPContext.quad
            return total(mp, lambda place: _value(mp, body, {**known, x.name: place}), (value(low), value(high)))
        case op, args if op in OPERATORS or op in SAME_NAMES:
            return (OPERATORS.get(op) or getattr(mp, op))(*map(value, args))
        case "norm_cdf", (x,):
            return mp.ncdf(value(x))
        case op, args if op in DEFINITIONS:
            return value(DEFINITIONS[op](*args))
        case "beta_cdf", (t, a, b) if value(a + b) < LARGEST_SHAPE:
            return mp.betainc(value(a), value(b), 0, min(max(value(t), 0), 1), regularized=True)
        case "gamma_cdf", (t, a, rate) if value(a) < LARGEST_SHAPE:
            return mp.gammainc(value(a), 0, max(value(t * rate), 0), regularized=True)
    raise ArithmeticError(f"mpmath is not asked for {term}")


def _hoisted(mp: MPContext, body: Term, index: str, point: dict[str, Any]) -> Term:
    """The body, with each part that does not vary computed once and put into the point under a new name."""
    if index in body.free or body.sort != "R":
        return body if body.sort in "MP" else body.rebuilt(lambda arg: _hoisted(mp, arg, index, point))
    point[name := f"part {len(point)}"] = _value(mp, body, point)
    return variable(name)


def _sum(mp: MPContext, term: Any, limits: tuple[Any, Any]) -> Any:
    """An endless sum stops at its first negligible term."""
    first, last = limits
    total = mp.zero
    if MOST_TERMS < last - first < mp.inf:
        raise ArithmeticError("the sum is too long")
    for k in count(int(first)):
        if k > last:
            break
        total += (latest := term(mp.mpf(k)))
        if last == mp.inf and abs(latest) < mp.eps * abs(total):
            break
        if k > first + MOST_TERMS:
            raise ArithmeticError("the sum is too long")
    return total
