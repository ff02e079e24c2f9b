from fractions import Fraction

import pytest

from proofs.bounds import bounds_on
from proofs.claims import parse
from tests.proofs import model


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("0 < x <= y", [("<", 0), (">=", 3)]),
        ("2*x + 1 == y", [(">=", 1), ("<=", 1)]),
        ("y*(1 - x) < 1", [("<", Fraction(2, 3))]),
        ("x*x < 1, exp(x) > y, x != 1, y > 0, x < 1 or x > 2", []),
    ],
)
def test_each_bound_is_read_with_its_side(given, expected):
    found = []
    for bound in bounds_on("x", parse("x > y", given).conditions):
        slope, root = (model.value(term, {"y": 3}) for term in (bound.slope, bound.root))
        found.append(((">" if slope > 0 else "<") + "=" * (not bound.strict), float(root)))
    assert found == [(sign, float(root)) for sign, root in expected]
