"""A table as it was printed, with the verdict on each of its cells. An audit stores these, to show them later."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verify.tables.formats.grid import Spanned, as_text
from verify.tables.layout.sections import TableLine
from verify.tables.results import End, RowResult
from verify.tables.table import Table

# A browser is slow with more, and nobody reads them there.
RESULTS_PER_VERDICT = 2000
WORST_FIRST = ("mismatch", "invalid", "undecided", "unchecked", "filled", "ok")

Marks = dict[tuple[int, int], list[tuple[str, End]]]  # by line and column


class MarkedCell(NamedTuple):
    column: int
    text: str
    span: int
    mark: str  # The verdict on what it holds.
    wrong: Sequence[End]


class MarkedRow(NamedTuple):
    kind: str
    line: int
    cells: list[MarkedCell]
    results: Sequence[RowResult]


class MarkedTable(NamedTuple):
    """`limit` is how many results of each verdict are marked, if that is not all of them."""

    name: str
    above: tuple[str, ...]
    rows: list[MarkedRow]
    below: tuple[str, ...]
    limit: int | None


def marked_tables(tables: Iterable[Table], results: Iterable[RowResult]) -> list[MarkedTable]:
    """The tables that hold results."""
    seen = Counter[str]()
    shown: dict[str | None, list[RowResult]] = defaultdict(list)
    for result in results:
        seen[result.verdict] += 1
        if seen[result.verdict] <= RESULTS_PER_VERDICT:
            shown[result.table].append(result)
    limit = RESULTS_PER_VERDICT if max(seen.values(), default=0) > RESULTS_PER_VERDICT else None
    marked = []
    for table in (table for table in tables if table.plan):
        rows = _rows(table, shown[table.name], is_cut=bool(limit) or not table.section.is_short)
        marked.append(MarkedTable(table.name, table.section.grid.above, list(rows), table.section.grid.below, limit))
    return marked


def _rows(table: Table, results: Sequence[RowResult], is_cut: bool) -> Iterator[MarkedRow]:
    by_line: dict[int | None, list[RowResult]] = defaultdict(list)
    marks: Marks = defaultdict(list)
    for result in results:
        by_line[result.line].append(result)
        for end in result.numbers:
            is_spared = end.ok is None and result.verdict == "ok"
            if end.cell and (end.printed or result.verdict == "invalid") and not is_spared:
                marks[end.cell].append(
                    ("ok" if end.ok else "unchecked" if end.ok is None and result.family else result.verdict, end)
                )
    marked_lines = {*by_line, *(line for line, _ in marks)}
    for line in table.section.lines:
        if line.kind != "blank" and (line.kind != "data" or line.line in marked_lines or not is_cut):
            yield MarkedRow(line.kind, line.line, _cells(line, marks), by_line.get(line.line, []))


def _cells(line: TableLine, marks: Marks) -> list[MarkedCell]:
    cells: list[MarkedCell] = []
    for column, cell in enumerate(line.cells, start=1):
        own, text = marks.get((line.line, column), []), as_text(cell)
        if isinstance(cell, Spanned) and cells and cells[-1].text == text:
            cells[-1] = cells[-1]._replace(span=cells[-1].span + 1)
        else:
            worst = min((verdict for verdict, _ in own), key=WORST_FIRST.index, default="")
            cells.append(MarkedCell(column, text, 1, worst, [end for _, end in own if end.ok is False]))
    return cells
