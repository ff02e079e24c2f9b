"""The ends that solve an equation: mid-p, likelihood ratio and highest density. Each tail is above 0 and below 1/2."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb

from verify.certified.arithmetic import Defined, exp, formula, log
from verify.certified.distributions import Beta, Gamma
from verify.certified.errors import Undecided
from verify.certified.levels import Level, rough_log
from verify.certified.odds import BetaOdds, GammaOdds
from verify.certified.precision import ball, bounds, working_precision
from verify.certified.real import ONE, ZERO, Exact, Real
from verify.certified.roots import GUARD_BITS, Crossing
from verify.certified.secant import rough_root
from verify.certified.seeds import rough_offset
from verify.families.methods import normal
from verify.families.methods.quantiles import Quantile, tail_at
from verify.families.observation import HALF, BinomialCounts, Observation
from verify.families.results import mode
from verify.families.tails import normal_distance, probability_of


def mid_p(sample: Observation, tail: Level, upper: bool) -> Real:
    """Half the probability of the observed count goes into each tail."""
    if edge := sample.edge_reached(upper):
        return edge
    guess = Quantile(sample.posterior("jeffreys"), tail, upper)
    exact = sample.upper_distribution() if upper else sample.lower_distribution()
    return Crossing(_mid_p_excess, (sample, exact, probability_of(tail), upper), guess, 0, sample.support.high.exact)


def _mid_p_excess(sample: Observation, exact: Beta | Gamma, level: Real, upper: bool, point: Fraction) -> Real:
    return formula(_log_sum_over, -1 if upper else 1, level, exact.tail(point, upper), _LessHalf(sample, point))


@dataclass(frozen=True, slots=True)
class _LessHalf(Real):
    """Minus half the probability of the observed count."""

    sample: Observation
    point: Fraction

    def ball(self, bits: int) -> arb:
        count, size = self.sample.observed
        # The logarithms within it are as large as the counts, and cancel.
        with working_precision(bits + int(size if isinstance(self.sample, BinomialCounts) else count).bit_length()):
            if isinstance(self.sample, BinomialCounts):
                n = self.sample.trials
                return -arb.bin_uiui(n, count) * ball(self.point) ** count * ball(1 - self.point) ** (n - count) / 2
            mean = ball(size * self.point)
            return -(mean**count) * (-mean).exp() / arb.fac_ui(count) / 2

    def rational(self) -> Fraction | None:
        first, second = self.sample.lower_distribution(), self.sample.upper_distribution()
        at_least = ONE if first is None else first.tail(self.point)
        return ((ZERO if second is None else second.tail(self.point)) / 2 - at_least / 2).rational()


def _log_sum_over(sign: Any, level: Any, first: Any, second: Any) -> Any:
    """In logarithms a tail is nearly straight, which suits the secant."""
    return sign * log((first + second) / level)


def binomial_likelihood(sample: Observation, tail: Level, upper: bool) -> Real:
    """Where the log likelihood has fallen by z**2 / 2."""
    (x, n), z, sign = sample.observed, normal_distance(tail), 1 if upper else -1
    if x in (0, n):
        root = exp(-z * z / (2 * n))
        return sample.edge_reached(upper) or (1 - root if upper else root)
    return _likelihood_end(x, n, z, sign)


def adjusted_likelihood(sample: Observation, tail: Level, upper: bool) -> Real:
    """R's binom.profile adds half a success and half a failure to a count at an edge."""
    x, n = sample.observed
    if x in (0, n):
        return sample.edge_reached(upper) or _likelihood_end(x + HALF, n + 1, normal_distance(tail), 1 if upper else -1)
    return binomial_likelihood(sample, tail, upper)


def _likelihood_end(x: Fraction | int, n: Fraction | int, z: Real, sign: int) -> Real:
    guess, estimate = formula(normal.binomial_score, x, n, z, sign), Fraction(x, n)
    return Crossing(formula, (_binomial_fall, x, n, z, sign), guess, *((estimate, 1) if sign > 0 else (0, estimate)))


def poisson_likelihood(sample: Observation, tail: Level, upper: bool) -> Real:
    (y, exposure), z, sign = sample.observed, normal_distance(tail), 1 if upper else -1
    if y == 0:
        return z * z / (2 * exposure) if upper else ZERO
    guess = formula(normal.poisson_score, y, exposure, z, sign)
    stretch = (sample.mle, None) if upper else (0, sample.mle)
    return Crossing(formula, (_poisson_fall, y, exposure, z, sign), guess, *stretch)


def _binomial_fall(x: Any, n: Any, z: Any, sign: Any, p: Any) -> Any:
    return sign * (x * log(x / (n * p)) + (n - x) * log((n - x) / (n * (1 - p))) - z * z / 2)


def _poisson_fall(y: Any, exposure: Any, z: Any, sign: Any, rate: Any) -> Any:
    return sign * (y * log(y / (exposure * rate)) + exposure * rate - y - z * z / 2)


def highest_density(posterior: Beta | Gamma, tail: Level, upper: bool) -> Real:
    """An end of the shortest interval that leaves out twice the tail.

    No posterior here is U-shaped, as a count makes one of its shapes at least 1. A flat one gets the central interval.
    """
    peak, top = mode(posterior), posterior.quantile(Fraction(0), upper=True)
    if peak is None or (isinstance(posterior, Beta) and posterior.a == posterior.b):
        return Quantile(posterior, tail, upper)
    if peak == (top.exact if upper else 0):
        return top if upper else ZERO
    level, guess = 2 * probability_of(tail), _RoughEnd(posterior, tail, upper)
    if peak == (0 if upper else top.exact) and level.exact is not None:
        return Quantile(posterior, level.exact, upper)
    return _ShortestEnd(_left_out, (posterior, peak, level, upper), guess, *_flank(posterior, peak, upper))


class _ShortestEnd(Crossing):
    """An end of the shortest interval.

    One evaluation of its equation compares it with a number. Its digits come from solving for both ends together.
    """

    def ball(self, bits: int) -> arb:
        posterior, _, level, upper = self.arguments
        both = None if level.exact is None else _shortest_ends(posterior, level.exact, bits)
        return both[upper] if both else super().ball(bits)


@lru_cache(maxsize=1)
def _shortest_ends(posterior: Beta | Gamma, level: Fraction, bits: int) -> list[arb] | None:
    """The unknown is the ratio of the lower tail to the upper. Both ends rise with it."""
    if not (rough := _rough_split(*_odds_of(posterior).rough_shapes(), rough_log(level))):
        return None
    try:
        ratio = Crossing(_density_gap, (posterior, level), Exact(Fraction(math.exp(rough.log_ratio)))).ball(bits)
    except Undecided:
        return None
    least, most = (_ends_at(posterior, level, bound) for bound in bounds(ratio))
    with working_precision(bits + GUARD_BITS):
        return [first.ball(bits).union(last.ball(bits)) for first, last in zip(least, most, strict=True)]


def _ends_at(posterior: Beta | Gamma, level: Fraction, ratio: Fraction) -> tuple[Real, Real]:
    above = level / (1 + ratio)
    return posterior.quantile(level - above), posterior.quantile(above, upper=True)


def _density_gap(posterior: Beta | Gamma, level: Fraction, ratio: Fraction) -> Real:
    """The log density at the lower end, less that at the upper. The density rises and then falls, so it is 0 once."""
    return formula(*_fall_of(posterior), 1, *_ends_at(posterior, level, ratio))


@dataclass(frozen=True, slots=True)
class _RoughEnd(Defined):
    """A guess at an end of the shortest interval: from doubles, or else the central interval's."""

    posterior: Beta | Gamma
    tail: Level
    upper: bool

    def definition(self) -> Real:
        posterior, odds = self.posterior, _odds_of(self.posterior)
        if not (rough := _rough_split(*odds.rough_shapes(), rough_log(self.tail) + math.log(2))):
            return Quantile(posterior, self.tail, self.upper)
        end = Fraction(*odds.mode()) * Fraction(math.exp(rough.offsets[self.upper]))
        return Exact(end / (1 + end if isinstance(posterior, Beta) else posterior.rate))


def _odds_of(posterior: Beta | Gamma) -> BetaOdds | GammaOdds:
    return BetaOdds(posterior.a, posterior.b) if isinstance(posterior, Beta) else GammaOdds(posterior.shape)


class _Split(NamedTuple):
    log_ratio: float  # Of the lower tail to the upper.
    offsets: list[float]  # Of both ends, from the mode of the log-odds.


@lru_cache(maxsize=1)
def _rough_split(a: float, b: float, log_level: float) -> _Split | None:
    def ends(split: float) -> list[float]:
        found = [rough_offset(a, b, log_level - math.log1p(math.exp(s * split)), s > 0) for s in (-1, 1)]
        return [math.nan if offset is None else offset for offset in found]

    def rise(split: float) -> float:
        low, high = ((a - 1) * end - (a + b - 2) * math.log1p(math.expm1(end) * a / (a + b)) for end in ends(split))
        return low - high

    split = rough_root(rise, 0)
    return _Split(split, offsets) if split is not None and math.isfinite(sum(offsets := ends(split))) else None


def _left_out(posterior: Beta | Gamma, peak: Fraction, level: Real, upper: bool, point: Fraction) -> Real:
    """A number with the sign, for a lower end, of P(density < density at `point`) less the level.

    That probability rises as the point moves towards the peak.
    """
    (low, high), sign = _flank(posterior, peak, not upper), -1 if upper else 1
    beyond: Real = ZERO
    if low != high:
        twin = Crossing(formula, (*_fall_of(posterior), sign, point), Exact(peak * peak / point), low, high)
        beyond = tail_at(posterior, twin, not upper)
    return formula(_log_sum_over, sign, level, posterior.tail(point, upper), beyond)


def _flank(posterior: Beta | Gamma, peak: Fraction, upper: bool) -> tuple[Fraction, Fraction | None]:
    return (peak, posterior.quantile(Fraction(0), upper=True).exact) if upper else (Fraction(0), peak)


def _fall_of(posterior: Beta | Gamma) -> tuple[Callable[..., Any], Fraction, Fraction]:
    """The formula for a fall in its log density, and that formula's first two arguments."""
    if isinstance(posterior, Beta):
        return _beta_fall, posterior.a, posterior.b
    return _gamma_fall, posterior.shape, posterior.rate


def _beta_fall(a: Any, b: Any, sign: Any, point: Any, twin: Any) -> Any:
    return sign * ((a - 1) * log(point / twin) + (b - 1) * log((1 - point) / (1 - twin)))


def _gamma_fall(shape: Any, rate: Any, sign: Any, point: Any, twin: Any) -> Any:
    return sign * ((shape - 1) * log(point / twin) + rate * (twin - point))
