"""The sheets of an xlsx workbook.

openpyxl is not asked to open it: read row by row, it tells neither merged cells, hidden rows nor raised text, and it
knows only one of the format's two namespaces.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.worksheet.cell_range import CellRange

from verify.certified.errors import InputError
from verify.tables.formats.elements import each_parsed, parsed
from verify.tables.formats.grid import Grid, Record, Spanned, quoted
from verify.tables.formats.sheets import Book, read_records, string_of

LISTED_PLACES = 10

_CHUNK_BYTES, _LONGEST_TAG = 1 << 20, 1000
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]+\d+:[A-Z]+\d+)[\"']")
_HIDDEN = re.compile(rb" hidden=[\"'](?:1|true)[\"'][^<>]*>")
_PLACE = re.compile(rb" (r|min|max)=[\"'](\d{1,7})[\"']")
_TRUE = ("1", "true")


def read_sheets(file: IO[bytes], only: str | None) -> Iterator[Grid]:
    with zipfile.ZipFile(file) as archive:
        root, links = (
            parsed(archive.read(f"xl/{part}"), is_xml=True) for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        # By the id of each part, its kind and its name in the archive.
        parts = {
            link.get("Id"): (link.get("Type").rpartition("/")[2], posixpath.join("xl", link.get("Target")).lstrip("/"))
            for link in links
        }
        sheets = {}
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            kind, path = next((parts[value] for key, value in sheet.items() if key.endswith("}id") and value), ("", ""))
            if kind == "worksheet":
                sheets[sheet.get("name")] = path, sheet.get("state", "visible") != "visible"
        if only is not None and only not in sheets:
            raise InputError(f"there is no sheet {quoted(only)}; the sheets are {', '.join(map(quoted, sheets))}")
        book = _book(archive, root, dict(parts.values()))
        for name in sheets if only is None else [only]:
            path, is_hidden = sheets[name]
            with archive.open(path) as part:
                merged, remarks = _layout(part)
            if is_hidden:
                remarks = ["the sheet is hidden, and is checked too", *remarks]
            yield Grid(_merge(_records(archive, path, book), merged), name, remarks=tuple(remarks))


def _book(archive: zipfile.ZipFile, root: Any, paths: dict[str, str]) -> Book:
    strings, formats = [], []
    if paths.get("sharedStrings") in archive.namelist():
        with archive.open(paths["sharedStrings"]) as part:
            strings = list(map(string_of, each_parsed(part, "si")))
    if paths.get("styles") in archive.namelist():
        styles = parsed(archive.read(paths["styles"]), is_xml=True)
        own = {int(code.get("numFmtId")): code.get("formatCode") for code in styles.iterfind("{*}numFmts/{*}numFmt")}
        codes = {**BUILTIN_FORMATS, **own}
        formats = [
            codes.get(int(style.get("numFmtId", 0))) or "General" for style in styles.iterfind("{*}cellXfs/{*}xf")
        ]
    is_from_1904 = any(rule.get("date1904") in _TRUE for rule in root.iterfind("{*}workbookPr"))
    is_uncomputed = any(rule.get("fullCalcOnLoad") in _TRUE for rule in root.iterfind("{*}calcPr"))
    return Book(strings, formats or ["General"], MAC_EPOCH if is_from_1904 else WINDOWS_EPOCH, is_uncomputed)


def _records(archive: zipfile.ZipFile, path: str, book: Book) -> Iterator[Record]:
    with archive.open(path) as part:
        yield from read_records(part, book)


def _layout(part: IO[bytes]) -> tuple[list[CellRange], list[str]]:
    """The merged cells, and remarks on what is hidden. They are needed before the rows, and a search is quick."""
    merged, text = set(), b""
    rows, columns = set[int](), set[tuple[int, int]]()
    while chunk := part.read(_CHUNK_BYTES):
        text = text[-_LONGEST_TAG:] + chunk
        merged.update(_MERGE.findall(text))
        for hidden in _HIDDEN.finditer(text):
            tag = text[text.rfind(b"<", 0, hidden.start()) : hidden.end()]
            place = {name: int(number) for name, number in _PLACE.findall(tag)}
            if b"r" in place and not tag.endswith(b"/>") and not text.startswith(b"</", hidden.end()):
                rows.add(place[b"r"])
            elif place.keys() == {b"min", b"max"}:
                columns.add((place[b"min"], place[b"max"]))
    letters = [":".join(map(get_column_letter, sorted(set(span)))) for span in sorted(columns)]
    remarks = [
        f"hidden {what} are checked too: {', '.join(places[:LISTED_PLACES])}"
        + (f" and {len(places) - LISTED_PLACES:,} more" if len(places) > LISTED_PLACES else "")
        for what, places in (("rows", list(map(str, sorted(rows)))), ("columns", letters))
        if places
    ]
    return [CellRange(found.decode()) for found in sorted(merged)], remarks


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
