"""How much of the work a run does. Plain `pytest` takes a fixed share of each long list, and `-m thorough` the rest."""

import pytest
from hypothesis import settings


def is_long_run():
    return settings().max_examples > 1000


def one_in(stride, cases):
    """Every case as a parameter set, with all but one in each `stride` marked as thorough."""
    return [
        pytest.param(
            *(case if type(case) is tuple else (case,)), marks=[pytest.mark.thorough] if place % stride else []
        )
        for place, case in enumerate(cases)
    ]
