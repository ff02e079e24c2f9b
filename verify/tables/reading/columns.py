"""The columns that print results: intervals, in one cell or two, and estimates with no interval."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral, Real
from statistics import median_low
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.tables.formats.grid import MAX_COLUMNS, Formatted, Spanned, quoted
from verify.tables.printed import Printed
from verify.tables.reading.roles import Roles
from verify.tables.reading.views import Slot, TableRow, View
from verify.tables.reading.words import Wording

# How many columns away from an interval its estimate may stand.
ESTIMATE_REACH = 4
# A number that stands for a double is held to this many places.
PLACES_OF_A_DOUBLE = 12


class Precision(NamedTuple):
    """The places and digits that a column usually prints, to which a number that has dropped its zeros is held."""

    places: int = 0
    digits: int = 0
    is_whole: bool = (
        False  # One missing value turns a data frame's whole numbers into floats, whose .0 was never printed.
    )

    @classmethod
    def of(cls, numbers: Sequence[tuple[Printed, object]]) -> "Precision":
        """From a column's numbers, each with its cell."""
        if numbers and all(
            printed.is_count and isinstance(cell, Real) and not isinstance(cell, Integral) for printed, cell in numbers
        ):
            is_whole = any(printed.rough > 1 for printed, _ in numbers)
            return cls(is_whole=True) if is_whole else cls(PLACES_OF_A_DOUBLE, PLACES_OF_A_DOUBLE)
        full = [
            printed for printed, _ in numbers if printed.digits > 1 and printed.rough != 1 and not printed.scientific
        ]
        if not full or 2 * len(full) < len(numbers):
            return cls()
        places, digits = median_low(one.places for one in full), median_low(one.digits for one in full)
        if digits > PLACES_OF_A_DOUBLE:
            return cls(PLACES_OF_A_DOUBLE, digits)
        agreeing = max(sum(one.places == places for one in full), sum(one.digits == digits for one in full))
        return cls(places, digits) if 3 * agreeing >= 2 * len(full) else cls()

    def hold(self, printed: Printed) -> Printed:
        """Only a number of one digit is affected: 0.81 is a fair rounding in any column, and 0 or 1 says nothing."""
        if self.is_whole and printed.is_count:
            return printed.held_to(0)
        if (printed.digits > 1 and printed.rough != 1) or printed.relation or re.search(r"[.,]\d+0\D*$", printed.text):
            return printed
        places = min(self.places, printed.places + self.digits - printed.digits) if printed.rough else self.places
        return printed.held_to(places) if places > printed.places else printed


@dataclass(frozen=True)
class ResultColumn:
    """`is_sure` says that it prints an interval, whether or not the table's numbers can give it."""

    estimate: Slot | None
    low: Slot | None
    high: Slot | None
    heading: str
    wording: Wording
    is_sure: bool = False

    @cached_property
    def slots(self) -> tuple[Slot | None, ...]:
        return self.estimate, self.low, self.high

    @cached_property
    def is_interval(self) -> bool:
        return bool(self.low or self.high)

    @cached_property
    def index(self) -> int:
        """Where it stands. One that is only to be filled in comes last."""
        return next((slot.column for slot in (self.low, self.high, self.estimate) if slot), MAX_COLUMNS)

    @cached_property
    def indices(self) -> set[int]:
        return {slot.column for slot in self.slots if slot}

    @cached_property
    def ends(self) -> set[int]:
        return {slot.column for slot in (self.low, self.high) if slot}

    @property
    def is_beside_count(self) -> bool:
        """Whether it is the percentages of cells such as `12 (4.0)`."""
        return self.estimate is not None and self.estimate.part == "estimate" and not self.is_interval

    def is_open(self, row: TableRow) -> bool:
        return all(row.figures[at].form in ("empty", "blank") for at in self.ends)

    def precisions(self, rows: Sequence[TableRow]) -> tuple[Precision, Precision]:
        """That of the estimate, and that of the ends."""
        parts = [
            [(one, row.cells[slot.column]) for row in rows if slot and (one := row.printed(slot))]
            for slot in self.slots
        ]
        return Precision.of(parts[0]), Precision.of(parts[1] + parts[2])

    def numbers(self, row: TableRow) -> list[Printed | None]:
        """The estimate and the ends that a row prints. A merged cell prints them only once."""
        figures = row.figures
        found = [
            slot and (None if isinstance(row.cells[slot.column], Spanned) else getattr(figures[slot.column], slot.part))
            for slot in self.slots
        ]
        estimate, low, high = found
        if not self.is_interval and self.estimate and figures[self.estimate.column].form == "interval":
            estimate = None
        if low and high and low.percent != high.percent and self.low:
            # In text one sign serves both ends. In a workbook each number has its own format.
            is_formatted = isinstance(row.cells[self.low.column], Formatted)
            low, high = (
                end if end.percent else end.as_percentage() if is_formatted else end._replace(percent=True)
                for end in (low, high)
            )
        return [estimate, low, high]

    def refuse_garbled(self, row: TableRow, has_end: bool) -> None:
        """Raises InputError for an end that is neither a number nor a way of saying that there is none."""
        for name, slot in (("the lower end", self.low), ("the upper end", self.high)):
            if slot is None:
                continue
            figures, is_whole = row.figures[slot.column], slot.part != "number"
            if figures.form == ("interval" if is_whole else "number") and not figures.fault:
                continue
            if figures.fault:
                raise InputError(f"{'the interval' if is_whole else name} {figures.fault}")
            if not is_whole and not (figures.number or figures.is_nothing) and (has_end or figures.form != "words"):
                raise InputError(f"{name} is {quoted(figures.text)}, which is not a number")
            is_cut = figures.form == "number" and not self.estimate and figures.number and figures.number.places
            if (
                is_whole
                and self.wording.is_interval
                and ((figures.form == "garbled" and "±" not in figures.text) or is_cut)
            ):
                raise InputError(
                    f"the interval is {quoted(figures.text)}, which is not two numbers such as (0.187, 0.813)"
                )


def interval_columns(view: View, roles: Roles) -> list[ResultColumn]:
    """All that are or may be intervals, in order."""
    named = roles.named
    if "interval" in named:
        found = [in_one_cell(view, named["interval"].column, is_sure=True)]
    elif named.keys() & {"lower", "upper"}:
        headed = {words.end: Slot(at) for at, words in reversed(list(enumerate(view.words))) if words.is_interval}
        ends = named.get("lower") or headed.get("low"), named.get("upper") or headed.get("high")
        found = [_in_two_cells(view, *ends, is_sure=True)]
    else:
        free = [at for at in range(len(view.headings)) if at not in view.ignored and at not in roles.settings.values()]
        found = [column for at in free if (column := _one_cell_interval(view, at))]
        taken = {column.index for column in found} | {slot.column for slot in named.values()}
        found += _two_cell_intervals(view, [at for at in free if at not in taken], roles)
    ends_at = {slot.column for column in found if column.is_sure for slot in (column.low, column.high) if slot}
    return sorted((_with_estimate(view, column, ends_at, roles) for column in found), key=lambda column: column.index)


def in_one_cell(view: View, at: int, *, is_sure: bool = True) -> ResultColumn:
    has_estimate = any(row.figures[at].estimate and row.figures[at].form == "interval" for row in view.rows)
    estimate = Slot(at, "estimate") if has_estimate else None
    return ResultColumn(estimate, Slot(at, "low"), Slot(at, "high"), view.title(at), view.words[at], is_sure)


def _in_two_cells(view: View, low: Slot | None, high: Slot | None, *, is_sure: bool) -> ResultColumn:
    ends = [slot.column for slot in (low, high) if slot]
    heading = ", ".join(dict.fromkeys(map(view.title, ends)))
    return ResultColumn(None, low, high, heading, merged([view.words[at] for at in ends]), is_sure)


def merged(wordings: Sequence[Wording]) -> Wording:
    """For each thing that may be said, the first that says it."""
    return Wording(
        **{
            name: next(filter(None, (vars(one)[name] for one in wordings)), value)
            for name, value in vars(wordings[0]).items()
        }
    )


def _one_cell_interval(view: View, at: int) -> ResultColumn | None:
    wording = view.words[at]
    forms = {row.figures[at].form for row in view.rows}
    if wording.is_spread:
        return None
    if not forms & {"interval", "pair"}:
        # A column of intervals that cannot be read, or that waits to be filled in.
        is_garbled = any(
            row.figures[at].fault or (row.figures[at].form == "garbled" and row.figures[at].text[0].isdigit())
            for row in view.rows
        )
        is_waiting = (is_garbled or forms <= {"empty", "blank"}) and "number" not in forms
        return in_one_cell(view, at, is_sure=True) if wording.is_interval and not wording.end and is_waiting else None
    is_first = not any(figures.form != "empty" for row in view.rows for figures in row.figures[:at])
    is_named = wording.is_interval and (not is_first or bool(wording.level))
    is_bracketed = any(
        row.figures[at].form == "interval" and (row.figures[at].estimate or not is_first) for row in view.rows
    )
    is_labels = all(row.figures[at].is_whole_range for row in view.rows if row.figures[at].low) and not wording.level
    return in_one_cell(
        view, at, is_sure=is_bracketed or (is_named and not (is_labels and "interval" in view.headings[at].lower()))
    )


def _two_cell_intervals(view: View, free: Sequence[int], roles: Roles) -> Iterator[ResultColumn]:
    """Ends that their headings name, and then any neighbours of which the first is never the greater."""
    numeric = [at for at in free if view.has_numbers(at)]
    is_open = {
        at: at in numeric
        or (view.words[at].is_interval and not all(row.figures[at].form == "words" for row in view.rows))
        for at in free
    }
    lows, highs = (
        [at for at in free if is_open[at] and view.words[at].end == end and not view.words[at].is_spread]
        for end in ("low", "high")
    )
    used: set[int] = set()
    for low in lows:
        level = view.words[low].level
        partners = [
            at for at in highs if at not in used and (view.words[at].level or level) == (level or view.words[at].level)
        ]
        high = min(partners, key=lambda at: (at < low, abs(at - low)), default=None)
        is_named = view.words[low].is_interval or (high is not None and view.words[high].is_interval)
        if high is not None and (is_named or _is_ordered(view, low, high)):
            used |= {low, high}
            yield _in_two_cells(view, Slot(low), Slot(high), is_sure=is_named or view.has_decimals(high))
    rest = [
        at
        for at in numeric
        if at not in used and not view.words[at].is_spread and not roles.inputs.get(at, ("", False))[1]
    ]
    for low, high in zip(rest[::-1][1:], rest[::-1], strict=False):
        is_misspelt = bool(get_close_matches(view.names[high].lower(), ["upper"], cutoff=0.75))
        is_named = view.words[low].is_interval and (
            view.words[high].is_interval or not view.headings[high] or is_misspelt
        )
        is_named = is_named and view.words[high].end != "low"
        is_possible = (
            numeric.index(high) == numeric.index(low) + 1 and not used & {low, high} and view.words[low].end != "high"
        )
        if is_possible and (is_named or (_is_ordered(view, low, high) and view.has_decimals(high))):
            used |= {low, high} if is_named else set()
            yield _in_two_cells(view, Slot(low), Slot(high), is_sure=is_named or _is_in_brackets(view, low, high))
    for at in (at for at in lows + highs if at not in used and view.words[at].is_interval):
        yield _in_two_cells(view, *((Slot(at), None) if at in lows else (None, Slot(at))), is_sure=True)


def _is_ordered(view: View, low: int, high: int) -> bool:
    pairs = [
        (first.rough, second.rough)
        for row in view.rows
        if (first := row.figures[low].number) and (second := row.figures[high].number)
    ]
    return 5 * sum(first < second for first, second in pairs) >= 4 * sum(first != second for first, second in pairs) > 0


def _is_in_brackets(view: View, low: int, high: int) -> bool:
    """As where a spreadsheet gives each bracket and end a cell of its own."""
    return any(
        {"(", "["} & {figures.text[:1] for figures in row.figures[max(low - 1, 0) : low + 1]}
        and {")", "]"} & {figures.text[-1:] for figures in row.figures[high : high + 2]}
        and row.figures[low].text[-1:] not in ")]"
        for row in view.rows[:20]
    )


def slots_beside(view: View, roles: Roles, column: ResultColumn) -> list[Slot]:
    """Where an interval's estimate may stand, the likeliest first."""
    first, last = min(column.ends), max(column.ends)
    numeric = [at for at in range(len(view.headings)) if any(row.figures[at].number for row in view.rows)]
    before = [at for at in reversed(numeric) if at < first][:ESTIMATE_REACH]
    near = [*(at for at in numeric if first < at < last), *before, *[at for at in numeric if at > last][:1]]
    slots = [
        Slot(at, "estimate" if any(row.figures[at].estimate for row in view.rows) else "number")
        for at in near
        if not (view.words[at].end and view.words[at].is_interval) and at not in roles.settings.values()
    ]
    return [slot for slot in slots if slot.part == "estimate" or not roles.role(slot)]


def _with_estimate(view: View, column: ResultColumn, ends_at: set[int], roles: Roles) -> ResultColumn:
    """With the nearest number that lies between the ends in most rows, and what its heading says."""
    slots = (
        [] if column.estimate else [slot for slot in slots_beside(view, roles, column) if slot.column not in ends_at]
    )
    between = next((slot for slot in slots if _lies_between(view, replace(column, estimate=slot))), None)
    if between is None:
        return column
    said = replace(view.words[between.column], end="", role="", is_spread=False, is_interval=False, size="")
    heading = column.heading if view.headings[column.index] else view.title(between.column)
    return replace(column, estimate=between, wording=merged([column.wording, said]), heading=heading)


def _lies_between(view: View, column: ResultColumn) -> bool:
    rows = [
        (estimate, low, high) for estimate, low, high in map(column.numbers, view.rows) if estimate and low and high
    ]
    inside = sum(low.rough <= estimate.rough <= high.rough for estimate, low, high in rows)
    return 5 * inside >= 3 * len(rows) > 0
