"""A quantile as an interval's end, and a tail at a point that is itself only enclosed."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from verify.certified.arithmetic import Defined
from verify.certified.distributions import Beta, Gamma
from verify.certified.levels import Level
from verify.certified.precision import ball, bounds, power_of_two, working_precision
from verify.certified.real import Real, compare
from verify.certified.roots import SIGN_BITS
from verify.families.tails import probability_of

# A point below 2 to minus this power, as a cloglog end can be, is only bounded: written out it may take gigabytes.
TINY_BITS = 1 << 15
# With so many more bits in a point, the bound on a tail's slope suffices for counts up to about a million.
SLOPE_BITS = 24


@dataclass(frozen=True, slots=True)
class Quantile(Defined):
    """The point with this tail, which is not 0. It keeps its distribution, so one tail shows its side of a number."""

    distribution: Beta | Gamma
    tail: Level
    upper: bool

    def definition(self) -> Real:
        return self.distribution.quantile(self.tail, self.upper)

    def side(self, number: Fraction) -> int:
        excess = compare(self.distribution.tail(number, self.upper), probability_of(self.tail), SIGN_BITS)
        return excess if self.upper else -excess


def point_bounds(point: Real, bits: int) -> tuple[Fraction, Fraction]:
    """Fractions on each side of a point that is not negative."""
    return _bounds(point.ball(bits))


def _bounds(enclosure: arb) -> tuple[Fraction, Fraction]:
    return (Fraction(0), Fraction(1, 1 << TINY_BITS)) if 0 < enclosure < power_of_two(-TINY_BITS) else bounds(enclosure)


def tail_at(distribution: Beta | Gamma, point: Real, upper: bool = False) -> Real:
    if point.exact is not None:
        return distribution.tail(point.exact, upper)
    if isinstance(point, Quantile) and point.distribution == distribution:
        return probability_of(point.tail) if point.upper == upper else 1 - probability_of(point.tail)
    return _TailAt(distribution, point, upper)


@dataclass(frozen=True)
class _TailAt(Real):
    """A tail over the point's ball: from its value at the middle and its slope, or else from those at both ends."""

    distribution: Beta | Gamma
    point: Real
    upper: bool

    def ball(self, bits: int) -> arb:
        point = self.point.ball(bits + SLOPE_BITS)
        with working_precision(bits + SLOPE_BITS):
            change = point.rad() * self._steepest(point)
            if change < power_of_two(-bits) and point > power_of_two(-TINY_BITS):
                middle, _ = bounds(point.mid())
                return self.distribution.tail(middle, self.upper).ball(bits) * arb(0, change).exp()
            first, second = (self.distribution.tail(end, self.upper).ball(bits) for end in _bounds(point))
            return first.union(second)

    def _steepest(self, point: arb) -> arb:
        """A bound on the slope of either tail's logarithm. See docs/method.md, "Continued fraction"."""
        distribution = self.distribution
        if isinstance(distribution, Gamma):
            return (ball(distribution.shape) + 1) / abs(point) + ball(distribution.rate)
        return (ball(distribution.a) + 1) / abs(point) + (ball(distribution.b) + 1) / abs(1 - point)

    def rational(self) -> Fraction | None:
        point = self.point.rational()
        return None if point is None else self.distribution.tail(point, self.upper).rational()

    def equals(self, number: Fraction) -> bool:
        return 0 < number < 1 and (self.point - self.distribution.quantile(number, self.upper)).equals(Fraction(0))
