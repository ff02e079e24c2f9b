"""Sums, integrals, derivatives and limits at a point, against mpmath at precisions so low that a lost error shows."""

from fractions import Fraction
from random import Random

import pytest

from proofs.claims import read_expression
from tests.proofs.model import TooLarge, as_function
from tests.verify.evaluate.support import ROUNDS, at, holds, is_defined, mp, oracle, real, some_text
from verify.certified.errors import Undecided
from verify.certified.precision import working_precision
from verify.evaluate.evaluation import Effort, Evaluation, OutOfReach
from verify.evaluate.quadrature import integral
from verify.evaluate.ranges import Range
from verify.evaluate.values import Value

# A term, and the same in closed form. p is in (0, 1), a and b are positive, and n is a count.
CLOSED_FORMS = {
    "Integral(s**a, (s, p, 1 + b))": "((1 + b)**(a + 1) - p**(a + 1))/(a + 1)",
    "Integral(1/(p**2 + s**2)**(3/2), (s, -a, b))": "(a/sqrt(a**2 + p**2) + b/sqrt(b**2 + p**2))/p**2",
    "Integral(digamma(s) + log(s), (s, p, 1 + a))": "log(gamma(1 + a)/gamma(p)/p**p) + (1 + a)*(log(1 + a) - 1) + p",
    "Integral(norm_pdf(s), (s, -a, sqrt(b)))": "norm_cdf(sqrt(b)) - norm_cdf(-a)",
    "Integral(gamma_cdf(s, 1, a), (s, p, 2))": "2 - p + (exp(-2*a) - exp(-p*a))/a",
    "Integral(beta_cdf(s, 1, b), (s, p/2, p))": "p/2 + ((1 - p)**(b + 1) - (1 - p/2)**(b + 1))/(b + 1)",
    "Integral(beta_pdf(s, a + 1, b), (s, p/3, p))": "beta_cdf(p, a + 1, b) - beta_cdf(p/3, a + 1, b)",
    "Integral(max(s, p) + Indicator(s > p), (s, 0, 1))": "(1 + p**2)/2 + 1 - p",
    "Integral(floor(s), (s, 0, 2 + p))": "1 + 2*p",
    "Integral(erfc(s) + 1/sqrt(s), (s, p, 1))": "erfc(1) - p*erfc(p) + (exp(-p*p) - 1/e)/sqrt(pi) + 2 - 2*sqrt(p)",
    "Integral(erf(s), (s, -p, p)) + Integral(Sum(k*s**k/s, (k, 1, n)), (s, p, 1))": "n - p*(1 - p**n)/(1 - p)",
    "Integral(s**(a - 1)*(1 - s)**(b - 1), (s, 0, 1))": "gamma(a)*gamma(b)/gamma(a + b)",
    "Integral(log(s)*gamma_pdf(s, a, b), (s, 0, oo))": "digamma(a) - log(b)",
    "Integral(log(s)**2/s**p, (s, 0, 1))": "2/(1 - p)**3",
    "Integral(beta_pdf(s, a, p)*beta_cdf(s, b, 1), (s, 0, 1))": "gamma(a + b)*gamma(a + p)/gamma(a)/gamma(a + b + p)",
    "Integral(beta_pdf(s, p, a)*beta_cdf(s, p, a), (s, 0, 1))": "1/2",
    "Integral(gamma_pdf(s, p, 2)*gamma_cdf(s, a, b), (s, 0, oo))": "beta_cdf(b/(b + 2), a, p)",
    "Integral(norm_pdf(s - a)*norm_cdf(s*b), (s, -oo, oo))": "norm_cdf(a*b/sqrt(1 + b**2))",
    "Integral(exp(b*s - abs(s)*(a + b)), (s, -oo, p))": "1/(a + 2*b) + (1 - exp(-a*p))/a",
    "Integral((1 + s**2)**(-p - 1/2), (s, -oo, oo))": "sqrt(pi)*gamma(p)/gamma(p + 1/2)",
    "Integral(1/sqrt((s + a)*(b - s)), (s, -a, b))": "pi",
    "Integral(exp(-a*log(s)**2), (s, 0, oo))": "sqrt(pi/a)*exp(1/(4*a))",
    "Integral(1/(s + a)**(1 + p), (s, sqrt(b), oo))": "1/(p*(sqrt(b) + a)**p)",
    "Sum(exp(-abs(k)/p), (k, -n, oo))": "(1 + exp(-1/p) - exp(-(n + 1)/p))/(1 - exp(-1/p))",
    "Sum(max(k - n, 0)*poisson_pmf(k, a), (k, 0, oo))": "a*poisson_sf(n - 1, a) - n*poisson_sf(n, a)",
    "Sum(Indicator(k == 2*floor(k/2))*poisson_pmf(k, a), (k, 0, oo))": "(1 + exp(-2*a))/2",
    "Sum(binom_pmf(n, k, p)*poisson_pmf(k, a), (k, n, oo))": "poisson_pmf(n, a*p)",
    "Sum(poisson_sf(k, a), (k, 0, oo))": "a",
    "Sum(binomial(a, k)*p**k, (k, 0, oo))": "(1 + p)**a",
    "Sum((-1)**floor(k/2)*p**k, (k, 0, oo))": "(1 + p)/(1 + p**2)",
    "Sum(Indicator(k > n + 9)*poisson_pmf(k, a), (k, 0, oo))": "poisson_sf(n + 9, a)",
    "Sum(k*(-p)**k, (k, 1, oo))": "-p/(1 + p)**2",
    "Sum((-a)**k/factorial(k) + p**k, (k, 0, oo))": "exp(-a) + 1/(1 - p)",
    "Sum(1/((k + a)*(k + a + 1)*(k + a + 2)), (k, 0, oo))": "1/(2*a*(a + 1))",
    "Sum(binomial(2*k, k)*(p/5)**k, (k, 0, oo))": "1/sqrt(1 - 4*p/5)",
    "Sum(b**k/gamma(a + k + 1), (k, 0, oo))": "gamma_cdf(b, a)*exp(b)/b**a",
    "Sum(binomial(k + a - 1, k)*p**k, (k, n + 1, oo))": "beta_cdf(p, n + 1, a)/(1 - p)**a",
    "Sum(k*poisson_pmf(k, a), (k, n + 1, oo))": "a*poisson_sf(n - 1, a)",
    "Sum(binom_pmf(k, 60, p), (k, n, 50 + n))": "binom_cdf(50 + n, 60, p) - binom_cdf(n - 1, 60, p)",
    "Sum(binomial(k, n)*p**k, (k, n, oo))": "p**n/(1 - p)**(n + 1)",
    "Limit(gamma_cdf(s, a) + b/s + exp(-s*p), s, oo)": "1",
    "Limit(s**a + gamma(s + b), s, 0)": "gamma(b)",
}


def some_point(random):
    sizes = {name: Fraction(random.randint(2, 60), random.choice((7, 10))) for name in "abxy"}
    return {**sizes, "p": Fraction(random.randint(1, 18), 21), "n": Fraction(random.randint(0, 9))}


def enclosed(random, term, point):
    """Its range, and whether that is narrow."""
    bits = random.randint(14, 30)
    with working_precision(bits):
        ball = Evaluation(point, Effort(as_tails=random.random() < 0.7, terms=300)).value(term).ball()
        return Range.of(ball), bool(ball.rad() <= (1 + abs(ball.mid())) / 8)


@pytest.mark.parametrize("text", CLOSED_FORMS)
def test_closed_forms(text):
    random, (term, same), narrow = Random(text), map(read_expression, (text, CLOSED_FORMS[text])), 0
    for _ in range(5 * ROUNDS):
        point = some_point(random)
        try:
            values, is_narrow = enclosed(random, term, point)
        except (Undecided, OutOfReach):
            continue
        assert holds(values, oracle(same, point)), point
        narrow += is_narrow
    assert narrow >= 2 * ROUNDS


def test_random_derivatives():
    random, narrow = Random(0), 0
    for _ in range(250 * ROUNDS):
        term, point = read_expression(f"diff({some_text(random, random.randint(1, 2))}, x)"), some_point(random)
        try:
            values, is_narrow = enclosed(random, term, point)
            slope = oracle(term, point)
        except (ArithmeticError, TooLarge):
            continue
        slack = 1e-20 * (1 + abs(slope))  # of the oracle's difference quotient
        assert real(values.low) - slack <= slope <= real(values.high) + slack, (str(term), point)
        assert is_defined(term.args[0](term.args[1]), point)
        narrow += is_narrow and bool(slope)
    assert narrow >= 40 * ROUNDS


def test_random_series():
    factors = ["k", "(k - a)", "(k + p)**(1/2)", "(k*k - b)", "(-1)**k", "a**k", "factorial(k)", "gamma(k + b)"]
    factors += ["exp(k*p)", "binomial(k + a, k)", "(2*k + 1)", "gamma(2*k + a)", "(p**k + 1/k)"]
    factors += ["poisson_pmf(k, a)", "poisson_pmf(2, k*p)", "Indicator(k > 20)", "log(k*p)"]
    factors += ["abs(k - 9*a)", "exp(-abs(k - 30)*p)", "max(k, 20)", "(1 + exp(p*k))", "k**sqrt(k)", "gamma(k/3)"]
    factors += ["log(factorial(k) + 1)", "binomial(a, k)", "digamma(k + 1)", "(2 + (-1)**k)", "gamma_cdf(a, k)"]
    random, narrow = Random(0), 0
    for _ in range(40 * ROUNDS):
        body = "p**k" + "".join(random.choice("*/") + random.choice(factors) for _ in range(random.randint(1, 3)))
        term, point = read_expression(f"Sum({body}, (k, n + 1, oo))"), some_point(random)
        try:
            values, is_narrow = enclosed(random, term, point)
        except ArithmeticError:
            continue
        addend = as_function(term.args[0], {name: real(value) for name, value in point.items()})
        terms = [addend(real(point["n"] + 1 + k)) for k in range(120)]
        if abs(terms[-1]) < 1e-15 * abs(total := mp.fsum(terms)):
            assert real(values.low) <= total <= real(values.high), (body, point)
            narrow += is_narrow
    assert narrow >= 10 * ROUNDS


@pytest.mark.parametrize(
    "text",
    [
        *("Limit(log(-1)/s, s, oo)", "Limit(0*sqrt(5 - s), s, oo)", "Limit(s*sqrt(-s**2), s, 0)"),
        *("Integral(0*(1/s), (s, -1, 1))", "Integral(exp(-1/s**2), (s, -1, 1))", "Integral((1/s)**0, (s, -1, 1))"),
        *("Integral(binom_pmf(s, 3, 1/2), (s, 0, 1))", "diff(poisson_pmf(x, 2), x)", "diff(abs(x - 3), x)"),
        *("Sum(0/(k - 500), (k, 0, oo))", "Sum(sqrt(500 - k)/2**k, (k, 0, oo))"),
        *("Sum(poisson_pmf(k, 500 - k), (k, 0, oo))", "Sum(poisson_pmf(500 - k, 2)*poisson_pmf(k/2, 2), (k, 0, oo))"),
        *("Sum(Indicator(log(500 - k) > 0)/9**k, (k, 0, oo))", "Sum(log(500 - k)/9**k, (k, 0, oo))"),
        *("Sum(2**(-k)/Indicator(k < 500), (k, 0, oo))", "Integral(Sum(s, (k, 0, 1/2)), (s, 0, 1))"),
        *("Integral(1/s, (s, 0, 1))", "Integral(1/s, (s, 1, oo))", "Integral(s/(1 + s**2), (s, -oo, oo))"),
        *("Integral(1/(s*log(s)), (s, 2, oo))", "Integral(log(s)/(1 - s)**2, (s, 0, 1))", "Integral(s, (s, -oo, oo))"),
        *("Integral(exp(-s)/(s - 1e9), (s, 0, oo))", "Integral(exp(-s)*sqrt(1e9 - s), (s, 0, oo))"),
        *("Integral(exp(-s) + 1e-99, (s, 0, oo))", "Integral(exp(s**2/1e9 - s), (s, 0, oo))"),
        *("Integral(log(s - 1e-99), (s, 0, 1))", "Integral(1/sqrt(s) + 1e-99/s, (s, 0, 1))"),
        *("Integral(beta_pdf(s, 1/2, 2), (s, -1, 1))", "Integral(0*gamma_cdf(s, -1), (s, 1, oo))"),
        *("Integral(exp(-s)/(s - floor(s)), (s, 1e3, oo))", "Integral(exp(-s)*poisson_pmf(s, 2), (s, 0, oo))"),
        *("Sum((-1)**k, (k, 0, oo))", "Sum(exp(k**2/1e9 - k), (k, 0, oo))", "Sum(1/2**k + 1e-99/k, (k, 1, oo))"),
        *("Sum((-1)**(k*k/2)/9**k, (k, 0, oo))", "Sum(exp(abs(k - 500) - k), (k, 0, oo))"),
        *("Sum(1/9**k/abs(k - 500), (k, 0, oo))", "Sum(min(1, log(500 - k))/9**k, (k, 0, oo))"),
        "Indicator((pi - pi >= 0 and log(-1) > 0) or 1 < 2)",
    ],
)
def test_what_is_undefined_has_no_value(text):
    with working_precision(14), pytest.raises(ArithmeticError):
        at({"x": Fraction(3)}).value(read_expression(text))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("beta_pdf(s, 3.5, 7.5)*beta_cdf(s, 0.5, 12.5), (s, 0, 1)", "0.983726125972223"),
        ("beta_pdf(s, 50000.5, 950000.5)*beta_cdf(s, 50000.5, 950000.5), (s, 0, 1)", "0.5"),
        ("s*5*norm_pdf(s)*norm_cdf(s)**4, (s, -oo, oo)", "1.16296447364052"),
        ("norm_pdf(s), (s, 30, oo)", "4.90671392714819e-198"),
        ("s**-1.001, (s, 1, oo)", "1000"),
    ],
)
def test_an_improper_integral_has_all_its_digits_at_the_first_precision(text, truth):
    ball = Value(read_expression(f"Integral({text})")).ball(60)
    assert ball.rel_accuracy_bits() >= 60
    assert abs(real(ball.mid()) / mp.mpf(truth) - 1) < 1e-14


@pytest.mark.parametrize("bits", [64, 88, 128])
def test_a_pole_within_a_rounding_of_the_start_of_a_tail_is_not_left_out(bits):
    """The first tail that is tried starts at 9, and the term there is nearly the whole sum."""
    for steps in range(10, 19):
        gap = Fraction(81 * steps, 2**32)
        with working_precision(bits):
            values = Range.of(at({"c": 81 - gap}).value(read_expression("Sum((k**2 - c)**-12, (k, 1, oo))")))
        assert holds(values, real(gap) ** -12)


def test_an_interruption_passes_through_the_quadrature():
    def interrupted(point):
        if point:
            raise KeyboardInterrupt
        return at(point)

    with working_precision(30), pytest.raises(KeyboardInterrupt):
        integral(read_expression("Integral(abs(s), (s, -1, 2))"), {}, interrupted, lambda: None)


def test_a_sum_that_is_out_of_reach_is_not_tried_again():
    value = Value(read_expression("Product(1 + 1/k, (k, 1, 10**9))"))
    with pytest.raises(Undecided, match="terms"):
        value.enclosure(60)
    assert not value.enclosure(120).ball().is_finite()
