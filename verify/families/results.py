"""What a sample's methods return."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from typing import Literal, NamedTuple

from verify.certified.distributions import Beta, Gamma
from verify.certified.inputs import fields_repr
from verify.certified.real import Real, separation
from verify.certified.value import Certified, certify

Position = Literal["inside", "equal", "outside"]

_POSITIONS: dict[int, Position] = {1: "inside", 0: "equal", -1: "outside"}


class Interval(NamedTuple):
    """Two certified ends."""

    low: Certified
    high: Certified

    def _repr_html_(self) -> str:
        return str(import_module("verify.report.notebook").interval_html(self))


class Ends(NamedTuple):
    """The ends of an interval as recipes: nothing is computed until it is needed."""

    low: Real
    high: Real

    def times(self, scale: Fraction) -> Ends:
        return self if scale == 1 else Ends(self.low * scale, self.high * scale)

    def certify(self, digits: int) -> Interval:
        return Interval(certify(self.low, digits), certify(self.high, digits))

    def within(self, outer: Ends) -> Containment:
        """Where these ends lie in another interval."""
        (low, low_gap), (high, high_gap) = separation(self.low, outer.low), separation(outer.high, self.high)
        return Containment(_POSITIONS[low], _POSITIONS[high], min(low_gap, high_gap))


@dataclass(frozen=True)
class Containment:
    """Where each end of the credible interval lies in the exact interval."""

    low: Position
    high: Position
    # Roughly log10 of the smaller relative gap between ends that differ. It guides a search, and is not certified.
    closeness: float = field(default=0.0, compare=False, repr=False)

    @property
    def holds(self) -> bool:
        return self.low != "outside" and self.high != "outside"

    def __bool__(self) -> bool:
        # Otherwise `if sample.containment(prior):` would always pass.
        return self.holds


@dataclass(frozen=True)
class Estimates:
    """The maximum likelihood estimate, and three summaries of the posterior. `mode` is None if it is not unique."""

    mle: Fraction
    mean: Fraction
    mode: Fraction | None
    median: Certified

    def __repr__(self) -> str:
        return fields_repr("Estimates", **vars(self))


@dataclass(frozen=True)
class ExtraObservations:
    """How much larger a sample must be for its exact interval to match a credible one.

    `whole` is the best match among the sizes that keep the count whole, and None if the smallest such step
    exceeds `real`.
    """

    real: Certified
    whole: int | None


def mean(distribution: Beta | Gamma) -> Fraction:
    if isinstance(distribution, Gamma):
        return distribution.shape / distribution.rate
    return distribution.a / (distribution.a + distribution.b)


def mode(distribution: Beta | Gamma) -> Fraction | None:
    """Where the density is highest; None if it is flat, or unbounded at both ends."""
    if isinstance(distribution, Gamma):
        return max(distribution.shape - 1, Fraction(0)) / distribution.rate
    a, b = distribution.a, distribution.b
    if a > 1 and b > 1:
        return (a - 1) / (a + b - 2)
    if (a < 1 and b < 1) or a == b:
        return None
    return Fraction(0 if a < b else 1)
