import pytest

from proofs.claims import ClaimError, parse, read
from proofs.claims.definitions import define

NOTATION = define(
    {
        "twice(p, q)": "2*ratio(q, p)",
        "ratio(p, q)": "p/q",
        "z": "norm_ppf(0.975)",
        "Phi(z)": "norm_cdf(z)",
        "phat": "x/n",
        "unit(p)": "0 < p < 1",
        "triangle(n)": "Sum(k, (k, 1, n))",
    }
)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("ratio(q, p + 1) > 0", "q/(p + 1) > 0"),
        ("twice(q, p)**2 > 0", "(2*(p/q))**2 > 0"),
        ("Phi(t) < Phi(z)", "norm_cdf(t) < norm_cdf(norm_ppf(0.975))"),
        ("unit(phat) or x == 0", "0 < x/n < 1 or x == 0"),
        ("triangle(k) > k", "Sum(j, (j, 1, k)) > k"),
        ("Sum(phat, (x, 0, n)) > 0", "Sum(x/n, (x, 0, n)) > 0"),
    ],
)
def test_a_definition_is_written_out(short, long):
    assert read(short, defined=NOTATION).statement == parse(long)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("ratio(p) > 0", r"cannot take 1 argument; write ratio\(p, q\)"),
        ("ratio > 0", "ratio is a function"),
        ("z(2) > 0", "takes no arguments"),
        ("Sum(z, (z, 0, 1)) > 0", "z has a definition"),
        ("unit(p) + 1 > 0", "cannot be used as a number"),
        ("phat >= \u0445/n", "look alike"),
        ("\u0445/n <= phat", "look alike"),
    ],
)
def test_a_misused_definition_is_refused(statement, cause):
    with pytest.raises(ClaimError, match=cause):
        read(statement, defined=NOTATION)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"f(x)": "g(x)", "g(x)": "h + x", "h": "f(1)"}, "circular: f uses g, which uses h, which uses f"),
        ({"c": "c + 1"}, "circular: c uses c"),
        ({"f(x)": "x + xx"}, r'"f\(x\)": xx is not one of its parameters'),
        ({"f(x, x)": "x"}, "two parameters"),
        ({"f(e)": "e"}, "e is a constant"),
        ({"f(x)": "x", "f(x, y)": "x + y"}, "defined twice"),
        ({"log(x)": "x"}, "already has a meaning"),
        ({"f(x + 1)": "x"}, "write a name"),
        ({"f(x)": "x^2"}, "column 2.*power"),
        ({"f(x)": "10**x", "big": "f(f(9))"}, "too large"),
        ({"f0(x)": "x*x"} | {f"f{i + 1}(x)": f"f{i}(f{i}(x))" for i in range(60)}, "too long"),
        ({"c0": "x"} | {f"c{i + 1}": f"-c{i}" for i in range(3000)}, "too deep"),
    ],
)
def test_a_bad_definition_is_refused(texts, cause):
    with pytest.raises(ClaimError, match=cause):
        define(texts)


OPERATORS = define(
    {
        "avg(f)": "Integral(f, (t, 0, 1))",
        "mean(f, t)": "Integral(f, (t, 0, 1))",
        "spread(f)": "avg(f**2) - avg(f)**2",
        "variance(f, s)": "mean(f**2, s) - mean(f, s)**2",
        "E(f, n, p)": "Sum(f*binom_pmf(k, n, p), (k, 0, n))",
        "expected(f, k, n, p)": "Sum(f*binom_pmf(k, n, p), (k, 0, n))",
        "fair(f, k)": "E(f, k, 1/2)",
        "D(f, x)": "diff(f, x)",
        "L(f, x)": "diff(x*diff(f, x), x)",
        "slope(a, x)": "diff(a*x**2, x)",
        "at_0(f)": "Limit(f, x, 0)",
        "repeated(a, n)": "Product(a, (k, 1, n))",
        "power(k, a)": "repeated(a, k)",
        "both(f, x, y)": "Integral(Integral(f, (x, 0, y)), (y, 0, 1))",
        "square": "t**2",
    }
)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("mean(t**2, t)", "Integral(t**2, (t, 0, 1))"),
        ("mean(t*u, u)", "Integral(t*u, (u, 0, 1))"),
        ("mean(square, t)", "Integral(t**2, (t, 0, 1))"),
        ("mean(mean(s*t, s), t)", "Integral(Integral(s*t, (s, 0, 1)), (t, 0, 1))"),
        ("variance(t, t)", "Integral(t**2, (t, 0, 1)) - Integral(t, (t, 0, 1))**2"),
        ("avg(s)", "Integral(s, (t, 0, 1))"),
        ("expected(j, j, k, p)", "Sum(j*binom_pmf(j, k, p), (j, 0, k))"),
        ("E(1, k, p)", "Sum(1*binom_pmf(j, k, p), (j, 0, k))"),
        ("D(x**2, x)", "diff(x**2, x)"),
        ("D(x*y, y)", "diff(x*y, y)"),
        ("D(D(y**3, y), y)", "diff(y**3, y, 2)"),
        ("L(y**3, y)", "diff(y*diff(y**3, y), y)"),
        ("slope(x, y)", "diff(x*y**2, y)"),
        ("power(j, j)", "Product(j, (k, 1, j))"),
        ("both(x*y, y, x)", "Integral(Integral(x*y, (y, 0, x)), (x, 0, 1))"),
    ],
)
def test_each_letter_keeps_the_meaning_that_a_reader_gives_it(short, long):
    assert read(f"{short} > 0", defined=OPERATORS).statement == parse(f"{long} > 0")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("avg(t**2) == avg(t)**2", "variable t of its own.*add t to the parameters"),
        ("avg(square) > 0", "variable t of its own"),
        ("spread(t) == 0", "variable t of its own"),
        ("E(k, n, p) == n*p", "variable k of its own"),
        ("fair(k, 4) == 2", "variable k of its own"),
        ("at_0(x) == x", "variable x of its own"),
        ("at_0(\u0445) == 0", "variable x of its own"),
        ("slope(y, y) > 0", "variable y of its own.*write it out"),
        ("expected(j, j, j, p) > 0", "j is the variable, so it cannot also be in n"),
        ("D(x**2, 3) == 6", "x names a variable, so it cannot be 3"),
        ("mean(t, 2*t) > 0", "t names a variable"),
    ],
)
def test_a_letter_that_could_mean_two_things_is_refused(statement, cause):
    with pytest.raises(ClaimError, match=cause):
        read(statement, defined=OPERATORS)
