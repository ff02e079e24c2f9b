"""The binomial, Poisson and negative binomial distributions."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from verify.certified.arithmetic import normal_isf
from verify.certified.densities import Density
from verify.certified.distributions import Beta, Distribution, Gamma
from verify.certified.errors import Undecided
from verify.certified.precision import ball, magnitude, working_precision
from verify.certified.real import ONE, ZERO, Exact, Real, as_real

# Beyond the bits of the count itself, these steer the search, and settle all but near ties.
SEARCH_GUARD_BITS = 40
# Each step of the search halves its bracket or its last step, and no count has a tenth as many bits as this.
MAX_SEARCH_STEPS = 50_000


class Counts(Distribution[Fraction]):
    """A distribution on 0, 1, 2 and so on. Its `density` is the probability of a count."""

    __slots__ = ()

    def tail(self, x: Fraction, upper: bool = False) -> Real:
        count = x.numerator // x.denominator
        if count < 0:
            return ONE if upper else ZERO
        return self._tail(count, upper)

    def density(self, x: Fraction) -> Real:
        if x.denominator != 1 or x < 0:
            return ZERO
        mean, variance, _ = self.cumulants()
        return self._mass(x.numerator) if variance else ONE if x == mean else ZERO

    def from_count(self, count: int, direction: int) -> Real:
        """The probability of this count, or of one beyond it: above for a direction of 1, and below for -1."""
        return self.tail(Fraction(count - (direction > 0)), direction > 0)

    @abstractmethod
    def _tail(self, count: int, upper: bool) -> Real: ...

    @abstractmethod
    def _mass(self, count: int) -> Real:
        """Asked only where the variance is not 0."""

    @abstractmethod
    def cumulants(self) -> tuple[Fraction, Fraction, Fraction]:
        """The mean, the variance, and the third cumulant over the variance."""

    def _lower_end(self) -> Real:
        return as_real(-1)  # as in scipy

    def _inner_quantile(self, level: Fraction, upper: bool) -> Real:
        """The least count whose lower tail is at least the level, or whose upper tail is at most the level.

        Newton's method on the tail's logarithm proposes each count, and only a proved comparison moves the bracket.
        """
        mean, variance, _ = self.cumulants()
        if not variance:
            return Exact(mean)
        end = self._upper_end().exact
        short, enough = -1, None if end is None else int(end)
        count, last_step = self._guess(level, upper), None
        for _ in range(MAX_SEARCH_STEPS):
            if enough == short + 1:
                return as_real(enough)
            count = max(count if enough is None else min(count, enough - 1), short + 1)
            has_reached, step = self._probe(count, level, upper)
            short, enough = (short, count) if has_reached else (count, enough)
            is_inside = step is not None and short <= count + step and (enough is None or count + step <= enough)
            if step is not None and is_inside and (last_step is None or 2 * abs(step) <= last_step + 2):
                count, last_step = count + step, abs(step) if last_step is None else min(abs(step), last_step - 1)
            else:
                count, last_step = _middle(short, enough), None
        raise Undecided("the search for a quantile did not end")

    def _guess(self, level: Fraction, upper: bool) -> int:
        """By Cornish and Fisher's expansion, which for a large variance is within a count or two."""
        mean, variance, skew = self.cumulants()
        with working_precision(int(mean + variance).bit_length() + SEARCH_GUARD_BITS):
            z = normal_isf(ball(level)) * (1 if upper else -1)
            return _ceiling(ball(mean) - 0.5 + z * ball(variance).sqrt() + ball(skew) * (z * z - 1) / 6)

    def _probe(self, count: int, level: Fraction, upper: bool) -> tuple[bool, int | None]:
        """Whether the quantile is at most this count, and Newton's step towards it."""
        bits, tail = count.bit_length() + SEARCH_GUARD_BITS, self._tail(count, upper)
        with working_precision(bits):
            enclosure, wanted = tail.ball(bits), ball(level)
            side = (enclosure > wanted) - (enclosure < wanted) or tail.side(level)
            # The slope of the tail's logarithm, from this count to its neighbour in the tail.
            share = self._mass(count + upper).ball(bits) / enclosure
            slope = share.log1p() if not share < 0.5 else -(-share).log1p()
            step = (wanted / enclosure).log() / (-slope if upper else slope)
            is_usable = step.is_finite() and magnitude(step) < 2 * bits
            return side <= 0 if upper else side >= 0, _ceiling(step) if is_usable else None


@dataclass(frozen=True, slots=True)
class BinomialCounts(Counts):
    """Successes in a number of trials."""

    trials: int
    p: Fraction

    def _tail(self, count: int, upper: bool) -> Real:
        if count >= self.trials:
            return ZERO if upper else ONE
        return Beta.unchecked(count + 1, self.trials - count).tail(self.p, not upper)

    def _mass(self, count: int) -> Real:
        if (failures := self.trials - count) < 0:
            return ZERO
        return Density(((self.p, count), (1 - self.p, failures)), (self.trials + 1,), (count + 1, failures + 1))

    def cumulants(self) -> tuple[Fraction, Fraction, Fraction]:
        mean = self.trials * self.p
        return mean, mean * (1 - self.p), 1 - 2 * self.p

    def _upper_end(self) -> Real:
        return as_real(self.trials)


@dataclass(frozen=True, slots=True)
class PoissonCounts(Counts):
    mean: Fraction

    def _tail(self, count: int, upper: bool) -> Real:
        return Gamma.unchecked(count + 1).tail(self.mean, not upper)

    def _mass(self, count: int) -> Real:
        return Density(((self.mean, count),), below=(count + 1,), decay=self.mean)

    def cumulants(self) -> tuple[Fraction, Fraction, Fraction]:
        return self.mean, self.mean, Fraction(1)


@dataclass(frozen=True, slots=True)
class NegativeBinomialCounts(Counts):
    """Failures before a number of successes, which need not be whole. p is above 0."""

    successes: Fraction
    p: Fraction

    def _tail(self, count: int, upper: bool) -> Real:
        return Beta.unchecked(self.successes, count + 1).tail(self.p, upper)

    def _mass(self, count: int) -> Real:
        powers = (self.p, self.successes), (1 - self.p, count)
        return Density(powers, (self.successes + count,), (self.successes, count + 1))

    def cumulants(self) -> tuple[Fraction, Fraction, Fraction]:
        mean = self.successes * (1 - self.p) / self.p
        return mean, mean / self.p, 2 / self.p - 1


def first_where(holds: Callable[[int], bool], guess: int, low: int, high: int | None = None) -> int:
    """The least number from `low` at which a condition holds, as it does from there on. It is taken to hold at `high`.

    The steps double away from the guess, so the work grows with the logarithm of the guess's error.
    """
    number, step = guess, 1
    while low != high:
        if number < low or (high is not None and number >= high):
            number = low if high is None else (low + high) // 2 if step > 1 else min(max(number, low), high - 1)
        low, high, number = (low, number, number - step) if holds(number) else (number + 1, high, number + step)
        step *= 2
    return low


def _ceiling(value: arb) -> int:
    mantissa, exponent = map(int, value.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else -(-mantissa >> -exponent)


def _middle(low: int, high: int | None) -> int:
    """Halfway by exponent where the ends are of different sizes, or there is no upper one."""
    if high is None:
        return (low + 2) ** 2
    return math.isqrt((low + 2) * high) if high > 4 * (low + 2) else (low + high) // 2
