"""A table as rows of numbers under headings: as it stands, or turned so that each arm is a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.certified.inputs import number
from verify.tables.formats.grid import Formatted, Spanned, Unreadable, as_text, quoted, stored
from verify.tables.printed import Printed
from verify.tables.reading.cells import EMPTY, Figures, read_cell
from verify.tables.reading.sections import TableLine, texts_of
from verify.tables.reading.words import Wording, read_words

NO_WORDS = Wording()
# The slots that belong to no column.
WHOLE_ROW = -1
_FIGURES = frozenset(Figures._fields)


class Slot(NamedTuple):
    """Where a number is found in each row.

    `part` is one of a cell's figures, or a size from elsewhere: stated (in the heading), above (in a row of sizes),
    block (the sum down a block of rows), label, caption, or an option's x or n. With `via`, it is in a reference row.
    """

    column: int
    part: str = "number"
    via: tuple[int, int] | None = None

    @property
    def is_in_cell(self) -> bool:
        return self.part in _FIGURES


@dataclass(slots=True)
class TableRow:
    number: int
    line: int
    cells: Sequence[object]
    figures: list[Figures]
    given: dict[Slot, Fraction]
    fault: str = ""
    label: str = ""
    block: int = 0
    # By the column of a result and a step up or down: the row that it may be compared with.
    references: dict[tuple[int, int], "TableRow"] | None = None

    @property
    def wording(self) -> Wording:
        return read_words(self.label) if self.label else NO_WORDS

    @property
    def doubt(self) -> str:
        """Why it may be of another kind than its column."""
        wording = self.wording
        word = wording.beyond or wording.measure.replace("-", " ") or "mean or median" * wording.is_continuous
        # A row that names a method that we lack is invalid, as it is in a column of methods.
        return "" if word in ("", "blaker", "sterne") else f"its label says {word!r}, and its counts do not give it"

    @property
    def is_summary(self) -> bool:
        """Whether what stands in brackets is a standard deviation or the like, and no percentage."""
        whole, own = self.wording, read_words(self.label.rpartition(": ")[2])
        return (whole.is_spread or whole.is_continuous) and own.per != "%" and not self.is_signed

    @property
    def is_signed(self) -> bool:
        return any(figures.estimate and figures.estimate.percent for figures in self.figures)

    def printed(self, slot: Slot) -> Printed | None:
        found: Printed | None = getattr(self.figures[slot.column], slot.part)
        return found

    def follow(self, slot: Slot) -> tuple["TableRow | None", Slot]:
        return (self.references or {}).get(slot.via) if slot.via else self, Slot(slot.column, slot.part)

    def rough(self, slot: Slot) -> float | None:
        if slot.via:
            row, slot = self.follow(slot)
            return row.rough(slot) if row else None
        if slot.part not in _FIGURES:
            return float(self.given[slot]) if slot in self.given else None
        printed, cell = getattr(self.figures[slot.column], slot.part), self.cells[slot.column]
        if printed is None or printed.relation or printed.percent:
            return None
        return float(cell.value if isinstance(cell, Formatted) else printed.rough)

    def quantity(self, slot: Slot, name: str) -> Fraction | int | None:
        """A count or a size, as it is stored rather than as it is shown. None if it is missing or withheld."""
        if slot.via:
            row, slot = self.follow(slot)
            return row.quantity(slot, name) if row else None
        if slot.part not in _FIGURES:
            return self.given.get(slot)
        figures, cell = self.figures[slot.column], self.cells[slot.column]
        printed = getattr(figures, slot.part)
        if (
            figures.fault
            or figures.form in ("words", "garbled")
            or (printed and (printed.percent or printed.units is None))
        ):
            raise InputError(f"{name} {figures.fault or f'is {quoted(cell)}, which is not a number'}")
        if printed is None or printed.relation:
            return None
        if not isinstance(value := stored(cell), str):
            return number(value, name)  # type: ignore[arg-type]  # It refuses what is no number.
        return printed.value if printed.places else int(printed.units)


@dataclass
class View:
    headings: list[str]
    names: list[str]  # The lowest part of each heading.
    notes: Sequence[str]
    mark: str | None
    width: int | None = None  # Of the header, if a longer row is a fault.
    ignored: frozenset[int] = frozenset()
    old_methods: frozenset[int] = frozenset()  # The columns in which release 0.1.0 wrote -modified for -pinned.
    given: dict[Slot, Fraction] = field(default_factory=dict)
    rows: list[TableRow] = field(default_factory=list)
    # If the table is turned: the row of the file behind each column. Its own rows have a column's index as their line.
    turned_from: list[TableRow] | None = None

    def __post_init__(self) -> None:
        self.words = [
            replace(read_words(whole), role=read_words(name).role)
            for whole, name in zip(self.headings, self.names, strict=True)
        ]
        stated = {Slot(at, "stated"): wording.size for at, wording in enumerate(self.words)}
        sizes = {size for note in self.notes if (size := read_words(note).size)}
        stated[Slot(WHOLE_ROW, "caption")] = sizes.pop() if len(sizes) == 1 else ""
        self.given = self.given | {slot: Fraction(size) for slot, size in stated.items() if size}

    def title(self, column: int) -> str:
        kind = "row" if self.turned_from else "column"
        return self.headings[column] or f"{kind} {self.turned_from[column].line if self.turned_from else column + 1}"

    def has_numbers(self, column: int) -> bool:
        return any(row.figures[column].form == "number" for row in self.rows)

    def has_decimals(self, column: int) -> bool:
        return any(
            (one := row.figures[column].number or row.figures[column].high) and not one.is_count for row in self.rows
        )

    def has_shares(self, column: int) -> bool:
        cells = [row.figures[column] for row in self.rows if row.figures[column].is_numeric and not row.is_summary]
        return any(self.words[column].per or cell.estimate or "%" in cell.text for cell in cells)

    def read(self, line: TableLine) -> TableRow:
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
        fault = line.cells[0].reason if len(line.cells) == 1 and isinstance(line.cells[0], Unreadable) else ""
        if self.width and (
            len(line.cells) == 1 < self.width or any(as_text(cell).strip() for cell in line.cells[self.width :])
        ):
            advice = "a cell that holds the separator must be in quotes" if line.cells[1:] else "look at its separator"
            fault = (
                f"the row has {len(line.cells)} cell{'s' * bool(line.cells[1:])} and the header {self.width}; {advice}"
            )
        return TableRow(line.number, line.line, cells, figures, self.given, fault)

    def take(self, lines: Sequence[TableLine], *, is_whole: bool) -> None:
        """Read these rows. If they are the whole table, each also gets what its neighbours give it."""
        block, subheading, is_below_header = 0, "", False
        skipped = {
            at for at, words in enumerate(self.words) if words.role not in ("", "method", "level") or words.is_interval
        }
        for line in lines:
            if line.kind != "data":
                block += 1
                is_below_header = is_below_header or line.kind == "header"
                texts = list(texts_of(line.cells).values())
                subheading = (
                    texts[0] if line.kind == "note" and len(texts) == 1 and (self.rows or is_below_header) else ""
                )
                continue
            row = self.read(line)
            if is_whole and self.rows and self._continues(row, self.rows[-1]):
                continue
            if is_whole:
                block += not any(figures.is_numeric for figures in row.figures)
                row.label, row.block = _label(row, subheading, skipped), block
            self.rows.append(row)
        if is_whole:
            _add_sizes(self.rows)

    def _continues(self, row: TableRow, above: TableRow) -> bool:
        """Joins a row of nothing but intervals to the numbers above them."""
        filled = [
            at
            for at, figures in enumerate(row.figures)
            if figures.form != "empty" and not isinstance(row.cells[at], Spanned)
        ]
        joined = {
            at: read_cell(f"{above.figures[at].text} ({row.figures[at].text.strip('()[]')})", self.mark)
            for at in filled
        }
        is_bare = all(
            row.figures[at].low and not row.figures[at].estimate and not above.figures[at].low for at in filled
        )
        if not (filled and is_bare and all(figures.estimate and figures.low for figures in joined.values())):
            return False
        above.cells = [joined[at].text if at in joined else cell for at, cell in enumerate(above.cells)]
        above.figures = [joined.get(at, figures) for at, figures in enumerate(above.figures)]
        return True

    def turned(self) -> "View":
        labels = [row.label for row in self.rows]
        view = View(
            labels, [label.rpartition(": ")[2] for label in labels], self.notes, self.mark, turned_from=self.rows
        )
        for at, heading in enumerate(self.headings):
            figures = [row.figures[at] for row in self.rows]
            size = self.given.get(Slot(at, "stated"))
            if (size or any(one.number for one in figures)) and (at or not any(one.form == "words" for one in figures)):
                given = view.given | ({Slot(WHOLE_ROW, "label"): size} if size else {})
                view.rows.append(TableRow(0, at, [row.cells[at] for row in self.rows], figures, given, label=heading))
        return view


def _label(row: TableRow, subheading: str, skipped: set[int]) -> str:
    """The words that stand before a row's first number, or else its first words. Those of a subheading come first."""
    words: list[str] = []
    is_late = False
    for at, figures in enumerate(row.figures):
        is_late = is_late or figures.is_numeric
        if is_late and words:
            break
        if (figures.form == "words" or (figures.is_label and not is_late)) and at not in skipped:
            words += [figures.text] * (figures.text not in words)
    return ": ".join(filter(None, [subheading, " ".join(words)]))


def _add_sizes(rows: Sequence[TableRow]) -> None:
    above: dict[Slot, Fraction] = {}
    # Where the first column is at times empty or repeats itself, each new word in it opens a block.
    firsts = [row.figures[0].text for row in rows]
    has_groups = any(text in ("", earlier) for earlier, text in pairwise(firsts)) and not rows[0].figures[0].is_numeric
    opened, group_name = 0, ""
    for row, first in zip(rows, firsts, strict=True):
        opened += has_groups and first not in ("", group_name)
        group_name = first or group_name
        row.block += opened
        own = read_words(row.label.rpartition(": ")[2])
        if own.role == "n" or (own.hint == "n" and not own.per) or not row.label:
            sizes = {Slot(at, "above"): _size_in(figures, bool(row.label)) for at, figures in enumerate(row.figures)}
            above = above | {slot: Fraction(size) for slot, size in sizes.items() if size}
        label = {Slot(WHOLE_ROW, "label"): Fraction(row.wording.size)} if row.wording.size else {}
        row.given = row.given | above | label
    for _, group in groupby(rows, lambda row: row.block):
        members = list(group)
        for at in range(len(rows[0].figures)):
            cells = [row.figures[at] for row in members]
            counts = [
                cell.number.rough
                for cell in cells
                if cell.number and cell.number.is_count and (cell.estimate or not cell.number.rough)
            ]
            for row in members if len(counts) > 1 and 0 < sum(counts) < 1e18 else ():
                row.given[Slot(at, "block")] = Fraction(sum(counts))


def _size_in(figures: Figures, is_labelled: bool) -> int:
    if figures.form == "garbled":
        return int(read_words(figures.text).size or 0)
    number, share = figures.number, figures.estimate
    is_size = is_labelled and number and number.is_count and number.rough < 1e18 and (not share or share.rough == 100)
    return int(number.rough) if is_size and number else 0


def spread_over(rows: Sequence[TableRow], most: int) -> list[TableRow]:
    return list(rows) if len(rows) <= most else [rows[at * len(rows) // most] for at in range(most)]
