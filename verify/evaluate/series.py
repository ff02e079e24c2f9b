"""A proved bound on the tail of a series whose terms are made of powers, Gamma functions and polynomials."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb

from proofs.bounds import linear
from proofs.kernel.definedness import definedness
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import exp
from proofs.kernel.terms import Term
from proofs.letters import poisson_mass
from verify.certified.precision import ball
from verify.evaluate.enclosures import Enclosure, divide

STEEPEST_GAMMA = 16


class NoBound(ArithmeticError):
    """The terms are not of a form whose tail can be bounded from this index on."""


@dataclass(frozen=True)
class Envelope:
    """E(k) >= |term(k)| for all k >= K, with E(K) = size and E(k + 1)/E(k) = factor * product of (k + shift)**weight.

    Every K + shift is positive. If `tight`, E(k) = |term(k)|, so the envelope may be turned upside down.
    """

    size: arb
    factor: arb
    powers: tuple[tuple[arb, Fraction], ...] = ()
    tight: bool = True

    def times(self, other: "Envelope") -> "Envelope":
        tight = self.tight and other.tight
        return Envelope(self.size * other.size, self.factor * other.factor, self.powers + other.powers, tight)

    def to_the(self, exponent: Fraction) -> "Envelope":
        if exponent <= 0 and not (self.tight and self.size > 0 and self.factor > 0):
            raise NoBound
        powers = tuple((shift, weight * exponent) for shift, weight in self.powers)
        return Envelope(self.size ** ball(exponent), self.factor ** ball(exponent), powers, self.tight)

    @property
    def degree(self) -> Fraction:
        return sum((weight for _, weight in self.powers), Fraction(0))

    def ratio(self, start: int) -> arb:
        """A bound on E(k + 1)/E(k) for k >= start >= 1.

        The ratio is factor * k**degree * product of (1 + shift/k)**weight, and each of the last is monotone in k
        with limit 1.
        """
        if self.degree > 0:
            raise NoBound
        bound = self.factor * arb(start) ** ball(self.degree)
        for shift, weight in self.powers:
            bound *= ((1 + shift / start) ** ball(weight)).max(arb(1))
        return bound

    def decay(self, start: int) -> arb:
        """An s with E(k + 1)/E(k) <= factor * k**degree * exp(-s/k) for k >= start >= 1.

        k log(1 + shift/k) is monotone in k, with limit shift.
        """
        parts = ((ball(w) * start * (shift / start).log1p()).max(ball(w) * shift) for shift, w in self.powers)
        return -sum(parts, arb(0))


@dataclass(frozen=True)
class Tail:
    """The terms from `start` on. `value` evaluates a term at index = start, and raises where it is undefined.

    A term that has an envelope, and is defined at `start`, is defined at every later index.
    """

    index: str
    start: int
    value: Callable[[Term], Enclosure]

    def bound(self, term: Term) -> arb:
        """At least the sum of |term| over the tail."""
        if self.start < 1:
            raise NoBound
        envelope = self._envelope(term)
        ratio = envelope.ratio(self.start)
        if ratio < 1 or envelope.size.is_zero():
            return envelope.size / (1 - ratio) if ratio < 1 else arb(0)
        decay = envelope.decay(self.start)
        if envelope.factor <= 1 and decay > 1:
            # exp(-s/k) <= (k/(k + 1))**s, so E(k) <= size * (start/k)**s; compare the sum with its integral.
            return envelope.size * (1 + self.start / (decay - 1))
        raise NoBound

    def _envelope(self, term: Term) -> Envelope:
        constant = Envelope(abs(self.value(term).ball()), arb(1))
        if self.index not in term.free:
            return constant
        if linear(term, self.index):
            slope, shift = self._line(term)
            return replace(constant, powers=((shift + 1, Fraction(1)), (shift, Fraction(-1))) if slope.sign() else ())
        match term.op, term.args:
            case (("sqrt" | "factorial" | "binomial"), args):
                return self._envelope(DEFINITIONS[term.op](*args))
            case "poisson_pmf", args:  # the envelope of its factorial keeps the count whole
                return self._envelope(poisson_mass(*args))
            case "indicator", _ if not definedness(term):
                return Envelope(arb(1), arb(1), tight=False)
            case "log", (u,) if linear(u, self.index) and self.value(u).ball() >= 1:  # 0 <= log(u) < u, as u rises
                return replace(self._envelope(u), tight=False)
            case "neg", (operand,):
                return self._envelope(operand)
            case "mul", (left, right):
                return self._envelope(left).times(self._envelope(right))
            case "div", (left, right):
                return self._envelope(left).times(self._envelope(right).to_the(Fraction(-1)))
            case (("add" | "sub"), args):
                first, second = map(self._envelope, args)
                ratio = first.ratio(self.start).max(second.ratio(self.start))
                return Envelope(first.size + second.size, ratio, tight=False)
            case "exp", (exponent,) if line := linear(exponent, self.index):
                return replace(constant, factor=self.value(exp(line[0])).ball())
            case "pow", (base, exponent) if self.index not in base.free and (line := linear(exponent, self.index)):
                return replace(constant, factor=abs(self.value(base ** line[0]).ball()))
            case "pow", (base, exponent) if self.index not in exponent.free:
                rational = self.value(exponent).rational
                # A fractional power needs a base that keeps its sign, as a line does beyond its root.
                if rational is not None and (rational.denominator == 1 or linear(base, self.index)):
                    return self._envelope(base).to_the(rational)
            case "gamma", (argument,):
                return self._gamma(constant, argument)
        raise NoBound

    def _gamma(self, constant: Envelope, argument: Term) -> Envelope:
        """gamma(m (k + 1 + shift)) / gamma(m (k + shift)) = m**m * product over j < m of (k + shift + j/m)."""
        slope, shift = self._line(argument)
        m = slope.whole
        if m is None or not 0 <= m <= STEEPEST_GAMMA:
            raise NoBound
        return replace(constant, factor=arb(m**m), powers=tuple((shift + arb(j) / m, Fraction(1)) for j in range(m)))

    def _line(self, term: Term) -> tuple[Enclosure, arb]:
        """The slope and shift of slope * (k + shift), which must keep one sign on the tail."""
        line = linear(term, self.index)
        if line is None:
            raise NoBound
        slope, intercept = map(self.value, line)
        if slope.sign() == 0:
            return slope, arb(0)
        shift = divide(intercept, slope).ball()
        if slope.sign() is None or not shift + self.start > 0:
            raise NoBound
        return slope, shift
