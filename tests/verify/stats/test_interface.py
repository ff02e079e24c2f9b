"""Names, broadcasting and edge conventions, beside the installed scipy's."""

import inspect
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import scipy.stats

from verify import Beta, Certified, Gamma, InputError, Undecided, stats

INF, NAN = math.inf, math.nan
PARAMETERS = {
    "beta": [(0.5, 1), (1, 2), (2, 0.5), (0, 1), (1, -1), (NAN, 1)],
    "gamma": [(0.5,), (1,), (3,), (0,)],
    "norm": [()],
    "t": [(1,), (2.5,), (INF,), (0,), (-INF,), (NAN,)],
    "chi2": [(1,), (2,), (3,), (-2,)],
    "f": [(1, 2), (2, 3), (3, 4), (0, 1)],
    "binom": [(2, 0), (2, 1), (0, 0.5), (5, 0.3), (2.5, 0.5), (-1, 0.5), (2, 1.5)],
    "poisson": [(0,), (1.5,), (-1,)],
    "nbinom": [(2, 1), (0.5, 0.4), (2, 0), (0, 0.5)],
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", PARAMETERS)
def test_edges_and_names_are_scipys(name):
    ours, theirs = getattr(stats, name), getattr(scipy.stats, name)
    density = "pmf" if hasattr(theirs, "pmf") else "pdf"
    shifts = [{}, {"loc": 2}, {"loc": NAN}] + [{"loc": -1, "scale": 4}, {"scale": 0}] * (density == "pdf")
    shape_names = theirs.shapes.split(", ") if theirs.shapes else []
    for method in ("cdf", "sf", "logcdf", "logsf", density, f"log{density}", "ppf", "isf"):
        first = next(iter(inspect.signature(getattr(theirs, method)).parameters))
        points = [-0.5, 0, 0.3, 0.9, 1, 2, NAN] if first == "q" else [-INF, -1, 0, 0.5, 1, 2, 3, NAN]
        # scipy's density at infinity is NaN for some families, where the limit is 0.
        points += [INF] * (density not in method)
        for shapes in PARAMETERS[name]:
            for shift in shifts:
                named = {first: points, **dict(zip(shape_names, shapes, strict=True)), **shift}
                got = getattr(ours, method)(**named)
                # With invalid parameters, scipy's discrete logcdf is still 0 past the support.
                is_invalid = numpy.isnan(theirs.cdf(0, *shapes, **shift))
                expected = numpy.where(is_invalid, NAN, getattr(theirs, method)(**named))
                numpy.testing.assert_allclose(got, expected, 1e-9, 1e-15, err_msg=f"{method} {named}")
                if "loc" in shift:
                    numpy.testing.assert_equal(getattr(ours, method)(points, *shapes, *shift.values()), got)


def test_broadcasting_and_types():
    found = stats.beta.cdf([[0.25], [0.5]], [1, 2, 3], 1)
    assert found.dtype == numpy.float64
    assert found.tolist() == [[0.25, 0.0625, 0.015625], [0.5, 0.25, 0.125]]
    assert type(stats.norm.cdf(0)) is numpy.float64
    assert stats.norm.cdf(numpy.empty((0, 3))).shape == (0, 3)
    certified = stats.beta.cdf([0.25, 0.5], 2, 1, digits=3)
    assert [str(value) for value in certified] == ["0.0625", "0.250"]
    assert isinstance(stats.binom.logsf(3, 10, 0.3, digits=50), Certified)


def test_a_float_is_its_binary_value_and_other_numbers_are_exact():
    def uniform(x):
        return stats.beta.cdf(x, 1, 1, digits=25)

    assert str(uniform(0.1)) == "0.1000000000000000055511151"
    assert str(uniform(numpy.float32(0.1))) == str(uniform(numpy.array([0.1], "f"))[0]) == "0.1000000014901161193847656"
    assert {str(value) for value in uniform(["0.1", Decimal("0.1"), Fraction(1, 10)])} == {"0.1" + "0" * 24}
    assert stats.binom.pmf([2**53 + 1, 0.5], 2**53 + 1, 1).tolist() == [1, 0]
    assert stats.binom.cdf(numpy.int8(-128), numpy.uint64(2**63), True) == 0


def test_frozen_distributions_and_pickles():
    assert stats.gamma(2, scale=3).isf(0.1) == stats.gamma.isf(0.1, 2, 0, 3)
    assert pickle.loads(pickle.dumps(stats.t.ppf)) is stats.t.ppf
    value = stats.t.ppf(0.1, 3, loc=1, digits=20)
    assert str(pickle.loads(pickle.dumps(value))) == str(value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.gamma.cdf(1, [1, 10**400]), "a is 1e400, outside the limits"),
        (lambda: stats.t.cdf(1, "1e-400"), "df is '1e-400', outside the limits on its size: 5e-324"),
        (lambda: stats.norm.ppf("1e-1001"), "q is .* 1e-1000"),
        (lambda: stats.norm.cdf(Fraction(3**50_000, 3**50_000 + 1)), "x is too long"),
        (lambda: stats.norm.cdf(1j), "x must be a number"),
        (lambda: stats.norm.cdf(0, scale=None), "scale must be a number"),
        (lambda: stats.norm.cdf([[1, 2], [3]]), "x must be a number"),
        (lambda: stats.beta.cdf([1, 2], [1, 2, 3], 1), r"x \(2,\), a \(3,\)"),
        (lambda: stats.beta.cdf(0.5, 1, [1, -0.1], digits=5), "b must be positive and finite, not -0.1"),
        (lambda: stats.binom.ppf(NAN, 3, 0.5, digits=5), "q must be from 0 to 1, not nan"),
        (lambda: stats.norm.cdf(0, digits=0), "digits"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_infinite_parameter_is_invalid():
    assert numpy.isnan([stats.gamma.cdf(1, INF), stats.norm.cdf(0, INF), stats.norm.ppf(0.3, scale=INF)]).all()


def test_an_undecided_value_names_its_arguments():
    # The arcsine distribution has 1/3 below 1/4, which no rule of ours proves.
    with pytest.raises(Undecided, match=r"stats.beta.ppf\(q=1/3, a=0.5, b=0.5, loc=0, scale=1\)"):
        stats.beta.ppf(Fraction(1, 3), 0.5, 0.5, digits=1)


@pytest.mark.parametrize("method", ["pdf", "logpdf", "logcdf", "logsf"])
def test_beta_and_gamma_have_densities_and_log_tails(method):
    assert str(getattr(Beta(2.5, 4), method)(0.3)) == str(getattr(stats.beta, method)("0.3", 2.5, 4, digits=30))
    assert str(getattr(Gamma(2.5, rate=4), method)(3)) == str(getattr(stats.gamma, method)(3, 2.5, 0, 0.25, digits=30))
    assert Gamma(1, rate=4).pdf(0) == 4


def test_a_missing_value_of_pandas_is_nan():
    import pandas

    found = stats.binom.cdf(pandas.Series([0, None], dtype="Int64"), 2, 0.5)
    assert found[0] == 0.25 and math.isnan(found[1])
    assert math.isnan(stats.norm.cdf(0, loc=pandas.NA))
