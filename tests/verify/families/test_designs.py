"""Designs against a search of every one, in fractions."""

from fractions import Fraction
from functools import cache
from math import comb

import pytest

from verify import InputError, design
from verify.families import designs


@cache
def mass(k, n, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


@cache
def above(r, n, p):
    return sum(mass(k, n, p) for k in range(max(r + 1, 0), n + 1))


def success(p, r1, n1, r, n):
    return sum(mass(k, n1, p) * above(r - k, n - n1, p) for k in range(r1 + 1, n1 + 1))


@pytest.mark.parametrize(
    "aims",
    [
        ("0.1", "0.5", "0.05", "0.8"),
        pytest.param(("0.6", "0.95", "0.1", "0.8"), marks=pytest.mark.thorough),
        pytest.param(("0.01", "0.4", "0.2", "0.9"), marks=pytest.mark.thorough),
        ("1/2", "3/4", "1/4", "9/16"),
    ],
)
def test_no_design_is_better(aims):
    p0, p1, alpha, power = map(Fraction, aims)
    found, sizes = design(p0, p1, alpha=alpha, power=power), range(1, 16)
    singles = [(n, r) for n in sizes for r in range(n) if above(r, n, p0) <= alpha and above(r, n, p1) >= power]
    every = [(r1, n1, r, n) for n in sizes for n1 in range(1, n) for r1 in range(n1) for r in range(n - 1, r1 - 1, -1)]
    meeting = [one for one in every if success(p0, *one) <= alpha and success(p1, *one) >= power]
    expected = {(r1, n1, r, n): n1 + (n - n1) * above(r1, n1, p0) for r1, n1, r, n in meeting}
    assert found.complete
    assert found.single[:2] == singles[0]
    assert found.optimal[:4] == min(meeting, key=expected.get)
    assert found.minimax[:4] == min(meeting, key=lambda one: (one[3], expected[one]))
    stages = found.optimal[:4]
    assert found.optimal[4:] == (
        success(p0, *stages),
        success(p1, *stages),
        expected[stages],
        1 - above(*stages[:2], p0),
    )


def test_simons_own_example_and_a_limit_on_the_size():
    found = design(0.2, 0.4, power=0.9)
    assert (found.optimal[:4], found.minimax[:4]) == ((4, 19, 15, 54), (5, 24, 13, 45))
    limited = design(0.2, 0.4, power=0.9, max_size=45)
    assert (limited.optimal, limited.searched_to, limited.complete) == (found.minimax, 45, False)


def test_a_rate_that_doubles_cannot_tell_from_alpha():
    best = design(0.1, 0.3).optimal
    alpha = success(Fraction(1, 10), *best[:4])
    assert design(0.1, 0.3, alpha=alpha).optimal == best
    assert design(0.1, 0.3, alpha=alpha - Fraction(1, 10**40)).optimal != best


def test_the_time_limit_holds_within_one_size(monkeypatch):
    """The clock ticks once for each design that is judged exactly, and one size has thousands of these."""
    judged, meets = [], designs._meets
    monkeypatch.setattr(designs, "_meets", lambda *plan: judged.append(plan) or meets(*plan))
    monkeypatch.setattr(designs, "monotonic", judged.__len__)
    found = design(0.1, 0.9, power="0.99999999999999999", timeout=3)
    assert (len(judged), found.complete, found.searched_to) == (4, False, judged[-1][-1] - 1)


def test_a_trial_too_large_for_two_stages_still_has_one():
    found = design(0.5, 0.51)
    assert (found.single.n > 15_000, found.optimal, found.searched_to, found.complete) == (True, None, 2000, False)


@pytest.mark.parametrize(
    ("rates", "options", "message"),
    [
        ((0.3, 0.1), {}, "0 < p0 < p1 < 1"),
        ((0.1, 0.3), {"power": 0.01}, "0 < alpha < power < 1"),
        ((0.1, 0.3), {"power": 80}, "80%"),
        ((0.1, 0.3), {"alpha": "1e-400"}, "limit for a design is 1e-200"),
        ((0.1, 0.3), {"max_size": 5000}, "2 to 2,000"),
        ((0.5, "0.50000000001"), {}, "1e18"),
    ],
)
def test_refusals(rates, options, message):
    with pytest.raises(InputError, match=message):
        design(*rates, **options)
