"""Hunt for the arguments at which someone's function is furthest from the nearest double."""

import inspect
import math
import numbers
import operator
import struct
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any

import hypothesis
from hypothesis import strategies as st

from verify.certified import inputs
from verify.certified.errors import InputError
from verify.search.sampling import find

DEFAULT_EXAMPLES = 2000
# A position in a range is drawn as pairs of decimal digits: `find` repeats a seed only for choices below 100.
PAIRS = 4
# Next to an end, distances go down to about the spacing of doubles.
DECADES_FROM_AN_END = 16
# A score must be finite, and no two doubles are this many apart.
MOST_ULPS = 2.0**64


@dataclass(frozen=True)
class Failure:
    """`ulps` counts the doubles from `expected` to `got`. It is infinite where the function gave NaN or failed.

    Where the function gives several numbers, such as the ends of an interval, `part` is the index of this one.
    """

    arguments: dict[str, Any]
    got: float
    expected: float
    ulps: float
    part: int | None = field(default=None, kw_only=True)

    @property
    def kind(self) -> str:
        """A miss at either end of the doubles' range is of very many ulps, so it is ranked apart from the rest."""
        if math.isnan(self.got):
            return "nan"
        if math.isinf(self.got) or math.isinf(self.expected):
            return "overflow"
        if abs(self.expected) < sys.float_info.min:
            return "underflow"
        return "zero" if abs(self.got) < sys.float_info.min else "ordinary"


@dataclass(frozen=True)
class WorstCase(Failure):
    """The worst of `examples` comparisons. `failures` has the worst of each kind in each part, the greatest first.

    `skipped` counts the points outside the reference's domain, and `first_skipped` says what it did at the first.
    """

    examples: int
    skipped: int = 0
    first_skipped: str | None = None
    failures: tuple[Failure, ...] = ()


def worst_case(
    function: Callable[..., Any],
    reference: Callable[..., Any],
    /,
    *,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
    **ranges: Any,
) -> WorstCase:
    """The worst that Hypothesis finds in so many examples. It is no bound: a longer hunt may find worse.

    Each range is a pair of reals, a `range` of whole numbers, one fixed number, or a Hypothesis strategy. A function
    gets its arguments by name if it has those names, and otherwise in the order given. A point at which the reference
    gives NaN or raises a ValueError is outside the domain: it is skipped, and counted.
    """
    if not ranges or not inputs.count(examples, "examples"):
        raise InputError("there is nothing to try: give each argument's range, as in x=(0, 1), and 1 or more examples")
    strategies = [_strategy(name, given) for name, given in ranges.items()]
    under_test, oracle = _caller(function, "function", list(ranges)), _caller(reference, "reference", list(ranges))
    compared: dict[tuple[Any, ...], list[Failure]] = {}
    skipped: dict[tuple[Any, ...], str] = {}
    mistakes: list[Exception] = []

    def compare(values: tuple[Any, ...], arguments: dict[str, Any]) -> None:
        try:
            answer = oracle(values)
        except ValueError as refusal:
            skipped[values] = f"at {arguments} the reference raised {refusal!r}"
            return
        expected = _doubles(answer, "reference")
        if all(map(math.isnan, expected)):
            skipped[values] = f"at {arguments} the reference gave NaN"
            return
        compared[values] = _parts(arguments, _attempt(under_test, values, len(expected)), expected)
        for miss in compared[values]:
            hypothesis.target(math.log1p(min(miss.ulps, MOST_ULPS)), label=f"{miss.kind} {miss.part}")

    def has_ended(drawn: list[tuple[Any, ...]]) -> bool:
        [values] = drawn
        if values not in compared and values not in skipped and not mistakes:
            arguments = dict(zip(ranges, values, strict=True))
            try:
                compare(values, arguments)
            except Exception as error:
                error.add_note(f"at {arguments}")
                mistakes.append(error)
        return bool(mistakes)

    # Outside a unique list, most examples would be the last one again with one choice copied over another.
    find(st.lists(st.tuples(*strategies), min_size=1, max_size=1, unique_by=id), has_ended, str(seed), int(examples))
    if mistakes:
        raise mistakes[0]
    return _summary(list(compared.values()), list(skipped.values()))


def _summary(compared: list[list[Failure]], skipped: list[str]) -> WorstCase:
    first_skipped = next(iter(skipped), None)
    if not compared:
        raise InputError(f"nothing was compared, so check the ranges: {first_skipped or 'no example could be drawn'}")
    ranked = sorted(chain.from_iterable(compared), key=lambda miss: miss.ulps, reverse=True)
    worst_of_each: dict[tuple[str, int | None], Failure] = {}
    for miss in ranked:
        if miss.ulps:
            worst_of_each.setdefault((miss.kind, miss.part), miss)
    return WorstCase(
        **vars(ranked[0]),
        examples=len(compared),
        skipped=len(skipped),
        first_skipped=first_skipped,
        failures=tuple(worst_of_each.values()),
    )


def _parts(arguments: dict[str, Any], got: list[float], expected: list[float]) -> list[Failure]:
    def ulps(part: int) -> float:
        return math.inf if math.isnan(got[part]) else abs(_rank(got[part]) - _rank(expected[part]))

    return [
        Failure(arguments, got[part], truth, ulps(part), part=part if len(expected) > 1 else None)
        for part, truth in enumerate(expected)
        if not math.isnan(truth)
    ]


def _doubles(result: Any, role: str) -> list[float]:
    """One number, or each of several, such as the ends of an interval."""
    try:
        is_several = isinstance(result, Iterable) and getattr(result, "ndim", 1) > 0
        return [float(part) for part in (result if is_several else [result])]
    except (TypeError, ValueError):
        raise InputError(f"the {role} gave {inputs.shown(result)}; it must give a number, or several") from None


def _attempt(function: Callable[[tuple[Any, ...]], Any], values: tuple[Any, ...], parts: int) -> list[float]:
    """Functions in Python raise these two where those in C give NaN."""
    try:
        result = function(values)
    except (ArithmeticError, ValueError):
        return [math.nan] * parts
    if len(got := _doubles(result, "function")) != parts:
        raise InputError(f"the function and the reference must give as many numbers, but gave {len(got)} and {parts}")
    return got


def _caller(function: Callable[..., Any], role: str, names: list[str]) -> Callable[[tuple[Any, ...]], Any]:
    if not callable(function):
        raise InputError(f"the {role} must be callable, not {inputs.shown(function)}")
    try:
        inspect.signature(function).bind(**dict.fromkeys(names))
    except (TypeError, ValueError):
        return lambda values: function(*values)
    return lambda values: function(**dict(zip(names, values, strict=True)))


def _strategy(name: str, given: Any) -> st.SearchStrategy[Any]:
    match given:
        case st.SearchStrategy():
            return given
        case range() if given:
            last = (given[-1] - given[0]) // given.step
            return _reals(1, last + 1).map(lambda place: given[min(round(place) - 1, last)])
        case numbers.Real():
            return st.just(given)
        case [numbers.Real(), numbers.Real()] if -sys.float_info.max <= given[0] <= given[1] <= sys.float_info.max:
            return _reals(*map(float, given))
    raise InputError(
        f"{name} is {inputs.shown(given)}; give a finite (low, high), a range that is not empty, a number or a strategy"
    )


def _reals(low: float, high: float) -> st.SearchStrategy[float]:
    """Hypothesis's own floats are mostly ends and special values, so these are spread in five ways instead."""
    if low < 0 < high:
        return _reals(0.0, high) | _reals(0.0, -low).map(operator.neg)

    def evenly(share: Fraction) -> float:
        return float(Fraction(low) + share * (Fraction(high) - Fraction(low)))

    def by_size(share: Fraction) -> float:
        return _ranked(_rank(low) + round(share * (_rank(high) - _rank(low))))

    def near_low(share: Fraction) -> float:
        return evenly(Fraction(10.0 ** -float(share * DECADES_FROM_AN_END)))

    def near_high(share: Fraction) -> float:
        return evenly(1 - Fraction(10.0 ** -float(share * DECADES_FROM_AN_END)))

    def round_number(share: Fraction) -> float:
        return float(f"{by_size(share):.1g}")

    def value(spacing: int, *pairs: int) -> float:
        share = Fraction(sum(pair * 100**place for place, pair in enumerate(reversed(pairs))), 100**PAIRS - 1)
        return min(max(spacings[spacing](share), low), high)

    spacings = [evenly, by_size, near_low, near_high, round_number]
    return st.builds(value, st.integers(0, len(spacings) - 1), *[st.integers(0, 99)] * PAIRS)


def _rank(double: float) -> int:
    """Doubles in order, counted from 0."""
    [bits] = struct.unpack("<q", struct.pack("<d", abs(double)))
    return int(bits if double > 0 else -bits)


def _ranked(rank: int) -> float:
    return math.copysign(struct.unpack("<d", struct.pack("<q", abs(rank)))[0], rank)
