import pytest
import sympy
from sympy import Eq, Function, Rational, Sum, Symbol, oo, symbols

import proofs
from proofs import symbolic
from proofs.claims import ClaimError, parse
from tests.proofs import model
from verify.claims.proving import Certificate, Failure
from verify.claims.proving import by_prover as prove

x, y, k = symbols("x y k")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (x / y >= Rational(1, 3), "x/y >= 1/3"),
        (x - y < sympy.sqrt(x), "x - y < sqrt(x)"),
        (x < 0.1, "x < 0.1"),
        (x < 0.1 + 0.2, "x < 0.30000000000000004"),
        (x < sympy.Float("-0.1234567890123456789012345"), "x < -0.1234567890123456789012345"),
        (sympy.Ne(x, sympy.E), "x != e"),
        (x < sympy.pi, "x < pi"),
        (Eq(Sum(x**k, (k, 0, oo)), y), "Sum(x**k, (k, 0, oo)) == y"),
        (Sum(x * k, (x, 0, 2), (k, 1, 3)) > y, "Sum(Sum(k*x, (x, 0, 2)), (k, 1, 3)) > y"),
        (sympy.Abs(x) <= sympy.Max(x, y) + sympy.digamma(k), "abs(x) <= max(x, y) + digamma(k)"),
        (sympy.Integral(sympy.erf(x), (x, -oo, y)) > 0, "Integral(erf(x), (x, -oo, y)) > 0"),
        (sympy.Derivative(sympy.log(x), x, 2) < 0, "diff(log(x), x, 2) < 0"),
        (Eq(sympy.Limit(1 / x, x, oo), y), "Limit(1/x, x, oo) == y"),
        (symbolic.gamma_cdf(x, y) < sympy.binomial(x, k), "gamma_cdf(x, y) < binomial(x, k)"),
    ],
)
def test_an_expression_reads_as_its_text(expression, text):
    assert parse(expression) == parse(text)


def test_what_symbols_assume_becomes_conditions():
    p, n = Symbol("p", positive=True), Symbol("n", integer=True, nonnegative=True)
    assert parse(p * n < x, [p > 0, "x > 1"], [x]) == parse("n*p < x", "n >= 0, p > 0, x > 1", "x, n")


def test_what_a_symbol_assumes_is_not_lost_beside_text():
    p, m = Symbol("p", positive=True), Symbol("m", integer=True, nonnegative=True)
    assert parse("m + 1 > 0", integers=[m]) == parse("m + 1 > 0", "m >= 0", "m")
    for statement, given in [("p + 1 > 1", [p > 0]), (x > 0, [p > 0, "x > p"])]:
        with pytest.raises(ClaimError, match="turned one into True"):
            parse(statement, given)


def test_an_unevaluated_expression_keeps_its_need():
    with sympy.evaluate(False):
        claim = Eq(x / x, 1)
    assert prove(parse(claim)).missing == "x != 0"


@pytest.mark.parametrize("name", ["lemma-3", "poisson-upper-tail", "binomial-lower-tail"])
def test_a_theorem_comes_back_as_a_claim(name):
    theorem = proofs.theorem(name)
    assert isinstance(prove(parse(theorem.statement, theorem.given, theorem.integers)), Certificate)
    assert isinstance(prove(parse(theorem.statement, (), theorem.integers)), Failure)


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        (x == y, "Eq(a, b)"),
        (Eq(x, x), "evaluate=False"),
        (x + 1, "comparison"),
        (None, "comparison"),
        (b"x > 0", "comparison"),
        (sympy.sin(x) < 2, "there is no function"),
        (Eq(x, sympy.I), "not a real number"),
        (Eq(x, oo), "can only end"),
        (Symbol("x", positive=True) > x, "two different symbols"),
        (Sum(Symbol("k", real=True) * k, (k, 0, 3)) > 0, "two different symbols"),
        (Eq(Sum(1, (x, 1, Symbol("k", integer=True)), (k, 1, 3)), 6), "two different symbols"),
        (Symbol("m", even=True) > x, "even"),
        (Function("Sum")(x) > 0, "of your own"),
        (Function("gamma")(x) > 0, "of your own"),
        (type("exp", (sympy.exp,), {})(x) > 0, "of your own"),
        (Symbol("pi") > 3, "another name"),
        (Symbol("x") > Symbol("\u0445"), "look alike"),
        (Eq(x, sympy.Pow(9, 9**9, evaluate=False), evaluate=False), "too large"),
    ],
    ids=range(18),
)
def test_what_cannot_be_read_is_refused(expression, advice):
    with pytest.raises(ClaimError) as caught:
        parse(expression)
    assert advice in str(caught.value)


def test_a_sum_with_reversed_limits_means_what_it_does_in_sympy():
    n = Symbol("n", integer=True)
    squares = parse(Sum(k**2, (k, 1, n)) >= 0)
    assert model.value(squares.conclusion.args[1], {"n": -3}) == Sum(k**2, (k, 1, -3)).doit() == -5
    assert isinstance(prove(squares), Failure)
    triangle = parse(Eq(Sum(k, (k, 1, n)), n * (n + 1) / 2))
    assert all(model.holds(triangle.conclusion, {"n": value}) for value in range(-4, 4))
    factors = parse(sympy.Product(k + 5, (k, 1, n)) > 0).conclusion.args[1]
    assert float(model.value(factors, {"n": -2})) == float(sympy.Product(k + 5, (k, 1, -2)).doit())


def test_limits_that_are_known_to_be_in_order_give_a_plain_sum():
    n = Symbol("n", integer=True, nonnegative=True)
    assert parse(Sum(k, (k, 1, n)) >= 0) == parse("Sum(k, (k, 1, n)) >= 0", "n >= 0", "n")


def test_a_symbol_and_its_text_are_one_variable():
    assert len(parse(Symbol("\u03f5") > 0, "\u03f5 > 0").variables) == 1


def test_a_deep_expression_is_refused():
    deep = x
    for _ in range(150):
        deep = sympy.exp(deep, evaluate=False)
    with pytest.raises(ClaimError, match="too deep"):
        parse(sympy.Gt(deep, 0, evaluate=False))
