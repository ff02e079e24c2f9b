"""The checked tables of one file, laid out for `tables.html`. A check's page and an audit's both show them so."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from markupsafe import Markup, escape

from verify.report.check import FINDINGS
from verify.tables.marking import RESULTS_PER_VERDICT, MarkedRow, MarkedTable
from verify.tables.results import RowResult

LISTED_FINDINGS = 20
# On paper: a column's padding and the longest word that is kept whole, in characters, and a character's width in em.
PADDING, LONGEST_WORD, CHARACTER = 1, 24, 0.64
# The characters taken by the line's number, the verdict and the remarks.
OWN_COLUMNS = 30

# How the readers of files write raised text and error bars, and how people type a footnote's mark in plain text.
_SIGNS = r"[^-−–+/=\s^()\[\]{},;:.']++"
_MARK = rf"[\[(][^\s^]{{1,30}}?[\])]|[-−–+]?{_SIGNS}(?:[,–]{_SIGNS})*+|[-−–+]"
RAISED = re.compile(
    rf"\^\{{(?P<up>[^{{}}]*+)\}}_\{{(?P<down>[^{{}}]*+)\}}|<sup>(?P<tagged>[^<>]*+)</sup>"
    rf"|\^(?P<mark>{_MARK})(?:\^| (?=[)\],;/])|(?=[\s)\],;:']|\.?$))"
)


@dataclass(frozen=True)
class FileView:
    """`findings` are the gravest of `finding_count`. Every address starts with `prefix`."""

    tables: Sequence[MarkedTable]
    findings: Sequence[RowResult]
    finding_count: int
    has_several: bool
    prefix: str = ""
    sentences: Sequence[Sequence[RowResult]] = ()  # The results of each.

    def address(self, table: MarkedTable, line: int, column: int | None = None) -> str:
        # The first table keeps the plain addresses, such as #line-12.
        number = next(number for number, each in enumerate(self.tables, start=1) if each is table)
        row = f"{self.prefix}{f'table-{number}-' if number > 1 else ''}line-{line}"
        return row if column is None else f"{row}-column-{column}"

    def target(self, result: RowResult) -> str:
        """The address of a finding's first wrong cell, or else of its sentence, its row or the top of its table."""
        table = next((table for table in self.tables if table.name == result.table), None)
        if table is None:
            return f"{self.prefix}sentence-{result.row}"
        faulty = {(row.line, cell.column) for row in table.rows for cell in row.cells if cell.mark in FINDINGS}
        cells = (end.cell for end in result.parts.values() if end.cell and not end.ok and end.cell in faulty)
        if cell := next(cells, None):
            return self.address(table, *cell)
        is_shown = any(row.line == result.line for row in table.rows)
        return self.address(table, result.line if result.line and is_shown else table.rows[0].line)


def shown_sentences(results: Iterable[RowResult]) -> list[list[RowResult]]:
    """The results of the first sentences, and of every later one that has a finding."""
    in_text = groupby((result for result in results if result.sentence), lambda result: result.row)
    every = enumerate(list(ones) for _, ones in in_text)
    return [ones for at, ones in every if at < RESULTS_PER_VERDICT or any(one.verdict in FINDINGS for one in ones)]


def with_marks(text: str) -> Markup:
    """A table's words, with its footnote marks raised. Nothing else in them is taken as markup."""
    parts, start = [], 0
    for found in RAISED.finditer(text):
        raised = Markup("<sup>{}</sup>").format(found["up"] or found["tagged"] or found["mark"] or "")
        lowered = Markup("<sub>{}</sub>").format(found["down"]) if found["down"] else ""
        parts += [escape(text[start : found.start()]), raised + lowered]
        start = found.end()
    return Markup().join([*parts, text[start:]])


def row_groups(table: MarkedTable) -> Iterator[tuple[str, list[MarkedRow]]]:
    """The rows under the tag that holds them. Only a `thead` stays in view, and is printed on every page."""
    top = list(takewhile(lambda row: row.kind != "data", table.rows))
    groups = [list(rows) for _, rows in groupby(top, lambda row: row.kind)]
    for tag, kind in (("caption", "note"), ("thead", "header")):
        if groups and groups[0][0].kind == kind:
            yield tag, groups.pop(0)
    yield "tbody", [*(row for rows in groups for row in rows), *table.rows[len(top) :]]


def column_count(table: MarkedTable) -> int:
    return max((sum(cell.span for cell in row.cells) for row in _in_columns(table)), default=1)


def least_width(table: MarkedTable) -> int:
    """In em, roughly, once each cell breaks at its spaces. A print is scaled by it, since paper does not scroll."""
    longest = Counter[int]()
    for cell in (cell for row in _in_columns(table) for cell in row.cells):
        longest[cell.column] = max([longest[cell.column], *map(len, cell.text.split())])
    return round(CHARACTER * (OWN_COLUMNS + sum(min(word, LONGEST_WORD) + PADDING for word in longest.values())))


def _in_columns(table: MarkedTable) -> Iterable[MarkedRow]:
    return (row for row in table.rows if row.kind != "note")
