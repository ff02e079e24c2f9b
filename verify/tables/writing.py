"""The checked tables as CSV or xlsx: every input cell, and the results beside it."""

import csv
import io
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from verify.certified.errors import InputError
from verify.certified.value import Certified
from verify.tables.checking.running import CheckedRow
from verify.tables.formats.grid import MAX_COLUMNS, MAX_ROWS, Formatted, Spanned, Unreadable, as_text, stored
from verify.tables.layout.sections import TableLine
from verify.tables.results import RowResult, Written
from verify.tables.table import SENTENCE_HEADINGS, Table

SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_WORKBOOK_TEXT = 32_767
ADDED = (
    "certified_lower",
    "certified_upper",
    "method_used",
    "verdict",
    "diagnosis",
    "certified_estimate",
    "level_used",
    "per_used",
)

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]\s*\S|[\t\r]")
_SIGNED_NUMBER = re.compile(r" *[+-][0-9.,]+(?:[eE][+-]?[0-9]+)? ?%? *")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?(%?)")
_SHEET_END = b"</worksheet>"
_NO_ROOM = "cannot write the workbook: there is no room for its sheets in the folder for temporary files (TMPDIR)"

# The heading of a column of results, and which of its results in one row is meant.
Group = tuple[str | None, int]


class Output(NamedTuple):
    """`rows` can be read more than once. `seal` stands in the file, and `record` too if it is a workbook."""

    tables: Sequence[Table]
    rows: Iterable[CheckedRow]
    seal: str = ""
    record: Mapping[str, str] = {}
    encoding: str = "utf-8"


def check_destination(path: Path, tables: Sequence[Table] = ()) -> None:
    """Refuse, before the work is done, what could not be written after it."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"--output is {str(path)!r}; it must end in {', '.join(SUFFIXES)}")
    for table in tables if path.suffix.lower() == ".xlsx" else ():
        _check_size(len(table.section.lines), table.section.width + len(ADDED))


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"a sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and the table has more; write CSV"
        )


def write_tables(path: Path, output: Output) -> None:
    if path.suffix.lower() == ".xlsx":
        path.write_bytes(_workbook(output))
        return
    delimiter = (
        "\t" if path.suffix.lower() == ".tsv" else ";" if output.tables[0].section.grid.delimiter == ";" else ","
    )
    with path.open("w", encoding=output.encoding, errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        is_stacked = len({id(table.section.grid) for table in output.tables}) > 1
        for number, (name, rows) in enumerate(_sheets(output), start=1):
            if number > 1:
                writer.writerow([])
            if is_stacked:
                writer.writerow([f"Table {number}: {name}"])
            for table, cells in rows:
                writer.writerow([_csv_text(cell, table, at in table.result_columns) for at, cell in enumerate(cells)])


def _sheets(output: Output) -> Iterator[tuple[str, Iterator[tuple[Table, Sequence[object]]]]]:
    """Each grid's name and rows."""
    groups: dict[str, dict[Group, bool]] = {table.name: {} for table in output.tables}
    for row in output.rows:
        for group, result in _grouped(row.results).items():
            groups[row.table][group] = groups[row.table].get(group, False) or result.verdict == "filled"
    checked, seals = iter(output.rows), [output.seal]
    pending = [next(checked, None)]

    def results_of(table: Table, line: TableLine) -> list[RowResult]:
        if (row := pending[0]) is None or (row.table, row.line) != (table.name, line.line):
            return []
        pending[0] = next(checked, None)
        return row.results

    def rows(tables: list[Table]) -> Iterator[tuple[Table, Sequence[object]]]:
        grid = tables[0].section.grid
        yield from ((tables[0], [text]) for text in grid.above if text)
        for table in tables:
            if grid.is_text:
                results = (result for line in table.section.lines for result in results_of(table, line))
                yield from ((table, cells) for cells in _sentence_rows(results, seals.pop() if seals else ""))
                continue
            extension = _Extension(table, groups[table.name], seals.pop() if seals and table.plan else "")
            yield from (
                (table, cells)
                for line in table.section.lines
                for cells in extension.rows(line, results_of(table, line))
            )
        yield from ((tables[-1], [text]) for text in grid.below)

    for _, same in groupby(output.tables, lambda table: id(table.section.grid)):
        tables = list(same)
        yield tables[0].name if tables[0].section.grid.name else "", rows(tables)


def _sentence_rows(results: Iterable[RowResult], seal: str) -> Iterator[Sequence[object]]:
    yield [*SENTENCE_HEADINGS, "seal"] if seal else SENTENCE_HEADINGS
    for index, result in enumerate(results):
        mended = [f"{end.printed} should be {end.correction}" for end in result.numbers if end.correction]
        diagnosis = "; ".join(filter(None, [*mended, result.diagnosis]))
        yield [result.sentence, result.column, result.verdict, diagnosis, "" if index else seal]


def _grouped(results: Sequence[RowResult]) -> dict[Group, RowResult]:
    seen = Counter[str | None]()
    grouped = {}
    for result in results:
        grouped[result.column, seen[result.column]] = result
        seen[result.column] += 1
    return grouped


class _Extension:
    """The columns that one table gains: a set for each of its columns of results, and then the options and the seal."""

    def __init__(self, table: Table, groups: dict[Group, bool], seal: str) -> None:
        # A row that cannot be read belongs to no column, and is reported in the first.
        self.groups = [group for group, is_filled in groups.items() if group[0] is not None or is_filled] or list(
            groups
        )
        self.table, self.last_line = table, 0
        view = table.plan.sheet if table.plan else None
        self.width = view.width or len(view.headings) if view else 0
        self.last = {name: text for name, text in (("options_used", table.options.recorded()), ("seal", seal)) if text}
        taken = {name.casefold() for name in view.names} if view else set()
        self.headings: list[str] = []
        for column, _ in self.groups:
            # Intervals that the table did not have get the names by which they can be checked again.
            names = [*(("lower", "upper") if column is None else ADDED[:2]), *ADDED[2:]]
            if len(self.groups) > 1:
                names.append("column_used")
            self.headings += _unused(names, taken)
        self.headings += _unused(list(self.last), taken)
        self.has_header = False

    def rows(self, line: TableLine, results: Sequence[RowResult]) -> Iterator[Sequence[object]]:
        table, header = self.table, self.table.section.header
        is_result = [
            line.kind != "header" and (line.kind != "data" or at in table.result_columns)
            for at in range(len(line.cells))
        ]
        cells = [
            (None if hidden else cell.cell) if isinstance(cell, Spanned) else cell
            for cell, hidden in zip(line.cells, is_result, strict=True)
        ]
        gap, self.last_line = line.line - self.last_line, line.line
        if table.plan is None or line.kind in ("note", "blank"):
            is_gap = not cells and not table.section.grid.delimiter and gap < line.line
            yield from [cells] * (gap if is_gap else 1)
            return
        added: Sequence[object] = [None] * len(self.headings)
        if line.kind == "header":
            added = self.headings if line.line == header[-1].line else added
        else:
            if not (header or self.has_header):
                self.has_header = True
                yield [*[None] * self.width, *self.headings]
            added = [*self._added(results), *self.last.values()]
            self.last = dict.fromkeys(self.last, "")
        # The cells of an overlong row go last, so that the results stay under their headings.
        yield [*cells[: self.width], *[None] * (self.width - len(cells)), *added, *cells[self.width :]]

    def _added(self, results: Sequence[RowResult]) -> Iterator[object]:
        grouped = _grouped(results)
        for at, group in enumerate(self.groups):
            result = grouped.get(group) or (None if at or (None, 0) in self.groups else grouped.get((None, 0)))
            if result is None:
                yield from [None] * (len(ADDED) + (len(self.groups) > 1))
                continue
            yield from (result.low.value, result.high.value, result.method, result.verdict, result.diagnosis)
            yield from (result.estimate.value, result.level, result.per)
            if len(self.groups) > 1:
                yield result.column


def _unused(names: list[str], taken: set[str]) -> list[str]:
    headings, attempt = names, 1
    while taken.intersection(headings):
        attempt += 1
        headings = [f"{name}_{attempt}" for name in names]
    taken.update(headings)
    return headings


def _csv_text(cell: object, table: Table, is_result: bool) -> str:
    """A printed result is written as it is shown, and any other number of a workbook in full."""
    if isinstance(cell, Certified | Written):
        return str(cell).replace(".", table.decimal_mark or ".")
    text = as_text(cell)
    if isinstance(cell, Formatted):
        text = text if is_result or _shows_all(cell, text) else repr(cell.value)
        return text.replace(".", table.decimal_mark or ".")
    return f"'{text}" if _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _shows_all(cell: Formatted, text: str) -> bool:
    """Whether the displayed text, which keeps trailing zeros, loses nothing of the stored number."""
    try:
        return float(text.replace("%", "e-2")) == cell.value
    except ValueError:
        return False


def _workbook(output: Output) -> bytes:
    """It is packed in memory, since an archive that fails on a full disk complains again when it is collected."""
    from lxml.etree import SerialisationError
    from openpyxl import Workbook  # It is slow to import.
    from openpyxl.cell import WriteOnlyCell

    def written(sheet: Any, cell: object, line: int) -> object:
        value = _workbook_value(cell, line)
        if not isinstance(cell, Formatted | Unreadable) and not (isinstance(value, str) and value[0] in "=#"):
            return value
        new = WriteOnlyCell(sheet, value)
        if isinstance(cell, Formatted):
            new.value, new.data_type = repr(cell.value), "n"  # openpyxl would keep only 16 digits.
        elif isinstance(value, str):
            new.data_type = "s"  # openpyxl would take "=..." for a formula.
        if isinstance(cell, Formatted | Unreadable) and cell.number_format != "General":
            new.number_format = cell.number_format
        return new

    def add(name: str, rows: Iterable[Sequence[object]]) -> None:
        sheet = book.create_sheet(re.sub(r"[\\*?:/\[\]'\x00-\x1f]", " ", name)[:28])
        try:
            with closing(sheet):  # Left open, it prints a traceback when it is collected.
                for line, cells in enumerate(rows, start=1):
                    _check_size(line, len(cells))
                    sheet.append([written(sheet, cell, line) for cell in cells])
        except SerialisationError:
            raise InputError(_NO_ROOM) from None

    book = Workbook(write_only=True)
    book.properties.creator = "priorproof"
    is_single = len({id(table.section.grid) for table in output.tables}) == 1
    for name, rows in _sheets(output._replace(seal="")):
        add(
            "checked" if is_single or not name else name,
            ([_as_number(cell, table) for cell in cells] for table, cells in rows),
        )
    if output.record:
        add("record", ([f"{name}: {text}"] for name, text in output.record.items()))
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content, "a") as archive:
        archive.comment = output.seal.encode()
        # lxml says nothing if only its last write to a sheet fails.
        for sheet in filter(lambda part: part.filename.startswith("xl/worksheets/"), archive.infolist()):
            with archive.open(sheet) as part:
                part.seek(-len(_SHEET_END), io.SEEK_END)
                if part.read() != _SHEET_END:
                    raise InputError(_NO_ROOM)
    return content.getvalue()


def _as_number(cell: object, table: Table) -> object:
    """Text that a number with a format shows just as well becomes that number."""
    found = isinstance(cell, str) and len(cell) <= sys.float_info.dig and _PLAIN_NUMBER.fullmatch(cell)
    if not found or (found[1] and table.decimal_mark != "."):
        return cell
    if not (found[1] or found[2]):
        return int(found[0])
    decimals = "." + "0" * len(found[1]) if found[1] else ""
    return Formatted(float(found[0].replace("%", "e-2")), f"0{decimals}{found[2]}")


def _workbook_value(cell: object, line: int) -> Any:
    if isinstance(cell, Certified | Written):
        text = str(cell)
        fits_in_a_double = cell.digits <= sys.float_info.dig and (text == "0" or 1e-300 < abs(float(text)) < 1e300)
        return float(text) if fits_in_a_double else text
    value = stored(cell)
    if not isinstance(value, str):
        return value
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > MAX_WORKBOOK_TEXT:
        raise InputError(
            f"row {line} has a cell of over {MAX_WORKBOOK_TEXT:,} characters, too long for xlsx; write CSV"
        )
    return text or None
