"""Each method for two samples, against its definition."""

import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.verify.certified.oracles import mp, real
from tests.verify.families import oracles
from verify import Binomial, InputError, NegativeBinomial, Poisson, Sigma, compare
from verify.certified.precision import bounds
from verify.families import Tails
from verify.families.methods.contrasts import CONTRASTS
from verify.families.methods.names import contrast_called, contrast_named_in, contrasts_called

COUNTS = st.integers(1, 30).flatmap(lambda n: st.tuples(st.sampled_from([0, n]) | st.integers(0, n), st.just(n)))
TAILS = st.sampled_from([Fraction(1, 40), Fraction(1, 1000), Fraction(3, 10)])
EVERY = [(family, one) for family, measures in CONTRASTS.items() for methods in measures.values() for one in methods]
SOME = settings(max_examples=settings().max_examples // 2)


def ends(first, second, measure, method, below, above, kind=Binomial):
    interval = compare(kind(*first), kind(*second), measure, method, alpha=(below, above))
    return [mp.mpf(end.value) for end in interval]


def near(value, truth):
    return value == truth or abs(value - truth) < 1e-19 * (1 + abs(truth))


@SOME
@given(COUNTS, COUNTS, TAILS, TAILS, st.booleans(), st.booleans())
def test_a_score_interval_ends_where_the_statistic_reaches_z(first, second, below, above, is_ratio, is_widened):
    (x1, n1), (x2, n2) = first, second
    method = "miettinen-nurminen" if is_widened else "koopman" if is_ratio else "mee"
    low, high = ends(first, second, "ratio" if is_ratio else "difference", method, below, above)
    score = oracles.ratio_score if is_ratio else oracles.difference_score
    scale = mp.sqrt(mp.mpf(n1 + n2) / (n1 + n2 - 1)) if is_widened else 1
    edges = [(0, not x1), (mp.inf, not x2)] if is_ratio else [(-1, not x1 and x2 == n2), (1, not x2 and x1 == n1)]
    for end, z, (edge, is_there) in zip((low, high), (real(below), 1 - real(above)), edges, strict=True):
        assert end == edge if is_there else near(score(x1, n1, x2, n2, end), scale * oracles.z_for(z))


@SOME
@given(COUNTS, COUNTS, TAILS, TAILS, st.sampled_from([("exact", 1), ("mid-p", 0.5)]))
def test_a_conditional_odds_ratio_leaves_its_tails(first, second, below, above, method):
    (x1, n1), (x2, n2), (name, share) = first, second, method
    low, high = ends(first, second, "odds-ratio", name, below, above)
    assert near(oracles.conditional_tail(x1, n1, x2, n2, low, share), real(below)) if x1 and x2 < n2 else low == 0
    if x2 and x1 < n1:
        assert near(1 - oracles.conditional_tail(x1, n1, x2, n2, high, 1 - share), real(above))
    else:
        assert high == mp.inf


def test_the_sums_are_cut_off_safely_in_a_large_table():
    table = 900, 2000, 700, 2100
    low, high = ends(table[:2], table[2:], "odds-ratio", "exact", 0.025, 0.025)
    assert near(40 * oracles.conditional_tail(*table, low, 1), 1)
    contrast = contrast_called("exact", "binomial", "odds-ratio")
    end = contrast.lower(Binomial(10**6, 2 * 10**6), Binomial(10**6, 3 * 10**6), Fraction(1, 10**1000))
    assert [end.side(Fraction(odds)) for odds in ("1e-9", "1.7", "1.8", "1e9")] == [1, 1, -1, -1]
    assert low < 900 * 1400 / (700 * 1100) < high


@SOME
@given(COUNTS, COUNTS, TAILS)
def test_the_closed_formulas(first, second, tail):
    (x1, n1), (x2, n2), z = first, second, oracles.z_for(real(tail))
    p1, p2, q1, q2 = mp.mpf(x1) / n1, mp.mpf(x2) / n2, mp.mpf(x1 + 1) / (n1 + 2), mp.mpf(x2 + 1) / (n2 + 2)
    wald = z * mp.sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)
    reaches = {
        "wald": (p1 - p2, wald),
        "wald-cc": (p1 - p2, wald + mp.mpf(n1 + n2) / (2 * n1 * n2)),
        "agresti-caffo": (q1 - q2, z * mp.sqrt(q1 * (1 - q1) / (n1 + 2) + q2 * (1 - q2) / (n2 + 2))),
    }
    expected = {("difference", name): (max(-1, mid - far), min(1, mid + far)) for name, (mid, far) in reaches.items()}
    for name, each in ("newcombe", "wilson"), ("newcombe-cc", "wilson-cc"):
        (l1, u1), (l2, u2) = (
            [mp.mpf(end.value) for end in Binomial(*counts).interval(each, alpha=2 * tail)]
            for counts in (first, second)
        )
        expected["difference", name] = p1 - p2 - mp.hypot(p1 - l1, u2 - p2), p1 - p2 + mp.hypot(u1 - p1, p2 - l2)

    def on_logs(estimate, added, taken=()):
        if not all(added):
            return 0, mp.inf
        reach = z * mp.sqrt(abs(mp.fsum(1 / mp.mpf(k) for k in added) - mp.fsum(1 / mp.mpf(k) for k in taken)))
        return estimate() / mp.exp(reach), estimate() * mp.exp(reach)

    expected["ratio", "katz"] = on_logs(lambda: p1 / p2, (x1, x2), (n1, n2))
    expected["odds-ratio", "woolf"] = on_logs(lambda: p1 * (1 - p2) / (p2 * (1 - p1)), (x1, x2, n1 - x1, n2 - x2))
    for (measure, method), truths in expected.items():
        assert all(map(near, ends(first, second, measure, method, tail, tail), truths)), method
    rates = ends(first, second, "ratio", "log-wald", tail, tail, Poisson)
    assert all(map(near, rates, on_logs(lambda: p1 / p2, (x1, x2))))


@SOME
@given(COUNTS, COUNTS, TAILS, TAILS, st.sampled_from([("exact", 1), ("mid-p", 0.5)]))
def test_given_the_total_a_rate_ratio_leaves_binomial_tails(first, second, below, above, method):
    (y1, t1), (y2, t2), (name, share) = first, second, method
    low, high = ends(first, second, "ratio", name, below, above, Poisson)

    def beyond(ratio, observed_share):
        terms = oracles.binomial_terms(y1 + y2, ratio * t1 / (ratio * t1 + t2))
        return sum(terms[y1 + 1 :]) + observed_share * terms[y1]

    assert near(beyond(low, share), real(below)) if y1 else low == 0
    assert near(1 - beyond(high, 1 - share), real(above)) if y2 else high == mp.inf
    assert all(map(near, ends(first, second, "efficacy", name, above, below, Poisson), (1 - high, 1 - low)))


def test_efficacy_under_a_prior():
    vaccine, placebo = Poisson(8, 2.214), Poisson(162, 2.222)
    low, high = compare(vaccine, placebo, "efficacy", prior=(0.700102, 1))
    shares = stats.beta.ppf([0.975, 0.025], 8.700102, 163)
    assert [float(low), float(high)] == pytest.approx(1 - shares / (1 - shares) * 2.222 / 2.214, rel=1e-12)
    assert f"{low:.1%} {high:.1%}" == "90.3% 97.6%"
    assert compare(vaccine, placebo, "efficacy", "Beta(0.700102, 1)") == (low, high)
    assert str(compare(Poisson(0), Poisson(0), prior="uniform", digits=2).high) == "39"


@pytest.mark.parametrize(("family", "contrast"), EVERY, ids=lambda value: getattr(value, "name", value))
def test_extreme_samples_and_levels_are_decided_and_each_side_agrees_with_the_ball(family, contrast):
    big = 10**18
    counts = [((0, 1), (1, 1)), ((1, 1), (1, 1)), ((3, big), (0, big)), ((big - 1, big), (2, 7)), ((big, big), (5, 5))]
    if contrast.measure != "odds-ratio":
        counts.append(((big // 3, big), (big // 3 + 1, big)))
    kind = Binomial if family == "binomial" else Poisson
    for first, second in counts:
        for tail in Fraction(49, 100), Fraction(1, 10**300):
            interval = contrast.ends(kind(*first), kind(*second), Tails(tail, tail)).certify(20)
            assert interval.low.value <= interval.high.value
            for end in (end for end in pickle.loads(pickle.dumps(interval)) if mp.isfinite(end.value)):
                low, high = bounds(end.enclosure)
                assert end.recipe.side(low) >= 0 >= end.recipe.side(high)


def test_infinite_ends_and_one_sided_bounds():
    def written(*arguments, **options):
        return " ".join(map(str, compare(*arguments, **options, digits=3)))

    some, none = Binomial(3, 10), Binomial(0, 10)
    assert written(some, none, "efficacy").startswith("-inf ")
    assert written(none, none, "ratio") == written(Poisson(0), Poisson(0)) == "0 inf"
    assert written(none, Binomial(10, 10), method="wald-cc") == "-1 -0.900"
    assert written(some, some, "efficacy", alpha=(0.05, 0)).endswith(" 1")
    assert written(some, some, alpha=(0, 0.05)).startswith("-1 ")
    assert float(compare(some, none, "efficacy").low) == -math.inf


def test_ties():
    assert compare(Binomial(0, 5), Binomial(1, 5), "odds-ratio").high.recipe.side(Fraction(39)) == 0
    # These are 1/8, 81/2, and 0 where Pearson's chi-square is 4.
    assert str(compare(Binomial(0, 7), Binomial(0, 7), method="mee", alpha=Sigma(1), digits=2).high) == "0.12"
    assert str(compare(Poisson(0), Poisson(1, 4.5), alpha=(0, 0.1), digits=2).high) == "40"
    assert str(compare(Binomial(2, 2), Binomial(0, 2), method="mee", alpha=Sigma(2)).low) == "0"
    assert compare(Binomial(6, 8), Binomial(2, 8), "ratio", alpha=Sigma(2)).low.recipe.side(Fraction(1)) == 0


def test_names():
    for family, contrast in EVERY:
        in_heading = contrast_named_in(["95", *contrast.name.split("-"), "ci"])
        assert contrast_called(in_heading, family, contrast.measure) == contrast
    called = [contrast_called("Wald", "binomial", measure).name for measure in CONTRASTS["binomial"]]
    assert called == ["wald", "katz", "katz", "woolf"]


def test_a_name_allows_all_that_packages_mean_by_it():
    def names(text, measure, family="binomial"):
        return [contrast.name for contrast in contrasts_called(text, family, measure)]

    assert names("score", "difference") == ["mee", "newcombe", "miettinen-nurminen"]
    assert names("score", "ratio") == ["koopman", "miettinen-nurminen"]
    assert names("MN", "ratio") == ["miettinen-nurminen"]
    assert names(contrast_named_in(["wald", "ci"]), "ratio") == ["katz-narrowed", "katz-adjusted", "katz"]
    assert names("poisson.test", "ratio", "poisson") == ["exact"]


@pytest.mark.parametrize(
    ("counts", "measure", "method", "expected"),
    [
        ((5, 56, 0, 29), "ratio", "katz-adjusted", (0.292942825245, math.inf)),
        ((0, 10, 3, 20), "ratio", "katz-adjusted", (0, 6.03424917504)),
        ((10, 10, 20, 20), "ratio", "katz-adjusted", (0.831485508946, 1.14178226884)),
        ((7, 34, 1, 30), "ratio", "katz-narrowed", (1.14780609056, 33.23626633557)),
        ((7, 34, 1, 30), "odds-ratio", "woolf-adjusted", (0.867198712756, 65.184737802108)),
        ((5, 56, 0, 29), "odds-ratio", "woolf-adjusted", (0.336379984003, 118.027932220664)),
    ],
)
def test_the_wald_ratios_of_desctools(counts, measure, method, expected):
    """From BinomRatioCI, RelRisk and OddsRatio in version 0.99.59."""
    interval = compare(Binomial(*counts[:2]), Binomial(*counts[2:]), measure, method)
    assert tuple(map(float, interval)) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Binomial(1, 2), Poisson(1)), {}, "two Binomial or two Poisson"),
        (((1, 2), (1, 2)), {}, "two Binomial or two Poisson"),
        ((NegativeBinomial(1, 2),) * 2, {}, "cannot be compared"),
        ((Poisson(1), Poisson(1), "difference"), {}, "measures are ratio, efficacy"),
        ((Binomial(1, 2), Binomial(1, 2), "ratio", "woolf"), {}, "koopman, katz"),
        ((Binomial(1, 2), Binomial(1, 2)), {"prior": "uniform"}, "two rates"),
        ((Poisson(1), Poisson(1), "ratio", "mid-p"), {"prior": "uniform"}, "takes no prior"),
        ((Poisson(0), Poisson(1)), {"prior": "haldane"}, "improper"),
        ((Binomial(2e9, 4e9), Binomial(2e9, 4e9), "odds-ratio"), {}, "use the method woolf"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments, **options)
