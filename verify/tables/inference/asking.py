"""From a result and its source to a `Question`: the exact samples, level and printed numbers to be checked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.certified.inputs import count, exact_text, shape
from verify.families import Binomial, NegativeBinomial, Poisson, Sample
from verify.families.methods.names import leaves_prior_open
from verify.tables import settings
from verify.tables.formats.grid import Formatted, stored
from verify.tables.inference.sources import Counting, Source
from verify.tables.layout.cells import read_cell
from verify.tables.layout.precision import Precision
from verify.tables.layout.results import Layout, Result
from verify.tables.layout.sheet import Slot
from verify.tables.layout.statements import Stated
from verify.tables.layout.words import plain_words
from verify.tables.printed import LONG_DIGITS, Printed
from verify.tables.questions import Leeway, Question, usual_methods
from verify.tables.settings import AnyMethod, Confidence

DEFAULT_LEVEL = "95%"
# A whole exposure with so many digits was measured, and so is rounded. One such as 1, 10 or 2,000 was chosen.
MEASURED_DIGITS = 3

_as_fraction = lru_cache(maxsize=64)(Fraction)


class MissingInput(InputError):
    """A result lacks a number that it is computed from.

    `is_slip` marks a gap that looks like a mistake, and not like a value that was withheld on purpose.
    """

    def __init__(self, message: str, is_slip: bool = False) -> None:
        super().__init__(message)
        self.is_slip = is_slip


class Sizes(NamedTuple):
    """What a source's sizes show: the families that they allow, the likelier first, and how exposures are rounded."""

    families: tuple[str, ...]
    exposures: Precision | None
    are_trials: bool  # Whether they are headed n or trials.
    are_odd: bool  # Whether their heading hints at a multiple that was not understood, so that no unit can bind.


class Asker:
    """Builds the questions of one series, from what the table states about it."""

    def __init__(self, layout: Layout, stated: Stated, results: Sequence[Result], rtol: Fraction | None) -> None:
        self.layout, self.sheet, self.stated, self.results, self.rtol = layout, layout.sheet, stated, results, rtol
        self._sizes: dict[Source, Sizes] = {}

    def sizes(self, source: Source) -> Sizes:
        if source not in self._sizes:
            self._sizes[source] = self._read_sizes(source)
        return self._sizes[source]

    def forget_results(self, sources: Iterable[Source]) -> None:
        """Drop the results to save memory, after working out what `sizes` needs from them for these sources."""
        self._sizes, self.results = {source: self.sizes(source) for source in {*sources, *self._sizes}}, ()

    def _read_sizes(self, source: Source) -> Sizes:
        first = source.countings[0]
        slots = [slot for counting in source.countings for slot in counting.size]
        spans = [span for slot in slots if slot.part == "number" and (span := self.layout.span_of(slot))]
        roles = {span.role for span in spans} | {"exposure" for slot in slots if slot == self.stated.exposure}
        cells = (
            self.sheet.printed(slot, one.row, one.column) for slot in slots if slot.is_in_cell for one in self.results
        )
        sizes = list(filter(None, cells))
        fractional = sum(not size.is_count for size in sizes)
        says_poisson = any("poisson" in plain_words(text) for text in (self.stated.title, *self.sheet.notes))
        if "exposure" in roles or not slots or first.factor != 1 or source.implies_exposure:
            families = ["poisson"]
        elif len(first.size) > 1 or slots[0].part == "option":
            families = ["binomial"]
        elif source.scale > 100 or says_poisson or (2 * fractional > len(sizes) and "n" not in roles):
            families = ["poisson", "binomial"]
        else:
            families = ["binomial", "poisson"]
        is_measured = "n" not in roles and any(len(size.text.strip("0,. ")) >= MEASURED_DIGITS for size in sizes)
        is_rounded = fractional or is_measured or any(span.words.multiple > 1 for span in spans)
        is_plain = len(first.size) == 1 and all(slot.is_in_cell for slot in slots)
        exposures = Precision.of([(size, None) for size in sizes]) if is_rounded and is_plain else None
        return Sizes(
            tuple(one for one in families if usual_methods(one, source.measure)) or ("binomial",),
            exposures,
            any(span.title.lower() in ("n", "trials") for span in spans),
            any(span.role != "n" and span.words.multiple == 1 and re.search(r"00|10\^", span.title) for span in spans),
        )

    def families(self, result: Result, source: Source) -> tuple[str, ...]:
        """The family that is stated, or else those that the sizes allow. Raises InputError for an unknown name."""
        name = self.stated.own(result).get("family") or self.stated.values.get("family")
        return (settings.read_family(name),) if name else self.sizes(source).families

    def scale(self, result: Result) -> Fraction | None:
        """The unit, if it is stated. Raises InputError."""
        text = self.stated.own(result).get("per") or self.stated.values.get("per")
        return settings.read_per(text) if text else None

    def level(self, result: Result) -> Confidence | None:
        """The level, if it is stated. Raises InputError."""
        own = self.stated.own(result)
        if "alpha" in own:
            level = settings.read_alpha(own["alpha"])
            if "level" in own and level != settings.read_level(own["level"]):
                raise InputError("the level is not 1 - alpha; correct one, or name the column to use with --level")
            return level
        text = own.get("level") or self.stated.values.get("level")
        return settings.read_level(text) if text else None

    def _stated_methods(self, family: str, measure: str, own: Mapping[str, str]) -> tuple[AnyMethod, ...]:
        """The methods that the row or else the series states. Raises InputError for one that cannot be used."""
        name = own.get("method")
        if "prior" in own and (name is None or leaves_prior_open(name)):
            name = own["prior"]
        if name and leaves_prior_open(name):
            raise MissingInput(f"the method is {name!r}, and no prior is given")
        return settings.methods_named(name, family, measure) if name else self.stated.methods(family, measure).methods

    def question(self, result: Result, source: Source, family: str, level: str = "") -> Question:
        """`level` is taken if none is stated. Raises InputError, with the reason, if the result is invalid."""
        numbers, own = source.numbers(result), self.stated.own(result)
        if self.rtol:
            numbers = [
                one._replace(tolerance=self.rtol) if one and one.digits >= LONG_DIGITS else one for one in numbers
            ]
        estimate, low, high = numbers
        estimate_scale, scale = map(_as_fraction, source.scales(numbers))
        samples, leeway = self._samples(result, source, family, estimate, estimate_scale)
        sides = settings.read_sides(own.get("sides") or self.stated.values.get("sides", "two"))
        if sides == "one":
            sides = _bounded_side(None if source.measure else samples[0], low, high, scale)
        confidence = self.level(result) or settings.read_level(level or DEFAULT_LEVEL)
        settings.tails_for(confidence, sides)
        methods = self._stated_methods(family, source.measure, own) if result.series.is_interval else ()
        return Question(
            samples, source.measure, confidence, sides, methods, estimate, low, high, scale, estimate_scale, leeway
        )

    def _samples(
        self, result: Result, source: Source, family: str, estimate: Printed | None, scale: Fraction
    ) -> tuple[tuple[Sample, ...], Leeway | None]:
        samples, leeway = [], None
        for counting in source.countings:
            x, size = self._inputs(result, counting, "exposure" if family == "poisson" else "n")
            if source.is_open:
                x, size, leeway = _completed(x if counting.events else None, size, estimate, scale, family)
            samples.append(_sample(family, x, size))
        if family == "poisson" and not leeway and (exposures := self.sizes(source).exposures):
            leeway = self._leeway(result, source, samples, exposures)
        return tuple(samples), leeway

    def _inputs(self, result: Result, counting: Counting, name: str) -> tuple[Fraction | int, Fraction | int]:
        x = self._total(result, counting.events, "x")
        size = self._total(result, counting.size, name) if counting.size else 1
        if x is None or size is None:
            slot = (counting.events if x is None else counting.size)[0]
            row, column = self.sheet.place(slot, result.row, result.column)
            is_empty = slot.part == "number" and row is result.row and row.figures[column].form == "empty"
            # Under any other heading than x, an empty count may have been suppressed.
            is_slip = is_empty and (x is not None or (size is not None and self.stated.count_is_x))
            raise MissingInput(f"{'x' if x is None else name} is {'blank' if is_empty else 'not given'}", is_slip)
        if not (x or size):
            raise MissingInput(f"{name} is 0", is_slip=True)
        return x, size if counting.factor == 1 else size * counting.factor

    def _total(self, result: Result, slots: Sequence[Slot], name: str) -> Fraction | int | None:
        total: Fraction | int = 0
        for slot in slots:
            part = self.sheet.quantity(slot, result.row, result.column, name)
            if part is None and not (slots[1:] and self.sheet.is_dash(slot, result.row, result.column)):
                return None
            total += part or 0
        return total

    def _leeway(self, result: Result, source: Source, samples: Sequence[Sample], exposures: Precision) -> Leeway:
        """The range of exposures that round to the printed one.

        Of two exposures only the ratio matters, so the first one's range covers the rounding of both.
        """
        bounds = []
        for counting, sample in zip(source.countings, samples, strict=True):
            slot, exposure = counting.size[0], sample.observed[1]
            row, column = self.sheet.place(slot, result.row, result.column)
            cell = row.cells[column]
            figures = read_cell(stored(cell), ".") if isinstance(cell, Formatted) else row.figures[column]
            half = exposures.hold(getattr(figures, slot.part)).unit / 2 * counting.factor
            bounds.append((exposure - half, exposure, exposure + half))
        (least, _, most), (other_least, other, other_most) = bounds[0], bounds[1] if bounds[1:] else (1, 1, 1)
        return Leeway(least * other / other_most, most * other / other_least)


def _completed(
    x: Fraction | int | None, size: Fraction | int, estimate: Printed | None, scale: Fraction, family: str
) -> tuple[Fraction | int, Fraction | int, Leeway]:
    """The count and the size, with the missing one recovered from the estimate; and the range that it may lie in."""
    is_capped = family != "poisson"
    if not estimate or estimate.relation or not 0 <= estimate.rough <= (scale if is_capped else 1e100):
        raise MissingInput("the estimate gives no count")
    least, most = (bound or Fraction(0) for bound in estimate.window(scale))
    if x is not None:
        if not (x and least > 0):
            raise MissingInput("the estimate gives no exposure")
        return x, x * scale / estimate.value, Leeway(x / most, x / least)
    x = round(estimate.value / scale * size)
    first, last = max(ceil(least * size), 0), floor((min(most, Fraction(1)) if is_capped else most) * size)
    return x, size, Leeway(Fraction(min(x, first)), Fraction(max(x, last)), is_count=True)


def _sample(family: str, x: Fraction | int, size: Fraction | int) -> Sample:
    if family == "binomial" and isinstance(x, int) and isinstance(size, int) and 0 <= x <= size:
        return Binomial(x, size)
    events = count(x, "x")
    if family == "poisson":
        return Poisson(events, shape(size, "exposure"))
    n = count(size, "n")
    if events > n:
        raise InputError(
            f"x is {events} but n is {exact_text(Fraction(n))}; there cannot be more successes than trials"
        )
    return Binomial(events, n) if family == "binomial" else NegativeBinomial(events, n - events)


def _bounded_side(sample: Sample | None, low: Printed | None, high: Printed | None, scale: Fraction) -> str:
    """Which bound a row that is only called one-sided gives. If it gives two, each is one-sided."""
    if sample is None:  # A comparison.
        return "one" if low and high else "lower" if low else "upper"
    edge = float("inf") if isinstance(sample, Poisson) else scale
    if low and high and low.rough == 0 and high.rough == edge:
        x, n = sample.observed  # The bound was rounded to the edge that it is near.
        return "lower" if isinstance(sample, Poisson) or 2 * x <= n else "upper"
    if low and low.rough and (high is None or high.rough == edge):
        return "lower"
    return "upper" if high and (low is None or low.rough == 0) else "one"
