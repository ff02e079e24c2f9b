"""A method's intervals at every count, and the pieces into which their ends cut a range of the parameter.

The counts whose interval holds a value form runs, and one run if both ends rise with the count. The coverage is the sum
of their probabilities, and the runs change only where the value passes the end of some interval.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from verify.certified.arithmetic import Remembered
from verify.certified.distributions import Beta, Gamma
from verify.certified.errors import InputError
from verify.certified.levels import rough_log
from verify.certified.real import INFINITY, ONE, ZERO, Exact, Real, compare
from verify.families.discrete import Poisson
from verify.families.methods.catalog import Credible, HighestDensity, Method
from verify.families.methods.quantiles import tail_at
from verify.families.observation import BinomialCounts, Observation, Pair
from verify.families.results import Ends
from verify.families.tails import Tails

# The lowest coverage visits both ends of every count's interval, as does any coverage if they may not rise with it.
MAX_TRIALS = 10_000
# Bits that suffice to order nearly all ends, and nearly all candidates for the lowest coverage.
SCREENING_BITS = 64


@dataclass(frozen=True)
class Procedure:
    """A method at a level, for the proportion in so many trials; or with no trials, for Poisson means in a range."""

    method: Method
    tails: Tails
    trials: int | None
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)
    _ends: dict[int, Ends] = field(default_factory=dict, compare=False, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Procedure, (self.method, self.tails, self.trials, self.low, self.high)

    def sample(self, count: int) -> Observation:
        return Poisson(count) if self.trials is None else BinomialCounts(count, self.trials)

    def ends(self, count: int) -> Ends:
        if count not in self._ends:
            ends = self.method.ends(self.sample(count), self.tails)
            self._ends[count] = Ends(
                *(end if end is INFINITY or type(end) is Exact else Remembered(end) for end in ends)
            )
        return self._ends[count]

    @property
    def prior(self) -> Pair:
        """The method's Gamma prior, or zeros."""
        return Poisson.read_prior(
            self.method.prior if isinstance(self.method, Credible | HighestDensity) else "haldane"
        )

    @property
    def first_regular(self) -> int:
        """From this Poisson count x on, an end with a tail lies between x / (2 (1 + beta)) and 2 (x + theta).

        docs/method.md shows this for each method.
        """
        smaller = (min(tail, 1 - tail) if isinstance(tail, Fraction) else tail for tail in self.tails if tail)
        return 56 + ceil(-16 * min(map(rough_log, smaller), default=0))

    @property
    def last_count(self) -> int:
        """No later count has an end in the range."""
        if self.trials is not None:
            return self.trials
        return max(self.first_regular, ceil(2 * (1 + self.prior[1]) * self.high))

    def counts(self, purpose: str) -> range:
        if self.last_count > MAX_TRIALS:
            if self.trials is None:
                raise InputError(
                    f"{purpose} is computed for up to {MAX_TRIALS:,} counts, and these means and tails need more"
                )
            raise InputError(f"trials is {self.trials}; {purpose} is computed for up to {MAX_TRIALS:,} trials")
        return range(self.last_count + 1)

    def changes_beyond(self) -> set[int]:
        """With no lower tail, the interval of every later count holds the whole range."""
        return {self.last_count + 1} if self.trials is None and not self.tails.low else set()

    def runs(self, changes: Iterable[int]) -> list[Run]:
        """The runs that these counts delimit. `changes` has each x for which just one of x - 1 and x is in a run."""
        edges = sorted(changes)
        return [Run(self.trials, first, after and after - 1) for first, after in zip_longest(edges[::2], edges[1::2])]


@dataclass(frozen=True)
class Run:
    """The counts from `first` to `last`, of so many trials. Poisson counts have no trials, and may have no last."""

    trials: int | None
    first: int
    last: int | None

    def probability(self, p: Real) -> Real:
        return self._at_least(self.first, p) - (ZERO if self.last is None else self._at_least(self.last + 1, p))

    def _at_least(self, count: int, p: Real) -> Real:
        if not count:
            return ONE
        if self.trials is None:
            return tail_at(Gamma.unchecked(count), p)
        return ZERO if count > self.trials else tail_at(Beta.unchecked(count, self.trials - count + 1), p)


def probability(runs: Iterable[Run], p: Real) -> Real:
    return sum((run.probability(p) for run in runs), ZERO)


@dataclass(frozen=True)
class Piece:
    """A stretch of values, all held by the intervals of the same counts."""

    start: Real
    stop: Real
    runs: list[Run]
    # Whether the coverage may jump down at the start, and up at the stop.
    drops: bool
    rises: bool


class Stretch(NamedTuple):
    """A part of the range. Only these counts may have an end in it; `changes` gives the runs of the others."""

    low: Fraction
    high: Fraction
    counts: Sequence[int]
    changes: frozenset[int] = frozenset()


class _Cut:
    """A value in the range, ordered by its ball where that is enough."""

    __slots__ = ("ball", "count", "real", "upper")

    def __init__(self, real: Real, count: int = 0, upper: bool = False) -> None:
        self.real, self.ball, self.count, self.upper = real, real.ball(SCREENING_BITS), count, upper

    def __lt__(self, other: _Cut) -> bool:
        return bool(self.ball < other.ball or (not self.ball > other.ball and compare(self.real, other.real) < 0))


def pieces(procedure: Procedure, stretch: Stretch | None = None) -> Iterator[Piece]:
    """Cut the range, or a stretch of it, at the ends of every interval, from left to right."""
    low, high, counts, held = stretch or Stretch(procedure.low, procedure.high, procedure.counts("the lowest coverage"))
    start, top = _Cut(Exact(low)), _Cut(Exact(high))
    cuts = [_Cut(end, x, bool(upper)) for x in counts for upper, end in enumerate(procedure.ends(x))]
    # Doubles put nearly all in order, which leaves about one proved comparison each.
    cuts.sort(key=lambda cut: float(cut.ball))
    groups: list[list[_Cut]] = []
    for cut in sorted(cut for cut in cuts if cut < top):
        if not groups or groups[-1][0] < cut:
            groups.append([])
        groups[-1].append(cut)
    changes, drops = procedure.changes_beyond() ^ held, True
    for equal in groups:
        if start < equal[0]:
            are_upper = [cut.upper for cut in equal]
            yield Piece(start.real, equal[0].real, procedure.runs(changes), drops, not all(are_upper))
            start, drops = equal[0], any(are_upper)
        for cut in equal:
            changes ^= {cut.count, cut.count + 1}
    yield Piece(start.real, top.real, procedure.runs(changes), drops, True)
