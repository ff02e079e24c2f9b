"""Summing terms that are differences, by induction on the last limit."""

from collections.abc import Sequence
from functools import cached_property

from proofs.kernel import axioms, calculus, logic
from proofs.kernel.language import all_of, eq, floor, implies, integer, integrable, oo, summable, tends
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, as_term, fresh, function, node, substitute
from proofs.prover.algebra.case import Split
from proofs.prover.algebra.congruence import chained, conjunct, linearly, result, with_arguments
from proofs.prover.algebra.rational_functions import total
from proofs.prover.algebra.rewriter import Rewrite, Rewriter
from proofs.prover.analysis.antidifference import ZERO, Part, Summand
from proofs.prover.analysis.differentiation import Differentiator
from proofs.prover.analysis.families import Family
from proofs.prover.analysis.remainders import remainder
from proofs.prover.steps import Fact
from proofs.tactics import Proof
from proofs.tactics.limits import along_integers
from proofs.tactics.rewriting import reflexive, symmetric, with_last
from proofs.tactics.sums import induct, last_term


def peeled(proof: Proof, longer: Term, shorter: Term) -> Theorem:
    """A sum is the one that stops a term earlier, plus its last term; and likewise a product."""
    f, first, last = longer.args
    if longer.op == "sum":
        step = proof.apply(axioms.sum_step(f, first, last))
    else:
        step = proof.apply(conjunct(proof.apply(axioms.product_definition(f, first, last), count=2), 1))
    same = with_arguments(result(step).args[0], [reflexive(first), proof.have(eq(last - 1, shorter.args[2]))])
    return chained(step, with_arguments(result(step), [same, reflexive(f(last))]))


def partial_sums(series: Term) -> Term:
    """The formula which says that they tend to the series."""
    m = fresh("m", series)
    return tends(function(m, node("sum", *series.args[:2], floor(m))), oo, series)


def convergence(term: Term) -> Term:
    """What is kept of a series or an integral that converges."""
    return partial_sums(term) if term.op == "sum" else integrable(*term.args)


def in_closed_form(rewriter: Rewriter, term: Term) -> Theorem:
    """Its `convergence`, which finding its value shows along the way."""
    rewriter.rewritten(term)
    if convergence(term) not in rewriter.convergent:
        raise Refused("no closed form was found")
    return rewriter.convergent[convergence(term)]


def converged(rewriter: Rewriter, series: Term, agreement: Theorem, limit: Theorem) -> Theorem:
    """A series equals the limit of a function that agrees with its partial sums. That it converges is kept."""
    (f, first, _), proof, sums = series.args, rewriter.case.proof, partial_sums(series).args[0]
    partial, _, value = limit.conclusion.args
    both = proof.apply(axioms.series(f, first, partial, value), agreement, limit)
    equation = linearly(eq(series, value), [both], [value])
    if partial != sums:
        limit = along_integers(proof, sums, limit, ZERO, first, lambda inner, x: inner.at(agreement, floor(x)))
    rewriter.convergent[summable(f, first)] = linearly(summable(f, first), [both], [value])
    rewriter.convergent[partial_sums(series)] = with_last(limit, symmetric(equation))
    return equation


def summed_to(rewriter: Rewriter, series: Term, limit: Theorem) -> Theorem:
    """Likewise, from the limit of the partial sums themselves."""
    (f, first, _), m = series.args, rewriter.case.proof.fresh("m", series)
    whole = all_of(integer(m), first <= m)
    same = with_arguments(
        node("sum", f, first, m), [reflexive(first), linearly(eq(m, floor(m)), [logic.assume(whole)])]
    )
    return converged(rewriter, series, logic.generalise(m, logic.discharge(whole, same)), limit)


class Changes(Refused):
    """The terms change their form within the sum: at `index`, if that could be found."""

    def __init__(self, index: Term | None) -> None:
        super().__init__("the terms change their form within the sum")
        self.index = index


class Telescope:
    """A sum with at least one term, and a function `before` such that each term is before(k) - before(k + 1)."""

    def __init__(self, rewriter: Rewriter, term: Term) -> None:
        self.rewriter, self.term = rewriter, term
        self.f, self.first, self.last = term.args
        self.index = k = rewriter.case.proof.fresh(self.f.hint, term)
        inner = rewriter.assuming(integer(k), self.first <= k, *([] if self.last == oo else [k + 1 <= self.last]))
        try:
            self.parts = Summand(inner, k, self.first).parts(self.f(k))
            self.before = function(k, total([part.antidifference for part in self.parts]))
            difference = inner.identity(self.f(k), self.before(k) - self.before(k + 1))
        except Split as split:
            if k.name in split.term.free:
                raise Changes(Differentiator(inner, k).root(inner.atoms.form(split.term))) from None
            raise
        self.difference = inner.case.proof.conclude(difference, k)
        self.steps = (Fact(_telescoping(self.parts), difference),)

    def partial(self, end: Term) -> Term:
        """The sum up to `end`. It never looks one term past the end, where the terms may mean nothing."""
        return self.before(self.first) - (self.before(end) - self.f(end))

    @cached_property
    def summed(self) -> Rewrite:
        if self.last == oo:
            return Rewrite(
                self.series(), "What the partial sums leave out has a limit, so the series converges", self.steps
            )
        shown = self.rewriter.case.apply(logic.specialise(self.partial_sums(), self.last))
        return Rewrite(shown, "By induction the sum telescopes", self.steps)

    def as_tails(self) -> Rewrite:
        tails = total([self.tails(part) for part in self.parts])
        summed = self.summed.equation
        reason = f"{_telescoping(self.parts)}, and the sum telescopes"
        return Rewrite(chained(summed, self.rewriter.identity(result(summed), tails)), reason)

    def tails(self, part: Part) -> Term:
        if part.family is None or part.elementary != ZERO:
            raise Refused("the terms are not probabilities")
        start = substitute(part.count, {self.index.name: self.first})
        if self.last == oo:
            return part.weight * self.tail(part.family, start)
        end = substitute(part.count, {self.index.name: self.last})
        low, high = (start, end) if part.rising else (end, start)
        return part.weight * (self.tail(part.family, low) - self.tail(part.family, high + 1))

    def tail(self, family: Family, count: Term) -> Term:
        """The probability of `count` or more, which at either end of the support is not a CDF."""
        tidy, sign = self.rewriter.atoms.tidy, self.rewriter.case.sign
        if sign(tidy(self.rewriter.rewritten(count))) == 0:
            return as_term(1)
        return family.tail(count) if sign(tidy(self.rewriter.rewritten(family.room(count)))) else ZERO

    def partial_sums(self) -> Theorem:
        """For every end in range, the sum up to it is `partial` there."""
        proof, f, first = self.rewriter.case.proof, self.f, self.first

        def within(end: Term) -> list[Term]:
            return [] if self.last == oo else [end <= self.last]

        def claim(end: Term) -> Term:
            return implies(within(end), eq(node("sum", f, first, end), self.partial(end)))

        def blocks(*ends: Term) -> list[Term]:
            return [part for end in (first, *ends) for part in (self.before(end), f(end), node("sum", f, first, end))]

        def step(outer: Proof, m: Term) -> Theorem:
            inner = outer.assuming(*within(m + 1))
            so_far = inner.apply(logic.assume(claim(m)))
            longer, shorter = node("sum", f, first, m + 1), node("sum", f, first, m)
            facts = [so_far, inner.at(self.difference, m), peeled(inner, longer, shorter)]
            return inner.conclude(linearly(eq(longer, self.partial(m + 1)), facts, blocks(m, m + 1)))

        empty = proof.apply(axioms.sum_empty(f, first, first - 1))
        base = linearly(claim(first), [empty, last_term(proof, node("sum", f, first, first))], blocks())
        return induct(proof, function(self.index, claim(self.index)), first, base, step)

    def series(self) -> Theorem:
        case, k = self.rewriter.case, self.index
        left_out = function(k, self.before(k) - self.f(k))
        vanishes = remainder(self.rewriter, left_out, k, self.first, self.parts)
        partial = function(k, self.partial(k))
        converges = case.proof.apply(calculus.limit(partial, oo, [vanishes.conclusion]), vanishes)
        return converged(self.rewriter, self.term, self.partial_sums(), converges)


def _telescoping(parts: Sequence[Part]) -> str:
    names = dict.fromkeys(part.family.name for part in parts if part.family and part.weight != ZERO)
    if not names:
        return "Each term is a difference"
    return f"The terms are made of {' and '.join(names)} probabilities, so each is a difference of neighbouring CDFs"
