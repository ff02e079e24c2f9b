"""The first cell of a table (a, b; c, d), given its margins.

Moving k from b and c to a and d multiplies a table's probability by odds**k times a ratio of factorials.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verify.certified.densities import Density
from verify.certified.errors import InputError
from verify.certified.precision import ball, working_precision
from verify.certified.real import ONE, ZERO, Real, as_real
from verify.certified.ties import MAX_FRACTION_BITS
from verify.distributions.discrete import Counts

# The sums have some 25 terms for each standard deviation, and the variance is below the smallest cell.
MAX_SMALLEST_CELL = 10**9
# A sum is capped at 2 to this power. The other is then below 2**60, so the tail is still beyond any level allowed.
CAP_BITS = 3500
# Covers the roundings in millions of terms.
SUM_GUARD_BITS = 24
TERMS_BETWEEN_CHECKS = 8


@dataclass(frozen=True, slots=True)
class HypergeometricCounts(Counts):
    """The marked items among some draws from a population, without replacement."""

    population: int
    marked: int
    draws: int

    def __post_init__(self) -> None:
        if max(self.marked, self.draws) > self.population:
            raise InputError(
                f"a population of {self.population} cannot have {self.marked} marked and {self.draws} drawn"
            )
        if self.cumulants()[1] > MAX_SMALLEST_CELL:
            raise InputError("the variance is above 1e9, the limit for the hypergeometric distribution")

    def _cells(self, count: int) -> tuple[int, int, int, int]:
        """Each diagonal is sorted, so that tables which mirror each other have one recipe, and are seen to tie."""
        a, d = sorted((count, self.population - self.marked - self.draws + count))
        b, c = sorted((self.marked - count, self.draws - count))
        return a, b, c, d

    def _tail(self, count: int, upper: bool) -> Real:
        """The sum runs away from the mean, where its terms soon fall."""
        is_above = count >= self.cumulants()[0]
        a, b, c, d = cells = self._cells(count + is_above)
        rest = Beyond(a, b, c, d, Fraction(1)) if is_above else Beyond(b, a, d, c, Fraction(1))
        outer = ZERO if min(cells) < 0 else self._mass(count + is_above) * (1 + rest)
        return ONE - outer if is_above != upper else outer

    def _mass(self, count: int) -> Real:
        cells, margins = self._cells(count), (self.marked, self.draws)
        if min(cells) < 0:
            return ZERO
        above = (size + 1 for margin in margins for size in (margin, self.population - margin))
        return Density((), tuple(above), tuple(size + 1 for size in (self.population, *sorted(cells))))

    def cumulants(self) -> tuple[Fraction, Fraction, Fraction]:
        total, marked, draws = self.population, self.marked, self.draws
        mean = Fraction(marked * draws, total or 1)
        variance = mean * (total - marked) * (total - draws) / (total * (total - 1) or 1)
        return mean, variance, Fraction((total - 2 * marked) * (total - 2 * draws), total * (total - 2) or 1)

    def _lower_end(self) -> Real:
        return as_real(max(self.marked + self.draws - self.population, 0) - 1)

    def _upper_end(self) -> Real:
        return as_real(min(self.marked, self.draws))


@dataclass(frozen=True, slots=True)
class Beyond(Real):
    """The probability of the tables with a larger a, over this one's; or the cap, if that is less."""

    a: int
    b: int
    c: int
    d: int
    odds: Fraction

    @lru_cache(maxsize=4)  # noqa: B019  A test asks for one sum three times.
    def ball(self, bits: int) -> arb:
        a, b, c, d = self.a + 1, self.b, self.c, self.d + 1
        with working_precision(bits + SUM_GUARD_BITS):
            odds, cap, negligible = ball(self.odds), arb((1, CAP_BITS)), arb((1, -bits))
            term, total = arb(1), arb(0)
            for k in range(min(b, c)):
                ratio = odds * ((b - k) * (c - k)) / ((a + k) * (d + k))
                term *= ratio
                total += term
                if k % TERMS_BETWEEN_CHECKS == 0:
                    if total > cap:
                        return cap
                    # The ratios fall, so what is left is below a geometric series.
                    if ratio < 1 and (rest := term * ratio / (1 - ratio)) < total * negligible:
                        total += arb(0, rest)
                        break
            return total if total < cap else total.min(cap)

    def rational(self) -> Fraction | None:
        a, b, c, d = self.a + 1, self.b, self.c, self.d + 1
        if min(b, c) * (max(self.odds.as_integer_ratio()) * (a + b) * (c + d)).bit_length() > MAX_FRACTION_BITS:
            return None
        total = Fraction(0)
        for k in reversed(range(min(b, c))):
            total = (1 + total) * self.odds * Fraction((b - k) * (c - k), (a + k) * (d + k))
        return min(total, Fraction(1 << CAP_BITS))
