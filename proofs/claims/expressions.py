"""Claims given as sympy expressions. They are read as they stand, and never simplified."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy

from proofs import symbolic
from proofs.claims.errors import ClaimError, quoted
from proofs.claims.grammar import COMPARISONS, HIGHEST_DERIVATIVE
from proofs.claims.limits import DEEPEST, TOO_DEEP, Budget
from proofs.claims.names import Names, plain_name
from proofs.claims.tokens import exact_value
from proofs.claims.vocabulary import INFINITY_ADVICE, call, operation, unknown_function
from proofs.kernel.arithmetic import arith
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.language import implies, ne, oo, where
from proofs.kernel.terms import Refused, Term, as_term, function, node, variable
from proofs.statement import Statement, parts

# Everything is known by its exact class: a subclass, or a namesake such as Function("gamma"), may mean anything.
OPERATIONS = {sympy.Add: "add", sympy.Mul: "mul"}
CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Implies: "implies"}
RELATIONS = (sympy.Eq, sympy.Ne, sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge)
RANGES = {constructor: op for op, constructor in symbolic.RANGES.items()}
CALLS = {constructor: FUNCTIONS[op] for op, constructor in symbolic.CONSTRUCTORS.items() if FUNCTIONS[op].usage}
CONSTANTS = {sympy.E: node("e"), sympy.pi: node("pi")}
INFINITIES = {sympy.oo: oo, -sympy.oo: -oo}
# sympy takes a sum whose limits are reversed to be minus the sum between them, and a product its reciprocal.
REVERSALS = {"sum": "sub", "product": "div"}
SIGNS = {"positive": ">", "negative": "<", "zero": "==", "nonnegative": ">=", "nonpositive": "<="}
DOUBLE_BITS = 53
ALREADY_DECIDED = (
    "it is already True or False, so Python or sympy evaluated it; "
    "write Eq(a, b) for a == b, pass evaluate=False, or give the claim as text"
)


class Converter:
    """Turns expressions into terms, and collects what their symbols assume of themselves."""

    def __init__(self, budget: Budget, names: Names) -> None:
        self.budget, self.names = budget, names
        self.symbols: dict[str, Any] = {}

    def formula(self, expression: Any, role: str) -> Term:
        return self.converted(self.truth, expression, role)

    def term(self, expression: Any, role: str) -> Term:
        if not isinstance(expression, sympy.Expr):
            raise ClaimError(f"{role}: expected text or a sympy expression, not {type(expression).__name__}")
        return self.converted(self.real, expression, role)

    def converted(self, convert: Callable[[Any, int], Term], expression: Any, role: str) -> Term:
        try:
            term = convert(expression, 0)
        except ClaimError as fault:
            raise ClaimError(f"{role}: {fault}") from None
        self.declare(sorted(expression.free_symbols, key=str), role)
        return term

    def declare(self, symbols: Iterable[Any], role: str) -> None:
        for symbol in symbols:
            if self.symbols.setdefault(plain_name(symbol.name), symbol) != symbol:
                raise ClaimError(f"{role}: two different symbols are called {quoted(symbol.name)}; use one, or rename")

    def integers(self) -> list[str]:
        return [name for name, symbol in self.symbols.items() if symbol.is_integer]

    def assumptions(self) -> list[Term]:
        found = []
        for name, symbol in self.symbols.items():
            facts = symbol.assumptions0
            sign = next((sign for fact, sign in SIGNS.items() if facts.get(fact)), None)
            if sign:
                found.append(COMPARISONS[sign](variable(name), as_term(0)))
            elif facts.get("nonzero"):
                found.append(ne(variable(name), 0))
            if lost := _unstated(symbol):
                raise ClaimError(f"the symbol {quoted(name)} assumes '{lost}'; a claim knows only signs and integers")
        return found

    def truth(self, expression: Any, depth: int) -> Term:
        if depth > DEEPEST:
            raise ClaimError(TOO_DEEP)
        if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
            raise ClaimError(ALREADY_DECIDED)
        if type(expression) in RELATIONS:
            left, right = (self.real(side, depth + 1) for side in expression.args)
            return self.budget.admit(COMPARISONS[expression.rel_op](left, right))
        if type(expression) is sympy.Not:
            return self.budget.admit(operation("not", self.truth(expression.args[0], depth + 1)))
        if type(expression) in CONNECTIVES:
            return self.joined(CONNECTIVES[type(expression)], [self.truth(arg, depth + 1) for arg in expression.args])
        raise ClaimError(f"expected text or a sympy comparison such as Eq(a, b), not {type(expression).__name__}")

    def real(self, expression: Any, depth: int) -> Term:
        if depth > DEEPEST:
            raise ClaimError(TOO_DEEP)
        if type(expression) in OPERATIONS:
            return self.arithmetic(expression, depth + 1)
        kind, inside = type(expression), depth + 1
        if kind in RANGES:
            return self.over_ranges(expression, inside)
        if kind is sympy.Derivative:
            return self.derivative(expression, inside)
        if kind in (sympy.Limit, symbolic.Limit):
            body, x, to, side = expression.args
            if to not in INFINITIES and str(side) == "-":
                raise ClaimError("a Limit is from both sides where both are defined; mirror one from below")
            return self.budget.admit(node("limit", self.binder(x, body, inside), self.end(to, "RIJ", inside)))
        if kind is sympy.Piecewise:
            return self.cases(expression.args, inside)
        if kind in (sympy.Symbol, sympy.Dummy):
            return self.budget.admit(variable(self.names.variable(expression.name)))
        if not expression.args:
            return self.budget.admit(_number(expression))
        if kind is not sympy.Pow and kind not in CALLS:
            is_namesake = any(kind.__name__ == record.name for record in FUNCTIONS.values())
            advice = f"{quoted(kind.__name__)} is a function of your own; use sympy's, or that of proofs.symbolic"
            raise ClaimError(advice if is_namesake else unknown_function(kind.__name__))
        args = [self.real(arg, inside) for arg in expression.args]
        return self.budget.admit(_power(*args) if kind is sympy.Pow else call(CALLS[kind], args))

    def arithmetic(self, expression: Any, depth: int) -> Term:
        """sympy writes a - b as a + (-1)*b, and a/b as a*b**-1."""
        op = OPERATIONS[type(expression)]
        first, *rest = (self.real(arg, depth) for arg in expression.args)
        for part in rest:
            if op == "add" and part.op == "neg":
                first = first - part.args[0]
            elif op == "mul" and part.op == "div" and part.args[0] == as_term(1):
                first = operation("div", first, part.args[1])
            else:
                first = operation("neg", part) if op == "mul" and first == as_term(-1) else operation(op, first, part)
            self.budget.admit(first)
        return first

    def binder(self, x: Any, body: Any, depth: int, converted: Term | None = None) -> Term:
        index = self.real(x, depth)
        if index.op != "variable":
            raise ClaimError(f"{quoted(str(x))} is not a variable")
        if any(plain_name(other.name) == index.name and other != x for other in body.free_symbols):
            raise ClaimError(f"two different symbols are called {quoted(x.name)}; use one, or rename")
        self.names.bound.add(index.name)
        return function(index, self.real(body, depth) if converted is None else converted)

    def end(self, expression: Any, sorts: str, depth: int) -> Term:
        infinity = INFINITIES.get(expression)
        return infinity if infinity is not None and infinity.sort in sorts else self.real(expression, depth)

    def over_ranges(self, expression: Any, depth: int) -> Term:
        op, body = RANGES[type(expression)], expression.function
        term = self.real(body, depth)
        for x, *limits in expression.limits:
            if len(limits) != 2:
                raise ClaimError(f"give both limits, as in {FUNCTIONS[op].usage}")
            f = self.binder(x, body, depth, term)
            first, last = (self.end(*pair, depth) for pair in zip(limits, FUNCTIONS[op].sorts[1:], strict=True))
            term = self.budget.admit(node(op, f, first, last))
            if op in REVERSALS and last != oo:
                term = self.budget.admit(node(REVERSALS[op], term, node(op, f, last + 1, first - 1)))
            body = sympy.Tuple(*(body.free_symbols - {x}), *limits)
        return term

    def without_empty_ranges(self, statement: Statement) -> Statement:
        """Drop the reversed half of each sum or product where the plain conditions show that half to be empty."""
        plain = [premise for premise in statement.premises if not any(part.sort == "M" for part in parts(premise))]

        def simplified(term: Term) -> Term:
            term = term.rebuilt(simplified)
            if term.args and REVERSALS.get(term.args[-1].op) == term.op:
                _, first, last = term.args[-1].args
                with suppress(Refused):
                    arith(implies(plain, last < first))
                    return term.args[0]
            return term

        conditions = tuple(map(simplified, statement.conditions))
        return replace(statement, conclusion=simplified(statement.conclusion), conditions=conditions)

    def derivative(self, expression: Any, depth: int) -> Term:
        term = self.real(expression.expr, depth)
        for x, order in expression.variable_count:
            if order not in range(1, HIGHEST_DERIVATIVE + 1):
                raise ClaimError(f"the order of a derivative is from 1 to {HIGHEST_DERIVATIVE}")
            for _ in range(order):
                term = self.budget.admit(
                    node("diff", self.binder(x, expression.expr, depth, term), self.real(x, depth))
                )
        return term

    def cases(self, pieces: tuple[Any, ...], depth: int) -> Term:
        if not pieces:
            raise ClaimError("a Piecewise must end with the condition True")
        value, condition = pieces[0]
        if condition is sympy.true:
            return self.real(value, depth)
        test, rest = self.truth(condition, depth), self.cases(pieces[1:], depth + 1)
        return self.budget.admit(where(test, self.real(value, depth), rest))

    def joined(self, op: str, parts: list[Term]) -> Term:
        whole, *rest = parts
        for part in rest:
            whole = self.budget.admit(operation(op, whole, part))
        return whole


def _power(base: Term, exponent: Term) -> Term:
    if exponent == as_term(-1):
        return operation("div", as_term(1), base)
    return node("sqrt", base) if exponent == as_term(Fraction(1, 2)) else base**exponent


def _number(expression: Any) -> Term:
    if isinstance(expression, sympy.Rational):
        return as_term(Fraction(int(expression.p), int(expression.q)))
    if isinstance(expression, sympy.Float):
        # A float means the decimal it prints. sympy would print a double to 15 digits only.
        is_double = expression._prec == DOUBLE_BITS and sympy.Float(float(expression)) == expression
        size = exact_value(repr(abs(float(expression))) if is_double else str(abs(expression)))
        return as_term(-size if expression < 0 else size)
    if expression in CONSTANTS:
        return CONSTANTS[expression]
    if expression in INFINITIES:
        raise ClaimError(INFINITY_ADVICE)
    raise ClaimError(f"{quoted(str(expression))} is not a real number or a variable")


def _unstated(symbol: Any) -> str | None:
    """An assumption of `symbol` that does not follow from its being real, its sign and its being an integer."""
    facts = symbol.assumptions0
    if facts.get("real") is False:
        return "not real"
    kept = {fact: True for fact in (*SIGNS, "nonzero", "integer") if facts.get(fact)}
    implied = sympy.Symbol("x", real=True, **kept).assumptions0
    lost = sorted((not value, fact) for fact, value in facts.items() if implied.get(fact) != value)
    return f"{'not ' if lost[0][0] else ''}{lost[0][1]}" if lost else None
