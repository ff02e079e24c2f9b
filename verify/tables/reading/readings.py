"""One way to read a column of results, which turns each row into a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor

from verify.certified.errors import InputError
from verify.certified.inputs import count, exact_text, shape
from verify.families import Binomial, NegativeBinomial, Poisson, Sample
from verify.families.methods.names import leaves_prior_open
from verify.tables import settings
from verify.tables.formats.grid import Formatted, stored
from verify.tables.printed import LONG_DIGITS, Printed
from verify.tables.questions import Leeway, Question, Recipe
from verify.tables.reading.cells import read_cell
from verify.tables.reading.columns import Precision, ResultColumn
from verify.tables.reading.sources import Counting, CountSource
from verify.tables.reading.views import Slot, TableRow
from verify.tables.settings import AnyMethod, Confidence, setting_text

DEFAULT_LEVEL = "95%"
ONE, HUNDRED = Fraction(1), Fraction(100)
OPTION, HEADING, NOTE = "an option", "the heading", "the caption or a note"
# The other setting by which a row may say each of these.
_ALSO_SAID_BY = {"level": "alpha", "method": "prior"}


class Impossible(InputError):
    """A row's count and size cannot be a sample."""


class MissingInput(InputError):
    """A row lacks a number that its result is computed from. `is_slip` if it has the others, and gives no reason."""

    def __init__(self, message: str, is_slip: bool = False) -> None:
        super().__init__(message)
        self.is_slip = is_slip


@dataclass(frozen=True)
class MethodRule:
    """The method of a column. From the count `switch` on, it is `later`."""

    recipe: Recipe
    switch: int = 0
    later: Recipe | None = None
    # Those that give the same ends in all the rows that were tried, and differ too little to be told apart.
    twins: tuple[Recipe, ...] = ()

    def recipes(self, question: Question) -> tuple[Recipe, ...]:
        if question.methods:
            flags = {recipe.rounds_z: None for recipe in (self.recipe, *self.twins)}
            return tuple(
                Recipe(method, flag)
                for method in question.methods
                for flag in flags
                if method.uses_z or flag == self.recipe.rounds_z
            )
        return self.later if self.later and question.samples[0].observed[0] >= self.switch else self.recipe, *self.twins


@dataclass(frozen=True)
class Reading:
    column: ResultColumn
    settings: Mapping[str, int]  # The columns that give a row its own level, method and so on.
    stated: Mapping[str, str]  # What holds otherwise, from an option or the words.
    origins: Mapping[str, str]  # Where each of those is said.
    precisions: tuple[Precision, Precision]  # Of the estimate, and of the ends.
    rtol: Fraction | None
    count_is_x: bool  # Under any other heading, an empty count may have been suppressed.
    source: CountSource | None = None
    family: str = "binomial"
    scale: Fraction = ONE
    estimate_scale: Fraction | None = None  # If it is not that of the ends.
    exposures: Precision | None = None  # If they are rounded.
    rule: MethodRule | None = None
    refusal: str = ""  # Why its intervals cannot be checked.
    doubt: str = ""  # Why none may be called wrong.
    fitting: tuple[str, ...] = ()
    rival: AnyMethod | None = None
    spares_estimate: bool = False
    fills: bool = False
    is_waiting: bool = False  # Whether no row prints an interval yet.
    is_ours: bool = False  # Whether an earlier check filled it in.
    assumed: Mapping[str, str] = field(default_factory=dict)  # By the setting with which a row may say it itself.

    @property
    def tallies(self) -> tuple[Counting, ...]:
        return self.source.tallies if self.source else ()

    @property
    def measure(self) -> str:
        return self.source.measure if self.source else ""

    @property
    def is_named(self) -> bool:
        return bool(self.source and self.source.is_named)

    @property
    def is_recovered(self) -> bool:
        return any(not tally.events for tally in self.tallies)

    @property
    def gives_estimates(self) -> bool:
        """Whether an estimate can be checked in a row that has no interval."""
        return len(self.tallies) == 1 and not self.is_recovered

    @property
    def columns_used(self) -> set[int]:
        inputs = {slot.column for tally in self.tallies for slot in tally.events + tally.size if slot.is_in_cell}
        return {*inputs, *self.column.indices, *self.settings.values()}

    def assumptions(self, own: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(
            [text for role, text in self.assumed.items() if role not in own and _ALSO_SAID_BY.get(role) not in own]
        )

    def printed(self, row: TableRow) -> list[Printed | None]:
        numbers = self.column.numbers(row)
        for part, number in enumerate(numbers):
            if number and (number.digits < 2 or number.is_count):
                numbers[part] = self.precisions[part > 0].hold(number)
            elif number and self.rtol and number.digits >= LONG_DIGITS:
                numbers[part] = number._replace(tolerance=self.rtol)
        return numbers

    def own_settings(self, row: TableRow) -> dict[str, str]:
        """What the row says for itself, in a cell or its label."""
        cells = ((role, at) for role, at in self.settings.items() if row.figures[at].form != "blank")
        own = {role: text for role, at in cells if (text := setting_text(row.cells[at]))}
        if row.label and (wording := row.wording).is_interval:
            said = {
                "level": wording.level,
                "sides": wording.sides,
                "method": "".join(wording.methods_for(self.measure)[:1]),
            }
            own = {role: text for role, text in said.items() if text and self.origins.get(role) != OPTION} | own
        if self.column.is_interval and (level := row.figures[self.column.index].level):
            own["level"] = level
            own.pop("alpha", None)
        return own

    def question(self, row: TableRow, numbers: list[Printed | None], own: Mapping[str, str]) -> Question:
        """Raises InputError, with the reason, if the row is invalid."""
        estimate, low, high = numbers
        measure = self.measure
        is_percent = bool((low and low.percent) or (high and high.percent))
        scale = HUNDRED if is_percent else settings.read_per(own["per"]) if "per" in own else self.scale
        estimate_scale = HUNDRED if estimate and estimate.percent else self.estimate_scale or scale
        samples, leeway = self._samples(row, estimate, estimate_scale)
        sides = settings.read_sides(own.get("sides") or self.stated.get("sides", "two"))
        if sides == "one":
            sides = _bounded_side(None if measure else samples[0], low, high, scale)
        level = self._level(own)
        settings.tails_for(level, sides)
        name = own.get("method")
        if "prior" in own and (name is None or leaves_prior_open(name)):
            name = own["prior"]
        if name and leaves_prior_open(name):
            raise MissingInput(f"the method is {name!r}, and no prior is given")
        methods = (
            settings.methods_named(name, self.family, measure)
            if name and (self.column.is_interval or self.fills)
            else ()
        )
        return Question(samples, measure, level, sides, methods, estimate, low, high, scale, estimate_scale, leeway)

    def _level(self, own: Mapping[str, str]) -> Confidence:
        level = settings.read_level(own.get("level") or self.stated.get("level", DEFAULT_LEVEL))
        if "alpha" not in own:
            return level
        if "level" in own and level != settings.read_alpha(own["alpha"]):
            raise InputError("the level is not 1 - alpha; correct one, or name the column to use with --level")
        return settings.read_alpha(own["alpha"])

    def _samples(
        self, row: TableRow, estimate: Printed | None, scale: Fraction
    ) -> tuple[tuple[Sample, ...], Leeway | None]:
        tallies = self.tallies
        name = "exposure" if self.family == "poisson" else "n"
        samples, leeway = [], None
        for tally in tallies:
            x, size = _total(row, tally.events, "x"), _total(row, tally.size, name) if tally.size else 1
            if x is None or size is None:
                slot = (tally.events if x is None else tally.size)[0]
                is_empty = slot.part == "number" and not slot.via and row.figures[slot.column].form == "empty"
                is_slip = is_empty and (x is not None or (size is not None and self.count_is_x))
                raise MissingInput(f"{'x' if x is None else name} is {'blank' if is_empty else 'not given'}", is_slip)
            if not (x or size):
                raise MissingInput(f"{name} is 0", is_slip=True)
            size = size if tally.factor == 1 else size * tally.factor
            if not tally.events:
                x, leeway = _recover(estimate, size, scale, is_capped=self.family != "poisson")
            try:
                samples.append(_sample(self.family, x, size))
            except InputError as error:
                raise Impossible(error) from None
        if self.exposures and not leeway:
            leeway = self._leeway(row, samples)
        return tuple(samples), leeway

    def _leeway(self, row: TableRow, samples: list[Sample]) -> Leeway | None:
        """Only the ratio of two exposures matters, so the first takes up the rounding of both."""
        assert self.exposures
        bounds = []
        for tally, sample in zip(self.tallies, samples, strict=True):
            holder, slot = row.follow(tally.size[0])
            assert holder
            cell = holder.cells[slot.column]
            printed = getattr(
                read_cell(stored(cell), ".") if isinstance(cell, Formatted) else holder.figures[slot.column], slot.part
            )
            half = self.exposures.hold(printed).unit / 2 * tally.factor
            bounds.append((sample.observed[1] - half, sample.observed[1], sample.observed[1] + half))
        (least, _, most), (other_least, other, other_most) = bounds[0], bounds[1] if bounds[1:] else (1, 1, 1)
        return Leeway(least * other / other_most, most * other / other_least)


def _total(row: TableRow, slots: tuple[Slot, ...], name: str) -> Fraction | int | None:
    total: Fraction | int = 0
    for slot in slots:
        if (part := row.quantity(slot, name)) is None:
            return None
        total += part
    return total


def _recover(estimate: Printed | None, size: Fraction | int, scale: Fraction, is_capped: bool) -> tuple[int, Leeway]:
    """The count nearest to the estimate, and all those that round to it."""
    if (
        estimate is None
        or estimate.units is None
        or estimate.relation
        or not 0 <= estimate.rough <= (scale if is_capped else 1e100)
    ):
        raise MissingInput("the estimate gives no count")
    least, most = (size * (bound or 0) for bound in estimate.window(scale))
    x = round(estimate.value / scale * size)
    return x, Leeway(
        Fraction(min(x, max(ceil(least), 0))), Fraction(max(x, floor(min(most, size) if is_capped else most))), True
    )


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
