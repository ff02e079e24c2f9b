"""Enclose the odds at which a tail has a given level (docs/method.md, "Quantiles")."""

import math

from flint import arb

from verify.certified.last_step import odds_factor
from verify.certified.levels import Level, level_ball, rough_log
from verify.certified.odds import BITS_PER_GAMMA_GUARD, OddsDistribution
from verify.certified.precision import NOT_A_NUMBER, magnitude, working_precision
from verify.certified.seeds import cubic_seed_bits, rough_offset, search
from verify.certified.tails import GUARD_BITS, plan_for, tail_ball

# A seed keeps this many bits past the width of the distribution: short enough for one-word arithmetic in the series.
SEED_BITS = 38
# Precision for the slow search, which needs a double's worth.
SEARCH_BITS = 64
# The log of a level, or of a shape, is below 2**13 in size.
LOG_GUARD_BITS = 16
# A tail ratio below this loses no more bits than the first try allows for.
EXPECTED_RATIO_BITS = 5


def odds_ball(distribution: OddsDistribution, level: Level, upper: bool, bits: int) -> arb:
    """The odds whose lower or upper tail is `level`, which is above 0 and at most 1/2."""
    bits = max(bits, SEED_BITS)  # with fewer, rounding would swamp the short step from the seed
    offset = rough_offset(*distribution.rough_shapes(), rough_log(level), upper, cubic_seed_bits(bits))
    if offset is not None:
        odds = odds_near(distribution, level, upper, _point_at(distribution, offset), bits)
        if odds.is_finite():
            return odds
    return _extreme_odds(distribution, level, upper, bits)


def odds_near(distribution: OddsDistribution, level: Level, upper: bool, seed: tuple[int, int], bits: int) -> arb:
    """Evaluate the tail once, at the seed, and solve from there; NaN if the seed is too far off."""
    plan = plan_for(distribution.local_density(*seed), bits)
    guard_bits = GUARD_BITS + bits // BITS_PER_GAMMA_GUARD + distribution.density_guard_bits(*seed)
    ratio_bits = EXPECTED_RATIO_BITS
    for _ in range(2):
        working_bits = bits + ratio_bits + guard_bits
        with working_precision(working_bits):
            wanted = level_ball(level, working_bits)
            wanted_ratio = (wanted if plan.is_upper == upper else 1 - wanted) / distribution.density(*seed)
            # The odds' relative error is the ratio's absolute error, so a large ratio needs more bits.
            size = magnitude(wanted_ratio) if wanted_ratio.is_finite() else working_bits
            if size <= ratio_bits:
                area = plan.tail_ratio(max(bits + size, SEED_BITS) + 2) - wanted_ratio
                kept = odds_factor(plan.local, area, bits + 2 + max(SEED_BITS - size - bits, 0))
                odds = arb(seed[0]) / seed[1]
                return odds / kept if plan.is_upper else odds * kept
        ratio_bits = min(size, 2 * bits + distribution.tiny_shape_bits() + SEARCH_BITS) + 1
    return NOT_A_NUMBER


def power_law_root(distribution: OddsDistribution, tail: arb, upper: bool) -> tuple[arb, arb] | None:
    """(log v, e): the odds with this tail (for the upper, their reciprocal) are >= v; if e <= 1/4, <= v (1 + 2e)."""
    power_law = distribution.power_law(upper)
    if power_law is None:
        return None
    shape, normaliser, curvature = power_law
    logarithm = (tail * shape * normaliser).log() / shape
    return logarithm, curvature * logarithm.exp()


def _extreme_odds(distribution: OddsDistribution, level: Level, upper: bool, bits: int) -> arb:
    """For tiny shapes and enormous exponents, where doubles fail."""
    above, below = distribution.mode()
    working_bits = (
        bits + distribution.tiny_shape_bits() + distribution.density_guard_bits(above, below) + LOG_GUARD_BITS
    )
    log_mode = math.log(above) - math.log(below)
    # Chernoff's bound on a Gamma quantile; a Beta has a power law at each end, which replaces it.
    ends = [-math.inf, math.log(2 * (distribution.rough_shapes()[0] - rough_log(level))) - log_mode]
    start = None
    with working_precision(working_bits):
        wanted = level_ball(level, working_bits)
        for is_upper in (False, True):
            root = power_law_root(distribution, wanted if is_upper == upper else 1 - wanted, is_upper)
            if root is None:
                continue
            logarithm, excess = root
            if excess < 0.25 and magnitude(excess) < -bits:
                odds = logarithm.exp() * arb(1, 2 * excess)
                return 1 / odds if is_upper else odds
            ends[is_upper] = float(-logarithm if is_upper else logarithm) - log_mode
            if excess < 0.25:
                start = ends[is_upper]
    if not all(map(math.isfinite, ends)):
        return NOT_A_NUMBER
    offset = _search_in_balls(
        distribution, level, upper, sum(ends) / 2 if start is None else start, ends[0] - 1, ends[1] + 1
    )
    return (
        NOT_A_NUMBER if offset is None else odds_near(distribution, level, upper, _point_at(distribution, offset), bits)
    )


def _search_in_balls(
    distribution: OddsDistribution, level: Level, upper: bool, start: float, low: float, high: float
) -> float | None:
    most_bits = SEARCH_BITS + distribution.tiny_shape_bits()

    def probe(offset: float) -> tuple[float, float, float, float]:
        point = _point_at(distribution, offset)
        slope, spread = distribution.local_density(*point).slope_and_spread()
        working_bits = most_bits + distribution.density_guard_bits(*point)
        with working_precision(working_bits):
            wanted, density = level_ball(level, working_bits), distribution.density(*point)
            # Where the density is far below the level, the tail barely moves, and needs more bits to steer by.
            tail = tail_ball(
                distribution, *point, upper, min(SEARCH_BITS + max(magnitude(wanted / density), 0), most_bits)
            )
            hazard = density / (-tail if upper else tail)
            step = (wanted / tail).log() / hazard
        return float(step), float(hazard), slope, spread * spread

    return search(probe, start, low, high)


def _point_at(distribution: OddsDistribution, offset: float) -> tuple[int, int]:
    """A short point whose log-odds are about `offset` from the mode."""
    above, below = distribution.mode()
    if abs(offset) < 1:
        excess, whole = math.expm1(offset).as_integer_ratio()
        above, below = above * (whole + excess), below * whole
    else:
        doublings, rest = divmod(offset / math.log(2), 1)
        factor, whole = (2**rest).as_integer_ratio()
        above, below = above * factor << max(int(doublings), 0), below * whole << max(-int(doublings), 0)
    return distribution.shortened(above, below, SEED_BITS + distribution.width_bits())
