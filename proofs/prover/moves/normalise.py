"""Putting a goal in plain form: with definitions unfolded, calculus done, and sums of probabilities as CDFs."""

from collections.abc import Iterator
from dataclasses import replace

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


MOVES = [Move(normalise, 1)]
