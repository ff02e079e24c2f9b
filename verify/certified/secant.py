"""The quick way to the root of a formula: the secant in doubles, a step or two in balls, and a proved change of sign.

Each function here gives None where it fails, and the bracketing search in `roots.py` then takes over.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from flint import arb

from verify.certified.precision import power_of_two

# From a fair guess the secant needs under ten steps, and in balls each one adds half as many bits again.
MOST_STEPS = 24
MOST_BALL_STEPS = 6
# Two points this far apart give a slope to about nine digits.
SHORT_STEP = 2.0**-18
# After a step this short, a double has little more to gain.
LAST_STEP = 2.0**-30
# A longer step is cut to this, since a secant says little of what is far away.
LONGEST_STEP = 2.0


def rough_root(function: Callable[[float], float], start: float) -> float | None:
    """Near a root of a function that changes little while its argument changes by much less than 1."""
    point, step = start, 2.0**-10
    try:
        value = function(point)
        for _ in range(MOST_STEPS):
            point += step
            before, value = value, function(point)
            step *= value / (before - value)
            if abs(step) < LAST_STEP:
                return point + step
            if math.isnan(step):
                break
            if abs(step) > LONGEST_STEP:
                step = math.copysign(LONGEST_STEP, step)
    except (ArithmeticError, ValueError):
        pass
    return None


def enclosed_root(
    function: Callable[..., Any], arguments: list[arb], guess: float, low: arb, high: arb, bits: int
) -> arb | None:
    """A ball between `low` and `high`, across which the formula rises through 0 in its last argument."""
    if not (rough := _root_and_slope(partial(function, *map(float, arguments)), guess, float(low), float(high))):
        return None
    point, slope = map(arb, rough)
    value, half_width = function(*arguments, point), abs(point) * power_of_two(-bits - 1)
    for _ in range(MOST_BALL_STEPS):
        root = point - value / slope
        below, above = (root - half_width).mid(), (root + half_width).mid()
        if not low < below < above < high:
            return None
        at_below = function(*arguments, below)
        if at_below < 0 < function(*arguments, above):
            enclosure: arb = below.union(above)
            return enclosure
        point, value, slope = below, at_below, ((at_below - value) / (below - point)).mid()
    return None


def _root_and_slope(
    function: Callable[[float], float], guess: float, low: float, high: float
) -> tuple[float, float] | None:
    """The search is in the log-odds of the range, so it cannot leave it."""
    is_bounded, width = high < math.inf, high - low

    def point_at(log_odds: float) -> float:
        return low + (width / (1 + math.exp(-log_odds)) if is_bounded else math.exp(log_odds))

    try:
        start = math.log((guess - low) / (high - guess if is_bounded else 1)) if low < guess < high else 0.0
        if (found := rough_root(lambda log_odds: function(point_at(log_odds)), start)) is None:
            return None
        below, above = point_at(found - SHORT_STEP), point_at(found + SHORT_STEP)
        return point_at(found), (function(above) - function(below)) / (above - below)
    except (ArithmeticError, ValueError):
        return None
