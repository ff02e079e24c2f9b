import pickle
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs.claims import ClaimError, parse
from proofs.kernel.language import all_of, any_of, eq, gamma_cdf, ne, oo, summation, variables
from proofs.kernel.terms import as_term
from proofs.statement import Statement

x, y, k, n = variables("x y k n")


def refusal(*args):
    with pytest.raises(ClaimError) as caught:
        parse(*args)
    message = str(caught.value)
    assert message.isprintable() and len(message) < 300
    return message


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("x - y - 1 < x/y/2", x - y - 1 < x / y / 2),
        ("-x**2 <= 2**-y**k", -(x**2) <= 2 ** -(y**k)),
        ("0 < x <= y > 1", all_of(x > 0, x <= y, y > 1)),
        ("x != 0 or y == 1 and k >= +2", any_of(ne(x, 0), all_of(eq(y, 1), k >= 2))),
        ("Sum(x**k, (k, 0, oo)) == 1/2", eq(summation(x**k, k, 0, oo), Fraction(1, 2))),
        ("Sum(k, (k, 1, k)) > 0", summation(n, n, 1, k) > 0),
        ("gamma_cdf(x, y) == gamma_cdf(x, y, rate=n,)", eq(gamma_cdf(x, y, 1), gamma_cdf(x, y, n))),
        ("\ufeffx\u00a0≤\n2 × y − 1\u200b", x <= 2 * y - 1),
        ("x/x == 1", eq(x / x, 1)),
    ],
)
def test_text_reads_as_python_would_read_it(text, term):
    assert parse(text).conclusion == term


@pytest.mark.parametrize("text", ["0.1", ".5", "5.", "1e-300", "1_000.25E+3", "0", "0." + "3" * 4000])
def test_decimals_are_exact(text):
    assert parse(f"x < {text}").conclusion == (x < as_term(Fraction(text)))


def test_a_number_may_have_more_digits_than_python_converts():
    assert parse("x < 1" + "0" * 9000).conclusion == (x < 10**9000)


def test_conditions_split_at_commas_and_chains():
    expected = Statement(x < n, (x > 0, x < 1, gamma_cdf(x, 2) < y), ("n",))
    assert parse("x < n", "0 < x < 1, gamma_cdf(x, 2) < y,", "n") == expected
    assert parse("x < n", ["0 < x and x < 1", "gamma_cdf(x, 2) < y"], ["n"]) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected
    assert parse("x < n", None, None) == parse("x < n", " ", "") == Statement(x < n)


def test_statisticians_letters_are_variables():
    claim = parse("lambda + beta + gamma + N + E + \u00b5 > \u03bc", integers="\u00b5")
    assert claim.variables == ("E", "N", "beta", "gamma", "lambda", "\u03bc")
    assert claim.integers == ("\u03bc",)


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("x^2 >= 0", 2, "**"),
        ("x² >= 0", 1, "**"),
        ("x = 1", 3, "=="),
        ("rate = 1", 1, "=="),
        ("x =< 1", 3, "<="),
        ("x => 1", 3, ">="),
        ("n! > 0", 2, "factorial(n)"),
        ("2x > 0", 2, "*"),
        ("(x+1)(x-1) > 0", 6, "*"),
        ("n(1-x) > 0", 1, "*"),
        ("1 < ln(x)", 5, "log(x)"),
        ("pbeta(x, 1, 2) > 0", 1, "beta_cdf(t, a, b)"),
        ("pbeta(x, 1, 2) > 0", 1, "beta_cdf(t, a, b)"),
        ("sum(k, (k, 0, 3)) > 0", 1, "Sum(term"),
        ("sin(x) < 2", 1, "lists the functions"),
        ("math.exp(x) > 0", 5, "no dots"),
        ("beta_cdf(x, 1) > 0", 1, "beta_cdf(t, a, b)"),
        ("log(x, 2, 3) > 0", 1, "log(x, base)"),
        ("log x > 0", 1, "log(x)"),
        ("gamma_cdf(x, 2, scale=3) > 0", 17, "rate"),
        ("Sum(k, k, 0, 3) > 0", 8, "(k, first, last)"),
        ("Sum(k, (k, 0, inf)) > 0", 15, "oo"),
        ("x < oo", 5, "can only end"),
        ("exp((x + 1) > 0", 5, "comparison"),
        ("1 < exp(x + 1", 8, "never closed"),
        ("x + 1) > 0", 6, "closes nothing"),
        ("x + > 0", 5, "expected a number"),
        ("x >", 4, "at its end"),
        ("x + 1", 1, "compares nothing"),
        ("x > 0,5", 6, "point"),
        ("x > 0 if y > 0", 7, "conditions"),
        ("(x > 0) + 1 > 0", 1, "comparison"),
        ("x < 5%", 6, "0.95"),
        ("x < \x1b[31m", 5, "no meaning"),
    ],
)
def test_a_slip_is_pointed_at_and_told_what_to_type(text, column, advice):
    message = refusal(text)
    assert message.startswith(f"the statement, column {column},")
    assert advice in message


def test_faults_elsewhere_name_their_argument():
    assert refusal("x > 0", "x, y > 0").startswith("the conditions, column 1,")
    assert "integers" in refusal("x > 0", "x is integer")
    assert refusal("x > 0", "", "x>0").startswith("the integers")
    assert refusal("x > 0", "", 3).startswith("the integers")
    assert "empty" in refusal("  ")


def test_text_is_never_run(tmp_path):
    target = tmp_path / "made"
    for text in (f"open('{target}', 'w') == 1", f"__import__('os').mkdir('{target}') == 1", "x.__class__ == 1"):
        refusal(text)
        refusal("x > 0", text)
    assert not target.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9**9**9**9 > 0", "too large"),
        ("pi**e**e**e**e > 0", "too large"),
        ("gamma(abs(max(1, min(ceil(1e90), floor(1e90))))) > 0", "too large"),
        ("x < 1e999999999999999999999", "too large"),
        ("x > 0.5**10**9", "too small"),
        ("exp(exp(exp(10))) > 0", "too large"),
        ("factorial(factorial(20)) > 0", "too large"),
        ("binomial(10**9, 5*10**8) > 0", "too large"),
        ("(" * 5000 + "x" + ")" * 5000 + " > 0", "too deep"),
        ("-" * 5000 + "x > 0", "too deep"),
        ("x**" * 5000 + "x > 0", "too deep"),
        ("x + " * 1000 + "x > 0", "too deep"),
        ("+".join(["(" + "+".join("x" * 50) + ")"] * 40) + " > 0", "too long"),
        ("x" * 10**6, "too long"),
    ],
    ids=range(14),
)
def test_an_oversized_claim_is_refused(text, cause):
    assert cause in refusal(text)


SIGNS = "x y k 0 1 2 9 0.5 1e9 oo + - * / ** ( ( ) ) , == < <= > != and or not = ^ . ! é \0"
OPENINGS = "exp( log( gamma( factorial( binomial( gamma_cdf( Sum( ,(k,0, rate="
PIECES = [*SIGNS.split(), *OPENINGS.split()]
SEEDS = ["0 < gamma_cdf( x , 2 ) <= 1", "Sum( x ** k / factorial( k ) , ( k , 0 , oo ) ) == exp( - 2 ** 9 / 0 )"]


def test_mangled_claims_parse_or_are_refused_and_print_as_they_parse():
    generator, parsed = random.Random(0), 0
    for _ in range(6000):
        pieces = generator.choice(SEEDS).split()
        for _ in range(generator.randint(1, 3)):
            place = generator.randrange(len(pieces))
            pieces[place : place + generator.randint(0, 1)] = generator.choices(PIECES, k=generator.randint(0, 2))
        try:
            claim = parse(" ".join(pieces))
        except ClaimError as error:
            assert str(error).isprintable()
        else:
            parsed += 1
            assert str(parse(str(claim.conclusion)).conclusion) == str(claim.conclusion)
    assert parsed > 100


@given(st.text(), st.text(), st.text())
def test_any_text_parses_or_is_refused(statement, conditions, integers):
    for args in ((statement,), ("x > 0", conditions), ("x > 0", "", integers)):
        try:
            assert parse(*args).conclusion.sort == "F"
        except ClaimError as error:
            assert str(error).isprintable()


def test_reading_text_loads_neither_sympy_nor_z3():
    script = (
        "import sys, proofs.claims as c; c.parse('x > 0', 'x > 1'); sys.exit(bool({'sympy', 'z3'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("text", ["eˣ >= 1 + x", "xⁿ > 0"])
def test_a_superscript_letter_is_not_read_as_part_of_a_name(text):
    with pytest.raises(ClaimError, match="for a power"):
        parse(text)


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("zeta(s) > 1", "`verify claim --help` lists"),
        ("expm1(x) >= x", "write exp(x) - 1"),
        ("zeta(1 - zeta) < 1", "write zeta*(...) for a product"),
        ("psi(1 - psi) < 1", "write psi*(...) for a product"),
        ("n(k + 1) > 0", "write n*(...) for a product"),
    ],
)
def test_a_product_is_suggested_only_for_what_may_be_a_variable(statement, advice):
    with pytest.raises(ClaimError, match="there is no function") as raised:
        parse(statement)
    assert advice in str(raised.value)
