from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.claims import read_expression
from proofs.kernel.calculus import derivative, limit
from proofs.kernel.definedness import defined_around, definedness
from proofs.kernel.language import (
    above,
    all_of,
    below,
    beta_cdf,
    beta_ppf,
    exp,
    gamma,
    gamma_cdf,
    log,
    oo,
    summation,
    tends,
)
from proofs.kernel.terms import Refused, as_term, function, node, substitute
from tests.proofs import model
from tests.proofs.kernel.strategies import numbers, points, terms, true_at, x, y

many = settings(max_examples=3 * settings().max_examples)


def split(formula):
    conditions = []
    while formula.op == "implies":
        condition, formula = formula.args
        conditions.append(condition)
    return conditions, formula


@many
@given(terms(2), points)
def test_derivatives_hold_in_the_model(body, point):
    assert true_at(derivative(function(x, body), x).conclusion, point)


def test_limits_hold_in_the_model():
    was_shown = []

    @many
    @given(
        terms(2, unary=("neg", "exp", "log", "sqrt", "gamma")),
        st.just(oo) | numbers.map(above) | numbers.map(below),
        points,
    )
    def check(body, approach, point):
        with suppress(Refused):
            theorem = limit(function(x, body), approach)
            assert true_at(theorem.conclusion, point)
            was_shown.append("x" in body.free and true_at(all_of(*split(theorem.conclusion)[0]), point))

    check()
    assert sum(was_shown) > many.max_examples / 10


def test_the_chain_rule_through_each_operation():
    u, v = x * x + Fraction(1, 5), 3 * x + y
    bodies = [node(op, u, v) for op in ("add", "sub", "mul", "div", "pow")]
    bodies += [node(op, u) for op in ("neg", "exp", "log", "sqrt")]
    bodies += [u**3, u**-2, u**y, y**u, beta_cdf(u, 2, y), gamma_cdf(u, y, 3)]
    for body in bodies:
        conditions, result = split(derivative(function(x, body), x).conclusion)
        assert all(model.holds(part, {"x": 0.375, "y": 2.5}) for part in [*conditions, result]), body


def test_every_form_with_an_infinite_part_is_right_or_refused():
    parts = [x, -x, 2 * x, -(2 * x), 2 + 1 / x, -2 + 1 / x, 1 / x, as_term(Fraction(1, 2))]
    bodies = [node(op, *pair) for op in ("add", "sub", "mul", "div", "pow") for pair in product(parts, repeat=2)]
    bodies += [node(op, part) for op in ("neg", "exp", "log", "gamma", "sqrt") for part in parts]
    bodies += [cdf(part, 2, 3) for cdf in (beta_cdf, gamma_cdf) for part in parts]
    settled = 0
    for body in bodies:
        try:
            conditions, result = split(limit(function(x, body), oo).conclusion)
        except Refused:
            continue
        if all(model.holds(condition, {}) for condition in conditions):
            assert model.holds(result, {}), result
            settled += 1
    assert settled > 150


def test_the_point_may_mention_the_bound_variables_name():
    _, result = split(derivative(function(x, x * x * y), x + y).conclusion)
    assert model.value(result.args[2], {"x": 1, "y": 2}) == 12
    _, result = split(limit(function(x, x * y), above(x + 1)).conclusion)
    assert result.args[2] == (x + 1) * y


def test_a_known_limit_becomes_a_condition_with_the_approach_asked_for():
    known = tends(function(y, log(y)), above(0), -oo)
    conditions, result = split(limit(function(x, exp(log(x))), above(1), [known]).conclusion)
    assert conditions == [tends(function(y, log(y)), above(1), -oo)]
    assert result.args[2] == as_term(0)


def test_the_rules_name_the_axioms_that_they_use():
    assert derivative(function(x, beta_cdf(x, 1, 2) * gamma_cdf(x, 2)), y).axioms == {"beta-density", "gamma-density"}
    assert limit(function(x, gamma_cdf(x, 2)), oo).axioms == {"gamma-continuous", "gamma-end"}


@pytest.mark.parametrize(
    "body", [beta_cdf(y, x, 1), gamma_cdf(x, 1, x), beta_ppf(x, 1, 1), summation(y, y, 0, x)], ids=str
)
def test_both_rules_refuse_what_they_do_not_know(body):
    with pytest.raises(Refused):
        derivative(function(x, body), 1)
    with pytest.raises(Refused):
        limit(function(x, body), above(1))


@pytest.mark.parametrize(
    ("text", "at", "is_defined"),
    [
        ("diff(poisson_pmf(x, 2), x)", 3, False),
        ("diff(binom_pmf(1, x, y), x)", 3, False),
        ("diff(diff(binom_pmf(x, 5, y), y), x)", 3, False),
        ("diff(x + factorial(-x**2), x)", 0, False),
        ("diff(x + binom_cdf(-1, 2, -x**2), x)", 0, False),
        ("diff(factorial(x), x)", 0, True),
        ("diff(factorial(-x), x)", 0, True),
        ("diff(2**x*log(x + 1), x)", 0, True),
    ],
)
def test_a_derivative_needs_its_function_on_one_side(text, at, is_defined):
    point = {"x": at, "y": Fraction(1, 2)}
    assert all(model.holds(need, point) for need in definedness(read_expression(text))) == is_defined


def test_the_short_way_to_being_defined_around_a_point_is_sound():
    inner = [x, -x, x**2, -(x**2), x - 1, node("floor", x), node("abs", x), 2 + x]
    forms = ["sqrt(u)", "log(u)", "1/u", "u**u", "(-1)**u", "0**u", "factorial(u)", "poisson_pmf(u, 1)"]
    forms += ["binom_cdf(1, 2, u)", "beta_pdf(0, u, 1)", "Indicator(u < 0 or sqrt(u) > 1)"]
    forms += ["Indicator(u != 0 or 1/(u + 1) > 0)", "Indicator(u <= 0 and sqrt(-u) < 1)"]
    shown = 0
    for form, u, at in product(forms, inner, (0, 1)):
        body = substitute(read_expression(form), {"u": u})
        needs = all_of(*definedness(body))
        if model.holds(all_of(needs, defined_around(function(x, body), x)), {"x": at}):
            assert all(model.holds(needs, {"x": at + Fraction(side, 10**9)}) for side in (-1, 1)), (body, at)
            shown += 1
    assert shown > 60


@pytest.mark.parametrize("body", [x - x, x / x, (1 + 1 / x) ** x, gamma(x), log(-x)], ids=str)
def test_an_indeterminate_limit_is_refused(body):
    with pytest.raises(Refused):
        limit(function(x, body), oo)


def test_the_model_notices_a_wrong_derivative_or_limit():
    assert not model.holds(node("derivative", function(x, x**2), 1, Fraction(2001, 1000)), {})
    assert not model.holds(tends(function(x, 1 / x), oo, Fraction(1, 1000)), {})
    assert not model.holds(tends(function(x, 1 - 1 / x), oo, oo), {})
