"""Each test against a sum over all outcomes in fractions, and against scipy."""

import pickle
from fractions import Fraction
from math import comb, factorial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import verify.stats
from verify import Binomial, InputError, NegativeBinomial, Paired, Poisson, test
from verify.families.unconditional import Supremum

RULES = st.sampled_from(["minlike", "blaker", "central"])
FEW = settings(max_examples=settings().max_examples // 4)


def counts(most):
    return st.integers(1, most).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def by_definition(masses, x, rule):
    less, greater = sum(masses[: x + 1]), sum(masses[x:])
    if rule in ("central", "less", "greater"):
        return {"central": min(sum(masses), 2 * less, 2 * greater), "less": less, "greater": greater}[rule]
    scores = masses if rule == "minlike" else [min(sum(masses[: k + 1]), sum(masses[k:])) for k in range(len(masses))]
    return sum(mass for mass, score in zip(masses, scores, strict=True) if score <= scores[x])


def hypergeometric(n1, n2, total):
    return [Fraction(comb(n1, k) * comb(n2, total - k), comb(n1 + n2, total)) for k in range(total + 1)]


def assert_exact(found, masses, x, rule):
    for value, side in zip(found[:3], (rule, "less", "greater"), strict=True):
        truth = by_definition(masses, x, side)
        assert abs(Fraction(str(value)) - truth) <= truth / 10**29


@given(counts(25), st.sampled_from([0, 1, 3, 4, 6, 9, 12]), RULES)
def test_binomial(sample, twelfths, rule):
    (x, n), p = sample, Fraction(twelfths, 12)
    masses = [comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    assert_exact(test(Binomial(x, n), null=p, two_sided=rule), masses, x, rule)


@given(counts(12), counts(12), RULES)
def test_fisher(first, second, rule):
    masses = hypergeometric(first[1], second[1], first[0] + second[0])
    assert_exact(test(Binomial(*first), Binomial(*second), two_sided=rule), masses, first[0], rule)


@FEW
@given(st.integers(0, 30), st.sampled_from([1, 7, 12, Fraction(5, 2)]), RULES)
def test_poisson(y, mean, rule):
    weights = [Fraction(mean) ** k * factorial(90) * 2**90 // factorial(k) for k in range(91)]
    found = test(Poisson(y, 2), null=Fraction(mean) / 2, two_sided=rule)
    assert float(found.p) == pytest.approx(by_definition(weights, y, rule) / sum(weights), rel=1e-15, abs=0)


def test_pairs_and_two_rates_are_binomial_given_their_total():
    assert test(Paired(1, 7)).p == Fraction(9, 128)
    assert test(Paired(0, 0)).p == 1
    assert test(Poisson(11, 800), Poisson(23, 3011), null=2).p == test(Binomial(11, 34), null="1600/4611").p


@FEW
@given(counts(60), counts(60), st.booleans())
def test_chi_square(first, second, is_corrected):
    table, method = [[x, n - x] for x, n in (first, second)], "yates" if is_corrected else "chi-square"
    if 0 < first[0] + second[0] < first[1] + second[1]:
        found = test(Binomial(*first), Binomial(*second), method=method)
        assert float(found.p) == pytest.approx(stats.chi2_contingency(table, correction=is_corrected).pvalue, rel=1e-9)
        assert (found.less < found.greater) <= (Fraction(*first) < Fraction(*second))


def test_ties_between_outcomes_are_settled_at_any_size():
    big = 10**16
    for rule in "minlike", "blaker":
        for found in (
            test(Binomial(big // 2 - 10**8, big), null=0.5, two_sided=rule),
            test(Binomial(40_000, 10**5), Binomial(40_300, 10**5), two_sided=rule),
        ):
            assert float(found.p) == 2 * float(found.less)
    # The two modes have the same mass, and the count beside them has a mass that a double cannot tell from theirs.
    assert test(Poisson(big - 1), null=big).p == test(Binomial(big - 1, 3 * big - 1), null="1/3").p == 1
    assert test(Poisson(big - 2), null=big).p < 1
    assert str(test(Binomial(1, big), null="1e-15", digits=6).p) == "0.00119905"
    assert str(test(Binomial(3, 10), null=0.5, digits=4).p) == "0.3438"


def extremeness(method, rule, x1, n1, x2, n2):
    if method == "boschloo":
        return -by_definition(hypergeometric(n1, n2, x1 + x2), x1, rule)
    gap, pooled = Fraction(x1, n1) - Fraction(x2, n2), Fraction(x1 + x2, n1 + n2)
    square = gap and gap * abs(gap) / (pooled * (1 - pooled))
    return {"less": -square, "greater": square}.get(rule, abs(square))


@FEW
@given(counts(7), counts(7), st.sampled_from(["barnard", "boschloo"]), st.sampled_from(["minlike", "blaker"]))
def test_an_unconditional_p_value_is_the_top_of_a_fine_grid(first, second, method, rule):
    (x1, n1), (x2, n2), grid = first, second, np.linspace(0, 1, 20_001)
    found = test(Binomial(*first), Binomial(*second), method=method, two_sided=rule, digits=12)
    for value, side in zip(found[:3], (rule, "less", "greater"), strict=True):
        observed, total = extremeness(method, side, x1, n1, x2, n2), 0 * grid
        for a, b in np.ndindex(n1 + 1, n2 + 1):
            if extremeness(method, side, a, n1, b, n2) >= observed:
                total += comb(n1, a) * comb(n2, b) * grid ** (a + b) * (1 - grid) ** (n1 + n2 - a - b)
        assert -1e-13 < float(value) / total.max() - 1 < 1e-7


@pytest.mark.parametrize("method", ["barnard", "boschloo"])
def test_a_peak_with_no_curvature(method):
    """The two extreme tables have the probability u (1 - 2 u), where u = p (1 - p) is at most 1/4."""
    assert test(Binomial(0, 3), Binomial(1, 1), method=method, two_sided="minlike", digits=40).p == Fraction(1, 8)


def test_a_supremum_ties_only_with_its_own_value():
    found = test(Binomial(2, 2), Binomial(0, 2), method="barnard", digits=2)
    assert (str(found.p), str(found.greater)) == ("0.12", "0.062")
    assert pickle.loads(pickle.dumps(found)) == found
    assert Supremum((0, 1, 0, 0)).equals(Fraction(4, 27))
    assert not any(Supremum((0, 1, 0, 0)).equals(Fraction(top, 27)) for top in (0, 3, 5))


@given(st.integers(0, 30).flatmap(lambda m: st.tuples(st.just(m), *[st.integers(0, m)] * 3)), st.integers(1, 96))
def test_the_hypergeometric_distribution(sizes, level):
    (population, marked, draws, k), ours = sizes, verify.stats.hypergeom(*sizes[:3])
    masses, q = hypergeometric(marked, population - marked, draws) + [0] * 30, Fraction(level, 97)
    assert [ours.pmf(k), ours.cdf(k), ours.sf(k)] == list(
        map(float, (masses[k], sum(masses[: k + 1]), sum(masses[k + 1 :])))
    )
    assert ours.ppf(q) == ours.isf(1 - q) == next(j for j in range(31) if sum(masses[: j + 1]) >= q)


def test_more_draws_than_the_population_are_no_distribution():
    assert np.isnan(verify.stats.hypergeom.cdf(1, 5, [2, 6], 3)).tolist() == [False, True]
    with pytest.raises(InputError, match="N must be at most M"):
        verify.stats.hypergeom.cdf(1, 5, 2, 6, digits=5)


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        ([Binomial(3, 10)], {}, "needs a null value"),
        ([Binomial(3, 10)], {"null": 2}, "null"),
        ([Binomial(3, 10)], {"null": 0.5, "method": "barnard"}, "exact, chi-square, yates"),
        ([Binomial(3, 10)], {"null": 0.5, "two_sided": "both"}, "minlike, central, blaker"),
        ([Binomial(3, 10), Binomial(1, 4)], {"null": 0.5}, "take no null"),
        ([Binomial(3, 10), Poisson(1)], {}, "one or two Binomial"),
        ([NegativeBinomial(3, 10)], {"null": 0.5}, "one or two Binomial"),
        ([Binomial(0, 10), Binomial(0, 4)], {"method": "yates"}, "0 / 0"),
        ([Binomial(3, 10**6), Binomial(1, 4)], {"method": "boschloo"}, "limit for this test"),
        ([Binomial(10**11, 10**12)] * 2, {}, "variance is above 1e9"),
    ],
)
def test_refusals(samples, options, message):
    with pytest.raises(InputError, match=message):
        test(*samples, **options)


def test_a_supremum_next_to_1_is_flat_and_is_still_found():
    found = test(Binomial(10, 60), Binomial(35, 50), method="boschloo", digits=15)
    scipy = stats.boschloo_exact([[10, 35], [50, 15]], alternative="greater").pvalue
    assert 1 - float(found.greater) == pytest.approx(1 - scipy, rel=1e-3)
