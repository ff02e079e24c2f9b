"""A claim and its verdict as a whole LaTeX document."""

from collections.abc import Iterator

from proofs.statement import Statement
from verify.report.latex import escaped, typeset, words
from verify.report.proofs_latex import PREAMBLE, displayed
from verify.report.reading import listed, outline
from verify.report.search import point_text
from verify.search.results import ClaimResult


def claim_document(result: ClaimResult, formal: Statement) -> str:
    lines = [PREAMBLE, rf"\subsection*{{Claim \normalfont\normalsize({result.verdict})}}"]
    if result.random and result.random.laws:
        typed = (rf"\texttt{{{_plain(text)}}}" for text in (result.statement, ", ".join(result.random.declarations)))
        lines.append(r"\noindent {}, for independent {}, is read as".format(*typed))
    lines += displayed(outline(formal.conclusion))
    lines.append(rf"\textbf{{Conditions:}} {typeset(listed(formal.premises)) or 'none'}.")
    return "\n".join([*lines, *(_proof(result) if result else _no_proof(result)), r"\end{document}"])


def _plain(text: str) -> str:
    """Text that may hold the user's own names, in any alphabet."""
    return escaped(text.encode("ascii", "namereplace").decode())


def _proof(result: ClaimResult) -> Iterator[str]:
    yield r"\par\textbf{Proof.}\nopagebreak"
    for number, step in enumerate(result.proof, 1):
        text = words(step.text) if step.text.isascii() else _plain(step.text)
        yield rf"\par\hspace*{{{step.depth}em}}{number}.~{text}\nopagebreak"
        yield from displayed(outline(step.shown))
    yield rf"\par{{\small Axioms: {_plain(', '.join(result.axioms)) or 'none'}.\par}}"
    for enclosure in result.enclosures:
        yield rf"{{\small From ball arithmetic: \texttt{{{_plain(enclosure)}}}.\par}}"


def _no_proof(result: ClaimResult) -> Iterator[str]:
    if result.witness:
        yield rf"\par\textbf{{Counterexample:}} {_plain(point_text(result.witness))}."
    yield rf"\par\textbf{{Why:}} {_plain(result.reason or '')}."
    for repair in result.repairs:
        given = f", given {', '.join(repair.given)}" if repair.given else ""
        yield rf"\par\textbf{{Proved instead:}} \texttt{{{_plain(repair.statement + given)}}}."
