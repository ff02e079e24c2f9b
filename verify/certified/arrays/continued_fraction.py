"""The tail ratio of many local densities, by t_k = B_k + (k + 1) C_k / t_(k+1), from deep down up to t_0.

Each step shrinks the error that it is handed. So the deep steps need only intervals of doubles, and the last few pairs.
"""

import math
from itertools import pairwise

import numpy as np

from verify.certified.arrays.balls import UNIT, Array, Balls

# A step in doubles errs by at most 10 * UNIT of the sizes of its terms.
STEP_ERROR = 16 * UNIT
# About what is left of a double's bits, after many such steps.
INTERVAL_BITS = 46
# Each element starts its recurrence at one of these depths, which rise by a quarter. Past the last, Arb is quicker.
DEPTHS = sorted({0} | {int(1.25**power) for power in range(37)})
# However few its elements, a step costs about as much as this many whole tails in Arb.
PAIR_STEP_COST, INTERVAL_STEP_COST = 1, 1 / 8


def tail_ratio(alpha: Balls, beta: Balls, x: Balls, bits: Array) -> Balls:
    """The tail ratio, aiming at `bits` of precision. B_k is first + k (1 + x), and C_k is beta - (k + 1) x."""
    first = alpha - beta + x
    pair_depth, depth = _depths(first.high, beta.high, x.high, bits)
    # t_k exceeds k, and nothing more is known of it where an element joins.
    lower, upper = np.zeros_like(first.high), np.full_like(first.high, np.inf)
    stretches = list(pairwise(DEPTHS))[::-1]
    for start, stop in stretches:
        if len(at := np.flatnonzero((pair_depth <= start) & (start < depth))):
            given = first.high[at], beta.high[at], x.high[at], lower[at], upper[at]
            lower[at], upper[at] = _interval_steps(range(start, stop), *given)
    is_tight = first.radius <= UNIT * (abs(first.high) + 1)
    is_tight &= (beta.radius <= UNIT * beta.high) & (x.radius <= UNIT * x.high)
    t = Balls.between(lower, upper).only_where(is_tight)
    for start, stop in stretches:
        if len(at := np.flatnonzero(start < pair_depth)):
            t = t.replaced(at, _pair_steps(range(start, stop), first[at], beta[at], x[at], t[at]))
    return 1 / t


def _interval_steps(steps: range, first: Array, beta: Array, x: Array, lower: Array, upper: Array) -> tuple[Array, ...]:
    """For k >= 1, where each argument is within 2 * UNIT of its size, and that of `first` counts 1 more."""
    rise, size = 1 + x, abs(first)
    for k in reversed(steps):
        lower = np.maximum(lower, k + 1)
        growth, fall = k * rise, (k + 1) * x
        b, c = first + growth, (k + 1) * (beta - fall)
        error = (size + growth + (k + 1) * (beta + fall) / lower) * STEP_ERROR
        one, other = c / lower, c / upper
        lower, upper = b + np.minimum(one, other) - error, b + np.maximum(one, other) + error
    return lower, upper


def _pair_steps(steps: range, first: Balls, beta: Balls, x: Balls, t: Balls) -> Balls:
    for k in reversed(steps):
        fall = x * (k + 1)
        t = first + k + (fall - x) + (beta - fall) * (k + 1) / t
    return t


def _depths(first: Array, beta: Array, x: Array, bits: Array) -> tuple[Array, Array]:
    """Guesses, among DEPTHS and at least 1, at where pairs must take over and where to start."""
    pair_depth, depth, gained = np.ones_like(first), np.ones_like(first), np.zeros_like(first)
    for start, stop in pairwise(DEPTHS):
        needs_pairs, needs_more = gained < bits - INTERVAL_BITS, (gained < bits) | (start <= pair_depth)
        if np.count_nonzero(needs_more) < start * INTERVAL_STEP_COST:
            break
        if np.count_nonzero(needs_pairs) >= start * PAIR_STEP_COST:
            pair_depth[needs_pairs] = stop
        depth[needs_more] = stop
        # If t changed slowly, it would solve t = b + c / t, and a step would scale its error by |c| / t**2.
        k = (start + stop - 1) / 2
        b, c = first + k * (1 + x), (k + 1) * (beta - (k + 1) * x)
        t = np.maximum((b + np.sqrt(abs(b * b + 4 * c))) / 2, k + 1 / 2)
        gained += (stop - start) / math.log(2) * np.maximum(np.log(t * t / (abs(c) + (k + 1) * x / 4)), 0)
    return pair_depth, depth
