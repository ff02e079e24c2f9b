"""A root of any continuous function: the secant proposes, and a proved change of sign decides.

The search runs over positive numbers, on a logarithmic scale. Only a proved sign ever moves an end of its bracket,
so a bad proposal costs time and nothing else. Where the secant leaves the bracket or stalls, the bracket is cut.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb

from verify.certified.arithmetic import FORMULA_GUARD_BITS, as_ball, formula
from verify.certified.errors import Undecided
from verify.certified.inputs import exact_text
from verify.certified.precision import TIE_BITS, ball, bounds, magnitude, rising_precision, working_precision
from verify.certified.real import ZERO, Real, compare
from verify.certified.secant import enclosed_root

# A sign alone is seldom close, and a tail is several times cheaper at this precision than at a double's.
SIGN_BITS = 16
# The first two points are this close, so that their secant is a tangent even for counts of 1e18.
TANGENT_BITS = 40
# Spare bits in each value, so that its error does not spoil the secant.
GUARD_BITS = 12
# A guess is turned into odds, which loses the 60 bits that it may share with an end of its range.
GUESS_BITS = 128
# A smooth function needs a few dozen rounds, and a kink a few for each bit.
MAX_ROUNDS = 2000
# Past 2 to this power, up or down, a point is too long a fraction to work with.
MAX_EXPONENT = 1 << 17
# Past this the search is the quicker, since most of its steps are at low precision.
MOST_SECANT_BITS = 400

_ENDLESS = arb.pos_inf()


class _Zero(Real):
    """A point at which a function rises through 0."""

    @abstractmethod
    def value_at(self, point: Fraction) -> Real: ...

    def rational(self) -> Fraction | None:
        """The value, if it is a short fraction."""
        low, high = bounds(self.ball(TIE_BITS))
        short = low.limit_denominator(1 << TIE_BITS // 3)
        return short if low <= short <= high and self.equals(short) else None


@dataclass(frozen=True)
class Root(_Zero):
    """The root of a continuous function that is negative at `low` and positive at `high`, where 0 <= low < high.

    Should there be several, every ball holds one of them.
    """

    function: Callable[[Fraction], Real]
    low: Fraction
    high: Fraction

    def value_at(self, point: Fraction) -> Real:
        return self.function(point)

    def ball(self, bits: int) -> arb:
        if not compare(self.function(self.low), ZERO) < 0 < compare(self.function(self.high), ZERO):
            ends = f"{exact_text(self.low)} and {exact_text(self.high)}"
            raise Undecided(f"no change of sign could be proved between {ends}")
        # Held at its ends beyond them, the function keeps its roots and changes sign nowhere else.
        search = _Search(lambda point: self.function(min(max(point, self.low), self.high)), bits)
        with working_precision(search.bits + GUARD_BITS):
            search.low, search.high = ball(self.low).lower(), ball(self.high).upper()
            return search.run(ball(self.low + self.high) / 2)

    def equals(self, number: Fraction) -> bool:
        return self.low <= number <= self.high and self.function(number).equals(Fraction(0))


@dataclass(frozen=True)
class Crossing(_Zero):
    """The point below which `function(*arguments, point)` is negative, and above which it is positive.

    The caller must know that there is one, strictly between `low` and `high` (None for no limit). The function is
    called only there. The search is for the odds (point - low) / (high - point), so neither end costs accuracy.
    """

    function: Callable[..., Real]
    arguments: tuple[Any, ...]
    guess: Real
    low: Fraction | int = 0
    high: Fraction | int | None = None

    def value_at(self, point: Fraction) -> Real:
        return self.function(*self.arguments, point)

    def ball(self, bits: int) -> arb:
        if self.function is formula and bits <= MOST_SECANT_BITS and (root := self._by_secant(bits)) is not None:
            return root
        with working_precision(bits + GUARD_BITS):
            odds = self._odds(bits)
            return ball(self.low) + (odds if self.high is None else ball(self.high - self.low) / (1 + 1 / odds))

    def complement(self, bits: int) -> arb:
        if self.high is None:
            return super().complement(bits)
        with working_precision(bits + GUARD_BITS):
            return ball(1 - self.high) + ball(self.high - self.low) / (1 + self._odds(bits))

    def side(self, number: Fraction) -> int:
        return self._outside(number) or -compare(self.value_at(number), ZERO, SIGN_BITS)

    def equals(self, number: Fraction) -> bool:
        return not self._outside(number) and self.value_at(number).equals(Fraction(0))

    def _outside(self, number: Fraction) -> int:
        return 1 if number <= self.low else -1 if self.high is not None and number >= self.high else 0

    def _by_secant(self, bits: int) -> arb | None:
        function, *arguments = self.arguments
        precision = bits + FORMULA_GUARD_BITS
        with working_precision(precision):
            balls = [as_ball(argument, precision) for argument in arguments]
            low, high = as_ball(self.low, precision), _ENDLESS if self.high is None else as_ball(self.high, precision)
            return enclosed_root(function, balls, float(self.guess.ball(SIGN_BITS)), low, high, bits)

    def _odds(self, bits: int) -> arb:
        with working_precision(GUESS_BITS):
            guess = self.guess.ball(GUESS_BITS // 2).mid()
            start = (guess - ball(self.low)) / (1 if self.high is None else ball(self.high) - guess)
        search = _Search(self._at_odds, bits)
        with working_precision(search.bits + GUARD_BITS):
            return search.run(start if start > 0 and abs(start.log()) < MAX_EXPONENT // 2 else arb(1))

    def _at_odds(self, odds: Fraction) -> Real:
        if self.high is None:
            return self.value_at(self.low + odds if self.low else odds)
        (a, b), (c, d), (above, below) = (number.as_integer_ratio() for number in (self.low, self.high, odds))
        return self.value_at(Fraction(a * d * below + c * b * above, b * d * (above + below)))


class _Probe(NamedTuple):
    point: arb
    value: arb


class _Search:
    """Exact points `low` and `high` at which the signs are proved to be - and +, or else 0 and infinity."""

    def __init__(self, function: Callable[[Fraction], Real], bits: int) -> None:
        self.function, self.bits = function, max(bits, TANGENT_BITS + 4)
        self.low, self.high = arb(0), arb.pos_inf()
        # How far, in logarithms, to reach towards a side that has no end yet.
        self.stride = 1
        self.lost_bits = 0

    def run(self, start: arb) -> arb:
        """Move the ends until they agree to the bits asked for."""
        tolerance = arb((1, -self.bits))
        best = self._probe(start, TANGENT_BITS + 4)
        other = self._probe(best.point * (1 + arb((1 if best.value < 0 else -1, -TANGENT_BITS))), TANGENT_BITS + 4)
        last_step = step_before = arb.pos_inf()
        for _ in range(MAX_ROUNDS):
            if self.high - self.low <= self.low * tolerance:
                return self.low.union(self.high)
            if abs(other.value) < abs(best.value):
                best, other = other, best
            span = (other.point / best.point).log().mid()
            step = (span * best.value / (best.value - other.value)).mid()
            if abs(step) < tolerance / 2:  # step just past the root, which closes the bracket
                step = tolerance / (2 if best.value < 0 else -2)
            point = best.point * step.exp()
            if abs(step) < step_before / 2 and self._admits(point):
                # The secant's error is about the product of its two points' errors.
                length = -magnitude(step) - magnitude(span - step) if span != step else self.bits
                step_before, last_step = last_step, abs(step)
            else:
                point, length = self._cut()
                step_before = last_step = arb.pos_inf()
            other = self._probe(point, min(max(length, 0) + TANGENT_BITS, self.bits + 4))
        raise Undecided("a root could not be narrowed")

    def _admits(self, point: arb) -> bool:
        if not self.low < point < self.high:
            return False
        if self.low.is_zero():
            return bool(point > self.high * arb(-self.stride).exp())
        return bool(self.high.is_finite() or point < self.low * arb(self.stride).exp())

    def _cut(self) -> tuple[arb, int]:
        """The middle of the bracket, or a stride into its open side; and the bits that the ends share."""
        if self.low > 0 and self.high.is_finite():
            return (self.low * self.high).sqrt(), -magnitude(self.high / self.low - 1)
        self.stride *= 2
        return self.low * arb(self.stride).exp() if self.low > 0 else self.high / arb(self.stride).exp(), 0

    def _probe(self, near: arb, length: int) -> _Probe:
        """Prove the sign at a point of that many bits, and move an end there. Being odd, it is seldom the root."""
        mantissa, exponent = map(int, near.mid().man_exp())
        spare = mantissa.bit_length() - length
        mantissa, exponent = (mantissa >> spare if spare > 0 else mantissa << -spare) | 1, exponent + spare
        if abs(exponent + length) > MAX_EXPONENT:
            raise Undecided("a root is too close to the end of its range to be found")
        for odd in (mantissa, mantissa + 2):
            exact = Fraction(odd << exponent) if exponent > 0 else Fraction(odd, 1 << -exponent)
            point, value = arb((odd, exponent)), self._value(self.function(exact), length)
            if value < 0 or value > 0:
                if self.low < point < self.high:
                    self.low, self.high = (point, self.high) if value < 0 else (self.low, point)
                return _Probe(point, value.mid())
        raise Undecided("a root could not be narrowed: the function's sign near it stays unknown")

    def _value(self, real: Real, length: int) -> arb:
        """A ball that is good enough for the next two secants, which reach twice the point's length."""
        wanted, value = min(2 * length, self.bits), arb.nan()
        for bits in rising_precision(wanted + self.lost_bits + GUARD_BITS):
            value = real.ball(bits)
            if value.is_zero() or value.rel_accuracy_bits() > max(wanted - length, 0) + 2:
                break
            self.lost_bits = min(bits, self.lost_bits + max(length, self.lost_bits))
        return value
