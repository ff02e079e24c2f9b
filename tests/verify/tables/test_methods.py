"""Each method against scipy, or against its defining equation solved in doubles."""

from math import sqrt

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from verify import check

LEVELS = st.sampled_from([0.8, 0.95, 0.999])
SAMPLES = st.integers(1, 400).flatmap(lambda n: st.tuples(st.sampled_from([0, n]) | st.integers(0, n), st.just(n)))


def ends(**row):
    (result,) = check([row], digits=15)
    assert result.verdict == "filled", result.diagnosis
    return pytest.approx((float(result.low.value), float(result.high.value)), rel=1e-8, abs=1e-11)


def verdict(**row):
    return next(check([row])).verdict


@given(
    SAMPLES, LEVELS, st.sampled_from(["exact", "wilson", "wilsoncc"]), st.sampled_from(["two-sided", "less", "greater"])
)
def test_scipy_names_give_scipy_intervals(sample, level, method, alternative):
    x, n = sample
    expected = stats.binomtest(x, n, alternative=alternative).proportion_ci(level, method)
    assert tuple(expected) == ends(x=x, n=n, level=level, method=method, alternative=alternative)


@given(SAMPLES, LEVELS)
def test_wald_and_agresti_coull(sample, level):
    x, n = sample
    z = stats.norm.isf((1 - level) / 2)
    for method, added in (("normal", 0), ("agresti_coull", z * z)):
        p = (x + added / 2) / (n + added)
        half = z * sqrt(p * (1 - p) / (n + added))
        assert (max(0, p - half), min(1, p + half)) == ends(x=x, n=n, level=level, method=method)


@given(SAMPLES, LEVELS)
def test_binomial_mid_p_counts_half_of_the_observed_probability(sample, level):
    x, n = sample

    def solve(tail):
        return optimize.brentq(lambda p: tail(p) + stats.binom.pmf(x, n, p) / 2 - (1 - level) / 2, 0, 1, xtol=1e-14)

    low = solve(lambda p: stats.binom.sf(x, n, p)) if x else 0
    high = solve(lambda p: stats.binom.cdf(x - 1, n, p)) if x < n else 1
    assert (low, high) == ends(x=x, n=n, level=level, method="mid-p")


@pytest.mark.parametrize("y", [0, 1, 7, 300])
def test_poisson_methods(y):
    z, exposure = stats.norm.isf(0.025), 2.5

    def solve(tail):
        return optimize.brentq(lambda m: tail(m) + stats.poisson.pmf(y, m) / 2 - 0.025, 1e-9, 500, xtol=1e-14)

    means = {
        "exact-c": (stats.gamma.ppf(0.025, y) if y else 0, stats.gamma.isf(0.025, y + 1)),
        "jeff": stats.gamma.interval(0.95, y + 0.5),
        "wald": (max(0, y - z * sqrt(y)), y + z * sqrt(y)),
        "score": [y + z * z / 2 + sign * z * sqrt(y + z * z / 4) for sign in (-1, 1)],
        "midp-c": (solve(lambda m: stats.poisson.sf(y, m)) if y else 0, solve(lambda m: stats.poisson.cdf(y - 1, m))),
    }
    for method, (low, high) in means.items():
        assert (low / exposure, high / exposure) == ends(x=y, exposure=exposure, method=method), method


@pytest.mark.parametrize(
    ("row", "shapes"),
    [
        ({"method": "Jeffreys"}, (3.5, 7.5)),
        ({"method": "uniform"}, (4, 8)),
        ({"method": "haldane"}, (3, 7)),
        ({"method": "Beta(2, 0.1)"}, (5, 7.1)),
        ({"method": "bayesian", "prior": "(0,5; 2)"}, (3.5, 9)),
        ({"prior": (2, 3)}, (5, 10)),
    ],
)
def test_priors(row, shapes):
    assert stats.beta.interval(0.95, *shapes) == ends(x=3, n=10, **row)


def test_a_gamma_prior_has_a_rate():
    assert stats.gamma.interval(0.95, 5, scale=1 / 14) == ends(x=3, exposure=10, method="gamma(2, 4)")


def test_negative_binomial_rows_give_successes_and_trials():
    expected = stats.beta.ppf(0.025, 3, 8), stats.beta.isf(0.025, 3, 7)
    assert expected == ends(x=3, n=10, family="negative binomial", method="exact")


def test_pinning_moves_only_the_end_at_the_edge():
    low, high = stats.beta.interval(0.95, 0.5, 10.5)
    assert (low, high) == ends(x=0, n=10, method="jeffreys")
    for name in ("jeffreys-pinned", "pinned Jeffreys", "astropy:jeffreys"):
        assert (0, high) == ends(x=0, n=10, method=name)
        assert (1 - high, 1) == ends(x=10, n=10, method=name)


def test_flat_may_be_pinned_or_plain():
    rows = [{"x": 0, "n": 10, "method": "flat", "lower": lower, "upper": "0.2849"} for lower in ("0.0000", "0.0023")]
    assert [(row.verdict, row.method) for row in check(rows)] == [("ok", "uniform-pinned"), ("ok", "uniform")]


def test_prop_test_drops_the_correction_at_one_half():
    for x, method in ((5, "wilson"), (4, "wilsoncc")):
        assert tuple(stats.binomtest(x, 10).proportion_ci(method=method)) == ends(x=x, n=10, method="prop.test")


def test_wald_may_be_clipped_or_not():
    verdicts = [verdict(x=1, n=10, method="wald", lower=low, upper="0.286") for low in ("0.000", "-0.086", "-0.068")]
    assert verdicts == ["ok", "ok", "mismatch"]


@pytest.mark.parametrize(
    ("row", "neighbours"),
    [
        ({"x": 1, "n": 1, "method": "exact"}, ("0.02", "0.03")),
        ({"x": 1, "n": 2, "method": "mid-p"}, ("0.02", "0.03")),
        ({"x": 50, "n": 100, "method": "wald", "level": "1 sigma"}, ("0.4", "0.5")),
    ],
)
def test_an_exact_tie_passes_either_way(row, neighbours):
    assert [verdict(lower=lower, **row) for lower in neighbours] == ["ok", "ok"]


@pytest.mark.parametrize("method", ["exact", "wilson", "wilsoncc", "wald", "agresti-coull", "mid-p", "jeffreys"])
@pytest.mark.parametrize("x", [0, 1, 10**18 // 3, 10**18 - 1, 10**18])
def test_the_largest_counts_are_decided(method, x):
    (result,) = check([{"x": x, "n": 10**18, "method": method}])
    assert result.verdict == "filled"
    assert result.low.value <= result.high.value
    assert float(result.high.value) == pytest.approx(x / 10**18, abs=1e-8)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"n": 10, "method": "binom_test"}, "method is"),
        ({"n": 10, "method": "modified wilson"}, "method is"),
        ({"n": 10, "method": "gamma(1, 1)"}, "a binomial prior"),
        ({"n": 10, "method": "haldane"}, "improper"),
        ({"exposure": 10, "method": "agresti-coull"}, "the poisson methods"),
    ],
)
def test_a_method_that_does_not_apply_is_invalid(row, reason):
    (result,) = check([{"x": 0, **row}])
    assert result.verdict == "invalid"
    assert reason in result.diagnosis


def test_long_numbers_are_held_to_every_digit():
    context = mpmath.MPContext()
    context.dps = 80
    z = context.sqrt(2) * context.erfinv(context.mpf("0.95"))

    def mid_tail(p):
        return (1 - p) ** 10 + 10 * p * (1 - p) ** 9 + 45 * p**2 * (1 - p) ** 8 / 2

    truths = {
        "wilson": context.findroot(lambda p: 10 * p - 2 - z * context.sqrt(10 * p * (1 - p)), 0.5),
        "mid-p": context.findroot(lambda p: 40 * mid_tail(p) - 1, 0.5),
    }
    for method, truth in truths.items():
        right, wrong = (context.nstr(truth + error, 50, strip_zeros=False) for error in (0, context.mpf("1e-50")))
        assert [verdict(x=2, n=10, method=method, upper=upper) for upper in (right, wrong)] == ["ok", "mismatch"]
