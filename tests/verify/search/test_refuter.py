import subprocess
import sys

import pytest

from proofs.claims import parse
from verify import InputError
from verify.claims.sides import theorems_for
from verify.search.descent import Descents
from verify.search.refuter import DESCENT_POINTS, Refuter
from verify.search.statements import StatementProperty


def findings(statement, given="", integers=""):
    *_, last = Refuter(parse(statement, given, integers), theorems_for, batches=1).run()
    return last


@pytest.mark.parametrize(
    ("statement", "given", "integers", "witness"),
    [
        ("exp(x) > 1 + x", "", "", {"x": "0"}),
        ("2**n > n**2", "n >= 3", "n", {"n": "3"}),
        ("x < 1e50", "", "", {"x": "1e50"}),
        ("Sum(k, (k, 1, n)) == n*(n + 1)/2", "", "n", {"n": "-2"}),
        ("gamma_cdf(t, 1) == 1 - exp(-t) + 1e-40", "t > 0", "", {"t": "1"}),
        ("gamma_ppf(1/2, a) <= gamma_ppf(1/2, 1)", "0 < a <= 1 + 1e-40", "", {"a": f"1.{'0' * 39}1"}),
        ("log(x) <= x - 1.1", "", "", {"x": "1"}),
        ("a*b < 1/4", "a + b == 1", "", {"a": "0.5", "b": "0.5"}),
        ("x < 1.414", "x**2 == 2", "", {"x": "2**(1/2)"}),
        ("1/3 == 0.333", "", "", {}),
        ("exp(x) == 1 + x + x**2/2", "0 < x < 1e-50", "", {"x": "1e-51"}),
        ("Sum(1/k, (k, 1, n)) < 8", "n >= 2000", "n", {"n": "2000"}),
        ("Sum(exp(-abs(k)), (k, n, oo)) == exp(-n)", "n > 0", "n", {"n": "1"}),
        ("Integral(s**a*exp(-s), (s, 0, oo)) == gamma(a + 2)", "a > 0", "", {"a": "1"}),
        # Found by z3:
        ("x > 0", "x**2 == 4", "", {"x": "-2"}),
        ("(x - 0.1234567)**2 + (y - 3*x)**2 > 0", "", "", {"x": "0.1234567", "y": "0.3703701"}),
        # Equal, which only the kernel can show:
        ("gamma_cdf(t, 1) < 1 - exp(-t)", "t > 0", "", {"t": "1"}),
    ],
)
def test_counterexamples_are_exact_and_simple(statement, given, integers, witness):
    assert findings(statement, given, integers).witness == witness


def test_the_margin_is_followed_into_a_dip_that_is_two_ten_thousandths_wide():
    assert findings("gamma(x) >= 0.8856032", "x > 0").witness["x"] in ("1.4616", "1.4617")


@pytest.mark.parametrize(
    ("statement", "given", "integers"),
    [
        (  # in a corner of seven variables, on the edge of the last condition
            "t <= (C**2*(A + B) + (D + 2*sqrt(D)*C)*(A + F))*(8/5*log(11*a**2*(A + F)*(C + D)))**2 + 1",
            "A > 0, B >= 1, C > 0, D > 0, F >= B, a >= e, t >= 1,"
            "t <= C*sqrt(t*(A*log(a*t) + B*log(a*t)**2)) + D*(A*log(a*t) + F*log(a*t)**2)",
            "",
        ),
        ("x + 2*y + 3*z < 3.741", "x**2 + y**2 + z**2 <= 1", ""),  # on a curved edge; the most is sqrt(14)
        ("binom_sf(k - 1, n, p) <= exp(-(k - n*p)**2/(2*n*p))", "0 < p < 1, n*p <= k <= 2*n*p, k <= n", "n, k"),
    ],
)
def test_descent_alone_finds_a_narrow_failure(statement, given, integers):
    subject = StatementProperty("", "", parse(statement, given, integers))
    assert subject.is_refuted_at(next(Descents(subject, seed=0).leads(DESCENT_POINTS * len(subject.variables))))


def test_an_example_is_reported_before_the_claim_is_evaluated_or_hypothesis_is_loaded():
    script = (
        "import sys; from proofs.claims import parse; from verify.search.refuter import Refuter\n"
        "first = next(Refuter(parse('x > y', 'x**3 + x > 1e9, y**3 + y == 10')).run())\n"
        "print(first.example['y'], first.examples, 'hypothesis' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2 0 False\n"


def test_a_true_claim_just_clear_of_a_dip_is_not_refuted():
    found = findings("gamma(x) >= 0.8856031", "x > 0")
    assert (found.witness, found.undecided) == (None, 0)
    assert found.held >= 150


@pytest.mark.parametrize(
    ("statement", "missing"),
    [
        ("x/x == 1", {"x != 0"}),
        ("beta_cdf(t, a, b) <= 1", {"0 < a", "0 < b"}),
        ("(x**3 - 0.001331)**-2 > 0", {"x**3 - 0.001331 != 0"}),
    ],
)
def test_every_missing_condition_is_named(statement, missing):
    found = findings(statement)
    assert (found.witness, set(found.missing)) == (None, missing)


def test_a_false_condition_is_bad_input():
    with pytest.raises(InputError, match="is false"):
        findings("x > 0", "gamma_cdf(1, 1) > 0.9")
