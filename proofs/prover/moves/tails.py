"""Bringing a bound on tails to the form in which the listed theorems give it: one tail, at a real threshold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as updated
from functools import partial
from itertools import permutations

from proofs.kernel.terms import Refused, Term, node
from proofs.prover.algebra.congruence import linearly, propositionally, with_leaves
from proofs.prover.algebra.rational_functions import leaves
from proofs.prover.goals import FORCED, SIMPLER, Goal, Move, Offer
from proofs.prover.index import about, function_values
from proofs.prover.instances import Bound, bounded
from proofs.prover.steps import Fact, Shown
from proofs.statement import subterms
from proofs.tactics.rewriting import replace

CDFS = ("beta_cdf", "gamma_cdf")


def at_a_real_threshold(goal: Goal) -> Iterator[Offer]:
    """A CDF is monotone in its shapes, so a whole part in them may give way to either bound on it."""
    case, formula = goal.case, goal.formula
    tails = [leaf for leaf in leaves(formula) if leaf.op in CDFS and leaf.free]
    if formula.op not in ("lt", "le") or len(tails) != 1:
        return
    (tail,) = tails
    for whole in dict.fromkeys(part for part in subterms(tail) if part.op == "floor" and part.free):
        for real in (whole.args[0], whole.args[0] - 1):
            other = replace(tail, {whole: real}).rebuilt(case.atoms.tidy)
            for order in (tail <= other, other <= tail):
                bound = Bound(tail, order, order, with_leaves(formula, {tail: other}))
                if all(map(case.may_hold, (order, bound.follows(formula), bound.rest))):
                    with suppress(Refused):
                        offer = bounded(goal, bound, partial(updated, _ordered(goal, order)))
                        yield updated(offer, cost=3 * SIMPLER)  # ahead of any bound on the tail with its whole part


def _ordered(goal: Goal, order: Term) -> Fact:
    for pair in (order.args, order.args[::-1]):
        fact = next(about(goal.case.proof, "order", *pair))
        with suppress(Refused):
            return fact.saying(propositionally(order, [goal.case.apply(fact.theorem)]))
    raise Refused("the shapes are not in order")


def one_tail_at_a_time(goal: Goal) -> Iterator[Offer]:
    """Two tails share an elementary bound: each takes a half, or one of its two terms."""
    formula, atoms = goal.formula, goal.case.atoms
    tails = [leaf for leaf in leaves(formula) if leaf.op.endswith(("_cdf", "_sf")) and leaf.free]
    if formula.op not in ("lt", "le") or len(tails) != 2:
        return
    gap = atoms.form(formula.args[1] - formula.args[0])
    weights = [gap.derivative(atoms.index(tail)).integer for tail in tails]
    chances = [tail if weight == -1 else 1 - tail for weight, tail in zip(weights, tails, strict=True)]
    room = gap + atoms.form(chances[0] + chances[1])
    if not set(weights) <= {1, -1} or room.number is not None or function_values(atoms.term(room)):
        return

    def justify(parts: Sequence[Term], *proofs: Shown) -> Shown:
        gaps = [each.args[1] - each.args[0] for each in (formula, *parts)]
        same = goal.case.by_arithmetic(gaps[0], gaps[1] + gaps[2])
        sides = [side for each in (formula, *parts) for side in each.args]
        theorem = linearly(formula, [same, *(each.theorem for each in proofs)], sides)
        return Shown.by("Add the two tails", theorem, [step for each in proofs for step in each.steps])

    terms = room.grouped([index for index in room.indices() if atoms.atoms[index].args])
    for shares in [*(permutations(terms) if len(terms) == 2 else ()), (room / 2, room / 2)]:
        parts = [node(formula.op, chance, atoms.term(share)) for chance, share in zip(chances, shares, strict=True)]
        yield Offer([*map(goal.needing, parts)], partial(justify, parts), FORCED)


MOVES = [Move(one_tail_at_a_time, 0.9), Move(at_a_real_threshold, 4.8)]
