"""The equations that define an interval's ends, in sympy, as Larsson (2011) writes them."""

from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from sympy import Eq, Integral, Sum, oo

from verify.certified.distributions import Beta
from verify.certified.levels import Level, Sigma
from verify.families.observation import Observation, Prior
from verify.families.tails import Tails

k, t = sympy.symbols("k t")
# Left alone, sympy would write out the factorial of a count, or its power of the exposure.
gamma, power, product = (partial(kind, evaluate=False) for kind in (sympy.gamma, sympy.Pow, sympy.Mul))


def end_equations(sample: Observation, prior: Prior | None, tails: Tails) -> tuple[Any, Any]:
    """An end that is an edge of the support by convention has the equation that says so."""
    unknown, top = (sympy.Symbol("lam"), oo) if sample.name == "poisson" else (sympy.Symbol("p"), 1)
    if prior is None:
        sides = _sums(sample, unknown)
        are_solved = sample.lower_distribution() and tails.low, sample.upper_distribution() and tails.high
    else:
        constant, density = _posterior(sample, prior)
        sides = tuple(product(constant, Integral(density, (t, *limits))) for limits in ((0, unknown), (unknown, top)))
        are_solved = tails
    low, high = (
        Eq(side, _level(tail), evaluate=False) if is_solved else Eq(unknown, edge, evaluate=False)
        for side, tail, is_solved, edge in zip(sides, tails, are_solved, (0, top), strict=True)
    )
    return low, high


def _sums(sample: Observation, unknown: Any) -> tuple[Any, ...]:
    """His equations (4), (5), (8) and (9), and the like for the negative binomial."""
    x, n = sample.observed
    if sample.name == "poisson":
        mean = _exact(n) * unknown
        mass = power(mean, k) / sympy.factorial(k) * sympy.exp(-mean)
        return Sum(mass, (k, x, oo)), Sum(mass, (k, 0, x))
    if sample.name == "binomial":
        mass = sympy.binomial(n, k) * unknown**k * (1 - unknown) ** (n - k)
        return Sum(mass, (k, x, n)), Sum(mass, (k, 0, x))
    mass = sympy.gamma(k + x) / (gamma(x) * sympy.factorial(k)) * unknown**x * (1 - unknown) ** k
    return Sum(mass, (k, 0, n - x)), Sum(mass, (k, n - x, oo))


def _posterior(sample: Observation, prior: Prior) -> tuple[Any, Any]:
    """The constant and the integrand of his equations (2), (3), (6) and (7)."""
    posterior = sample.posterior(prior)
    if isinstance(posterior, Beta):
        a, b = _exact(posterior.a), _exact(posterior.b)
        return gamma(a + b) / (gamma(a) * gamma(b)), t ** (a - 1) * (1 - t) ** (b - 1)
    shape, rate = _exact(posterior.shape), _exact(posterior.rate)
    return product(power(rate, shape), power(gamma(shape), -1)), t ** (shape - 1) * sympy.exp(-rate * t)


def _level(tail: Level) -> Any:
    return sympy.erfc(_exact(tail.k) / sympy.sqrt(2)) / 2 if isinstance(tail, Sigma) else _exact(tail)


def _exact(number: Fraction | int) -> Any:
    return sympy.Rational(number.numerator, number.denominator)
