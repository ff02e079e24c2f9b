"""Exact coverage: the probability that an interval holds the true proportion, or the true Poisson mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import comb, nextafter, perm
from typing import NamedTuple

from verify.certified import inputs
from verify.certified.arithmetic import Defined, Least, Remembered, minimum
from verify.certified.errors import InputError
from verify.certified.inputs import Number
from verify.certified.levels import Sigma
from verify.certified.polynomials import sign_changes
from verify.certified.precision import bits_for, working_precision
from verify.certified.real import ONE, ZERO, Exact, Real, compare
from verify.certified.value import Certified, certify
from verify.distributions.discrete import first_where
from verify.families.discrete import Binomial, Poisson
from verify.families.methods.catalog import Credible, Method
from verify.families.methods.names import method_called
from verify.families.methods.quantiles import point_bounds
from verify.families.observation import Prior
from verify.families.pieces import SCREENING_BITS, Piece, Procedure, Run, Stretch, pieces, probability
from verify.families.tails import Alpha, read_tails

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
    from verify.families.screening import Screen  # NumPy is slow to import.

    digits, screen = inputs.digit_count(digits), Screen(procedure)
    values: dict[Real, Real] = {}

    def value(runs: list[Run], point: Real) -> Real:
        found = probability(runs, point.real if isinstance(point, Remembered) else point)
        return values.setdefault(found, Remembered(found))

    missed = 0.0  # Somewhere the intervals miss at least this often.
    for stretch, enough in screen.likeliest():
        ceiling = minimum(ONE, *(value(*candidate) for candidate in _candidates(procedure, [stretch])))
        with working_precision(SCREENING_BITS):
            missed = max(missed, nextafter(float((ceiling.complement(SCREENING_BITS) - 10.0**-TIE_DIGITS).lower()), 0))
        if missed >= enough:
            break
    places: dict[Real, Real] = {}
    for runs, point in _candidates(procedure, screen.missing(missed)):
        if not runs or (point == ZERO and runs[0].first > 0):
            return WorstCase(certify(ZERO, digits), certify(point, digits))
        places.setdefault(value(runs, point), point.real if isinstance(point, Remembered) else point)
    rough = minimum(*places).ball(SCREENING_BITS)
    places = {value: point for value, point in places.items() if not value.ball(SCREENING_BITS) > rough}
    lowest, bits = minimum(*places), bits_for(max(digits, TIE_DIGITS) + TIE_DIGITS)
    enclosure = lowest.ball(bits)
    where = next(point for value, point in places.items() if value.ball(bits).overlaps(enclosure))
    return WorstCase(certify(lowest, digits), certify(where, digits))


def choose_method(trials: int | None, method: str | None, prior: Prior | None, pinned: bool) -> Method:
    """The method that these arguments name: for the binomial, or for a Poisson count if `trials` is None."""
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


def _candidates(procedure: Procedure, stretches: Iterable[Stretch]) -> Iterator[tuple[list[Run], Real]]:
    """Each place where the coverage may be lowest, from left to right, with the counts that are held there.

    The derivative of one run's probability is a difference of two densities whose ratio is monotone, so it rises
    and then falls, and is lowest at an end of the piece. Several runs can also be lowest where the derivative is 0.
    """
    for piece in chain.from_iterable(pieces(procedure, stretch) for stretch in stretches):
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


# Pickles from an earlier release look for the recipe of a lowest coverage under this name.
_Least = Least


@dataclass(frozen=True)
class _RunProbability(Defined):
    run: Run
    p: Real

    def definition(self) -> Real:
        return self.run.probability(self.p)
