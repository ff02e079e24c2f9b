"""Which counts a two-sided test takes to be at least as extreme as the one observed.

An ordering scores each count. The scores rise and then fall with the count, so the extreme counts form two tails.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from verify.certified.real import ONE, ZERO, Real, compare
from verify.certified.roots import SIGN_BITS
from verify.distributions.discrete import Counts, first_where

# The score of a count that lies above the middle (1) or below it (-1). A lower score is more extreme.
Ordering: TypeAlias = Callable[[Counts, int, int], Real]


def by_mass(counts: Counts, count: int, direction: int) -> Real:
    """Sterne's ordering, which R calls minlike."""
    return counts.density(Fraction(count))


def by_tail(counts: Counts, count: int, direction: int) -> Real:
    """Blaker's ordering."""
    return counts.from_count(count, direction)


def far_distance(
    ordering: Ordering, counts: Counts, observed: int, direction: int, guess: int, low: int = 1, high: int | None = None
) -> int:
    """How many counts away the other tail begins. It lies in this direction, and may be empty."""
    own = ordering(counts, observed, -direction)

    def is_extreme(distance: int) -> bool:
        score = ordering(counts, observed + direction * distance, direction)
        return score == ZERO or compare(score, own, SIGN_BITS) <= 0

    return first_where(is_extreme, guess, low, high)


def both_tails(counts: Counts, observed: int, direction: int, distance: int) -> Real:
    if distance == 1:
        return ONE
    return counts.from_count(observed, -direction) + counts.from_count(observed + direction * distance, direction)


def two_sided(ordering: Ordering, counts: Counts, observed: int) -> Real:
    """The probability of a count that is at least as extreme."""
    if counts.density(Fraction(observed)) == ZERO:
        return ZERO
    guess = round(2 * abs(observed - counts.cumulants()[0]))
    for direction in (1, -1):
        if (distance := far_distance(ordering, counts, observed, direction, guess)) > 1:
            return both_tails(counts, observed, direction, distance)
    return ONE
