"""All the verdicts of a file, in order and in flat memory."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from verify.tables.checking.judging import judge
from verify.tables.questions import TableEntry
from verify.tables.reading.plans import TablePlan
from verify.tables.reading.sections import TableLine
from verify.tables.reading.tables import Table
from verify.tables.results import RowResult
from verify.workers.pool import ordered_map

# Enough rows of a long table for arrays to pay.
ROWS_AT_ONCE = 250
# So many rows are sure to take longer than starting workers does.
ROWS_FOR_WORKERS = 20_000


class CheckedRow(NamedTuple):
    table: str
    line: int
    results: list[RowResult]  # Empty if the row states nothing.


class _Batch(NamedTuple):
    """Rows of a long table with the plan by which to read them, or one row that has been read."""

    table: str
    plan: TablePlan | None = None
    lines: Sequence[TableLine] = ()
    rows: Sequence[tuple[int, list[TableEntry]]] = ()


def check_tables(
    tables: Iterable[Table], digits: int, jobs: int | None, *, shows_all: bool = True
) -> Generator[CheckedRow, None, None]:
    is_long = isinstance(tables, Sequence) and sum(table.section.length for table in tables) >= ROWS_FOR_WORKERS
    with closing(ordered_map(partial(_check, digits, shows_all), _batches(tables), jobs, at_once=is_long)) as batches:
        for rows in batches:
            yield from rows


def _batches(tables: Iterable[Table]) -> Iterator[_Batch]:
    for table in tables:
        if table.plan and table.entries is not None:
            yield from (_Batch(table.name, rows=[row]) for row in table.entries)
        elif table.plan:
            lines = table.rows()
            while some := list(islice(lines, ROWS_AT_ONCE)):
                yield _Batch(table.name, table.plan, some)


def _check(digits: int, shows_all: bool, batch: _Batch) -> list[CheckedRow]:
    rows, proved = batch.rows, iter(list[bool]())
    if plan := batch.plan:
        from verify.tables.checking.bulk import have_right_ends  # NumPy is slow to import.

        rows = [(line.line, plan.entries(plan.view.read(line))) for line in batch.lines]
        proved = iter(have_right_ends([entry for _, entries in rows for entry in entries]))
    return [
        CheckedRow(
            batch.table,
            line,
            [judge(entry, digits, is_shown=shows_all, has_right_ends=next(proved, False)) for entry in entries],
        )
        for line, entries in rows
    ]
