"""Extremes against closed forms, and expansions at an end against mpmath."""

import pickle
from fractions import Fraction
from math import inf

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from proofs.claims import read_expression
from tests.verify.certified.oracles import mp, real
from verify import InputError, bound
from verify.certified.precision import working_precision
from verify.evaluate.cells import Side
from verify.solving import extremes
from verify.solving.ends import approaches


def bounded(expression, given=(), integers=(), digits=6):
    return bound(expression, given, integers, digits=digits, timeout=None)


@pytest.mark.parametrize(
    ("expression", "given", "integers", "least", "greatest"),
    [
        ("x*log(x)", "", "", "-0.367879", "inf"),
        ("1/x", "-1 < x < 1", "", "-inf", "inf"),
        ("(1 + 1/n)**n", "n >= 1", "n", "2.00000", "2.71828"),
        ("(x - log(1 + x))/x**2", "x > 0", "", "0", "0.500000"),
        ("x*(1 - norm_cdf(x))/norm_pdf(x)", "x > 0", "", "0", "1.00000"),
        ("gamma(x + 1)/gamma(x + 1/2)/sqrt(x)", "x >= 1", "", "1.00000", "1.12838"),
        ("gamma(x)", "", "", "0.885603", "inf"),
        ("abs(x - 1/3) + abs(x + 2)", "", "", "2.33333", "inf"),
        ("floor(x) - x", "0 <= x <= 3", "", "-1", "0"),
        ("x", "x**2 < 2", "", "-1.41421", "1.41421"),
        ("n*0.9**n", "n >= 0", "n", "0", "3.48678"),
        ("x*exp(-x**2 - y**2)", "x >= 0", "", "0", "0.428882"),
        ("x + Sum(factorial(1/x - 1/1000), (k, 0, 0))", "x >= 4", "", "4.90661", "1001.00"),
        ("binom_sf(6, 20, p)", "0 < p <= 0.2", "", "0", "0.0866925"),
    ],
)
def test_closed_forms(expression, given, integers, least, greatest):
    assert [str(one.value) for one in bounded(expression, given, integers)[:2]] == [least, greatest]


def test_the_place_gives_the_value():
    least, greatest, _ = pickle.loads(pickle.dumps(bounded("x*(1 - norm_cdf(x))", "x >= 0", digits=30)))
    peak = mp.findroot(lambda x: mp.ncdf(-x) - x * mp.npdf(x), 0.75)
    for x in peak, real(greatest.where["x"]):
        assert str(greatest.value) == mp.nstr(x * mp.ncdf(-x), 30, strip_zeros=False)
    assert least.value == 0


def test_the_place_is_from_a_search_that_gave_the_digits():
    assert bounded("exp(exp(x))", "0 < x < 100").greatest[1:] == ({"x": 100}, True)


def test_a_sum_has_no_limit_where_a_later_term_is_undefined():
    with working_precision(80):
        assert not approaches(read_expression("Sum(factorial(1/x - k/1000), (k, 0, 1))"), {"x": Side(Fraction(4))})


def test_an_integral_has_no_limit_where_it_is_undefined():
    assert bounded("x + Integral(factorial(1/x - 1/1000), (t, 0, 1))", "x >= 4").greatest is None


def test_an_open_corner_is_only_approached():
    x, y = sympy.symbols("x y")
    assert bounded(x + y, "0 <= x < 1, 2 <= y < 3")[:2] == ((2, {"x": 0, "y": 2}, False), (4, {"x": 1, "y": 3}, True))


def test_a_tie_is_rounded_to_even():
    assert str(bounded("x*(1 - x)", "0 < x < 1", digits=1).greatest.value) == "0.2"


def test_what_cannot_be_settled_is_bracketed(monkeypatch):
    monkeypatch.setattr(extremes, "MOST_CUTS", 20)
    monkeypatch.setattr(extremes, "CUTS_PER_BIT", 0)
    found = bounded("(x**2 - 2)**2")
    assert (found.least, found.greatest.value) == (None, inf)
    assert found.unsettled["least"].startswith("it lies between 0 and ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("x", "x > 1, x < 0"), "no point"), (("2",), "no variable"), (("x < 1",), "the expression")],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        bounded(*arguments)


MPMATH = {
    **{name: getattr(mp, name) for name in ("exp", "log", "sqrt", "gamma", "digamma", "floor")},
    "norm_cdf": mp.ncdf,
    "gamma_cdf": lambda x, a: mp.gammainc(a, 0, max(x, 0), regularized=True),
    "beta_cdf": lambda x, a, b: mp.betainc(a, b, 0, min(max(x, 0), 1), regularized=True),
}
LEAVES = st.sampled_from(["x", "x", "(1/x)", "(x + 1)", "(1 - x)", "(2*x)", "(x - x + 3)"])
UNARY = [
    *(f"{name}({{}})" for name in ("log", "sqrt", "gamma", "digamma", "floor", "norm_cdf", "exp", "abs")),
    *("exp(-{})", "log(1 + {})", "({}**3)", "({}**-1.5)", "(1 - {})", "(2**{})"),
    *("gamma_cdf({}, 0.5)", "(1 - gamma_cdf({}, 3.5))", "beta_cdf({}, 2.5, 0.5)"),
]
SHALLOW = st.builds(str.format, st.sampled_from(["{}", *UNARY]), LEAVES)
PAIRS = st.builds("({}{}{})".format, SHALLOW, st.sampled_from("+-*/"), SHALLOW)
TERMS = PAIRS | st.builds("({}{}{})".format, PAIRS, st.sampled_from("+-*/"), SHALLOW) | PAIRS.map("log({})".format)


@given(TERMS, st.sampled_from([None, 0, 1]), st.sampled_from([-1, 1]), st.sampled_from([4, 30]))
def test_an_expansion_holds_the_values_beside_its_end(text, end, sign, start):
    start = Fraction(start)
    side = Side(start, None, True) if end is None else Side(sign * end - 1 / start, Fraction(sign * end), True, True)
    with working_precision(80):
        found = approaches(read_expression(text), {"x": side if sign > 0 else side.mirrored()})
    for approach in found:
        for t in real(start) * 1.001, real(start) * 1.7, real(start) * 5:
            with mp.workdps(5000 if "norm_cdf" in text and t > 10 else 250):
                truth = eval(text, MPMATH | {"x": sign * t if end is None else end - sign / t})
            low, high = (mp.mpf(edge) if edge.is_finite() else float(edge) for edge in approach.values[:2])
            assert low - 1e-100 - abs(truth) * 1e-40 <= truth <= high + 1e-100 + abs(truth) * 1e-40
