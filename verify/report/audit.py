"""An audit as plain text and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from verify.audit.results import Audit, Row, count_verdicts
from verify.report.check import FINDINGS, printable, result_json, result_lines, weight_of
from verify.report.console import counted, wrap
from verify.tables.results import RowResult

HINT = "More: a NAME (some claims in full), --all (every claim), --html FILE (a report)."
VERDICT_WIDTH = len("conditional")
SUMMARY_LINES = 24
# Layouts for the summary, from roomy to tight. Each is the most lines for an error, the most lines for any other
# finding, and the most findings under one heading.
BUDGETS = [(4, lines, SUMMARY_LINES) for lines in (4, 2, 1)] + [(2, 2, most) for most in (12, 8, 5)]
BUDGETS += [(1, 1, most) for most in range(12, -1, -1)]
CLAIM_KEYS = ("given", "integers", "witness", "steps", "enclosures", "hints")
HOLDING = ("proved", "certified")


class Finding(NamedTuple):
    row: Row
    text: str


def titles(audit: Audit) -> dict[str, str]:
    """Each paper's title, by its key. An audit stored by an earlier release has only the keys."""
    return {row.paper: row.paper for row in audit.rows} | {source.key: source.title for source in audit.sources}


def title(audit: Audit) -> str:
    named = titles(audit)
    return " and ".join(dict.fromkeys(named[row.paper] for row in audit.claims or audit.beyond))


def files(audit: Audit) -> dict[str, str]:
    """The SHA-256 of each file that was read, by its name."""
    papers = {source.file: source.sha256 for source in audit.sources if source.sha256}
    return papers | {row.formula: row.evidence[0].sha256 for row in audit.rows if row.evidence[0].sha256}


def tally(rows: Iterable[Row]) -> str:
    counts = count_verdicts(rows).items()
    return ", ".join(f"{n:,} {'errata' if verdict == 'erratum' and n > 1 else verdict}" for verdict, n in counts if n)


def totals(audit: Audit) -> list[str]:
    lines = [f"{counted(len(audit.claims), 'claim')}: {tally(audit.claims)}."] * bool(audit.claims)
    beyond = f"{counted(len(audit.beyond), 'result')} beyond the papers: {tally(audit.beyond)}."
    return lines + [beyond] * bool(audit.beyond)


def main_rows(audit: Audit) -> list[Row]:
    """The paper's main results, with those that do not hold first."""
    return sorted((row for row in audit.rows if row.main), key=lambda row: row.verdict in HOLDING)


def main_heading(rows: list[Row]) -> str:
    holding = sum(row.verdict in HOLDING for row in rows)
    if len(rows) == 1:
        return "The main result holds" if holding else f"The main result is not proved ({rows[0].verdict})"
    return f"All {len(rows)} main results hold" if holding == len(rows) else f"The main results: {tally(rows)}"


def findings(audit: Audit) -> dict[str, list[Finding]]:
    """What a reader must not miss, by heading. Under each, what fails the audit comes first."""
    found: dict[str, list[Finding]] = {"Errors": [], "Not as expected": [], "Left open": [], "Conditional": []}
    for row in sorted(audit.rows, key=lambda row: not row.status):
        if heading := _heading(row):
            found[heading] += [Finding(row, text) for text in explanations(row)]
    return {heading: listed for heading, listed in found.items() if listed}


def _heading(row: Row) -> str | None:
    if row.verdict in ("erratum", "refuted"):
        return "Errors"
    if row.status == 1:
        return "Not as expected"
    if row.status or row.verdict == "undecided":
        return "Left open"
    return "Conditional" if row.verdict == "conditional" else None


def explanations(row: Row) -> list[str]:
    """Why it has its verdict, in short: one text, or one for each faulty result of a table."""
    if row.number and row.verdict == "erratum":
        cause = f"; it {row.number.cause}" if row.number.cause else ""
        texts = [f"{row.number.printed} should be {row.number.correction}{cause}"]
    elif row.verdict == "conditional":
        texts = [f"It rests on {', '.join(row.rests_on)}."]
    else:
        deciding = [outcome for outcome in row.outcomes if outcome.verdict in ("refuted", "undecided")]
        texts = table_faults(row) or [" ".join(outcome.text for outcome in deciding or row.evidence)]
    return [f"(expected: {row.expect}) {text}" for text in texts] if row.expect and row.status else texts


def wrong_results(row: Row) -> list[RowResult]:
    """Those of a table, the gravest first."""
    return sorted((result for result in row.evidence[0].results if result.verdict in FINDINGS), key=weight_of)


def table_faults(row: Row) -> list[str]:
    """Each wrong result, and then how many are unchecked for each reason."""
    results = row.evidence[0].results
    names_table, names_column = (len({getattr(result, name) for result in results}) > 1 for name in ("table", "column"))
    texts = [_joined(*result_lines(result, names_table, names_column, wraps=False)) for result in wrong_results(row)]
    unchecked = [result for result in results if result.verdict == "unchecked"]
    firsts = {result.diagnosis: result for result in reversed(unchecked)}
    for reason, count in Counter(result.diagnosis for result in unchecked).items():
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        texts.append(_joined(*result_lines(firsts[reason], names_table, names_column, wraps=False)) + more)
    return list(map(printable, texts))


def _joined(heading: str, *details: str) -> str:
    return "; ".join([heading, *(detail.strip() for detail in details)])


def by_condition(audit: Audit) -> dict[str, list[Row]]:
    """Each condition that a paper omits, with the claims that need it."""
    needing: dict[str, list[Row]] = {}
    for row in audit.claims:
        for condition in row.conditions:
            needing.setdefault(condition, []).append(row)
    return needing


def by_section(audit: Audit, rows: Iterable[Row]) -> Iterator[tuple[str, list[Row]]]:
    """A heading, which may be empty, and the rows under it."""
    named = titles(audit)
    for (paper, section), group in groupby(rows, lambda row: (row.paper, row.section)):
        yield ". ".join(filter(None, [paper and named[paper], section])), list(group)


def summary_text(audit: Audit) -> str:
    """The main results and the findings, cut down to one screen. A short paper's other claims fit too."""
    blocks = _blocks(audit)
    listed = {finding.row.id for block in blocks.values() for finding in block}
    rest = [Finding(row, row.statement) for row in audit.rows if row.id not in listed]
    omitting = sum(bool(row.conditions) for row in audit.claims)
    omitted = f"{counted(omitting, 'claim')} {'needs' if omitting == 1 else 'need'} a condition that is not stated."
    ending = "\n".join(wrap(line, hanging=2) for line in (*totals(audit), *[omitted] * bool(omitting), HINT))
    whole = blocks | ({"The rest" if blocks else "Claims": rest} if 0 < len(rest) < SUMMARY_LINES else {})
    for shown, budget in ((whole, BUDGETS[0]), *((blocks, budget) for budget in BUDGETS)):
        text = "\n\n".join([_clipped(wrap(title(audit)), 2), *_block_texts(shown, *budget), ending])
        if text.count("\n") < SUMMARY_LINES:
            break
    return text


def full_text(audit: Audit) -> str:
    """The findings, and then every row with its evidence."""
    texts = []
    if len(audit.rows) > 1:
        texts += [wrap(title(audit)), *_block_texts(_blocks(audit)), "\n".join(map(wrap, totals(audit)))]
    if len(audit.rows) > 1 and (conditions := by_condition(audit)):
        lines = (wrap(f"{text}: {', '.join(row.id for row in rows)}", 2, 4) for text, rows in conditions.items())
        texts.append("\n".join(["Conditions that are not stated, and the claims that need them", *lines]))
    for heading, rows in by_section(audit, audit.rows):
        texts += [f"{heading}\n{'-' * len(heading)}"] * bool(heading) + [row_text(row) for row in rows]
    return "\n\n".join(texts)


def _blocks(audit: Audit) -> dict[str, list[Finding]]:
    main = main_rows(audit)
    return ({main_heading(main): [Finding(row, row.statement) for row in main]} if main else {}) | findings(audit)


def _block_texts(
    blocks: dict[str, list[Finding]],
    for_error: int | None = None,
    for_other: int | None = None,
    most: int | None = None,
) -> Iterator[str]:
    for heading, block in blocks.items():
        shown, lines = block[:most], for_error if heading == "Errors" else for_other
        width = max((len(row.verdict) for row, _ in shown), default=0) + 2
        texts = [
            wrap(f"{row.verdict:{width}}{row.id}: {text[: lines and 200 * lines]}", 2, width) for row, text in shown
        ]
        count = f" ({len(shown)} of {len(block):,})" if len(shown) < len(block) else ""
        yield "\n".join([heading + count, *(_clipped(text, lines) for text in texts)])


def _clipped(text: str, most: int | None) -> str:
    lines = text.split("\n")
    if most is None or len(lines) <= most:
        return text
    return "\n".join([*lines[: most - 1], lines[most - 1][:-4].rpartition(" ")[0] + " ..."])


def conditions_text(row: Row) -> str:
    """What a formula is claimed for."""
    parts = [row.given, ", ".join(row.formal.integers if row.formal else ())]
    return "; ".join(f"{label} {part}" for label, part in zip(("given", "whole"), parts, strict=True) if part)


def row_text(row: Row) -> str:
    indent = VERDICT_WIDTH + 1
    place = "; ".join(filter(None, [row.where, f"expected: {row.expect}" * bool(row.expect and row.status)]))
    lines = [row.statement, *[row.formula] * bool(row.formal and row.formula != row.statement), conditions_text(row)]
    lines += [f"Read as: {row.read_as}"] if row.read_as else []
    lines += [f"True value: {row.number.value}"] if row.number else []
    lines += [f"Omitted conditions: {'; '.join(row.conditions)}"] if row.conditions else []
    lines += [f"- {text}" for outcome in row.evidence for text in (outcome.text, *map(printable, outcome.reading))]
    lines += [f"- {text}" for text in table_faults(row)] + [f"- Also: {outcome.text}" for outcome in row.beside]
    lines += [f"Note: {row.note}"] if row.note else []
    heading = wrap(f"{row.verdict:{indent}}{row.id}{f' ({place})' if place else ''}", hanging=indent)
    return "\n".join([heading, *(wrap(line, indent, 2) for line in lines if line)])


def audit_json(audit: Audit) -> dict[str, object]:
    return {
        "title": title(audit),
        "files": files(audit),
        "counts": count_verdicts(audit.claims),
        "digits": audit.settings.digits,
        "seed": audit.settings.seed,
        "claims": [_row_json(row) for row in audit.claims],
        "beyond": [_row_json(row) for row in audit.beyond],
    }


def _row_json(row: Row) -> dict[str, object]:
    searches = [outcome.examples for outcome in row.outcomes if outcome.examples is not None]
    fields: dict[str, object] = {
        "id": row.id,
        "section": row.section,
        "where": row.where,
        "statement": row.statement,
        "verdict": row.verdict,
        "evidence": " ".join([*(outcome.text for outcome in row.outcomes), *table_faults(row)]),
        "conditions": list(row.conditions),
        "note": row.note or None,
        "theorems": [theorem.name for theorem in row.theorems],
        "examples": sum(searches) if searches else None,
        "formula": row.formula or None,
        "read_as": row.read_as or None,
        "main": row.main,
        "expect": row.expect,
        "assumed": row.assumed,
        "rests_on": list(row.rests_on),
        "status": row.status,
    }
    first = row.evidence[0]
    if row.number:
        fields |= vars(row.number)
    if first.claim is not None:
        fields |= {name: getattr(first.claim, name) for name in CLAIM_KEYS}
        fields["repairs"] = list(map(vars, first.claim.repairs))
    if first.results:
        fields["results"] = [result_json(result) for result in first.results]
    return fields
