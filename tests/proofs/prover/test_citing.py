"""A named lemma serves as a reader would expect. Each lemma here is beyond the prover, or nothing would be tested."""

import pytest

from proofs.claims import read
from proofs.claims.definitions import define
from verify.claims.proving import Failure
from verify.claims.sides import Proven, attempts

# The prover knows nothing of these sums, so it can only cite what it is told.
NOTATION = define(
    {
        "f(x)": "Sum(exp(x*k*floor(sqrt(-k))), (k, -40 - floor(x), -1))",
        "g(x)": "Sum(exp(-x*k**2*floor(sqrt(-k))), (k, -40 - floor(x), -1))",
    }
)


def statement(text):
    return read(*text.split("|"), defined=NOTATION).statement


def attempt(goal, *lemmas):
    *_, outcome = attempts(statement(goal), (), {str(place): statement(text) for place, text in enumerate(lemmas)})
    return outcome


CASES = {
    "same letters": ("2*f(x) < 2/x + 1 | x > 1", "f(x) < 1/x | x > 0"),
    "other letters": ("f(t) < 1/t | t > 0", "f(x) < 1/x | x > 0"),
    "other values": ("f(2*t) + f(s + t) < 1/t + 1/s | t > 0, s > 0", "f(x) < 1/x | x > 0"),
    "a number": ("f(x) + f(3) < 1/x + 1/3 | x > 0", "f(x) < 1/x | x > 0"),
    "a chain": ("g(x) < 1/x | x > 0", "g(x) <= f(x) | x > 0", "f(x) < 1/x | x > 0"),
    "cases": ("f(x) < 1/x | x > 0", "f(x) < 1/x | 0 < x <= 1", "f(x) < 1/x | x > 1"),
    "a hard rest": ("f(x) < 1/log(1 + x) | x > 0", "f(x) < 1/x | x > 0"),
    "a hard rest, scaled": ("log(1 + x)*f(x) < 1 | x > 0", "f(x) < 1/x | x > 0"),
    "within a function": ("exp(f(x)) < exp(1/x) | x > 0", "f(x) < 1/x | x > 0"),
    "both halves": ("0 < g(x) < 2/x | x > 0", "0 < g(x) < 1/x | x > 0"),
    "integers": ("f(n + 1) < 1/n | n >= 1 | n", "f(m) < 1/m | m >= 1 | m"),
    "an integral": (
        "Integral(exp(-a*t**2)/(1 + t), (t, 0, oo)) < 2/sqrt(a) | a > 0",
        "Integral(exp(-a*t**2)/(1 + t), (t, 0, oo)) < 1/sqrt(a) | a > 0",
    ),
    "elementary": ("x**y + y**x + x > 1 | x > 0, y > 0", "x**y + y**x > 1 | x > 0, y > 0"),
    "elementary, solved for": ("(2*s)**t + t**(2*s) > 1/2 | s > 0, t > 0", "x**y + y**x > 1 | x > 0, y > 0"),
    "algebraic": (
        "a/(b + c) + b/(c + d) + c/(d + u) + d/(u + v) + u/(v + a) + v/(a + b) > 2.9 | a>0, b>0, c>0, d>0, u>0, v>0",
        "a/(b + c) + b/(c + d) + c/(d + u) + d/(u + v) + u/(v + a) + v/(a + b) >= 3 | a>0, b>0, c>0, d>0, u>0, v>0",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_lemma_is_used_and_named(case):
    goal, *lemmas = CASES[case]
    outcome = attempt(goal, *lemmas)
    assert isinstance(outcome, Proven), outcome
    assert outcome.assumes == tuple(map(str, range(len(lemmas))))


def test_a_lemma_that_is_not_needed_is_not_named():
    assert attempt("f(x) < 2/x | x > 0", "g(x) <= f(x) | x > 0", "f(x) < 1/x | x > 0").assumes == ("1",)


@pytest.mark.parametrize(
    ("goal", "lemma"),
    [
        ("f(x) < 1/x | x > 0", "f(x) < 1/x | 0 < x < 1"),
        ("f(x) < 1/x | x >= 1", "f(x) < 1/x | x >= 1 | x"),
        ("f(x) < 1/x | x > 0", "f(x) <= 1/x | x > 0"),
    ],
)
def test_a_lemma_gives_no_more_than_it_says(goal, lemma, monkeypatch):
    monkeypatch.setattr("proofs.prover.search.BUDGET", 3_000)  # citing is among the first moves
    assert isinstance(attempt(goal, lemma), Failure)
