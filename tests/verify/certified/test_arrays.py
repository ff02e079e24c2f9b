"""Every ball of an array holds the truth, which comes from exact fractions or from Arb, and is narrow."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from verify.certified.arrays import continued_fraction, functions, quantiles
from verify.certified.arrays.balls import Balls
from verify.certified.arrays.tails import beta_at, gamma_at
from verify.certified.distributions import Beta, Gamma
from verify.certified.precision import ball, working_precision


@pytest.fixture(autouse=True)
def quiet_and_precise():
    with np.errstate(all="ignore"), working_precision(2400):
        yield


@pytest.fixture
def draw():
    return np.random.default_rng(25)


def pairs(draw, high, relative_radius=0.0):
    low = np.spacing(abs(high)) * draw.choice([0, 0.49, -0.24, 0.1, 1e-9], len(high)) * draw.uniform(0.9, 1, len(high))
    return Balls(high, low, abs(high) * relative_radius)


def each(balls):
    """The middle and radius of each ball, or None where it says nothing."""
    for high, low, radius in np.broadcast(balls.high, balls.low, balls.radius):
        yield (Fraction(high) + Fraction(low), Fraction(radius)) if np.isfinite([high, low, radius]).all() else None


def edges(draw, balls):
    return [middle + radius * int(draw.choice([-1, 1])) for middle, radius in each(balls)]


def count_held(balls, truths):
    known = [(found, truth) for found, truth in zip(each(balls), truths, strict=True) if found]
    for (middle, radius), truth in known:
        assert abs(truth - ball(middle)) <= ball(radius)
    return len(known)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize(("exponents", "radius"), [(3, 0), (3, 1e-25), (3, 0.4), (1070, 0), (1070, 1e-3)])
def test_arithmetic_holds_the_truth_through_cancelling_underflow_and_overflow(draw, operation, exponents, radius):
    sizes = draw.uniform(-2, 2, (2, 300)) * 2.0 ** draw.integers(-exponents, min(exponents, 1022), (2, 300))
    sizes[1, :40] = sizes[0, :40]
    a, b = (pairs(draw, high, radius) for high in sizes)
    found = operation(a, b)
    known = [case for case in zip(each(found), edges(draw, a), edges(draw, b), strict=True) if case[0]]
    assert all(abs(operation(x, y) - middle) <= error for (middle, error), x, y in known)
    assert len(known) > 200
    assert not (abs(found.low) > abs(found.high) * 2.0**-53).any()
    if (exponents, radius) == (3, 0):
        assert (found.radius < 1e-26).all()


def test_nothing_is_known_of_a_quotient_by_a_ball_near_zero():
    assert list(each(Balls(1.0) / Balls(np.array([0.0, 1, 1]), 0.0, np.array([0, 0.6, 3])))) == [None] * 3


@pytest.mark.parametrize("radius", [0, 1e-20, 1e-8])
def test_functions_hold_the_truth(draw, radius):
    x = pairs(draw, np.concatenate([draw.uniform(-800, 600, 200), draw.normal(0, 1e-3, 100)]), radius)
    assert count_held(functions.exp(x), [ball(edge).exp() for edge in edges(draw, x)]) == 300
    z = np.concatenate([10 ** draw.uniform(-200, 200, 100), draw.uniform(0, 20, 200), [1, 2, 16, 16 - 2e-15]])
    z = pairs(draw, z, radius)
    assert count_held(functions.log(z), [ball(edge).log() for edge in edges(draw, z)]) == 304
    logarithm, divisor = functions.gamma(z)
    with working_precision(300):
        truths = [ball(edge).lgamma() for edge in edges(draw, z)]
    assert count_held(logarithm - functions.log(divisor), truths) == 304
    if not radius:
        assert (functions.log(z).radius < 2.0**-84).all()
        assert (logarithm.radius[100:] < 2.0**-70).all()


@pytest.mark.parametrize("radius", [0, 1e-20, 0.3, 0.9])
def test_roots_and_extremes_hold_the_truth(draw, radius):
    x = pairs(draw, 10 ** draw.uniform(-200, 200, 200), radius)
    assert count_held(functions.sqrt(x), [ball(edge).sqrt() for edge in edges(draw, x)]) == 200
    assert radius or (functions.sqrt(x).radius < 1e-28 * np.sqrt(x.high)).all()
    a, b = (pairs(draw, draw.choice([-1.0, 1.0, 1.5], 200), 2 * radius) for _ in range(2))
    both = list(zip(edges(draw, a), edges(draw, b), strict=True))
    for function, pick in (functions.minimum, min), (functions.maximum, max):
        assert count_held(function(a, b), [ball(pick(pair)) for pair in both]) == 200
    assert list(each(functions.sqrt(Balls(np.array([0, -1, 1.0]), 0.0, np.array([0, 0, 1.1]))))) == [None] * 3


@pytest.mark.parametrize("radius", [0, 1e-16, 3])
def test_a_ball_is_within_its_bounds_and_its_copy_in_arb(draw, radius):
    x = pairs(draw, draw.normal(0, 1, 200) * 10 ** draw.uniform(-300, 300, 200), radius)
    for low, high, copy, edge in zip(*x.bounds(), x.in_arb(), edges(draw, x), strict=True):
        assert Fraction(low) <= edge <= Fraction(high)
        assert copy.contains(ball(edge))
    nothing = Balls(np.array([math.inf, 1, 1]), np.array([0, math.nan, 0]), np.array([0, 0, math.inf]))
    assert np.isnan(nothing.bounds()).all()
    assert nothing.in_arb() == [None] * 3


def test_functions_say_nothing_outside_their_range():
    assert list(each(functions.exp(Balls(np.array([602, 1e300, math.inf, math.nan]))))) == [None] * 4
    assert list(each(functions.log(Balls(np.array([0, -1, 1e-300, math.inf, math.nan]))))) == [None] * 5
    assert list(each(functions.log(Balls(np.ones(1), 0.0, 0.6)))) == [None]


def test_a_ball_that_reaches_a_boundary_is_not_rounded():
    half = 2.0**-53
    high = np.array([1.5, 1.5, 1.5, 1, 1, 0])
    low = np.array([0.9, 0.9, 1, -0.4, -0.4, 0]) * half
    radius = np.array([0.09, 0.1, 0, 0.09, 0.11, 1e-9]) * half
    np.testing.assert_array_equal(Balls(high, low, radius).nearest_doubles(), [1.5, np.nan, np.nan, 1, np.nan, np.nan])


def tails_and_truths(draw, family, shape_exponents, bits, count=250):
    a, b = 10 ** draw.uniform(*shape_exponents, (2, count))
    a[::3], b[::5] = np.ceil(a[::3]), np.ceil(b[::5])
    upper, distance = draw.random(count) < 0.5, draw.normal(0, draw.choice([0.01, 1, 6], count))
    if family == "beta":
        t = np.clip(1 / (1 + b / a * np.exp(distance * np.minimum(np.sqrt(1 / a + 1 / b), 3))), 1e-99, 1 - 2**-53)
        found = beta_at(Balls(a), Balls(b), Balls(t), 1 - Balls(t)).tail(upper, bits)
        distributions = [Beta(Fraction(first), Fraction(second)) for first, second in zip(a, b, strict=True)]
    else:
        t = a * np.exp(distance * np.minimum(a**-0.5, 3))
        found, distributions = gamma_at(Balls(a), Balls(t)).tail(upper, bits), [Gamma(Fraction(shape)) for shape in a]
    cases = zip(distributions, t, upper.tolist(), strict=True)
    return found, [distribution.tail(Fraction(point), side) for distribution, point, side in cases]


def balls_of(tails):
    """One next to 1 is known through its complement, as the arrays may know it."""
    return [1 - tail.complement(130) if tail.ball(20) > 0.5 else tail.ball(130) for tail in tails]


@pytest.mark.parametrize("family", ["beta", "gamma"])
@pytest.mark.parametrize(("shape_exponents", "least_rounded"), [((-1, 3), 0.9), ((-12, 1), 0.3), ((2, 12), 0.1)])
def test_tails_hold_the_truth(draw, family, shape_exponents, least_rounded):
    found, truths = tails_and_truths(draw, family, shape_exponents, 64)
    assert count_held(found, balls_of(truths)) > 100
    assert np.isfinite(found.nearest_doubles()).mean() > least_rounded


@pytest.mark.parametrize("family", ["beta", "gamma"])
@pytest.mark.thorough
@pytest.mark.parametrize("deepest", [(1, 3), (3, 30), (1, 400)])
def test_any_depths_give_balls_that_hold_the_truth(draw, monkeypatch, family, deepest):
    """Starved of steps the remainder alone holds it, and with only one step in pairs the bound on doubles does."""

    def depths(first, *_):
        return [draw.choice([d for d in continued_fraction.DEPTHS if 1 <= d <= most], len(first)) for most in deepest]

    monkeypatch.setattr(continued_fraction, "_depths", depths)
    found, truths = tails_and_truths(draw, family, (-1, 3), 64)
    assert count_held(found, balls_of(truths)) > 50


@pytest.mark.parametrize("radius", [1e-19, 1e-13])
def test_a_tail_allows_for_the_radii_of_its_arguments(draw, radius):
    a, t = (pairs(draw, draw.uniform(1, 30, 200), radius) for _ in range(2))
    truths = [ball(x).gamma_lower(ball(s), regularized=1) for s, x in zip(edges(draw, a), edges(draw, t), strict=True)]
    assert count_held(gamma_at(a, t).tail(False, 64), truths) > 190 or radius > 1e-16


@pytest.mark.parametrize("loose", range(3))
def test_the_steps_in_doubles_refuse_arguments_that_are_wider_than_their_rounding(loose):
    local = [Balls(np.array([size] * 2), 0.0, np.zeros(2)) for size in (9.0, 3.0, 0.25)]
    local[loose].radius[1] = 1e-13
    found = each(continued_fraction.tail_ratio(*local, np.full(2, 30)))
    assert [known is not None for known in found] == [True, False]


def quantiles_and_truths(draw, family, shape_exponents, bits, count=120):
    a, b = 10 ** draw.uniform(*shape_exponents, (2, count))
    a[::3], b[::5] = np.ceil(a[::3]), np.ceil(b[::5])
    upper, level = draw.random(count) < 0.5, draw.choice([0.5, 0.4999, 0.025, 1e-4, 1e-30], count)
    if family == "beta":
        found = quantiles.beta_quantile(Balls(a), Balls(b), Balls(level), upper, bits)
        distributions = [Beta(Fraction(first), Fraction(second)) for first, second in zip(a, b, strict=True)]
    else:
        found = quantiles.gamma_quantile(Balls(a), Balls(level), upper, bits)
        distributions = [Gamma(Fraction(shape)) for shape in a]
    cases = zip(distributions, level, upper.tolist(), strict=True)
    return found, [distribution.quantile(Fraction(tail), side).ball(200) for distribution, tail, side in cases]


@pytest.mark.parametrize("family", ["beta", "gamma"])
@pytest.mark.parametrize(("shape_exponents", "least_tight"), [((0, 4), 0.7), ((-1.9, 1), 0.1), ((3, 12), 0.1)])
def test_quantiles_hold_the_truth(draw, family, shape_exponents, least_tight):
    found, truths = quantiles_and_truths(draw, family, shape_exponents, 74)
    assert count_held(found, truths) > 60
    assert (found.radius < 2.0**-70 * found.high).mean() > least_tight


@pytest.mark.parametrize("family", ["beta", "gamma"])
@pytest.mark.parametrize(("error", "least_known"), [(1e-3, 100), (0.05, 5), (3, 0)])
def test_from_a_poor_seed_the_bound_on_the_cubic_holds_the_truth(draw, monkeypatch, family, error, least_known):
    exact = quantiles.rough_offset
    monkeypatch.setattr(quantiles, "rough_offset", lambda a, *rest: exact(a, *rest) + draw.normal(0, error / a**0.5))
    assert count_held(*quantiles_and_truths(draw, family, (0, 2), 74)) >= least_known


def test_a_constant_is_held():
    assert count_held(Balls.around(arb.pi()), [arb.pi()]) == 1
