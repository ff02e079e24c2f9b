"""The claim that is decided is the claim that was meant, or its author is told."""

import pytest

from proofs.claims import ClaimError, parse, read


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        (["0·05 == 0·95"], "decimal point or a product"),
        (["beta_cdf(0⋅5, 2, 3) < 0.01"], "decimal point or a product"),
        (["0 · 05 == 0"], "starts with 0"),
        (["gamma_cdf(1,000, 2) < 1"], "starts with 0"),
        (["gamma_cdf(0,5, 2) < 1"], "decimal with a point"),
        (["max(0,5, x) > 1"], "decimal with a point"),
        (["x > \u00ad1"], "no meaning"),
        (["x > \u202e12"], "no meaning"),
        (["x > 0", "\u0445 > 0"], "look alike"),
        (["\u03d5 == \u03c6"], "look alike"),
        (["gamma(1 - gamma) <= 1/4", "0 < gamma < 1"], "both a variable and a function"),
        (["pi*(1 - pi) <= 1/4", "0 < pi < 1"], "another name"),
        (["x < e", "e > 0"], "another name"),
        (["Sum(e, (e, 1, 3)) > 0"], "another name"),
        (["e > 2", "", "e"], "another name"),
        (["n*(n - 1) >= 0", "", "N"], 'no "N"; its variables are n'),
    ],
    ids=lambda value: ascii(value[0]) if isinstance(value, list) else "",
)
def test_what_may_mean_something_else_is_refused(claim, advice):
    with pytest.raises(ClaimError) as caught:
        parse(*claim)
    assert advice in str(caught.value)


@pytest.mark.parametrize("name", ["tetragamma", "normal_sf", "beta_cfd", "gamma_fn"])
def test_no_advice_is_given_by_resemblance(name):
    with pytest.raises(ClaimError, match="lists the functions"):
        parse(f"{name}(x) > 0")


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("2.995/n>x", None),
        ("0 < t<=1e-3", None),
        ("1 > t >= -0.50", None),
        ("x ≥ 2·y", "x >= 2*y"),
        ("x < 2/4", "x < 1/2"),
        ("π > ((3))", "pi > 3"),
        ("ϵ > 0", "ε > 0"),
        ("max(a, b, c) > 0", "max(max(a, b), c) > 0"),
    ],
)
def test_the_reading_is_shown_where_it_differs_in_more_than_spacing(text, read_as):
    assert read(text).read_as == read_as


def test_an_index_may_be_named_among_the_integers():
    assert parse("Sum(k, (k, 0, n)) >= 0", "n >= 0", "n, k").integers == ("n",)


@pytest.mark.parametrize(
    ("claim", "meant"),
    [
        (["r*s < 1", "0 < r, s < 1"], ["0 < s", "r < 1"]),
        (["r*s < 1", "1 > r, s >= 0"], ["1 > s", "r >= 0"]),
        (["θ > 0", "theta > 0"], ["θ == theta"]),
        (["n > 0", "N > 0"], ["n == N"]),
        (["log(E) == 1"], ["E == e"]),
        (["r*s < 1", "0 < r and s < 1"], []),
        (["r*s < 1", "0 < r, r < s"], []),
        (["r*s < 1", "0 < r < 1, s > 0"], []),
        (["n < N", "N > 0"], []),
    ],
)
def test_doubts(claim, meant):
    assert [str(condition) for doubt in read(*claim).doubts for condition in doubt.conditions] == meant
