"""Putting a goal in plain form: with definitions unfolded, calculus done, and sums of probabilities as CDFs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofs.kernel import logic
from proofs.prover.algebra.case import Split
from proofs.prover.algebra.inequalities import cancelled
from proofs.prover.goals import Goal, Move, Offer
from proofs.prover.steps import Shown


def normalise(goal: Goal) -> Iterator[Offer]:
    rewriter, formula = goal.context.plain, goal.formula

    def justify(shown: Shown) -> Shown:
        theorem, steps = rewriter.restored(formula, shown.theorem), list(shown.steps)
        if steps and steps[-1].theorem.conclusion == shown.theorem.conclusion and not rewriter.steps(formula):
            steps[-1] = steps[-1].saying(theorem)  # only definitions were unfolded, and the author's words are shorter
        return Shown(theorem, (*rewriter.steps(formula), *steps))

    if goal.written is None and (plain := rewriter.rewritten(formula)) != formula:
        yield Offer([replace(goal, formula=plain, written=formula, step=None)], justify, replace=True)


def by_cancelling(goal: Goal) -> Iterator[Offer]:
    """A variable may drop out once the laws of the functions are used, or with a factor of known sign."""
    rewriter, formula = goal.context.thorough, goal.formula
    if formula.op not in ("lt", "le") or len(formula.free) < 2:
        return
    with suppress(Split):
        reduction = cancelled(goal.case, rewriter.rewritten(formula))

        def justify(shown: Shown) -> Shown:
            theorem = rewriter.restored(formula, logic.modus_ponens(reduction, shown.theorem))
            return Shown.by("That is the gap, up to a positive factor, so", theorem, shown.steps)

        if (simpler := reduction.conclusion.args[0]).free < formula.free:
            yield Offer([goal.needing(simpler)], justify, replace=True)


MOVES = [Move(normalise, 1), Move(by_cancelling, 6.4)]
