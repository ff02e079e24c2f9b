"""P, E and Var are read as what simulation finds, and as nothing else where the parameters are out of their domain."""

import json
import re
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st
from scipy import special, stats

import verify
from proofs.claims import ClaimError, read, read_expression, read_quantity
from proofs.claims.definitions import define
from proofs.claims.laws import LAW_USAGE
from proofs.kernel.definedness import definedness
from proofs.kernel.terms import unbind
from tests.proofs import model
from verify.certified.errors import InputError
from verify.cli.main import main

DRAWS = 40_000
# Binary fractions, so that doubles tell a tie as exact arithmetic does.
POINT = {"n": 8, "k": 3, "p": 0.375, "a": 2.5, "b": 1.5, "c": -0.5, "t": 2.0, "u": 0.25}
TRUTHS = ["n >= 1", "0 < p < 1", "a > b", "b > 1", "c < 0", "t >= 0", "u > 0", "0 <= k <= n", "u < t"]
LAWS = {
    "Bernoulli(p)": stats.bernoulli(0.375),
    "Binomial(n, p)": stats.binom(8, 0.375),
    "Poisson(a)": stats.poisson(2.5),
    "Beta(a, b)": stats.beta(2.5, 1.5),
    "Gamma(a, b)": stats.gamma(2.5, scale=1 / 1.5),
    "Exponential(b)": stats.expon(scale=1 / 1.5),
    "Normal(u, b)": stats.norm(0.25, 1.5),
    "ChiSquared(k)": stats.chi2(3),
}
NUMPY = {"abs": np.abs, "exp": np.exp, "floor": np.floor, "sqrt": np.sqrt}
OPERATIONS = NUMPY | {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "neg": np.negative, "pow": np.power,
    "log": np.log, "ceil": np.ceil, "min": np.minimum, "max": np.maximum, "indicator": lambda holds: 1.0 * holds,
    "eq": np.equal, "lt": np.less, "le": np.less_equal, "not": np.logical_not, "and": np.logical_and,
    "or": np.logical_or, "norm_pdf": stats.norm.pdf, "norm_cdf": special.ndtr,
    "gamma_pdf": lambda x, a, rate: stats.gamma.pdf(x * rate, a) * rate,
    "gamma_cdf": lambda x, a, rate: stats.gamma.cdf(x * rate, a),
    **{f"beta_{kind}": getattr(stats.beta, kind) for kind in ("pdf", "cdf")},
    **{f"{name}_{kind}": getattr(getattr(stats, name), kind)
       for name in ("binom", "poisson") for kind in ("pmf", "cdf", "sf")},
}  # fmt: skip


def value(term, point, depth=0):
    """In doubles, by scipy. Each sum or integral has an axis of its own."""
    if term.op == "number":
        return float(term.value)
    if term.op == "variable":
        return point[term.name]
    if term.op not in ("sum", "integral"):
        return OPERATIONS[term.op](*(value(arg, point, depth) for arg in term.args))
    x, body = unbind(term.args[0], *map(read_expression, point))
    low, high = ({"I": 30.0, "J": -10.0}.get(end.sort) or value(end, point, depth) for end in term.args[1:])
    step = 1 if term.op == "sum" else (high - low) / (20_000 if depth == 0 and "Integral" not in str(body) else 900)
    places = np.arange(low, high + 1) if term.op == "sum" else np.arange(low + step / 2, high, step)
    values = value(body, {**point, x.name: places.reshape(-1, *[1] * depth)}, depth + 1)
    return values.sum(axis=0) * step


def some_term(random, letters, depth):
    constant = random.choice(["0", "1", "2", "3", "0.5", "k", "n", "a", "c", "t", "u"])
    if depth == 0:
        return random.choice(letters)
    inner, other = (some_term(random, letters, random.randrange(depth)) for _ in range(2))
    factor = random.choice(["2", "c", "u", "t", "n", "(-1)"])
    return random.choice(
        [
            *(f"({inner} + {constant})", f"({constant} + {inner})", f"({inner} - {constant})"),
            *(f"({constant} - {inner})", f"({factor}*{inner})", f"({inner}*{factor})", f"({inner}/{factor})"),
            *(f"(-{inner})", f"abs({inner})", f"abs({inner} - {constant})", f"({inner})**2", f"floor({inner})"),
            *(f"({inner} + {other})", f"({inner} - 2*{other})", f"({inner}*{other})", f"exp({inner}/64)"),
        ]
    )


def some_event(random, letters, depth):
    """As a claim writes it, and as NumPy does."""
    if depth == 0:
        sides = [some_term(random, letters, random.randrange(3)), random.choice(["0", "2", "k", "t", "u", "a", "c"])]
        sides = random.choice([sides, sides[::-1], [sides[0], some_term(random, letters, 1)]])
        return (f" {random.choice(['<', '<=', '>', '>=', '==', '!='])} ".join(sides),) * 2
    (first, left), (second, right) = (some_event(random, letters, random.randrange(depth)) for _ in range(2))
    return random.choice(
        [
            (f"not ({first})", f"~({left})"),
            (f"({first}) and ({second})", f"({left}) & ({right})"),
            (f"({first}) or ({second})", f"({left}) | ({right})"),
        ]
    )


def agrees_with_simulation(seed):
    """Returns the reading."""
    random, generator = Random(seed), np.random.default_rng(seed)
    letters = ["X", "Y"] if seed % 4 == 0 else ["X"]
    laws = {letter: random.choice(list(LAWS)) for letter in letters}
    draws = {letter: 1.0 * LAWS[law].rvs(DRAWS, random_state=generator) for letter, law in laws.items()}
    given = [f"{letter} ~ {law}" for letter, law in laws.items()] + random.sample(TRUTHS, random.choice([3, 9, 9]))
    operator = random.choice(["P", "P", "P", "P", "E", "Var"])
    text, code = (
        some_event(random, letters, random.randrange(3)) if operator == "P" else [some_term(random, letters, 1)] * 2
    )
    sample = 1.0 * eval(code, NUMPY | POINT | draws)
    sample = (sample - sample.mean()) ** 2 if operator == "Var" else sample
    term = read_quantity(f"{operator}({text}) + 0*n*k", given, "n,k").statement.conclusion.args[0]
    grid = 0.02 * (1 + abs(sample.mean())) if "Integral" in str(term) and len(letters) == 2 else 0.002
    error = 5 * sample.std() / np.sqrt(DRAWS) + grid
    assert value(term, POINT, 0) == pytest.approx(sample.mean(), abs=error), (text, given, term)
    return str(term)


@pytest.mark.parametrize("seeds", [range(150), pytest.param(range(150, 2000), marks=pytest.mark.thorough)])
def test_readings_agree_with_simulation(seeds):
    readings = list(map(agrees_with_simulation, seeds))
    assert sum("Sum" not in text and "Integral" not in text for text in readings) > len(readings) / 6
    assert sum("Indicator" in text for text in readings) > len(readings) / 10


def test_every_distribution_is_simulated():
    assert {law.partition("(")[0] for law in LAWS} == LAW_USAGE.keys()


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("P(X >= t)", "binom_sf(ceil(t) - 1, n, p)"),
        ("P(X > t)", "binom_sf(t, n, p)"),
        ("P(X >= k)", "binom_sf(k - 1, n, p)"),
        ("P(X == k)", "binom_pmf(k, n, p)"),
        ("P(X/n - p > t)", "binom_sf(n*(p + t), n, p)"),
        ("P(2 <= X <= 5)", "binom_cdf(5, n, p) - binom_cdf(1, n, p)"),
        ("P(t <= X <= k)", "binom_cdf(k, n, p) - binom_cdf(min(ceil(t) - 1, k), n, p)"),
        ("P(t*X > 1)", "Sum(Indicator(t*x > 1)*binom_pmf(x, n, p), (x, 0, n))"),
        ("P(abs(Y - n) >= p*n)", "gamma_cdf(n - p*n, n/2, 1/2) + 1 - gamma_cdf(n + p*n, n/2, 1/2)"),
        ("P(X > Y)", "Sum(gamma_cdf(x, n/2, 1/2)*binom_pmf(x, n, p), (x, 0, n))"),
        ("Sum(P(X == j), (j, 0, k))", "Sum(binom_pmf(j, n, p), (j, 0, k))"),
        # n >= 1 says nothing of the n that the sum moves.
        ("Sum(P(n*Z > 1), (n, -1, 1))", "Sum(Integral(Indicator(n*z > 1)*norm_pdf(z), (z, -oo, oo)), (n, -1, 1))"),
    ],
)
def test_it_is_read_as(typed, reading):
    given = "n >= 1, 0 < p < 1, k >= 0, X ~ Binomial(n, p), Y ~ ChiSquared(n), Z ~ Normal(0, 1)"
    assert read_quantity(typed, given, "n,k").read_as == reading


MIXED = "Y ~ Exponential(1), K ~ Poisson(2), U ~ Beta(1, 1), Z ~ Normal(0, 1), B ~ Bernoulli(0.5)"


@pytest.mark.parametrize(
    "term",
    [
        *("Z/Y", "Z/sqrt(Y)*Y**-0.5", "(2*U - 1)*exp(Y)", "Z*factorial(K)", "Z*3**Y", "Z*log(Y)/Y", "Z*Y**c"),
        *("(-1)**K*factorial(K)/2**K/(K + 1)", "binomial(0.5, K)*factorial(K)*K/2**K", "(-1)**floor(Y)*exp(Y)/(1 + Y)"),
    ],
)
def test_a_mean_that_converges_only_by_cancelling_is_read_as_its_two_parts(term):
    reading = read_quantity(f"E({term})", MIXED).statement.conclusion.args[0]
    assert reading.op == "sub" and all("max(" in str(part) for part in reading.args)


@pytest.mark.parametrize(
    "asked",
    [
        *("E(Z*Y**2 - K)", "E(U/Y)", "E(exp(Z - Y))", "E(c**K)", "E(log(Y)/Y**c)", "E(Z*log(U))", "E((-1)**B/Y)"),
        *("E(Z*norm_cdf(Y))", "E(floor(Z))", "E(binomial(K, 2))", "E(log(beta_pdf(U, 2, c)))", "Var(Z/Y)"),
    ],
)
def test_a_mean_that_cannot_converge_by_cancelling_is_read_whole(asked):
    assert "max(" not in read_quantity(asked, MIXED).read_as


@pytest.mark.parametrize("term", ["Z/Y", "(2*B - 1)*factorial(K)"])
def test_a_mean_that_does_not_exist_is_not_proved_to_be_zero(term):
    assert verify.claim(f"E({term}) == 0", MIXED, timeout=1.5, repairs=False).verdict != "proved"


@pytest.mark.thorough
def test_a_mean_in_two_parts_has_its_value():
    found = verify.value_of("E((-1)**K/(K + 1))", given="K ~ Poisson(2)")
    assert float(found) == pytest.approx((np.exp(-2) - np.exp(-4)) / 2, rel=1e-12)


def test_a_guard_in_an_event_is_kept():
    assert float(verify.value_of("P(c > 0 and X > 1/c)", given="X ~ Binomial(3, 0.5), c == 0")) == 0


def test_a_condition_may_hold_a_probability_and_come_first():
    claim = read("k > 0", "P(X >= k) < 1, X ~ Poisson(2)", "k")
    assert str(claim.statement.conditions[0]) == "poisson_sf(k - 1, 2) < 1"


def is_defined(asked, law):
    statement = read_quantity(asked, f"X ~ {law}").statement
    needs = [need for part in (statement.conclusion, *statement.conditions) for need in definedness(part)]
    return all(model.holds(need, {}) for need in needs if "converges" not in str(need))


@pytest.mark.parametrize("asked", ["P(X > 0)", "P(X == 0.5)", "P(X < 1 or X >= 1)", "E(X)", "Var(X)", "E(0*X)", "1"])
@pytest.mark.parametrize(
    "law",
    [
        *("Binomial(-1, 0.5)", "Binomial(2.5, 0.5)", "Bernoulli(2)", "Poisson(-1)", "Beta(0, 1)", "Gamma(1, -1)"),
        *("Normal(0, -1)", "Normal(0, 0)", "Normal(1/0, 1)", "ChiSquared(0)"),
    ],
)
def test_it_is_undefined_outside_the_parameters_domain(asked, law):
    assert not is_defined(asked, law)
    assert all(is_defined(asked, sound) for sound in ("Binomial(0, 1)", "Normal(0, pi - 3)"))


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("X >= 0", "X ~ Poisson(1)", "X is a random variable"),
        ("E(X) > 0", "X ~ Poisson(1), X > 0", "X is a random variable"),
        ("E(X) > 0", "X ~ Poisson(Y), Y ~ Beta(1, 1)", "Y is a random variable"),
        ("E(Sum(X, (X, 0, 1))*X) > 0", "X ~ Poisson(1)", "X is a random variable"),
        ("E(X) > 0", "X ~ Poisson(1), X ~ Poisson(2)", "has a distribution already"),
        ("E(1 + x) > 0", "", "or write E*(...) for a product"),
        ("E(X) > E", "X ~ Poisson(1)", "both a variable and a function"),
        ("E(X) > 0", "X ~ N(0, 1)", "the distributions are"),
        ("E(X) > 0", "X ~ Gamma(1, scale=2)", "Gamma(shape, rate)"),
        ("E(X) > 0", "X ~ Normal(0)", "write Normal(mean, sd)"),
        ("P(X > 0, X < 2) > 0", "X ~ Poisson(1)", "with 'and'"),
        ("P(X > 1 | X > 0) > 0", "X ~ Poisson(1)", "P(A and B)/P(B)"),
        ("X ~ Poisson(1)", "", "a condition of its own"),
    ],
)
def test_bad_input_is_named(statement, given, message):
    with pytest.raises(ClaimError, match=re.escape(message)):
        read(statement, given)


def test_a_users_own_names_win():
    assert read("E*P + kl > Var + cosh").statement.variables == ("E", "P", "Var", "cosh", "kl")
    defined = define({"kl(q, p)": "q - p", "E(x)": "2*x"})
    assert read("kl(1, E(y)) < P(X > 0)", "X ~ Poisson(1)", defined=defined).read_as == "1 - 2*y < poisson_sf(0, 1)"


PIECES = [
    *("P(", "E(", "Var(", "(", ")", ")", ",", "X", "Y", "n", "~", "Binomial(", "Normal(", "Gamma(", "rate="),
    *("1", "0", "<", "==", ">", "and", "or", "not", "-", "*", "/", "abs(", "Sum(", "**2"),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)


@settings(max_examples=150)
@for_all(SOUP, SOUP, st.sampled_from(["{}", "P({}) < 1", "E(X*{}) < 1"]), st.sampled_from(["{}", "Y ~ Normal({})"]))
def test_any_text_is_read_or_refused(statement, condition, outer, around):
    with suppress(ClaimError):
        claim = read(outer.format(statement), ["X ~ Binomial(n, 0.5)", around.format(condition)])
        assert "X" not in claim.statement.variables


@pytest.mark.parametrize(
    "statement",
    ["Var(" * 30 + "X" + "*X)" * 30, "P(" + " or ".join(f"a{i} < X < b{i}" for i in range(45)) + ")"],
    ids=["nested", "unordered"],
)
def test_a_reading_cannot_outgrow_the_limits(statement):
    with suppress(ClaimError):
        assert len(read_quantity(statement, "X ~ Poisson(1)").read_as) < 2000


def test_a_reading_too_deep_to_build_is_refused():
    names = [f"X{i}" for i in range(90)]
    with pytest.raises(ClaimError, match="too deep"):
        read(f"P({' + '.join(names)} > 0) > 0", [f"{name} ~ Normal(0, 1)" for name in names])


def test_a_long_condition_is_refused():
    with pytest.raises(ClaimError, match="too long"):
        read("x > 0", "a" * 10**6)


def test_eval_takes_distributions_and_values(capsys):
    assert main(["eval", "P(X >= 9)", "--given", "X ~ Binomial(n, p), p == 5/n", "--given", "n == 10", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (Fraction(answer["value"]), answer["read_as"]) == (Fraction(11, 1024), "binom_sf(8, n, p)")
    with pytest.raises(InputError, match="do not hold"):
        verify.value_of("x", given="x == 1, x == 2")
    with pytest.raises(InputError, match="has the variable m"):
        verify.value_of("E(X)", given="X ~ Poisson(m)")


def test_solve_and_bound_take_them():
    (root,) = verify.solve("P(X <= 3) == 0.025", "X ~ Binomial(10, p)", digits=12, timeout=None).roots
    assert float(root) == pytest.approx(stats.beta.ppf(0.975, 4, 7), rel=1e-11)
    found = verify.bound("P(X == 1)", "X ~ Poisson(m), 0.5 <= m <= 2", digits=6, timeout=None)
    assert float(found.greatest.value) == pytest.approx(np.exp(-1), rel=1e-5)


def test_a_claim_and_its_hints_take_them():
    given, hint = "X ~ Poisson(m), m > 0", "have P(X == 0) == exp(-m)"
    result = verify.claim("P(X >= 1) <= m", given, hints=[hint])
    assert (result.verdict, result.read_as, result.given[0]) == ("proved", "poisson_sf(0, m) <= m", "X ~ Poisson(m)")
    with pytest.raises(InputError, match="hint 1: X is a random variable"):
        verify.claim("P(X >= 1) <= m", given, hints=["split X > 0"])
