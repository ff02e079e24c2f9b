"""The coverage and the expected width of an interval, each averaged over a uniform parameter."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, isqrt
from typing import Any

from flint import arb

from verify.certified.arithmetic import formula, maximum, minimum
from verify.certified.precision import working_precision
from verify.certified.real import INFINITY, Exact, Linear, Real
from verify.distributions.discrete import PoissonCounts
from verify.families.methods.quantiles import tail_at
from verify.families.pieces import Procedure


@dataclass(frozen=True)
class _Mean(Real):
    """A sum over the counts. As a function of the parameter, a count's probability is the uniform prior's posterior."""

    procedure: Procedure
    is_composite = True

    @abstractmethod
    def _term(self, count: int) -> Real: ...

    def _share(self, count: int, low: Real, high: Real) -> Real:
        """The probability of this count and of a parameter between these two."""
        procedure = self.procedure
        posterior = procedure.sample(count).posterior("uniform")
        scale = procedure.high - procedure.low if procedure.trials is None else procedure.trials + 1
        return (tail_at(posterior, high) - tail_at(posterior, low)) / scale

    def _sum(self, last: int) -> Real:
        return Linear(tuple((1, self._term(count)) for count in range(last + 1)))

    def ball(self, bits: int) -> arb:
        procedure = self.procedure
        bits += procedure.last_count.bit_length()
        if procedure.trials is not None:
            return self._sum(procedure.trials).ball(bits)
        top = ceil(procedure.high)
        last = max(procedure.first_regular, top + isqrt(2 * top * bits) + bits)
        # A later count x is likeliest at the greatest mean, and its interval is at most 2 (x + theta) wide.
        rest = 2 * (top + procedure.prior[0]) * PoissonCounts(procedure.high).from_count(last, 1)
        with working_precision(bits):
            return self._sum(last).ball(bits) + rest.ball(bits).union(arb(0))

    def equals(self, number: Fraction) -> bool:
        return self.procedure.trials is not None and self._sum(self.procedure.trials).equals(number)


class MeanCoverage(_Mean):
    def _term(self, count: int) -> Real:
        procedure, ends = self.procedure, self.procedure.ends(count)
        if procedure.trials is not None:
            return self._share(count, *ends)
        return self._share(count, *(maximum(minimum(end, procedure.high), procedure.low) for end in ends))


class _MeanWidth(_Mean):
    def _term(self, count: int) -> Real:
        low, high = self.procedure.ends(count)
        if self.procedure.trials is not None:
            return formula(_share_of_gap, low, high, self.procedure.trials + 1)
        return (high - low) * self._share(count, Exact(self.procedure.low), Exact(self.procedure.high))


def _share_of_gap(low: Any, high: Any, counts: Any) -> Any:
    """Under a uniform proportion all counts are equally likely."""
    return (high - low) / counts


def mean_width(procedure: Procedure) -> Real:
    return INFINITY if procedure.ends(0).high is INFINITY else _MeanWidth(procedure)
