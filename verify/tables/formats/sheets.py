"""The cells of one sheet of a workbook, read row by row."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import IO, Any, NamedTuple

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.utils.escape import unescape

from verify.certified.errors import InputError
from verify.tables.formats.elements import each_parsed, name_of
from verify.tables.formats.grid import MAX_COLUMNS, MAX_ROWS, Formatted, Record, Unreadable
from verify.tables.formats.runs import ALIGNMENTS, ON_LINE, Run, in_font, shown

_NO_VALUE = "is a formula with no saved value; open and save the workbook to compute it"
_DATE = "has been turned into a date; format the cell as text and type it again"
_WHOLE = re.compile(r"\s*[-+]?[0-9]+\s*")


class Book(NamedTuple):
    """What the sheets of a workbook share."""

    strings: list[str]
    number_formats: list[str]  # By style.
    epoch: datetime
    is_uncomputed: bool


def string_of(item: Any) -> str:
    """Text is kept to the letter, unless some of it is raised, struck out or in a symbol font."""
    if len(item) == 1 and name_of(item[0]) == "t":
        return str(unescape(item[0].text or ""))
    plain, runs = "", []
    for part in item.iterchildren("{*}t", "{*}r"):
        text = unescape((part.text if name_of(part) == "t" else part.findtext("{*}t")) or "")
        look = {name_of(setting): setting.get("val", "1") for setting in part.iterfind("{*}rPr/*")}
        plain += text
        if look.get("strike") not in ("1", "true"):
            runs.append(Run(in_font(text, look.get("rFont", "")), ALIGNMENTS.get(look.get("vertAlign", ""), ON_LINE)))
    return plain if "".join(run.text for run in runs if run.level == ON_LINE) == plain else shown(runs)


def read_records(part: IO[bytes], book: Book) -> Iterator[Record]:
    """The rows that hold anything, with one empty record for each run of empty rows between them."""
    line = last = 0
    for row in each_parsed(part, "row"):
        line = max(int(float(row.get("r", 0))), line + 1)
        if line > MAX_ROWS:
            raise InputError(f"a sheet goes past row {MAX_ROWS:,}, where a workbook ends")
        cells: list[object] = []
        column = 0
        for element in row:
            address = element.get("r")
            column = column_index_from_string(address.rstrip("0123456789")) if address else column + 1
            if column <= MAX_COLUMNS and (cell := _cell(element, book)) is not None:
                cells += [None] * (column - len(cells))
                cells[column - 1] = cell
        if cells:
            if line > last + 1:
                yield Record(line - 1, [])
            yield Record(last := line, cells)


def _cell(element: Any, book: Book) -> object:
    kind, parts = element.get("t", "n"), {name_of(part): part for part in element}
    text = parts["v"].text if "v" in parts else None
    if "is" in parts:
        return string_of(parts["is"]) or None
    # A formula whose saved result is the empty text has the type "str". XlsxWriter saves every result as 0.
    if "f" in parts and ((not text and kind != "str") or (book.is_uncomputed and text == "0" and kind == "n")):
        return Unreadable(f"={parts['f'].text or ''}", "General", _NO_VALUE)
    if not text:
        return None
    if kind not in ("n", "d"):
        return book.strings[int(text)] if kind == "s" else text in ("1", "true") if kind == "b" else text
    number_format = book.number_formats[int(element.get("s") or 0)]
    if kind == "d":
        return Unreadable(from_ISO8601(text), number_format, _DATE)
    number = int(text) if _WHOLE.fullmatch(text) else float(text)
    if not _is_date(number_format):
        return Formatted(number, number_format)
    try:
        date = from_excel(number, book.epoch, is_timedelta_format(number_format))
    except (OverflowError, ValueError):
        return Unreadable(number, "General", _DATE)
    return Unreadable(date, number_format, _DATE)


_is_date = lru_cache(maxsize=1024)(is_date_format)
