"""The hints that change a goal, in the order given. One that leads nowhere is passed over in the end."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofs.kernel.terms import Refused, Term, variable
from proofs.prover.goals import Goal, Move, Offer
from proofs.prover.hints import Hint
from proofs.prover.moves.let import changed
from proofs.prover.moves.split import by_cases, opposite
from proofs.prover.steps import Shown, cut

IN_ORDER = ("have", "let", "split")  # the others hold for every goal of the proof
PASSING_OVER = 9  # the cost of going on without a hint whose own goals are still open


def forced(goal: Goal) -> Iterator[Offer]:
    place = next((place for place, hint in enumerate(goal.hints) if hint.move in IN_ORDER), None)
    if place is None:
        return
    hint, rest = goal.hints[place], replace(goal, hints=goal.hints[:place] + goal.hints[place + 1 :])
    offer = None
    with suppress(Refused):
        offer = _offer(rest, hint)
    is_taken = offer is not None and (hint.move != "have" or goal.case.may_hold(hint.terms[0]))
    if offer and is_taken:
        yield replace(offer, cost=0, replace=True, hints=(hint,))
    yield replace(Offer.of_goal(rest, PASSING_OVER * is_taken), replace=True)


def _offer(goal: Goal, hint: Hint) -> Offer:
    (term,), case = hint.terms, goal.case
    if not hint.free <= goal.formula.free.union(*(premise.free for premise in case.premises)):
        raise Refused("the hint speaks of a variable that this goal lacks")
    if hint.move == "let":
        return changed(goal, term, variable(hint.name))
    return by_cases(goal, (term, opposite(term))) if hint.move == "split" else _have(goal, term, hint.place)


def _have(goal: Goal, formula: Term, place: int | None) -> Offer:
    def justify(step: Shown, shown: Shown) -> Shown:
        if formula not in shown.theorem.hypotheses:
            return shown
        first = Shown.by("So", step.theorem, step.steps)
        return Shown(cut(shown.theorem, step.theorem), (*first.steps, *shown.steps))

    advice = tuple(hint for hint in goal.hints if hint.move not in IN_ORDER)
    rest = replace(goal, context=goal.context.assuming(formula, is_proved=True))
    return Offer([replace(goal.needing(formula), hints=advice, step=place), rest], justify)


MOVES = [Move(forced, -2)]
