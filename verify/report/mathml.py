"""Words and mathematics as HTML. The formulas are the LaTeX of `verify prove --latex`, converted to MathML."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from verify.report.latex import GREEK_NAMES, maths
from verify.report.reading import Piece

GREEK = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}") for name in GREEK_NAMES.split()
}
LETTERS = GREEK | {"alpha1": "α₁", "alpha2": "α₂", "lam": "λ", "pi": "π", "oo": "∞"}
CALLS = {"sqrt(": "√(", "gamma(": "Γ(", "digamma(": "ψ(", "beta_cdf(": "F(", "gamma_cdf(": "G("}
CALLS |= {"beta_ppf(": "F⁻¹(", "gamma_ppf(": "G⁻¹("}
OPERATORS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "->": "→", " - ": " − ", "**": "^", "*": "·"}
SYMBOLS = LETTERS | CALLS | OPERATORS
# A call; a letter's name, but not a part of a name such as sharp-beta; or a sign.
SYMBOL = re.compile(
    rf"\b(?:{'|'.join(map(re.escape, CALLS))})|(?<![\w-])(?:{'|'.join(LETTERS)})(?![\w-])"
    rf"|{'|'.join(map(re.escape, OPERATORS))}"
)
# What TeX does unasked and the converter does not: an upright Gamma, a space after a semicolon, a tight minus sign.
RESPELLINGS = {r"\Gamma": r"\mathrm{\Gamma}", "; ": r";\,", "(-": "({-}", r"\allowbreak": ""}
# So much LaTeX fits a phone's line.
UNBROKEN_LENGTH = 30
# What opens a group that must stay in one element; what closes it; where a line may break; and any other command.
TOKEN = re.compile(
    r"(?P<opens>\{|\\(?:left|begin)\b)|(?P<closes>\}|\\(?:right|end)\b)"
    r"|(?P<breaks> (?:[-+=<>]|\\(?:le|ge|ne|cdot|wedge|vee|Rightarrow)) |\\allowbreak)|\\."
)
# An exponent that goes on, as in x^exp(y) or a^b^c, is left as it is.
EXPONENT = re.compile(r"\^(?:\(([^()]*)\)|(\w++(?:\.\d+)?+))(?![(^])")
# A name of several letters, which the converter would set as a product of them.
WORD = re.compile(r"\\(mathit|operatorname)\{((?:[^{}]|\{[^{}]*\})*)\}")
WORD_MARK = "WORD"


def prose(text: str) -> Markup:
    """One of our own sentences, with its Greek letters, signs and exponents typeset. It would garble a user's."""
    plain = str(escape(SYMBOL.sub(lambda match: SYMBOLS[match[0]], text)))
    return Markup(EXPONENT.sub(lambda match: f"<sup>{match[1] or match[2]}</sup>", plain))


def typeset(pieces: Iterable[Piece]) -> Markup:
    return Markup().join(map(_piece, pieces))


def _piece(piece: Piece) -> Markup:
    if isinstance(piece, str):
        return prose(piece)
    return Markup("<wbr>").join(map(_math, _stretches(maths(piece))))


def _stretches(source: str) -> Iterator[str]:
    """A browser breaks no line inside <math>, so a long formula is cut before its outermost signs."""
    start = depth = 0
    cuts = []
    for token in TOKEN.finditer(source):
        depth += {"opens": 1, "closes": -1}.get(token.lastgroup or "", 0)
        if token.lastgroup == "breaks" and not depth:
            cuts.append(token.start())
    # The empty group keeps a leading sign spaced as one between two terms.
    for cut, following in pairwise([*cuts, len(source)]):
        if following - start > UNBROKEN_LENGTH:
            yield ("{}" if start else "") + source[start:cut]
            start = cut
    yield ("{}" if start else "") + source[start:]


@cache
def _math(source: str) -> Markup:
    for old, new in RESPELLINGS.items():
        source = source.replace(old, new)
    words = [(font, word.replace("\\", "")) for font, word in WORD.findall(source)]
    source = WORD.sub(rf"\\text{{{WORD_MARK}}}", source)
    # As a block, a sum has its limits above and below; the new opening tag puts it back in the line.
    element = convert(source, display="block")
    for font, word in words:
        element = element.replace(f"<mtext>{WORD_MARK}</mtext>", f'<mi class="{font}">{escape(word)}</mi>', 1)
    return Markup(f'<math displaystyle="true">{element.partition(">")[2]}')
