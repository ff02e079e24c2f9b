"""Ends enclosed together hold Arb's, and the screen never rules out a place where the coverage is low."""

import random
from fractions import Fraction

import numpy as np
import pytest

from verify import Binomial, Poisson, Sigma
from verify.certified.real import Exact
from verify.families import read_tails
from verify.families.coverage import coverage_at
from verify.families.methods import arrays
from verify.families.methods.catalog import METHODS, Approximation, ExactMethod
from verify.families.methods.contrasts import CONTRASTS, Newcombe, WaldDifference, WaldRatio
from verify.families.methods.names import method_called
from verify.families.pieces import Procedure
from verify.families.screening import Screen

ON_ARRAYS = Approximation | ExactMethod | WaldDifference | WaldRatio | Newcombe


def sample(family, draw):
    n = draw.choice([1, 7, 300, 10**5, 10**17])
    x = draw.choice([0, n, draw.randint(0, n), draw.randint(0, n), n // 2])
    return Binomial(x, n) if family == "binomial" else Poisson(x, Fraction(draw.randint(1, 10**6), 700))


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("alpha", ["0.05", Sigma(5), ("1e-12", 0)])
def test_the_ends_of_every_method_are_held_in_one_mixed_list(family, alpha, monkeypatch):
    monkeypatch.setattr(arrays, "FEWEST_QUANTILES", 0)
    draw, tails = random.Random(f"{family}{alpha}"), read_tails(alpha)
    contrasts = [one for measure in CONTRASTS[family].values() for one in measure]
    ends = [
        (method.name, end)
        for methods, samples in ((METHODS[family], 1), (contrasts, 2))
        for method in methods
        for _ in range(10 if isinstance(method, ON_ARRAYS) else 0)
        for end in method.ends(*(sample(family, draw) for _ in range(samples)), tails)
    ]
    draw.shuffle(ends)
    with np.errstate(all="ignore"):
        found = arrays.enclosed([end for _, end in ends], 74).in_arb()
    known = [(name, end, ball) for (name, end), ball in zip(ends, found, strict=True) if ball is not None]
    assert all(ball.contains(end.ball(1200)) for _, end, ball in known if end.exact is None)
    tight = {name for name, end, ball in known if end.exact is None and ball.rel_accuracy_bits() > 60}
    assert len(tight) > 0.75 * len({name for name, _ in ends})


def test_nothing_is_said_of_other_recipes_or_of_long_fractions():
    solved = method_called("mid-p", "binomial").ends(Binomial(3, 10), read_tails()).low
    with np.errstate(all="ignore"):
        found = arrays.enclosed([solved, 2 * solved, Fraction(2**53 + 1), Exact(Fraction(1, 10**400)), 3], 74)
    assert [ball is None for ball in found.in_arb()] == [True, True, True, True, False]


@pytest.mark.parametrize(
    ("trials", "method", "alpha"),
    [
        (60, "wilson", "0.05"),
        (30, "exact", "1e-20"),
        (25, "wald", ("0.3", 0)),
        (12, "logit", "0.001"),
        (None, "exact", "0.1"),
        (None, "wilson", (0, "0.01")),
    ],
)
def test_the_screen_bounds_what_is_missed_at_and_between_its_points(trials, method, alpha):
    chosen, high = method_called(method, "binomial" if trials else "poisson"), Fraction(1 if trials else 20)
    procedure = Procedure(chosen, read_tails(alpha), trials, Fraction(0), high)
    screen, met = Screen(procedure), 0
    points = [min(Fraction(point), high) for point in screen.points]
    for at in np.flatnonzero(np.isfinite(screen.misses[:-1] + screen.misses[1:])):
        left, right = points[at : at + 2]
        beside = [left + (right - left) * Fraction(share, 10**9) for share in (1, 10**9 - 1)]
        missed = max(float(coverage_at(procedure, point).complement(200)) for point in (*beside, (left + right) / 2))
        assert missed <= max(screen.misses[at : at + 2])
        met += missed > 0.99 * min(screen.misses[at : at + 2])
    assert met > len(points) / 2
