"""Properties of exact and credible intervals, as the library's samples give them."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from proofs.kernel.terms import as_term
from verify.certified import inputs
from verify.certified.errors import InputError, Undecided
from verify.certified.precision import working_precision
from verify.certified.real import Real, compare
from verify.evaluate.gate import fault_at, meets_conditions
from verify.evaluate.rulings import AGREEMENT_BITS, Point, Ruling, Status
from verify.families import Binomial, Ends, NegativeBinomial, Poisson, Sample, Tails, read_tails
from verify.families.sample import Pair
from verify.search.statements import Ranges, StatementProperty, proposed

ZERO, ONE = Fraction(0), Fraction(1)
TAILS = ("alpha1", "alpha2")
# Beside a theorem, the library is asked at one point in this many, since it costs as much again.
CROSS_CHECK_EVERY = 10
ENDS_MEET = "an end of the credible interval is that of the exact one"

Family = type[Binomial | Poisson | NegativeBinomial]
# The variables that a family's constructor takes, in order.
OBSERVED: dict[Family, tuple[str, str]] = {
    Binomial: ("x", "n"),
    Poisson: ("y", "n"),
    NegativeBinomial: ("k", "y"),
}


@dataclass(frozen=True)
class Setting:
    sample: Sample
    prior: Pair
    tails: Tails

    def intervals(self) -> dict[str, Ends]:
        return {
            "exact": self.sample.exact_ends(self.tails),
            "credible": self.sample.credible_ends(self.prior, self.tails),
        }


Test = Callable[[Setting], Ruling]


@dataclass(frozen=True, kw_only=True)
class IntervalProperty(StatementProperty):
    """A `test` of the library's intervals, beside the conclusion of a theorem if there is one."""

    family: Family
    test: Test
    eliminates: bool = False

    @property
    def variables(self) -> tuple[str, ...]:
        return (*sorted(OBSERVED[self.family]), *self.family.prior_names, *TAILS)

    def with_ranges(self, ranges: Ranges) -> Self:
        for name, ends in ranges.items():
            for end in ends:
                if name in TAILS:
                    inputs.probability(end, name)
                elif name in self.integers:
                    inputs.count(math.floor(end), name)
                else:
                    inputs.shape(end, name, zero_allowed=True)
        return super().with_ranges(ranges)

    def _setting(self, point: Point) -> Setting:
        first, second = self.family.prior_names
        sample = self.family(*(point[name] for name in OBSERVED[self.family]))
        return Setting(sample, (point[first], point[second]), read_tails((point["alpha1"], point["alpha2"])))

    def admits(self, point: Point) -> bool:
        try:
            setting = self._setting(point)
            setting.sample.posterior(setting.prior)
        except InputError:
            return False
        return super().admits(point)

    def check(self, point: Point) -> Ruling:
        """The library alone rules where a range makes the conclusion undefined, or its strict ends meet."""
        stated = super().check(point) if self.formal.conclusion.free else Ruling(Status.UNDEFINED)
        if stated.status is Status.HOLDS and hash(sum(point.values())) % CROSS_CHECK_EVERY:
            return stated
        try:
            tested = self.test(self._setting(point))
        except Undecided as error:
            tested = Ruling(Status.UNDECIDED, detail=str(error))
        decides = stated.status is Status.UNDEFINED or tested.status is Status.VIOLATED or tested.detail == ENDS_MEET
        return tested if decides else stated

    def is_refuted_at(self, point: Point) -> bool:
        """A test of the library is its own judge, but the gate still says whether the point is allowed."""
        stated = {name: as_term(point[name]) for name in self.formal.variables}
        if not meets_conditions(self.formal, stated, proposed):
            return False
        if (fault := fault_at(self.formal, stated, proposed)) and fault.refutes:
            return True
        with suppress(InputError, Undecided):
            return self.test(self._setting(point)).status is Status.VIOLATED
        return False

    def command(self, point: Point) -> str:
        text = self.written(point)
        observed = " ".join(text[name] for name in OBSERVED[self.family])
        prior = ",".join(text[name] for name in self.family.prior_names)
        return (
            f"verify interval {self.family.name} {observed} --prior {prior} --tails {text['alpha1']},{text['alpha2']}"
        )


def _first_failure(failures: Iterable[str], otherwise: Ruling) -> Ruling:
    return next((Ruling(Status.VIOLATED, detail=failure) for failure in failures), otherwise)


def _positions_are(setting: Setting, low: set[str], high: set[str]) -> Ruling:
    found = setting.sample.containment(setting.prior, alpha=setting.tails)
    failures = (
        f"the credible interval's {side} end is {position}{' to' * (position == 'equal')} the exact interval's"
        for side, position, allowed in (("lower", found.low, low), ("upper", found.high, high))
        if position not in allowed
    )
    return _first_failure(
        failures, Ruling(Status.HOLDS, found.closeness, ENDS_MEET * ("equal" in (found.low, found.high)))
    )


def contained(setting: Setting) -> Ruling:
    return _positions_are(setting, {"inside", "equal"}, {"inside", "equal"})


def _equal_only_for(setting: Setting, low_prior: Pair, high_prior: Pair) -> Ruling:
    low, high = (
        {"equal" if setting.prior == prior or tail == 0 else "inside"}
        for prior, tail in zip((low_prior, high_prior), setting.tails, strict=True)
    )
    return _positions_are(setting, low, high)


def binomial_equality(setting: Setting) -> Ruling:
    return _equal_only_for(setting, (ZERO, ONE), (ONE, ZERO))


def poisson_equality(setting: Setting) -> Ruling:
    return _equal_only_for(setting, (ZERO, ZERO), (ONE, ZERO))


def _mirrors(end: Real, image: Real) -> Status:
    """Whether end = 1 - image, looking from both sides since either may be the small one."""
    bits = 2 * AGREEMENT_BITS
    with working_precision(bits):
        pairs = [(end.ball(bits), image.complement(bits)), (end.complement(bits), image.ball(bits))]
        if not all(left.overlaps(right) for left, right in pairs):
            return Status.VIOLATED
        close = all(abs(left - right) * 2**AGREEMENT_BITS <= abs(left) for left, right in pairs)
        return Status.AGREES if close else Status.UNDECIDED


def symmetric(setting: Setting) -> Ruling:
    successes, trials = setting.sample.observed
    r, s = setting.prior
    mirrored = Setting(Binomial(trials - successes, trials), (s, r), Tails(*reversed(setting.tails))).intervals()
    for kind, ends in setting.intervals().items():
        for end, image in zip(ends, reversed(mirrored[kind]), strict=True):
            status = _mirrors(end, image)
            if status is not Status.AGREES:
                return Ruling(status, detail=f"the {kind} interval was not shown to mirror that of the failures")
    return Ruling(Status.AGREES)


def _ends_move(setting: Setting, other: Setting, directions: tuple[int, int], change: str) -> Ruling:
    """Whether each end moves strictly in its direction, unless it is at the edge of the support and stays there."""
    moved = other.intervals()
    failures = (
        f"the {kind} interval's {side} end does not move {'up' if direction > 0 else 'down'} when {change}"
        for kind, ends in setting.intervals().items()
        for side, end, later, direction, edge in zip(
            ("lower", "upper"), ends, moved[kind], directions, setting.sample.support, strict=True
        )
        if compare(later, end) != direction and not later == end == edge
    )
    return _first_failure(failures, Ruling(Status.HOLDS))


def monotone(setting: Setting) -> Ruling:
    seen, size = setting.sample.observed
    if isinstance(setting.sample, Poisson):
        return _ends_move(setting, replace(setting, sample=Poisson(seen + 1, size)), (1, 1), "the count grows")
    if seen == size:
        return _ends_move(
            setting, replace(setting, sample=Binomial(seen - 1, size)), (-1, -1), "a success becomes a failure"
        )
    return _ends_move(setting, replace(setting, sample=Binomial(seen + 1, size)), (1, 1), "a failure becomes a success")


def nested(setting: Setting) -> Ruling:
    thinner = Tails(*(tail * Fraction(99, 100) if isinstance(tail, Fraction) else tail for tail in setting.tails))
    return _ends_move(setting, replace(setting, tails=thinner), (-1, 1), "the tails shrink by 1%")
