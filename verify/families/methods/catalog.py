"""The methods for one sample. Each says how to make one end; nothing is evaluated until it is needed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from verify.certified.arithmetic import Formula, Greatest, Least
from verify.certified.distributions import Gamma
from verify.certified.errors import InputError
from verify.certified.inputs import Number, shape
from verify.certified.levels import Level
from verify.certified.real import HALF, INFINITY, ZERO, Real, compare
from verify.families.methods import normal, solved
from verify.families.methods.background import MAX_BACKGROUND, FallingUpperEnd, credible_signal
from verify.families.methods.inverted import ByLikelihoodRatio, Flank, MeanTest
from verify.families.methods.quantiles import Quantile
from verify.families.observation import BinomialCounts, Observation, Pair
from verify.families.orderings import Ordering, by_mass, by_tail
from verify.families.results import Ends
from verify.families.tails import Tails, normal_distance, probability_of


@dataclass(frozen=True)
class Method(ABC):
    name: str
    _: KW_ONLY
    # Whether it rests on a normal quantile, which a table may have rounded.
    uses_z: bool = False
    # Whether both ends are known to rise with the count.
    is_monotone: bool = True
    rare: bool = False
    # The method whose ends it gives at all but a few counts.
    variant_of: str | None = None

    @abstractmethod
    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        """One end, for a tail that is not 0."""

    def check(self, tails: Tails) -> None:
        tails.require_small(self.name)

    def signal_end(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Real:
        """One end for the rate of a Poisson signal, where `background` more events are expected."""
        return Greatest((self.end(sample, tail, upper) - background / sample.observed[1], ZERO))

    def holes(self, sample: Observation, tails: Tails, background: Fraction = Fraction(0)) -> list[Ends]:
        """The stretches between the ends that the method itself rejects, in order."""
        return []

    def ends(self, sample: Observation, tails: Tails, clip: bool = True) -> Ends:
        """The two ends. Without `clip`, an approximation may leave the support, as some packages let it."""
        self.check(tails)
        return Ends(
            self.end(sample, tails.low, False) if tails.low else sample.support.low,
            self.end(sample, tails.high, True) if tails.high else sample.support.high,
        )


@dataclass(frozen=True)
class ExactMethod(Method):
    def check(self, tails: Tails) -> None:
        """A quantile takes any tail."""

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        return _exact_end(sample, tail, upper)


@dataclass(frozen=True)
class Credible(ExactMethod):
    prior: str | Pair
    pinned: bool = False

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        posterior = sample.posterior(self.prior)
        return (self.pinned and sample.edge_reached(upper)) or Quantile(posterior, tail, upper)

    def signal_end(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Real:
        posterior, share = sample.posterior(self.prior), probability_of(tail)
        assert isinstance(posterior, Gamma)
        signal = credible_signal(posterior, background / sample.observed[1], share if upper else 1 - share)
        return (self.pinned and sample.edge_reached(upper)) or signal


@dataclass(frozen=True)
class ModifiedJeffreys(Method):
    """Brown, Cai and DasGupta's: exact at x = 0 and x = n, and reaching the edge from one count away."""

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        x, n = sample.observed
        if x in (0, n):
            return _exact_end(sample, tail, upper)
        is_next_to_edge = x == (n - 1 if upper else 1)
        return sample.support[upper] if is_next_to_edge else Quantile(sample.posterior("jeffreys"), tail, upper)


@dataclass(frozen=True)
class _OwnTails(Method):
    _: KW_ONLY
    is_monotone: bool = False
    rare: bool = True

    def check(self, tails: Tails) -> None:
        if tails.low != tails.high:
            raise InputError(f"{self.name} chooses its own tails; give it a level, not two different tails")


@dataclass(frozen=True)
class HighestDensity(_OwnTails):
    prior: str | Pair

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        return solved.highest_density(sample.posterior(self.prior), tail, upper)

    def signal_end(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Real:
        raise InputError(f"{self.name} takes no background; use a credible interval with equal or chosen tails")


@dataclass(frozen=True)
class Inverted(_OwnTails):
    """From the least to the greatest value that the test with this ordering does not reject."""

    ordering: Ordering

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        return sample.edge_reached(upper) or self._flank(sample, tail, upper, Fraction(0)) / sample.observed[1]

    def holes(self, sample: Observation, tails: Tails, background: Fraction = Fraction(0)) -> list[Ends]:
        if not tails.low:
            return []
        below, above = (list(self._flank(sample, tails.low, upper, background).edges())[1:] for upper in (False, True))
        edges = [Greatest((edge - background, ZERO)) / sample.observed[1] for edge in (*below, *reversed(above))]
        return [Ends(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if high.side(Fraction(0))]

    def _flank(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Flank:
        count, size = sample.observed
        test = MeanTest(self.ordering, int(size) if isinstance(sample, BinomialCounts) else None)
        return Flank(test, count, 1 if upper else -1, 2 * probability_of(tail))


@dataclass(frozen=True)
class FeldmanCousins(Inverted):
    """Counts are ordered with the background in mind. With `falls`, the upper end never rises with the background."""

    falls: bool = True

    def signal_end(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Real:
        flank = self._flank(sample, tail, upper, background)
        if not (upper and self.falls):
            return (flank - background) / sample.observed[1]
        if compare(flank.alpha, HALF) >= 0 or background > MAX_BACKGROUND:
            raise InputError(
                f"{self.name} takes a background of up to 1e6, at a level above 50%; use {self.name}-plain"
            )
        return FallingUpperEnd(flank) / sample.observed[1]

    def _flank(self, sample: Observation, tail: Level, upper: bool, background: Fraction) -> Flank:
        flank = super()._flank(sample, tail, upper, background)
        return replace(flank, test=replace(flank.test, ordering=ByLikelihoodRatio(background)), least=background)


@dataclass(frozen=True)
class AboveBackground(Method):
    """Another method, for the rate of a Poisson signal."""

    method: Method
    background: Fraction

    def check(self, tails: Tails) -> None:
        self.method.check(tails)

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        return self.method.signal_end(sample, tail, upper, self.background)

    def holes(self, sample: Observation, tails: Tails, background: Fraction = Fraction(0)) -> list[Ends]:
        return self.method.holes(sample, tails, self.background)


def above_background(method: Method, sample: Observation, background: Number) -> Method:
    expected = shape(background, "background", zero_allowed=True)
    if expected and sample.name != "poisson":
        raise InputError(f"only a Poisson count has a background, and this one is {sample.name}")
    return AboveBackground(method.name, method, expected) if expected else method


@dataclass(frozen=True)
class Solved(Method):
    rule: Callable[[Observation, Level, bool], Real]

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        return self.rule(sample, tail, upper)


@dataclass(frozen=True)
class Approximation(Method):
    """A formula in the count, the size, z and the end's sign.

    For a count at an edge of the support, `at_edge` may pin the end on that side, or make both ends exact.
    """

    formula: Callable[[Any, Any, Any, Any], Any]
    at_edge: Literal["formula", "pinned", "exact"] = "formula"
    overshoots: bool = False
    _: KW_ONLY
    uses_z: bool = True

    def end(self, sample: Observation, tail: Level, upper: bool) -> Real:
        if self.at_edge != "formula" and (edge := sample.edge_reached(upper)):
            return edge
        if self.at_edge == "exact" and sample.edge_reached(not upper):
            return _exact_end(sample, tail, upper)
        return Formula(self.formula, (*sample.observed, normal_distance(tail), 1 if upper else -1))

    def ends(self, sample: Observation, tails: Tails, clip: bool = True) -> Ends:
        ends = super().ends(sample, tails)
        return clipped(ends, sample.support) if clip and self.overshoots else ends


def clipped(ends: Ends, support: Ends) -> Ends:
    low = ends.low if ends.low is support.low else Greatest((ends.low, support.low))
    return Ends(low, ends.high if support.high in (ends.high, INFINITY) else Least((ends.high, support.high)))


def _exact_end(sample: Observation, tail: Level, upper: bool) -> Real:
    distribution = sample.upper_distribution() if upper else sample.lower_distribution()
    return sample.support[upper] if distribution is None else Quantile(distribution, tail, upper)


_CREDIBLE = (
    Credible("jeffreys", "jeffreys"),
    Credible("jeffreys-pinned", "jeffreys", pinned=True, variant_of="jeffreys"),
    Credible("uniform", "uniform"),
    Credible("uniform-pinned", "uniform", pinned=True, variant_of="uniform"),
)
_SHORTEST = (HighestDensity("jeffreys-hpd", "jeffreys"), HighestDensity("uniform-hpd", "uniform"))
_INVERTED = (
    Inverted("blaker", by_tail),
    Inverted("sterne", by_mass),
    FeldmanCousins("feldman-cousins", ByLikelihoodRatio()),
)
# It differs only above a background, which no table gives.
PLAIN_FELDMAN_COUSINS = FeldmanCousins("feldman-cousins-plain", ByLikelihoodRatio(), falls=False)

# The exact method is first, and the rare ones are last.
METHODS: dict[str, tuple[Method, ...]] = {
    "binomial": (
        ExactMethod("clopper-pearson"),
        Approximation("wilson", normal.binomial_score, "pinned"),
        Approximation("wald", normal.binomial_wald, overshoots=True),
        *_CREDIBLE,
        Approximation("agresti-coull", normal.agresti_coull, overshoots=True),
        Solved("mid-p", solved.mid_p),
        Approximation("wilson-cc", normal.corrected_score, "pinned"),
        Approximation("prop.test", normal.prop_test, "pinned", variant_of="wilson-cc"),
        Approximation("wald-cc", normal.corrected_wald, overshoots=True, rare=True),
        Approximation("logit", normal.logit, "exact", is_monotone=False, rare=True),
        Approximation("plus-four", normal.plus_four, overshoots=True, rare=True),
        ModifiedJeffreys("jeffreys-modified", rare=True, variant_of="jeffreys"),
        Solved("likelihood-ratio", solved.binomial_likelihood, uses_z=True, rare=True),
        Solved(
            "profile-adjusted",
            solved.adjusted_likelihood,
            uses_z=True,
            is_monotone=False,
            rare=True,
            variant_of="likelihood-ratio",
        ),
        Approximation("cloglog", normal.cloglog, "exact", is_monotone=False, rare=True),
        Approximation("probit", normal.probit, "exact", is_monotone=False, rare=True),
        *_SHORTEST,
        *_INVERTED,
    ),
    "poisson": (
        ExactMethod("garwood"),
        Approximation("wald", normal.poisson_wald, overshoots=True),
        Approximation("byar", normal.byar, "pinned", overshoots=True, is_monotone=False),
        Approximation("log-wald", normal.log_wald, "exact", is_monotone=False),
        Approximation("wilson", normal.poisson_score, "pinned"),
        *_CREDIBLE,
        Solved("mid-p", solved.mid_p),
        Solved("likelihood-ratio", solved.poisson_likelihood, uses_z=True, rare=True),
        Approximation("byar-half", normal.byar_half, overshoots=True, is_monotone=False, rare=True),
        *_SHORTEST,
        *_INVERTED,
    ),
    "negative-binomial": (ExactMethod("exact"), *_CREDIBLE, *_SHORTEST),
}
