"""The grammar of claim text: Python's, cut down to arithmetic, comparisons and the functions of the vocabulary."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from proofs.claims.chance import OPERATORS
from proofs.claims.errors import ClaimError, Source
from proofs.claims.expansion import naming_parameters, written_out
from proofs.claims.laws import LAW_USAGE, LAWS
from proofs.claims.limits import DEEPEST, TOO_DEEP, Budget
from proofs.claims.names import CONSTANTS, Definition, Names, plain_name
from proofs.claims.tokens import SLIPS, Token, exact_value, tokens
from proofs.claims.vocabulary import (
    BY_NAME,
    EVERYDAY_WORDS,
    INFINITY_ADVICE,
    RESERVED,
    call,
    operation,
    takes,
    unknown_function,
)
from proofs.kernel.functions import Function
from proofs.kernel.language import eq, ne, oo
from proofs.kernel.terms import Term, as_term, function, node, variable
from proofs.notation import CHAINED, REVERSED

Made = TypeVar("Made")

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(8)
INFIX = {
    "or": ("or", OR),
    "and": ("and", AND),
    "+": ("add", SUM),
    "-": ("sub", SUM),
    "*": ("mul", PRODUCT),
    "/": ("div", PRODUCT),
    "**": ("pow", POWER),
}
COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "==": eq,
    "!=": ne,
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": lambda left, right: replace(left > right, hint=REVERSED),
    ">=": lambda left, right: replace(left >= right, hint=REVERSED),
}
OTHER_INFINITIES = ("inf", "infinity", "infty")
STRAY_WORDS = {
    **dict.fromkeys(("if", "for", "when", "where", "given", "implies"), "conditions go in the given conditions"),
    **dict.fromkeys(("is", "integer", "int"), "name whole-number variables under integers, as in --integers n,x"),
    "~": "a distribution is a condition of its own, between commas, as in X ~ Binomial(n, p), Y ~ Poisson(m)",
    "in": "write a range as 0 <= t <= 1, and name whole-number variables under integers",
}
DECLARATION = re.compile(r"\b\w+\s*[~∼]")  # without \b, a search of a long word takes quadratic time
HIGHEST_DERIVATIVE = 6  # each order multiplies the size of the formula


def _numeral(text: str) -> Term:
    return replace(as_term(exact_value(text)), hint="" if text.isdigit() else text)


def _chained(links: Term, link: Term) -> Term:
    return replace(node("and", links, link), hint=CHAINED)


class Reader:
    """Reads one text from left to right, by precedence climbing."""

    def __init__(self, source: Source, budget: Budget, names: Names) -> None:
        self.source, self.budget, self.names = source, budget, names
        self.upcoming = tokens(source)
        self.token = next(self.upcoming)
        self.nesting = 0

    def statement(self) -> Term:
        formula = self.formula()
        if self.token.kind == ",":
            raise self.error("a statement is one comparison; join several with 'and', and write decimals with a point")
        self.finish()
        return formula

    def expression_alone(self) -> Term:
        term = self.real()
        if self.token.kind == ",":
            raise self.error("an expression is one number; write decimals with a point")
        self.finish()
        return term

    def conditions(self) -> Iterator[Term]:
        """Those other than the distributions, which `declarations` has read."""
        while self.token.kind != "end":
            if self.is_declaration():
                self.skip_condition()
                continue
            yield self.formula()
            if not self.accept(","):
                self.finish()

    def declarations(self) -> None:
        """Take in each condition such as X ~ Binomial(n, p), which the others may need wherever it stands."""
        while self.token.kind != "end":
            if self.is_declaration():
                self.declaration()
            else:
                self.skip_condition()

    def is_declaration(self) -> bool:
        return self.token.kind == "name" and bool(DECLARATION.match(self.source.text, self.token.position))

    def skip_condition(self) -> None:
        depth = 0
        while self.token.kind != "end" and (depth or self.token.kind != ","):
            depth += {"(": 1, ")": -1}.get(self.advance().kind, 0)
        self.advance()

    def declaration(self) -> None:
        name, _, family = self.advance(), self.advance(), self.advance()
        x = self.variable(name)
        if family.text not in LAW_USAGE:
            raise self.error(f"the distributions are {', '.join(LAWS)}", family)
        usage = LAW_USAGE[family.text]
        words = usage[len(family.text) + 1 : -1].split(", ")
        bracket, args = self.expect("(", f"write {usage}"), list[Term]()
        for word in words:
            if args:
                self.expect(",", f"write {usage}")
            if self.token.kind == "keyword" and self.advance().text != word:
                raise self.error(f"give the arguments in order, without names: {usage}", family)
            args.append(self.real())
        if self.token.kind == ",":
            raise self.error(f"write {usage}")
        self.close(bracket)
        text = f"{family.text}({', '.join(map(str, args))})"
        self.names.random = self.placed(name, self.names.random.declaring, x.name, LAWS[usage](*args), text)
        if self.token.kind != "end":
            self.expect(",", STRAY_WORDS["~"])

    def formula(self, least: int = OR) -> Term:
        start = self.token
        term = self.expression(least)
        if term.sort != "F" and self.token.kind not in ("end", ",", "and", "or") and not self.nesting:
            self.finish()
        return self.of_sort("F", term, start)

    def real(self, least: int = OR) -> Term:
        start = self.token
        return self.of_sort("R", self.expression(least), start)

    def expression(self, least: int) -> Term:
        """The longest term or formula ahead whose operators bind at least as tightly as `least`."""
        self.nesting += 1
        if self.nesting > DEEPEST:
            raise self.error(TOO_DEEP)
        start, left = self.token, self.operand()
        while True:
            if self.token.kind in COMPARISONS and least <= COMPARISON:
                left = self.chain(self.of_sort("R", left, start))
            elif self.token.kind in INFIX and least <= INFIX[self.token.kind][1]:
                left = self.infix(left, start)
            else:
                self.nesting -= 1
                return left

    def infix(self, left: Term, start: Token) -> Term:
        op, precedence = INFIX[self.advance().kind]
        self.of_sort("F" if precedence <= AND else "R", left, start)
        if precedence <= AND:
            right = self.formula(precedence + 1)
        else:
            right = self.real(SIGN if precedence == POWER else precedence + 1)
        return self.built(start, lambda: operation(op, left, right))

    def chain(self, left: Term) -> Term:
        sign = self.advance()
        right = self.real(SUM)
        formula = self.built(sign, lambda: COMPARISONS[sign.kind](left, right))
        while self.token.kind in COMPARISONS:
            left, sign = right, self.advance()
            right = self.real(SUM)
            link = COMPARISONS[sign.kind](left, right)
            formula = self.built(sign, _chained, formula, link)
        return formula

    def operand(self) -> Term:
        token = self.token
        if token.kind == "keyword":
            raise self.error(SLIPS["="])
        if token.kind not in ("number", "name", "(", "+", "-", "not"):
            raise self.error("expected a number, a variable or a bracket here")
        self.advance()
        match token.kind:
            case "number":
                return self.built(token, _numeral, token.text)
            case "name":
                return self.application(token) if self.token.kind == "(" else self.named(token)
            case "+":
                return self.real(SIGN)
            case "-":
                return self.built(token, operation, "neg", self.real(SIGN))
            case "not":
                return self.built(token, operation, "not", self.formula(NOT))
        inner = self.expression(OR)
        self.close(token)
        return inner

    def named(self, name: Token) -> Term:
        constant, own = CONSTANTS.get(plain_name(name.text)), self.names.defined.get(plain_name(name.text))
        if own and not own.parameters:
            self.names.meet(*sorted(own.body.free))
            return self.written_out(name, own, [])
        return self.built(name, node, constant) if constant else self.variable(name)

    def variable(self, name: Token) -> Term:
        text = plain_name(name.text)
        if text == "oo":
            raise self.error(INFINITY_ADVICE, name)
        if text.lower() in OTHER_INFINITIES:
            raise self.error(f"write oo for infinity; {INFINITY_ADVICE}", name)
        if text in ("True", "False", "None", "nan"):
            raise self.error("expected a number, a variable or a comparison here", name)
        if text in RESERVED and text not in EVERYDAY_WORDS:
            raise self.error(f"{text} is a function; write {BY_NAME[text].usage}", name)
        return self.built(name, lambda: variable(self.names.variable(name.text)))

    def application(self, name: Token) -> Term:
        text = plain_name(name.text)
        if text in CONSTANTS:
            raise self.error(f"{text} is a constant; write {text}*(...) for a product", name)
        if text in self.names.defined:
            return self.expansion(name, self.names.defined[text])
        if text in OPERATORS and (self.names.random.laws or text not in self.names.looks):
            return self.average(name, text)
        if text not in BY_NAME:
            as_variable = re.search(rf"\b{re.escape(name.text)}\b(?!\s*\()", self.source.text)
            raise self.error(unknown_function(text, bool(as_variable) or text in self.names.looks), name)
        record, bracket = BY_NAME[text], self.advance()
        self.placed(name, self.names.function, text)
        if record.sorts[:1] == ("M",):
            term = self.binding(record)
            self.close(bracket)
            return self.built(name, lambda: term)
        args: list[Term] = []
        commas: list[Token] = []
        while self.token.kind != ")":
            self.skip_rate_keyword(record, len(args))
            args.append(self.formula() if record.sorts == ("F",) else self.real())
            if self.token.kind != ",":
                break
            commas.append(self.advance())
        self.close(bracket)
        if takes(record, len(args) - 1):
            self.refuse_decimal_comma(commas)
        return self.built(name, call, record, args)

    def average(self, name: Token, operator: str) -> Term:
        """P, E or Var."""
        self.placed(name, self.names.function, operator)
        bracket, argument = self.advance(), self.formula() if operator == "P" else self.real()
        if self.token.kind == ",":
            raise self.error(f"write {OPERATORS[operator]}, with 'and' between comparisons that must all hold")
        self.close(bracket)
        self.names.averaged += argument.free & self.names.random.laws.keys()
        try:
            return self.placed(name, lambda: self.budget.admit_whole(self.names.random.read(operator, argument)))
        except RecursionError:  # the limit on depth can be checked only once the reading is built
            raise self.error(TOO_DEEP, name) from None

    def expansion(self, name: Token, own: Definition) -> Term:
        if not own.parameters:
            raise self.error(f"{own.name} takes no arguments; write {own.name}*(...) for a product", name)
        bracket, args = self.advance(), [self.real()]
        while self.accept(","):
            args.append(self.real())
        self.close(bracket)
        if len(args) != len(own.parameters):
            count = f"{len(args)} argument{'s' * (len(args) != 1)}"
            raise self.error(f"{own.name} cannot take {count}; write {own.usage}", name)
        named = {args[own.parameters.index(each)].name for each in naming_parameters(own)}
        self.names.bound |= named
        self.names.swept |= named
        return self.written_out(name, own, args)

    def written_out(self, name: Token, own: Definition, args: list[Term]) -> Term:
        return self.placed(name, lambda: self.budget.admit_whole(written_out(own, args, self.names.parameters)))

    def skip_rate_keyword(self, record: Function, place: int) -> None:
        if self.token.kind == "keyword":
            if (self.token.text, place) != ("rate", 2) or record.default is None:
                raise self.error(f"give the arguments in order, without names: {record.usage}")
            self.advance()

    def refuse_decimal_comma(self, commas: list[Token]) -> None:
        """In gamma_cdf(0,5, 2) the spacing says that 0,5 is one number, and the commas that it is two."""
        around = {comma: self.source.text[comma.position - 1 : comma.position + 2] for comma in commas}
        tight = [comma for comma, text in around.items() if re.fullmatch("[0-9],[0-9]", text)]
        if tight and any(text[-1].isspace() for text in around.values()):
            raise self.error("write a decimal with a point, or put a space between two arguments", tight[0])

    def binding(self, record: Function) -> Term:
        """The arguments of a function that binds a variable, up to its closing bracket."""
        advice, body = f"write {record.usage}", self.real()
        self.expect(",", advice)
        bracket = self.expect("(", advice) if len(record.sorts) == 3 else None
        x = self.variable(self.expect("name", advice))
        self.names.bound.add(x.name)
        if record.op not in ("sum", "product"):
            self.names.swept.add(x.name)
        if record.op == "diff":
            for _ in range(self.order()):
                body = node("diff", function(x, body), x)
            return body
        ends = []
        for sorts in record.sorts[1:]:
            self.expect(",", advice)
            ends.append(self.end(sorts))
        if bracket:
            self.close(bracket)
        if self.token.kind == ",":
            raise self.error(f"a {record.name} has one variable; {advice}, one inside another if need be")
        return node(record.op, function(x, body), *ends)

    def order(self) -> int:
        if not self.accept(","):
            return 1
        if self.token.text not in map(str, range(1, HIGHEST_DERIVATIVE + 1)):
            raise self.error(f"write diff(f, x, order), with an order from 1 to {HIGHEST_DERIVATIVE}")
        return int(self.advance().text)

    def end(self, sorts: str) -> Term:
        """A limit of a range, which may be infinite if its sorts allow."""
        for infinity, pattern in ((oo, r"\+?\s*oo\s*[,)]"), (-oo, r"[-−–]\s*oo\s*[,)]")):
            if infinity.sort in sorts and re.match(pattern, self.source.text[self.token.position :]):
                while self.advance().text != "oo":
                    pass
                return infinity
        return self.real()

    def of_sort(self, sort: str, term: Term, start: Token) -> Term:
        if term.sort == sort:
            return term
        if sort == "F":
            raise self.error(
                "this compares nothing; give each part its own ==, <, <=, > or >=, as in a > 0, b > 0", start
            )
        raise self.error("a comparison cannot be used as a number", start)

    def built(self, start: Token, make: Callable[..., Term], *args: object) -> Term:
        return self.placed(start, lambda: self.budget.admit(make(*args)))

    def placed(self, start: Token, make: Callable[..., Made], *args: object) -> Made:
        """What `make` returns. Any fault is said to lie at `start`."""
        try:
            return make(*args)
        except ClaimError as fault:
            raise self.error(str(fault), start) from None

    def advance(self) -> Token:
        passed, self.token = self.token, next(self.upcoming, self.token)
        return passed

    def accept(self, kind: str) -> bool:
        return self.token.kind == kind and bool(self.advance())

    def expect(self, kind: str, advice: str) -> Token:
        if self.token.kind != kind:
            raise self.error(advice)
        return self.advance()

    def close(self, bracket: Token) -> None:
        if self.token.kind == "end":
            raise self.error("this bracket is never closed; add )", bracket)
        if self.token.kind == ",":
            raise self.error("expected ) before this comma")
        if not self.accept(")"):
            self.finish()

    def finish(self) -> None:
        """Explain whatever stands where the text should end."""
        if self.token.kind == ")":
            raise self.error("this bracket closes nothing; remove it, or add (")
        if self.token.kind != "end":
            missing_sign = "an operator is missing here; write * for a product, as in 2*x or (a + b)*(c + d)"
            raise self.error(STRAY_WORDS.get(self.token.text, missing_sign))

    def error(self, advice: str, token: Token | None = None) -> ClaimError:
        return self.source.error((token or self.token).position, advice)
