"""An audit as one web page."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

import proofs
from proofs import Result, checking, registry
from proofs.kernel.axioms import AXIOMS
from proofs.registry import Step
from verify.audit.results import VERDICTS, Audit, Row, count_verdicts
from verify.report import audit as wording
from verify.report import axioms, table_page
from verify.report import check as table_wording
from verify.report import proofs as theorem_wording
from verify.report.audit_advice import next_steps
from verify.report.mathml import prose, typeset
from verify.report.page import write_page
from verify.report.reading import abbreviations, outline, stated
from verify.report.table_page import LISTED_FINDINGS, FileView, shown_sentences
from verify.tables.text.marking import marked_sentence

EARLIER_CLAIM = "By an earlier claim"
CAPTIONS = {
    "intervals": "Proposition 1 for n = 10: at every count, the credible interval lies inside the exact one.",
    "region": "Which Beta priors are contained. Only those with r and s up to 1 stay so at every n and level.",
    "extra": "What the uniform prior is worth in extra observations, beside the square-root law.",
    "coverage": "The price of containment: the shorter interval covers some proportions too seldom.",
    "priors": "Zhu and Lu's priors Beta(c, c). As c falls, the mass moves to 0 and 1.",
}


def write_audit(path: Path, audit: Audit, with_figures: bool) -> None:
    theorems, rows = _theorems(audit), {row.id: row for row in audit.rows}
    used = {name for theorem in theorems for name in theorem.axioms}
    used |= {name for row in audit.rows for outcome in row.evidence if outcome.claim for name in outcome.claim.axioms}
    write_page(
        path,
        "audit.html",
        audit=audit,
        wording=wording,
        theorem_wording=theorem_wording,
        counts=count_verdicts(audit.rows),
        meanings=VERDICTS,
        rows=rows,
        findings={
            heading: [rows[name] for name in dict.fromkeys(finding.row.id for finding in listed)]
            for heading, listed in wording.findings(audit).items()
        },
        next_steps=next_steps,
        views={row.id: _view(row) for row in audit.rows if row.evidence[0].sha256},
        table_wording=table_wording,
        layout=table_page,
        marked_sentence=marked_sentence,
        topics=theorem_wording.by_topic(theorems),
        axioms=[(name, text, axioms.axiom_formula(name)) for name, text in AXIOMS.items() if name in used],
        axioms_note=axioms.NOTE,
        figures=_figures() if with_figures else [],
        anchor=_anchor,
        quote=quote,
        outline=outline,
        stated=lambda formula: stated(formula, abbreviations(formula)),
        prose=prose,
        said=_said,
        step_text=partial(_step_text, rows, {theorem.name for theorem in theorems}),
        typeset=typeset,
    )


def _theorems(audit: Audit) -> list[Result]:
    """The theorems that the audit cites, and all that they rest on."""
    lemmas = [lemma for row in audit.rows for outcome in row.outcomes for lemma in outcome.lemmas]
    known = {theorem.name: theorem for theorem in (*lemmas, *(cited for row in audit.rows for cited in row.theorems))}
    needed = [*(name for theorem in known.values() for name in theorem.uses), *_found_by_prover(audit)]
    lacking = [name for name in needed if name not in known]
    known |= {theorem.name: theorem for theorem in checking.check(lacking, lemmas=True) if isinstance(theorem, Result)}
    return [known[name] for name in proofs.names() if name in known] if known else []


def _found_by_prover(audit: Audit) -> Iterator[str]:
    claims = (outcome.claim for row in audit.rows for outcome in row.evidence if outcome.claim)
    return (name for claim in claims for step in claim.proof if (name := _cited_theorem(step)))


def _cited_theorem(step: Step) -> str | None:
    """The prover cites a listed theorem by its title, with its name in brackets."""
    title, _, name = step.text.removesuffix(")").rpartition(" (")
    return name if title and name in proofs.names() and registry.entry(name).title == title else None


def _step_text(rows: Mapping[str, Row], theorems: Collection[str], step: Step) -> Markup:
    """With a link to the theorem or the earlier claim that it cites."""
    cited = Markup('{} (<a href="#{}">{}</a>)')
    if (name := _cited_theorem(step)) and name in theorems:
        return cited.format(prose(registry.entry(name).title), f"theorem-{name}", name)
    words, _, name = step.text.removesuffix(")").partition(" (")
    if words == EARLIER_CLAIM and name in rows:
        return cited.format(words, quote(_anchor(rows[name])), name)
    return prose(step.text)


def _said(row: Row, text: str) -> Markup:
    """A row's text as HTML. The shipped papers' text is typeset, and an author's own is shown as it was typed."""
    return prose(text) if row.paper else escape(text)


def _view(row: Row) -> FileView:
    tables, faults = row.evidence[0].tables, wording.wrong_results(row)
    sentences = shown_sentences(row.evidence[0].results)
    return FileView(tables, faults[:LISTED_FINDINGS], len(faults), len(tables) > 1, f"table/{row.id}/", sentences)


def _anchor(row: Row) -> str:
    """A user's id could be that of a part of the page."""
    return row.id if row.paper else f"claim/{row.id}"


def _figures() -> list[tuple[Markup, str]]:
    from verify.report.figures import figure_svg  # matplotlib is slow to load.

    return [(Markup(figure_svg(kind)), caption) for kind, caption in CAPTIONS.items()]
