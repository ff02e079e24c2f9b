"""Intervals for a Poisson signal above a known background. docs/method.md derives them. All are in expected counts."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import Any

from verify.certified.arithmetic import Defined, Remembered, formula, log, normal_isf, sqrt
from verify.certified.distributions import Gamma
from verify.certified.errors import Undecided
from verify.certified.precision import bounds
from verify.certified.real import Exact, Real, compare
from verify.certified.roots import Crossing
from verify.distributions.discrete import PoissonCounts
from verify.families.methods.inverted import Flank, MeanTest, log_ratio
from verify.families.orderings import both_tails, by_mass

# Feldman and Cousins' step visits a few counts for each that the count lies below the background, at some 10 ms each.
MAX_PEAKS = 2000
MAX_BACKGROUND = 10**6
ROUGH_BITS = 64


def credible_signal(posterior: Gamma, least: Fraction, above: Real) -> Real:
    """How far past `least` the posterior, cut off there, has the probability `above` beyond it."""
    return Crossing(_log_share, (posterior, least, above), Exact(posterior.shape / posterior.rate))


def _log_share(posterior: Gamma, least: Fraction, above: Real, signal: Fraction) -> Real:
    return formula(log_ratio, above * posterior.tail(least, True), posterior.tail(least + signal, True))


@dataclass(frozen=True)
class FallingUpperEnd(Defined):
    """The greatest upper end at this background or any larger one, as in Feldman and Cousins' tables.

    As the background grows the end falls, but for a jump to a peak whenever a new far count makes a mean acceptable.
    """

    flank: Flank

    def definition(self) -> Real:
        return self._greatest

    def __reduce__(self) -> tuple[object, ...]:
        return FallingUpperEnd, (self.flank,)

    @cached_property
    def _greatest(self) -> Real:
        test, x, alpha, background = self.flank.test, self.flank.count, self.flank.alpha, self.flank.least
        best: Real = Remembered(self.flank - background)
        least = max(Fraction(x), background)
        first = max(self._first_far_count(), floor(least) + 1, x + 2)
        dip = None
        for far in range(first, first + MAX_PEAKS):
            if (dip := dip or self._dip(far)) is None:
                continue
            mean = Remembered(Crossing(self._excess, (far,), Exact(Fraction(far + dip, 2)), dip, far))
            dip = bounds(mean.ball(ROUGH_BITS))[0]
            tail = alpha - PoissonCounts(dip).from_count(x, -1)
            if (
                formula(_room, x, far, max(least, dip - bounds(best.ball(ROUGH_BITS))[1]), best, tail).ball(ROUGH_BITS)
                > 0
            ):
                return best
            if compare(test.tie(x, far), mean) < 0:
                peak = Remembered(mean - Crossing(formula, (_tie_excess, x, far, mean), Exact(least), x, far))
                best = peak if compare(peak, best) > 0 else best
        raise Undecided(
            "the background is too far above the count for Feldman and Cousins' step; use feldman-cousins-plain"
        )

    def _first_far_count(self) -> int:
        """A peak above the end itself lies at a larger mean, and its far count is larger still."""
        return floor(bounds(self.flank.ball(ROUGH_BITS))[0])

    def _dip(self, far: int) -> Fraction | None:
        """A mean at which the two tails are below alpha, if there is one. They are least where two masses tie."""
        x, alpha = self.flank.count, self.flank.alpha
        low, high = bounds(MeanTest(by_mass, None).tie(x, far - 1).ball(ROUGH_BITS))
        if compare(PoissonCounts(high).from_count(x, -1) + PoissonCounts(low).from_count(far, 1), alpha) > 0:
            return None
        if compare(both_tails(PoissonCounts(low), x, 1, far - x), alpha) < 0:
            return low
        raise Undecided("a p-value comes too close to the level to tell whether it reaches it")

    def _excess(self, far: int, mean: Fraction) -> Real:
        x = self.flank.count
        return formula(log_ratio, both_tails(PoissonCounts(mean), x, 1, far - x), self.flank.alpha)


def _tie_excess(x: Any, far: Any, mean: Any, background: Any) -> Any:
    """The logarithm of the count's likelihood ratio over the far count's. It rises with a background above x."""
    return background + x * log(mean / background) - far - far * log(mean / far)


def _room(x: Any, far: Any, background: Any, best: Any, tail: Any) -> Any:
    """If this is positive, no peak from this far count on is above the best. It is no number if the bound fails."""
    z = normal_isf(tail)
    return best - x * log(1 + best / background) - z * z / 2 - log(far / (far - 1 - z * sqrt(far - 1)))
