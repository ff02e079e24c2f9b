"""The means at which a two-sided test does not reject a count. docs/method.md derives each step.

The p-value is the near tail, from the count, plus a far tail, from some distance away. Going inwards from a mean that
is far out, the near tail rises, a far tail at a fixed distance falls, and the distance shrinks one step at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import floor, isqrt
from typing import NamedTuple

from verify.certified.arithmetic import Defined, Remembered, formula, log
from verify.certified.densities import Density
from verify.certified.errors import Undecided
from verify.certified.real import ZERO, Exact, Real, compare
from verify.certified.roots import SIGN_BITS, Crossing
from verify.distributions.discrete import BinomialCounts, Counts, PoissonCounts
from verify.families.orderings import Ordering, both_tails, far_distance

# Near a half, and no short fraction, so that a cut does not land on a tie.
CUT = Fraction(509, 1021)
# Counts of 1e18 take 60 cuts to reach single counts, and only a p-value that touches the level takes many more.
MAX_DEPTH = 300


@dataclass(frozen=True)
class ByLikelihoodRatio:
    """Feldman and Cousins' ordering: a count's probability, over its greatest at a mean of `least` or more."""

    least: Fraction = Fraction(0)

    def __call__(self, counts: Counts, count: int, direction: int) -> Real:
        mean = counts.cumulants()[0]
        if counts.density(Fraction(count)) == ZERO:
            return ZERO
        likeliest = max(Fraction(count), self.least)
        powers = [(mean / likeliest, count)] if count else []
        if not isinstance(counts, BinomialCounts):
            return Density(tuple(powers), decay=mean - likeliest)
        failures = counts.trials - count
        return Density((*powers, ((counts.trials - mean) / failures, failures)) if failures else tuple(powers))


@dataclass(frozen=True)
class MeanTest:
    """A two-sided test of the mean of a count, among so many trials or else Poisson's."""

    ordering: Ordering
    trials: int | None

    def counts(self, mean: Fraction) -> Counts:
        return PoissonCounts(mean) if self.trials is None else BinomialCounts(self.trials, mean / self.trials)

    def tie(self, first: int, second: int) -> Real:
        """The mean at which two counts are equally extreme. Both have the same recipe for it."""
        return Crossing(
            MeanTest._log_score_ratio,
            (self, *sorted((first, second))),
            Exact(Fraction(first + second, 2)),
            0,
            self.trials,
        )

    def _log_score_ratio(self, smaller: int, larger: int, mean: Fraction) -> Real:
        counts = self.counts(mean)
        return formula(log_ratio, self.ordering(counts, larger, 1), self.ordering(counts, smaller, -1))


class Cut(NamedTuple):
    mean: Fraction
    counts: Counts
    distance: int


@dataclass(frozen=True)
class Flank(Defined):
    """The means on one side of a count, from `least` up; and the outermost that is accepted at `alpha`."""

    test: MeanTest
    count: int
    # 1 above the count, and -1 below.
    direction: int
    alpha: Real
    least: Fraction = Fraction(0)

    def definition(self) -> Real:
        return self._end

    def side(self, number: Fraction) -> int:
        """Which side of `number` this end lies on. Most numbers are far enough away to tell without finding the end."""
        if self.direction * (number - self._inner) < 0:
            return self.direction
        if self.direction * (number - self._start.mean) > 0:
            return -self.direction
        if number not in (self._inner, self._start.mean):
            cut = self._cut(number, round(2 * abs(number - self.count)), 1, self._start.distance)
            # A tie at this very mean is left out, so that the means just beyond it are accepted too.
            if self._exceeds(cut, cut, cut.distance + 1) > 0:
                return self.direction
            beyond = self._stretches(self._start, cut, MAX_DEPTH)
            if self._exceeds(cut, cut, cut.distance) < 0 and not any(is_accepted for _, is_accepted in beyond):
                return -self.direction
        return self._end.side(number)

    def __reduce__(self) -> tuple[object, ...]:
        return Flank, (self.test, self.count, self.direction, self.alpha, self.least)

    @cached_property
    def _end(self) -> Real:
        return next(self.edges())

    @property
    def _inner(self) -> Fraction:
        return max(Fraction(self.count), self.least)

    @cached_property
    def _start(self) -> Cut:
        outer = self._outermost(self._inner)
        return self._cut(outer, round(2 * abs(outer - self.count)), 1, None)

    def edges(self) -> Iterator[Real]:
        """Going inwards: the end of the interval, and then the two edges of each hole."""
        inner, start = self._inner, self._start
        if start.mean == inner:
            yield Exact(inner)
            return
        stop = Cut(inner, self.test.counts(inner), floor(inner) + 1 - self.count)
        has_entered = False
        for is_accepted, group in groupby(self._stretches(start, stop, MAX_DEPTH), key=lambda stretch: stretch[1]):
            if has_entered := has_entered or is_accepted:
                yield next(group)[0]
        if not has_entered:
            yield Exact(inner)

    def _outermost(self, inner: Fraction) -> Fraction:
        """An edge of the range, or a mean beyond which every one is rejected."""
        edge, reach = self.least if self.direction < 0 else self.test.trials, 2 * (isqrt(floor(inner)) + 1) / CUT
        while True:
            mean = inner + self.direction * reach
            if edge is not None and self.direction * (mean - edge) >= 0:
                return Fraction(edge)
            ratio = ByLikelihoodRatio(self.least)(self.test.counts(mean), self.count, 0)
            if compare((2 * max(mean, inner) + 3) * ratio, self.alpha, SIGN_BITS) < 0:
                return mean
            reach *= Fraction(3, 2)

    def _cut(self, mean: Fraction, guess: int, low: int, high: int | None) -> Cut:
        counts = self.test.counts(mean)
        if mean in (0, self.test.trials):  # One count is certain, and no other is less extreme than ours.
            return Cut(mean, counts, abs(int(mean) - self.count) + 1)
        return Cut(mean, counts, far_distance(self.test.ordering, counts, self.count, self.direction, guess, low, high))

    def _exceeds(self, near: Cut, far: Cut, distance: int) -> int:
        """The sign of the near tail at one mean, plus the far tail at another, less alpha."""
        if distance == 1:
            return 1
        total = near.counts.from_count(self.count, -self.direction)
        total += far.counts.from_count(self.count + self.direction * distance, self.direction)
        return compare(total, self.alpha, SIGN_BITS)

    def _stretches(self, outer: Cut, inner: Cut, depth: int) -> Iterator[tuple[Real, bool]]:
        """Going inwards, where each stretch starts and whether its means are accepted."""
        if self._exceeds(inner, outer, inner.distance) <= 0:
            yield Exact(outer.mean), False
        elif self._exceeds(outer, inner, outer.distance) > 0:
            yield Exact(outer.mean), True
        elif outer.distance - inner.distance <= 1 and (found := self._across_a_step(outer, inner)):
            yield from found
        elif depth:
            share = outer.mean + (inner.mean - outer.mean) * CUT
            mean = share.limit_denominator(floor(2**12 / abs(inner.mean - outer.mean)) + 2**12)
            middle = self._cut(mean, (outer.distance + inner.distance) // 2, inner.distance, outer.distance)
            yield from self._stretches(outer, middle, depth - 1)
            yield from self._stretches(middle, inner, depth - 1)
        else:
            raise Undecided("a p-value comes too close to the level to tell whether it reaches it")

    def _across_a_step(self, outer: Cut, inner: Cut) -> list[tuple[Real, bool]]:
        """The stretches, where the distance changes at most once; or none, if the cuts must be closer."""
        before = self._at_distance(outer, inner, outer.distance)
        if outer.distance == inner.distance or not before:
            return before
        if not (after := self._at_distance(outer, inner, inner.distance)):
            return []
        step = self.test.tie(self.count, self.count + self.direction * inner.distance)
        kept = Remembered(step)
        before = [before[0], *(one for one in before[1:] if compare(one[0], kept) == self.direction)]
        later = [one for one in after[1:] if compare(one[0], kept) == -self.direction]
        return [*before, (step, after[-1 - len(later)][1]), *later]

    def _at_distance(self, outer: Cut, inner: Cut, distance: int) -> list[tuple[Real, bool]]:
        """The same, were the distance fixed. The sum of the tails then falls and rises, at most once each."""
        first, last = (self._exceeds(cut, cut, distance) for cut in (outer, inner))
        if first == last and (first < 0 or self._exceeds(outer, inner, distance) > 0):
            return [(Exact(outer.mean), first > 0)]
        if first * last >= 0:
            return []
        low, high = sorted((outer.mean, inner.mean))
        crossing = Crossing(self._excess, (distance, first * self.direction), Exact((low + high) / 2), low, high)
        return [(Exact(outer.mean), first > 0), (crossing, last > 0)]

    def _excess(self, distance: int, sign: int, mean: Fraction) -> Real:
        tails = both_tails(self.test.counts(mean), self.count, self.direction, distance)
        return sign * formula(log_ratio, tails, self.alpha)


def log_ratio(above: Real, below: Real) -> Real:
    """In logarithms a tail is nearly straight, which suits the secant."""
    ratio: Real = log(above / below)
    return ratio
