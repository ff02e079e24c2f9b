"""The parts of a listed theorem in a claim's words: Limit, Integral and diff, for the facts that give them a value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from proofs.integral import Integral, as_integral
from proofs.kernel import axioms, logic
from proofs.kernel.arithmetic import arith
from proofs.kernel.language import all_of, between, eq, integrable
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term, function, node
from proofs.tactics import Proof
from proofs.tactics.rewriting import symmetric, with_last


@dataclass(frozen=True)
class Reading:
    """`prove` is given a proof that assumes the conditions and the guards, and the theorem's whole conclusion."""

    formula: Term
    prove: Callable[[Proof, Theorem], Theorem]


def readings(formula: Term, guards: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Reading]]:
    """Each with the premises of the implications that it stands under."""
    if (found := as_integral(formula)) and found.value.sort == "R":
        f, ends = function(found.x, found.integrand), (found.low, found.high)
        for each in (integrable(f, *ends), eq(node("integral", f, *ends), found.value)):
            yield guards, Reading(each, partial(_integrated, found, each))
    elif formula.op == "and":
        for part in formula.args:
            yield from readings(part, guards)
    elif formula.op == "implies":
        yield from readings(formula.args[1], (*guards, formula.args[0]))
    elif formula.op not in ("tends", "derivative"):
        yield guards, Reading(formula, lambda proof, whole: arith(formula, whole, *proof.facts))
    elif formula.args[2].sort == "R" and formula.args[1].op != "below":
        f, way, value = formula.args
        place = way.args[0] if way.op == "above" else way
        name = node("limit" if formula.op == "tends" else "diff", f, place)
        for each in (node(formula.op, f, way, name), eq(name, value)):
            yield guards, Reading(each, partial(_named, formula, place, each))


def _named(fact: Term, place: Term, wanted: Term, proof: Proof, whole: Theorem) -> Theorem:
    (f, _, value), known = fact.args, arith(fact, whole, *proof.facts)
    naming = axioms.limit_value if fact.op == "tends" else axioms.derivative_value
    equation = logic.modus_ponens(naming(f, place, value), known)
    return equation if wanted.op == "eq" else with_last(known, symmetric(equation))


def _integrated(found: Integral, wanted: Term, proof: Proof, whole: Theorem) -> Theorem:
    x, ends, (slope, *_) = proof.fresh(found.x.name, whole.conclusion), (found.low, found.high), found.parts
    inside = proof.assuming(all_of(*between(x, *ends)))
    slopes = inside.conclude(inside.at(arith(slope, whole, *proof.facts), x), x)
    maps = [function(found.x, each) for each in (found.integrand, found.antiderivative)]
    return proof.have(
        wanted, axioms.fundamental_theorem(maps[0], *ends, maps[1], found.start, found.end), slopes, whole
    )
