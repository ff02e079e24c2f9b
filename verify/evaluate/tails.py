"""A sum of binomial, Poisson or negative binomial probabilities as a difference of CDFs, however it is spelled.

The ratio of consecutive terms fixes the terms up to a constant factor. The three ratios, in the count j, are
odds (n - j)/(j + 1), mean/(j + 1) and (1 - p)(j + r)/(j + 1).
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from proofs.bounds import linear
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import beta_cdf, exp, gamma_cdf
from proofs.kernel.terms import Term, as_term
from proofs.letters import binomial_mass, negative_binomial_mass, poisson_mass
from verify.evaluate.enclosures import Enclosure
from verify.evaluate.series import NoBound


@dataclass
class TermRatio:
    """term(k + 1)/term(k) is factor times the product of (k - root)**power, for first <= k < last."""

    index: str
    first: int
    last: int | None
    value: Callable[[Term], Enclosure]  # of a term without the index

    def __post_init__(self) -> None:
        self.factor = as_term(1)
        self.roots: Counter[Fraction] = Counter()

    def read(self, term: Term, power: int) -> None:
        """Take in one factor of the term, to the power 1 or -1."""
        if self.index not in term.free:
            return
        match term.op, term.args:
            case (("mul" | "div"), (left, right)):
                self.read(left, power)
                self.read(right, power if term.op == "mul" else -power)
            case (("factorial" | "binomial"), args):
                self.read(DEFINITIONS[term.op](*args), power)
            case "binom_pmf", args:
                self.read(binomial_mass(*args), power)
            case "poisson_pmf", args:
                self.read(poisson_mass(*args), power)
            case "exp", (exponent,) if line := linear(exponent, self.index):
                self.factor *= exp(power * line[0])
            case "pow", (base, exponent) if self.index not in base.free and (line := linear(exponent, self.index)):
                if self.value(base).sign() != 1:
                    raise NoBound
                self.factor *= base ** (power * line[0])
            case "gamma", (argument,):
                slope, root = self.positive_line(argument)
                if abs(slope) != 1:
                    raise NoBound
                # Gamma(u + 1) = u Gamma(u) if the argument rises; Gamma(u - 1) = Gamma(u)/(u - 1) if it falls.
                self.factor *= slope
                self.roots[root if slope > 0 else root - 1] += power * int(slope)
            case _:
                _, root = self.positive_line(term)
                self.roots.update({root - 1: power, root: -power})

    def positive_line(self, term: Term) -> tuple[Fraction, Fraction]:
        """The slope and the root of a term that is linear in the index, and positive throughout the sum."""
        slope, intercept = (self.value(part).rational for part in linear(term, self.index) or _no_line())
        if not slope or intercept is None:
            raise NoBound
        lowest = self.first if slope > 0 else self.last
        if lowest is None or slope * lowest + intercept <= 0:
            raise NoBound
        return slope, -intercept / slope


def _no_line() -> tuple[Term, Term]:
    raise NoBound


def as_tails(index: str, body: Term, first: int, last: int | None, value: Callable[[Term], Enclosure]) -> Term:
    """The sum divided by its first term. Raises NoBound if its terms are not those of the three distributions."""
    ratio = TermRatio(index, first, last, value)
    ratio.read(body, 1)
    above, below = list((+ratio.roots).elements()), list((-ratio.roots).elements())
    if not above and not below:  # A geometric series is the negative binomial's with r = 1, whose two factors cancel.
        above = below = [Fraction(-1)]
    if len(below) != 1 or len(above) > 1:
        raise NoBound
    shift, factor, sign = -below[0] - 1, ratio.factor, value(ratio.factor).sign()
    start, stop = first + shift, None if last is None else last + shift + 1  # the first count, and one past the last
    if start < 0 or sign is None:
        raise NoBound
    if not above and sign > 0:
        return _between(lambda j: gamma_cdf(factor, j), start, stop) / poisson_mass(start, factor)
    if above and sign > 0 and (r := -above[0] - shift) > 0 and value(1 - factor).sign() == 1:
        return _between(lambda j: beta_cdf(factor, j, r), start, stop) / negative_binomial_mass(start, r, 1 - factor)
    if above and sign < 0 and stop is not None and stop <= (n := above[0] + shift) + 1:
        p = factor / (factor - 1)
        mass = _between(lambda j: beta_cdf(p, j, n - j + 1), start, None if stop == n + 1 else stop)
        return mass / binomial_mass(start, n, p)
    raise NoBound


def _between(tail: Callable[[Fraction], Term], start: Fraction, stop: Fraction | None) -> Term:
    """`tail` is the probability of a count or more, for a count inside the support."""
    return (tail(start) if start else as_term(1)) - (0 if stop is None else tail(stop))
