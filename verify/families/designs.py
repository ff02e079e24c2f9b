"""The smallest single-arm trials that tell a response rate p1 from p0: in one stage, and Simon's in two.

Doubles rule out most two-stage designs, under the error bound of docs/method.md. Exact fractions decide the rest.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import numpy as np
from gmpy2 import comb, mpz

from verify.certified import inputs
from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import Number, shown
from verify.certified.real import Exact, Real, compare
from verify.certified.value import Certified, certify
from verify.distributions.discrete import BinomialCounts, first_where
from verify.families.tails import read_share
from verify.workers.limits import DEFAULT_TIMEOUT, time_limit

# The two-stage search holds tables of this many rows and columns, and its time grows as the cube.
MAX_SIZE = 2000
# A probability in doubles bears at most 8 roundings for each patient: 8 * MAX_SIZE * 2**-53 is 1.8e-12.
MARGIN = 1 + 1e-11
# Covers every product that underflows.
TINY = 1e-290
# Far above TINY, below which doubles would rule out no design.
LEAST_ALPHA = Fraction(1, 10**200)

Step = TypeVar("Step")


class SingleStage(NamedTuple):
    """Success is more than `r` responses among `n` patients."""

    n: int
    r: int
    alpha: Certified
    power: Certified


class TwoStage(NamedTuple):
    """The trial stops with `r1` responses or fewer among the first `n1`. Success is more than `r` among all `n`."""

    r1: int
    n1: int
    r: int
    n: int
    alpha: Certified
    power: Certified
    # Both are at p0.
    expected_size: Certified
    early_stop: Certified


class Designs(NamedTuple):
    """No two-stage design of up to `searched_to` patients is better; nor one of any size, if `complete`.

    `optimal` and `minimax` are None if there is no design of up to that size.
    """

    single: SingleStage
    optimal: TwoStage | None
    minimax: TwoStage | None
    searched_to: int
    complete: bool


@dataclass(frozen=True)
class _Aims:
    p0: Fraction
    p1: Fraction
    alpha: Fraction
    power: Fraction


class _Plan(NamedTuple):
    """A two-stage design, which sorts before a worse one. Of two that differ only in r, the larger r has less alpha."""

    expected_size: Fraction
    n: int
    n1: int
    r1: int
    negated_r: int


def design(
    p0: Number,
    p1: Number,
    *,
    alpha: Number = "0.05",
    power: Number = "0.8",
    max_size: Number = MAX_SIZE,
    digits: int = 30,
    timeout: Number = DEFAULT_TIMEOUT,
) -> Designs:
    """The best designs that succeed with probability at most `alpha` at p0, and at least `power` at p1.

    The optimal design has the least expected size at p0. The minimax one has the least n, and then that.
    """
    aims = _Aims(*map(read_share, (p0, p1, alpha, power), ("p0", "p1", "alpha", "power")))
    if not 0 < aims.p0 < aims.p1 < 1:
        raise InputError(f"p0 is {shown(aims.p0)} and p1 is {shown(aims.p1)}; a design needs 0 < p0 < p1 < 1")
    if not 0 < aims.alpha < aims.power < 1:
        given = f"alpha is {shown(aims.alpha)} and power is {shown(aims.power)}"
        raise InputError(f"{given}; a design needs 0 < alpha < power < 1, such as 0.05 and 0.8")
    if aims.alpha < LEAST_ALPHA:
        raise InputError(f"alpha is {shown(aims.alpha)}; the limit for a design is {shown(LEAST_ALPHA)}")
    if not 2 <= (most := inputs.count(max_size, "the largest size")) <= MAX_SIZE:
        raise InputError(f"the largest size is {most}; two stages are searched for 2 to {MAX_SIZE:,} patients")
    digits, deadline = inputs.digit_count(digits), monotonic() + float(time_limit(timeout))
    least = _least_size(aims)
    single = _single_stage(aims, least, digits, deadline)
    search, improvements = _Search(aims, deadline), []
    searched_to = min(max(least - 1, 1), most)
    with suppress(TimeoutError):  # A size that was only begun does not count.
        while searched_to < most and not search.is_complete:
            improvements += search.improve(searched_to + 1)
            searched_to += 1
    if not improvements:
        return Designs(single, None, None, searched_to, False)
    optimal, minimax = (_two_stage(aims, improvements[place], digits) for place in (-1, 0))
    return Designs(single, optimal, minimax, searched_to, search.is_complete)


def _above(n: int, r: int, p: Fraction) -> Real:
    return BinomialCounts(n, p).tail(Fraction(r), upper=True)


def _critical(aims: _Aims, n: int) -> int:
    """The least r that keeps alpha."""
    r = BinomialCounts(n, aims.p0).quantile(aims.alpha, upper=True).exact
    assert r is not None
    return int(r)


def _least_size(aims: _Aims) -> int:
    """No design is smaller, as Neyman and Pearson's randomised test is the most powerful, and gains with n."""

    def is_enough(n: int) -> bool:
        r = _critical(aims, n)
        at_p0, at_p1 = (BinomialCounts(n, p).density(Fraction(r)) for p in (aims.p0, aims.p1))
        best = _above(n, r, aims.p1) + (aims.alpha - _above(n, r, aims.p0)) * at_p1 / at_p0
        return compare(best, Exact(aims.power)) >= 0

    if (least := first_where(is_enough, 1, 1, inputs.MAX_COUNT)) == inputs.MAX_COUNT:
        raise InputError("p0 and p1 are so close that a design needs 1e18 patients or more")
    return least


def _single_stage(aims: _Aims, n: int, digits: int, deadline: float) -> SingleStage:
    """The critical count never falls as n grows, so the next size to try is the first with power at this count."""
    while monotonic() < deadline:
        r = _critical(aims, n)

        def has_power(size: int, r: int = r) -> bool:
            return compare(_above(size, r, aims.p1), Exact(aims.power)) >= 0

        if has_power(n):
            return SingleStage(n, r, *(certify(_above(n, r, p), digits) for p in (aims.p0, aims.p1)))
        n = first_where(has_power, n + 1, n + 1)
    raise Undecided(f"the time ran out; no design in one stage has fewer than {n:,} patients")


class _Search:
    """Takes each size n in turn. Arrays have a row for each n1 and a column for each r1."""

    def __init__(self, aims: _Aims, deadline: float) -> None:
        self.aims, self.deadline, self.is_complete = aims, deadline, False
        self.best: _Plan | None = None
        self.tables: list[tuple[Any, Any]] = []

    def improve(self, n: int) -> list[_Plan]:
        """The best design of this size, if it is better than every smaller one."""
        if not self.tables or len(self.tables[0][0]) <= n:
            self.tables = [_tables(p, min(3 * n // 2, MAX_SIZE)) for p in (self.aims.p0, self.aims.p1)]
        before = self.best
        for rough_size, n1, r1, r in self._in_time(sorted(self._contenders(n))):
            if self.best and rough_size > self.best.expected_size * MARGIN:
                break
            plan = _Plan(n1 + (n - n1) * _success(self.aims.p0, r1, n1, r1, n1), n, n1, r1, -r)
            if (not self.best or plan < self.best) and _meets(self.aims, r1, n1, r, n):
                self.best = plan
        return [self.best] if self.best and self.best is not before else []

    def _in_time(self, steps: Iterable[Step]) -> Iterator[Step]:
        """One size can take hours, if the power is so close to 1 that doubles rule out little."""
        for step in steps:
            if monotonic() > self.deadline:
                raise TimeoutError
            yield step

    def _contenders(self, n: int) -> Iterator[tuple[float, int, int, int]]:
        """The designs of size n that doubles cannot rule out, each as its expected size and then its parameters."""
        alpha, power = float(self.aims.alpha), float(self.aims.power)
        (_, goes_on), (_, goes_on_at_p1) = self.tables
        counts = np.arange(n)
        sizes = counts[:, None] + (n - counts[:, None]) * goes_on[:n, :n]
        is_open = (counts < counts[:, None]) & (goes_on_at_p1[:n, :n] * MARGIN + TINY >= power)
        if self.best:
            is_open &= sizes <= float(self.best.expected_size) * MARGIN
            # An expected size grows with n, and is at least n1.
            self.is_complete = not is_open.any()
        # A first stage only takes power away, so r is at most what one stage would allow.
        for r in self._in_time(range(np.count_nonzero(goes_on_at_p1[n] * MARGIN + TINY >= power))[::-1]):
            is_open[:, r + 1 :] = False
            if not (rows := np.flatnonzero(is_open.any(axis=1))).size:
                return
            at_p0, at_p1 = (_successes(*table, rows, r, n) for table in self.tables)
            left = is_open[rows, : r + 1] & (at_p0 <= alpha * MARGIN + TINY)
            for row, r1 in np.argwhere(left & (at_p1 * MARGIN + TINY >= power)).tolist():
                yield float(sizes[rows[row], r1]), int(rows[row]), r1, r
            # A smaller r has a larger alpha, and is of use only for want of power.
            is_open[rows, : r + 1] = left & (at_p1 <= power * MARGIN + TINY)


def _tables(p: Fraction, most: int) -> tuple[Any, Any]:
    """The probabilities of just x responses and of more than x, in a row for each number of patients."""
    masses, chance, rest = np.zeros((most + 1, most + 2)), float(p), float(1 - p)
    masses[0, 0] = 1
    for size in range(most):
        masses[size + 1] = masses[size] * rest
        masses[size + 1, 1:] += masses[size, :-1] * chance
    return masses, np.cumsum(masses[:, :0:-1], axis=1)[:, ::-1]


def _successes(masses: Any, above: Any, rows: Any, r: int, n: int) -> Any:
    """The probability of success, for these n1 and each r1 up to r. It is summed over the first stage, downwards."""
    terms = np.hstack([above[rows, r : r + 1], masses[rows, r:0:-1] * above[n - rows, :r]])
    return np.cumsum(terms, axis=1)[:, ::-1]


@lru_cache(maxsize=16)
def _ways(p: Fraction, n: int) -> list[Any]:
    """The probability of each count, times the denominator of p to the power n."""
    above, below = map(mpz, p.as_integer_ratio())
    return [comb(n, x) * above**x * (below - above) ** (n - x) for x in range(n + 1)]


def _success(p: Fraction, r1: int, n1: int, r: int, n: int) -> Fraction:
    at_least = [*list(accumulate(reversed(_ways(p, n - n1))))[::-1], 0]
    ways = sum(_ways(p, n1)[x] * at_least[min(max(r + 1 - x, 0), n - n1 + 1)] for x in range(r1 + 1, n1 + 1))
    return Fraction(int(ways), p.denominator**n)


def _meets(aims: _Aims, *stages: int) -> bool:
    return _success(aims.p0, *stages) <= aims.alpha and _success(aims.p1, *stages) >= aims.power


def _two_stage(aims: _Aims, plan: _Plan, digits: int) -> TwoStage:
    stages = plan.r1, plan.n1, -plan.negated_r, plan.n
    early_stop = (plan.n - plan.expected_size) / (plan.n - plan.n1)
    values = _success(aims.p0, *stages), _success(aims.p1, *stages), plan.expected_size, early_stop
    return TwoStage(*stages, *(certify(Exact(value), digits) for value in values))
