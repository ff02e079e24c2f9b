"""Each distribution has the same four functions in a claim as in scipy, at sizes beyond the model's reach."""

from fractions import Fraction
from math import comb

import pytest
import scipy.stats

import verify
from verify import stats

PARAMETERS = {
    "beta": (250.5, 31), "gamma": (77.5,), "norm": (), "chi2": (41,), "t": (7.5,), "f": (3, 250),
    "binom": (10**6, 0.25), "poisson": (1234.5,), "nbinom": (12.5, 0.03125), "hypergeom": (50_000, 7000, 900),
}  # fmt: skip


@pytest.mark.parametrize("name", sorted(set(stats.__all__) - {"worst_case"}))
def test_the_names_and_the_order_are_scipys(name):
    law = getattr(scipy.stats, name)(*PARAMETERS[name])
    point, density = float(law.ppf(0.875)), "pmf" if hasattr(law.dist, "pmf") else "pdf"
    for kind, first in (("ppf", 0.875), ("cdf", point), ("sf", point), (density, point)):
        value = verify.value_of(f"{name}_{kind}({', '.join(map(str, (first, *PARAMETERS[name])))})", 12)
        assert float(value) == pytest.approx(getattr(law, kind)(first), rel=1e-9), kind


def test_a_far_hypergeometric_tail_keeps_its_digits():
    exact = Fraction(sum(comb(300, k) * comb(700, 200 - k) for k in range(171, 201)), comb(1000, 200))
    assert abs(Fraction(str(verify.value_of("hypergeom_sf(170.5, 1000, 300, 200)", 30))) / exact - 1) < 1e-28


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("binom_ppf(1/2, 1, 1/2)", 0),
        ("binom_ppf(binom_cdf(3, 10, 0.3), 10, 0.3)", 3),
        ("binom_ppf(binom_cdf(3, 10, 0.3) + 1e-60, 10, 0.3)", 4),
        ("binom_ppf(0.3, 5, 1)", 5),
        ("poisson_ppf(exp(-2) + 1e-40, 2)", 1),
        ("poisson_ppf(0.5, 0)", 0),
        ("hypergeom_ppf(0.5, 1000, 500, 501)", 250),
    ],
)
def test_a_quantile_at_a_step(text, count):
    assert verify.value_of(text, 5) == count
