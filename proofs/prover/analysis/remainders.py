"""The limit of what the partial sums of a series leave out."""

from collections.abc import Sequence

from proofs.kernel import calculus
from proofs.kernel.language import all_of, oo
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, function
from proofs.prover.algebra.congruence import linearly
from proofs.prover.algebra.rational_functions import total
from proofs.prover.algebra.rewriter import Rewriter
from proofs.prover.analysis.antidifference import Part, Summand
from proofs.prover.analysis.families import Binomial, NegativeBinomial, Poisson
from proofs.tactics.limits import squeeze


def remainder(rewriter: Rewriter, left_out: Term, k: Term, first: Term, parts: Sequence[Part]) -> Theorem:
    """The limit of `left_out` at infinity. Far out it is a fixed combination of tails, and each tail vanishes."""
    edge = first + (max((part.degree for part in parts), default=0) + 2)
    far = rewriter.assuming(k > edge)
    summand = Summand(far, k, first)
    pieces, limits = [], []
    for part in parts:
        piece, known = _as_tails(rewriter, summand, part)
        pieces.append(piece)
        limits += known
    simpler = function(k, total(pieces))
    same = far.identity(left_out(k), simpler(k))
    between = all_of(simpler(k) <= left_out(k), left_out(k) <= simpler(k))
    bounds = far.case.proof.conclude(linearly(between, [same], same.conclusion.args), k)
    proof = rewriter.case.proof
    value = proof.apply(calculus.limit(simpler, oo, [fact.conclusion for fact in limits]), *limits).conclusion.args[2]
    return squeeze(proof, left_out, oo, value, simpler, simpler, bounds, *limits, edge=edge)


def _as_tails(rewriter: Rewriter, summand: Summand, part: Part) -> tuple[Term, list[Theorem]]:
    """The antidifference of `part` at the next index, as a combination of tails; and the limits of their CDFs."""
    atoms, k = summand.atoms, summand.index
    rest = summand.shifted(summand.rewriter.form(part.elementary), 1)
    if part.family is None:
        return atoms.term(rest), []
    if isinstance(part.family, Binomial) or not part.rising:
        raise Refused("these terms cannot go on for ever")
    limits = []

    def tail(family: Poisson | NegativeBinomial, count: Term) -> Term:
        shift = atoms.tidy(count - k)
        limits.append(family.vanishing(rewriter.case, shift))
        return family.tail(k + shift)

    pieces = [part.weight * tail(part.family, part.count + 1)]
    for order in range(part.degree + 1, -1, -1):
        family, count = part.family.weighted(order, part.count)
        mass = summand.rewriter.form(family.mass(count))
        if rest and (rest / mass).degree(summand.place) == 0:
            coefficient = (rest / mass).leading(summand.place)
            rest -= coefficient * mass
            pieces.append(atoms.term(coefficient) * (tail(family, count) - tail(family, count + 1)))
    return total(pieces), limits
