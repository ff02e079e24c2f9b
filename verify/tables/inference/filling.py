"""Which intervals to fill in. With no ends to confirm a reading, the words must leave no choice."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.certified.errors import InputError
from verify.tables import settings
from verify.tables.formats.grid import MAX_COLUMNS, quoted
from verify.tables.inference.asking import MissingInput
from verify.tables.inference.conventions import Convention
from verify.tables.inference.models import Concluded, Conclusion, SeriesModel
from verify.tables.inference.proposals import factors
from verify.tables.inference.sources import Counting, Source
from verify.tables.layout.results import Layout, Result
from verify.tables.layout.roles import Roles
from verify.tables.layout.series import Series
from verify.tables.layout.sheet import Row, Sheet, Slot
from verify.tables.layout.words import Wording, merged, plain_words, read_words

LISTED_COLUMNS = 12

# What sets a row apart from others: its family, and which of several sizes it gives.
Kind = tuple[object, ...]


class Filler:
    """Supplies the intervals that a table lacks. `plan` must be called before `fill`."""

    def __init__(self, layout: Layout, roles: Roles, model_of: Callable[[Series], SeriesModel]) -> None:
        self.layout, self.sheet, self.roles, self.model_of = layout, layout.sheet, roles, model_of
        sizes = {at: role for at, (role, is_plain) in roles.inputs.items() if is_plain and role != "x"}
        self._rival_sizes = list(sizes) if len(set(sizes.values())) > 1 else []
        self.series: Series | None = None
        self.readings: dict[Kind, Conclusion] = {}
        self.is_waiting = False  # Whether no row prints an interval yet.

    def _kind(self, row: Row) -> Kind:
        family = plain_words(row.figures[self.roles.settings["family"]].text) if "family" in self.roles.settings else ""
        return family, *(row.figures[at].is_nothing for at in self._rival_sizes)

    def _kinds(self) -> dict[Kind, list[Row]]:
        kinds: dict[Kind, list[Row]] = {}
        for row in self.sheet.rows:
            kinds.setdefault(self._kind(row), []).append(row)
        return kinds

    def plan(self, concluded: Sequence[Concluded], *, is_forced: bool, may_add_column: bool) -> None:
        """Choose what to fill in: the gaps of a column, or a new one. Raises InputError if that is ambiguous."""
        taken = {cell[1] - 1 for result, _ in concluded for cell in result.cells if cell}
        doubted = [] if is_forced else self.layout.possible_intervals(taken)
        if (doubted or not self._plan_gaps(concluded)) and (is_forced or may_add_column):
            series, readings = self._new_column(concluded)
            if doubted:
                advice = "name it with --interval, or --lower and --upper, or give --fill"
                raise InputError(f"{quoted(doubted[0].title)} could be an interval; {advice}")
            self.series, self.readings, self.is_waiting = series, readings, True

    def _plan_gaps(self, concluded: Sequence[Concluded]) -> bool:
        """If a table has just one column of intervals, have its gaps filled as the rest of it was made."""
        printed = sorted((one for one in concluded if one[0].has_ends), key=lambda one: one[1].right)
        printing = {result.series for result, _ in printed}
        usual = next(iter(self.model_of(printed[0][0].series).usual), None) if len(printing) == 1 else None
        if not (usual and usual.source and usual.source.is_beside) or usual.doubt or usual.source.measure:
            return False
        (self.series,) = printing
        surest = {self._kind(result.row): found if found.fits else usual for result, found in printed}
        for kind, rows in self._kinds().items():
            with suppress(InputError):
                found = surest.get(kind) or self._reading(self.series, rows, ())
                self.readings[kind] = Conclusion(found.source, found.convention, probability=1, fits=True)
        return True

    def _new_column(self, concluded: Sequence[Concluded]) -> tuple[Series, dict[Kind, Conclusion]]:
        series = self._series({result.series for result, _ in concluded})
        read = [(result, found.source.countings[0]) for result, found in concluded if found.source and found.fits]
        printed = {counting for result, counting in read if result.has_ends}
        shown = list({counting for result, counting in read if not result.has_ends})
        readings = {kind: self._reading(series, rows, shown) for kind, rows in self._kinds().items()}
        return series, {
            kind: one for kind, one in readings.items() if one.source and one.source.countings[0] not in printed
        }

    def fill(self, row: Row) -> list[Concluded]:
        series, reading = self.series, self.series and self.readings.get(self._kind(row))
        if not (series and reading and reading.source) or row.fault:
            return []
        columns = [slot and self.sheet.place(slot, row, series.index)[1] for slot in (series.low, series.high)]
        if any(at is not None and row.figures[at].form not in ("empty", "blank") for at in columns):
            return []
        cells = None, *(None if at is None else (row.line, at + 1) for at in columns)
        result = Result(series, row, min(series.index, len(row.figures) - 1), (None,) * 3, cells, True)
        if reading.source.samples(self.sheet, result) is None:
            try:
                self.model_of(series).asked(result, reading.source, reading.convention)
            except MissingInput as error:  # The row states nothing, unless it is plainly meant to have the number.
                return [(result, reading)] if error.is_slip and self.is_waiting else []
            except InputError:  # It is reported as invalid.
                pass
        return [(result, reading)]

    def _series(self, printing: set[Series]) -> Series:
        """The series to fill: the table's empty column of intervals, or else a new one, in the unit of its rates."""
        empty = [one for one in self.layout.series if one.is_sure and not one.is_row and one not in printing]
        if len(empty) > 1:
            first, second = (quoted(one.title) for one in empty[:2])
            raise InputError(f"both {first} and {second} are empty; name the one to fill in with --interval")
        units = {Wording(per=one.per, time_unit=one.time_unit) for one in self.sheet.words if one.per not in ("", "%")}
        series = empty[0] if empty else Series("interval", MAX_COLUMNS, False, "", Wording())
        return replace(series, estimate=None, words=merged([series.words, *(units if len(units) == 1 else ())]))

    def _reading(self, series: Series, rows: Sequence[Row], shown: Sequence[Counting]) -> Conclusion:
        count = self._count(rows, shown)
        size = self._size(rows, count, shown)
        span = size and self.layout.span_of(size)
        source = Source((Counting((count,), (size,) if size else (), factors(span, series)[0]),))
        model = self.model_of(series)
        # With no ends to go by, a size is an exposure only if it is called one.
        family = min(model.asker.sizes(source).families)
        if option := self.roles.values.get("prior") or self.roles.values.get("method"):
            settings.methods_named(option, self._family(rows) or family)
        return Conclusion(source, Convention(family), probability=1, fits=True)

    def _family(self, rows: Sequence[Row]) -> str:
        own = rows[0].figures[self.roles.settings["family"]].text if "family" in self.roles.settings else ""
        with suppress(InputError):
            return settings.read_family(self.roles.values.get("family") or own)
        return "binomial" if own else ""

    def _named(self) -> dict[Slot, str]:
        return {Slot(column=at): role for at, (role, is_plain) in self.roles.inputs.items() if is_plain}

    def _fractions(self, rows: Sequence[Row]) -> list[Slot]:
        names = enumerate(self.sheet.names)
        return [
            Slot(column=at) for at, name in names if any(row.figures[at].size for row in rows) and _names_fraction(name)
        ]

    def _count(self, rows: Sequence[Row], shown: Sequence[Counting]) -> Slot:
        counts = sorted(
            {*self._fractions(rows), *(slot for slot, role in self._named().items() if role == "x")},
            key=lambda slot: slot.column or 0,
        )
        if len(shown) == 1:  # A column of rates shows which of several is meant.
            counts = [one for one in counts if one in shown[0].events] or counts
        what = "the count; name one with --x"
        if count := self.roles.named.get("x") or _only(self.sheet, counts, ("x", "successes"), what):
            return count
        advice = "head one x, successes, events, count or cases, or name it with --x"
        raise InputError(f"no column holds the count{_listing(self.sheet)}; {advice}")

    def _size(self, rows: Sequence[Row], count: Slot, shown: Sequence[Counting]) -> Slot | None:
        named, fractions, family = self._named(), self._fractions(rows), self._family(rows)
        if size := self.roles.named.get("exposure") or self.roles.named.get("n"):
            return size
        if count in fractions:
            return count._replace(part="size")
        sizes = [slot for slot, role in named.items() if role != "x" and slot not in fractions]
        sizes = [slot for slot in sizes if not all(row.figures[slot.column or 0].is_nothing for row in rows)] or sizes
        if len(shown) == 1:
            sizes = [one for one in sizes if one in shown[0].size] or sizes
        if family:
            suited = [slot for slot in sizes if (named[slot] == "exposure") == (family == "poisson")]
        else:
            # Beside patients, person-years are the exposure. A column only called exposure may be a dose or a group.
            suited = [
                one
                for one in sizes
                if named[one] == "exposure" and self.sheet.names[one.column or 0].lower() != "exposure"
            ]
            suited = suited or [slot for slot in sizes if len({named[one] for one in sizes}) == 1]
        literal = ("n", "trials") if suited else ()
        size = _only(
            self.sheet, suited or sizes, literal, "the trials or the exposure; name one with --n or --exposure"
        )
        if size is None and not family:
            raise InputError(
                f"no column holds the trials or the exposure{_listing(self.sheet)}; head one n, trials, total, "
                "exposure or person-years, name it with --n or --exposure, or give --family poisson for bare counts"
            )
        return size


def _listing(sheet: Sheet) -> str:
    names = [quoted(heading) for heading in sheet.headings if heading]
    more = ", ..." if names[LISTED_COLUMNS:] else ""
    return f" (the columns are {', '.join(names[:LISTED_COLUMNS])}{more})" if names else ""


def _names_fraction(name: str) -> bool:
    above, _, below = name.partition("/")
    is_size = not below or read_words(re.sub(r"\(.*", "", below)).role in ("n", "exposure")
    return is_size and read_words(above).role in ("x", "n")


def _only(sheet: Sheet, slots: Sequence[Slot], literal: Sequence[str], what: str) -> Slot | None:
    slots = [slot for slot in slots if sheet.names[slot.column or 0].lower() in literal] or slots
    if len(slots) > 1:
        first, second = (quoted(sheet.title(slot.column or 0)) for slot in slots[:2])
        raise InputError(f"both {first} and {second} could be {what}")
    return slots[0] if slots else None
