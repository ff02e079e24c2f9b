"""The text that a spreadsheet shows for a number."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from operator import eq, ge, gt, le, lt, ne

from verify.certified.errors import InputError
from verify.certified.inputs import shown

_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d{1,20}(?:\.\d{1,20})?)\]")
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].')
_SECTION = re.compile(r'((?:"[^"]*"|[\\_*].|[^;])*+);')
_PLACEHOLDERS = re.compile(r"(?P<whole>[#0?][#0?,]*)?(?:\.(?P<places>[#0?]*))?(?P<exponent>[eE][+-][0#]+)?")
# A spreadsheet keeps 15 digits of a number, and rounds halves away from zero.
_SPREADSHEET_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP)
_EVERY_DIGIT = Context(prec=1000, rounding=ROUND_HALF_UP)


def displayed(value: float, number_format: str) -> str:
    """The digits that a workbook shows for a number. The General format shows all that were stored."""
    number = Decimal(repr(value))
    section = _section_for(number, number_format)
    literals = "".join(text or escaped for text, escaped in _LITERAL.findall(section))
    pattern = _LITERAL.sub("", section)
    if "general" in pattern.lower() or "@" in pattern or not number.is_finite():
        return repr(value).removesuffix(".0") + ("%" if "%" in literals else "")
    bare = pattern.strip(" ()+-%<>")
    if not bare:
        return literals
    parts = _PLACEHOLDERS.fullmatch(bare)
    if parts is None or (parts["whole"] or "").endswith(",") or len(bare) > 100:
        raise InputError(f"the display format {shown(number_format)} is not a decimal; use one such as 0.000")
    number = _SPREADSHEET_DIGITS.create_decimal(number).scaleb(2 * pattern.count("%"), _EVERY_DIGIT)
    relation = re.match(r"\s*[<>≤≥]?", literals + pattern)[0].strip()  # type: ignore[index]  # It always matches.
    return relation + _digits_shown(number, parts) + ("%" if "%" in pattern + literals else "")


def _section_for(number: Decimal, number_format: str) -> str:
    """The part of a format such as `[<0.001]0.0E+00;0.000` that applies."""
    sections: list[str] = _SECTION.findall(number_format + ";")
    if number.is_signed() and sections[1:] and not _CONDITION.search(number_format):
        return sections[1]
    for section in sections:
        condition = _CONDITION.search(section)
        if condition is None or _COMPARISONS[condition[1]](number, Decimal(condition[2])):
            return section
    return "General"


def _digits_shown(number: Decimal, parts: re.Match[str]) -> str:
    places = parts["places"] or ""
    exponent = 0
    if parts["exponent"] and number:
        step = len(parts["whole"] or "0")
        # Rounding may carry into the next power of ten, as from 9.99 to 10.0.
        size = Context(number.adjusted() % step + len(places) + 1, ROUND_HALF_UP).plus(number).adjusted()
        exponent = size - size % step
    rounded = number.scaleb(-exponent, _EVERY_DIGIT).quantize(Decimal(1).scaleb(-len(places)), context=_EVERY_DIGIT)
    whole, _, fraction = f"{rounded:f}".partition(".")
    # Places written as # or ? show only when they are not trailing zeros.
    fraction = fraction.rstrip("0").ljust(places.rfind("0") + 1, "0")
    return whole + (f".{fraction}" if fraction else "") + (f"e{exponent}" if parts["exponent"] else "")
