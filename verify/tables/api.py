"""`verify.check`: the verdicts on a file, or on rows that are already in Python."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib import import_module
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from verify.certified.errors import InputError
from verify.certified.inputs import digit_count
from verify.tables.checking.running import check_tables
from verify.tables.formats.files import read_grids
from verify.tables.formats.grid import Grid, Record
from verify.tables.formats.python import read_rows
from verify.tables.layout.sections import SHORT_ROWS, GridSection, TableLine
from verify.tables.results import End, RowResult
from verify.tables.settings import Options
from verify.tables.table import Table, read_alone, read_tables
from verify.workers.pool import job_count


class Results(Iterator[RowResult]):
    """The results in order. `notes` says how each column was read, once its first result has come."""

    def __init__(self, tables: Iterator[Table], digits: int, jobs: int | None) -> None:
        self.notes: list[str] = []
        self._results = self._check(tables, digits, jobs)

    def _check(self, tables: Iterator[Table], digits: int, jobs: int | None) -> Iterator[RowResult]:
        def noted(table: Table) -> Table:
            self.notes += (
                table.notes + table.passed_over + ([] if table.plan or table.section.length else [table.problem])
            )
            return table

        with closing(check_tables(map(noted, tables), digits, jobs)) as rows:
            for row in rows:
                yield from row.results

    def __next__(self) -> RowResult:
        return next(self._results)

    def _repr_html_(self) -> str:
        # Rendering lies above this layer, so it is loaded by name.
        page, self._results = import_module("verify.report.notebook").check_html(self._results, self.notes)
        return str(page)

    def to_frame(self) -> Any:
        """The results that are left, as a pandas data frame with columns such as `low_printed` and `low_value`."""
        import pandas

        return pandas.DataFrame(map(_flat, self))


def _flat(result: RowResult) -> dict[str, object]:
    fields = {name: value for name, value in vars(result).items() if name not in ("estimate", "low", "high", "p")}
    for name, end in (
        ("estimate", result.estimate),
        ("low", result.low),
        ("high", result.high),
        ("p", result.p or End()),
    ):
        value = None if end.value is None else float(end.value)
        fields |= {
            f"{name}_printed": end.printed,
            f"{name}_value": value,
            f"{name}_ok": end.ok,
            f"{name}_correction": end.correction,
        }
    return fields


def check(
    rows: Any,
    *,
    x: object = None,
    n: object = None,
    exposure: object = None,
    lower: str | None = None,
    upper: str | None = None,
    interval: str | None = None,
    family: str | None = None,
    level: object = None,
    sides: str | None = None,
    method: str | None = None,
    prior: object = None,
    per: object = None,
    decimal: str | None = None,
    rtol: object = None,
    fill: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    digits: int = 30,
    jobs: int | None = None,
) -> Results:
    """Yield a verdict on each result printed in a file, a data frame or an iterable of mappings.

    Each option from `x` to `per` names a column or, but for the ends, gives one value for every row. `decimal` is
    "point" or "comma". Pass printed ends as text, so that trailing zeros count. A bad row is `invalid`; a bad option,
    or a table that states nothing and cannot be filled in, raises InputError.
    """
    options = Options.read(
        x=x, n=n, exposure=exposure, lower=lower, upper=upper, interval=interval, family=family, level=level,
        sides=sides, method=method, prior=prior, per=per, decimal=decimal, rtol=rtol, fill=fill,
    )  # fmt: skip
    digits, jobs = digit_count(digits), job_count(jobs)
    if isinstance(rows, str | os.PathLike):
        try:
            with Path(rows).open("rb") as file:
                return Results(iter(read_tables(read_grids(file, str(rows), encoding, sheet), options)), digits, jobs)
        except OSError as error:
            raise InputError(f"{os.fspath(rows)[:200]}: {error.strerror}") from None
    if sheet is not None or encoding is not None:
        raise InputError("sheet and encoding are for a file, and rows is not a path")
    headings: list[object] = []
    return Results(_tables_of(read_rows(rows, headings), headings, options), digits, jobs)


def _tables_of(rows: Iterator[Sequence[object]], headings: list[object], options: Options) -> Iterator[Table]:
    """Rows that name their method are checked as they come. Any others are all read first, for the inference."""
    lines = (TableLine("data", number, number, cells) for number, cells in zip(count(1), rows, strict=False))
    while True:
        section = GridSection(Grid((), is_plain=True), [Record(0, headings)], [])
        for line in islice(lines, SHORT_ROWS + 1):
            section.add("data", Record(line.line, line.cells), line.number)
        if not section.length:
            return
        table, width = _read(section, options), len(headings)
        if section.is_short or not (table.plan and table.plan.infers_no_method):
            for line in lines:
                section.add("data", Record(line.line, line.cells), line.number)
            yield table if section.is_short else _read(section, options)
            return
        surplus: list[TableLine] = []
        table.more = _while_narrow(lines, width, surplus)
        yield table
        lines = chain(surplus, lines)  # type: ignore[assignment]


def _while_narrow(lines: Iterator[TableLine], width: int, surplus: list[TableLine]) -> Iterator[TableLine]:
    """A row with a new column starts another table."""
    for line in lines:
        if len(line.cells) > width:
            return surplus.append(line)
        yield line
    return None


def _read(section: GridSection, options: Options) -> Table:
    return read_alone(Table("1", section, options))
