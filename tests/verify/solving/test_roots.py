"""Roots against closed forms, sympy's exact isolation, and the fast route."""

import json
import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.verify.certified.oracles import mp
from verify import Binomial, InputError, NegativeBinomial, Poisson, Sigma, Undecided, solve
from verify.cli.main import main
from verify.families import read_tails
from verify.solving import roots
from verify.solving.routes import end_by_equation, is_by_mpmath

FEW = settings(max_examples=settings().max_examples // 8)


def solved(equation, given=(), digits=12):
    return solve(equation, given, digits=digits, timeout=None)


def test_both_branches_of_lamberts_function():
    found = solved("x*exp(-x) == 0.2", digits=40)
    assert found.complete
    assert [str(root) for root in found.roots] == [
        mp.nstr(-mp.lambertw(mp.mpf(-1) / 5, k), 40, strip_zeros=False) for k in (0, -1)
    ]
    assert pickle.loads(pickle.dumps(found)).roots[1] > 2.5


@FEW
@given(st.lists(st.integers(-9, 9), min_size=2, max_size=6).filter(lambda coefficients: coefficients[0]))
def test_polynomials(coefficients):
    x = sympy.Symbol("x")
    polynomial = sympy.Poly(coefficients, x)
    found, truth = solved(sympy.Eq(polynomial.as_expr(), 0)), polynomial.real_roots(multiple=False)
    assert [float(root) for root in found.roots] == pytest.approx([float(root) for root, _ in truth], rel=1e-14)
    assert (found.simple, found.complete) == ([times == 1 for _, times in truth], True)


@pytest.mark.parametrize(
    ("equation", "given", "expected", "simple"),
    [
        ("9*x**2 - 6*x + 1 == 0", "", ["0.333"], False),
        ("x**3 == 0", "", ["0"], False),
        ("exp(x) == 1 + x", "", ["0"], False),
        ("1/x == 0", "", [], True),
        ("floor(x) == 2.5", "", [], True),
        ("x/x - 1 + x == 0", "", [], True),
        ("x**2 == 1", "x > -1", ["1"], True),
        ("(x - 1)*(x - 1 - 1e-30) == 0", "", ["1", "1.00"], True),
        ("x**2 == 1.050625", "", ["-1.02", "1.02"], True),
        ("2**x == x**10", "", ["-0.937", "1.08", "58.8"], True),
        ("gamma(x) == sqrt(pi)", "", ["0.500", "2.87"], True),
        ("beta_cdf(p, 2, 1) == 1e-300", "", ["1.00e-150"], True),
        ("Sum(binom_pmf(k, n, p), (k, 0, 5)) == 0.025", "n == 10", ["0.813"], True),
        ("Sum(binom_pmf(k, 10, p), (k, 0, 3)) == 0", "", ["1"], False),
        ("Sum(poisson_pmf(k, m), (k, 0, 3)) == 0.05", "", ["7.75"], True),
        ("Sum(binom_pmf(k, 1, (p**2 - p/4)/(p - 1/4)), (k, 0, 0)) == 3/4", "0 < p < 1", [], True),
        ("Sum((1 - x)*x**k, (k, 2, oo)) == 1/2", "0 < x < 1", ["0.707"], True),
        ("Integral(1/(1 + t**2), (t, 0, x)) == pi/3", "x < 9", ["1.73"], True),
        ("Integral(exp(-t**2), (t, 0, x)) == sqrt(pi)*erf(0.75)/2", "", ["0.750"], True),
        ("Integral(norm_pdf((t - 1)/2)/2, (t, x, oo)) == 0.025", "", ["4.92"], True),
        ("diff(x*exp(-x), x) == 0", "", ["1.00"], True),
        # Past 1 the integrand is no longer a density's.
        ("Integral(6*t*(1 - t), (t, 0, x)) == 1/2", "", ["0.500", "1.37"], True),
        ("Sum(binomial(3, k)*p**k*(1 - p)**(3 - k), (k, 2, 3)) == 1/2", "", ["-0.366", "0.500", "1.37"], True),
        ("Sum(m**k/factorial(k), (k, 0, 2)) == 5", "", ["-4.00", "2.00"], True),
    ],
)
def test_every_root_is_found_and_nothing_else(equation, given, expected, simple):
    found = solved(equation, given, digits=3)
    assert (list(map(str, found.roots)), all(found.simple), found.complete) == (expected, simple, True)


@pytest.mark.parametrize("equation", ["(x**2 - 2)**2 == 0", "1/(x**2 - 2) == 0", "floor(x**2) == 1.5"])
def test_a_double_root_a_pole_and_a_jump_are_not_passed_off(equation, monkeypatch):
    monkeypatch.setattr(roots, "FINEST_BITS", 20)
    found = solved(equation, "x > 0")
    (stretch,) = found.unsettled
    assert (found.roots, found.complete) == ([], False)
    assert Fraction("1.99") < stretch.low**2 < 2 < stretch.high**2 < Fraction("2.01")


def test_a_whole_stretch_of_roots():
    assert solved("floor(x) == 2").unsettled == [(2, 3, roots.THROUGHOUT)]


@pytest.mark.parametrize("equation", ["x**0 == 1", "Indicator(x == 0) == 0"])
def test_a_stretch_of_roots_does_not_span_a_point_that_is_none(equation):
    assert solved(equation).unsettled == [(None, 0, roots.THROUGHOUT), (0, None, roots.THROUGHOUT)]


def test_a_wrong_proposal_changes_no_digit(monkeypatch):
    monkeypatch.setattr(roots, "proposal", lambda _, __, near, bits: near[0])
    (root,) = solved("x**2 == 2", "x > 0", digits=30).roots
    assert (str(root), is_by_mpmath(root)) == (mp.nstr(mp.sqrt(2), 30), False)


@pytest.mark.parametrize("digits", [30, pytest.param(1000, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("prior", [None, "jeffreys"])
@pytest.mark.parametrize("sample", [Binomial(5, 10), Poisson(8, "16.5"), NegativeBinomial(3, 4)], ids=repr)
def test_larssons_equations_give_the_ends(sample, prior, digits):
    tails = read_tails(("0.01", Sigma(2)))
    fast = sample.credible(prior, alpha=tails, digits=digits) if prior else sample.exact(alpha=tails, digits=digits)
    for upper in False, True:
        equation, root = end_by_equation(sample, prior, tails, upper, digits)
        assert equation.has(sympy.Integral if prior else sympy.Sum)
        assert (str(root), is_by_mpmath(root)) == (str(fast[upper]), True)


def test_the_upper_end_after_one_success_solves_a_geometric_series():
    root = end_by_equation(NegativeBinomial(1, 2), None, read_tails(), True, 20)[1]
    assert str(root) == mp.nstr(1 - mp.sqrt(mp.mpf(1) / 40), 20, strip_zeros=False)


def test_an_end_at_an_edge_has_its_own_equation():
    assert Binomial(0, 10).equations()[0] == sympy.Eq(sympy.Symbol("p"), 0)


@pytest.mark.parametrize(
    ("equation", "message"), [("x < 1", "not one equation"), ("x*y == 1", "unknowns x, y"), ("2 == 2", "no unknown")]
)
def test_refusals(equation, message):
    with pytest.raises(InputError, match=message):
        solved(equation)


def test_an_equation_that_cannot_be_evaluated():
    with pytest.raises(Undecided, match="could not be evaluated"):
        solved("Limit((1 + x/n)**n, n, oo) == 2", "x > 0")


def test_the_time_limit():
    with pytest.raises(Undecided, match="time limit"):
        solve("x**x == 2", timeout=0.01)


@pytest.mark.thorough
def test_the_commands(capsys):
    assert main(["solve", "-x**2 == -2", "--given", "x > 0", "--digits", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["roots"] == ["1.41"]
    assert main(["solve", "x == x"]) == 3
    assert "holds throughout" in capsys.readouterr().out
    assert main(["bound", "-x**2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["least"]["value"] == "-inf"
    assert main(["interval", "poisson", "0", "--prior", "uniform", "--per", "100", "--equations", "--json"]) == 0
    assert [route["agrees"] for route in json.loads(capsys.readouterr().out)["equations"]] == [True] * 4
