"""Claim text cut into numbers, names and signs."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from gmpy2 import mpz

from proofs.claims.errors import ClaimError, Source
from proofs.claims.limits import LONGEST_TEXT, MOST_DIGITS, TOO_LARGE

DIGITS = r"[0-9]+(?:_[0-9]+)*"
NUMBER = rf"(?:{DIGITS}(?:\.(?:{DIGITS})?)?|\.{DIGITS})(?:[eE][-+]?[0-9]+)?"
SIGN = r"===|=<|=>|<>|->|//|\*\*|[<>=!]=|\S"
KEYWORD = r"(?:rate|scale|shape)\s*=(?![=<>])"
TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<keyword>{KEYWORD})|(?P<name>[^\W\d]\w*)|(?P<sign>{SIGN})")

SIGNS = {"+", "-", "*", "/", "**", "(", ")", ",", "==", "!=", "<", "<=", ">", ">=", "~"}
WORDS = {"and", "or", "not"}
PASTED = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*"}
PASTED |= {"∼": "~"}
# Marks that come with a paste and show as nothing. Others of their class can show as a hyphen, or reorder the text.
INVISIBLE = set("\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff")
RAISED_POINT = re.compile(r"(?<=[0-9])[·⋅](?=[0-9])")
POWER_ADVICE = "write ** for a power, as in x**2"
_SLIPS = {
    "^": POWER_ADVICE,
    "= ===": "write == for an equation, as in x == 1",
    "=<": "write <= for 'at most'",
    "=>": "write >= for 'at least'; what the claim assumes goes in the given conditions",
    "->": "what the claim assumes goes in the given conditions",
    "<>": "write != for 'not equal'",
    "// ÷": "write / to divide",
    "!": "write factorial(n) for n!",
    "%": "write a percentage as a fraction, as in 0.95; there is no remainder operation",
    "& ;": "join conditions with a comma or with 'and'",
    "|": "write abs(x) for an absolute value, 'or' for a choice, and P(A and B)/P(B) for P(A | B)",
    "[ ] { }": "use round brackets; write a range as 0 <= t <= 1",
    ".": "names have no dots: write exp(x), beta_cdf(t, a, b) and so on",
    "' \" `": "leave out the quotation marks",
    "\\ $": "write plain text, not LaTeX, as in sqrt(x)/2",
    "√": "write sqrt(x)",
    "∞": "write oo",
    "∑": "write Sum(term, (k, first, last))",
    "∈": "write a range as 0 <= t <= 1",
}
SLIPS = {sign: advice for signs, advice in _SLIPS.items() for sign in signs.split()}


class Token(NamedTuple):
    kind: str  # "number", "name", "keyword", "end", or the sign or word itself
    text: str
    position: int


def tokens(source: Source) -> Iterator[Token]:
    if len(source.text) > LONGEST_TEXT:
        raise ClaimError(f"{source.role}: too long at {len(source.text)} characters; the limit is {LONGEST_TEXT}")
    if raised := RAISED_POINT.search(source.text):
        raise source.error(raised.start(), "between digits this is a decimal point or a product; write . or *")
    for match in TOKEN.finditer(source.text):
        text, position = PASTED.get(match[0], match[0]), match.start()
        if text in SIGNS or text in WORDS:
            yield Token(text, text, position)
        elif match.lastgroup == "number":
            if re.match("0_?[0-9]", text):
                raise source.error(position, "no number starts with 0 and a digit; write 0.05 or 1000, with no comma")
            yield Token("number", text, position)
        elif match.lastgroup == "keyword":
            yield Token("keyword", text.removesuffix("=").strip(), position)
        elif match.lastgroup == "name" and text.isidentifier() and not any(map(_is_raised, text)):
            yield Token("name", text, position)
        elif match.lastgroup == "name":
            raise source.error(position, f"a name holds only letters, digits and _; {POWER_ADVICE}")
        elif text not in INVISIBLE:
            raise source.error(position, SLIPS.get(text, "this character has no meaning in a claim"))
    yield Token("end", "", len(source.text))


def _is_raised(character: str) -> bool:
    """A superscript letter is meant as a power, though Python would read it as a part of the name."""
    return unicodedata.decomposition(character).startswith("<super>")


def exact_value(text: str) -> Fraction:
    """The number that a decimal numeral says. mpz reads past Python's limit on digits."""
    mantissa, _, exponent = text.replace("_", "").lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    shift = int(mpz(exponent or "0", 10)) - len(decimals)
    if abs(shift) > MOST_DIGITS + LONGEST_TEXT:
        raise ClaimError(TOO_LARGE)
    return int(mpz(whole + decimals, 10)) * Fraction(10) ** shift
