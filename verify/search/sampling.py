"""Seeded runs of Hypothesis, which generates examples, targets the smallest margin and shrinks a counterexample.

Hypothesis mixes into its draws the constants of whichever local modules are loaded, so that a seed alone would not
repeat a run. It collects no integer of fewer than three digits, and so every choice here lies between -99 and 99.
"""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample

from verify.evaluate.rulings import Point, Status
from verify.search.domains import ANCHORS, length, place
from verify.search.round_numbers import DECADES, LEADING_DIGITS, ROUND, SIDES, Choice
from verify.search.statements import StatementProperty, Trial

Example = TypeVar("Example")

MOST_PLANS = 100  # so that the choice of one stays under 100
MOST_CHECKS_IN_SHRINKING = 1000
# True claims become tight at the extremes, which drawing reaches unaided. So only the margins of points that take no
# more bits than this to write are targeted: there, a narrow margin is the sign of a dip.
TARGETED_BITS = 24

_home = threading.RLock()


class Reach(NamedTuple):
    """How many decades a distance may go below and above the size of its anchor, and how many digits it may have."""

    nearer: int
    farther: int
    digits: int


# A point draws one of these for all its variables. Were each to draw its own, few points would be everyday ones.
REACHES = (
    Reach(0, 0, digits=1),
    Reach(1, 1, digits=1),
    Reach(1, 0, digits=4),
    Reach(3, 2, digits=1),
    Reach(2, 1, digits=4),
    Reach(3, 4, digits=2),
    Reach(8, 6, digits=4),
    Reach(20, 12, digits=4),
    Reach(300, 100, digits=2),
)


def choices(reach: Reach) -> st.SearchStrategy[tuple[int, ...]]:
    """The fields of a Choice."""
    return st.tuples(
        st.integers(0, len(SIDES) - 1),
        st.integers(0, ANCHORS - 1),
        st.integers(-DECADES.index(reach.nearer), DECADES.index(reach.farther)),
        st.integers(0, len(ROUND if reach.digits == 1 else LEADING_DIGITS) - 1),
        *[st.integers(0, 99)] * (reach.digits > 2),
    )


def points(subject: StatementProperty) -> st.SearchStrategy[Point | None]:
    """Points that meet the conditions, and None where a draw missed them."""

    def admitted(drawn: Sequence[tuple[int, Sequence[Sequence[int]]]]) -> Point | None:
        ((index, chosen),) = drawn
        point = place(plans[index], (Choice(*fields) for fields in chosen))
        return point if point is not None and subject.admits(point) else None

    plans = subject.plans[:MOST_PLANS]
    chosen = st.one_of([st.tuples(*[choices(reach)] * len(plans[0])) for reach in REACHES])
    # Outside a unique list, five examples in six would be the last one again with one choice copied over another.
    alone = st.lists(st.tuples(st.integers(0, len(plans) - 1), chosen), min_size=1, max_size=1, unique_by=id)
    return alone.map(admitted)


def find(
    strategy: st.SearchStrategy[Example], wanted: Callable[[Example], bool], seed: str, calls: int, shrink: bool = False
) -> Example | None:
    """`hypothesis.find`, but the same for the same seed whatever the loaded profile, and leaving no files."""
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=calls,
        phases=[Phase.generate, Phase.target, *[Phase.shrink] * shrink],
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    with _home, suppress(NoSuchExample):
        set_hypothesis_home_dir(os.devnull)  # It does without a cache that it cannot write.
        try:
            return hypothesis.find(strategy, wanted, settings=settings, random=Random(seed))
        finally:
            set_hypothesis_home_dir(None)  # its default, or HYPOTHESIS_STORAGE_DIRECTORY
    return None


@dataclass(frozen=True)
class Batch:
    """One run, which ends at a violation or once it has `size` distinct examples."""

    seed: str
    size: int
    trials: list[Trial]


def _key(point: Point) -> frozenset[tuple[str, Fraction]]:
    return frozenset(point.items())


def _run(subject: StatementProperty, batch: Batch, shrink: Status | None) -> Trial | None:
    """Adds to the batch's trials. Gives the simplest one of the status to `shrink`, or else the last."""
    known = {_key(trial[0]): trial for trial in batch.trials}
    targeted = set()
    left, last = MOST_CHECKS_IN_SHRINKING if shrink else batch.size, None

    def wanted(point: Point | None) -> bool:
        nonlocal left, last
        if point is None:
            return False
        if (key := _key(point)) not in known:
            if not left:
                return False
            last = known[key] = point, subject.check(point)
            batch.trials.append(last)
            left -= bool(shrink) or last[1].status is not Status.OUT_OF_REACH
        ruling = known[key][1]
        # A point scores only once, or Hypothesis would wander among all the choices that give it.
        if ruling.margin is not None and key not in targeted and length(point) <= TARGETED_BITS:
            targeted.add(key)
            hypothesis.target(-ruling.margin)
        if shrink:
            return ruling.status is shrink
        return ruling.status is Status.VIOLATED or (not left and known[key] is last)

    # Hypothesis turns to targeting halfway through its calls, some of which bring no new example.
    found = find(points(subject), wanted, batch.seed, calls=2 * batch.size, shrink=bool(shrink))
    return None if found is None else known[_key(found)]


def run_batch(subject: StatementProperty, size: int, seed: int, index: int) -> Batch:
    batch = Batch(f"{seed}/{index}", size, [])
    _run(subject, batch, shrink=None)
    return batch


def shrunk(subject: StatementProperty, batch: Batch, status: Status) -> Trial:
    """The batch is run again as far as its first trial of this status, which Hypothesis then shrinks."""
    first = next(trial for trial in batch.trials if trial[1].status is status)
    return _run(subject, Batch(batch.seed, batch.size, list(batch.trials)), status) or first
