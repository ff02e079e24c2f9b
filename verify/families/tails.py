"""How much probability an interval leaves out on each side."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from verify.certified.arithmetic import Remembered, normal_cdf, normal_isf
from verify.certified.errors import InputError
from verify.certified.inputs import Number, exact_text, fields_repr, number, probability, shown
from verify.certified.levels import Level, Sigma, level_ball
from verify.certified.precision import working_precision
from verify.certified.real import Exact, Real

Alpha = Number | Sigma | tuple[Number | Sigma, Number | Sigma]

# Enough to tell a sum of tails from 1 unless it was built to be 1.
SUM_BITS = 4096
# With a smaller tail the level is an unreadable row of nines, so the tails are named instead.
SMALLEST_TAIL_IN_A_LEVEL = Fraction(1, 10**12)


class Tails(NamedTuple):
    """The probabilities below and above an interval. A tail of 0 makes it one-sided."""

    low: Level
    high: Level

    def __repr__(self) -> str:
        return fields_repr("Tails", low=self.low, high=self.high)

    def require_small(self, method: str) -> None:
        """With a tail of one half or more, an end by most methods would pass the estimate."""
        for tail in self:
            if type(tail) is Fraction and 2 * tail.numerator >= tail.denominator:
                raise InputError(f"a tail is {shown(tail)}, and {method} needs each tail to be less than 0.5")

    def describe(self) -> str:
        """The level in words, such as '95%' or '3 sigma one-sided'."""
        low, high = self
        is_readable = not any(isinstance(tail, Fraction) and 0 < tail < SMALLEST_TAIL_IN_A_LEVEL for tail in self)
        if is_readable and low == high:
            return _describe(low) if isinstance(low, Sigma) else _percent(1 - 2 * low)
        if is_readable and 0 in self:
            tail = high if low == 0 else low
            return f"{_describe(tail) if isinstance(tail, Sigma) else _percent(1 - tail)} one-sided"
        return f"{_describe(low)} below and {_describe(high)} above"


DEFAULT_TAILS = Tails(Fraction(1, 40), Fraction(1, 40))


def read_tails(alpha: Alpha | None = None, level: Number | Sigma | None = None) -> Tails:
    """The tails that `alpha` or `level` asks for; with neither, 2.5% each."""
    if level is not None:
        if alpha is not None:
            raise InputError("both alpha and level were given; give one of them (level is 1 - alpha)")
        alpha = level if isinstance(level, Sigma) else 1 - _read_level(level)
        return _split(alpha)
    if alpha is None:
        return DEFAULT_TAILS
    if isinstance(alpha, Tails):
        return alpha
    if isinstance(alpha, tuple | list):
        return _read_pair(alpha)
    if isinstance(alpha, Sigma):
        return _split(alpha)
    total = read_share(alpha, "alpha")
    if total == 1:
        raise InputError("alpha is 1, which leaves no interval; it must be less than 1, such as 0.05")
    return _split(total)


def probability_of(tail: Level) -> Real:
    return normal_cdf(-tail.k) if isinstance(tail, Sigma) else Exact(tail)


def normal_distance(tail: Level) -> Real:
    """The z above which a standard normal variable has this probability."""
    return Exact(tail.k) if isinstance(tail, Sigma) else _normal_distance(*tail.as_integer_ratio())


@lru_cache(maxsize=64)
def _normal_distance(above: int, below: int) -> Real:
    """Keyed by integers, as a fraction is slow to hash."""
    return Remembered(normal_isf(Fraction(above, below)))


def _split(total: Level) -> Tails:
    tail = total if isinstance(total, Sigma) else total / 2
    return Tails(tail, tail)


def _read_level(value: Number) -> Fraction:
    level = read_share(value, "level")
    if level == 0:
        raise InputError("level is 0, which leaves no interval; it must be more than 0, such as 0.95")
    return level


def read_share(value: Number, name: str) -> Fraction:
    """A probability, which may be written as a percentage."""
    if isinstance(value, str) and value.rstrip().endswith("%"):
        percent = number(value.rstrip().removesuffix("%"), name)
        if not 0 <= percent <= 100:
            raise InputError(f"{name} must be between 0% and 100%, not {shown(percent)}%")
        return percent / 100
    share = number(value, name)
    if share.denominator < share.numerator < 100 * share.denominator:
        text = shown(share)
        raise InputError(f"{name} must be between 0 and 1, not {text}; write {shown(share / 100)} or {text}%")
    return probability(share, name)


def _read_pair(pair: tuple[Number | Sigma, ...] | list[Number | Sigma]) -> Tails:
    if len(pair) != 2:
        raise InputError(f"alpha has {len(pair)} tails; give two, the lower and the upper, such as (0.01, 0.04)")
    low, high = (
        tail if isinstance(tail, Sigma) else read_share(tail, name)
        for tail, name in zip(pair, ("alpha1", "alpha2"), strict=True)
    )
    if not _sum_is_below_one(low, high):
        raise InputError(f"the tails are {shown(pair[0])} and {shown(pair[1])}; they must sum to less than 1")
    return Tails(low, high)


def _sum_is_below_one(low: Level, high: Level) -> bool:
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        return low + high < 1
    if all(isinstance(tail, Sigma) or 2 * tail <= 1 for tail in (low, high)):
        return True
    with working_precision(SUM_BITS):
        return bool(level_ball(low, SUM_BITS) + level_ball(high, SUM_BITS) < 1)


def _percent(share: Fraction) -> str:
    return f"{exact_text(100 * share)}%"


def _describe(tail: Level) -> str:
    return f"{exact_text(tail.k)} sigma" if isinstance(tail, Sigma) else _percent(tail)
