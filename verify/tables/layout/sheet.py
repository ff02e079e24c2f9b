"""A table as rows of numbers, each with the words above and beside it and the block that it belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from verify.certified.errors import InputError
from verify.certified.inputs import number
from verify.tables.formats.grid import Formatted, Spanned, Unreadable, as_text, quoted, stored
from verify.tables.layout.cells import EMPTY, Figures, read_cell
from verify.tables.layout.sections import TableLine, texts_of
from verify.tables.layout.words import Wording, merged, read_words
from verify.tables.printed import Printed

Item = TypeVar("Item")

NO_WORDS = Wording()
# Among counts that are added up, these stand for 0.
DASHES = ("-", "–")
_FIGURES = frozenset(Figures._fields)


class Slot(NamedTuple):
    """Where a number is found, from the cell of a result. A row or a column that is None is the result's own.

    `part` is one of a cell's figures, or a size from elsewhere: heading, label, caption or block (the sum down a block
    of rows). With any other part, the number is `value`.
    """

    row: int | None = None
    column: int | None = None
    part: str = "number"
    value: Fraction | int = 0

    @property
    def is_in_cell(self) -> bool:
        return self.part in _FIGURES


@dataclass(slots=True, eq=False)
class Row:
    number: int
    line: int
    cells: Sequence[object]
    figures: list[Figures]
    fault: str = ""
    # The rest is known only in a table that is held whole.
    index: int = -1
    label: str = ""
    subheading: str = ""
    block: int = 0
    sums: dict[int, int] = field(default_factory=dict)  # By column, the sum of the counts in its block.
    lone_sums: set[int] = field(default_factory=set)  # The columns in which no other percentage is of that sum.

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [self.subheading, self.label]))

    @property
    def words(self) -> Wording:
        return read_words(self.title) if self.label or self.subheading else NO_WORDS


@dataclass
class Sheet:
    headings: list[str]
    names: list[str]  # The lowest part of each heading.
    notes: Sequence[str]
    mark: str | None
    width: int | None = None  # Of the header, if a longer row is a fault.
    ignored: frozenset[int] = frozenset()
    # For each column of lower ends that an earlier check filled in, the column that names their methods.
    filled: Mapping[int, int] = field(default_factory=dict)
    old_methods: frozenset[int] = frozenset()  # The columns in which release 0.1.0 wrote -modified for -pinned.
    is_whole: bool = False  # Whether `rows` are all of the table's, so that one may draw on another.
    rows: list[Row] = field(default_factory=list)

    @cached_property
    def words(self) -> list[Wording]:
        pairs = zip(self.headings, self.names, strict=True)
        return [
            replace(merged([read_words(whole), read_words(name)]), role=read_words(name).role) for whole, name in pairs
        ]

    @cached_property
    def caption_size(self) -> int:
        sizes = {size for note in self.notes if (size := read_words(note).size)}
        return sizes.pop() if len(sizes) == 1 else 0

    def title(self, column: int) -> str:
        return self.headings[column] or f"column {column + 1}"

    def place(self, slot: Slot, row: Row, column: int) -> tuple[Row, int]:
        return row if slot.row is None else self.rows[slot.row], column if slot.column is None else slot.column

    def printed(self, slot: Slot, row: Row, column: int) -> Printed | None:
        row, column = self.place(slot, row, column)
        found: Printed | None = getattr(row.figures[column], slot.part)
        return found

    def is_dash(self, slot: Slot, row: Row, column: int) -> bool:
        row, column = self.place(slot, row, column)
        return row.figures[column].text in DASHES

    def rough(self, slot: Slot, row: Row, column: int) -> float | None:
        """A count or a size as a double. None if there is none."""
        row, column = self.place(slot, row, column)
        if slot.part not in _FIGURES:
            size = self._outside(slot, row, column)
            return None if size is None else float(size)
        printed, cell = getattr(row.figures[column], slot.part), row.cells[column]
        if printed is None or printed.relation or printed.percent:
            return None
        return float(cell.value if isinstance(cell, Formatted) else printed.rough)

    def quantity(self, slot: Slot, row: Row, column: int, name: str) -> Fraction | int | None:
        """A count or a size, as it is stored rather than as it is shown. None if it is missing or withheld."""
        row, column = self.place(slot, row, column)
        if slot.part not in _FIGURES:
            return self._outside(slot, row, column)
        figures, cell = row.figures[column], row.cells[column]
        printed = getattr(figures, slot.part)
        is_number = not (printed.percent or printed.units is None) if printed else figures.form not in _NO_NUMBER
        if figures.fault or not is_number:
            raise InputError(f"{name} {figures.fault or f'is {quoted(cell)}, which is not a number'}")
        if printed is None or printed.relation:
            return None
        if not isinstance(value := stored(cell), str):
            return number(value, name)  # type: ignore[arg-type]  # It refuses what is no number.
        return printed.value if printed.places else int(printed.units)

    def _outside(self, slot: Slot, row: Row, column: int) -> Fraction | int | None:
        match slot.part:
            case "heading":
                return self.words[column].size or None
            case "label":
                return row.words.size or None
            case "caption":
                return self.caption_size or None
            case "block":
                return row.sums.get(column)
        return slot.value

    def read(self, line: TableLine) -> Row:
        width, mark = len(self.headings), self.mark
        cells = line.cells if len(line.cells) == width else [*line.cells[:width], *[None] * (width - len(line.cells))]
        if self.old_methods:
            cells = [
                as_text(cell).replace("-modified", "-pinned") if at in self.old_methods else cell
                for at, cell in enumerate(cells)
            ]
        figures = [read_cell(cell, mark) for cell in cells]
        for column in self.ignored:
            figures[column] = EMPTY
        for at in [at for at, one in enumerate(figures) if one.text[:1] == "(" and at]:
            if (joined := self._joined(figures[at - 1], figures[at])) and joined.form == "counts":
                figures[at - 1 : at + 1] = EMPTY, joined
        return Row(line.number, line.line, cells, figures, self._fault(line.cells))

    def _fault(self, cells: Sequence[object]) -> str:
        if self.width and len(cells) == 1 < self.width:
            return f"the row has 1 cell and the header {self.width}; look at its separator"
        if self.width and any(as_text(cell).strip() for cell in cells[self.width :]):
            advice = "a cell that holds the separator must be in quotes"
            return f"the row has {len(cells)} cells and the header {self.width}; {advice}"
        return cells[0].reason if len(cells) == 1 and isinstance(cells[0], Unreadable) else ""

    def take(self, lines: Sequence[TableLine]) -> None:
        """Read these rows. If they are the whole table, each also gets its label and its block."""
        block, subheading, is_below_header = 0, "", False
        unlabelling = {at for at, words in enumerate(self.words) if words.role in _NO_LABELS or words.is_interval}
        for line in lines:
            if line.kind != "data":
                block += 1
                is_below_header = is_below_header or line.kind == "header"
                texts = list(texts_of(line.cells).values())
                is_subheading = line.kind == "note" and len(texts) == 1 and bool(self.rows or is_below_header)
                subheading = texts[0] if is_subheading else ""
                continue
            row = self.read(line)
            if self.is_whole:
                if self.rows and self._continues(row, self.rows[-1]):
                    continue
                block += not any(figures.is_numeric for figures in row.figures)
                row.index, row.block = len(self.rows), block
                row.label, row.subheading = _label(row, unlabelling), subheading
            self.rows.append(row)
        if self.is_whole and self.rows:
            _divide(self.rows)
            for column in range(len(self.headings)):
                _add_sums(self.rows, column)

    def _joined(self, first: Figures, second: Figures) -> Figures | None:
        """The two as one cell, if the second is only the rest of the first: its percentage or its interval."""
        is_rest = (second.low and not second.estimate) or (
            second.form == "number" and second.text[0] + second.text[-1] == "()"
        )
        if not (is_rest and first.number and not first.low):
            return None
        joined = read_cell(f"{first.text} ({second.text.strip('()[]')})", self.mark)
        return joined if joined.estimate else None

    def _continues(self, row: Row, above: Row) -> bool:
        """Joins a row that only completes the cells above it. Its first cell may hold the rest of their label."""
        filled = [at for at, one in enumerate(row.figures) if one.text and not isinstance(row.cells[at], Spanned)]
        joined = {at: found for at in filled if (found := self._joined(above.figures[at], row.figures[at]))}
        is_wrapped = all(one.form == "counts" for one in joined.values())
        if not joined or any(at not in joined and (at or not is_wrapped) for at in filled):
            return False
        above.cells = [joined[at].text if at in joined else cell for at, cell in enumerate(above.cells)]
        above.figures = [joined.get(at, figures) for at, figures in enumerate(above.figures)]
        return True


_NO_NUMBER = ("words", "garbled")
_NO_LABELS = ("x", "n", "exposure", "family", "alpha", "sides", "prior", "per")


def _label(row: Row, unlabelling: set[int]) -> str:
    """The words that stand before a row's first number, or else its first words."""
    words: dict[str, None] = {}
    is_late = False
    for at, figures in enumerate(row.figures):
        is_late = is_late or figures.is_numeric
        if is_late and words:
            break
        if (figures.form == "words" or (figures.is_label and not is_late)) and at not in unlabelling:
            words[figures.text] = None
    return " ".join(words)


def _divide(rows: Sequence[Row]) -> None:
    """A block also opens where the indentation changes, or the word in a column that names groups of rows."""
    openings = {below.index for above, below in pairwise(rows) if _indent(above) != _indent(below)}
    for column in range(len(rows[0].figures)):
        cells = [row.figures[column] for row in rows]
        if column and any(cell.is_numeric for cell in cells):
            break
        named = [(index, cell.text) for index, cell in enumerate(cells) if cell.text]
        starts = [next(group)[0] for _, group in groupby(named, lambda pair: pair[1])]
        if len(starts) < len(rows) and not cells[0].is_numeric:
            openings.update(starts)
    opened = 0
    for row in rows:
        opened += row.index in openings
        row.block += opened


def _indent(row: Row) -> int:
    text = as_text(row.cells[0])
    return len(text) - len(text.lstrip())


def _add_sums(rows: Sequence[Row], column: int) -> None:
    """Sum each block's counts. Rows whose percentages add up to 100 are a block, even if nothing marks them so."""

    def add(members: Sequence[Row]) -> None:
        cells = [_count_and_share(row.figures[column]) for row in members]
        total = sum(count for count, _ in cells)
        if len(members) > 1 and 0 < total < 1e18:
            agree = [bool(count) and (not share or abs(share.gap(100 * count / total)) < 1) for count, share in cells]
            for row, agrees in zip(members, agree, strict=True):
                row.sums[column] = int(total)
                (row.lone_sums.add if sum(agree) == agrees else row.lone_sums.discard)(column)

    for (_, is_counted), group in groupby(rows, lambda row: (row.block, _is_counted(row.figures[column]))):
        members = list(group) if is_counted else []
        add(members)
        start, shares = 0, [_count_and_share(row.figures[column])[1] for row in members]
        for stop in range(1, len(members) + 1):
            while sum(share.rough - share.rough_unit / 2 for share in shares[start:stop] if share) > 100:
                start += 1
            if sum(share.rough + share.rough_unit / 2 for share in shares[start:stop] if share) >= 100:
                add(members[start:stop])
                start = stop


def _is_counted(figures: Figures) -> bool:
    is_count = figures.form == "number" and figures.number and figures.number.is_whole
    return (figures.form == "counts" and not figures.size) or bool(is_count) or figures.text in DASHES


def _count_and_share(figures: Figures) -> tuple[float, Printed | None]:
    first, second = figures.number, figures.estimate
    if not (first and second):
        return first.rough if first else 0, None
    return (first.rough, second) if first.is_whole else (second.rough, first)


def spread_over(items: Sequence[Item], most: int) -> list[Item]:
    return list(items) if len(items) <= most else [items[at * len(items) // most] for at in range(most)]
