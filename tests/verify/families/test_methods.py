"""Each method for one sample, against its definition."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.verify.certified.oracles import mp, real
from tests.verify.families.oracles import binomial_lower, positive_root, x_log, z_for
from verify import Beta, Binomial, InputError, NegativeBinomial, Poisson, Sigma
from verify.certified.precision import bounds
from verify.certified.real import Infinity, compare
from verify.families import Tails, read_tails
from verify.families.methods.catalog import METHODS, Approximation, Inverted
from verify.families.methods.names import method_named_in, methods_called

COUNTS = st.integers(1, 25).flatmap(
    lambda n: st.tuples(st.sampled_from([0, 1, n - 1, n]) | st.integers(0, n), st.just(n))
)
TAILS = st.sampled_from([Fraction(1, 40), Fraction(1, 1000), Fraction(3, 10)])
MIRRORED = ["wald-cc", "plus-four", "logit", "probit", "jeffreys-modified", "wilson", "wilson-cc", "likelihood-ratio"]
EVERY = [(family, method) for family, methods in METHODS.items() for method in methods]
FEW = settings(max_examples=settings().max_examples // 10)


def assert_close(interval, expected):
    for end, truth in zip(interval, expected, strict=True):
        assert abs(mp.mpf(end.value) - truth) <= 1e-19 * (1 + truth)


@pytest.mark.parametrize("method", [*MIRRORED, "mid-p", "wald", "agresti-coull", "prop.test"])
@FEW
@given(COUNTS, TAILS, TAILS)
def test_binomial_methods(method, counts, below, above):
    x, n = counts
    expected = binomial_lower(method, x, n, real(below)), 1 - binomial_lower(method, n - x, n, real(above))
    assert_close(Binomial(x, n).interval(method, alpha=(below, above)), expected)


@given(COUNTS, TAILS)
def test_cloglog(counts, tail):
    x, n = counts
    interval, p = Binomial(x, n).interval("cloglog", alpha=2 * tail), mp.mpf(x) / n
    if x in (0, n):
        assert interval == Binomial(x, n).exact(alpha=2 * tail)
        return
    reach = z_for(real(tail)) * mp.sqrt((1 - p) / (n * p * mp.log(p) ** 2))
    assert_close(interval, [mp.exp(-mp.exp(mp.log(-mp.log(p)) + step)) for step in (reach, -reach)])


@FEW
@given(st.integers(1, 300), TAILS)
def test_poisson_methods(y, tail):
    z, tail_ = z_for(real(tail)), real(tail)

    def fall(mean):
        return 2 * (x_log(y, y / mean) - y + mean) - z * z

    def mid_sf(mean):
        return mp.gammainc(y, 0, mean, regularized=True) - mp.exp(-mean) * mean**y / mp.factorial(y) / 2

    means = {
        "wald": [max(0, y + sign * z * mp.sqrt(y)) for sign in (-1, 1)],
        "score": [positive_root(lambda m, reach=reach: (m - y) / mp.sqrt(m) - reach) for reach in (-z, z)],
        "log-wald": [y * mp.exp(sign * z / mp.sqrt(y)) for sign in (-1, 1)],
        "byar": [max(0, k * (1 - 1 / mp.mpf(9 * k) + s * z / (3 * mp.sqrt(k))) ** 3) for k, s in ((y, -1), (y + 1, 1))],
        "likelihood-ratio": [
            positive_root(lambda m: -fall(min(m, y))),
            positive_root(lambda m: fall(max(m, mp.mpf(y)))),
        ],
        "mid-p": [positive_root(lambda m, level=level: mid_sf(m) - level) for level in (tail_, 1 - tail_)],
    }
    for method, ends in means.items():
        assert_close(Poisson(y, "2.5").interval(method, alpha=2 * tail), [end / 2.5 for end in ends])


def test_no_events():
    highs = {
        "byar": "3.668",
        "log-wald": "3.689",
        "likelihood-ratio": "1.921",
        "mid-p": "2.996",
        "uniform-hpd": "2.996",
    }
    for method, high in highs.items():
        assert list(map(str, Poisson(0).interval(method, digits=4))) == ["0", high], method


@FEW
@given(COUNTS, st.sampled_from(["jeffreys", "uniform", (2, "0.7")]), TAILS, st.booleans())
def test_the_highest_density_interval_has_its_level_and_no_higher_density_outside(counts, prior, tail, is_poisson):
    sample = Poisson(*counts) if is_poisson else Binomial(*counts)
    low, high = (mp.mpf(end.value) for end in sample.interval("hpd", prior=prior, alpha=2 * tail))
    posterior = sample.posterior(prior)
    if is_poisson:
        a, rate = real(posterior.shape), real(posterior.rate)
        mass, edges = mp.gammainc(a, rate * low, rate * high, regularized=True), (a <= 1, False)
        gap = low and (a - 1) * mp.log(high / low) - rate * (high - low)
    else:
        a, b = real(posterior.a), real(posterior.b)
        mass, edges = mp.betainc(a, b, low, high, regularized=True), (a <= 1, b <= 1)
        gap = 0 if any(edges) else (a - 1) * mp.log(high / low) + (b - 1) * mp.log((1 - high) / (1 - low))
    assert (low == 0, high == 1) == edges
    assert abs(mass - 1 + 2 * real(tail)) < 1e-25
    assert abs(gap) < 1e-20


@pytest.mark.parametrize(
    ("family", "method"),
    [pytest.param(*case, marks=pytest.mark.thorough) if isinstance(case[1], Inverted) else case for case in EVERY],
    ids=lambda value: getattr(value, "name", value),
)
def test_extreme_samples_and_levels_are_decided_and_each_side_agrees_with_the_ball(family, method):
    big = 10**18
    samples = {
        "binomial": [Binomial(0, 1), Binomial(1, 2), Binomial(3, big), Binomial(big // 3, big), Binomial(big - 1, big)],
        "poisson": [Poisson(0, "1e-300"), Poisson(2, "1e100"), Poisson(big, 7)],
        "negative-binomial": [NegativeBinomial(1, 0), NegativeBinomial(2, big)],
    }
    # The highest density is a root of roots, and slow at the largest shapes.
    tails = [Fraction(1, 40)] if "hpd" in method.name else [Fraction(49, 100), Fraction(1, 10**300), Sigma(5)]
    for sample in samples[family]:
        for tail in tails:
            interval = pickle.loads(pickle.dumps(method.ends(sample, Tails(tail, tail)).certify(20)))
            assert 0 <= interval.low.value <= interval.high.value
            for end in (end for end in interval if not isinstance(end.recipe, Infinity) and end > "1e-2000"):
                low, high = bounds(end.enclosure)
                assert (end.recipe.side(low * (1 - Fraction(1, 10**30))), end.recipe.side(high * 2)) == (1, -1)


@pytest.mark.parametrize(
    "method", [method for method in METHODS["binomial"] if method.is_monotone], ids=lambda m: m.name
)
def test_ends_that_are_said_to_rise_with_the_count_do(method):
    for n, alpha in (1, "0.05"), (2, "0.9"), (7, "1e-6"), (12, "0.05"):
        lows, highs = zip(*(method.ends(Binomial(x, n), read_tails(alpha)) for x in range(n + 1)), strict=True)
        assert all(compare(ends[x], ends[x + 1]) <= 0 for ends in (lows, highs) for x in range(n))


def test_the_formulas_run_on_arrays():
    counts, z = np.array([2.0, 9.0]), 1.96
    for family, method in EVERY:
        if isinstance(method, Approximation):
            kind, tails = Binomial if family == "binomial" else Poisson, read_tails(Sigma(z))
            proved = [float(method.ends(kind(x, 20), tails, clip=False).certify(15).low) for x in counts]
            assert method.formula(counts, np.array([20.0, 20.0]), z, -1.0) == pytest.approx(proved, rel=1e-12)


def test_the_modified_jeffreys_interval_is_not_the_pinned_one():
    found = [Binomial(0, 10).interval(name, digits=4) for name in ("jeffreys-modified", "jeffreys-pinned")]
    assert [list(map(str, ends)) for ends in found] == [["0", "0.3085"], ["0", "0.2172"]]


def test_ties_and_edges_are_exact():
    assert str(Binomial(0, 7).interval("wilson", alpha=Sigma(1), digits=2).high) == "0.12"
    assert str(Binomial(1, 2).interval("mid-p", digits=1).low) == "0.02"
    assert Binomial(1, 10).interval("wald").low.recipe.exact == 0
    assert f"{Binomial(9, 10).interval('wald').high} {Binomial(1, 10).interval('wald').low:.2f}" == "1 0.00"
    assert str(Binomial(0, 9).interval("uniform-hpd", alpha=Sigma(1)).low) == "0"
    assert str(Binomial(3, 10).interval("beta(1, 2)").low) == str(Beta(4, 9).ppf(0.025))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Modified Jeffreys", "jeffreys-modified"),
        ("astropy jeffreys", "jeffreys-pinned"),
        ("waldcc", "wald-cc"),
        ("Wald with continuity correction", "wald-cc"),
        ("plus 4", "plus-four"),
        ("lrt", "likelihood-ratio"),
        ("HDI", "jeffreys-hpd"),
        ("highest posterior density, flat prior", "uniform-hpd"),
        ("beta(2, 3)-hpd", "beta(2, 3)-hpd"),
        ("(2, 3) pinned", "beta(2, 3)-pinned"),
    ],
)
def test_names(text, name):
    assert [method.name for method in methods_called(text, "binomial")] == [name]


def test_every_method_is_found_by_its_own_name_and_in_a_heading():
    for family, method in EVERY:
        assert methods_called(method.name, family)[-1] == method
        in_heading = method_named_in(["lower", *method.name.replace(".", "-").split("-"), "95"])
        assert method.name == "likelihood-ratio" or methods_called(in_heading, family)[-1] == method


@pytest.mark.parametrize(
    ("text", "family", "names"),
    [
        ("Jeffreys", "binomial", ["jeffreys-pinned", "jeffreys"]),
        ("Jeffreys", "poisson", ["jeffreys"]),
        ("flat", "binomial", ["uniform-pinned", "uniform"]),
        ("Byars", "poisson", ["byar-half", "byar"]),
        ("profile likelihood", "binomial", ["profile-adjusted", "likelihood-ratio"]),
        ("profile likelihood", "poisson", ["likelihood-ratio"]),
        ("poisson.test", "poisson", ["garwood"]),
    ],
)
def test_a_name_allows_all_that_packages_mean_by_it(text, family, names):
    for name in text, method_named_in(["95", *text.lower().replace(".", " ").split(), "ci"]):
        assert [method.name for method in methods_called(name, family)] == names


def test_the_variants_of_r_packages():
    # DescTools 0.99.59: PoissonCI(7, 2, method = "byar")
    assert list(map(str, Poisson(7, 2).interval("byar-half", digits=12))) == ["1.56077585059", "6.87232080771"]
    assert Binomial(3, 10).interval("profile-adjusted") == Binomial(3, 10).interval("profile")
    low, high = Binomial(0, 10).interval("profile-adjusted")
    assert_close([low, high], [0, 1 - binomial_lower("likelihood-ratio", mp.mpf(10.5), 11, real(Fraction(1, 40)))])


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("uniform-modified", {}, "uniform-pinned"),
        ("beta(1, 2)-modified", {}, "-pinned or -hpd"),
        ("wilson-hpd", {}, "the binomial methods are"),
        ("byar", {}, "the binomial methods are"),
        (None, {}, "must be a name"),
        ("credible", {}, "needs a prior"),
        ("wilson", {"prior": "uniform"}, "takes no prior"),
        ("wilson", {"alpha": (0.5, 0)}, "less than 0.5"),
        ("hpd", {"alpha": (0, 0.05)}, "its own tails"),
    ],
)
def test_refusals(method, options, message):
    with pytest.raises(InputError, match=message):
        Binomial(3, 10).interval(method, **options)
