"""Small derived rules that need no context."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache

from proofs.kernel.arithmetic import arith
from proofs.kernel.language import eq
from proofs.kernel.logic import Theorem, assume, discharge, instantiate, modus_ponens, rewrite
from proofs.kernel.terms import Term, fresh, function, variable


@cache
def tautology(formula: Term) -> Theorem:
    """A fact of plain arithmetic, proved once so that it can be instantiated at large terms for nothing."""
    return arith(formula)


@lru_cache(maxsize=4096)
def reflexive(term: Term) -> Theorem:
    x = variable("x")
    return instantiate(tautology(eq(x, x)), {"x": term})


def symmetric(equation: Theorem) -> Theorem:
    left, _ = equation.conclusion.args
    x = fresh("x", left)
    return rewrite(equation, function(x, eq(x, left)), reflexive(left))


def with_last(theorem: Theorem, equation: Theorem) -> Theorem:
    """Rewrite only the last argument of a theorem: the right side of a relation, or a derivative's or limit's value."""
    formula = theorem.conclusion
    x = fresh("x", formula)
    return rewrite(equation, function(x, Term(formula.op, (*formula.args[:-1], x))), theorem)


def replace(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace whole parts of `term`, outermost first."""
    if term in replacements:
        return replacements[term]
    return term.rebuilt(lambda arg: replace(arg, replacements)) if term.args else term


def rewritten(goal: Term, equation: Theorem, prove: Callable[[Term], Theorem]) -> Theorem:
    """Prove `goal` by having `prove` show it with the equation's left side replaced by its right."""
    left, right = equation.conclusion.args
    x = fresh("x", goal, equation.conclusion)
    predicate = function(x, replace(goal, {left: x}))
    return rewrite(symmetric(equation), predicate, prove(predicate(right)))


def arith_hiding(goal: Term, facts: Iterable[Theorem], hidden: Iterable[Term]) -> Theorem:
    """`arith`, with each hidden term seen as a bare variable, so that z3 does not multiply it out."""
    by_formula = {fact.conclusion: fact for fact in facts}
    masks = {term: fresh(f"hidden{i}", goal, *by_formula) for i, term in enumerate(hidden)}
    masked = arith(replace(goal, masks), *(assume(replace(formula, masks)) for formula in by_formula))
    theorem = instantiate(masked, {mask.name: term for term, mask in masks.items()})
    for formula in by_formula:
        theorem = discharge(formula, theorem)
    for fact in reversed(by_formula.values()):
        theorem = modus_ponens(theorem, fact)
    return theorem
