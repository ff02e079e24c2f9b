"""The odds ratio's lower bound, given both margins of the table (a, b; c, d), which has successes on the left."""

from fractions import Fraction
from typing import Any

from verify.certified.arithmetic import formula, log
from verify.certified.errors import InputError
from verify.certified.levels import Level
from verify.certified.real import ZERO, Real
from verify.certified.roots import Crossing
from verify.distributions.hypergeometric import MAX_SMALLEST_CELL, Beyond
from verify.families.methods.two_samples import with_halves, woolf
from verify.families.tails import normal_distance, probability_of


def lower_odds_ratio(x1: int, n1: int, x2: int, n2: int, tail: Level, observed_share: Fraction) -> Real:
    """Where larger counts than x1, with a share of x1 itself, have the probability `tail`. That rises with the odds."""
    cells = a, _, _, d = x1, n1 - x1, x2, n2 - x2
    if min(cells) > MAX_SMALLEST_CELL:
        raise InputError("every cell is above 1e9, the limit for the conditional odds ratio; use the method woolf")
    if not (a and d):
        return ZERO
    guess = with_halves(woolf, x1, n1, x2, n2, normal_distance(tail))
    return Crossing(_excess, (*cells, observed_share, probability_of(tail)), guess)


def _excess(a: int, b: int, c: int, d: int, share: Fraction, level: Real, odds: Fraction) -> Real:
    return formula(_log_odds_over, Beyond(a, b, c, d, odds), Beyond(b, a, d, c, 1 / odds), share, level)


def _log_odds_over(above: Any, below: Any, share: Any, level: Any) -> Any:
    return log((above + share) * (1 - level) / ((below + (1 - share)) * level))
