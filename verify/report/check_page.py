"""A checked file as one web page, which shows each table as it was printed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from verify.report import check as wording
from verify.report.check import FINDINGS, Report
from verify.report.page import write_page
from verify.tables.formats.grid import Spanned, as_text
from verify.tables.layout.sections import TableLine
from verify.tables.results import End, RowResult
from verify.tables.table import Table

# A browser is slow with more, and nobody reads them there.
RESULTS_PER_VERDICT = 2000
LISTED_FINDINGS = 20
WORST_FIRST = (*FINDINGS, "unchecked", "filled", "ok")


class ShownCell(NamedTuple):
    text: str
    span: int
    mark: str  # The verdict on what it holds.
    wrong: Sequence[End]


class ShownRow(NamedTuple):
    kind: str
    line: int
    cells: list[ShownCell]
    verdict: str
    results: Sequence[RowResult]


def write_html(path: Path, report: Report) -> None:
    seen = Counter[str]()
    shown: dict[str | None, list[RowResult]] = defaultdict(list)
    for result in report.results:
        seen[result.verdict] += 1
        if seen[result.verdict] <= RESULTS_PER_VERDICT:
            shown[result.table].append(result)
    is_cut = max(seen.values(), default=0) > RESULTS_PER_VERDICT
    tables = [
        (table, list(_rows(table, shown[table.name], is_cut or not table.section.is_short)))
        for table in report.tables
        if table.plan
    ]
    verdicts = Counter(row.verdict for _, rows in tables for row in rows)
    write_page(
        path,
        "check.html",
        report=report,
        wording=wording,
        tables=tables,
        has_filter=bool(tables),
        # The first table keeps the plain addresses, such as #line-12.
        prefixes={table.name: f"table-{number + 1}-" if number else "" for number, (table, _) in enumerate(tables)},
        counts={verdict: verdicts[verdict] for verdict in report.summary.counts},
        findings=list(islice(report.by_weight(FINDINGS), LISTED_FINDINGS)),
        finding_count=sum(seen[verdict] for verdict in FINDINGS),
        limit=RESULTS_PER_VERDICT if is_cut else None,
    )


def _rows(table: Table, results: Sequence[RowResult], is_cut: bool) -> Iterator[ShownRow]:
    by_line: dict[int | None, list[RowResult]] = defaultdict(list)
    by_cell: dict[tuple[int, int], list[tuple[str, End]]] = defaultdict(list)
    for result in results:
        by_line[result.line].append(result)
        for end in result.parts.values():
            is_spared = end.ok is None and result.verdict == "ok"
            if end.cell and (end.printed or result.verdict == "invalid") and not is_spared:
                by_cell[end.cell].append(
                    ("ok" if end.ok else "unchecked" if end.ok is None and result.family else result.verdict, end)
                )
    for line in table.section.lines:
        if line.kind != "blank" and (line.kind != "data" or line.line in by_line or not is_cut):
            own = by_line.get(line.line, [])
            yield ShownRow(line.kind, line.line, _cells(line, by_cell), _worst([result.verdict for result in own]), own)


def _cells(line: TableLine, by_cell: dict[tuple[int, int], list[tuple[str, End]]]) -> list[ShownCell]:
    cells: list[ShownCell] = []
    for column, cell in enumerate(line.cells, start=1):
        marks, text = by_cell.get((line.line, column), []), as_text(cell)
        if isinstance(cell, Spanned) and cells and cells[-1].text == text:
            cells[-1] = cells[-1]._replace(span=cells[-1].span + 1)
        else:
            wrong = [end for _, end in marks if end.ok is False]
            cells.append(ShownCell(text, 1, _worst([verdict for verdict, _ in marks]), wrong))
    return cells


def _worst(verdicts: Sequence[str]) -> str:
    return min(verdicts, key=WORST_FIRST.index, default="")
