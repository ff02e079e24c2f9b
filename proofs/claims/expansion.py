"""Writing out a definition at some arguments, so that no letter changes its meaning on the way.

A sum, an integral, a limit or a derivative in a definition binds a letter. An argument that lands under it, and holds
that letter, may be a formula in the bound variable or a number that happens to share its name. It is a formula if the
bound letter is itself a parameter that serves only to name the variable, as in "mean(f, t)". It is a number if it also
gives a limit of the range. Anything else could be either, and is refused.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from proofs.claims.errors import ClaimError
from proofs.claims.names import HOMOGLYPHS, Definition
from proofs.kernel.terms import Term, function, substitute, unbind, variable
from proofs.statement import parts


def written_out(own: Definition, arguments: Sequence[Term], outer: Collection[str] = ()) -> Term:
    """`outer` are the parameters of the definition in which this one is used, if it is. Raises ClaimError."""
    values, naming = dict(zip(own.parameters, arguments, strict=True)), naming_parameters(own)
    for name in naming:
        if values[name].op != "variable":
            raise ClaimError(f"in {own.usage}, {name} names a variable, so it cannot be {values[name]}")

    def write(term: Term) -> Term:
        if term.op == "variable":
            return values.get(term.name, term)
        if not term.args or term.args[0].sort != "M":
            return term.rebuilt(write)
        binder, *limits = term.args
        ends = frozenset().union(*(limit.free for limit in limits))
        index, body = unbind(binder, *arguments, *map(variable, own.parameters))
        if binder.hint in naming:
            named = values[binder.hint]
            for name in sorted(binder.free & values.keys() & ends - {binder.hint}):
                if named.name in values[name].free:
                    raise ClaimError(f"in {own.usage}, {named} is the variable, so it cannot also be in {name}")
            binder = function(named, substitute(write(body), {index.name: named}))
        else:
            _refuse_ambiguity(own, term, values)
            # The mark keeps the outer definition from taking this variable for the one that its parameter names.
            binder = replace(function(index, write(body)), hint=binder.hint + "_" * (binder.hint in outer))
        return replace(term, args=(binder, *map(write, limits)))

    return write(own.body)


def naming_parameters(own: Definition) -> set[str]:
    """Those that the body binds, and that would otherwise be idle or leave a constant under the binder."""
    binders = (part for part in parts(own.body) if part.sort == "M" and part.hint in own.parameters)
    return {each.hint for each in binders if each.hint not in own.body.free or _ignores_its_variable(each)}


def _ignores_its_variable(binder: Term) -> bool:
    def mentions(term: Term, depth: int) -> bool:
        inner = depth + (term.sort == "M")
        return term.value == depth if term.op == "bound" else any(mentions(arg, inner) for arg in term.args)

    return bool(binder.free) and not mentions(binder.args[0], 0)


def _refuse_ambiguity(own: Definition, term: Term, values: Mapping[str, Term]) -> None:
    binder, *limits = term.args
    letter = values[binder.hint].name if binder.hint in values else binder.hint.rstrip("_")
    for name in sorted((binder.free & values.keys()).difference(*(limit.free for limit in limits))):
        if letter.translate(HOMOGLYPHS) in {each.translate(HOMOGLYPHS) for each in values[name].free}:
            same = "write it out" if binder.hint in values else f"add {letter} to the parameters"
            raise ClaimError(
                f"{own.usage} has a variable {letter} of its own, and {values[name]} is given for {name}; "
                f"if that is the same {letter}, {same}, and if not, rename one"
            )
