"""Proves many printed ends right at once, where they are quantiles of a Beta or a Gamma.

An end is right if the tail at each edge of its rounding window lies on the proper side of the level. What the arrays
do not prove is left to Arb.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from verify.certified.arrays.balls import Array, Balls
from verify.certified.arrays.tails import beta_tail, gamma_tail
from verify.certified.distributions import Beta
from verify.certified.errors import InputError
from verify.certified.real import Real
from verify.families.methods.quantiles import Quantile
from verify.tables.matching import side_of
from verify.tables.printed import Printed
from verify.tables.questions import TableEntry

# A tail at the edge of a window is seldom this near the level.
BITS = 30
# Whole numbers below this are doubles.
WHOLE_LIMIT = 2**53


class TailTests(NamedTuple):
    """Arrays of whole numbers; one test is a tuple of them. The tail at the edge, less the level, must have `sign`."""

    is_beta: Array
    upper: Array
    sign: Array
    # A Gamma's second parameter is its rate.
    first_above: Array
    first_below: Array
    second_above: Array
    second_below: Array
    level_above: Array
    level_below: Array
    edge_above: Array
    edge_below: Array


def have_right_ends(entries: Sequence[TableEntry]) -> list[bool]:
    """True where both ends are proved right under the first recipe. False says nothing."""
    found = [_tests_of(entry) for entry in entries]
    numbers = chain.from_iterable(test for own in found for test in own or ())
    tests = np.fromiter(numbers, np.int64).astype(float).reshape(-1, len(TailTests._fields))
    holds = np.full(len(tests), False)
    for is_beta in (True, False):
        if (some := tests[:, 0] == is_beta).any():
            holds[some] = _prove(is_beta, TailTests(*tests[some].T.copy()))
    proved = iter(holds.tolist())
    return [own is not None and sum([next(proved) for _ in own]) == len(own) for own in found]


def _tests_of(entry: TableEntry) -> list[tuple[int, ...]] | None:
    question = entry.question
    if (
        question is None
        or question.measure
        or entry.verdict
        or entry.recipes[0].method.uses_z
        or not question.has_interval
    ):
        return None
    tests = []
    try:
        for printed, truth in zip((question.low, question.high), entry.recipes[0].ends(question), strict=True):
            own = _window_tests(printed, truth, question.scale) if printed else []
            if own is None:
                return None
            tests += own
    except InputError:
        return None
    return tests


def _window_tests(printed: Printed, truth: Real, scale: Fraction) -> list[tuple[int, ...]] | None:
    if not isinstance(truth, Quantile):
        return [] if truth.exact is not None and not side_of(printed, truth, scale) else None
    is_plain = not (printed.relation or printed.scientific) and 0 <= printed.places <= 30 and printed.rough >= 0
    if not is_plain or printed.units is None or not isinstance(truth.tail, Fraction):
        return None
    distribution = truth.distribution
    is_beta = isinstance(distribution, Beta)
    first, second = (
        (distribution.a, distribution.b) if isinstance(distribution, Beta) else (distribution.shape, distribution.rate)
    )
    given = (*first.as_integer_ratio(), *second.as_integer_ratio(), *truth.tail.as_integer_ratio())
    scale_above, scale_below = scale.as_integer_ratio()
    below = 2 * scale_above * 10**printed.places
    if max(*given, (2 * abs(printed.units) + 1) * scale_below, below) >= WHOLE_LIMIT:
        return None
    tests: list[tuple[int, ...]] = []
    for side in (-1, 1):
        above = (2 * printed.units + side) * scale_below
        if (side < 0 and above <= 0) or (side > 0 and is_beta and above >= below):
            continue  # This edge of the window is past that of the support.
        tests.append((is_beta, truth.upper, -side if truth.upper else side, *given, above, below))
    return tests


def _prove(is_beta: bool, tests: TailTests) -> Array:
    with np.errstate(all="ignore"):
        first = Balls(tests.first_above) / Balls(tests.first_below)
        second = Balls(tests.second_above) / Balls(tests.second_below)
        level = Balls(tests.level_above) / Balls(tests.level_below)
        edge, upper = Balls(tests.edge_above) / Balls(tests.edge_below), tests.upper == 1
        if is_beta:
            tail = beta_tail(first, second, edge, 1 - edge, upper, BITS)
        else:
            tail = gamma_tail(first, edge * second, upper, BITS)
        return ((tail - level) * Balls(tests.sign)).is_positive()
