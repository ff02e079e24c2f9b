"""Where the coverage may be lowest, from arrays of balls. See docs/method.md, "Lowest coverage"."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify.certified.arrays.balls import Array, Balls
from verify.certified.real import INFINITY
from verify.families.methods.arrays import enclosed
from verify.families.methods.catalog import Approximation
from verify.families.pieces import MAX_TRIALS, SCREENING_BITS, Procedure, Stretch
from verify.families.tails import normal_distance

END_BITS = 40
# A bound is loose where ends nearly coincide, or do not rise. So several may be tried before one is met.
LIKELIEST = 16
# An end that the arrays leave wider than this share of itself is enclosed by Arb.
WIDEST_END = 2.0**-30
# Masses are added STEPS_AT_ONCE at a time, until the rest of the tail is at most this share of the sum, or negligible.
STEPS_AT_ONCE, REST_SHARE, NEGLIGIBLE = 8, 2.0**-10, 2.0**-120
# Below this, 1 - ratio keeps all but ten of its bits.
STEEPEST_RATIO = 1 - 2.0**-10
# Covers seven roundings in each of 10,000 steps, above the line and below it.
SUM_ERROR = 1 + 2.0**-30


class Screen:
    """Narrower intervals than the method's, whose ends are doubles that rise with the count.

    Between two neighbouring `points` they hold one run of counts, so they miss most at one of the two.
    """

    def __init__(self, procedure: Procedure) -> None:
        self.procedure, counts = procedure, procedure.counts("the lowest coverage")
        with np.errstate(all="ignore"):
            self.least, self.most = _end_bounds(procedure, counts)
            lows, highs = np.maximum.accumulate(self.most[0]), np.minimum.accumulate(self.least[1, ::-1])[::-1]
            below, above = enclosed([procedure.low, procedure.high], END_BITS).bounds()
            # If the arrays cannot hold an end of the range, nothing is known beyond the outermost interval.
            start, stop = np.fmax(below[0], 0), np.fmin(above[1], np.inf if procedure.trials is None else 1)
            self.points = np.unique(np.clip(np.concatenate([[start, stop], lows, highs]), start, stop))
            first, after = np.searchsorted(highs, self.points, "right"), np.searchsorted(lows, self.points)
            self.misses = _misses(procedure, self.points, first, after)

    def likeliest(self) -> Iterator[tuple[Stretch, float]]:
        """The stretches in which the coverage is likeliest to be lowest.

        Each comes with a probability of missing that is just under its bound. Reaching that shows the bound to be
        tight.
        """
        for place in np.argsort(-self.misses)[:LIKELIEST]:
            for stretch in self._around(np.arange(len(self.points)) == place):
                yield stretch, self.misses[place] * (1 - 2 * REST_SHARE)

    def missing(self, probability: float) -> Iterator[Stretch]:
        """From left to right, the stretches in which the intervals may miss with this probability or more.

        Outside them, and at their inner ends, the intervals are proved to miss less often.
        """
        return self._around(~(self.misses < probability))

    def _around(self, is_suspect: Array) -> Iterator[Stretch]:
        procedure, last = self.procedure, len(self.points) - 1
        for first, after in np.flatnonzero(np.diff(is_suspect, prepend=False, append=False)).reshape(-1, 2):
            start, stop = self.points[max(first - 1, 0)], self.points[min(after, last)]
            low = max(Fraction(start), procedure.low)
            high = procedure.high if stop == np.inf else min(Fraction(stop), procedure.high)
            is_before, is_after = self.most < start, self.least > stop
            is_cut = ~(is_before | is_after).all(axis=0)
            is_held = is_before[0] & is_after[1]
            changes = np.flatnonzero(np.diff(is_held, prepend=False, append=False))
            if low < high:
                yield Stretch(low, high, np.flatnonzero(is_cut).tolist(), frozenset(changes.tolist()))


def _end_bounds(procedure: Procedure, counts: range) -> tuple[Array, Array]:
    """Doubles on each side of every end, with a row for the lower ends and one for the upper."""
    method, tails = procedure.method, procedure.tails
    if isinstance(method, Approximation) and all(tails):
        # Only the counts at an edge of the support depart from the formula, and clipping changes no coverage.
        x, size = Balls(np.tile(np.arange(len(counts), dtype=float), 2)), Balls(float(procedure.trials or 1))
        sides = np.repeat([0, 1], len(counts))
        z = enclosed([normal_distance(tail) for tail in tails], END_BITS)[sides]
        ends = method.formula(x, size, z, Balls(2.0 * sides - 1)).only_where((x.high > 0) & (x.high < counts[-1]))
    else:
        both = [method.ends(procedure.sample(count), tails) for count in counts]
        ends = enclosed([ends[upper] for upper in (0, 1) for ends in both], END_BITS)
    least, most = (bound.reshape(2, -1) for bound in ends.bounds())
    # Count by count, since some methods solve for both ends at once.
    for count, upper in np.argwhere(~(most - least < WIDEST_END * abs(most)).T).tolist():
        end = procedure.ends(count)[upper]
        bounds = (np.inf, np.inf) if end is INFINITY else Balls.around(end.ball(SCREENING_BITS)).bounds()
        least[upper, count], most[upper, count] = np.fmax(bounds[0], -np.inf), np.fmin(bounds[1], np.inf)
    return least, most


def _misses(procedure: Procedure, points: Array, first: Array, after: Array) -> Array:
    """At each point, a bound on the probability of a count below `first`, or from `after` on. It may be NaN.

    Masses are taken relative to the mode's. One row of each array goes up from there, and the other down.
    """
    n, ones = procedure.trials, np.ones_like(points)
    if procedure.changes_beyond():
        after = np.where(after > procedure.last_count, np.inf, after)
    if n is None:
        mode, odds = np.floor(points), points
        above, fall, below, rise = np.array([ones, mode]), np.c_[[0, 1]], np.array([mode + 1, ones]), np.c_[[1, 0]]
    else:
        mode, odds = np.minimum(np.floor((n + 1) * points), n), points / (1 - points)
        above, fall, below, rise = np.array([n - mode, mode]), 1, np.array([mode + 1, n + 1 - mode]), 1
    factor, mass = np.array([odds, 1 / odds]), np.array([ones, ones])
    entering, leaving = np.array([first - mode, mode + 1 - after]), np.array([after - mode, mode + 1 - first])
    total, missed = mass / 2, mass / 2 * ((mode < first) | (mode >= after))
    for step in range(1, MAX_TRIALS):
        ratio = factor * above / below
        mass *= ratio
        total += mass
        np.add(missed, mass, out=missed, where=(step < entering) | (step >= leaving))
        above -= fall
        below += rise
        if step % STEPS_AT_ONCE == 1:
            # The ratios fall, so a geometric series bounds the rest.
            rest = np.where(ratio > STEEPEST_RATIO, np.inf, mass * ratio / (1 - ratio)).sum(axis=0)
            if not (rest > REST_SHARE * missed.sum(axis=0) + NEGLIGIBLE).any():
                break
    return (missed.sum(axis=0) + rest) / total.sum(axis=0) * SUM_ERROR + NEGLIGIBLE
