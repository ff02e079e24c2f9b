from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from verify import Binomial, InputError, Poisson, Sigma
from verify.certified.real import ZERO
from verify.certified.value import certify
from verify.families import read_tails
from verify.families.coverage import coverage, coverage_at, lowest_coverage, worst_case
from verify.families.means import MeanCoverage, mean_width
from verify.families.methods.catalog import METHODS, Inverted, Method
from verify.families.methods.names import method_called
from verify.families.pieces import Procedure
from verify.families.region import largest_contained_r


@given(st.integers(1, 12), st.integers(0, 97), st.sampled_from([None, "jeffreys", (3, 1)]))
def test_coverage_is_the_sum_over_the_counts_whose_interval_holds_p(n, numerator, prior):
    p, total = Fraction(numerator, 97), 0
    for x in range(n + 1):
        low, high = Binomial(x, n).credible(prior) if prior else Binomial(x, n).exact()
        total += comb(n, x) * p**x * (1 - p) ** (n - x) * (low <= p <= high)
    assert abs(Fraction(str(coverage(n, p, prior=prior))) - total) < Fraction("1e-30")


@pytest.mark.parametrize(
    ("options", "lowest"),
    [
        ({}, "0.961021"),
        ({"prior": "uniform"}, "0"),
        ({"prior": "jeffreys"}, "0"),
        ({"prior": "uniform", "pinned": True}, "0.793772"),
        ({"prior": "jeffreys", "pinned": True}, "0.868057"),
    ],
)
def test_lowest_coverage_at_ten_trials(options, lowest):
    assert str(lowest_coverage(10, digits=6, **options)) == lowest


@pytest.mark.parametrize(("n", "below", "above"), [(1, 0.1, 0.2), (7, 0.01, 0.09), (23, 0, 0.05), (30, 0.2, 0.2)])
def test_lowest_coverage_agrees_with_a_scan_beside_every_end(n, below, above):
    x = np.arange(n + 1)
    lows = np.nan_to_num(stats.beta.ppf(below, x, n - x + 1), nan=0)
    highs = np.nan_to_num(stats.beta.isf(above, x + 1, n - x), nan=1)
    points = [p for p in np.concatenate([lows - 1e-12, highs + 1e-12]) if 0 < p < 1]
    scanned = min(stats.binom.pmf(x, n, p)[(lows <= p) & (p <= highs)].sum() for p in points)
    assert float(lowest_coverage(n, alpha=(below, above), digits=12)) == pytest.approx(scanned, abs=1e-9)


@pytest.mark.parametrize(
    "method",
    [
        pytest.param(one.name, marks=[pytest.mark.thorough] if isinstance(one, Inverted) else [])
        for one in METHODS["binomial"]
    ],
)
@pytest.mark.parametrize(("n", "alpha"), [(6, "0.05"), (9, "1e-4")])
def test_each_method_agrees_with_a_scan(method, n, alpha):
    x = np.arange(n + 1)
    lows, highs = np.array([Binomial(k, n).interval(method, alpha=alpha, digits=17) for k in x], dtype=float).T

    def scan(points):
        p = np.array(points)[:, None]
        return (stats.binom.pmf(x, n, p) * ((lows <= p) & (p <= highs))).sum(axis=1)

    lowest, where = map(float, worst_case(Procedure(method_called(method, "binomial"), read_tails(alpha), n), 12))
    beside = np.concatenate([lows * (1 - 1e-14), highs * (1 + 1e-14), np.linspace(0, 1, 2001), [1e-200, 1 - 1e-16]])
    assert lowest == pytest.approx(scan(beside[(beside > 0) & (beside < 1)]).min(), abs=1e-9)
    around = np.clip([where * (1 - 1e-14), where * (1 + 1e-14)], 1e-200, 1 - 1e-16)
    assert lowest == pytest.approx(scan(around).min(), abs=1e-9)
    points = [0, 0.003, 0.4, 1]
    found = [coverage(n, p, method=method, alpha=alpha) for p in points]
    assert found == pytest.approx(scan(points).tolist(), abs=1e-12)


@dataclass(frozen=True)
class Gapped(Method):
    """Every interval is everything, but that of the listed counts is the point 0."""

    missing: tuple

    def end(self, sample, tail, upper):
        return sample.support.high if upper and sample.observed[0] not in self.missing else ZERO


@pytest.mark.parametrize("missing", [(1,), (3, 4), (2, 7), (1, 5, 8), (2, 4, 6)])
def test_the_lowest_coverage_may_lie_inside_a_piece(missing):
    def covered(p):
        return 1 - stats.binom.pmf(missing, 10, np.atleast_1d(p)[:, None]).sum(axis=1)

    grid = np.linspace(0, 1, 20_001)
    lowest, where = map(float, worst_case(Procedure(Gapped("gapped", missing), read_tails(), 10), 12))
    assert (lowest, where) == pytest.approx((covered(grid).min(), grid[covered(grid).argmin()]), abs=1e-4)
    assert lowest == pytest.approx(covered(where)[0], abs=1e-13)


@pytest.mark.parametrize(
    ("trials", "method", "alpha"),
    [
        (7, "wilson", 0.05),
        (1, "wald", 0.05),
        (None, "exact", 0.05),
        (None, "log-wald", 1e-4),
        (None, "gamma(2, 0.5)", (0, 0.1)),
        (None, "wald", (0.1, 0)),
    ],
)
def test_the_lowest_and_the_means_agree_with_a_scan(trials, method, alpha):
    low, high = (Fraction(1, 2), Fraction(12)) if trials is None else (Fraction(0), Fraction(1))
    chosen = method_called(method, "binomial" if trials else "poisson")
    procedure, x = Procedure(chosen, read_tails(alpha), trials, low, high), np.arange((trials or 70) + 1)
    samples = [Binomial(k, trials) if trials else Poisson(k) for k in x]
    lows, highs = np.array([sample.interval(method, alpha=alpha, digits=17) for sample in samples], float).T
    edges = np.unique(np.clip([*lows, *highs, *np.linspace(0, 12, 200)], float(low), float(high)))
    nodes, weights = np.polynomial.legendre.leggauss(6)

    def masses(points):
        return stats.binom.pmf(x, trials, points[:, None]) if trials else stats.poisson.pmf(x, points[:, None])

    def covered(points):
        return (masses(points) * ((lows <= points[:, None]) & (points[:, None] <= highs))).sum(axis=1)

    points = (edges[:-1, None] + np.diff(edges)[:, None] * (1 + nodes) / 2).ravel()
    shares = (np.diff(edges)[:, None] * weights / 2).ravel() / float(high - low)
    assert float(certify(MeanCoverage(procedure), 12)) == pytest.approx(shares @ covered(points), abs=1e-12)
    assert float(certify(mean_width(procedure), 12)) == pytest.approx(shares @ masses(points) @ (highs - lows))
    beside = np.concatenate([edges[1:] - 1e-12, edges[:-1] + 1e-12])
    assert float(worst_case(procedure, 12).lowest) == pytest.approx(covered(beside).min(), abs=1e-9)
    assert float(certify(coverage_at(procedure, high / 4), 12)) == pytest.approx(
        covered(np.array([float(high) / 4]))[0]
    )


@pytest.mark.thorough
@pytest.mark.parametrize("method", METHODS["poisson"], ids=lambda method: method.name)
def test_a_large_poisson_count_has_its_ends_within_a_factor_of_two(method):
    for alpha in "0.98", "1e-9":
        procedure = Procedure(method, read_tails(alpha), None)
        low, high = procedure.ends(count := procedure.first_regular)
        assert low.side(Fraction(count, 2)) == 1 == -high.side(Fraction(2 * count))


def test_a_poisson_coverage_may_be_lowest_inside_a_piece():
    lowest, where = worst_case(Procedure(Gapped("gapped", (1,)), read_tails(), None, Fraction(0), Fraction(1, 2)), 9)
    assert (float(lowest), where) == (pytest.approx(1 - 0.5 * np.exp(-0.5)), 0.5)
    lowest, where = worst_case(Procedure(Gapped("gapped", (3,)), read_tails(), None, Fraction(0), Fraction(5)), 9)
    assert (float(lowest), float(where)) == pytest.approx((1 - stats.poisson.pmf(3, 3), 3))


def test_an_end_too_small_to_write_out():
    assert 0.99 < lowest_coverage(8, method="cloglog", alpha="1e-100", digits=5) < 1


def test_brown_cai_and_dasgupta():
    assert str(lowest_coverage(50, method="wilson", digits=3)) == "0.838"


def test_a_lowest_coverage_that_is_a_fraction_ties():
    assert lowest_coverage(10, alpha=(0, 0.05)) == lowest_coverage(300, alpha=(0.05, 0)) == 0.95
    assert lowest_coverage(10, alpha=(0, 0.05)) >= 0.95
    assert str(lowest_coverage(1, digits=2)) == "0.98"
    # These are lowest beside a rational root, 1/20, and a rational surd, 1/2.
    assert lowest_coverage(1, method="mid-p") == 0.95
    assert lowest_coverage(1, method="wilson", alpha=Sigma(1)) == 0.5


def test_coverage_of_a_huge_sample_is_just_above_the_level():
    assert 0.95 < coverage(10**12, 0.3, digits=10) < 0.950001


def test_refusals():
    with pytest.raises(InputError, match="improper"):
        coverage(10, 0.5, prior="haldane")
    with pytest.raises(InputError, match="up to 10,000 trials"):
        lowest_coverage(10_001)
    with pytest.raises(InputError, match="coverage of logit is computed for up to"):
        coverage(10_001, 0.5, method="logit")
    with pytest.raises(InputError, match="can be pinned"):
        coverage(10, 0.5, method="wald", pinned=True)


def test_the_edge_of_the_region_parts_contained_priors_from_the_rest():
    edge = largest_contained_r(10, Fraction(1), read_tails(), Fraction(8))
    for r, holds in [(edge, True), (edge + Fraction("1e-7"), False)]:
        assert all(Binomial(x, 10).containment((r, 1)).holds for x in range(11)) == holds
