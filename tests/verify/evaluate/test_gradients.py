"""The three promises of docs/boxes.md, and the truths drawn from them, against mpmath at 10 to 30 bits."""

from fractions import Fraction
from random import Random

import pytest

from proofs.claims import ClaimError, parse, read_expression
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.terms import as_term
from proofs.statement import parts
from tests.proofs.model import TooLarge
from tests.verify.evaluate.support import (
    ROUNDS,
    SLACK,
    at,
    holds,
    is_defined,
    is_far_in_a_tail,
    is_true,
    mp,
    oracle,
    real,
    some_side,
    some_text,
    some_value,
)
from verify.certified.errors import Undecided
from verify.certified.precision import working_precision
from verify.evaluate.cells import Side
from verify.evaluate.gradients import Survey
from verify.evaluate.rulings import Truth

# Each variable's least and greatest value. Those from k to n are whole.
LIMITS = {
    "x": (None, None), "y": (None, None), "u": (0, None), "z": (-4, 4), "t": (Fraction(-1, 5), Fraction(6, 5)),
    "p": (0, 1), "q": (Fraction(1, 50), Fraction(49, 50)), "a": (Fraction(1, 4), 9), "b": (Fraction(1, 4), 9),
    "k": (-1, 5), "n": (0, 7),
}  # fmt: skip
TEXTS = [
    *("-x*y + x/y - e", "u**z", "x**3", "x**-2", "sqrt(u)", "exp(x)", "log(u)", "gamma(u)", "log(gamma(u))"),
    *("digamma(u)", "factorial(u)", "binomial(a + 5, b/2)", "pi*u**a*exp(-u)/gamma(a)"),
    *("floor(x)", "ceil(x)", "abs(x)", "min(x, y)", "max(x, y)", "y*Indicator(x <= 1) + x"),
    *("beta_cdf(t, a, b)", "gamma_cdf(x, a, b)", "beta_ppf(q, a, b)", "gamma_ppf(q, a, b)"),
    *("beta_cdf(q, a, 2)", "beta_cdf(q, 2, b)", "gamma_cdf(b, a)", "beta_pdf(t, a, b)", "gamma_pdf(x, a, b)"),
    *("erf(z)", "erfc(z)", "norm_pdf(x)", "norm_cdf(z)", "norm_ppf(q)", "chi2_cdf(x, a)", "chi2_ppf(q, a)"),
    *("t_cdf(z, a)", "f_cdf(x, a, b)", "binom_pmf(2, n + 2, p)", "binom_cdf(k, n, p)", "binom_sf(z, 3, p)"),
    *("poisson_pmf(k, u)", "poisson_cdf(k, a)", "poisson_sf(z, a)"),
    *("polygamma(1, u)", "polygamma(2, a)", "lambertw(u - 1/3)", "t_pdf(z, a)", "f_pdf(u, a, b)", "chi2_pdf(u, a)"),
    *("t_ppf(q, a)", "f_ppf(q, a, b)", "binom_ppf(q, n, p)", "poisson_ppf(q, a)", "nbinom_ppf(q, a, 1 - p/2)"),
    *("hypergeom_ppf(q, n + 9, n, 4)", "nbinom_pmf(2, a, q)", "nbinom_cdf(k, a, q)", "nbinom_sf(k, a, q)"),
    "beta_sf(q, 2, 3) + gamma_sf(b, 2) + norm_sf(z) + chi2_sf(b, 3) + t_sf(z, 4) + f_sf(b, 2, 3)",
    *("sinh(z)", "cosh(z)", "tanh(z)", "log2(u)", "xlogy(p, u)", "xlogy(u, u)", "u*log(u/a)", "kl(p, q)", "entropy(p)"),
    *("hypergeom_pmf(k, 9, n, 4)", "x*hypergeom_cdf(2, 9, 5, 4)", "hypergeom_sf(1, 9, 4, n)"),
    *("Sum(x**j/j, (j, 1, 4))", "Sum(z*j - q, (j, k, n))", "Product(z + j, (j, k - 1, floor(a)))",
      "Product(x - j*y, (j, 0, 2))", "diff(a**b*log(a), a)"),
]  # fmt: skip
# An integral, and its value in closed form.
INTEGRALS = {
    "Integral(exp(z*s), (s, 0, a))*z": "exp(z*a) - 1",
    "Integral(1/s, (s, a, a + b))": "log(1 + b/a)",
    "Integral(abs(s), (s, -q, a))": "(q**2 + a**2)/2",
    "Integral(a*floor(s), (s, 0, 1 + q))": "a*q",
}


def some_cell(random, term):
    return {name: some_side(random, *LIMITS[name], whole=name in "kn") for name in sorted(term.free)}


def keeps_its_promises(random, term, given=(), same=None):
    """False if nothing was promised. `same` is an equal term that the oracle finds easier."""
    cell, bits, same = some_cell(random, term), random.randint(10, 30), term if same is None else same
    with working_precision(bits):
        survey = Survey(cell, at, given)
        try:
            gradient, tight = survey.gradient(term), survey.range(term)
        except ArithmeticError:
            return False
    point, seen = {name: some_value(random, side) for name, side in cell.items()}, []
    before = None
    for name in [*cell, *cell]:  # a walk that changes one variable at a time
        start, point = point, {**point, name: some_value(random, cell[name])}
        if not all(is_true(condition, point) for condition in given) or is_far_in_a_tail(same, point):
            before = None
            continue
        case = str(term), cell, bits, point
        assert is_defined(same, point), case
        value = oracle(same, point)
        assert holds(gradient.range, value) and holds(tight, value), case
        offsets = {each: point[each] - survey.middle[each] for each in cell}
        assert_reaches(value, gradient.centre[:2], gradient.slopes, offsets, case)
        if before is not None and name not in gradient.rough:
            assert_reaches(value, (before, before), gradient.slopes, {name: point[name] - start[name]}, case)
        before = value
        seen.append((point, value))
    if seen:
        assert_truths(random, term, survey, bits, seen)
    return bool(seen)


def assert_reaches(value, start, slopes, steps, case):
    low, high = (end if isinstance(end, mp.mpf) else real(end) for end in start)
    for name, step in steps.items():
        if step and name in slopes:
            changes = [real(end) * real(step) for end in slopes[name][:2]]
            low, high = low + min(changes), high + max(changes)
    slack = SLACK * (1 + abs(value) + sum(abs(end) for end in (low, high) if mp.isfinite(end)))
    assert low - slack <= value <= high + slack, case


def assert_truths(random, term, survey, bits, seen):
    """The threshold is the least or the greatest value seen, or a hair inside it, so the faces decide."""
    value = random.choice((min, max))(value for _, value in seen)
    if not 1e-30 < abs(value) < 1e30 and value:
        return
    level = Fraction(mp.nstr(value, random.choice((3, 12, 25))))
    for formula in (term < level, term <= level, term > level, term >= as_term(level)):
        with working_precision(bits):
            truth = survey.truth(formula)
        for point, value in seen if truth is not Truth.UNKNOWN else ():
            gap = (real(level) - value) * (1 if formula.args[0] == term else -1)
            if not gap or abs(gap) > SLACK:
                is_exact = gap or term.op in ("floor", "ceil", "abs", "min", "max", "indicator")
                expected = gap > 0 if formula.op == "lt" else gap >= 0
                assert not is_exact or expected == (truth is Truth.TRUE), (str(formula), survey.cell, bits, point)


def test_every_function_is_among_the_texts():
    tried = {part.op for text in (*TEXTS, *INTEGRALS) for part in parts(read_expression(text))}
    assert FUNCTIONS.keys() - tried == {"limit", "observation", "where"}  # the last is in most definitions


@pytest.mark.parametrize("text", TEXTS)
def test_each_function(text):
    random, term, rounds = Random(text), read_expression(text), 12 * ROUNDS
    assert sum(keeps_its_promises(random, term) for _ in range(rounds)) >= rounds / 3


@pytest.mark.parametrize("text", INTEGRALS)
def test_integrals(text):
    random, (term, same), rounds = Random(text), map(read_expression, (text, INTEGRALS[text])), 6 * ROUNDS
    assert sum(keeps_its_promises(random, term, same=same) for _ in range(rounds)) >= rounds / 3


@pytest.mark.parametrize("conditions", ["", "x - y > 0, 1 - x > 0", "x - y != 0, x > 0"])
def test_random_terms(conditions):
    random, kept, rounds = Random(conditions), 0, 200 * ROUNDS
    for _ in range(rounds):
        try:
            term = read_expression(some_text(random, random.randint(1, 3)))
            given = [condition for condition in parse("x > 0", conditions).conditions if condition.free <= term.free]
            kept += keeps_its_promises(random, term, given)
        except (TooLarge, ClaimError):
            continue
    assert kept >= rounds / 4


@pytest.mark.parametrize(
    "text", ["beta_cdf(q, a, b)", "gamma_cdf(b, a)", "beta_ppf(q, a, b)", "gamma_ppf(q, a)", "digamma(a)*a**b"]
)
def test_a_narrow_cell_has_narrow_slopes(text):
    term, width = read_expression(text), Fraction(1, 10**6)
    corner = {"q": Fraction(3, 10), "a": Fraction(5, 2), "b": Fraction(7, 2)}
    with working_precision(128):
        slopes = Survey({name: Side(end, end + width) for name, end in corner.items()}, at).gradient(term).slopes
    for name in term.free:
        slope = (oracle(term, {**corner, name: corner[name] + width}) - oracle(term, corner)) / real(width)
        assert holds(slopes[name], slope)
        assert real(slopes[name].high) - real(slopes[name].low) < abs(slope) / 1000


@pytest.mark.parametrize(
    "text",
    [
        "Integral(floor(1/s), (s, 0, a))",  # it diverges
        "Integral(a*Indicator(1/s > 0), (s, -1, 1))",  # undefined just where two strips meet
    ],
)
def test_an_integral_that_does_not_exist_has_no_range(text):
    with working_precision(64), pytest.raises(Undecided):
        Survey({"a": Side(Fraction(1), Fraction(2))}, at).range(read_expression(text))


def test_log_gamma_is_rough_where_its_argument_is_only_given_to_be_positive():
    cell, given = dict.fromkeys("xy", Side(Fraction(0), Fraction(1))), parse("x > 0", "x - y > 0").conditions
    with working_precision(64):
        assert Survey(cell, at, given).gradient(read_expression("log(gamma(x - y))")).rough == {"x", "y"}
