"""Defaults, boundaries and messages of the families."""

from fractions import Fraction

import pytest

from verify import Beta, Binomial, Gamma, InputError, NegativeBinomial, NoSolution, Poisson, Sigma
from verify.families import Containment, Tails, pieces, read_tails
from verify.families.coverage import coverage, lowest_coverage
from verify.families.extra import _changes, square_root_coefficient
from verify.families.results import mode
from verify.families.summary import count_parts, summarise

HALF = Fraction(1, 2)


def test_thirty_digits_by_default():
    sample = Binomial(3, 10)
    values = [*sample.exact(), *sample.credible("uniform"), sample.estimates("uniform").median]
    values += [sample.extra_observations("uniform").real, coverage(3, "1/3"), lowest_coverage(3)]
    assert {value.digits for value in values} == {30}


@pytest.mark.parametrize(
    ("sample", "lower", "upper"),
    [
        (Binomial(3, 10), Beta(3, 8), Beta(4, 7)),
        (Poisson(3, 10), Gamma(3, rate=10), Gamma(4, rate=10)),
        (NegativeBinomial(3, 10), Beta(3, 11), Beta(3, 10)),
    ],
)
def test_the_distributions_of_the_exact_ends(sample, lower, upper):
    assert (sample.lower_distribution(), sample.upper_distribution()) == (lower, upper)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("3/2", "7/4", Fraction(2, 5)),
        (1, 1, None),
        (HALF, "1/3", None),
        (1, "3/2", 0),
        ("3/2", 1, 1),
        (HALF, 1, 0),
        (1, HALF, 1),
        (HALF, "3/2", 0),
        ("3/2", HALF, 1),
    ],
)
def test_the_mode(a, b, expected):
    assert mode(Beta(a, b)) == expected


def test_records_with_very_long_fractions_have_a_repr():
    long = "0." + "123456789" * 1000
    sample = Poisson(3, long)
    assert repr(Poisson(3, 2.5)) == "Poisson(count=3, exposure=Fraction(5, 2))"
    assert all(len(repr(record)) > 18_000 for record in (sample, sample.estimates("uniform"), read_tails(long)))


def test_closeness_is_no_part_of_a_containment():
    assert Binomial(3, 10).containment("jeffreys") == Containment("inside", "inside")
    assert repr(Binomial(3, 10).containment("jeffreys")) == "Containment(low='inside', high='inside')"
    assert Containment("equal", "equal").closeness == 0


@pytest.mark.parametrize("prior", [None, "jeffreys"])
def test_a_summarys_progress_reaches_its_total(prior):
    steps = []
    summarise(Binomial(3, 10), prior, read_tails(), 5, steps.append)
    assert steps == [1] * count_parts(prior)


def test_an_improper_posterior_is_not_undecided():
    assert not summarise(Poisson(0), "haldane", read_tails(), 5, lambda _: None).comparison.undecided


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "0%"}, "level is 0"),
        ({"alpha": "100%"}, "alpha is 1"),
        ({"alpha": "100.5%"}, "between 0% and 100%"),
        ({"level": 99.9}, "write 0.999 or 99.9%"),
        ({"level": 100}, "between 0 and 1, not 100$"),
        ({"alpha": (Sigma("0.1"), "0.6")}, "sum to less than 1"),
    ],
)
def test_refused_levels(options, message):
    with pytest.raises(InputError, match=message):
        read_tails(**options)


def test_levels_at_their_boundaries():
    assert read_tails("0.5%") == read_tails(read_tails("0.005")) == Tails(Fraction(1, 400), Fraction(1, 400))
    assert read_tails((Sigma("1e-1000"), HALF)).high == HALF
    assert read_tails("2e-12").describe() == "99.9999999998%"
    assert read_tails("1.9e-12").describe() == "9.5e-11% below and 9.5e-11% above"


def test_the_limit_on_trials(monkeypatch):
    monkeypatch.setattr(pieces, "MAX_TRIALS", 4)
    assert lowest_coverage(4) > "0.95"
    with pytest.raises(InputError, match="up to 4 trials"):
        lowest_coverage(5)


def test_a_fractional_exposure_has_no_whole_match():
    extra = Poisson(21, "10.5").extra_observations("uniform", digits=5)
    assert extra.real > 1
    assert extra.whole is None


def test_the_search_for_a_size_squares_its_reach():
    assert [1 + change for change in _changes(1)] == [2**2**k for k in range(9)]
    assert [1 - change for change in _changes(-1)] == [Fraction(1, 2**2**k) for k in range(9)]


@pytest.mark.parametrize(
    ("sample", "prior", "match", "alpha"),
    [(Binomial(1, 2), (3, 1), "low", ("3/16", 0)), (Binomial(1, 2), (1, 3), "high", (0, "3/16"))],
)
def test_a_credible_end_at_the_estimate_is_never_matched(sample, prior, match, alpha):
    # Beta(4, 2) leaves 3/16 below 1/2.
    with pytest.raises(NoSolution, match="tends to the estimate"):
        sample.extra_observations(prior, alpha=alpha, match=match)


@pytest.mark.parametrize(
    ("sample", "alpha"), [(Binomial(0, 10), "0.05"), (Binomial(3, 10), ("0.01", "0.02")), (Poisson(3, 10), 0)]
)
def test_the_square_root_law_has_conditions(sample, alpha):
    with pytest.raises(InputError, match="equal tails"):
        square_root_coefficient(sample, "uniform", read_tails(alpha), "low")
