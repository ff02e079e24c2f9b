"""Tails of many Beta and Gamma distributions. Outside the support, or without positive shapes, a ball says nothing."""

from typing import NamedTuple

import numpy as np

from verify.certified.arrays.balls import Array, Balls
from verify.certified.arrays.continued_fraction import tail_ratio
from verify.certified.arrays.functions import exp, gamma, log

# Where x is over 1/2 and alpha is below this, the fraction is slow, and that of the other tail is not.
SLOW_ALPHA = 4
# What usually cancels when the smaller tail is then taken from 1.
CANCELLED_BITS = 9


class Points(NamedTuple):
    """The density of the log-odds at each point, and the local density there."""

    density: Balls
    alpha: Balls
    beta: Balls
    x: Balls
    y: Balls

    def tail(self, upper: Array, bits: int) -> Balls:
        """The tails, aiming at `bits` of precision. Either tail's fraction would do, so the quicker is used."""
        density, alpha, beta, x, y = self
        is_mirrored: Array = alpha.high < beta.high
        is_slow = np.where(is_mirrored, y.high > 0.5, x.high > 0.5) & (np.maximum(alpha.high, beta.high) < SLOW_ALPHA)
        is_mirrored ^= is_slow
        is_asked = is_mirrored == upper
        local = beta.where(is_mirrored, alpha), alpha.where(is_mirrored, beta), y.where(is_mirrored, x)
        tail = density * tail_ratio(*local, bits + CANCELLED_BITS * (is_slow & ~is_asked))
        return tail.where(is_asked, 1 - tail)


def beta_at(a: Balls, b: Balls, t: Balls, rest: Balls) -> Points:
    """`rest` holds 1 - t, which the caller may know better than a subtraction would."""
    (log_a, under_a), (log_b, under_b), (log_sum, under_sum) = gamma(a), gamma(b), gamma(a + b)
    density = exp(a * log(t) + b * log(rest) + (log_sum - log_a - log_b)) * (under_a * under_b / under_sum)
    is_inside = a.is_positive() & b.is_positive() & t.is_positive() & rest.is_positive()
    return Points(density.only_where(is_inside), a * rest, b * t, t, rest)


def gamma_at(a: Balls, t: Balls) -> Points:
    log_a, under_a = gamma(a)
    density = exp(a * log(t) - t - log_a) * under_a
    return Points(density.only_where(a.is_positive() & t.is_positive()), a, t, Balls(0.0), Balls(1.0))
