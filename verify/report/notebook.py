"""Results as a notebook shows them: HTML, with the mathematics in MathML.

Each class's `_repr_html_` loads this module by name, since imports do not run from the mathematics to its reports.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from latex2mathml.converter import convert
from markupsafe import Markup

from proofs import Result
from proofs.registry import Step
from proofs.statement import Statement
from verify.families.results import Interval
from verify.report.check import corrections_of, label_of, subject_of
from verify.report.claim import claim_text
from verify.report.console import counted
from verify.report.mathml import prose, typeset
from verify.report.proofs import conditions
from verify.report.reading import Line, outline
from verify.search.results import ClaimResult
from verify.tables.results import RowResult, Totals

MOST_OPEN_STEPS = 12  # a longer proof starts folded
MOST_CHECKED, MOST_ROWS = 2000, 50  # of a check's results: how many are counted, and how many are listed
INDENT_EM = 1.5


def interval_html(interval: Interval) -> str:
    low, high = (end._repr_latex_().strip("$") for end in interval)
    return _output(Markup(convert(rf"\left[{low},\ {high}\right]")))


def theorem_html(theorem: Result) -> str:
    heading = Markup("<p><b>Proved:</b> {} (<code>{}</code>)</p>").format(prose(theorem.title), theorem.name)
    notes = [f"Uses: {', '.join(theorem.uses)}"] if theorem.uses else []
    notes.append(f"Axioms: {', '.join(theorem.axioms) or 'none'}")
    return _output(heading, _statement(theorem.formal), _proof(theorem.steps), *map(_paragraph, notes))


def claim_html(result: ClaimResult) -> str:
    heading = Markup("<p><b>{}:</b> <code>{}</code></p>").format(result.verdict.capitalize(), result.statement)
    # A result that an early release stored has its statement and its steps only as text.
    statement = _statement(result.formal) if result.formal else _paragraph(", ".join(result.given))
    if result.random and result.random.laws:
        statement = _paragraph(f"For {', '.join(result.random.declarations)}, it is read as") + statement
    proof = [_proof(result.proof)] if result.proof else map(_paragraph, result.steps)
    _, _, rest = claim_text(replace(result, steps=())).partition("\n\n")
    return _output(heading, statement, *proof, Markup('<p style="white-space: pre-wrap">{}</p>').format(rest.strip()))


def check_html(results: Iterator[RowResult], notes: Sequence[str]) -> tuple[str, Iterator[RowResult]]:
    """The table, and the same results again. To look at them uses none up, and an error still comes in its turn."""
    seen: list[RowResult] = []
    ending = []
    try:
        for result in results:
            seen.append(result)
            if len(seen) == MOST_CHECKED:
                ending = [f"Only the first {len(seen):,} results are counted here. Iterate to check any others."]
                break
    except BaseException as error:
        ending, results = [f"The check stopped here: {str(error) or 'it was interrupted'}"], _raising(error)
    totals = Totals()
    for result in seen:
        totals.add(result)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in totals.counts.items() if count)
    headline = f"{counted(len(seen), 'result')}: {counts}." if seen else "No results are left."
    if len(listed := seen) > MOST_ROWS:
        listed = sorted(seen, key=lambda result: result.verdict in ("ok", "filled"))[:MOST_ROWS]
        ending.append(f"The table lists {MOST_ROWS}, findings first.")
    table = [_table(("Line", "Label", "Verdict", "Result", "Printed", "Remarks"), map(_cells, listed))] if seen else []
    return _output(*map(_paragraph, (headline, *ending)), *table, *map(_paragraph, notes)), chain(seen, results)


def _raising(error: BaseException) -> Iterator[RowResult]:
    yield from ()
    raise error


def _cells(result: RowResult) -> tuple[object, ...]:
    ends = " to ".join(end.printed for end in (result.low, result.high) if end.printed)
    printed = " ".join(filter(None, [result.estimate.printed, ends and f"({ends})"]))
    remarks = [*corrections_of(result), *filter(None, [result.diagnosis])]
    if result.verdict == "filled":
        remarks.append(f"{result.low.value} to {result.high.value}")
    verdict = result.verdict if result.verdict == "ok" else Markup("<b>{}</b>").format(result.verdict)
    subject = subject_of(result) if result.family else ""
    return result.line or result.row, label_of(result), verdict, subject, printed, Markup("<br>").join(remarks)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    def row(tag: str, cells: Iterable[object]) -> Markup:
        cell = Markup(f'<{tag} style="text-align: left">{{}}</{tag}>')
        return Markup("<tr>{}</tr>").format(Markup().join(map(cell.format, cells)))

    body = Markup().join(row("td", cells) for cells in rows)
    return Markup("<table><thead>{}</thead><tbody>{}</tbody></table>").format(row("th", headings), body)


def _statement(formal: Statement) -> Markup:
    given = [Line(0, ("given ", *pieces))] if (pieces := conditions(formal)) else []
    return _lines([*outline(formal.conclusion), *given])


def _proof(steps: Sequence[Step]) -> Markup:
    item = Markup('<li style="margin-left: {}em">{}{}</li>')
    items = (item.format(INDENT_EM * step.depth, prose(step.text), _lines(outline(step.shown))) for step in steps)
    state = " open" if len(steps) <= MOST_OPEN_STEPS else ""
    return Markup("<details{}><summary>Proof</summary><ol>{}</ol></details>").format(state, Markup().join(items))


def _lines(lines: Iterable[Line]) -> Markup:
    line = Markup('<div style="margin: 0.4em 0 0.4em {}em">{}</div>')
    return Markup().join(line.format(INDENT_EM * (each.depth + 1), typeset(each.pieces)) for each in lines)


def _paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def _output(*parts: Markup) -> str:
    """The classes keep a notebook's MathJax, of either version, from reading two dollar signs in a cell as TeX."""
    frame = Markup('<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{}</div>')
    return str(frame.format(Markup().join(parts)))
