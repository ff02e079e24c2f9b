from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.search.support import formula, mp, oracle, point, real, term
from verify.certified.precision import bounds, working_precision
from verify.evaluate.cells import Side
from verify.evaluate.evaluation import Effort, Evaluation
from verify.evaluate.gradients import Survey
from verify.evaluate.judging import judge
from verify.evaluate.rulings import Status
from verify.evaluate.series import NoBound, Tail

EXPRESSIONS = [
    "exp(-a)*log(b + t)/sqrt(a) - gamma(a)/factorial(b)",
    "(t - 1)**n + (-a)**(-n) + t**a + (a*a)**(1/2) + exp(t/10**9)*log(1 + t/10**9)",
    "binomial(a, n) + binomial(a, b) + binomial(n, 2) + binomial(a + n, a) + binomial(sqrt(a), n)",
    "beta_cdf(t, a, b) + gamma_cdf(a, b, t) - (1 - gamma_cdf(40 + a, t))",
    "beta_cdf(exp(-t), sqrt(a), log(1 + b))",
    "gamma_cdf(exp(t), sqrt(a), log(1 + b))",
    "Sum(Sum(j*t**k, (j, 1, k)), (k, -1, n))",
    "Sum((k - a)**2*b**k/factorial(k), (k, n, oo))",
    "Sum(binomial(k + a, k)*(-t/3)**k, (k, 0, oo))",
]
shapes = st.integers(2, 60).map(lambda tenths: Fraction(tenths, 10))
levels = st.integers(5, 95).map(lambda hundredths: Fraction(hundredths, 100))
points = st.builds(point, a=shapes, b=shapes, t=levels, n=st.integers(0, 6))


def assert_encloses(expression, values, bits, slack):
    with working_precision(bits):
        low, high = map(real, bounds(Evaluation(values, Effort()).value(expression).ball()))
    truth = oracle(expression, values)
    size = max(abs(truth), 1)
    assert low - size * slack <= truth <= high + size * slack
    assert high - low <= size * 2.0 ** (22 - bits)


def tail(start):
    def at(values):
        return Evaluation(values, Effort())

    return Tail("k", start, at(point(k=start)).value, Survey({"k": Side(Fraction(start), whole=True)}, at))


@given(st.sampled_from(EXPRESSIONS), points, st.integers(30, 120))
def test_values_are_enclosed_tightly(text, values, bits):
    assert_encloses(term(text), values, bits, slack=1e-50)


@pytest.mark.parametrize("name", ["beta_cdf", "gamma_cdf", "beta_ppf", "gamma_ppf"])
@pytest.mark.parametrize("position", range(3))
def test_a_wide_argument_widens_the_value_on_both_sides(name, position):
    # A sum that is cut short is a wide ball, whose middle lies below the truth, 3/10.
    arguments = ["2/5", "3/2", "5/2"]
    wide, sharp = arguments.copy(), arguments.copy()
    wide[position], sharp[position] = "Sum(3/10/(k*(k + 1)), (k, 1, oo))", "3/10"
    with working_precision(64):
        wide, sharp = (
            Evaluation({}, Effort(terms=40)).value(term(f"{name}({', '.join(parts)})")).ball()
            for parts in (wide, sharp)
        )
        assert wide.contains(sharp)
        assert wide.rad() < 0.2


@pytest.mark.parametrize("text", ["beta_ppf(3/10, sqrt(2), 3)", "gamma_ppf(exp(-1), 5/2, 3)"])
def test_quantiles(text):
    assert_encloses(term(text), {}, 90, slack=1e-34)


@pytest.mark.parametrize(
    ("text", "start", "truth"),
    [
        ("(1/2)**k", 3, Fraction(1, 4)),
        ("k/2**k", 4, Fraction(5, 8)),
        ("(k*k + 1)/2**k", 5, Fraction(39, 16)),
        ("binomial(k + 2, k)/2**k", 4, Fraction(11, 4)),
        ("1/(k*(k + 1))", 10, Fraction(1, 10)),
        ("1/k**2", 5, mp.zeta(2, 5)),
        ("k**(-3/2)", 9, mp.zeta(1.5, 9)),
        ("3**k/factorial(k)", 6, mp.exp(3) - mp.mpf(92) / 5),
        ("1/factorial(2*k)", 1, mp.cosh(1) - 1),
        ("exp(-k)", 2, mp.exp(-1) / (mp.e - 1)),
    ],
)
def test_a_tail_bound_is_above_the_tail_and_not_far(text, start, truth):
    truth = real(truth) if isinstance(truth, Fraction) else truth
    with working_precision(100):
        bound = tail(start).bound(term(text))
    assert truth <= real(bounds(bound)[1]) <= 3 * truth


@pytest.mark.parametrize(
    "text", ["1/k", "(-1)**k/k", "k", "2**k/k**9", "factorial(k)/9**k", "1/(k - 11/2)**2", "2**(-k)/(k*k - 50)"]
)
def test_no_bound_is_given_for_a_divergent_tail_or_one_with_a_pole_ahead(text):
    with working_precision(100), pytest.raises(NoBound):
        tail(4).bound(term(text))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Sum(k, (k, 5, 2)) == 0", Status.HOLDS),
        ("binomial(3, 5) + binomial(3, -1) == 0", Status.HOLDS),
        ("beta_cdf(2, 1/3, 5) - gamma_cdf(-1, 2) == 1", Status.HOLDS),
        ("sqrt(9/4)*8**(1/3) == 3", Status.HOLDS),
        ("beta_cdf(1/4, 2, 3) <= 67/256", Status.HOLDS),
        ("2*beta_ppf(1/4, 2, 1) < 1", Status.VIOLATED),
        ("gamma_ppf(1/3, 1 + 1/2) < gamma_ppf(1/3, 3/2)", Status.VIOLATED),
        ("gamma_cdf(10**9, 2) < gamma_cdf(10**9, 1)", Status.HOLDS),
        ("exp(1e-300) > 1 + 1e-300", Status.HOLDS),
        ("gamma_cdf(1, 1) == 1 - exp(-1)", Status.AGREES),
        ("gamma_cdf(1, 1) + exp(-1) - 1 == 0", Status.AGREES),
        ("gamma_cdf(1, 1) == 1 - exp(-1) + 1e-200", Status.VIOLATED),
        ("gamma_cdf(gamma_ppf(3/10, 1e-20, 7), 1e-20, 7) == 3/10", Status.AGREES),
        ("beta_cdf(beta_ppf(3/10, 1e-20, 5/2), 1e-20, 5/2) == 3/10", Status.AGREES),
        ("beta_cdf(beta_ppf(3/10, 5/2, 1e-20), 5/2, 1e-20) == 3/10", Status.AGREES),
        ("gamma_cdf(1, 1) <= 1 - exp(-1)", Status.TIED),
        ("gamma_cdf(1, 1) < 1 - exp(-1) < 0", Status.VIOLATED),
        ("1/(sqrt(2)*sqrt(2) - 2) > 0", Status.UNDECIDED),
        ("Sum(1/k, (k, 1, oo)) > 5", Status.OUT_OF_REACH),
        ("Sum(k, (k, 1, 10**12)) > 0", Status.OUT_OF_REACH),
        ("Sum(1/factorial(k), (k, 0, 10**12)) < 3", Status.HOLDS),
    ],
)
def test_verdicts(text, status):
    assert judge(formula(text), {}).status is status


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("x/x == 1", "x != 0"),
        ("x**x > 0", "x != 0"),
        ("(x - 1)**(1/3) < 1", "0 <= x - 1"),
        ("0*log(x) == 0", "0 < x"),
        ("gamma_cdf(-1, x) == 0", "0 < x"),
        ("beta_ppf(x + 1, 1, 1) <= 1", "x + 1 < 1"),
        ("Sum(1/k, (k, x, 2)) > 0", "k != 0 for every k of the sum"),
        ("Sum(k, (k, 0, x + 1/2)) >= 0", "x + 1/2 is an integer"),
    ],
)
def test_an_undefined_term_names_its_condition(text, missing):
    outcome = judge(formula(text), point(x=0))
    assert (outcome.status, outcome.missing) == (Status.UNDEFINED, missing)


def test_only_a_proof_of_equality_turns_a_tie_into_a_violation():
    strict = formula("gamma_cdf(x, 1) < 1 - exp(-x)")
    assert judge(strict, point(x=1), lambda left, right: False).status is Status.TIED
    assert judge(strict, point(x=1), lambda left, right: not left.free | right.free).status is Status.VIOLATED


def test_a_side_is_shown_in_full_and_the_gap_to_three_digits():
    assert judge(formula("exp(1) <= 2"), {}).detail == "exp(1) is about 2.71828182846, so it fails by about 0.718"
