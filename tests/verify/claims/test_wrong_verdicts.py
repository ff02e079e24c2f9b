"""The hunt for wrong verdicts, on the same random claims in every run."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from proofs.claims import parse
from tests.benchmarks.wrong_verdicts import check, trial
from verify.search.results import ClaimResult

CLAIMS_PER_SEED = 25


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(4))
def test_mpmath_contradicts_no_verdict(seed):
    # Each claim has its own generator, so that one which runs out of time does not change the next.
    trials = [trial(Random(f"{seed}/{place}"), timeout=3) for place in range(CLAIMS_PER_SEED)]
    assert [suspect for _, _, suspect in trials if suspect] == []
    checked = Counter(verdict for verdict, is_checked, _ in trials if is_checked)
    assert checked["proved"] and checked["refuted"], checked


def test_the_hunt_sees_a_wrong_verdict_of_either_kind():
    false = ClaimResult("", (), (), "proved", formal=parse("x**2 > x", "x > 0"))
    assert check(Random(0), false)[0] is False
    assert check(Random(0), replace(false, verdict="refuted", witness={"x": "2"}))[0] is False
    assert check(Random(0), replace(false, verdict="refuted", witness={"x": "1/2"}))[0] is True
