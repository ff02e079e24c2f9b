"""Quantiles of many Beta and Gamma distributions: a seed in doubles, one tail there, and the cubic last step."""

import math

import numpy as np

from verify.certified.arrays.balls import OUTWARD, Array, Balls
from verify.certified.arrays.functions import exp, sqrt
from verify.certified.arrays.tails import Points, beta_at, gamma_at
from verify.certified.last_step import CUBIC_REACH, cubic_terms
from verify.certified.odds import GAMMA_AS_BETA
from verify.certified.seeds import cubic_seed_bits, rough_offset


def beta_quantile(a: Balls, b: Balls, level: Balls, upper: Array, bits: int) -> Balls:
    """The quantiles, aiming at `bits` of precision. At a level of 0 or 1 the ball is NaN, which says nothing."""
    odds = beta_odds(a, b, level, upper, bits)
    return odds / (1 + odds)


def beta_odds(a: Balls, b: Balls, level: Balls, upper: Array, bits: int) -> Balls:
    level, upper = _smaller_tail(level, upper)
    seed = Balls(a.high / b.high * _from_mode(a.high, b.high, level.high, upper, bits))
    return seed * _odds_factor(beta_at(a, b, seed / (1 + seed), 1 / (1 + seed)), level, upper, bits)


def gamma_quantile(a: Balls, level: Balls, upper: Array, bits: int) -> Balls:
    level, upper = _smaller_tail(level, upper)
    seed = Balls(a.high * _from_mode(a.high, a.high * GAMMA_AS_BETA, level.high, upper, bits))
    return seed * _odds_factor(gamma_at(a, seed), level, upper, bits)


def _smaller_tail(level: Balls, upper: Array) -> tuple[Balls, Array]:
    is_large = level.high > 0.5
    return (1 - level).where(is_large, level), is_large ^ upper


def _from_mode(a: Array, b: Array, level: Array, upper: Array, bits: int) -> Array:
    """A guess at each quantile's odds, over those of the mode."""
    is_valid = (a > 0) & (b > 0) & np.isfinite(a + b) & (level > 0)
    cases = zip(*(part[is_valid].tolist() for part in (a, b, np.log(level), upper)), strict=True)
    seed_bits, offsets = cubic_seed_bits(bits), np.full(len(a), math.nan)
    # NumPy stores None as NaN.
    offsets[is_valid] = [rough_offset(first, second, log, side, seed_bits) for first, second, log, side in cases]
    return np.exp(offsets)


def _odds_factor(seeds: Points, level: Balls, upper: Array, bits: int) -> Balls:
    density, alpha, beta, x, y = seeds
    excess = (seeds.tail(upper, bits) - level) / density
    area = (-excess).where(upper, excess)
    step, reach = cubic_terms(area, alpha - beta, alpha * x + beta * y)
    most = Balls(reach.size())
    error = (2 * area * most * sqrt(most)).size()
    return exp(-Balls(step.high, step.low, (step.radius + error) * OUTWARD)).only_where(most.high < CUBIC_REACH)
