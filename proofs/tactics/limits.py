"""Limits: computing them, squeezing them, and working with their definition."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache

from proofs.kernel import axioms, calculus, logic
from proofs.kernel.arithmetic import arith
from proofs.kernel.language import all_of, eq, exists, floor, near, oo, tends, variables
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Operand, Refused, Term, as_term, node, variable
from proofs.statement import subterms
from proofs.tactics.context import Proof
from proofs.tactics.rewriting import arith_hiding, with_last

AtPoint = Callable[[Proof, Term], Theorem]  # proves something about a point, in a context that says where it lies


def limit(
    proof: Proof,
    f: Term,
    approach: Term,
    value: Operand,
    *known: Theorem,
    via: Term | None = None,
    edge: Operand | None = None,
) -> Theorem:
    """f tends to `value`, given the `known` limits of some parts. `via` is a better form of f, valid up to `edge`."""
    if via is not None:
        target = limit(proof, via, approach, value, *known)
        return sandwich(proof, f, target, target, lambda inner, x: inner.algebra(eq(f(x), via(x))), edge)
    theorem = proof.apply(calculus.limit(f, approach, [fact.conclusion for fact in known]), *known)
    computed = theorem.conclusion.args[2]
    return theorem if computed == as_term(value) else with_last(theorem, evaluate(proof, computed, value))


def evaluate(proof: Proof, term: Term, value: Operand) -> Theorem:
    """term == value by algebra, once powers of 0 and CDFs at the ends of their support are replaced by their values."""
    equations = []
    for part in dict.fromkeys(subterms(term)):
        with suppress(Refused):
            equations.extend(_edge_value(proof, part))
    return proof.algebra(eq(term, value), *reversed(equations))


def _edge_value(proof: Proof, term: Term) -> list[Theorem]:
    if term.op == "pow":
        base, exponent = term.args
        vanishes = proof.have(eq(base, 0))
        return [proof.have(eq(term, 0), vanishes, proof.apply(axioms.zero_power(exponent)))]
    if term.op == "beta_cdf":
        with suppress(Refused):
            return [proof.apply(axioms.beta_start(*term.args))]
        return [proof.apply(axioms.beta_end(*term.args))]
    return [proof.apply(axioms.gamma_start(*term.args))] if term.op == "gamma_cdf" else []


def squeeze(
    proof: Proof,
    f: Term,
    approach: Term,
    value: Operand,
    low: Term,
    high: Term,
    bounds: Theorem,
    *known: Theorem,
    edge: Operand | None = None,
) -> Theorem:
    """f tends to `value` because `low` and `high` do. `bounds` puts f between them at every x near enough."""
    from_below, from_above = (limit(proof, bound, approach, value, *known) for bound in (low, high))
    return sandwich(proof, f, from_below, from_above, lambda inner, x: inner.at(bounds, x), edge)


def sandwich(proof: Proof, f: Term, low: Theorem, high: Theorem, between: AtPoint, edge: Operand | None) -> Theorem:
    _, approach, value = low.conclusion.args
    rule = axioms.squeeze(low.conclusion.args[0], f, high.conclusion.args[0], approach, value)
    caught = nearby(proof, rule.conclusion.args[0], between, edge)
    return proof.apply(rule, caught, low, high)


def nearby(proof: Proof, goal: Term, prove: AtPoint | None = None, edge: Operand | None = None) -> Theorem:
    """Prove a formula built by `eventually`, in the neighbourhood that ends at `edge`, or else in a usual one."""

    def within(end: Operand) -> Theorem:
        claim = goal.args[0](end)
        (everywhere,) = (claim.args[1] if claim.op == "and" else claim).args
        x = proof.fresh(everywhere.hint, claim)
        region, wanted = everywhere(x).args
        inner = proof.assuming(region)
        shown = inner.have(wanted, *([prove(inner, x)] if prove else []))
        return proof.exhibit(goal, end, inner.conclude(shown, x))

    *others, last = _usual_edges(goal) if edge is None else [edge]
    for end in others:
        with suppress(Refused):
            return within(end)
    return within(last)


def _usual_edges(goal: Term) -> Sequence[Operand]:
    edge = variable("?")
    claim = goal.args[0](edge)
    if claim.op != "and":
        return [0, 1, sum((variable(name) ** 2 for name in sorted(goal.free)), start=as_term(1))]
    low, high = claim.args[0].args
    return [low + 1, low + Fraction(1, 2)] if high == edge else [high - 1, high - Fraction(1, 2)]


def closeness(proof: Proof, convergence: Theorem, margin: Operand, *facts: Theorem) -> Theorem:
    """From a limit: eventually the function is within `margin` of it, or beyond `margin` if it is infinite."""
    definition = axioms.limit_definition(*convergence.conclusion.args)
    unfolded = arith(definition.conclusion.args[0].args[1], definition, convergence)
    return proof.at(unfolded, margin, *facts)


def limit_by_definition(proof: Proof, goal: Term, close: Callable[[Proof, Term, Term], Theorem]) -> Theorem:
    """Prove a limit. `close(inner, margin, wanted)` proves the `eventually` formula wanted for a positive margin."""
    definition = axioms.limit_definition(*goal.args)
    margin = proof.fresh("epsilon", goal)
    positive, wanted = definition.conclusion.args[0].args[1].args[0](margin).args
    inner = proof.assuming(positive)
    return arith(goal, definition, inner.conclude(close(inner, margin, wanted), margin))


def neighbourhood(proof: Proof, eventual: Theorem, name: str = "edge") -> tuple[Proof, Term, Theorem]:
    """Open an `eventually` fact: a context to conclude, the neighbourhood's edge, and what holds at all x inside."""
    inner, edge, fact = proof.obtain(eventual, name)
    return inner, edge, arith(fact.conclusion.args[1], fact) if fact.conclusion.op == "and" else fact


def along_integers(proof: Proof, f: Term, convergence: Theorem, shift: Term, start: Term, alike: AtPoint) -> Theorem:
    """f shares the limit of a function at infinity, whose value at floor(x) + shift is f(x) beyond `start`.

    `alike` shows that; or, if the limit is 0, that f(x) is no larger in size.
    """
    g, _, value = convergence.conclusion.args

    def close(outer: Proof, margin: Term, wanted: Term) -> Theorem:
        around, edge, within = neighbourhood(outer, closeness(outer, convergence, margin))

        def at(inner: Proof, x: Term) -> Theorem:
            point = floor(x) if shift == as_term(0) else floor(x) + shift
            facts, blocks = [inner.at(within, point), alike(inner, x)], [f(x), g(point), value]
            goal = all_of(value - margin < f(x), f(x) < value + margin)
            return arith_hiding(goal, facts, [block for block in blocks if block.args])

        return around.conclude(nearby(around, wanted, at, node("max", edge - shift + 1, start)))

    return limit_by_definition(proof, tends(f, oo, value), close)


def close_point(proof: Proof, convergence: Theorem, margin: Operand, edge: Operand, *facts: Theorem) -> Theorem:
    """From a limit: at some x between `edge` and the place approached, the function is within `margin` of it."""
    approach = convergence.conclusion.args[1]
    around, other, close = neighbourhood(proof, closeness(proof, convergence, margin, *facts))
    values = {"first": edge, "second": other, "point": approach.args[0] if approach.args else 0}
    inner, x, _ = around.obtain(around.apply(logic.instantiate(_overlap(approach.op), values)), "x", close.conclusion)
    there = inner.at(close, x)
    goal = exists(x, all_of(near(x, approach, edge), there.conclusion))
    return around.conclude(inner.conclude(inner.exhibit(goal, x, there)))


@cache
def _overlap(kind: str) -> Theorem:
    """Two neighbourhoods of one place have a point in common."""
    first, second, point, x = variables("first second point x")
    approach = oo if kind == "infinity" else node(kind, point)
    proof = Proof(
        {"infinity": [], "above": [point < first, point < second], "below": [first < point, second < point]}[kind]
    )
    goal = exists(x, all_of(near(x, approach, first), near(x, approach, second)))
    cases = []
    for nearer, farther in ((first, second), (second, first)):
        inner = proof.assuming(nearer <= farther if kind == "above" else nearer >= farther)
        cases.append(inner.conclude(inner.exhibit(goal, nearer + 1 if kind == "infinity" else (nearer + point) / 2)))
    return proof.conclude(proof.have(goal, *cases))


def limit_at_least(proof: Proof, convergence: Theorem, bound: Term, edge: Operand, holds: AtPoint) -> Theorem:
    """A limit is at least `bound`, since `holds` shows that of the function at every point beyond `edge`."""
    f, _, value = convergence.conclusion.args
    short = proof.assuming(value < bound)
    inner, x, close = short.obtain(close_point(short, convergence, bound - value, edge), "x")
    clash = inner.conclude(inner.have(bound <= value, close, holds(inner, x), hiding=[f(x)]))
    return proof.have(bound <= value, short.conclude(clash))
