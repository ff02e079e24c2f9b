"""The tables of a Word document, as they stand with all tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from typing import IO, Any

from verify.certified.errors import InputError
from verify.tables.formats.grid import MAX_COLUMNS, Grid, MergedCell, Record, Spanned, as_text, spread
from verify.tables.formats.markup import name_of, parsed

FORMAT = "a docx document"

_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom", "Fallback")
# In place of the text of a cell that continues the one above it. XML cannot hold this character.
_CONTINUED = "\0"


def blocks(file: IO[bytes]) -> Iterator[Grid | str]:
    with zipfile.ZipFile(file) as archive:
        root = parsed(archive.read("word/document.xml"), is_xml=True)
    if root is None:
        raise InputError("the document is empty")
    for element in _within(root, ("p", "tbl")):
        if name_of(element) == "p":
            yield "# " * _setting(element, "pPr/pStyle").startswith("Heading") + _text(element)
        # A table may also stand in a cell or a text box.
        yield from (Grid(_records(table)) for table in element.iter("{*}tbl"))


def _within(element: Any, names: tuple[str, ...]) -> Iterator[Any]:
    """The outermost elements with these names, through any wrappers such as content controls."""
    for child in element:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in (*_REMOVED, "tbl"):
            yield from _within(child, names)


def _setting(element: Any, path: str, default: str = "") -> str:
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return "" if found is None else next((value for key, value in found.items() if key.endswith("}val")), default)


def _records(table: Any) -> list[Record]:
    rows = [row for row in _within(table, ("tr",)) if row.find("{*}trPr/{*}del") is None]
    records = spread(enumerate(map(_merged_cells, rows), start=1))
    for above, (_, cells) in zip([Record(0, []), *records], records, strict=False):
        for column, cell in enumerate(cells):
            if cell in (_CONTINUED, Spanned(_CONTINUED)):
                cells[column] = Spanned(as_text(above.cells[column]) if column < len(above.cells) else "")  # type: ignore[index]
    return records


def _merged_cells(row: Any) -> list[MergedCell]:
    cells = [MergedCell("")] * min(int(_setting(row, "trPr/gridBefore") or 0), MAX_COLUMNS)
    for cell in _within(row, ("tc",)):
        text = " ".join(map(_text, _within(cell, ("p",)))).strip()
        is_continued = _setting(cell, "tcPr/vMerge", "continue") == "continue"
        cells.append(
            MergedCell(_CONTINUED if is_continued else text, max(int(_setting(cell, "tcPr/gridSpan") or 1), 1))
        )
    return cells


def _text(paragraph: Any) -> str:
    pieces = []
    for run in _within(paragraph, ("r",)):
        text = "".join(part.text or "" if name_of(part) == "t" else _SIGNS.get(name_of(part), "") for part in run)
        pieces.append(f"^{text} " if text.strip() and _setting(run, "rPr/vertAlign") == "superscript" else text)
    return "".join(pieces)
