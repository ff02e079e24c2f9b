"""Densities and masses as real numbers, and the logarithms of these and of tails."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb
from gmpy2 import mpq

from verify.certified.arithmetic import log
from verify.certified.odds import BITS_PER_GAMMA_GUARD
from verify.certified.precision import ball, working_precision
from verify.certified.real import INFINITY, NEGATIVE_INFINITY, ZERO, Exact, Rational, Real, as_real
from verify.certified.recipes import MAX_EXACT_TERMS, GammaTail
from verify.certified.ties import MAX_FRACTION_BITS, exact_power

# Covers the roundings in a sum of a few logarithms.
SUM_GUARD_BITS = 5


@dataclass(frozen=True, slots=True)
class Density(Real):
    """exp(-decay) times powers of positive numbers, times gamma functions of `above`, over those of `below`."""

    powers: tuple[tuple[Rational, Rational], ...]
    above: tuple[Rational, ...] = ()
    below: tuple[Rational, ...] = ()
    decay: Rational = 0

    def ball(self, bits: int) -> arb:
        logarithm = self.log_ball(bits)
        with working_precision(bits + SUM_GUARD_BITS + self._size_bits()):
            return logarithm.exp()

    def log_ball(self, bits: int) -> arb:
        """A ball around the logarithm. It aims at `bits` of absolute accuracy."""
        with working_precision(bits + bits // BITS_PER_GAMMA_GUARD + SUM_GUARD_BITS + self._size_bits()):
            total = -ball(self.decay)
            for base, exponent in self.powers:
                total += ball(exponent) * _log(*base.as_integer_ratio())
            for shape in self.above:
                total += ball(shape).lgamma()
            for shape in self.below:
                total -= ball(shape).lgamma()
            return total

    def rational(self) -> Fraction | None:
        if self.decay or _classes(self.above) != _classes(self.below):
            return None
        powers = [(Fraction(base), exponent) for base, exponent in self.powers if exponent and base != 1]
        # Powers that are irrational one by one may have a rational product, so one root is taken of them all.
        degree = math.lcm(*(exponent.denominator for _, exponent in powers))
        length = sum(
            abs(int(exponent * degree)) * max(base.as_integer_ratio()).bit_length() for base, exponent in powers
        )
        if length > MAX_FRACTION_BITS or max(self.above + self.below, default=0) > MAX_EXACT_TERMS:
            return None
        product = math.prod((base ** int(exponent * degree) for base, exponent in powers), start=Fraction(1))
        if (root := exact_power(product, Fraction(1, degree))) is None:
            return None
        gammas = math.prod(map(_rising, self.above), start=mpq(1)) / math.prod(map(_rising, self.below))
        return root * Fraction(int(gammas.numerator), int(gammas.denominator))

    def coincides(self, other: Real) -> bool:
        """Two masses of one distribution have a short quotient, however long each is, if their counts are close."""
        if not isinstance(other, Density) or len(self.above + other.below) != len(self.below + other.above):
            return Real.coincides(self, other)
        tops, bottoms = (
            sorted(map(Fraction, shapes)) for shapes in (self.above + other.below, self.below + other.above)
        )
        pairs = list(zip(tops, bottoms, strict=True))
        if any((top - bottom) % 1 or abs(top - bottom) > MAX_EXACT_TERMS for top, bottom in pairs):
            return Real.coincides(self, other)
        exponents: defaultdict[Rational, Rational] = defaultdict(int)
        for sign, density in (1, self), (-1, other):
            for base, exponent in density.powers:
                exponents[base] += sign * exponent
        for top, bottom in pairs:
            for step in range(int(abs(top - bottom))):
                exponents[min(top, bottom) + step] += 1 if top > bottom else -1
        return Density(tuple(exponents.items()), decay=self.decay - other.decay).rational() == 1

    def _size_bits(self) -> int:
        """The log2 of a bound on the terms of the logarithm."""
        size = abs(self.decay.numerator) // self.decay.denominator
        for base, exponent in (*self.powers, *((shape, shape) for shape in self.above + self.below)):
            size += (abs(exponent.numerator) // exponent.denominator + 1) * max(base.as_integer_ratio()).bit_length()
        return size.bit_length()


@dataclass(frozen=True, slots=True)
class LogDensity(Real):
    density: Density

    def ball(self, bits: int) -> arb:
        return self.density.log_ball(bits + SUM_GUARD_BITS)

    def rational(self) -> Fraction | None:
        return -Fraction(self.density.decay) if replace(self.density, decay=0).rational() == 1 else None


def logarithm(value: Real) -> Real:
    """The logarithm of a tail or a density, which may be 0 or infinite."""
    if isinstance(value, Density):
        return LogDensity(value)
    if isinstance(value, GammaTail) and value.upper and value.shape == 1:
        return Exact(-value.point)
    if value in (ZERO, INFINITY):
        return NEGATIVE_INFINITY if value == ZERO else INFINITY
    return as_real(log(value))


def scaled(density: Real, factor: Fraction) -> Real:
    """A density times a positive number."""
    return replace(density, powers=(*density.powers, (factor, 1))) if isinstance(density, Density) else density * factor


def density_at_end(shape: Fraction, at_shape_one: Fraction) -> Real:
    """The limit at an end of the support, near which the density goes as the distance to the power shape - 1."""
    return Exact(at_shape_one) if shape == 1 else ZERO if shape > 1 else INFINITY


def _log(above: int, below: int) -> arb:
    return (arb(above - below) / below).log1p() if 2 * above > below else (arb(above) / below).log()


def _classes(shapes: tuple[Rational, ...]) -> list[Rational]:
    """The fractional parts. Where two lists share them, their gamma functions have a rational ratio."""
    return sorted(shape % 1 for shape in shapes if shape % 1)


def _rising(shape: Rational) -> mpq:
    """Gamma(shape) over the gamma function of its part in (0, 1]."""
    top, unit = shape.as_integer_ratio()
    factors = range(top - unit, 0, -unit)
    return mpq(math.prod(factors), unit ** len(factors))
