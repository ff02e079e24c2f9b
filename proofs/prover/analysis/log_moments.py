"""Integrals with a logarithm in them, as in an entropy: that of K log(u) is the slope of that of K u**h, at h = 0."""

from math import prod

from proofs.kernel.language import all_of, between, eq, log
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, as_term, function, node
from proofs.prover.algebra.congruence import linearly, result
from proofs.prover.algebra.rational_functions import Form, total
from proofs.prover.algebra.rewriter import Rewrite, Rewriter
from proofs.prover.analysis import calculus
from proofs.prover.analysis.adding import ONE, ZERO, combined_integrals, under_a_binder
from proofs.prover.analysis.convergence import by_comparison, spare_power
from proofs.prover.analysis.differentiation import Differentiator
from proofs.prover.analysis.limits import Approach
from proofs.prover.analysis.telescoping import in_closed_form
from proofs.prover.steps import Fact
from proofs.statement import parts
from proofs.tactics import Proof
from proofs.tactics.limits import limit_at_least


def integral(rewriter: Rewriter, term: Term) -> Rewrite:
    """The rule for any integral: by an antiderivative if one is found."""
    try:
        return calculus.integral(rewriter, term)
    except Refused:
        if not any(part.op in ("log", "xlogy") for part in parts(term.args[0])):
            raise
        with under_a_binder(rewriter, term):
            return _with_logarithms(rewriter.thorough, term)


def _with_logarithms(rewriter: Rewriter, term: Term) -> Rewrite:
    (f, *ends), x = term.args, rewriter.case.proof.fresh("x", term)
    if calculus.cuts(rewriter, term):
        raise Refused("the integrand changes its form within the range")
    inner = rewriter.assuming(all_of(*between(x, *ends)))
    atoms, form, line = inner.atoms, inner.form(f(x)), Differentiator(inner, x)
    logs = [index for index in line.functions(form) if atoms.atoms[index].op == "log"]
    rows, values, rest = list[tuple[Term, Theorem]](), list[Theorem](), form
    for index in logs:
        rest -= (factor := form.derivative(index)) * atoms.form(atoms.atoms[index])
        weight = prod(
            (each**power for each, power in factor.factors()[1] if line.varying(each)), start=Form.constant(1)
        )
        weight *= 1 if inner.case.shows(atoms.term(weight) > 0) else -1
        if set(logs) & set(factor.indices()) or not inner.case.shows(atoms.term(weight) > 0):
            raise Refused("a logarithm has no factor of one sign")
        exists, moment = _log_moment(rewriter, inner, x, atoms.atoms[index].args[0], atoms.term(weight), ends)
        rows, values = [*rows, (atoms.term(factor / weight), exists)], [*values, moment]
    if not logs:
        raise Refused("no antiderivative was found")
    rows.append((ONE, in_closed_form(rewriter, plain := node("integral", function(x, atoms.term(rest)), *ends))))
    values.append(rewriter.normal(plain))
    value = total([scale * result(each) for (scale, _), each in zip(rows, values, strict=True)])
    rows.append((as_term(-1), by_comparison(rewriter, term)))
    same = inner.identity(ZERO, total([scale * exists.conclusion.args[0](x) for scale, exists in rows]))
    adds = combined_integrals(rewriter.case.proof, "eq", rows, inner.case.proof.conclude(same, x))
    steps = [
        Fact("The slope of the integral with a power h in the logarithm's place, at 0", each) for each in values[:-1]
    ]
    return Rewrite(
        linearly(eq(term, value), [adds, *values], [*map(result, values), *(scale for scale, _ in rows)]),
        "By linearity",
        tuple(steps),
    )


def _log_moment(
    rewriter: Rewriter, inner: Rewriter, x: Term, u: Term, weight: Term, ends: list[Term]
) -> tuple[Theorem, Theorem]:
    """That weight*log(u) has an integral, and its value. For small h, (1 - u**-h)/h <= log(u) <= (u**h - 1)/h."""
    proof, (low, high) = rewriter.case.proof, ends
    h = proof.fresh("h", u, weight, x, *ends)
    whole, mass, *tilted = (node("integral", function(x, weight * each), *ends) for each in (log(u), ONE, u**h, u**-h))
    spare = [spare_power(Approach(rewriter, *way), function(x, weight)) for way in ((low, -1, high), (high, 1, low))]
    near = rewriter.assuming(all_of(h > 0, h < spare[0], h < spare[1]))
    known = [in_closed_form(near, each) for each in (mass, *tilted)]
    exists, inside, bounds = by_comparison(rewriter, whole), near.assuming(*inner.case.proof.premises), []
    for sign, power, each, converges in zip((1, -1), (u**h, u**-h), tilted, known[1:], strict=True):
        rows = [(1 / h, converges), (-(1 / h), known[0]), (as_term(-sign), exists)]
        facts = [inside.case.use("log-bounds", u=power), inside.identity(log(power), sign * h * log(u))]
        facts += [inside.case.require(positive > 0) for positive in (h, weight)]
        gap = total([scale * theorem.conclusion.args[0](x) for scale, theorem in rows])
        signed = inside.case.proof.conclude(linearly(gap >= 0, facts, [weight, log(power), power, log(u)]), x)
        added = combined_integrals(near.case.proof, "le", rows, signed)
        chord = near.normal(1 / h * each + -(1 / h) * mass)
        below = near.case.proof.conclude(
            linearly(sign * whole <= result(chord), [added, chord], [result(chord), *chord.conclusion.args[0].args]), h
        )
        limit = Approach(rewriter, ZERO, -1, spare[0]).limit(function(h, result(chord))).prove()

        def holds(there: Proof, y: Term, below: Theorem = below) -> Theorem:
            return there.at(below, y)

        bounds.append(limit_at_least(proof, limit, sign * whole, node("min", *spare), holds))
    value, mirrored = (each.conclusion.args[1] for each in bounds)
    return exists, linearly(eq(whole, value), [*bounds, rewriter.identity(mirrored, -value)], [mirrored, value])
