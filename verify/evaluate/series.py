"""A proved bound on the tail of a series, from bounds on the ratios of its factors."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from flint import arb

from proofs.bounds import linear
from proofs.kernel.definedness import definedness
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import exp
from proofs.kernel.terms import Term
from verify.certified.precision import ball, bounds
from verify.evaluate.enclosures import Enclosure, divide
from verify.evaluate.expansions import Expansion
from verify.evaluate.gradients import Survey
from verify.evaluate.rulings import Truth
from verify.evaluate.scales import ONE, monomial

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

    `survey` is over all their indices. A term that has an envelope is defined at each of them.
    """

    index: str
    start: int
    value: Callable[[Term], Enclosure]
    survey: Survey

    def bound(self, term: Term) -> arb:
        """At least the sum of |term| over the tail."""
        if self.start < 1:
            raise NoBound
        envelope = self._envelope(term)
        try:
            return self._total(envelope)
        except NoBound:
            if not envelope.tight:  # its parts may cancel, as in 1 - norm_cdf(k)
                with suppress(ArithmeticError):
                    return self._total(self._by_growth(term))
            raise

    def _total(self, envelope: Envelope) -> arb:
        ratio = envelope.ratio(self.start)
        if ratio < 1 or envelope.size.is_zero():
            return envelope.size / (1 - ratio) if ratio < 1 else arb(0)
        decay = envelope.decay(self.start)
        if envelope.factor <= 1 and decay > 1:
            # exp(-s/k) <= (k/(k + 1))**s, so E(k) <= size * (start/k)**s; compare the sum with its integral.
            return envelope.size * (1 + self.start / (decay - 1))
        raise NoBound

    def _envelope(self, term: Term) -> Envelope:
        for way in self._by_form, self._by_growth:
            with suppress(ArithmeticError):
                return way(term)
        raise NoBound

    def _by_form(self, term: Term) -> Envelope:
        """Powers, Gamma functions and lines have their ratios exactly, whatever their signs."""
        constant = Envelope(abs(self.value(term).ball()), arb(1))
        if self.index not in term.free:
            return constant
        if linear(term, self.index):
            slope, shift = self._line(term)
            return replace(constant, powers=((shift + 1, Fraction(1)), (shift, Fraction(-1))) if slope.sign() else ())
        match term.op, term.args:
            case (("neg" | "abs"), (operand,)):
                return self._envelope(operand)
            case "mul", (left, right):
                return self._envelope(left).times(self._envelope(right))
            case "div", (left, right):
                return self._envelope(left).times(self._envelope(right**-1))
            case (("add" | "sub"), args):
                return self._either(*args)
            case "where", (test, first, second):
                truth = self.survey.truth(test)
                if truth is Truth.UNKNOWN:
                    return self._either(first, second)
                return self._envelope(first if truth is Truth.TRUE else second)
            case "exp", (exponent,) if line := linear(exponent, self.index):
                return replace(constant, factor=self.value(exp(line[0])).ball())
            case "pow", (base, exponent) if self.index not in base.free and (line := linear(exponent, self.index)):
                return replace(constant, factor=abs(self.value(base ** line[0]).ball()))
            case "pow", (base, exponent) if self.index not in base.free and self.value(base).sign() == -1:
                if self._is_defined(term):
                    return self._envelope((-base) ** exponent)
            case "pow", (base, exponent) if self.index not in exponent.free:
                rational = self.value(exponent).rational
                # A fractional power needs a base that keeps its sign, as a line does beyond its root.
                if rational is not None and (rational.denominator == 1 or linear(base, self.index)):
                    return self._envelope(base).to_the(rational)
            case "gamma", (argument,):
                return self._gamma(constant, argument)
            case "binomial", (n, k) if self.index not in n.free:  # its ratio is (n - k)/(k + 1)
                (slope, above), (_, below) = self._line(k - n), self._line(k + 1)
                if slope.whole == 1:
                    return replace(constant, powers=((above, Fraction(1)), (below, Fraction(-1))))
            case op, args if op in DEFINITIONS and self._is_defined(term):
                return self._envelope(DEFINITIONS[op](*args))
        raise NoBound

    def _by_growth(self, term: Term) -> Envelope:
        """Any other term is at most a constant times its largest scale S.

        If t S'/S stays below e, then S(k + 1)/S(k) <= ((k + 1)/k)**e; and if S'/S stays below r, it is at most exp(r).
        """
        series, beyond = self._expansion.series(term), self._expansion.beyond
        scale = series[0][0] if series else {}
        size, elasticity = abs(beyond.over(series, scale).ball()) * beyond.at_start(scale), beyond.elasticity(scale)
        power = beyond.range(elasticity).high
        rate = beyond.range(beyond.product(elasticity, [(monomial(-1), ONE)])).high
        if not (size.is_finite() and rate.is_finite()):
            raise NoBound
        if rate < 0 or not power.is_finite():
            return Envelope(size, rate.exp(), tight=False)
        weight = bounds(power)[1]
        return Envelope(size, arb(1), ((arb(1), weight), (arb(0), -weight)), tight=False)

    @cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self.survey, self.index, 1)

    def _is_defined(self, term: Term) -> bool:
        """Its arguments too, which a definition may leave out."""
        return all(self.survey.truth(need) is Truth.TRUE for need in definedness(term))

    def _either(self, *terms: Term) -> Envelope:
        """For the sum of their sizes."""
        envelopes = [envelope for envelope in map(self._envelope, terms) if not envelope.size.is_zero()]
        if len(envelopes) < 2:
            return replace(envelopes[0], tight=False) if envelopes else Envelope(arb(0), arb(1))
        first, second = envelopes
        return Envelope(first.size + second.size, first.ratio(self.start).max(second.ratio(self.start)), tight=False)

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
