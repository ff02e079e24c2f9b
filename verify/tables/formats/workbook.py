"""The sheets of an xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import cache
from itertools import repeat
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from verify.certified.errors import InputError
from verify.tables.formats.grid import MAX_ROWS, Formatted, Grid, Record, Spanned, Unreadable, quoted

_CHUNK_BYTES, _LONGEST_TAG = 1 << 20, 100
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]+\d+:[A-Z]+\d+)[\"']")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")


class _Markup(NamedTuple):
    """What openpyxl does not tell of a sheet that it reads row by row."""

    merged: list[CellRange]
    has_formulas: bool
    is_uncomputed: bool


def read_sheets(file: IO[bytes], only: str | None) -> Iterator[Grid]:
    with ExitStack() as stack:

        @cache
        def book(values: bool) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="openpyxl")  # They are about features that it would not save.
                return stack.enter_context(closing(load_workbook(file, True, data_only=values, keep_links=False)))

        sheets = {sheet.title: sheet for sheet in book(True).worksheets}
        if only is not None and only not in sheets:
            raise InputError(f"there is no sheet {quoted(only)}; the sheets are {', '.join(map(quoted, sheets))}")
        markup_of = _markup_reader(stack.enter_context(zipfile.ZipFile(file)))
        for name in sheets if only is None else [only]:
            markup = markup_of(name)
            # Only with the formulas beside the values can one that was never computed be told from an empty cell.
            formulas = book(False)[name] if markup.has_formulas else None
            yield Grid(_merge(_records(sheets[name], formulas, markup.is_uncomputed), markup.merged), name)


def _markup_reader(archive: zipfile.ZipFile) -> Callable[[str], _Markup]:
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}")) for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {
        sheet.get("name"): next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        for sheet in book.iterfind("{*}sheets/{*}sheet")
    }
    is_uncomputed = any(rule.get("fullCalcOnLoad") in ("1", "true") for rule in book.iterfind("{*}calcPr"))

    def markup_of(name: str) -> _Markup:
        merged, has_formulas, text = set(), False, b""
        with archive.open(parts[name][1:] if parts[name].startswith("/") else f"xl/{parts[name]}") as part:
            while chunk := part.read(_CHUNK_BYTES):
                text = text[-_LONGEST_TAG:] + chunk
                merged.update(_MERGE.findall(text))
                has_formulas = has_formulas or bool(_FORMULA.search(text))
        return _Markup([CellRange(found.decode()) for found in sorted(merged)], has_formulas, is_uncomputed)

    return markup_of


def _records(values: Any, formulas: Any, is_uncomputed: bool) -> Iterator[Record]:
    """The rows that hold anything, with one empty record for each run of empty rows between them."""
    for sheet in filter(None, (values, formulas)):
        sheet.reset_dimensions()  # Some programs record too small a size, which would drop rows silently.
    last = 0
    sources = formulas.iter_rows() if formulas else repeat(repeat(None))
    for line, rows in enumerate(zip(values.iter_rows(), sources, strict=False), start=1):
        if line > MAX_ROWS:
            raise InputError(f"the sheet {quoted(values.title)} goes past row {MAX_ROWS:,}, where a workbook ends")
        cells = [_read_cell(cell, source, is_uncomputed) for cell, source in zip(*rows, strict=False)]
        while cells and cells[-1] is None:
            cells.pop()
        if cells:
            if line > last + 1:
                yield Record(line - 1, [])
            yield Record(last := line, cells)


def _read_cell(cell: Any, source: Any, is_uncomputed: bool) -> object:
    # A formula whose saved result is the empty text has the type "str". XlsxWriter saves every result as 0.
    is_unsaved = (cell.value is None and cell.data_type != "str") or (is_uncomputed and cell.value == 0)
    if is_unsaved and source is not None and source.data_type == "f":
        text = str(getattr(source.value, "text", source.value))
        return Unreadable(text, "General", "is a formula with no saved value; open and save the workbook to compute it")
    if cell.value is None:
        return None
    if cell.data_type == "d":
        reason = "has been turned into a date; format the cell as text and type it again"
        return Unreadable(cell.value, cell.number_format, reason)
    return Formatted(cell.value, cell.number_format) if cell.data_type == "n" else cell.value


def _merge(records: Iterator[Record], ranges: list[CellRange]) -> Iterator[Record]:
    waiting = sorted(ranges, key=lambda area: -area.min_row)
    covered: dict[int, tuple[object, int]] = {}  # By column, from 0: the cell, and its last row.
    for line, row in records:
        cells = list(row)
        while waiting and waiting[-1].min_row <= line:
            area = waiting.pop()
            if area.min_row == line and area.min_col <= len(cells) and (cell := cells[area.min_col - 1]) is not None:
                covered |= dict.fromkeys(range(area.min_col - 1, area.max_col), (Spanned(cell), area.max_row))
        covered = {column: held for column, held in covered.items() if held[1] >= line}
        if cells and covered:
            cells += [None] * (max(covered) + 1 - len(cells))
            for column, (cell, _) in covered.items():
                cells[column] = cell if cells[column] is None else cells[column]
        yield Record(line, cells)
