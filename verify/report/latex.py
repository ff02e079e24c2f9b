"""Terms and words as LaTeX, in the order in which the theorem states them. It needs only amsmath."""

import re
from collections.abc import Iterable

from gmpy2 import mpz

from proofs.claims.names import gist
from proofs.integral import Integral
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.terms import Term
from proofs.notation import latex_name, opened
from verify.report.reading import Chain, Piece

SUM, PRODUCT, POWER, ATOM = range(4)

APPLIED = "applied"  # the hint of a term that stands for an unknown function at a point
GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
GREEK = {name: f"\\{name}" for name in ("alpha", "beta", "theta", "mu", "epsilon")} | {"lam": r"\lambda"}
LETTERS = GREEK | {"xbar": r"\bar{x}"}
SIGNS = {"=": "=", "==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
BRACKETS = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
CONNECTIVES = {"and": r"\wedge", "or": r"\vee", "implies": r"\Rightarrow", "eq": "=", "lt": "<", "le": r"\le"}
BIG_SIGNS = {"sum": r"\sum", "summable": r"\sum", "product": r"\prod"}
CONSTANTS = {"infinity": r"\infty", "minus_infinity": r"-\infty", "true": r"\top"}

IN_WORDS = {
    **{sign: rf"\({written}\)" for sign, written in SIGNS.items()},
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\(|\)",
    " - ": r" \(-\) ",
    "**": r"\textasciicircum{}",
    "->": r"\(\to\)",
}
SPECIAL = re.compile("|".join(map(re.escape, sorted(IN_WORDS, key=len, reverse=True))))
# A variable's name in a sentence, such as theta or c1, but not a part of a name such as beta-range.
NAMED_LETTER = re.compile(rf"(?<![\w-])(?:(?:{'|'.join(LETTERS)})\d?|[a-z]\d)(?![\w\\-])")


def escaped(text: str) -> str:
    """Plain text, with nothing left in it for TeX to run."""
    return SPECIAL.sub(lambda match: IN_WORDS[match[0]], text)


def words(text: str) -> str:
    """A sentence, with the Greek and numbered letters in it typeset."""
    return NAMED_LETTER.sub(lambda match: rf"\({_letter(match[0])}\)", escaped(text))


def typeset(pieces: Iterable[Piece]) -> str:
    """Words and inline mathematics, which TeX may break across lines."""
    return "".join(words(piece) if isinstance(piece, str) else rf"$\displaystyle {maths(piece)}$" for piece in pieces)


def maths(piece: Term | Chain | Integral) -> str:
    if isinstance(piece, Chain):
        rest = (f" {SIGNS[sign]} {latex(side)}" for sign, side in zip(piece.signs, piece.sides[1:], strict=True))
        return latex(piece.sides[0]) + "".join(rest)
    if isinstance(piece, Integral):
        sign = rf"\int_{{{latex(piece.low)}}}^{{{latex(piece.high)}}}"
        return rf"{sign} {latex(piece.integrand, PRODUCT)} \, d{latex(piece.x)} = {latex(piece.value)}"
    return latex(piece)


def latex(term: Term, least: int = SUM) -> str:
    """A number, a derivative, a limit or a convergent series, bracketed if it binds less tightly than `least`."""
    written, precedence = _written(term)
    return written if precedence >= least else _bracketed(written)


def _bracketed(written: str) -> str:
    # TeX cannot break a line between \left and \right, so they are kept for what is tall.
    return rf"\left({written}\right)" if re.search(r"\\(frac|sum|prod|int|binom)", written) else f"({written})"


def _small(term: Term) -> str:
    """An exponent or a limit, where a plain fraction reads better on one line."""
    return str(term) if term.op == "number" and "e" not in str(term).lower() and "_" not in str(term) else latex(term)


def _letter(name: str) -> str:
    if applied := re.fullmatch(r"(\w+)('?)\((-?)(.+)\)", name):  # a function that a proof has named, such as g'(x)
        return f"{_letter(applied[1])}{applied[2]}({applied[3]}{_letter(applied[4])})"
    stem = name.rstrip("_")
    base = stem.rstrip("0123456789")
    index, primes = stem[len(base) :], "'" * (len(name) - len(stem))
    base = base.removesuffix("_") or base  # p_0 is set as p0 is
    spelled = base if base.isascii() else gist(base)  # pdflatex knows no Greek in a formula
    plain = escaped(spelled.encode("ascii", "namereplace").decode())
    letter = LETTERS.get(base) or (rf"\{spelled}" if spelled in GREEK_NAMES.split() else None)
    letter = letter or (plain if len(plain) == 1 else rf"\mathit{{{plain}}}")
    written = f"{letter}_{{{index}}}" if index else letter
    return f"{{{written}{primes}}}" if primes else written


def _written(term: Term) -> tuple[str, int]:
    if term.hint == APPLIED and len(term.args) == 2:
        return latex(term.args[0].args[0]) + _bracketed(latex(term.args[1])), ATOM
    if term.args and term.args[0].sort == "M":
        return _binding(term), SUM
    match term.op, term.args:
        case "number", _:
            return _number(term)
        case "variable", _:
            return _letter(term.name), ATOM
        case "observation", (index,):
            return f"x_{{{latex(index)}}}", ATOM
        case (("add" | "sub"), (left, right)):
            return f"{_summand(left, SUM)} {'+' if term.op == 'add' else '-'} {_summand(right, PRODUCT)}", SUM
        case "neg", (operand,):
            return f"-{latex(operand, PRODUCT)}", SUM
        case "mul", (left, right):
            return _product(latex(left, PRODUCT), latex(right, PRODUCT)), PRODUCT
        case "div", (top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", PRODUCT
        case "pow", (base, exponent):
            return f"{latex(base, ATOM)}^{{{_small(exponent)}}}", POWER
        case "sqrt", (operand,):
            return rf"\sqrt{{{latex(operand)}}}", POWER
        case "factorial", (operand,):
            return f"{latex(operand, ATOM)}!", POWER
        case "binomial", (top, bottom):
            return rf"\binom{{{latex(top)}}}{{{latex(bottom)}}}", ATOM
        case op, (operand,) if op in BRACKETS:
            return rf"\left{BRACKETS[op][0]} {latex(operand)} \right{BRACKETS[op][1]}", ATOM
        case "polygamma", (order, x):
            return rf"\psi^{{({latex(order)})}}{_bracketed(latex(x))}", ATOM
        case "indicator", (condition,):
            return rf"\mathbf{{1}}\left[{latex(condition)}\right]", ATOM
        case "where", (condition, first, second):
            rows = rf"{latex(first)} & {latex(condition)} \\ {latex(second)} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}", ATOM
        case op, (left, right) if op in CONNECTIVES:
            sides = (latex(side, ATOM if side.op in ("and", "or", "implies") else SUM) for side in (left, right))
            return f" {CONNECTIVES[op]} ".join(sides), SUM
        case "not", (formula,):
            return rf"\neg {latex(formula, ATOM)}", SUM
        case "integer", (operand,):
            return rf"{latex(operand)} \text{{ whole}}", SUM
        case op, () if op in FUNCTIONS:
            return latex_name(op), ATOM
        case op, (point, *parameters) if op in FUNCTIONS:
            separator = ", " if op in ("min", "max", "kl", "xlogy") else "; "
            arguments = separator.join(filter(None, [latex(point), ", ".join(map(latex, parameters))]))
            return latex_name(op) + _bracketed(arguments), ATOM
    return CONSTANTS[term.op], ATOM


def _summand(term: Term, least: int) -> str:
    """A sum sign reaches to the next plus or minus, so there it needs no brackets."""
    return latex(term, SUM if term.op == "sum" else least)


def _number(term: Term) -> tuple[str, int]:
    if term.hint and "e" not in (typed := str(term).lower().replace("_", "")) and "/" not in typed:
        return typed, SUM if term.value < 0 else ATOM
    top, bottom = abs(term.value).as_integer_ratio()
    size, precedence = (str(mpz(top)), ATOM) if bottom == 1 else (rf"\tfrac{{{mpz(top)}}}{{{mpz(bottom)}}}", PRODUCT)
    return (f"-{size}", SUM) if term.value < 0 else (size, precedence)


def _product(left: str, right: str) -> str:
    """A dot keeps 2 times 3 from reading as 23, and 2 times a half as two and a half."""
    numeral = right[0].isdigit() or right.startswith(r"\tfrac") or (left[-1].isdigit() and right.startswith(r"\frac"))
    return rf"{left} \cdot {right}" if numeral else rf"{left}\,\allowbreak {right}"


def _binding(term: Term) -> str:
    rest = term.args[1:]
    x, body = opened(term)
    letter, operand = latex(x), latex(body, PRODUCT)
    if term.op in ("derivative", "diff"):
        slope = rf"\frac{{d}}{{d{letter}}} {latex(body, POWER)}"
        there = slope if rest[0] == x else rf"\left.{slope}\right|_{{{letter} = {_small(rest[0])}}}"
        return there if term.op == "diff" else f"{there} = {latex(rest[1])}"
    if term.op == "limit":
        return rf"\lim_{{{letter} \to {latex(rest[0])}}} {operand}"
    if term.op == "tends":
        approach, value = rest
        side = "+" if approach.op == "above" else "-"
        place = f"{latex(approach.args[0], ATOM)}^{side}" if approach.args else latex(approach)
        return rf"\lim_{{{letter} \to {place}}} {operand} = {latex(value)}"
    if term.op in ("integral", "integrable"):
        whole = rf"\int_{{{latex(rest[0])}}}^{{{latex(rest[1])}}} {operand} \, d{letter}"
    else:
        last = latex(rest[1]) if rest[1:] else CONSTANTS["infinity"]
        whole = rf"{BIG_SIGNS[term.op]}_{{{letter} = {latex(rest[0])}}}^{{{last}}} {operand}"
    return whole if term.sort == "R" else rf"{whole} \text{{ converges}}"
