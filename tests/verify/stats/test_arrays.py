"""A long array gives, bit for bit, what its elements give one by one."""

import math

import numpy as np
import pytest
from scipy import stats as scipy_stats

from verify import InputError, stats
from verify.stats import arrays, family

ODD = [0, -0.0, -1, 1, 0.5, 2.5, 5e-324, 1e-300, 1e15, math.inf, -math.inf, math.nan]


def assert_same(method, *arguments):
    found = method(*arguments)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(family, "LEAST_FOR_ARRAYS", math.inf)
        expected = method(*arguments)
    assert found.shape == expected.shape
    assert found.tobytes() == expected.tobytes()


def arguments_of(name, draw, count):
    first, second, chance = *10 ** draw.uniform(-1, 3, (2, count)), draw.uniform(0.01, 0.99, count)
    pairs = {"beta": [first, second], "f": [first, second], "nbinom": [first, chance], "norm": []}
    shapes = (pairs | {"binom": [np.ceil(first + 1), chance]}).get(name, [first])
    location = np.where(draw.random(count) < 0.5, 0, draw.integers(-3, 3, count)).astype(float)
    shifts = [location] if name in arrays.DISCRETE else [location, draw.uniform(0.1, 3, count)]
    return [getattr(scipy_stats, name).ppf(draw.beta(0.4, 0.4, count), *shapes, *shifts), *shapes, *shifts]


@pytest.mark.parametrize("name", [*arrays.CONTINUOUS, *arrays.DISCRETE])
@pytest.mark.parametrize("count", [200, pytest.param(3000, marks=pytest.mark.thorough)])
def test_every_tail_is_the_same_with_odd_values_among_its_arguments(name, count):
    draw = np.random.default_rng([count, *name.encode()])
    arguments = arguments_of(name, draw, count)
    assert np.isfinite(arrays.nearest_values(name, "cdf", arguments)).mean() > 0.6
    for argument in arguments:
        argument[draw.choice(count, len(ODD))] = ODD
    for method in family.TAILS if count > 200 else [draw.choice(family.TAILS)]:
        assert_same(getattr(getattr(stats, name), method), *arguments)


@pytest.mark.parametrize("name", arrays.QUANTILES)
@pytest.mark.parametrize("count", [200, pytest.param(3000, marks=pytest.mark.thorough)])
def test_every_quantile_is_the_same_with_odd_values_among_its_arguments(name, count):
    draw = np.random.default_rng([count, *name.encode()])
    arguments = [draw.beta(0.1, 0.3, count), *arguments_of(name, draw, count)[1:]]
    assert np.isfinite(arrays.nearest_values(name, "ppf", arguments)).mean() > 0.6
    for argument in arguments:
        argument[draw.choice(count, len(ODD))] = ODD
    for method in ["ppf", "isf"] if count > 200 else [draw.choice(["ppf", "isf"])]:
        assert_same(getattr(getattr(stats, name), method), *arguments)


def test_a_quantile_on_or_beside_a_boundary_is_rounded_rightly():
    """That of Beta(1, 1) is its level, and a location of half a unit in the last place makes a tie."""
    level = 0.25 + np.arange(300) * 2.0**-54
    assert_same(stats.beta.ppf, level, 1, 1, 2.0**-55)
    assert_same(stats.beta.ppf, level, 1, 1, 2.0**-55 * (1 + 2.0 ** -np.linspace(1, 52, 300) * (-1) ** np.arange(300)))


def test_ties_and_near_ties_are_left_open_or_rounded_rightly():
    """The cdf of Beta(2, 1) is x**2. With an odd m of 27 bits, m**2 has 54 and lies on a boundary."""
    odd = (2**27 - 1 - 2 * np.arange(300)) / 2**27
    full = [np.full(300, value) for value in (2.0, 1.0, 0.0, 1.0)]
    assert np.isnan(arrays.nearest_values("beta", "cdf", [odd, *full])).all()
    np.testing.assert_array_equal(stats.beta.cdf(odd, 2, 1), odd * odd)
    # A small location moves the value off the boundary, by as little as we like.
    location = 2.0 ** -np.linspace(55, 110, 300) * (-1) ** np.arange(300)
    assert_same(stats.beta.cdf, odd, 2, 1, location)
    assert_same(stats.binom.cdf, np.arange(61)[:, None], np.arange(52, 60), 0.5)


def test_shapes_kinds_and_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "AT_ONCE", 150)
    monkeypatch.setattr(family, "MOST_EXACT", 7)
    assert_same(stats.poisson.sf, np.arange(-2, 18, dtype=np.int8)[::-1, None], np.linspace(0, 9, 10, dtype=np.float32))
    assert_same(stats.norm.cdf, np.asfortranarray(np.linspace(-40, 40, 160).reshape(8, 20)))
    assert_same(stats.f.cdf, np.linspace(0, 9, 160), 3, [[7], [7.5]])
    assert_same(stats.hypergeom.cdf, [3] * 150, 20, 7, 9)


def test_a_whole_number_that_no_double_holds_keeps_its_digits():
    found = stats.norm.cdf([2**53 + 1] + [0.5] * 200, loc=2.0**53)
    assert found[0] == stats.norm.cdf(1)
    assert (stats.norm.cdf(np.full(200, 2**53 + 1), loc=2.0**53) == found[0]).all()
    with pytest.raises(InputError, match="do not broadcast"):
        stats.gamma.cdf(np.ones(200), np.ones(201))
