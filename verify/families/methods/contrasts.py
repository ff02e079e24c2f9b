"""The methods for two samples, by family and measure. Nothing is evaluated until it is needed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from verify.certified.arithmetic import formula
from verify.certified.levels import Level
from verify.certified.real import INFINITY, ONE, ZERO, Exact, Real
from verify.families.methods import two_samples
from verify.families.methods.catalog import METHODS, Method, clipped
from verify.families.methods.conditional import lower_odds_ratio
from verify.families.observation import HALF, BinomialCounts, Observation
from verify.families.results import Ends
from verify.families.tails import Tails, normal_distance

_DIFFERENCES = Ends(-ONE, ONE)
_BINOMIAL = {method.name: method for method in METHODS["binomial"]}


@dataclass(frozen=True)
class Contrast(ABC):
    """A method for one measure of a first sample against a second."""

    name: str
    measure: str
    _: KW_ONLY
    # Whether it rests on a normal quantile, which a table may have rounded.
    uses_z: bool = True
    rare: bool = False
    # The method whose ends it gives unless a cell is empty.
    variant_of: str | None = None
    overshoots: ClassVar[bool] = False

    @abstractmethod
    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        """The lower bound, for a tail that is not 0. For an efficacy, it is the ratio's."""

    def upper(self, first: Observation, second: Observation, tail: Level) -> Real:
        swapped = self.lower(second, first, tail)
        return -swapped if self.measure == "difference" else _reciprocal(swapped)

    def ends(self, first: Observation, second: Observation, tails: Tails, clip: bool = True) -> Ends:
        """The two ends. Without `clip`, a difference by Wald's formula may leave [-1, 1]."""
        tails.require_small(self.name)
        below, above = tails[::-1] if self.measure == "efficacy" else tails
        least, greatest = _DIFFERENCES if self.measure == "difference" else (ZERO, INFINITY)
        low = self.lower(first, second, below) if below else least
        high = self.upper(first, second, above) if above else greatest
        if self.measure == "efficacy":
            return Ends(1 - high, 1 - low)
        return clipped(Ends(low, high), _DIFFERENCES) if clip and self.overshoots else Ends(low, high)

    def estimate(self, first: Observation, second: Observation) -> Real | None:
        """The measure in the samples themselves; None if that is 0 / 0."""
        above, below = first.mle, second.mle
        if self.measure == "difference":
            return Exact(above - below)
        if self.measure == "odds-ratio":
            above, below = above * (1 - below), below * (1 - above)
        if not (above or below):
            return None
        ratio = Exact(above / below) if below else INFINITY
        return 1 - ratio if self.measure == "efficacy" else ratio


@dataclass(frozen=True)
class WaldDifference(Contrast):
    formula: Callable[..., Any]
    overshoots = True

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        return formula(self.formula, *first.observed, *second.observed, normal_distance(tail))


@dataclass(frozen=True)
class WaldRatio(Contrast):
    """Wald's interval for the logarithm. As a count in its variance falls to 0, it widens to (0, infinity)."""

    formula: Callable[..., Any]

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        (x1, n1), (x2, n2) = first.observed, second.observed
        if not (x1 and x2) or (self.measure == "odds-ratio" and (x1 == n1 or x2 == n2)):
            return ZERO
        return formula(self.formula, x1, n1, x2, n2, normal_distance(tail))


@dataclass(frozen=True)
class AdjustedKatz(WaldRatio):
    """An empty second count becomes one half, and if every trial succeeded each count loses one half."""

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        (x1, n1), (x2, n2) = first.observed, second.observed
        lost = HALF if (x1, x2) == (n1, n2) else 0
        return formula(self.formula, x1 - lost, n1, x2 - lost or HALF, n2, normal_distance(tail)) if x1 else ZERO


@dataclass(frozen=True)
class NarrowedKatz(WaldRatio):
    """Its variance can be negative where every trial of a sample succeeded. There is then no bound."""

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        variance = sum(two_samples.narrowed_variance(*map(Fraction, one.observed)) for one in (first, second))
        return super().lower(first, second, tail) if variance > 0 else ZERO


@dataclass(frozen=True)
class AdjustedWoolf(WaldRatio):
    """Haldane and Anscombe's: if a cell is empty, every cell gains one half, in the estimate too."""

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        return formula(self.formula, *self._adjusted(first, second), normal_distance(tail))

    def estimate(self, first: Observation, second: Observation) -> Real:
        x1, n1, x2, n2 = self._adjusted(first, second)
        return Exact(x1 * (n2 - x2) / (x2 * (n1 - x1)))

    def _adjusted(self, first: Observation, second: Observation) -> tuple[Fraction, Fraction, Fraction, Fraction]:
        x1, n1, x2, n2 = _counts(first, second)
        added = Fraction(0) if 0 < x1 < n1 and 0 < x2 < n2 else HALF
        return x1 + added, n1 + 2 * added, x2 + added, n2 + 2 * added


@dataclass(frozen=True)
class Newcombe(Contrast):
    each: Method

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        low, high = self.each.end(first, tail, False), self.each.end(second, tail, True)
        return formula(two_samples.square_and_add, first.mle, low, second.mle, high)


@dataclass(frozen=True)
class Score(Contrast):
    """Miettinen and Nurminen multiply the variance by N / (N - 1), for N trials in all. Mee and Koopman do not."""

    is_widened: bool = False

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        x1, n1, x2, n2 = _counts(first, second)
        bound = two_samples.score_difference if self.measure == "difference" else two_samples.score_ratio
        return bound(x1, n1, x2, n2, normal_distance(tail), Fraction(n1 + n2, n1 + n2 - 1) if self.is_widened else 1)


@dataclass(frozen=True)
class ConditionalOdds(Contrast):
    observed_share: Fraction

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        return lower_odds_ratio(*_counts(first, second), tail, self.observed_share)


@dataclass(frozen=True)
class ConditionalRates(Contrast):
    """Given the total, the first count is binomial, with odds of the ratio of rates times that of the exposures."""

    share: Method

    def lower(self, first: Observation, second: Observation, tail: Level) -> Real:
        return self._end(first, second, tail, False)

    def upper(self, first: Observation, second: Observation, tail: Level) -> Real:
        return self._end(first, second, tail, True)

    def _end(self, first: Observation, second: Observation, tail: Level, upper: bool) -> Real:
        share = self.share.end(events(first, second), tail, upper)
        odds = ZERO if share is ZERO else _reciprocal(1 / share - 1)
        return odds * Fraction(second.observed[1], first.observed[1])


def events(first: Observation, second: Observation) -> BinomialCounts:
    """The first sample's events among those of both, of which there may be none."""
    return BinomialCounts(first.observed[0], first.observed[0] + second.observed[0])


def _counts(first: Observation, second: Observation) -> tuple[int, int, int, int]:
    (x1, n1), (x2, n2) = first.observed, second.observed
    return x1, n1.numerator, x2, n2.numerator


def _reciprocal(ratio: Real) -> Real:
    return INFINITY if ratio == ZERO else ratio**-1


def _with_efficacy(*ratios: Contrast) -> dict[str, tuple[Contrast, ...]]:
    return {"ratio": ratios, "efficacy": tuple(replace(ratio, measure="efficacy") for ratio in ratios)}


# The first measure of a family is its default, and so is the first method of a measure.
CONTRASTS: dict[str, dict[str, tuple[Contrast, ...]]] = {
    "binomial": {
        "difference": (
            Score("miettinen-nurminen", "difference", is_widened=True),
            WaldDifference("wald", "difference", two_samples.wald_difference),
            Newcombe("newcombe", "difference", _BINOMIAL["wilson"]),
            Score("mee", "difference"),
            Newcombe("newcombe-cc", "difference", _BINOMIAL["wilson-cc"]),
            WaldDifference("wald-cc", "difference", two_samples.corrected_wald_difference),
            WaldDifference("agresti-caffo", "difference", two_samples.agresti_caffo),
        ),
        **_with_efficacy(
            Score("koopman", "ratio"),
            WaldRatio("katz", "ratio", two_samples.katz),
            Score("miettinen-nurminen", "ratio", is_widened=True),
            AdjustedKatz("katz-adjusted", "ratio", two_samples.katz, rare=True, variant_of="katz"),
            NarrowedKatz("katz-narrowed", "ratio", two_samples.narrowed_katz, rare=True),
        ),
        "odds-ratio": (
            ConditionalOdds("exact", "odds-ratio", Fraction(1), uses_z=False),
            WaldRatio("woolf", "odds-ratio", two_samples.woolf),
            ConditionalOdds("mid-p", "odds-ratio", Fraction(1, 2), uses_z=False),
            AdjustedWoolf("woolf-adjusted", "odds-ratio", two_samples.woolf, rare=True, variant_of="woolf"),
        ),
    },
    "poisson": _with_efficacy(
        ConditionalRates("exact", "ratio", _BINOMIAL["clopper-pearson"], uses_z=False),
        WaldRatio("log-wald", "ratio", two_samples.log_wald),
        ConditionalRates("mid-p", "ratio", _BINOMIAL["mid-p"], uses_z=False),
    ),
}
