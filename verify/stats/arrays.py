"""The tails and quantiles of whole arrays of doubles, as in `verify.distributions`. NaN marks what is left to Arb."""

from collections.abc import Callable
from functools import partial

import numpy as np

from verify.certified.arrays.balls import Array, Balls
from verify.certified.arrays.functions import log, sqrt
from verify.certified.arrays.quantiles import beta_odds, beta_quantile, gamma_quantile
from verify.certified.arrays.tails import beta_at, gamma_at

# About one value in 500 is then too near a rounding boundary.
BITS = 64
# Arrays of this many doubles stay in the processor's cache.
AT_ONCE = 8192


def nearest_values(family: str, method: str, arguments: list[Array]) -> Array:
    """The arguments are scipy's, in full, and of one shape. No value is given where they are not valid."""
    is_quantile, upper = method in ("ppf", "isf"), method.endswith("sf")
    if family not in (QUANTILES if is_quantile else CONTINUOUS | DISCRETE):
        return np.full(arguments[0].shape, np.nan)
    found, enclose = np.empty(arguments[0].size), _quantiles if is_quantile else _tails
    with np.errstate(all="ignore"):
        for start in range(0, found.size, AT_ONCE):
            some = slice(start, start + AT_ONCE)
            balls = enclose(family, upper, *(argument.flat[some].astype(float) for argument in arguments))
            found[some] = (log(balls) if method.startswith("log") else balls).nearest_doubles()
    return found.reshape(arguments[0].shape)


def _quantiles(family: str, upper: bool, q: Array, *parameters: Array) -> Balls:
    *shapes, location, scale = parameters
    point = QUANTILES[family](upper, Balls(q), *map(Balls, shapes))
    return (point * Balls(scale) + Balls(location)).only_where(scale > 0)


def _tails(family: str, upper: bool, x: Array, *parameters: Array) -> Balls:
    if family in DISCRETE:
        *shapes, location = parameters
        count = Balls(np.floor(x)) - Balls(location)
        return DISCRETE[family](upper, count, *map(Balls, shapes)).only_where(location == np.floor(location))
    *shapes, location, scale = parameters
    point = (Balls(x) - Balls(location)) / Balls(scale) if location.any() or (scale != 1).any() else Balls(x)
    return CONTINUOUS[family](upper, point, *map(Balls, shapes)).only_where(scale > 0)


def _beta(upper: bool, x: Balls, a: Balls, b: Balls) -> Balls:
    return beta_at(a, b, x, 1 - x).tail(upper, BITS)


def _gamma(upper: bool, x: Balls, a: Balls) -> Balls:
    return gamma_at(a, x).tail(upper, BITS)


def _chi_square(upper: bool, x: Balls, df: Balls) -> Balls:
    return _gamma(upper, x * 0.5, df * 0.5)


def _f(upper: bool, x: Balls, d1: Balls, d2: Balls) -> Balls:
    weight = d1 * x
    total = weight + d2
    return beta_at(d1 * 0.5, d2 * 0.5, weight / total, d2 / total).tail(upper, BITS)


def _normal(upper: bool, x: Balls) -> Balls:
    return _symmetric(upper, x, _chi_square(True, x * x, Balls(np.ones_like(x.high))))


def _t(upper: bool, x: Balls, df: Balls) -> Balls:
    return _symmetric(upper, x, _f(True, x * x, Balls(np.ones_like(x.high)), df))


def _symmetric(upper: bool, x: Balls, outside: Balls) -> Balls:
    """`outside` says nothing unless the square of x is positive, so the sign of x is sure."""
    half = outside * 0.5
    return half.where((x.high > 0) == upper, 1 - half)


def _binomial(upper: bool, k: Balls, n: Balls, p: Balls) -> Balls:
    return _beta(not upper, p, k + 1, n - k).only_where(n.high == np.floor(n.high))


def _f_quantile(upper: bool, q: Balls, d1: Balls, d2: Balls) -> Balls:
    return beta_odds(d1 * 0.5, d2 * 0.5, q, upper, BITS) * d2 / d1


def _chi_square_quantile(upper: bool, q: Balls, df: Balls) -> Balls:
    return gamma_quantile(df * 0.5, q, upper, BITS) * 2


def _symmetric_quantile(of_square: Callable[..., Balls], upper: bool, q: Balls, *df: Balls) -> Balls:
    """The square has one degree of freedom, and exceeds that of the quantile with twice the smaller tail."""
    is_small = q.high < 0.5
    size = sqrt(of_square(True, q.where(is_small, 1 - q) * 2, Balls(np.ones_like(q.high)), *df))
    return size.where(is_small == upper, -size)


QUANTILES: dict[str, Callable[..., Balls]] = {
    "beta": lambda upper, q, a, b: beta_quantile(a, b, q, upper, BITS),
    "gamma": lambda upper, q, a: gamma_quantile(a, q, upper, BITS),
    "chi2": _chi_square_quantile,
    "f": _f_quantile,
    "norm": partial(_symmetric_quantile, _chi_square_quantile),
    "t": partial(_symmetric_quantile, _f_quantile),
}
CONTINUOUS: dict[str, Callable[..., Balls]] = {
    "beta": _beta,
    "gamma": _gamma,
    "chi2": _chi_square,
    "f": _f,
    "norm": _normal,
    "t": _t,
}
DISCRETE: dict[str, Callable[..., Balls]] = {
    "binom": _binomial,
    "poisson": lambda upper, k, mean: _gamma(not upper, mean, k + 1),
    "nbinom": lambda upper, k, n, p: _beta(upper, p, n, k + 1),
}
