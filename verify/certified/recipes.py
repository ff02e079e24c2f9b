"""Tails and quantiles as real numbers. Each is in one standard form, so equal equations are equal recipes."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb
from gmpy2 import mpq, mpz

from verify.certified import ties
from verify.certified.levels import Level, Sigma
from verify.certified.odds import BetaOdds, GammaOdds
from verify.certified.precision import working_precision
from verify.certified.quantiles import odds_ball
from verify.certified.real import Exact, Real
from verify.certified.tails import GUARD_BITS, tail_ball

# The longest sum or product worth building exactly: enough for a binomial probability of 10,000 digits.
MAX_EXACT_TERMS = 20_000
# A polynomial of so few terms is quicker in fractions than in one ball, and its values are often ties.
FEW_TERMS = 8


@dataclass(frozen=True, slots=True)
class BetaTail(Real):
    """The lower tail, at a point inside (0, 1)."""

    a: Fraction
    b: Fraction
    point: Fraction

    def ball(self, bits: int) -> arb:
        return self._tail(False, bits)

    def complement(self, bits: int) -> arb:
        return self._tail(True, bits)

    def equals(self, number: Fraction) -> bool:
        return _cdf_equals(self.a, self.b, self.point, number)

    def rational(self) -> Fraction | None:
        return _finite_cdf(self.a, self.b, self.point) or ties.exact_cdf(self.a, self.b, self.point)

    def side(self, number: Fraction) -> int:
        is_short = self.a.denominator == self.b.denominator == 1 and self.a + self.b <= FEW_TERMS
        value = self.rational() if is_short else None
        return Real.side(self, number) if value is None else Exact(value).side(number)

    def coincides(self, other: Real) -> bool:
        if not isinstance(other, BetaTail):
            return Real.coincides(self, other)
        return ties.cdfs_coincide((self.a, self.b, self.point), (other.a, other.b, other.point))

    def _tail(self, upper: bool, bits: int) -> arb:
        above, whole = self.point.as_integer_ratio()
        return tail_ball(BetaOdds(self.a, self.b), above, whole - above, upper, bits)


@dataclass(frozen=True, slots=True)
class GammaTail(Real):
    """A tail at unit rate, at a positive point."""

    shape: Fraction
    point: Fraction
    upper: bool

    def ball(self, bits: int) -> arb:
        return tail_ball(GammaOdds(self.shape), *self.point.as_integer_ratio(), self.upper, bits)

    def complement(self, bits: int) -> arb:
        return GammaTail(self.shape, self.point, not self.upper).ball(bits)


@dataclass(frozen=True, slots=True)
class BetaQuantile(Real):
    """The point whose tail is `level`, which is above 0 and at most 1/2."""

    a: Fraction
    b: Fraction
    level: Level
    upper: bool

    def ball(self, bits: int) -> arb:
        with working_precision(bits + GUARD_BITS):
            return 1 / (1 + 1 / odds_ball(BetaOdds(self.a, self.b), self.level, self.upper, bits))

    def complement(self, bits: int) -> arb:
        with working_precision(bits + GUARD_BITS):
            return 1 / (1 + odds_ball(BetaOdds(self.a, self.b), self.level, self.upper, bits))

    def rational(self) -> Fraction | None:
        level = _lower_level(self.level, self.upper)
        return None if level is None else ties.exact_quantile(self.a, self.b, level)

    def equals(self, number: Fraction) -> bool:
        level = _lower_level(self.level, self.upper)
        return level is not None and 0 < number < 1 and _cdf_equals(self.a, self.b, number, level)

    def coincides(self, other: Real) -> bool:
        if Real.coincides(self, other):
            return True
        if not isinstance(other, BetaQuantile):
            return False
        mine, theirs = _lower_level(self.level, self.upper), _lower_level(other.level, other.upper)
        if mine is None or theirs is None:
            return False
        return ties.quantiles_coincide((self.a, self.b, mine), (other.a, other.b, theirs))


@dataclass(frozen=True, slots=True)
class BetaQuantileOdds(Real):
    """t / (1 - t), which keeps its relative accuracy at both ends."""

    quantile: BetaQuantile

    def ball(self, bits: int) -> arb:
        return odds_ball(BetaOdds(self.quantile.a, self.quantile.b), self.quantile.level, self.quantile.upper, bits)

    def rational(self) -> Fraction | None:
        point = self.quantile.rational()
        return None if point is None else point / (1 - point)

    def equals(self, number: Fraction) -> bool:
        return number > 0 and self.quantile.equals(number / (1 + number))


@dataclass(frozen=True, slots=True)
class GammaQuantile(Real):
    """The point whose tail is `level`, which is above 0 and at most 1/2."""

    shape: Fraction
    rate: Fraction
    level: Level
    upper: bool

    def ball(self, bits: int) -> arb:
        point = odds_ball(GammaOdds(self.shape), self.level, self.upper, bits)
        above, below = self.rate.as_integer_ratio()
        if above == below:
            return point
        with working_precision(bits + GUARD_BITS):
            return point * below / above

    def as_multiple(self) -> tuple[Fraction, Real]:
        return 1 / self.rate, GammaQuantile(self.shape, Fraction(1), self.level, self.upper)

    def coincides(self, other: Real) -> bool:
        if not (isinstance(other, GammaQuantile) and self.shape == other.shape == 1):
            return Real.coincides(self, other)
        mine, theirs = _lower_level(self.level, self.upper), _lower_level(other.level, other.upper)
        if mine is None or theirs is None:
            return False
        # Each upper tail is exp(-rate * t).
        return ties.power_equals(1 - mine, other.rate / self.rate, 1 - theirs)


def odds_of(quantile: Real) -> Real:
    """t / (1 - t), for a quantile t of a Beta distribution that is below 1."""
    return BetaQuantileOdds(quantile) if isinstance(quantile, BetaQuantile) else quantile / (1 - quantile)


def _cdf_equals(a: Fraction, b: Fraction, point: Fraction, value: Fraction) -> bool:
    known = _finite_cdf(a, b, point)
    return ties.cdf_equals(a, b, point, value) if known is None else known == value


def _finite_cdf(a: Fraction, b: Fraction, point: Fraction) -> Fraction | None:
    """For a whole b, t**a times the sum over k < b of a (a + 1) ... (a + k - 1) (1 - t)**k / k!. Likewise for a."""
    if a.denominator == 1 and (b.denominator != 1 or a < b):
        other = _finite_cdf(b, a, 1 - point)
        return None if other is None else 1 - other
    length = b * (point.denominator * a.denominator).bit_length()
    if b.denominator != 1 or b > MAX_EXACT_TERMS or length > ties.MAX_FRACTION_BITS:
        return None
    if (power := ties.exact_power(point, a)) is None:
        return None
    rest, whole = (1 - point).as_integer_ratio()
    above = below = mpz(1)
    for k in range(int(b) - 1, 0, -1):
        below *= k * a.denominator * whole
        above = below + above * ((a.numerator + (k - 1) * a.denominator) * rest)
    return power * Fraction(*map(int, mpq(above, below).as_integer_ratio()))


def _lower_level(level: Level, upper: bool) -> Fraction | None:
    if isinstance(level, Sigma):
        return None
    return 1 - level if upper else level
