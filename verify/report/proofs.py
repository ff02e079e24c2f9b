"""Theorems as a list, as plain text, and as JSON."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from proofs.checking import Checked, Unproved
from proofs.integral import Integral
from proofs.kernel.axioms import AXIOMS
from proofs.kernel.terms import Term, variable
from proofs.notation import INFIX, QUANTIFIER, text
from proofs.result import Result
from proofs.statement import Statement
from verify.report.console import line_width, wrap
from verify.report.reading import IFF, THEN, Chain, Line, Piece, abbreviations, joined, listed, stated, step_lines

# In reading order. A topic that is missing here comes last, under its module's name.
TOPICS = {
    "containment": "Credible intervals inside exact ones",
    "vanishing_shape": "Credible intervals inside exact ones",
    "sharpness": "Priors for which containment fails",
    "asymptotics": "Large samples",
    "merging": "Large samples",
    "negative_binomial": "The negative binomial",
    "intervals": "The equations that define the intervals",
    "ordering": "How the CDFs move with their shapes",
    "gamma_sums": "How the CDFs move with their shapes",
    "tails": "Binomial and Poisson tails",
    "series": "Series and sums",
    "binomial_sums": "Series and sums",
    "coverage": "Coverage",
    "tail_bounds": "Bounds on tails",
    "medians": "The median against the mean and the mode",
    "gamma_estimates": "Estimates of Gamma and digamma",
    "polygamma": "Estimates of Gamma and digamma",
    "stirling": "Estimates of Gamma and digamma",
    "likelihood": "Likelihoods and conjugate priors",
    "conjugacy": "Likelihoods and conjugate priors",
    "modes": "MLEs and posterior modes",
    "moments": "Means and variances",
    "information": "Fisher information and Jeffreys' priors",
    "invariance": "Fisher information and Jeffreys' priors",
    "shrinkage": "What a prior adds to the data",
    "symmetric": "The family Beta(c, c)",
    "two_point": "The two-point limit",
    "two_point_appendix": "The two-point limit",
    "haldane": "Haldane's prior",
    "normal": "The normal mean",
    "quantiles": "Quantiles",
    "comparison": "Quantiles",
    "inverses": "Quantiles",
    "beta": "The Beta and Gamma CDFs",
    "gamma": "The Beta and Gamma CDFs",
    "large_shapes": "The Beta and Gamma CDFs",
    "inequalities": "Elementary inequalities",
    "estimates": "Estimates of exp, log, powers and divergences",
}
RANKS = {topic: rank for rank, topic in enumerate(TOPICS)}
RELATIONS = (" == ", " < ", " <= ", " > ", " >= ")
SHORT = 45  # characters; a term that is no longer stays on one line


def by_topic(outcomes: Iterable[Checked]) -> list[tuple[str, list[Checked]]]:
    """Each heading, with its theorems."""
    ordered = sorted(outcomes, key=lambda outcome: RANKS.get(outcome.topic, len(RANKS)))
    return [(heading, list(group)) for heading, group in groupby(ordered, _heading)]


def _heading(outcome: Checked) -> str:
    return TOPICS.get(outcome.topic) or outcome.topic.replace("_", " ").capitalize()


def verdict(outcome: Checked) -> str:
    return "proved" if isinstance(outcome, Result) else "undecided"


def axioms_used(outcomes: Iterable[Checked]) -> list[str]:
    used = {axiom for outcome in outcomes if isinstance(outcome, Result) for axiom in outcome.axioms}
    return [axiom for axiom in AXIOMS if axiom in used]


def conditions(statement: Statement) -> tuple[Piece, ...]:
    """Which variables are whole, and what else is assumed; nothing if the statement always holds."""
    if not statement.integers:
        return listed(statement.conditions)
    whole = joined(((variable(name),) for name in statement.integers), ", ")
    return *whole, " whole; " if statement.conditions else " whole", *listed(statement.conditions)


def example(result: Result) -> tuple[Piece, ...]:
    """The point at which the kernel found the conditions to hold."""
    return joined(((Chain((variable(name), value), ("=",)),) for name, value in result.point), ", ")


def letters_for(outcome: Checked) -> dict[Term, Term]:
    steps = outcome.steps if isinstance(outcome, Result) else ()
    return abbreviations(outcome.formal.conclusion, *outcome.formal.conditions, *(step.formula for step in steps))


def listing_text(outcomes: Sequence[Checked]) -> str:
    width = max(len(outcome.name) for outcome in outcomes)
    lines = []
    for heading, group in by_topic(outcomes):
        lines.append(heading)
        for outcome in group:
            label = f"{verdict(outcome)}  {outcome.name:{width}}  "
            lines.append(wrap(label + outcome.title, 2, len(label)))
        lines.append("")
    failures = [outcome for outcome in outcomes if isinstance(outcome, Unproved)]
    lines += [wrap(f"{failure.name} was not proved: {failure.reason}", hanging=2) for failure in failures]
    proved, axioms = len(outcomes) - len(failures), len(axioms_used(outcomes))
    summary = f"{proved} of {len(outcomes)} theorems proved, from {axioms} axioms."
    return "\n".join([*lines, f"{summary} To read one: verify prove lemma-3"])


def theorems_text(outcomes: Sequence[Checked]) -> str:
    """Each theorem in full. The axioms are spelt out once, at the end."""
    sections = ["\n".join(_theorem_lines(outcome, name_axioms=len(outcomes) > 1)) for outcome in outcomes]
    if axioms := axioms_used(outcomes):
        width = max(map(len, axioms))
        spelt = (wrap(f"{axiom:{width}}  {AXIOMS[axiom]}", 2, width + 2) for axiom in axioms)
        sections.append("\n".join(["Axioms", *spelt]))
    return "\n\n".join(sections)


def _theorem_lines(outcome: Checked, name_axioms: bool) -> list[str]:
    lines = [wrap(f"{outcome.name} ({verdict(outcome)})"), wrap(f"{outcome.title}.", 2), ""]
    letters = letters_for(outcome)
    lines += ["Statement", *_displayed(stated(outcome.formal.conclusion, letters), 2), ""]
    lines += ["Conditions", *_filled(conditions(outcome.formal) or ["none"], 2, 4)]
    if isinstance(outcome, Unproved):
        return [*lines, "", wrap(f"Not proved: {outcome.reason}", hanging=2)]
    if outcome.point:
        lines += _filled(["(met, for example, at ", *example(outcome), ")"], 2, 4)
    lines += ["", "Proof"]
    for number, step in enumerate(outcome.steps, 1):
        lines += [wrap(f"{number}. {step.text}", 2, 3), *_displayed(step_lines(step.formula, letters), 7)]
    notes = [f"Uses: {', '.join(outcome.uses)}"] if outcome.uses else []
    if name_axioms or not outcome.axioms:
        notes.append(f"Axioms: {', '.join(outcome.axioms) or 'none'}")
    return [*lines, *[""] * bool(notes), *(wrap(note, hanging=2) for note in notes)]


def _displayed(formula: Iterable[Line], indent: int) -> list[str]:
    return [row for line in formula for row in _broken(line.pieces, indent + 2 * line.depth)]


def _broken(pieces: tuple[Piece, ...], margin: int) -> list[str]:
    """A line that is too long breaks after its `then`, next before its relation, and last wherever it must."""
    if len(rows := _filled(pieces, margin)) == 1:
        return rows
    if pieces[0] == "if " and THEN in pieces[:-1] and pieces[-1] != ")":
        cut = pieces.index(THEN) + 1
        return [*_filled(pieces[:cut], margin, 4), *_broken(pieces[cut + 1 :], margin + 2)]
    parts: list[list[Piece]] = [[]]
    for piece in _sides(pieces[0]) if len(pieces) == 1 else pieces:
        if isinstance(piece, str) and ((len(pieces) == 1 and piece in RELATIONS) or piece == IFF):
            parts.append([])
        parts[-1].append(piece)
    return [*_filled(parts[0], margin, 8), *(row for part in parts[1:] for row in _filled(part, margin + 4, 4))]


def _sides(piece: Piece) -> list[str | Term]:
    """A relation as its sides and the signs between them."""
    if isinstance(piece, Chain):
        parts: list[str | Term] = [piece.sides[0]]
        for sign, side in zip(piece.signs, piece.sides[1:], strict=True):
            parts += [f" {sign} ", side]
        return parts
    if isinstance(piece, Integral):
        return ["Integral(", piece.integrand, ", ", f"({piece.x}, {piece.low}, {piece.high}))", " == ", piece.value]
    return [piece]


def _words(term: Term, least: int = QUANTIFIER) -> list[str]:
    """The term's text, cut where a line may break: after the outermost operators of a long term, or else at spaces."""
    written = text(term, least)
    if len(written) <= SHORT:
        return [written]
    if term.op not in ("add", "sub", "mul", "div"):
        return _spaced(written)
    sign, precedence, left, right = INFIX[term.op]
    *first, last = _words(term.args[0], left)
    words = [*first, last + sign, *_words(term.args[1], right)]
    return words if precedence >= least else [f"({words[0]}", *words[1:-1], f"{words[-1]})"]


def _spaced(written: str) -> list[str]:
    *words, last = written.split(" ")
    return [*(f"{word} " for word in words), last]


def _filled(pieces: Iterable[Piece], indent: int, hanging: int = 0) -> list[str]:
    words = [""]
    for part in chain.from_iterable(map(_sides, pieces)):
        first, *rest = _spaced(part) if isinstance(part, str) else _words(part)
        words += [words.pop() + first, *rest]
    rows, width = [" " * indent], line_width(indent + hanging)
    for word in words:
        if rows[-1].strip() and len(rows[-1] + word.rstrip()) > width:
            rows.append(" " * (indent + hanging))
        rows[-1] += word if rows[-1].strip() else word.lstrip()
    return [row.rstrip() for row in rows]


def theorems_json(outcomes: Sequence[Checked]) -> dict[str, object]:
    return {
        "theorems": [_theorem_json(outcome) for outcome in outcomes],
        "axioms": {axiom: AXIOMS[axiom] for axiom in axioms_used(outcomes)},
    }


def _theorem_json(outcome: Checked) -> dict[str, object]:
    common = {
        "name": outcome.name,
        "title": outcome.title,
        "verdict": verdict(outcome),
        "statement": str(outcome.formal.conclusion),
        "given": [str(condition) for condition in outcome.formal.conditions],
        "integers": list(outcome.formal.integers),
    }
    if isinstance(outcome, Unproved):
        return {**common, "axioms": [], "reason": outcome.reason}
    return {
        **common,
        "axioms": list(outcome.axioms),
        "uses": list(outcome.uses),
        "steps": [{"text": step.text, "formula": str(step.formula)} for step in outcome.steps],
        "example": {name: str(value) for name, value in outcome.point},
    }
