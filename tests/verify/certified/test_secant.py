"""The quick way to a formula's root gives what the bracketing search gives, or gives way to it."""

import random
from fractions import Fraction

import pytest
from flint import arb

from verify import Binomial, Poisson, compare
from verify.certified import roots, secant
from verify.certified.arithmetic import formula, log
from verify.certified.precision import working_precision
from verify.certified.real import ONE


def answers():
    draw, found = random.Random(25), []
    for _ in range(12):
        n, alpha = int(10 ** draw.uniform(0.5, 17)), draw.choice(["0.05", "1e-30", "0.9"])
        x, digits = draw.choice([1, n - 1, draw.randrange(1, n)]), draw.choice([15, 60])
        for sample in Binomial(x, n), Poisson(x):
            found += sample.interval("likelihood-ratio", alpha=alpha, digits=digits)
        found += compare(Binomial(x, n), Binomial(3, 11), "difference", "miettinen-nurminen", alpha=alpha)[-2:]
    return list(map(str, found))


def test_the_digits_are_those_of_the_search(monkeypatch):
    outcomes = []
    monkeypatch.setattr(roots, "enclosed_root", lambda *a: outcomes.append(secant.enclosed_root(*a)) or outcomes[-1])
    quick = answers()
    assert len(outcomes) / 2 < sum(outcome is not None for outcome in outcomes) < len(outcomes)
    monkeypatch.setattr(roots, "MOST_SECANT_BITS", 0)
    assert answers() == quick


@pytest.mark.parametrize(
    "proposal", [(2.7, 0.37), (2.7182818, 1e30), (2.7, -0.37), (1e9, 1e-9), (2.7, 0.0), (-1.0, 1.0)]
)
def test_no_proposal_spoils_the_ball(monkeypatch, proposal):
    monkeypatch.setattr(secant, "_root_and_slope", lambda *_: proposal)
    found = roots.Crossing(formula, (lambda x: log(x) - 1,), ONE).ball(80)
    with working_precision(200):
        assert found.contains(arb.const_e())
    assert found.rel_accuracy_bits() >= 78


def test_a_root_outside_the_range_is_not_taken(monkeypatch):
    monkeypatch.setattr(secant, "_root_and_slope", lambda *_: (3.0, 2.0))
    cubic = roots.Crossing(formula, (lambda x: (x - 1) * (x - 2) * (x - 3),), ONE / 3, 0, Fraction(3, 2))
    assert cubic.ball(80).contains(1)
