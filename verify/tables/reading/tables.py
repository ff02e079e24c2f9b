"""From the grids of a file to its tables, each with a reading for every column of results."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from verify.certified.errors import InputError
from verify.tables.formats.grid import Grid, as_text, quoted
from verify.tables.questions import TableEntry
from verify.tables.reading.cells import find_decimal_mark
from verify.tables.reading.choosing import read_intervals
from verify.tables.reading.columns import ResultColumn, interval_columns
from verify.tables.reading.context import Context
from verify.tables.reading.describing import describe
from verify.tables.reading.filling import fill_column, fill_gaps
from verify.tables.reading.neighbours import ShortTable, add_references
from verify.tables.reading.percentages import estimate_columns, read_estimates
from verify.tables.reading.plans import Kind, TablePlan
from verify.tables.reading.readings import Reading
from verify.tables.reading.roles import ENDS, apply_options, recognise
from verify.tables.reading.sections import GridSection, TableLine, find_sections, headings_of
from verify.tables.reading.views import TableRow, View
from verify.tables.reading.words import read_words
from verify.tables.settings import Options

NO_TABLE = "the file is empty, or holds no table"
LISTED_COLUMNS = 10
# The columns that an earlier check added.
_OURS = re.compile(
    r"(?:certified_(?:lower|upper|estimate)|(?:method|level|per|column|options)_used|verdict|diagnosis|seal)(_\d+)?"
)


@dataclass
class Table:
    name: str
    section: GridSection
    options: Options
    plan: TablePlan | None = None  # None if it states nothing.
    problem: str = ""  # Why it does not.
    notes: list[str] = field(default_factory=list)  # How it was read.
    passed_over: list[str] = field(default_factory=list)
    # For a short table, by row: its line and what it states.
    entries: list[tuple[int, list[TableEntry]]] | None = None
    decimal_mark: str | None = "."
    result_columns: set[int] = field(default_factory=set)
    has_several_results: bool = False  # In one row.
    more: Iterable[TableLine] = ()  # Rows that are still to come, and are read as those before them.

    def rows(self) -> Iterator[TableLine]:
        return chain((line for line in self.section.lines if line.kind == "data"), self.more)


def read_tables(grids: Iterable[Grid], options: Options) -> list[Table]:
    """Reads the whole file, so that a fault in it is met before any row is checked. Raises InputError."""
    numbers, seen = count(1), Counter[str]()
    sections = [section for grid in grids for section in find_sections(grid, numbers.__next__)]
    tables = []
    for index, section in enumerate(sections, start=1):
        name = section.grid.name or str(index)
        seen[name] += 1
        tables.append(Table(name if seen[name] == 1 else f"{name} ({seen[name]})", section, options))
    return read_together(tables)


def read_together(tables: list[Table]) -> list[Table]:
    readers = []
    for table in tables:
        try:
            readers.append(_Reader(table))
        except InputError as error:  # An option may name a column of only some tables.
            table.problem = str(error)
    # Beside tables that print their intervals, a table of counts is not asking for any.
    may_fill = not any(reader.has_intervals for reader in readers)
    for reader in readers:
        reader.finish(may_fill)
    if not any(table.plan for table in tables):
        raise InputError(max(tables, key=lambda table: table.section.length).problem if tables else NO_TABLE)
    return tables


class _Reader:
    """Reads a table's printed results at once. What to fill in waits until the file's other tables are known."""

    def __init__(self, table: Table) -> None:
        self.table, section = table, table.section
        if not section.length:
            below = (
                section.header and f"the table has no rows below its header, which is line {section.header[-1].line}"
            )
            raise InputError(below or NO_TABLE)
        sample = section.sample
        self.filled: dict[int, int] = {}  # By the lower ends that an earlier check filled in: their methods' column.
        view = self._view([line.cells for line in sample if line.kind == "data"])
        roles = apply_options(view, table.options)
        view.take(sample, is_whole=section.is_short)
        recognise(view, roles)
        self.view, self.context = view, Context(view, roles, table.options)
        sizes = {at: role for at, (role, is_plain) in roles.inputs.items() if is_plain and role != "x"}
        rivals = list(sizes) if len(set(sizes.values())) > 1 else []
        self.plan = TablePlan(
            table.name, view, [], roles.settings, rivals, not section.grid.is_plain, roles.named.keys().isdisjoint(ENDS)
        )
        self.kinds: dict[Kind, list[TableRow]] = {}
        for row in view.rows:
            self.kinds.setdefault(self.plan.kind(row), []).append(row)
        self.empty: list[ResultColumn] = []
        self.doubted: list[ResultColumn] = []  # Those that might hold an interval.
        self._read_intervals()
        self.has_intervals = bool(self.plan.readings) or any(True for row in view.rows for _ in self.plan.strays(row))
        self._read_estimates()

    def _view(self, rows: Sequence[Sequence[object]]) -> View:
        table, section = self.table, self.table.section
        headings, names = headings_of(section)
        first = next((at for at, name in enumerate(names) if re.match("certified_lower|method_used", name)), len(names))
        ours = [at for at in range(first, len(names)) if _OURS.fullmatch(names[at])]
        for at in reversed(ours):
            headings[at] = names[at]
            if names[at].startswith("options_used"):
                table.options = table.options.over(
                    max((as_text(cells[at]) for cells in rows if cells[at:]), default="")
                )
            elif names[at].startswith("method_used") and re.fullmatch(r"lower(_\d+)?", names[max(at - 2, 0)]):
                self.filled[at - 2], headings[at - 2 : at] = at, names[at - 2 : at]
        mark, is_guess = table.options.decimal_mark, False
        if mark is None:
            hints = [read_words(name).hint for name in names]
            if any(read_words(name).role == "family" for name in names):  # Then n need not be whole.
                hints = ["exposure" if hint == "n" else hint for hint in hints]
            cells = (pair for cells in rows for pair in zip(cells, hints, strict=False))
            mark, is_guess = find_decimal_mark(cells, section.grid.delimiter)
        if mark == "," or is_guess:
            guess = "point, though no number shows it (else give --decimal comma)"
            table.notes.append(f"the decimal mark is the {'comma' if mark == ',' else guess}")
        table.decimal_mark = mark
        width = (
            max(len(record.cells) for record in section.header) if section.grid.delimiter and section.header else None
        )
        old_methods = frozenset(() if "level_used" in names else self.filled.values())
        return View(headings, names, section.notes, mark, width, frozenset(ours), old_methods)

    def _read_intervals(self) -> None:
        rows, columns = self.view.rows, interval_columns(self.view, self.context.roles)
        self.context.is_alone = sum(column.is_sure for column in columns) <= 1
        taken: set[int] = set()
        for column in sorted(columns, key=lambda column: not column.is_sure):
            if all(row.figures[at].is_nothing for row in rows for at in column.ends):
                self.empty.append(column)
            elif not column.ends & taken:
                if self.table.section.is_short:
                    add_references(rows, column)
                readings = {kind: self._interval_reading(column, members) for kind, members in self.kinds.items()}
                if column.is_sure or any(reading.source for reading in readings.values()):
                    self.plan.readings.append(readings)
                    taken |= column.indices
                elif self.view.has_decimals(max(column.ends)):
                    self.doubted.append(column)
        self.doubted = [column for column in self.doubted if not column.indices & taken]

    def _interval_reading(self, column: ResultColumn, rows: Sequence[TableRow]) -> Reading:
        if column.index not in self.filled:
            return read_intervals(self.context, column, rows)
        roles = self.context.roles
        roles = replace(roles, settings={**roles.settings, "method": self.filled[column.index]})
        return replace(read_intervals(replace(self.context, roles=roles), column, rows), is_ours=True)

    def _read_estimates(self) -> None:
        # A cell of intervals may have a percentage alone in its other rows. Any other estimate is checked only once.
        taken = {
            slot
            for one in self.plan.each_reading()
            for slot in one.column.slots
            if slot and (slot.part == "number" or slot.column != one.column.index)
        }
        for column in estimate_columns(self.context) if self.plan.is_whole else ():
            if column.estimate not in taken:
                found = {kind: read_estimates(self.context, column, rows) for kind, rows in self.kinds.items()}
                if readings := {kind: reading for kind, reading in found.items() if reading}:
                    self.plan.readings.append(readings)

    def _fill(self, may_fill: bool) -> None:
        is_forced = self.table.options.fill
        if (is_forced or not self.doubted) and fill_gaps(self.plan, self.context, self.kinds):
            return
        if is_forced or may_fill:
            readings = fill_column(self.plan, self.context, self.kinds, self.empty)
            if self.doubted and not is_forced:
                raise InputError(
                    f"{quoted(self.doubted[0].heading)} could be an interval; "
                    "name it with --interval, or --lower and --upper, or give --fill"
                )
            self.plan.readings = readings

    def finish(self, may_fill: bool) -> None:
        table, plan = self.table, self.plan
        table.problem = "it prints nothing that can be checked"
        try:
            self._fill(may_fill)
        except InputError as error:
            table.problem = str(error)
            table.passed_over += [f"nothing is filled in: {error}"] * (table.options.fill or "could be" in str(error))
        plan.readings.sort(key=lambda column: next(iter(column.values())).column.index)
        table.result_columns = {at for reading in plan.each_reading() for at in reading.column.indices}
        used = [(reading, self.view) for reading in plan.each_reading()]
        is_stating = bool(used) or self.has_intervals
        if table.section.is_short:
            whole = ShortTable(plan, self.context)
            table.entries, used = list(whole.rows()), whole.readings_used()
            table.result_columns |= {
                cell[1] - 1 for entry in whole.found.values() for cell in entry.place.cells if cell
            }
            is_stating = bool(whole.found) and (is_stating or bool(used))
        table.notes[:0] = dict.fromkeys(describe(reading, view) for reading, view in used)
        table.has_several_results = len(plan.readings) > 1 or any(view.turned_from for _, view in used)
        if unread := [
            quoted(self.view.title(at))
            for at in plan.unused
            if at not in table.result_columns and self.view.has_shares(at)
        ]:
            why = "no count and size in the table give" if plan.is_whole else "not asked for:"
            table.passed_over.append(f"{why} {', '.join(unread[:LISTED_COLUMNS])}")
        table.plan = plan if is_stating else None
        self.view.rows = []  # The plan goes to the workers without them.
