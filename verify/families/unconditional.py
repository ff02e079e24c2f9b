"""Barnard's and Boschloo's tests: the greatest probability of the extreme tables, over a common proportion.

docs/method.md derives the bound on which the search rests.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from heapq import heappop, heappush
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from flint import arb, arb_poly, fmpz_poly
from gmpy2 import comb, mpz

from verify.certified.errors import InputError
from verify.certified.precision import power_of_two, working_precision
from verify.certified.real import ONE, Real

# Every table is weighed exactly, which takes some seconds for this many.
MAX_TRIALS = 3000
# Covers the roundings in a polynomial of that degree, and the size of its logarithm.
GUARD_BITS = 32


class Diagonal(NamedTuple):
    """The tables with one total of successes: each one's first count, and its number of ways."""

    total: int
    firsts: range
    ways: list[Any]


def diagonals(n1: int, n2: int) -> Iterator[Diagonal]:
    if n1 + n2 > MAX_TRIALS:
        raise InputError(f"there are {n1 + n2:,} trials, and the limit for this test is {MAX_TRIALS:,}; use fisher")
    first, second = ([comb(n, x) for x in range(n + 1)] for n in (n1, n2))
    for total in range(n1 + n2 + 1):
        firsts = range(max(total - n2, 0), min(total, n1) + 1)
        yield Diagonal(total, firsts, [first[x] * second[total - x] for x in firsts])


def barnard(x1: int, n1: int, x2: int, n2: int, rules: Sequence[str]) -> list[Real]:
    """Tables are ordered by the pooled z. Any rule but "less" and "greater" orders them by its size."""
    trials = n1 + n2

    def signed_square(first: int, total: int) -> Fraction:
        gap = first * trials - total * n1
        return Fraction(gap * abs(gap), total * (trials - total) or 1)

    def from_end(one: Diagonal, sign: int, least: Fraction) -> Any:
        """The ways in which sign * z reaches a value. z rises with the first count."""
        start = bisect_left(one.firsts[::sign], least, key=lambda first: sign * signed_square(first, one.total))
        return sum(one.ways[::sign][start:])

    def weigh(one: Diagonal, rule: str) -> Any:
        if sign := {"less": -1, "greater": 1}.get(rule):
            return from_end(one, sign, sign * observed)
        return from_end(one, 1, abs(observed)) + from_end(one, -1, abs(observed)) if observed else sum(one.ways)

    observed = signed_square(x1, x1 + x2)
    return _suprema(n1, n2, rules, weigh)


def boschloo(x1: int, n1: int, x2: int, n2: int, rules: Sequence[str]) -> list[Real]:
    """Tables are ordered by Fisher's p-value under the same rule."""
    own = next(one for one in diagonals(n1, n2) if one.total == x1 + x2)
    observed = {rule: _fisher_ways(own.ways, rule)[own.firsts.index(x1)] for rule in rules}
    own_ways = sum(own.ways)

    def weigh(one: Diagonal, rule: str) -> Any:
        """The tables with a p-value up to one that is attained have just that probability."""
        most = observed[rule] * comb(n1 + n2, one.total) // own_ways
        return max((ways for ways in _fisher_ways(one.ways, rule) if ways <= most), default=0)

    return _suprema(n1, n2, rules, weigh)


def _fisher_ways(ways: list[Any], rule: str) -> list[Any]:
    """For each table, the ways of those that are at least as extreme."""
    if rule == "less":
        return list(accumulate(ways))
    if rule == "greater":
        return list(accumulate(ways[::-1]))[::-1]
    scores = ways if rule == "minlike" else list(map(min, _fisher_ways(ways, "less"), _fisher_ways(ways, "greater")))
    so_far, up_to = mpz(0), {}
    for score, tied in groupby(sorted(zip(scores, ways, strict=True)), key=lambda pair: pair[0]):
        up_to[score] = so_far = so_far + sum(each for _, each in tied)
    return [up_to[score] for score in scores]


def _suprema(n1: int, n2: int, rules: Sequence[str], weigh: Callable[[Diagonal, str], Any]) -> list[Real]:
    columns = zip(*([int(weigh(one, rule)) for rule in rules] for one in diagonals(n1, n2)), strict=True)
    # A table with no successes, or with no failures, is certain at a proportion of 0 or 1.
    return [ONE if ways[0] or ways[-1] else Supremum(ways) for ways in columns]


@dataclass(frozen=True)
class Supremum(Real):
    """The greatest value of the sum of ways[s] p**s (1 - p)**(N - s), where the first and last of the ways are 0."""

    ways: tuple[int, ...]

    def ball(self, bits: int) -> arb:
        trials, tolerance = len(self.ways) - 1, power_of_two(-bits)
        with working_precision(bits + GUARD_BITS):
            polynomial = arb_poly([+arb(each) for each in self.ways])

            def logarithm(log_odds: arb) -> arb:
                odds = log_odds.exp()
                return polynomial(odds).log() - trials * odds.log1p()

            def wait(low: arb, at_low: arb, high: arb, at_high: arb) -> None:
                nearest = min(abs(low), abs(high)).exp()  # 0 is a cut, so p (1 - p) is greatest at an end.
                bulge = trials * nearest / (1 + nearest) ** 2 * (high - low) ** 2 / 8
                higher = at_low.max(at_high)
                ceiling = (higher + bulge).upper()
                if higher * trials > -1:  # Next to 1, the complement has the better bound.
                    complement = -higher.expm1() * (-((trials * (high - low)) ** 2) / 32).exp()
                    ceiling = min(ceiling, (-complement).log1p().upper())
                heappush(waiting, (-ceiling, low, at_low, high, at_high))

            waiting: list[tuple[arb, arb, arb, arb, arb]] = []
            reach, best = arb(trials.bit_length()), logarithm(arb(0))
            wait(-reach, logarithm(-reach), arb(0), best)
            wait(arb(0), best, reach, logarithm(reach))
            # A bit takes a few cuts, unless the peak is flat. Roots cost more at a high degree, so they wait.
            for _ in range(trials * bits):
                negated_ceiling, low, at_low, high, at_high = heappop(waiting)
                if -negated_ceiling - best < tolerance:
                    return best.union(-negated_ceiling).exp()
                middle = ((low + high) / 2).mid()
                best = best.max(at_middle := logarithm(middle))
                wait(low, at_low, middle, at_middle)
                wait(middle, at_middle, high, at_high)
            exact = fmpz_poly(list(self.ways))
            turns = _real_roots(exact.derivative() * fmpz_poly([1, 1]) - trials * exact)
            return reduce(arb.max, (polynomial(odds) / (1 + odds) ** trials for odds, _ in turns))

    def equals(self, number: Fraction) -> bool:
        """Whether the supremum is exactly this number.

        It is if number (1 + t)**N, less the sum of ways[s] t**s, touches 0 at a positive t and never crosses it.
        """
        gap = (
            fmpz_poly([1, 1]) ** (len(self.ways) - 1) * number.numerator
            - fmpz_poly(list(self.ways)) * number.denominator
        )
        _, factors = gap.factor_squarefree()
        if number <= 0 or all(times % 2 for _, times in factors):
            return False
        with working_precision(GUARD_BITS):
            met = _real_roots(gap)
        return bool(met) and all(root > 0 and times % 2 == 0 for root, times in met)


def _real_roots(polynomial: fmpz_poly) -> list[tuple[arb, int]]:
    """The real roots that are not proved negative, with their orders. Arb gives them an imaginary part of exactly 0."""
    roots: list[Any] = polynomial.complex_roots()
    return [(root.real, times) for root, times in roots if root.imag.is_zero() and not root.real < 0]
