"""Tests of one sample against a null value, of two samples against each other, and of pairs."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from verify.certified import inputs
from verify.certified.arithmetic import minimum, normal_cdf, sqrt
from verify.certified.errors import InputError
from verify.certified.inputs import Number, shown
from verify.certified.real import Real
from verify.certified.value import Certified, certify
from verify.distributions.discrete import BinomialCounts, Counts, PoissonCounts
from verify.distributions.hypergeometric import HypergeometricCounts
from verify.families.discrete import Binomial, Poisson
from verify.families.observation import HALF
from verify.families.orderings import by_mass, by_tail, two_sided
from verify.families.tails import read_share
from verify.families.unconditional import barnard, boschloo

ORDERINGS = {"minlike": by_mass, "blaker": by_tail}
RULES = ("minlike", "central", "blaker")
UNCONDITIONAL = {"barnard": barnard, "boschloo": boschloo}
# How far each moves the count towards its mean.
CORRECTIONS = {"chi-square": Fraction(0), "yates": HALF}
OTHER_NAMES = {"chisq": "chi-square", "chi2": "chi-square", "chi-squared": "chi-square", "chisquare": "chi-square"}


@dataclass(frozen=True, init=False)
class Paired:
    """The pairs in which only the first succeeded, and those in which only the second did."""

    first_only: int
    second_only: int

    name = "paired"

    def __init__(self, first_only: Number, second_only: Number) -> None:
        object.__setattr__(self, "first_only", inputs.count(first_only, "first_only"))
        object.__setattr__(self, "second_only", inputs.count(second_only, "second_only"))


Tested = Binomial | Poisson | Paired


class PValues(NamedTuple):
    """Two-sided, and against the alternatives that the first sample's parameter is less or greater."""

    p: Certified
    less: Certified
    greater: Certified
    method: str
    two_sided: str


def test(
    first: Tested,
    second: Binomial | Poisson | None = None,
    *,
    null: Number | None = None,
    method: str | None = None,
    two_sided: str | None = None,
    digits: int = 30,
) -> PValues:
    """The p-values of a sample against `null`, of two samples against each other, or of `Paired` counts.

    `method` is "exact" (Fisher's, for two proportions), "chi-square" or "yates", and for two proportions also
    "barnard" or "boschloo". `two_sided` is "minlike", "central" or "blaker". For two rates, `null` is their ratio.
    """
    digits, name = inputs.digit_count(digits), _method_called(method, is_table=isinstance(second, Binomial))
    rule = ("central" if name in UNCONDITIONAL else "minlike") if two_sided is None else two_sided
    if rule not in RULES:
        raise InputError(f"the two-sided rule is {shown(rule)}; use {', '.join(RULES)}")
    p, less, greater = (certify(real, digits) for real in p_values(first, second, null, name, rule))
    return PValues(p, less, greater, name, rule)


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would run it wherever it is imported.


def p_values(first: Tested, second: Tested | None, null: Number | None, method: str, rule: str) -> list[Real]:
    """Two-sided, less and greater, not yet evaluated."""
    if isinstance(first, Binomial) and isinstance(second, Binomial):
        if null is not None:
            raise InputError("two proportions are tested for equality, and take no null value")
        (x1, n1), (x2, n2) = first.observed, second.observed
        if method in UNCONDITIONAL:
            found = UNCONDITIONAL[method](x1, n1, x2, n2, [rule, "less", "greater"][rule == "central" :])
            return [_central(*found), *found] if rule == "central" else found
        if method in CORRECTIONS:
            pooled = Fraction(x1 + x2, n1 + n2)
            return _normal(x1 - n1 * pooled, pooled * (1 - pooled) * n1 * n2 / (n1 + n2), CORRECTIONS[method])
        counts, observed = HypergeometricCounts(n1 + n2, x1 + x2, n1), x1
        return _exact(counts, observed, rule)
    under_null, observed = _under_null(first, second, null)
    if method in CORRECTIONS:
        mean, variance, _ = under_null.cumulants()
        return _normal(observed - mean, variance, CORRECTIONS[method])
    return _exact(under_null, observed, rule)


def _under_null(first: Tested, second: Tested | None, null: Number | None) -> tuple[Counts, int]:
    """The distribution of the first count, given the total if there are two; and that count."""
    match first, second:
        case Paired(first_only, second_only), None:
            if null is not None:
                raise InputError("pairs are tested for symmetry, and take no null value")
            return BinomialCounts(first_only + second_only, HALF), first_only
        case Poisson(y1, exposure1), Poisson(y2, exposure2):
            weight = exposure1 * (1 if null is None else inputs.shape(null, "null"))
            return BinomialCounts(y1 + y2, weight / (weight + exposure2)), y1
        case Binomial(x, n), None if null is not None:
            return BinomialCounts(n, read_share(null, "null")), x
        case Poisson(y, exposure), None if null is not None:
            return PoissonCounts(exposure * inputs.shape(null, "null", zero_allowed=True)), y
        case Binomial() | Poisson(), None:
            raise InputError("one sample needs a null value to be tested against, such as 0.5")
    given = " and ".join(shown(sample) for sample in (first, second) if sample is not None)
    raise InputError(f"give one or two Binomial samples, one or two Poisson samples, or Paired counts, not {given}")


def _exact(counts: Counts, observed: int, rule: str) -> list[Real]:
    less, greater = counts.from_count(observed, -1), counts.from_count(observed, 1)
    p = _central(less, greater) if rule == "central" else two_sided(ORDERINGS[rule], counts, observed)
    return [p, less, greater]


def _normal(excess: Fraction, variance: Fraction, correction: Fraction) -> list[Real]:
    """The normal distribution is symmetric, so every two-sided rule gives the same."""
    if not variance:
        raise InputError("the count cannot vary under the null, so chi-square is 0 / 0; use the exact test")
    z = max(abs(excess) - correction, 0) / sqrt(variance)
    return [2 * normal_cdf(-z), *(normal_cdf(z), normal_cdf(-z))[:: 1 if excess > 0 else -1]]


def _central(less: Real, greater: Real) -> Real:
    doubled: Real = 2 * minimum(less, greater, HALF)
    return doubled


def _method_called(text: str | None, is_table: bool) -> str:
    known = ("fisher", *CORRECTIONS, *UNCONDITIONAL) if is_table else ("exact", *CORRECTIONS)
    name = "exact" if text is None else str(text).casefold()
    name = known[0] if name == "exact" else OTHER_NAMES.get(name, name)
    if name not in known:
        raise InputError(f"method is {shown(text)}; the tests for such counts are {', '.join(known)}")
    return name
