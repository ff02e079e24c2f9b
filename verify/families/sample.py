"""What a user may ask of a sample of any family."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from verify.certified.inputs import Number, digit_count
from verify.certified.levels import Sigma
from verify.certified.value import certify
from verify.families.extra import extra_observations
from verify.families.methods.catalog import above_background
from verify.families.methods.names import method_called
from verify.families.observation import Observation, Pair, Prior
from verify.families.results import Containment, Estimates, ExtraObservations, Interval, mean, mode
from verify.families.tails import Alpha, read_tails

__all__ = ["Pair", "Prior", "Sample"]


class Sample(Observation):
    """An observed count, with its certified intervals and estimates."""

    def exact(self, *, alpha: Alpha | None = None, level: Number | Sigma | None = None, digits: int = 30) -> Interval:
        """The exact confidence interval (Clopper-Pearson, Garwood), at 95% unless `alpha` or `level` is given."""
        return self.exact_ends(read_tails(alpha, level)).certify(digit_count(digits))

    def credible(
        self, prior: Prior, *, alpha: Alpha | None = None, level: Number | Sigma | None = None, digits: int = 30
    ) -> Interval:
        """The interval between two quantiles of the posterior. Its ends are never pinned to an edge."""
        return self.credible_ends(prior, read_tails(alpha, level)).certify(digit_count(digits))

    def interval(
        self,
        method: str = "exact",
        *,
        prior: Prior | None = None,
        background: Number = 0,
        alpha: Alpha | None = None,
        level: Number | Sigma | None = None,
        digits: int = 30,
    ) -> Interval:
        """The interval by any named method, such as "wilson". Only "hpd" and "credible" take a prior.

        With a `background`, an expected count, it is for the rate of a Poisson signal above that.
        """
        chosen = method_called(method, self.name, None if prior is None else self.read_prior(prior))
        ends = above_background(chosen, self, background).ends(self, read_tails(alpha, level))
        return ends.certify(digit_count(digits))

    def holes(
        self,
        method: str,
        *,
        background: Number = 0,
        alpha: Alpha | None = None,
        level: Number | Sigma | None = None,
        digits: int = 30,
    ) -> list[Interval]:
        """The stretches within an interval, such as Blaker's, that its own test rejects."""
        chosen, tails = above_background(method_called(method, self.name), self, background), read_tails(alpha, level)
        chosen.check(tails)
        return [hole.certify(digit_count(digits)) for hole in chosen.holes(self, tails)]

    def equations(
        self, prior: Prior | None = None, *, alpha: Alpha | None = None, level: Number | Sigma | None = None
    ) -> tuple[Any, Any]:
        """The sympy equations of the lower and the upper end: sums for the exact interval, integrals for a prior's."""
        from verify.families.equations import end_equations  # sympy is slow to load

        return end_equations(self, prior, read_tails(alpha, level))

    def estimates(self, prior: Prior, *, digits: int = 30) -> Estimates:
        """The maximum likelihood estimate, and the posterior's mean, mode and median."""
        posterior = self.posterior(prior)
        median = certify(posterior.quantile(Fraction(1, 2)), digit_count(digits))
        return Estimates(self.mle, mean(posterior), mode(posterior), median)

    def containment(
        self, prior: Prior, *, alpha: Alpha | None = None, level: Number | Sigma | None = None
    ) -> Containment:
        """Where each credible end lies in the exact interval, by comparing certified numbers."""
        tails = read_tails(alpha, level)
        return self.credible_ends(prior, tails).within(self.exact_ends(tails))

    def extra_observations(
        self,
        prior: Prior,
        *,
        alpha: Alpha | None = None,
        level: Number | Sigma | None = None,
        match: str = "low",
        digits: int = 30,
    ) -> ExtraObservations:
        """How many more observations, at the same estimate, bring the exact interval to the credible one.

        `match` is "low", "high" or "width". Raises NoSolution, with the reason, if no sample size does.
        """
        return extra_observations(self, prior, read_tails(alpha, level), match, digit_count(digits))
