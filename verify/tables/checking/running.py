"""All the verdicts of a file, in order and in flat memory."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from verify.tables.checking.judging import judge
from verify.tables.inference.plans import TablePlan
from verify.tables.layout.sections import TableLine
from verify.tables.questions import Entry
from verify.tables.results import RowResult
from verify.tables.table import Table
from verify.workers.pool import ordered_map

# Enough rows of a long table for arrays to pay.
ROWS_AT_ONCE = 1000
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
    rows: Sequence[tuple[int, Sequence[Entry]]] = ()


def check_tables(
    tables: Iterable[Table], digits: int, jobs: int | None, *, shows_all: bool = True, as_text: bool = False
) -> Generator[CheckedRow, None, None]:
    """With `as_text`, the values in a long table may be only `Written`."""
    is_long = isinstance(tables, Sequence) and sum(table.section.length for table in tables) >= ROWS_FOR_WORKERS
    with closing(
        ordered_map(partial(_check, digits, shows_all, as_text), _batches(tables), jobs, at_once=is_long)
    ) as batches:
        for rows in batches:
            yield from rows


def _batches(tables: Iterable[Table]) -> Iterator[_Batch]:
    for table in tables:
        if table.states_results and table.entries is not None:
            yield from (_Batch(table.name, rows=[row]) for row in table.entries)
        elif table.plan:
            lines = table.rows()
            while some := list(islice(lines, ROWS_AT_ONCE)):
                yield _Batch(table.name, table.plan, some)


def _check(digits: int, shows_all: bool, as_text: bool, batch: _Batch) -> list[CheckedRow]:
    judged = partial(judge, digits=digits, is_shown=shows_all)
    if batch.plan is None:
        return [CheckedRow(batch.table, line, list(map(judged, entries))) for line, entries in batch.rows]
    from verify.tables.checking.columns import right_ends  # NumPy is slow to import.

    rows = list(map(batch.plan.sheet.read, batch.lines))
    read = [batch.plan.entries_of(row, is_weighed=False) for row in rows]
    proved = iter(right_ends(list(chain.from_iterable(read)), is_shown=shows_all, as_text=as_text))
    checked = []
    for row, entries in zip(rows, read, strict=True):
        results = [judged(entry, right=next(proved)) for entry in entries]
        # Nothing is called wrong until it has been weighed.
        if any(result.verdict in ("mismatch", "invalid") for result in results):
            results = list(map(judged, batch.plan.entries_of(row, is_weighed=True)))
        checked.append(CheckedRow(batch.table, row.line, results))
    return checked
