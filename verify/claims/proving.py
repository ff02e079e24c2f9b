"""From a statement to a proof that has passed the kernel's gate, or to the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from proofs.closures import closure, specialised
from proofs.kernel import logic
from proofs.kernel.definedness import definedness
from proofs.kernel.gate import Accepted, Statement, accept
from proofs.kernel.language import all_of, implies
from proofs.kernel.terms import Refused, Term, as_term
from proofs.prover.hints import Hint
from proofs.prover.outcomes import Failure, Proposed
from proofs.registry import Step
from verify.certified.errors import InputError
from verify.claims.samples import samples
from verify.evaluate.boxes import Cover, as_statement, confirms, cover
from verify.evaluate.evaluation import is_evaluable

if TYPE_CHECKING:
    from proofs.prover.index import Lemma
    from proofs.prover.numerics import Numerics

BY_BALLS = "With no variables there is one case, and ball arithmetic certifies it"
BY_BOXES = "By ball arithmetic, over every cell of the range"


@dataclass(frozen=True)
class Certificate:
    """A proof as the gate accepted it. It holds theorems, so it cannot leave its process."""

    accepted: Accepted
    steps: tuple[Step, ...]
    witness: Mapping[str, Term]
    hints: tuple[Hint, ...] = ()


def enclosure_text(formula: Term) -> str:
    statement = as_statement(formula)
    conditions = [*map(str, statement.conditions), *(f"{name} whole" for name in statement.integers)]
    return f"{statement.conclusion}, for {', '.join(conditions)}" if conditions else str(statement.conclusion)


def by_boxes_alone(statement: Statement, cells: int, deadline: float | None = None) -> Certificate | Cover:
    """A proof that needs no solver, with the whole claim as one enclosure; or else what the boxes left."""
    theorems, found = [], cover(statement, cells, deadline)
    if not found.is_whole:
        return found
    goals = [(goal, statement.premises) for goal in (statement.conclusion, *definedness(statement.conclusion))]
    # A condition must be defined too, and is shown so from those that are defined everywhere.
    plain = tuple(premise for premise in statement.premises if not definedness(premise))
    goals += [(need, plain) for premise in statement.premises for need in definedness(premise)]
    for goal, premises in goals:
        if goal in premises:
            theorems.append(logic.assume(goal))
            continue
        enclosure = closure(implies(premises, goal))
        if not confirms(enclosure, cells, deadline):
            return found
        theorem = specialised(logic.assume(enclosure))
        for premise in premises:
            theorem = logic.modus_ponens(theorem, logic.assume(premise))
        theorems.append(theorem)
    steps = (Step(BY_BOXES if statement.variables else BY_BALLS, statement.conclusion),)
    for witness in _plain_witnesses(statement):
        with suppress(Refused):
            return Certificate(accept(statement, theorems, witness, confirms), steps, witness)
    return found


def by_prover(
    statement: Statement, lemmas: Sequence["Lemma"] = (), hints: Sequence[Hint] = (), advice: "Numerics | None" = None
) -> Certificate | Failure:
    *_, last = proposals(statement, lemmas, hints, advice)
    return last if isinstance(last, Failure) else through_gate(statement, last, advice=advice)


def proposals(
    statement: Statement, lemmas: Sequence["Lemma"], hints: Sequence[Hint], advice: "Numerics | None" = None
) -> Iterator[Proposed | Failure]:
    # Only here is z3 loaded.
    from proofs.prover.proving import outcomes
    from verify.claims.advice import Advice

    for outcome in outcomes(statement, advice or Advice(), lemmas, hints):
        if isinstance(outcome, Failure) and outcome.contradictory:
            conditions = ", ".join(map(str, statement.premises))
            raise InputError(f"the conditions contradict each other, so the claim says nothing: {conditions}")
        yield outcome


def through_gate(
    statement: Statement, outcome: Proposed, assumed: Sequence[Term] = (), advice: "Numerics | None" = None
) -> Certificate | Failure:
    """`assumed` are closed formulas that the proof may rest on. They come back among the enclosures."""
    from proofs.prover.proving import satisfied
    from verify.claims.advice import Advice

    for witness in chain(_plain_witnesses(statement), _searched_witnesses(statement)):
        try:
            theorems = [*outcome.theorems, *satisfied(statement, witness, advice or Advice())]
        except Refused:
            continue
        try:
            accepted = accept(statement, theorems, witness, lambda formula: formula in assumed or confirms(formula))
        except Refused as refusal:
            return Failure(f"the kernel refused its proof: {refusal}")
        return Certificate(accepted, outcome.steps, witness, outcome.hints)
    return Failure("no point was found that meets the conditions, so a proof might be vacuous")


def _plain_witnesses(statement: Statement) -> Iterator[dict[str, Term]]:
    if is_evaluable(all_of(*statement.premises)):
        for point in samples(statement.premises, frozenset(statement.variables), 1):
            yield {name: as_term(point[name]) for name in statement.variables}


def _searched_witnesses(statement: Statement) -> Iterator[dict[str, Term]]:
    """The search can solve an equation among the conditions, and ask z3 for a point."""
    from proofs.claims import read_expression
    from verify.search.refuter import Refuter

    for findings in Refuter(statement).run():
        if findings.example is not None:
            yield {name: read_expression(text) for name, text in findings.example.items()}
            return
