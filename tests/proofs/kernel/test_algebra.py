from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs.kernel.algebra import field
from proofs.kernel.language import beta_cdf, binomial, eq, exp, factorial, gamma, implies, log, ne, oo, sqrt, summation
from proofs.kernel.terms import Refused, as_term, substitute, variable
from tests.proofs import model
from tests.proofs.kernel.strategies import points, terms, true_at, x, y, z

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)

# Most of these fail somewhere, so the test is of the side conditions as much as of the algebra.
LAWS = [
    (x / x, as_term(1)),
    ((x + y) ** 2, x**2 + 2 * x * y + y**2),
    (1 / x + 1 / y, (x + y) / (x * y)),
    ((x**2 - y**2) / (x - y), x + y),
    (x**-2 * x**3, x),
    (0 * (1 / x) + x**0, as_term(1)),
    (x ** (y + z), x**y * x**z),
    (x ** (y + 1), x * x**y),
    ((x * y) ** z, x**z * y**z),
    ((x / y) ** z * y**z, x**z),
    ((x**y) ** z, x ** (y * z)),
    ((x ** (1 / y)) ** y, x),
    (sqrt(x) * sqrt(x), x),
    (sqrt(x**2), x),
    (sqrt(1 / (x * (1 - x))), x**-HALF * (1 - x) ** HALF / (1 - x)),
    ((x**THIRD + 1) ** 3, x + 3 * x ** (2 * THIRD) + 3 * x**THIRD + 1),
    (12**x, 2 ** (2 * x) * 3**x),
    (as_term(HALF) ** x * 2**x, as_term(1)),
    (exp(x + y), exp(x) * exp(y)),
    (exp(x / 2) ** 2, exp(x)),
    (exp((x + 1) / y), exp(x / y) * exp(1 / y)),
    (exp(log(x)), x),
    (exp(1 / y) ** 2 * exp(1), exp((y + 2) / y)),
    (exp((x * z + 1) / (y * z)), exp(x / y) * exp(1 / (y * z))),
    (log(exp(x)), x),
    (log(x * y), log(x) + log(y)),
    (log(x**y), y * log(x)),
    (gamma(x + 1), x * gamma(x)),
    (gamma(x - 2) * (x - 2) * (x - 1), gamma(x)),
    (factorial(x + 1) / factorial(x), x + 1),
    (gamma(5) * x, 24 * x),
    (binomial(x + 1, y + 1), binomial(x, y) + binomial(x, y + 1)),
    (binomial(x, y), binomial(x, x - y)),
    (beta_cdf(x * y / y, 2, 1 + 2), beta_cdf(x, 2, 3)),
]


@pytest.mark.parametrize(("left", "right"), LAWS, ids=str)
def test_law_is_proved_under_conditions_that_can_hold(left, right):
    equation = field(left, right).conclusion
    conditions = []
    while equation.op == "implies":
        condition, equation = equation.args
        conditions.append(condition)
    assert equation == eq(left, right)
    candidates = [{"x": 3.5, "y": 0.5, "z": 2}, {"x": 0.25, "y": 0.5, "z": 2}]
    assert any(all(model.holds(part, point) for part in [*conditions, equation]) for point in candidates)


def test_whatever_is_proved_holds_in_the_model():
    proved = set()

    @given(st.lists(terms(1), min_size=3, max_size=3), points, st.integers(0, 1))
    def check(parts, point, half):
        for left, right in LAWS[half::2]:
            sides = [substitute(side, dict(zip("xyz", parts, strict=True))) for side in (left, right)]
            try:
                theorem = field(*sides)
            except Refused:
                continue
            with model.mp.workdps(150):  # an expanded square can cancel far more than the model's spare digits
                assert true_at(theorem.conclusion, point)
            proved.add(((left, right), theorem.conclusion))

    check()
    assert {law for law, _ in proved} == set(LAWS)
    assert len(proved) > 10 * len(LAWS)


def test_conditions_are_not_lost_in_cancelling():
    assert field(x / x, 1).conclusion == implies(ne(x, 0), eq(x / x, 1))
    assert field(x * gamma(x), gamma(x + 1)).conclusion.args[0] == (x > 0)
    assert field(sqrt(x**2), x).conclusion.args[0] == (x > 0)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (x, y),
        (x + Fraction(1, 10**40), x),
        (x / (x - x), 0),
        (exp(x * y), exp(x) * exp(y)),
        (exp(1 / y), exp(y)),
        (exp(1 / y), exp(1 / y**2)),
        (exp(x / 2), exp(x / 3)),
        (exp(x), exp(x + 1)),
        (log(x + y), log(x) + log(y)),
        ((x + y) ** z, x**z + y**z),
        (x ** (y**z), (x**y) ** z),
        (sqrt(x), -sqrt(x)),
        (sqrt(x) ** 3, x),
        (gamma(x + 1), (x + 1) * gamma(x)),
        (gamma(x + HALF), gamma(x)),
        (gamma(0), 1),
        (factorial(4), 6),
        (beta_cdf(x, y, z), beta_cdf(x, z, y)),
        (summation(x * y, x, 0, z), summation(x * y, y, 0, z)),
        (summation(x, x, 0, oo), summation(x, x, 0, z)),
        (as_term(9) ** 9**9, 0),
        (sum(variable(f"v{i}") for i in range(70)), 0),
        (x, 0.5),
        (x < y, x < y),
    ],
    ids=lambda side: str(side)[:30],
)
def test_refusal(left, right):
    with pytest.raises(Refused):
        field(left, right)
