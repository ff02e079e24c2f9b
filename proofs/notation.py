"""Terms as plain text. Whatever the claim language can say prints in that language, and parses back."""

from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction

from gmpy2 import mpz

from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.terms import Term, as_term, unbind

QUANTIFIER, IMPLICATION, DISJUNCTION, CONJUNCTION, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)

# 1/40 reads best as a fraction, and 1001/1000 as the decimal that was typed.
LEAST_DECIMAL_DENOMINATOR = 1000

# The hints that say how a formula was typed. A number's hint is its numeral. They choose among true spellings only.
REVERSED, CHAINED = "reversed", "chained"
MIRRORED = {"lt": " > ", "le": " >= "}

# Each operator's sign, its precedence, and the least precedence that its left and right operands may show bare.
INFIX = {
    "implies": (" implies ", IMPLICATION, DISJUNCTION, IMPLICATION),
    "or": (" or ", DISJUNCTION, DISJUNCTION, RELATION),
    "and": (" and ", CONJUNCTION, CONJUNCTION, CONJUNCTION),
    "eq": (" == ", RELATION, SUM, SUM),
    "lt": (" < ", RELATION, SUM, SUM),
    "le": (" <= ", RELATION, SUM, SUM),
    "add": (" + ", SUM, SUM, PRODUCT),
    "sub": (" - ", SUM, SUM, PRODUCT),
    "mul": ("*", PRODUCT, PRODUCT, POWER),
    "div": ("/", PRODUCT, PRODUCT, POWER),
    "pow": ("**", POWER, ATOM, POWER),
}
# The papers' letters for functions, in LaTeX. Any other is set by its name.
LETTERS = {"beta_cdf": "F", "beta_ppf": "F^{-1}", "gamma_cdf": "G", "gamma_ppf": "G^{-1}", "gamma": r"\Gamma"}
LETTERS |= {"digamma": r"\psi", "norm_cdf": r"\Phi", "norm_ppf": r"\Phi^{-1}", "norm_pdf": r"\varphi"}
LETTERS |= {"pi": r"\pi", "e": "e", "exp": r"\exp", "log": r"\log", "min": r"\min", "max": r"\max"}
LETTERS |= {"sinh": r"\sinh", "cosh": r"\cosh", "tanh": r"\tanh", "log2": r"\log_2", "lambertw": "W"}
QUANTIFIERS = {"forall": "all", "exists": "some"}
CONSTANTS = {"infinity": "oo", "minus_infinity": "-oo", "true": "true"}


def text(term: Term, least: int = QUANTIFIER) -> str:
    """`term` in words and signs, bracketed if it binds less tightly than `least`."""
    written, precedence = _written(term)
    return written if precedence >= least else f"({written})"


def sentence(formula: Term) -> str:
    """As `text`, but with a chain of implications as one `if`."""
    premises = []
    while formula.op == "implies":
        premise, formula = formula.args
        premises.append(text(premise, CONJUNCTION))
    if formula.op == "and" and not equivalence(formula) and any(part.op == "implies" for part in formula.args):
        written = "; ".join(map(sentence, formula.args))
    else:
        written = text(formula)
    return f"if {' and '.join(premises)}, then {written}" if premises else written


def equivalence(term: Term) -> tuple[Term, ...]:
    """The two sides of a formula that says each implies the other; otherwise nothing."""
    if term.op == "and" and all(arg.op == "implies" for arg in term.args):
        forward, backward = term.args
        if forward.args == backward.args[::-1]:
            return forward.args
    return ()


def opened(term: Term) -> tuple[Term, Term]:
    """The variable that `term` binds, and its body. It shares a name with a free one only in d/dx taken at x."""
    binder = term.args[0]
    x, body = unbind(binder)
    return (x, body) if term.op in ("derivative", "diff") and term.args[1] == x else unbind(binder, term)


def decimal(value: Fraction) -> Term:
    """A number that prints as a decimal, if it is one."""
    length = value.numerator.bit_length() + value.denominator.bit_length()
    return replace(as_term(value), hint=str(Context(length).divide(*value.as_integer_ratio())).lower())


def latex_name(op: str) -> str:
    name = FUNCTIONS[op].name.replace("_", r"\_")
    return LETTERS.get(op) or rf"\operatorname{{{name}}}"


def written_arguments(term: Term) -> tuple[Term, ...]:
    """The arguments of a function, less a last one that has its default."""
    default = FUNCTIONS[term.op].default
    return term.args[:-1] if default is not None and term.args[-1] == as_term(default) else term.args


def _comparisons(formula: Term) -> list[tuple[Term, str, Term]]:
    """The links of a comparison or of a typed chain, each as its sides and sign from left to right. Else nothing."""
    if formula.op == "and" and formula.hint == CHAINED:
        first, last = map(_comparisons, formula.args)
        return first + last if first and last and first[-1][2] == last[0][0] else []
    if formula.op == "not" and formula.args[0].op == "eq":
        return [(formula.args[0].args[0], " != ", formula.args[0].args[1])]
    if formula.op in MIRRORED and formula.hint == REVERSED:
        return [(formula.args[1], MIRRORED[formula.op], formula.args[0])]
    return [(formula.args[0], INFIX[formula.op][0], formula.args[1])] if formula.op in ("eq", "lt", "le") else []


def _number(value: Fraction, numeral: str) -> tuple[str, int]:
    if numeral and Fraction(Decimal(numeral)) == value:
        return numeral, SIGN if numeral.startswith("-") else ATOM
    # mpz prints integers past Python's limit on digits.
    if value.denominator == 1:
        return str(mpz(value.numerator)), SIGN if value < 0 else ATOM
    length = value.numerator.bit_length() + value.denominator.bit_length()
    if value.denominator >= LEAST_DECIMAL_DENOMINATOR and pow(10, length, value.denominator) == 0:
        return decimal(value).hint, SIGN if value < 0 else ATOM
    return f"{mpz(value.numerator)}/{mpz(value.denominator)}", PRODUCT


def _written(term: Term) -> tuple[str, int]:
    if sides := equivalence(term):
        return " if and only if ".join(text(side, DISJUNCTION) for side in sides), QUANTIFIER
    if links := _comparisons(term):
        return text(links[0][0], SUM) + "".join(sign + text(side, SUM) for _, sign, side in links), RELATION
    if term.op in INFIX:
        sign, precedence, left, right = INFIX[term.op]
        return text(term.args[0], left) + sign + text(term.args[1], right), precedence
    if term.args and term.args[0].sort in "MP" and not term.loose:
        return _binding(term)
    match term.op, term.args:
        case "number", _:
            return _number(term.value, term.hint)
        case "variable", _:
            return term.name, ATOM
        case "neg", (operand,):
            return "-" + text(operand, POWER), SIGN
        case "not", (formula,):
            return "not " + text(formula, ATOM), RELATION
        case "integer", (operand,):
            return f"{text(operand, SUM)} is an integer", RELATION
        case (("above" | "below"), (point,)):
            return f"{text(point)} from {term.op}", ATOM
        case (("map" | "predicate"), _) if not term.loose:
            return "{} -> {}".format(*unbind(term)), QUANTIFIER
        case op, args if op in FUNCTIONS and (name := FUNCTIONS[op].name):
            return f"{name}({', '.join(map(text, written_arguments(term)))})" if args else name, ATOM
    return CONSTANTS.get(term.op) or f"{term.op}({', '.join(map(text, term.args))})", ATOM


def _binding(term: Term) -> tuple[str, int]:
    rest = term.args[1:]
    x, body = opened(term)
    match term.op:
        case "sum" | "product" | "integral":
            return f"{FUNCTIONS[term.op].name}({body}, ({x}, {rest[0]}, {rest[1]}))", ATOM
        case "limit":
            return f"Limit({body}, {x}, {rest[0]})", ATOM
        case "diff":
            return f"diff({body}, {x})" if rest[0] == x else f"(diff({body}, {x}) at {x} = {rest[0]})", ATOM
        case "summable":
            return f"Sum({body}, ({x}, {rest[0]}, oo)) converges", RELATION
        case "integrable":
            return f"Integral({body}, ({x}, {rest[0]}, {rest[1]})) converges", RELATION
        case "derivative":
            place = "" if rest[0] == x else f" at {x} = {rest[0]}"
            return f"d/d{x} ({body}){place} == {rest[1]}", RELATION
        case "tends":
            return f"{body} -> {rest[1]} as {x} -> {rest[0]}", IMPLICATION
    return f"for {QUANTIFIERS[term.op]} {x}: {body}", QUANTIFIER


Term.printer = text
