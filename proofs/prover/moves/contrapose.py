"""Arguing from the conditions: that they clash, or that one of them would fail if the goal did."""

from collections.abc import Iterator
from dataclasses import replace

from proofs.kernel import logic
from proofs.kernel.language import FALSE, all_of
from proofs.kernel.terms import Term
from proofs.prover.algebra.congruence import propositionally
from proofs.prover.algebra.facts import is_transcendental
from proofs.prover.goals import Goal, Move, Offer
from proofs.prover.moves.split import opposite
from proofs.prover.steps import Shown


def by_clash(goal: Goal) -> Iterator[Offer]:
    """No sample point lies in this case, so it may be empty."""

    def justify(clash: Shown) -> Shown:
        return Shown.by("So this case is empty", propositionally(goal.formula, [clash.theorem]), clash.steps)

    if goal.formula != FALSE and goal.case.is_unsampled and _transcendental(goal):
        yield Offer([goal.needing(FALSE)], justify)


def by_contraposition(goal: Goal) -> Iterator[Offer]:
    """Calculus works on the goal alone. So a condition with a function in it is worth trading for the goal."""
    if not goal.task.is_contrapositive and (goal.formula.op in ("lt", "le") or goal.formula == FALSE):
        for premise in reversed(_transcendental(goal)):
            offer = _denying(goal, premise)
            if not offer.subgoals[0].case.is_unsampled:
                yield offer


def _transcendental(goal: Goal) -> list[Term]:
    inequalities = (premise for premise in goal.case.premises if premise.op in ("lt", "le"))
    return [premise for premise in inequalities if is_transcendental(premise)]


def _denying(goal: Goal, premise: Term) -> Offer:
    case, denial = goal.case, opposite(premise)
    failing = [] if goal.formula == FALSE else [opposite(goal.formula)]
    supposed = all_of(*(other for other in case.premises if other != premise), *failing)
    task = replace(goal.task, claim=denial, is_contrapositive=True)

    def justify(shown: Shown) -> Shown:
        facts = [logic.discharge(supposed, shown.theorem), *map(case.require, case.premises)]
        steps = shown.under("Suppose instead that", failing[0]) if failing else shown.steps
        return Shown.by("That contradicts a condition, so", propositionally(goal.formula, facts), steps)

    return Offer([Goal(goal.apart(supposed), denial, task, goal.hints)], justify, 0.5)


MOVES = [Move(by_clash, 1.1), Move(by_contraposition, lambda goal: 8.5 if is_transcendental(goal.formula) else 5)]
