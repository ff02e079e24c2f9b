"""The rules `derivative` and `limit`: one lemma of the prelude for each part of the function.

The kernel's own rules are asked again for the slope or limit of each part, so no formula is written twice.
"""

from collections.abc import Sequence
from functools import reduce

from proofs.coq.oracle import COMPARISONS, whole_exponent
from proofs.coq.script import Part, Proof, Script
from proofs.kernel.calculus import derivative, limit, split_conditions
from proofs.kernel.functions import DEFINITIONS, FUNCTIONS
from proofs.kernel.language import TRUE, all_of, implies, ne, negation, tends
from proofs.kernel.terms import Term, function, unbind


def slope(script: Script, claim: Term, conditions: Sequence[Term]) -> Proof:
    """A proof of a `derivative` formula, whose hypotheses are among the rule's side conditions."""
    f, point, _ = claim.args
    x, body = unbind(f, claim, *conditions)
    return script.call(_Slopes(script, x).of(body), {x.name: point})


def passage(script: Script, claim: Term, conditions: Sequence[Term]) -> Proof:
    """A proof of a `tends` formula, likewise."""
    x, body = unbind(claim.args[0], claim, *conditions)
    known = {condition.args[0]: condition for condition in conditions if condition.op == "tends"}
    return _Limits(script, x, claim.args[1], known).of(body)


class _Slopes:
    def __init__(self, script: Script, x: Term, guards: tuple[Term, ...] = ()) -> None:
        self.script, self.x, self.guards = script, x, guards

    def of(self, term: Term) -> Proof:
        _, claim = split_conditions(derivative(function(self.x, term), self.x))
        case, parts = self._case(term)
        return self.script.cite(claim, f"derivative_{case}", *parts)

    def _given(self, condition: Term) -> Proof:
        """Inside the branches of a `where`, the rule asks for a condition only under their guards."""
        proof = self.script.assume(implies(self.guards, condition))
        return self.script.term(condition, proof, *map(self.script.assume, self.guards)) if self.guards else proof

    def _is_fixed(self, *terms: Term) -> bool:
        return not any(self.x.name in term.free for term in terms)

    def _case(self, term: Term) -> tuple[str, Sequence[Part]]:
        x, of, given, is_fixed = self.x, self.of, self._given, self._is_fixed
        match term.op, term.args:
            case _ if is_fixed(term):
                return "fixed", [term, x]
            case "variable", _:
                return "variable", [x]
            case "mul", (u, v) if is_fixed(u):
                return "fixed_mul", [u, of(v)]
            case (("mul" | "div"), (u, v)) if is_fixed(v):
                return f"{term.op}_fixed", [v, of(u)]
            case (("add" | "sub" | "neg" | "mul"), args):
                return term.op, list(map(of, args))
            case "div", (u, v):
                return "div", [of(u), of(v), given(ne(v, 0))]
            case "pow", (u, _) if power := whole_exponent(term):
                if power < 0:
                    return "pow_negative", [str(-power), of(u), given(ne(u, 0))]
                return ("pow_one", [of(u)]) if power == 1 else ("pow_positive", [str(power), of(u)])
            case "pow", (u, v) if is_fixed(v):
                return "pow_fixed", [v, of(u), given(u > 0)]
            case "pow", (u, v):
                return "pow", [of(u), of(v), given(u > 0)]
            case "where", (test, u, v):
                return "where", [self._settled(test), self._guarded(test, u), self._guarded(negation(test), v)]
            case "diff", (g, u):
                return "diff", self._inner_derivative(g, u)
            case op, args if (record := FUNCTIONS[op]).smooth and is_fixed(*record.parameters(args)):
                return op, [*record.parameters(args), of(args[record.moving]), *map(given, record.smooth.holds(*args))]
        definition = self.script.definition(term)
        return "same", [self.script.generalise(x, definition), of(definition.formula.args[1])]

    def _guarded(self, guard: Term, term: Term) -> Proof:
        return self.script.discharge(guard, _Slopes(self.script, self.x, (*self.guards, guard)).of(term))

    def _settled(self, test: Term) -> Proof:
        """That a test keeps its truth all around x."""
        script, x = self.script, self.x
        if self._is_fixed(test):
            return script.unstated("settled_fixed", test, x)
        if test.op not in COMPARISONS:
            return script.unstated(f"settled_{test.op}", *map(self._settled, test.args))
        u, v = test.args
        return script.unstated(
            f"settled_{test.op}", function(x, u), function(x, v), self.of(u - v), self._given(ne(u, v))
        )

    def _inner_derivative(self, g: Term, u: Term) -> Sequence[Part]:
        """Where the inner rule's conditions hold all around, `diff` is the slope that it gives."""
        script, x = self.script, self.x
        needs, claim = split_conditions(derivative(g, u))
        whole = script.assume(all_of(*needs))
        holding = {whole.formula: whole}
        for _ in needs[1:]:
            first, last = whole.formula.args
            holding[last], whole = script.term(last, "proj2", whole), script.term(first, "proj1", whole)
        holding[whole.formula] = whole
        inner = script.discharge(all_of(*needs), script.call(slope(script, claim, needs), supply=holding.__getitem__))
        here = [self._given(need) for need in needs] or [script.term(TRUE, "Logic.I")]
        return (
            "(fun", x, ": R =>", g, ")", function(x, u), self._settled(all_of(*needs)),
            reduce(lambda a, b: script.term(all_of(a.formula, b.formula), "conj", a, b), here),
            self.of(claim.args[2]), script.generalise(x, inner),
        )  # fmt: skip


class _Limits:
    def __init__(self, script: Script, x: Term, approach: Term, known: dict[Term, Term]) -> None:
        self.script, self.x, self.approach, self.known = script, x, approach, known

    def of(self, term: Term) -> Proof:
        script, x, approach, f = self.script, self.x, self.approach, function(self.x, term)
        if x.name not in term.free:
            return script.cite(tends(f, approach, term), "tends_fixed", term, script.approach(approach))
        if f in self.known:
            return script.assume(self.known[f])
        if term == x:
            claim = limit(f, approach).conclusion
            return script.term(claim, "tends_variable", script.approach(approach), ":", claim)
        if term.op in DEFINITIONS and not FUNCTIONS[term.op].continuous:
            inner = self.of(DEFINITIONS[term.op](*term.args))
            return script.cite(
                tends(f, approach, inner.formula.args[2]),
                "tends_same",
                script.generalise(x, script.definition(term)),
                inner,
            )
        record, power = FUNCTIONS[term.op], whole_exponent(term)
        law, fixed = record.continuous, record.parameters(term.args)
        parts = [self.of(arg) for arg in ([term.args[record.moving]] if law else term.args)]
        conditions, claim = split_conditions(limit(f, approach, [part.formula for part in parts]))
        own = [script.assume(condition) for condition in conditions if condition.op != "tends"]
        limits = [part.formula.args[2] for part in parts]
        sorts = "".join(value.sort for value in limits)
        if law:
            needs = law.holds(*claim.args[2].args) if sorts == "R" else [arg > 0 for arg in fixed]
            return script.cite(claim, f"tends_{term.op}_{sorts}", *fixed, *parts, *map(script.assume, needs))
        if power is not None and sorts == "RR":
            lemma = "tends_pow_negative" if power < 0 else "tends_pow_natural"
            return script.cite(claim, lemma, str(abs(power)), parts[0], *own)
        return script.cite(claim, f"tends_{term.op}_{sorts}", *parts, *own)
