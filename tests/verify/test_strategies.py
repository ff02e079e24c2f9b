from fractions import Fraction

import pytest
from hypothesis import given

from tests.verify.search.support import sample
from verify import Binomial, InputError, Poisson
from verify.search.sampling import find
from verify.strategies import binomial_samples, poisson_samples, priors, tails


@given(binomial_samples(), priors(), tails())
def test_every_binomial_draw_is_valid_and_contained(drawn, prior, alpha):
    assert drawn.containment(prior, alpha=alpha)


@given(poisson_samples(), priors(Poisson), tails())
def test_every_poisson_draw_is_valid_and_contained(drawn, prior, alpha):
    assert drawn.containment(prior, alpha=alpha)


@pytest.mark.parametrize(
    ("strategy", "measure", "least", "greatest"),
    [
        (binomial_samples(max_trials=30), lambda drawn: drawn.trials, 1, 30),
        (binomial_samples(), lambda drawn: drawn.mle, 0, 1),
        (poisson_samples(max_count=7), lambda drawn: drawn.count, 0, 7),
        (priors(max_shape=3), lambda prior: max(*prior, 1), 1, 3),
        (tails(min_tail="0.001"), lambda pair: min(*pair, Fraction(1, 4)), Fraction(1, 1000), Fraction(1, 4)),
    ],
)
def test_limits_are_reached_and_kept(strategy, measure, least, greatest):
    values = list(map(measure, sample(strategy, 150)))
    assert (min(values), max(values)) == (least, greatest)


@pytest.mark.parametrize(
    ("strategy", "fails", "smallest"),
    [
        (binomial_samples(), lambda drawn: drawn.successes >= 3, Binomial(3, 3)),
        (
            binomial_samples(),
            lambda drawn: 3 <= drawn.successes <= drawn.trials - 2,
            Binomial(3, 5),
        ),
        (binomial_samples(), lambda drawn: drawn.successes and drawn.trials > 777, Binomial(1, 778)),
        (poisson_samples(), lambda drawn: drawn.count >= 3 and drawn.exposure > 5, Poisson(3, 10)),
        (priors(max_shape=10**6), lambda prior: prior[0] > 2, (10, 1)),
    ],
)
def test_a_failure_shrinks_to_a_small_case(strategy, fails, smallest):
    assert find(strategy, fails, "seed", 500, shrink=True) == smallest


@pytest.mark.parametrize(
    ("strategy", "option", "value"),
    [
        (binomial_samples, "max_trials", 0),
        (poisson_samples, "max_count", -1),
        (priors, "max_shape", 0),
        (tails, "min_tail", 0.5),
    ],
)
def test_bad_limits_are_named(strategy, option, value):
    with pytest.raises(InputError, match=option):
        strategy(**{option: value})
