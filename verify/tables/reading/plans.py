"""A table's readings, applied to its rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from verify.certified.errors import InputError
from verify.certified.inputs import exact_text
from verify.families.methods.catalog import Approximation, Credible, HighestDensity
from verify.families.methods.contrasts import WaldRatio
from verify.tables.formats.grid import Spanned, as_text
from verify.tables.questions import Place, Question, Recipe, TableEntry
from verify.tables.reading.columns import ResultColumn, in_one_cell
from verify.tables.reading.readings import MissingInput, Reading
from verify.tables.reading.views import Slot, TableRow, View
from verify.tables.reading.words import plain_words

LABEL_CELLS = 2

# What sets a row apart from others in the same column: its family, and which of several sizes it gives.
Kind = tuple[object, ...]


@dataclass
class TablePlan:
    """It is sent to the workers, which read and check the rows of a long table by themselves."""

    name: str
    view: View
    readings: list[Mapping[Kind, Reading]]  # For each column of results.
    settings: Mapping[str, int]
    size_columns: Sequence[int]  # If it has both trials and exposures.
    has_lines: bool
    is_whole: bool  # False if an option names the one interval to check.

    def each_reading(self) -> Iterator[Reading]:
        return (reading for column in self.readings for reading in column.values())

    def kind(self, row: TableRow) -> Kind:
        family = plain_words(row.figures[self.settings["family"]].text) if "family" in self.settings else ""
        return (family, *(row.figures[at].is_nothing for at in self.size_columns)) if self.size_columns else (family,)

    @cached_property
    def unused(self) -> list[int]:
        """The columns that only pass through. It is asked for only once the readings are all there."""
        used = set[int]().union(*(reading.columns_used for reading in self.each_reading()))
        return [at for at in range(len(self.view.headings)) if at not in used]

    @property
    def infers_no_method(self) -> bool:
        return all(
            "method" not in one.assumed or one.settings.keys() & {"method", "prior"} for one in self.each_reading()
        )

    def entries(self, row: TableRow) -> list[TableEntry]:
        if row.fault:
            return [self._bare(row, None, "invalid", row.fault)]
        kind = self.kind(row)
        found = [entry for column in self.readings if kind in column and (entry := self.entry(column[kind], row))]
        for at in self.strays(row):
            if not any(cell and cell[1] == at + 1 for entry in found for cell in entry.place.cells[1:]):
                column = in_one_cell(self.view, at)
                found.append(self._bare(row, column, "unchecked", "it is not printed in a way that can be checked"))
        return sorted(found, key=lambda entry: entry.key) if len(found) > 1 else found

    def strays(self, row: TableRow) -> Iterator[int]:
        """The cells that look like intervals, whatever their columns were taken for."""
        for at, figures in enumerate(row.figures if self.is_whole else ()):
            if figures.form not in ("interval", "garbled") or isinstance(row.cells[at], Spanned):
                continue
            words, label = self.view.words[at], row.wording
            if "±" in figures.text:
                is_interval = words.is_interval or label.is_interval
            else:
                is_interval = (figures.form == "interval" or figures.hides_interval) and bool(at or figures.estimate)
            if is_interval and not (words.is_spread or label.is_spread or at in self.settings.values()):
                yield at

    def entry(self, reading: Reading, row: TableRow) -> TableEntry | None:
        """None if the row states nothing in this column."""
        column, numbers = reading.column, reading.printed(row)
        has_interval = bool(numbers[1] or numbers[2])
        doubt = reading.doubt
        if row.label and not reading.is_waiting:
            if row.wording.is_spread if column.is_interval else row.is_summary:
                return None
            doubt = doubt or row.doubt
        is_filled = reading.fills and not (has_interval or doubt) and column.is_open(row)
        try:
            column.refuse_garbled(row, has_interval)
            if not (has_interval or is_filled or (numbers[0] and reading.gives_estimates)):
                return None
            if reading.rule is None:
                return self._bare(row, column, "unchecked", reading.refusal)
            own = reading.own_settings(row)
            question = reading.question(row, numbers, own)
        except InputError as error:
            if isinstance(error, MissingInput):
                is_invalid = error.is_slip and reading.is_named and (has_interval or reading.is_waiting)
            else:
                is_invalid = column.wording.is_interval or not reading.refusal
            if is_invalid and not doubt:
                return self._bare(row, column, "invalid", str(error), reading)
            reason = doubt or reading.refusal or str(error)
            return self._bare(row, column, "unchecked", reason, reading) if has_interval else None
        recipes = reading.rule.recipes(question)
        is_bayesian = bool(question.methods) and isinstance(question.methods[0], Credible | HighestDensity)
        return TableEntry(
            self._place(row, column),
            tuple(numbers),
            tuple(
                str(one) if isinstance(one, int) else exact_text(one)
                for sample in question.samples
                for one in sample.observed
            ),
            question,
            recipes,
            verdict="unchecked" if reading.refusal and has_interval else "filled" if is_filled else "",
            reason=reading.refusal or doubt or (_edge_doubt(question, recipes[0]) if has_interval else ""),
            fitting=() if question.methods else reading.fitting,
            assumed=reading.assumptions(own),
            is_stated=bool(question.methods) or "method" not in reading.assumed,
            rival=None if question.methods else reading.rival,
            spares_estimate=reading.spares_estimate or is_bayesian,
            is_filled=is_filled or reading.is_ours,
        )

    def _bare(
        self, row: TableRow, column: ResultColumn | None, verdict: str, reason: str, reading: Reading | None = None
    ) -> TableEntry:
        def text(slots: Sequence[Slot]) -> str:
            if len(slots) != 1 or not slots[0].is_in_cell or slots[0].via:
                return ""
            return (row.printed(slots[0]) or row.figures[slots[0].column]).text

        tallies = reading.tallies[:1] if reading else ()
        counts = tuple(text(slots) for tally in tallies for slots in (tally.events, tally.size))
        numbers = tuple(column.numbers(row)) if column else (None,) * 3
        return TableEntry(self._place(row, column), numbers, counts, verdict=verdict, reason=reason)

    def _place(self, row: TableRow, column: ResultColumn | None) -> Place:
        view, slots = self.view, column.slots if column else (None,) * 3
        if view.turned_from and column:
            home, heading = view.turned_from[column.index], row.label or f"column {row.line + 1}"
            cells = tuple(slot and (view.turned_from[slot.column].line, row.line + 1) for slot in slots)
            return Place(self.name, home.number, home.line if self.has_lines else None, heading, home.label, {}, cells)
        other = {view.headings[at]: as_text(row.cells[at]) for at in self.unused if view.headings[at]}
        cells = tuple([slot and (row.line, slot.column + 1) for slot in slots])
        line, heading = row.line if self.has_lines else None, column.heading if column else ""
        return Place(self.name, row.number, line, heading, self._label(row), other, cells)

    def _label(self, row: TableRow) -> str:
        """Its first words, or else a number that comes before all else, with its heading."""
        filled = [at for at in self.unused if row.figures[at].form != "empty"]
        labels = [at for at in filled if row.figures[at].is_label][:LABEL_CELLS]
        is_first = bool(filled) and all(figures.form == "empty" for figures in row.figures[: filled[0]])
        if is_first and filled[0] not in labels and filled[0] + 1 not in labels and self.view.headings[filled[0]]:
            return f"{self.view.headings[filled[0]]} {row.figures[filled[0]].text}"
        return ", ".join(dict.fromkeys(row.figures[at].text for at in labels if at <= labels[0] + 1))


def _edge_doubt(question: Question, recipe: Recipe) -> str:
    """Formulas on the scale of logarithms fail at a count of 0, and packages patch them in different ways."""
    method = recipe.method
    is_patched = isinstance(method, WaldRatio) or (isinstance(method, Approximation) and method.at_edge == "exact")
    is_edge = is_patched and any(sample.edge_reached(upper) for sample in question.samples for upper in (False, True))
    return f"{method.name} has no agreed value where a count is 0" if is_edge else ""
