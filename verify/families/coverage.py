"""Exact coverage: the probability that an interval holds the true proportion, or the true Poisson mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from heapq import nsmallest
from itertools import accumulate
from math import comb, perm, sqrt
from operator import mul
from typing import NamedTuple

from flint import arb, arb_poly

from verify.certified import inputs
from verify.certified.arithmetic import Defined, Least, Remembered, minimum
from verify.certified.errors import InputError
from verify.certified.inputs import Number
from verify.certified.levels import Sigma
from verify.certified.polynomials import sign_changes
from verify.certified.precision import bits_for, working_precision
from verify.certified.real import ZERO, Exact, Real, compare
from verify.certified.value import Certified, certify
from verify.distributions.discrete import first_where
from verify.families.discrete import Binomial, Poisson
from verify.families.methods.catalog import Credible, Method
from verify.families.methods.names import method_called
from verify.families.methods.quantiles import point_bounds
from verify.families.observation import Prior
from verify.families.pieces import SCREENING_BITS, Piece, Procedure, Run, pieces, probability
from verify.families.tails import Alpha, read_tails

# A floor leaves out the counts beyond this many standard deviations, and as many counts again.
FLOOR_DEVIATIONS = 10
CEILING_TRIES = 3
# Candidates that agree to this many digits, and to all that are asked for, count as equally low.
TIE_DIGITS = 30


class WorstCase(NamedTuple):
    """The infimum of the coverage, and the smallest value beside which it is approached."""

    lowest: Certified
    where: Certified


def coverage(
    trials: Number,
    p: Number,
    *,
    method: str | None = None,
    prior: Prior | None = None,
    pinned: bool = False,
    alpha: Alpha | None = None,
    level: Number | Sigma | None = None,
    digits: int = 30,
) -> Certified:
    """The probability that the interval holds p: the exact interval, or a method's, or a prior's credible one."""
    n, point = Binomial(0, trials).trials, inputs.probability(p, "p")
    procedure = Procedure(choose_method(n, method, prior, pinned), read_tails(alpha, level), n)
    return certify(coverage_at(procedure, point), inputs.digit_count(digits))


def coverage_at(procedure: Procedure, point: Fraction) -> Real:
    def side(x: int, upper: bool) -> int:
        return procedure.method.ends(procedure.sample(x), procedure.tails)[upper].side(point)

    changes = procedure.changes_beyond()
    if procedure.method.is_monotone:
        guess, stop = int(point * (procedure.trials or 1)), procedure.last_count + 1
        first = first_where(lambda x: side(x, True) >= 0, guess, 0, stop)
        changes ^= {first} ^ {first_where(lambda x: side(x, False) > 0, guess, first, stop)}
    else:
        for x in procedure.counts(f"the coverage of {procedure.method.name}"):
            if side(x, False) <= 0 <= side(x, True):
                changes ^= {x, x + 1}
    return probability(procedure.runs(changes), Exact(point))


def lowest_coverage(
    trials: Number,
    *,
    method: str | None = None,
    prior: Prior | None = None,
    pinned: bool = False,
    alpha: Alpha | None = None,
    level: Number | Sigma | None = None,
    digits: int = 30,
) -> Certified:
    """The infimum of the coverage over 0 < p < 1."""
    n = Binomial(0, trials).trials
    return worst_case(Procedure(choose_method(n, method, prior, pinned), read_tails(alpha, level), n), digits).lowest


def worst_case(procedure: Procedure, digits: int) -> WorstCase:
    digits = inputs.digit_count(digits)
    candidates, floor_of = [], _floors(procedure)
    for runs, point in _candidates(procedure):
        if not runs or (point == ZERO and runs[0].first > 0):
            return WorstCase(certify(ZERO, digits), certify(point, digits))
        floor = floor_of(runs, point.ball(SCREENING_BITS))
        candidates.append((floor, runs, point.real if isinstance(point, Remembered) else point))
    # Next to 1 a floor may fail and be 0, so the ceiling is taken from the lowest few.
    likeliest = nsmallest(CEILING_TRIES, candidates, key=lambda candidate: float(candidate[0]))
    ceiling = minimum(*(probability(runs, point) for _, runs, point in likeliest)).ball(SCREENING_BITS)
    places: dict[Real, Real] = {}
    for floor, runs, point in candidates:
        if not floor > ceiling:
            places.setdefault(Remembered(probability(runs, point)), point)
    lowest, bits = minimum(*places), bits_for(max(digits, TIE_DIGITS) + TIE_DIGITS)
    enclosure = lowest.ball(bits)
    where = next(point for value, point in places.items() if value.ball(bits).overlaps(enclosure))
    return WorstCase(certify(lowest, digits), certify(where, digits))


def _floors(procedure: Procedure) -> Callable[[list[Run], arb], arb]:
    """A quick lower bound on the probability of runs at a value: the sum of their likelier counts' terms."""
    trials, counts = procedure.trials, procedure.counts("the lowest coverage")
    with working_precision(SCREENING_BITS):
        ratios = (arb(1 if trials is None else trials - x) / (x + 1) for x in counts[:-1])
        weights = list(accumulate(ratios, mul, initial=arb(1)))  # C(trials, x), or 1 / x!

    def floor(runs: list[Run], p: arb) -> arb:
        mean = (trials or 1) * float(p)
        reach = FLOOR_DEVIATIONS * (1 + sqrt(abs(mean if trials is None else mean * (1 - float(p)))))
        total = arb(0)
        with working_precision(SCREENING_BITS):
            for run in runs:
                first = max(run.first, int(mean - reach))
                terms = arb_poly(
                    weights[first : min(counts[-1] if run.last is None else run.last, int(mean + reach)) + 1]
                )
                total += p**first * (
                    terms(p) / p.exp() if trials is None else terms(p / (1 - p)) * (1 - p) ** (trials - first)
                )
        return total if total.is_finite() else arb(0)

    return floor


def choose_method(trials: int | None, method: str | None, prior: Prior | None, pinned: bool) -> Method:
    """With no trials, it is for a Poisson count."""
    edges = [Poisson(0)] if trials is None else [Binomial(0, trials), Binomial(trials, trials)]
    pair = None if prior is None else edges[0].read_prior(prior)
    chosen = method_called(("exact" if pair is None else "credible") if method is None else method, edges[0].name, pair)
    if isinstance(chosen, Credible) and pinned:
        chosen = Credible(f"{chosen.name.removesuffix('-pinned')}-pinned", chosen.prior, pinned=True)
    elif pinned and method is not None:
        raise InputError(f"only a credible interval can be pinned, and the method is {chosen.name}")
    for edge in edges:
        chosen.ends(edge, read_tails())  # Raises if some count has no interval.
    return chosen


def _candidates(procedure: Procedure) -> Iterator[tuple[list[Run], Real]]:
    """Each place where the coverage may be lowest, from left to right, with the counts that are held there.

    The derivative of one run's probability is a difference of two densities whose ratio is monotone, so it rises
    and then falls, and is lowest at an end of the piece. Several runs can also be lowest where the derivative is 0.
    """
    for piece in pieces(procedure):
        if piece.drops:
            yield piece.runs, piece.start
        if len(piece.runs) > 1:
            for point in _turning_points(procedure.trials, piece):
                if compare(piece.start, point) < 0 < compare(piece.stop, point):
                    yield piece.runs, point
        if piece.rises:
            yield piece.runs, piece.stop


def _turning_points(trials: int | None, piece: Piece) -> list[Real]:
    """But for a positive factor, the derivative is a polynomial in the odds of a proportion, or in a Poisson mean."""
    edges = [(sign, x) for run in piece.runs for sign, x in ((1, run.first - 1), (-1, run.last))]
    powers = [(sign, x) for sign, x in edges if x is not None and x not in (-1, trials)]
    low, high = (
        max(point_bounds(piece.start, SCREENING_BITS)[0], Fraction(0)),
        point_bounds(piece.stop, SCREENING_BITS)[1],
    )
    if trials is not None:
        return sign_changes([(sign * _choose(trials - 1, x), x) for sign, x in powers], low, min(high, Fraction(1)))
    top = powers[-1][1]
    shares = sign_changes([(sign * perm(top, top - x), x) for sign, x in powers], low / (1 + low), high / (1 + high))
    return [share / (1 - share) for share in shares if share != ZERO]


_choose = lru_cache(maxsize=64)(comb)


# The rest is where format 1 pickles look for the recipe of a lowest coverage.
_Least = Least


@dataclass(frozen=True)
class _RunProbability(Defined):
    run: Run
    p: Real

    def definition(self) -> Real:
        return self.run.probability(self.p)
