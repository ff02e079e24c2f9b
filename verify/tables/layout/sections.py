"""The tables in a grid: each one's caption, header, rows and footnotes, found in one pass."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.tables.formats.grid import CAPTION, Formatted, Grid, Record, Spanned, as_text, divide, tidy
from verify.tables.layout.cells import Figures, read_cell
from verify.tables.layout.words import read_words
from verify.tables.spool import Spool

# A table up to this long is held whole, so that a row may draw on its neighbours. A longer one is read from a sample.
SHORT_ROWS = 2000
EVEN_SAMPLE = 200
# Beside rows at even steps, the sample has the first row to show each of so many shapes in a column.
SHAPES_PER_COLUMN = 24
HEADER_ROWS = 5
NOTES_READ = 100

_SHAPE = str.maketrans("012345678", "9" * 9)
_DELIMITED_NUMBER = re.compile(r"[,;\t|][0-9]")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}(?:\.0)?")
_RULE = re.compile(r"[-–—=_:` \t\u00a0\x1a]*")


class TableLine(NamedTuple):
    """`kind` is data, header, note or blank. `number` counts the file's rows of data."""

    kind: str
    number: int
    line: int
    cells: Sequence[object]


@dataclass
class GridSection:
    grid: Grid
    header: list[Record]
    notes: list[str]  # Its caption and footnotes.
    lines: Spool[TableLine] = field(default_factory=Spool)
    length: int = 0
    width: int = 0
    note_lines: list[int] = field(default_factory=list)
    note_count: int = 0
    _sample: list[TableLine] = field(default_factory=list)
    _odd: list[TableLine] = field(default_factory=list)
    _shapes: list[set[object]] = field(default_factory=list)
    _step: int = 1

    @property
    def is_short(self) -> bool:
        return self.length <= SHORT_ROWS

    @property
    def sample(self) -> list[TableLine]:
        """All the lines of a short table."""
        return (
            list(self.lines)
            if self.is_short
            else sorted({row.number: row for row in self._sample + self._odd}.values())
        )

    @property
    def first_cells(self) -> Sequence[object]:
        return self._sample[0].cells

    def add(self, kind: str, record: Record, number: int = 0) -> None:
        row = TableLine(kind, number, *record)
        self.lines.append(row)
        if kind == "note" and self.length:
            self.note_count += 1
            if self.note_count <= NOTES_READ:
                self.note_lines.append(record.line)
        if kind != "data":
            return
        if self.length % self._step == 0:
            self._sample.append(row)
            if len(self._sample) == 2 * EVEN_SAMPLE:
                self._sample, self._step = self._sample[::2], 2 * self._step
        self.length += 1
        if len(record.cells) > self.width:
            self._shapes += [set() for _ in record.cells[self.width :]]
            self.width = len(record.cells)
        for seen, cell in zip(self._shapes, record.cells, strict=False):
            if len(seen) < SHAPES_PER_COLUMN:
                shape = cell.translate(_SHAPE) if isinstance(cell, str) else type(cell)
                if shape not in seen:
                    seen.add(shape)
                    if row not in self._odd[-1:]:
                        self._odd.append(row)


def texts_of(cells: Sequence[object]) -> dict[int, str]:
    """By column, each text that a row holds once."""
    return {
        at: tidy(as_text(cell))
        for at, cell in enumerate(cells)
        if not (isinstance(cell, Spanned) or _RULE.fullmatch(as_text(cell)))
    }


def find_sections(grid: Grid, next_number: Callable[[], int]) -> Iterator[GridSection]:
    """Every record goes to one section. The last has no rows if the grid has none."""
    section: GridSection | None = None
    pending: list[Record] = []
    previous: Sequence[object] = ()
    for index, record in enumerate(grid.records):
        # Some tables are marked as headings throughout.
        is_marked = index < (grid.header_rows or 0) and not _states_result(record)
        if is_marked or not _is_data(record, pending, is_first=section is None):
            pending.append(record)
            continue
        header = _header_in(pending, grid) if pending else range(0)
        if section is None or (header and _starts_table(pending, header, section, previous)):
            cut = _close(section, pending[: header.start if header else None], next_number)
            if section:
                yield section
            section = _open(grid, pending, cut, header)
        elif pending:
            _continue(section, pending, next_number)
        section.add("data", record, next_number())
        pending, previous = [], record.cells
    if section is None:
        section = _open(grid, pending, 0, _header_in(pending, grid))
    else:
        _continue(section, pending, next_number)
        section.notes += _words_of(pending)
    yield section


def _open(grid: Grid, pending: list[Record], start: int, header: range) -> GridSection:
    above = pending[start : header.start if header else None]
    section = GridSection(grid, [pending[at] for at in header], [*grid.above, *_words_of(above), *grid.below])
    for at, record in enumerate(pending[start:], start):
        section.add("header" if at in header else "note" if texts_of(record.cells) else "blank", record)
    return section


def _close(section: GridSection | None, between: list[Record], next_number: Callable[[], int]) -> int:
    """Gives the last table its footnotes, and returns how many records they took."""
    if section is None:
        return 0
    worded = [at for at, record in enumerate(between) if texts_of(record.cells)]
    notes = divide([_words_of([between[at]])[0] for at in worded])
    cut = worded[notes - 1] + 1 if notes else 0
    _continue(section, between[:cut], next_number)
    section.notes += _words_of(between[:cut])
    return cut


def _continue(section: GridSection, records: list[Record], next_number: Callable[[], int]) -> None:
    headers = [list(texts_of(record.cells).values()) for record in section.header]
    for record in records:
        texts = list(texts_of(record.cells).values())
        if len(texts) > 1 and texts not in headers:
            section.add("data", record, next_number())
        else:
            section.add("note" if texts else "blank", record)


def _words_of(records: Sequence[Record]) -> list[str]:
    return [" ".join(texts.values()) for record in records if (texts := texts_of(record.cells))][:NOTES_READ]


def _states_result(record: Record) -> bool:
    figures = [read_cell(cell, ".") for cell in record.cells[1:]]
    return any(one.estimate or one.hides_result or (one.number and one.number.places > 0) for one in figures)


def _is_data(record: Record, pending: Sequence[Record], is_first: bool) -> bool:
    if not (is_first or pending) and any(
        isinstance(cell, Formatted) or (isinstance(cell, str) and cell.isdigit()) for cell in record.cells
    ):
        return True
    texts = texts_of(record.cells)
    figures = [read_cell(record.cells[at], ".") for at in texts]
    numbers = [one.text for at, one in enumerate(figures) if one.is_numeric or (at and _is_mostly_numbers(one))]
    if not numbers:
        # A row that was written with another delimiter is one cell, and must not pass unseen.
        is_undivided = (
            len(texts) == 1
            and not is_first
            and len(_DELIMITED_NUMBER.findall(figures[0].text)) >= 2
            and figures[0].text.count(" ") < 3
        )
        withheld = sum(one.is_nothing and len(one.text) > 1 for one in figures[1:])
        return is_undivided or (withheld > 0 and 2 * withheld >= len(figures) - 1)
    has_header = any(len(texts_of(earlier.cells)) > 1 for earlier in pending[-1:])
    if has_header and 0 in texts:
        return True
    if all(map(_YEAR.fullmatch, numbers)) and (len(numbers) > 1 or not has_header) and (is_first or bool(pending)):
        return False
    # Numbers such as 2.5% or doses may head columns too.
    may_head = (
        (is_first or bool(pending))
        and not has_header
        and all(one.form == "number" for one in figures if one.is_numeric)
    )
    return not may_head or sum(map(_is_heading, texts.values())) < max(2, len(numbers))


def _is_mostly_numbers(figures: Figures) -> bool:
    return figures.hides_result and figures.text[0] in "0123456789-" and not figures.size


def _is_heading(text: str) -> bool:
    wording = read_words(text)
    return bool(wording.role or wording.is_interval or wording.size)


def _header_in(pending: Sequence[Record], grid: Grid) -> range:
    """Which of the rows above the data are its header: the last ones with several cells, or a spanning heading."""
    texts = [texts_of(record.cells) for record in pending[-NOTES_READ:]]
    offset = len(pending) - len(texts)
    last = next((at for at in reversed(range(len(texts))) if len(texts[at]) > 1), None)
    if last is None:
        last = next(
            (at for at in reversed(range(len(texts))) if texts[at] and not CAPTION.match("".join(texts[at].values()))),
            None,
        )
        if last is None or (len(pending[offset + last].cells) > 1 and 0 in texts[last]):
            return range(0)
    first, stop = last, last + 1
    while stop < len(texts) and texts[stop] and min(texts[stop]) > min(texts[last]):
        stop += 1
    for at in range(last - 1, max(-1, last - HEADER_ROWS), -1):
        if not texts[at] and at and first == at + 1 and min(texts[first]) > 0:
            continue  # Headings that leave the first column empty belong to those above.
        if not texts[at] or CAPTION.match(next(iter(texts[at].values()))):
            break
        is_title = len(texts[at]) == 1 and min(texts[at]) <= (
            0 if 0 not in texts[last] and min(texts[at]) else min(texts[last])
        )
        is_cut_title = (
            grid.delimiter and len(pending[offset + at].cells) < len(pending[offset + last].cells) and 0 in texts[at]
        )
        if is_title or is_cut_title:
            break
        first = at
    return range(offset + first, offset + stop)


def _starts_table(pending: Sequence[Record], header: range, section: GridSection, previous: Sequence[object]) -> bool:
    """Whether rows of words are a new header, and not the old one again or rows that state nothing."""
    texts = [texts_of(pending[at].cells) for at in header]
    if any(CAPTION.match(text) for text in _words_of(pending[: header.start])):
        return True
    if all(row in [texts_of(record.cells) for record in section.header] for row in texts):
        return False
    rows = (section.first_cells, previous)
    numeric = {at for cells in rows for at, cell in enumerate(cells) if at and read_cell(cell, ".").is_numeric}
    over_numbers = [text for row in texts for at, text in row.items() if at in numeric or at >= section.width]
    is_set_off = header.start > 0 or not section.header or section.length == 1
    return any(map(_is_heading, over_numbers)) or (is_set_off and len(over_numbers) > 1)


def headings_of(section: GridSection) -> tuple[list[str], list[str]]:
    """Each column's whole heading, and the lowest part of it."""
    width = max([section.width, *(len(record.cells) for record in section.header)])
    rows = [
        [" ".join(as_text(cell).split()) for cell in cells] + [""] * (width - len(cells)) for _, cells in section.header
    ]
    rows = [["" if _RULE.fullmatch(text) else text for text in row] for row in rows]
    has_spans = any(isinstance(cell, Spanned) for record in section.header for cell in record.cells)
    parts: list[list[str]] = [[] for _ in range(width)]
    for depth, row in enumerate(rows):
        for at, text in enumerate(row):
            # Where cells cannot be merged, a heading stands over the first of its columns.
            if not (text or has_spans) and at and (at > 1 or not rows[-1][0] or depth == len(rows) - 1):
                is_over = any(lower[at] for lower in rows[depth + 1 :]) and parts[at] == parts[at - 1][:-1]
                is_pair = not any(one[at] for one in rows) and read_words(row[at - 1]).is_interval
                row[at] = text = row[at - 1] if is_over or is_pair else ""
            if text and text not in parts[at]:
                parts[at].append(text)
    return [" ".join(part) for part in parts], [part[-1] if part else "" for part in parts]
