"""A checked file as text and as JSON."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verify.report.console import counted, wrap
from verify.tables.checking.running import CheckedRow
from verify.tables.formats.grid import quoted
from verify.tables.reading.tables import Table
from verify.tables.results import VERDICTS, End, RowResult, Totals
from verify.tables.spool import Spool

FINDINGS = ("mismatch", "invalid", "undecided")
LABEL_LENGTH = 40
LISTED_LINES = 8


@dataclass
class Report:
    """`record` has the version, the command and the file's hash. Only rows with a verdict in `kept` are held."""

    source: str
    tables: Sequence[Table]
    digits: int
    record: Mapping[str, str]
    kept: Collection[str] = VERDICTS
    rows: Spool[CheckedRow] = field(default_factory=Spool)
    summary: Totals = field(default_factory=Totals)
    # By table: how many rows state nothing, and the first of their lines.
    silent: dict[str, tuple[int, list[int]]] = field(default_factory=dict)

    def add(self, row: CheckedRow) -> None:
        for result in row.results:
            self.summary.add(result)
        if not row.results:
            count, lines = self.silent.get(row.table, (0, []))
            self.silent[row.table] = count + 1, [*lines, row.line][:LISTED_LINES]
        elif any(result.verdict in self.kept for result in row.results):
            self.rows.append(row)

    @property
    def results(self) -> Iterator[RowResult]:
        return (result for row in self.rows for result in row.results)

    @property
    def has_several(self) -> bool:
        return len(self.tables) > 1

    @property
    def headline(self) -> str:
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in self.summary.counts.items() if count)
        return f"{counted(self.summary.total, 'result')}: {counts}"

    @property
    def reading(self) -> list[str]:
        """How each column was read."""
        lines = [self._of(table, note) for table in self.tables if table.plan for note in table.notes]
        if self.summary.worst_double:
            difference, line = self.summary.worst_double
            lines.append(
                f"{counted(self.summary.doubles, 'long decimal')} pass within a relative error (1e-13 for 14 to 17 "
                f"digits, or --rtol); the largest is {difference:.1e}, in line {line}"
            )
        return lines

    @cached_property
    def refusals(self) -> set[str]:
        """The reasons for which whole columns are not checked."""
        return {one.refusal for table in self.tables if table.plan for one in table.plan.each_reading()}

    @property
    def passed_over(self) -> list[str]:
        return [self._of(table, note) for table in self.tables for note in self._passed_over(table)]

    def _passed_over(self, table: Table) -> Iterable[str]:
        if table.plan is None:
            return [table.problem] * bool(table.section.length)
        notes = table.section.note_lines
        listed = (
            ("rows with no result", *self.silent.get(table.name, (0, []))),
            ("headings and notes", table.section.note_count, notes),
        )
        return [
            f"{what}: line{'s' * (count > 1)} {', '.join(map(str, lines[:LISTED_LINES]))}"
            + f" and {count - LISTED_LINES:,} more" * (count > LISTED_LINES)
            for what, count, lines in listed
            if count
        ] + table.passed_over

    def _of(self, table: Table, note: str) -> str:
        return f"{table_title(table.name)}: {note}" if self.has_several else note


def table_title(name: str) -> str:
    return f"table {name}" if name[:1].isdigit() else name


def text_lines(report: Report, verdicts: Collection[str]) -> Iterator[str]:
    """How the file was read, then the results that have one of these verdicts, then the count."""
    for title, notes in (("Read as:", report.reading), ("Passed over:", report.passed_over)):
        if notes:
            yield from (title, *(wrap(f"- {printable(note)}", 2, hanging=2) for note in notes), "")
    names_columns = {table.name for table in report.tables if table.has_several_results}
    is_listing = False
    for row in report.rows:
        for result in row.results:
            # A whole column that is not checked has been named above.
            if result.verdict in verdicts or (
                result.verdict == "unchecked" and result.diagnosis not in report.refusals
            ):
                is_listing = True
                yield from map(printable, result_lines(result, report.has_several, row.table in names_columns))
    yield from [""] * is_listing
    yield f"{printable(report.source)}: {report.headline}"


def result_lines(result: RowResult, names_table: bool, names_column: bool, wraps: bool = True) -> Iterator[str]:
    label = label_of(result)
    place = f"line {result.line}{f' ({label})' if label else ''}"
    place = f"{table_title(result.table)}, {place}" if names_table and result.table else place
    place = f"{place}, {quoted(result.column, 60)}" if names_column and result.column else place
    heading = f"{place}: {result.verdict}"
    if result.family is None:
        yield f"{heading}: {result.diagnosis}"
    elif result.verdict == "mismatch":
        yield f"{heading}: {subject_of(result)}"
        yield from (f"    {sentence}" for sentence in corrections_of(result))
        yield from (wrap(result.diagnosis or "", 4) if wraps else result.diagnosis or "").splitlines()
    else:
        values = f"{result.low.value} to {result.high.value}" if result.method else result.estimate.value
        yield f"{heading}: {subject_of(result)}: {values}"


def label_of(result: RowResult) -> str:
    text = " ".join((result.label or "").split())
    return text if len(text) <= LABEL_LENGTH else text[: LABEL_LENGTH - 3] + "..."


def subject_of(result: RowResult) -> str:
    unit = {"1": "", "100": "per 100" if result.family == "poisson" and not result.measure else "in percent"}.get(
        result.per or "1", f"per {result.per}"
    )
    link = "in exposure" if result.family == "poisson" else "of"
    sample = f"{result.x} {link} {result.n}" + (f" against {result.x2} {link} {result.n2}" if result.measure else "")
    return ", ".join(filter(None, [result.measure, sample, result.level, result.method, unit]))


def corrections_of(result: RowResult) -> list[str]:
    return [
        f"the {name} is printed {end.printed} and should be {end.correction} ({end.value})"
        for name, end in result.parts.items()
        if end.ok is False
    ]


def printable(text: str) -> str:
    """Control characters in a cell could drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def json_lines(report: Report) -> Iterator[str]:
    """One object, with a result on each line, so that it is never held whole."""
    head = {"source": report.source, **report.record, "counts": report.summary.counts}
    yield (
        json.dumps(head | {"assumed": report.reading, "passed_over": report.passed_over}).removesuffix("}")
        + ', "rows": ['
    )
    total = report.summary.total
    for number, result in enumerate(report.results, start=1):
        yield json.dumps(result_json(result)) + "," * (number < total)
    yield "]}"


def result_json(result: RowResult) -> dict[str, object]:
    ends = {name: _end_json(getattr(result, name)) for name in ("estimate", "low", "high")}
    return dict.fromkeys(_LEADING) | vars(result) | ends


_LEADING = ("row", "line", "table", "column", "label", "verdict", "methods", "diagnosis", "estimate", "low", "high")


def _end_json(end: End) -> dict[str, object]:
    return vars(end) | {
        "value": None if end.value is None else str(end.value),
        "difference": None if end.difference is None else f"{end.difference:.1e}",
    }
