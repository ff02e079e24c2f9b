"""A derivative of a function that has no value beside the point is neither proved nor computed."""

from fractions import Fraction

import pytest

from proofs.claims import parse
from verify.claims.proving import Certificate, by_boxes_alone, by_prover
from verify.evaluate.judging import judge
from verify.evaluate.rulings import Status


@pytest.mark.parametrize(
    "claim",
    [
        ("diff(x + factorial(-x**2), x) > 0", "x == 0"),
        ("diff(x + binom_cdf(-1, 2, -x**2), x) > 0", "x == 0"),
        ("diff(diff(x*n + (-1)**n, x), n) > 0", "0 <= x <= 1, 0 <= n <= 2", "n"),
        ("diff(x + 0*poisson_pmf(x, 2), x) > 0", "0 <= x <= 3", "x"),
    ],
    ids=str,
)
def test_it_is_undefined(claim):
    statement = parse(*claim)
    assert by_prover(statement).missing
    assert not isinstance(by_boxes_alone(statement, 50), Certificate)
    assert judge(statement.conclusion, dict.fromkeys(statement.variables, Fraction(0))).status is Status.UNDECIDED


@pytest.mark.parametrize(
    "claim",
    [
        ("diff(factorial(x), x) == gamma(x + 1)*digamma(x + 1)", "x >= 0"),
        ("diff(diff(log(x*y), x), y) == 0", "x > 0, y > 0"),
        ("diff(beta_pdf(t, a, 1), a) == t**(a - 1)*(1 + a*log(t))", "0 < t < 1, a > 0"),
        ("diff(log(x), x, 4) < 0", "x > 0"),
    ],
    ids=str,
)
def test_one_side_is_enough(claim):
    assert isinstance(by_prover(parse(*claim)), Certificate)
