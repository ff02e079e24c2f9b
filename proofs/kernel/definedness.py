"""The conditions under which a term means something."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from proofs.kernel.calculus import derivative, split_conditions
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.language import (
    FALSE,
    above,
    all_of,
    any_of,
    below,
    between,
    eventually,
    forall,
    has_derivative,
    implies,
    integer,
    integrable,
    ne,
    negation,
    oo,
    summable,
    tends,
    tends_at,
)  # fmt: skip
from proofs.kernel.terms import Refused, Term, function, node, substitute, unbind


@lru_cache(maxsize=1024)  # each order of a derivative asks about the lower ones several times
def definedness(term: Term) -> tuple[Term, ...]:
    """Formulas that all hold just where `term` is defined. Each is itself defined where those before it hold.

    Connectives read from left to right, so `x > 0 implies log(x) < x` is defined everywhere.
    """
    return tuple(dict.fromkeys(_requirements(term)))


def domain(term: Term) -> tuple[Term, ...]:
    """What the outermost operation of `term` asks of its arguments."""
    if term.sort != "R" or term.op in ("number", "variable"):
        return ()
    if term.op not in FUNCTIONS:
        raise Refused(f"nothing says where {term.op} is defined")
    return tuple(FUNCTIONS[term.op].domain(*term.args))


def _requirements(term: Term) -> Iterator[Term]:
    if term.op in ("and", "or", "implies", "where"):
        first, *branches = term.args
        unguarded = definedness(first)
        yield from unguarded
        guards = [negation(first)] if term.op == "or" else [first, negation(first)]
        for guard, branch in zip(guards, branches, strict=False):
            yield from (implies(guard, need) for need in definedness(branch) if need not in unguarded)
        return
    for arg in term.args:
        if arg.sort not in "MP":
            yield from _requirements(arg)
    yield from domain(term)
    if term.args and term.args[0].sort in "MP":
        yield from _under_binder(term)


def _under_binder(term: Term) -> Iterator[Term]:
    f, *rest = term.args
    x, body = unbind(f, term)
    needs = definedness(body)
    match term.op:
        case "forall" | "exists":
            yield from (forall(x, need) for need in needs)
        case "sum" | "summable" | "product":
            in_range = all_of(integer(x), rest[0] <= x, *(x <= last for last in rest[1:] if last.sort == "R"))
            yield from (forall(x, implies(in_range, need)) for need in needs)
            yield from [summable(f, rest[0])] if rest[1:] == [oo] else []
        case "integral" | "integrable":
            yield from (forall(x, implies(all_of(*between(x, *rest)), need)) for need in needs)
            yield from [integrable(f, *rest)] if term.op == "integral" else []
        case "derivative" | "diff":
            yield from _requirements(f(rest[0]))
            if term.op == "diff" and (moving := [need for need in needs if x.name in need.free]):
                sides = (eventually(x, side(rest[0]), all_of(*moving)) for side in (above, below))
                # f must be defined on one side at least. `defined_around` implies that, and is far easier to show.
                yield implies(negation(defined_around(f, rest[0])), any_of(*sides))
            yield from [has_derivative(f, rest[0], term)] if term.op == "diff" else []
        case "tends":
            yield from (eventually(x, rest[0], need) if x.name in need.free else need for need in needs)
        case "limit":
            converges = tends_at(f, rest[0], "above", term)
            yield from (*_under_binder(converges), converges)
            if rest[0].sort == "R":  # from below too, unless the function is not defined there
                side = below(rest[0])
                yield any_of(tends(f, side, term), eventually(x, side, negation(all_of(*needs))))
        case _:
            raise Refused(f"nothing says where {term.op} is defined")


def defined_around(f: Term, point: Term) -> Term:
    """A condition at the point that is enough for f, if it is defined there, to be defined all around."""
    x, body = unbind(f, point)
    stay = dict.fromkeys(_stays(need, x, True) for need in definedness(body) if x.name in need.free)
    return substitute(all_of(*stay), {x.name: point})


def _stays(formula: Term, x: Term, truth: bool) -> Term:
    """Enough for `formula` to have this `truth` all around x: differentiable sides that are apart stay apart."""
    if x.name not in formula.free:
        return formula if truth else negation(formula)
    with suppress(Refused):
        match formula.op, formula.args:
            case "not", (inner,):
                return _stays(inner, x, not truth)
            case (("and" | "or" | "implies"), (left, right)):
                join = all_of if (formula.op == "and") == truth else any_of
                return join(_stays(left, x, truth != (formula.op == "implies")), _stays(right, x, truth))
            case (("lt" | "le" | "eq"), (left, right)) if not (formula.op == "eq" and truth):
                apart = ne(left, right) if formula.op == "eq" else left < right if truth else right < left
                return all_of(*split_conditions(derivative(function(x, left - right), x))[0], apart)
            case "derivative", (g, at, slope) if truth and slope == node("diff", g, at):
                return _stays(all_of(*split_conditions(derivative(g, at))[0]), x, True)
    return FALSE
