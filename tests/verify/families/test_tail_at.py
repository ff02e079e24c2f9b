"""A tail at a point that is only enclosed holds the tails at both ends of that ball."""

from dataclasses import dataclass
from fractions import Fraction

import pytest
from flint import arb

from verify import Beta, Gamma
from verify.certified.precision import bounds
from verify.certified.real import Real
from verify.families.methods.quantiles import tail_at


@dataclass(frozen=True)
class Blurred(Real):
    enclosure: arb

    def ball(self, bits):
        return self.enclosure


@pytest.mark.parametrize(
    "distribution", [Beta(40, 3), Beta("0.01", 90), Beta(1, 1), Gamma(50, rate=9), Gamma(1, rate=900)]
)
@pytest.mark.parametrize("upper", [False, True])
def test_it_holds_both_ends_even_where_the_slope_reaches_its_bound(distribution, upper, monkeypatch):
    # With the tail itself far tighter than was asked, only the allowance for the slope can hold them.
    recipe = type(distribution.tail(Fraction(1, 3)))
    monkeypatch.setattr(recipe, "ball", lambda tail, _, tight=recipe.ball: tight(tail, 200))
    for middle in 2.0**-30, 0.3, 1 - 2.0**-30:
        for radius in 2.0**-62, 2.0**-42, 2.0**-29:
            point = arb(middle, radius)
            found = tail_at(distribution, Blurred(point), upper).ball(20)
            assert all(found.overlaps(distribution.tail(end, upper).ball(200)) for end in bounds(point))
            assert radius > 2.0**-62 or found.rel_accuracy_bits() >= 18
