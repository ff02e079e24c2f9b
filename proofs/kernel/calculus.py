"""The rules `derivative` and `limit`. Each concludes that its side conditions imply the result."""

from collections.abc import Iterable

from proofs.kernel.functions import DEFINITIONS, FUNCTIONS
from proofs.kernel.language import (  # fmt: skip
    all_of,
    any_of,
    eq,
    has_derivative,
    implies,
    log,
    ne,
    negation,
    oo,
    tends,
    where,
)
from proofs.kernel.logic import Theorem, derive
from proofs.kernel.terms import Operand, Refused, Term, as_term, function, substitute, unbind, whole

ZERO, ONE = as_term(0), as_term(1)


def derivative(f: Term, point: Operand) -> Theorem:
    """The sum, product, quotient and chain rules, over the slopes in the table of functions."""
    point = whole(point, "R")
    x, body = unbind(whole(f, "M"), point)
    axioms: set[str] = set()

    def slope(term: Term, conditions: list[Term]) -> Term:
        if x.name not in term.free:
            return ZERO
        match term.op, term.args:
            case "variable", _:
                return ONE
            case (("add" | "sub" | "neg"), _):
                return term.rebuilt(lambda arg: slope(arg, conditions))
            case "mul", (u, v) if _fixed(x, [u]):
                return u * slope(v, conditions)
            case "mul", (u, v) if _fixed(x, [v]):
                return slope(u, conditions) * v
            case "mul", (u, v):
                return slope(u, conditions) * v + u * slope(v, conditions)
            case "div", (u, v):
                conditions.append(ne(v, 0))
                return (
                    slope(u, conditions) if _fixed(x, [v]) else slope(u, conditions) - term * slope(v, conditions)
                ) / v
            case "pow", (u, n) if _is_whole(n) and n.value != 0:
                conditions.extend([ne(u, 0)] if n.value < 0 else [])
                return (n * u ** (n.value - 1) if n != ONE else n) * slope(u, conditions)
            case "pow", (u, v):
                conditions.append(u > 0)
                through_exponent = slope(v, conditions) * log(u) if x.name in v.free else 0
                return term * (v * slope(u, conditions) / u + through_exponent)
            case "where", (test, u, v):
                settle(test, conditions)
                return where(test, guarded(u, test, conditions), guarded(v, negation(test), conditions))
            case "diff", (g, u):
                # Where the inner rule applies all around, diff is the slope that it gives.
                inner = derivative(g, u)
                needs, found = split_conditions(inner)
                conditions.extend(needs)
                settle(all_of(*needs), conditions)
                axioms.update(inner.axioms, ["derivative-value"])
                return slope(found.args[2], conditions)
            case op, args if (
                (record := FUNCTIONS.get(op)) and record.slope and record.smooth and _fixed(x, record.parameters(args))
            ):
                conditions.extend(record.smooth.holds(*args))
                axioms.add(record.smooth.axiom)
                return record.slope(*args) * slope(args[record.moving], conditions)
            case op, args if op in DEFINITIONS:
                return slope(DEFINITIONS[op](*args), conditions)
        raise Refused(f"there is no rule for the derivative of {term} in {x}")

    def guarded(term: Term, guard: Term, conditions: list[Term]) -> Term:
        own: list[Term] = []
        result = slope(term, own)
        conditions.extend(implies(guard, condition) for condition in own)
        return result

    def settle(test: Term, conditions: list[Term]) -> None:
        """A test keeps its truth nearby if the sides of each comparison in it are differentiable, and apart."""
        if x.name not in test.free:
            return
        if test.op in ("eq", "lt", "le"):
            slope(test.args[0] - test.args[1], conditions)
            conditions.append(ne(*test.args))
        elif test.op in ("not", "and", "or", "implies"):
            for part in test.args:
                settle(part, conditions)
        else:
            raise Refused(f"there is no rule for where {test} changes with {x}")

    needed: list[Term] = []
    result = has_derivative(f, x, slope(body, needed))
    conclusion = substitute(implies(dict.fromkeys(needed), result), {x.name: point})
    return derive("derivative", conclusion, axioms=axioms - {""})


def split_conditions(theorem: Theorem) -> tuple[list[Term], Term]:
    """The side conditions of a rule's theorem, and the result that they imply."""
    conditions, result = [], theorem.conclusion
    while result.op == "implies":
        conditions.append(result.args[0])
        result = result.args[1]
    return conditions, result


def limit(f: Term, approach: Term, known: Iterable[Term] = ()) -> Theorem:
    """Limits pass through continuous operations. A `known` limit of some part becomes a condition where it is used."""
    x, body = unbind(whole(f, "M"), whole(approach, "AI"))
    given = {fact.args[0]: fact.args[2] for fact in known if whole(fact, "F").op == "tends"}
    bodies = {part(x) for part in given}  # to spare most terms the cost of being bound
    conditions: list[Term] = []
    axioms: set[str] = set()

    def value(term: Term) -> Term:
        if x.name not in term.free:
            return term
        if term in bodies and (part := function(x, term)) in given:
            conditions.append(tends(part, approach, given[part]))
            return given[part]
        if term.op == "variable":
            return oo if approach == oo else approach.args[0]
        record = FUNCTIONS.get(term.op)
        law = record.continuous if record and _fixed(x, record.parameters(term.args)) else None
        if not law and term.op in DEFINITIONS:
            return value(DEFINITIONS[term.op](*term.args))
        if not law and term.op not in ("add", "sub", "neg", "mul", "div", "pow"):
            raise Refused(f"there is no rule for the limit of {term} in {x}")
        limits = tuple(map(value, term.args))
        axioms.add(law.axiom if law else "")
        if all(part.sort == "R" for part in limits):
            conditions.extend(law.holds(*limits) if law else _continuity(term.op, limits, term.args))
            return Term(term.op, limits)
        if term.op == "gamma_cdf" and limits[0] == oo:
            conditions.extend(parameter > 0 for parameter in limits[1:])
            axioms.add("gamma-end")
            return ONE
        return _unbounded(term.op, limits, conditions)

    result = tends(f, approach, value(body))
    return derive("limit", implies(dict.fromkeys(conditions), result), axioms=axioms - {""})


def _fixed(x: Term, parameters: Iterable[Term]) -> bool:
    return not any(x.name in parameter.free for parameter in parameters)


def _is_whole(term: Term) -> bool:
    return term.op == "number" and term.value.denominator == 1


def _continuity(op: str, limits: tuple[Term, ...], args: tuple[Term, ...]) -> list[Term]:
    """What makes an operator continuous at finite `limits` of its arguments."""
    if op == "pow" and _is_whole(args[1]):
        return [ne(limits[0], 0)] if args[1].value < 0 else []
    if op == "pow":  # |u**v| <= |u|**v for positive v, whatever the sign of u
        return [any_of(limits[0] > 0, all_of(eq(limits[0], 0), limits[1] > 0))]
    return [ne(limits[1], 0)] if op == "div" else []


def _unbounded(op: str, limits: tuple[Term, ...], conditions: list[Term]) -> Term:
    """The determinate forms. In the sorts, R is finite, I is +oo and J is -oo."""
    first, last = limits[0], limits[-1]
    match op, "".join(part.sort for part in limits):
        case ("add", "IR" | "JR" | "II" | "JJ") | ("sub", "IR" | "JR" | "IJ" | "JI") | ("exp" | "log", "I"):
            return first
        case "add", "RI" | "RJ":
            return last
        case ("neg", _) | ("sub", "RI" | "RJ"):
            return -oo if last == oo else oo
        case ("div", "RI" | "RJ") | ("exp", "J"):
            return ZERO
        case "mul", "II" | "JJ" | "IJ" | "JI":
            return oo if first == last else -oo
        case ("mul" | "div", "IR" | "JR") | ("pow", "IR"):
            conditions.append(last > 0)
            return first
        case "mul", "RI" | "RJ":
            conditions.append(first > 0)
            return last
    raise Refused(f"the limit of {op} at {limits} is indeterminate; rewrite the function first")
