"""Intervals that invert a test, against that test's p-value in doubles on a fine grid."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from tests.verify.certified.oracles import mp
from tests.verify.families.oracles import bisect
from verify import Binomial, InputError, Poisson, test

METHODS = st.sampled_from(["blaker", "sterne", "feldman-cousins"])
FEW = settings(max_examples=settings().max_examples // 4)


def p_values(method, x, means, trials=None, background=0):
    k, means = np.arange(160 if trials is None else trials + 1), np.asarray(means)[:, None]
    likeliest = np.maximum(k, background)
    if trials is None:
        masses, best = (np.exp(special.xlogy(k, m) - m - special.gammaln(k + 1)) for m in (means, likeliest))
    else:
        masses, best = (stats.binom.pmf(k, trials, m / trials) for m in (means, likeliest))
    tails = np.minimum(masses.cumsum(axis=1), masses[:, ::-1].cumsum(axis=1)[:, ::-1])
    scores = {"blaker": tails, "sterne": masses}.get(method, masses / best)
    return (masses * (scores <= scores[:, x : x + 1])).sum(axis=1)


def assert_is_the_accepted_set(sample, method, alpha, background=0):
    x, size = sample.observed
    trials = size if isinstance(sample, Binomial) else None
    options = {"alpha": alpha, "background": background, "digits": 15}
    low, high = sample.interval(method, **options)
    edges = np.array([low, *(end for hole in sample.holes(method, **options) for end in hole), high], float)
    edges = edges * float(size) + background
    means = np.concatenate([np.linspace(background, trials or 60, 701) + 1e-7, edges - 1e-9, edges + 1e-9])
    means = means[(means > background) & (means < (trials or 60))]
    assert (np.diff(edges) >= 0).all()
    for end in low, high:
        near = [Fraction(f"{float(end) * scale:.12f}") for scale in (0.5, 0.9, 0.99, 1.01, 1.1, 2)]
        assert [end.recipe.side(number) for number in near] == [(end > number) - (end < number) for number in near]
    assert ((p_values(method, x, means, trials, background) > alpha) == np.searchsorted(edges, means) % 2).all()


@FEW
@given(METHODS, st.integers(1, 40), st.integers(0, 40), st.sampled_from([0.05, 0.001, 0.3, 0.7]), st.booleans())
def test_the_interval_less_its_holes_is_what_the_test_accepts(method, n, x, alpha, is_poisson):
    assert_is_the_accepted_set(Poisson(x // 2, 2) if is_poisson else Binomial(x % (n + 1), n), method, alpha)


@pytest.mark.parametrize(("method", "x", "n"), [("blaker", 1, 31), ("sterne", 1, 30), ("blaker", 30, 31)])
def test_holes(method, x, n):
    (hole,) = Binomial(x, n).holes(method)
    middle = str((hole.low + hole.high) / 2)
    assert test(Binomial(x, n), null=middle, two_sided=method.replace("sterne", "minlike")).p < 0.05
    assert_is_the_accepted_set(Binomial(x, n), method, 0.05)


def test_an_end_at_a_tie_with_the_level():
    assert list(Binomial(1, 1).interval("blaker", alpha=0.5)) == [0.5, 1]
    assert list(Binomial(0, 1).interval("sterne", alpha=0.5)) == [0, 0.5]


@FEW
@given(st.integers(0, 15), st.sampled_from([0.5, 3, 4.25, 12]), st.sampled_from([0.1, 0.01, 0.32]))
def test_feldman_and_cousins_above_a_background(y, background, alpha):
    assert_is_the_accepted_set(Poisson(y), "feldman-cousins-plain", alpha, background)


@pytest.mark.thorough
@pytest.mark.parametrize(("y", "background"), [(0, 2), (0, 3), (1, 4.2), (2, 7), (6, 2)])
def test_their_step_takes_the_greatest_end_at_any_larger_background(y, background):
    found = float(Poisson(y).interval("feldman-cousins", background=background, level=0.9, digits=8).high)
    signals, highest = found + np.array([-2e-3, *np.linspace(1e-7, 0.5, 12)]), []
    for larger in background + np.concatenate([np.arange(0, 1.3, 0.002), np.arange(1.3, 12, 0.05)]):
        highest.append(p_values("feldman-cousins", y, larger + signals, background=larger))
    assert (np.max(highest, axis=0) > 0.1).tolist() == [True] + [False] * 12


def test_an_entry_of_their_table_that_needs_the_step():
    ends = (
        Poisson(0).interval(name, background=3, level=0.9, digits=3).high for name in ("fc", "feldman-cousins-plain")
    )
    assert list(map(str, ends)) == ["1.08", "0.953"]


@pytest.mark.parametrize(("y", "prior", "shape"), [(0, "uniform", 1), (5, "jeffreys", 5.5)])
def test_a_credible_signal_leaves_its_tails(y, prior, shape):
    interval = Poisson(y, 2).interval(prior, background=3, alpha=(0.01, 0.1))
    for end, above in zip(interval, ("0.99", "0.1"), strict=True):
        signal = bisect(lambda s, q=above: mp.mpf(q) * mp.gammainc(shape, 3) - mp.gammainc(shape, 3 + 2 * s), 0, 9)
        assert abs(end.value - signal) < 1e-20


def test_the_exact_interval_is_moved_by_the_background():
    assert list(Poisson(4, 2).interval(background=3)) == [0, Poisson(4, 2).exact().high - 1.5]
    assert list(Poisson(0).interval(background=6)) == [0, 0]


@pytest.mark.parametrize(
    ("sample", "method", "options", "message"),
    [
        (Binomial(3, 10), "blaker", {"alpha": (0, 0.05)}, "its own tails"),
        (Binomial(3, 10), "exact", {"background": 1}, "only a Poisson count"),
        (Poisson(3), "hpd", {"background": 1}, "takes no background"),
        (Poisson(3), "exact", {"background": -1}, "background"),
        (Poisson(3), "feldman-cousins", {"background": 1, "level": 0.4}, "above 50%"),
    ],
)
def test_refusals(sample, method, options, message):
    with pytest.raises(InputError, match=message):
        sample.interval(method, **options)
