"""A checked file as text and as JSON."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from verify.certified.errors import InputError
from verify.report.console import counted, wrap
from verify.tables.checking.running import CheckedRow
from verify.tables.formats.grid import quoted
from verify.tables.layout.cells import read_printed
from verify.tables.results import VERDICTS, End, RowResult, Totals
from verify.tables.spool import Spool
from verify.tables.table import TEXT, Table

FINDINGS = ("mismatch", "invalid", "undecided")
LABEL_LENGTH = 40
LISTED_LINES = 8
# Past so many reasons for not checking, the rest are only counted.
LISTED_REASONS = 200
ROUNDING = frozenset(["truncated", "rounded-twice", "rounded-up", "rounded-z", "imprecise", "padded"])
# The ranks of `weight_of`, the gravest first.
CHANGES_CONCLUSION, WRONG, UNREADABLE, MISROUNDED, OPEN, OTHER = WEIGHTS = range(6)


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
    # The same for the results that are not checked, by table and reason.
    unchecked: dict[tuple[str, str], tuple[int, list[int]]] = field(default_factory=dict)
    weights: set[tuple[int, str]] = field(default_factory=set)  # The pairs of weight and verdict that occur.

    def add(self, row: CheckedRow) -> None:
        for result in row.results:
            self.summary.add(result)
            self.weights.add((weight_of(result), result.verdict))
            if result.verdict == "unchecked":
                key = row.table, result.diagnosis or ""
                key = key if key in self.unchecked or len(self.unchecked) < LISTED_REASONS else ("", "other reasons")
                count, lines = self.unchecked.get(key, (0, []))
                self.unchecked[key] = count + 1, lines if row.line in lines else [*lines, row.line][: LISTED_LINES + 1]
        if not row.results:
            count, lines = self.silent.get(row.table, (0, []))
            self.silent[row.table] = count + 1, [*lines, row.line][:LISTED_LINES]
        elif any(result.verdict in self.kept for result in row.results):
            self.rows.append(row)

    @property
    def results(self) -> Iterator[RowResult]:
        return (result for row in self.rows for result in row.results)

    def by_weight(self, verdicts: Collection[str]) -> Iterator[RowResult]:
        """The results with these verdicts, the gravest first. Each weight takes its own pass, so no list is built."""
        for weight in sorted({weight for weight, verdict in self.weights if verdict in verdicts}):
            yield from (one for one in self.results if one.verdict in verdicts and weight_of(one) == weight)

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
                f"{counted(self.summary.doubles, 'long decimal')} pass within the error of a double, of the "
                f"usual solver or of --rtol; the largest relative one is {difference:.1e}, in line {line}"
            )
        return lines

    @property
    def not_checked(self) -> list[str]:
        notes = []
        for (table, reason), (count, lines) in self.unchecked.items():
            place = f"{table_title(table)}, " if self.has_several and table else ""
            listed = ", ".join(map(str, lines[:LISTED_LINES])) + (", ..." if len(lines) > LISTED_LINES else "")
            many = f" ({counted(count, 'result')})" if count > 1 else ""
            unit = "sentence" if table == TEXT else "line"
            notes.append(f"{place}{unit}{'s' if len(lines) > 1 else ''} {listed}{many}: {reason}")
        return notes

    @property
    def passed_over(self) -> list[str]:
        return [self._of(table, note) for table in self.tables for note in self._passed_over(table)]

    def _passed_over(self, table: Table) -> Iterable[str]:
        if table.section.grid.is_text:
            return []
        if table.plan is None:
            return [table.problem] if table.section.length or table.section.grid.remarks else []
        notes = table.section.note_lines
        listed = (
            ("rows with no result", *self.silent.get(table.name, (0, []))),
            ("headings and notes", table.section.note_count, notes),
        )
        return [
            f"{what}: {'lines' if count > 1 else 'line'} {', '.join(map(str, lines[:LISTED_LINES]))}"
            + (f" and {count - LISTED_LINES:,} more" if count > LISTED_LINES else "")
            for what, count, lines in listed
            if count
        ] + table.passed_over

    def _of(self, table: Table, note: str) -> str:
        return f"{table_title(table.name)}: {note}" if self.has_several else note


def table_title(name: str) -> str:
    return f"table {name}" if name[:1].isdigit() else name


def weight_of(result: RowResult) -> int:
    if result.verdict != "mismatch":
        return {"invalid": UNREADABLE, "undecided": OPEN}.get(result.verdict, OTHER)
    if changes_conclusion(result):
        return CHANGES_CONCLUSION
    wrong = [end for end in result.numbers if end.ok is False]
    is_near = all(_is_one_off(end) for end in wrong) or (result.causes and ROUNDING.issuperset(result.causes))
    return MISROUNDED if is_near else WRONG


def _as_decimal(text: str | None) -> Decimal | None:
    with suppress(InputError):
        printed = read_printed(text or "")
        return None if printed.units is None else Decimal(printed.units).scaleb(-printed.places)
    return None


def _is_one_off(end: End) -> bool:
    printed, right = _as_decimal(end.printed), _as_decimal(end.correction)
    return (
        printed is not None
        and right is not None
        and abs(printed - right) <= Decimal(1).scaleb(int(right.as_tuple().exponent))
    )


def _no_effect(result: RowResult) -> int:
    return 1 if "ratio" in (result.measure or "ratio") else 0


def changes_conclusion(result: RowResult) -> bool:
    """Whether a wrong end puts no effect on the other side of a comparison, or of a standardised ratio."""
    if "significance" in result.causes:
        return True
    if not (result.measure or (result.family == "poisson" and result.per == "1")):
        return False
    ends = [(_as_decimal(end.printed), _as_decimal(end.correction or end.printed)) for end in (result.low, result.high)]
    (low, true_low), (high, true_high) = ends
    if low is None or high is None or true_low is None or true_high is None:
        return False
    return (low <= _no_effect(result) <= high) != (true_low <= _no_effect(result) <= true_high)


def text_lines(report: Report, verdicts: Collection[str]) -> Iterator[str]:
    """The results that have one of these verdicts, the gravest first; how the file was read; and the count."""
    names_columns = {table.name for table in report.tables if table.has_several_results}
    is_listing = False
    for result in report.by_weight(verdicts):
        is_listing = True
        yield from map(printable, result_lines(result, report.has_several, result.table in names_columns))
    if is_listing:
        yield ""
    sections = {"Not checked:": report.not_checked, "Read as:": report.reading, "Passed over:": report.passed_over}
    for title, notes in sections.items():
        if notes:
            yield from (title, *(wrap(f"- {printable(note)}", 2, hanging=2) for note in notes), "")
    yield f"{printable(report.source)}: {report.headline}"


def result_lines(result: RowResult, names_table: bool, names_column: bool, wraps: bool = True) -> Iterator[str]:
    label = label_of(result)
    place = f"line {result.line}{f' ({label})' if label else ''}"
    place = f"{table_title(result.table)}, {place}" if names_table and result.table else place
    place = f"{place}, {quoted(result.column, 60)}" if names_column and result.column else place
    heading = (
        f"{f'sentence {result.row}, {quoted(result.column, 100)}' if result.sentence else place}: {result.verdict}"
    )
    if result.p and result.p.ok:
        yield f"{heading}: p = {result.p.value}"
    elif result.family is None:
        yield f"{heading}: {result.diagnosis}"
        yield from (f"    {sentence}" for sentence in corrections_of(result))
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
    """The arithmetic, at the digits that were printed."""

    def written(texts: Sequence[str | None]) -> str:
        estimate, *ends = texts
        interval = " to ".join(end or "..." for end in ends) if any(ends) else ""
        return f"{estimate} ({interval})" if estimate and interval else estimate or interval

    if result.p and result.p.correction:
        lines = [f"p is printed {result.p.printed} and should be {result.p.correction}"]
        return [*lines, "this changes whether p is below 0.05"] if changes_conclusion(result) else lines
    parts = [End() if end.ok is None else end for end in result.parts.values()]
    if not any(end.correction for end in parts):
        return []
    right, printed = [end.correction or end.printed for end in parts], [end.printed for end in parts]
    lines = [f"it is printed {written(printed)} and should be {written(right)}"]
    return (
        [*lines, f"this changes whether the interval holds {_no_effect(result)}"]
        if changes_conclusion(result)
        else lines
    )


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
        yield json.dumps(result_json(result)) + ("," if number < total else "")
    yield "]}"


def result_json(result: RowResult) -> dict[str, object]:
    ends = {name: _end_json(getattr(result, name)) for name in ("estimate", "low", "high")}
    return dict.fromkeys(_LEADING) | vars(result) | ends | {"p": result.p and _end_json(result.p)}


_LEADING = ("row", "line", "table", "column", "label", "verdict", "methods", "diagnosis", "estimate", "low", "high")


def _end_json(end: End) -> dict[str, object]:
    return vars(end) | {
        "value": None if end.value is None else str(end.value),
        "difference": None if end.difference is None else f"{end.difference:.1e}",
    }
