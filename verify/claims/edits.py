"""Small changes to a claim as it was typed, each of which might make it true."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple

from proofs.claims import read
from proofs.claims.errors import Source
from proofs.claims.names import Definition
from proofs.claims.tokens import NUMBER, Token, tokens
from proofs.statement import Statement
from verify.certified.inputs import exact_text
from verify.evaluate.rulings import Point
from verify.search.round_numbers import TEN, decade

# What each comparison may become. Within P(...), a stricter one may be what was meant.
OTHER_SIGNS = {
    "<": ("<=", ">", ">="), "<=": (">=", "<"), ">": (">=", "<", "<="), ">=": ("<=", ">"), "==": ("<=", ">="),
}  # fmt: skip
ORDINALS = ("first", "second", "third", "fourth", "fifth")
FARTHEST = 10  # a constant moves by at most this factor
RANGE_DIGITS, WHOLE_RANGE_DIGITS = 2, 3  # of a new end, unless the old one had more
RANGE_DECADES = 3  # how far a new end is sought, beyond both 1 and the counterexample
# A variable against a number, as the conditions are printed.
END = re.compile(rf"(?P<name>[^\W\d]\w*) (?P<sign>[<>])=? -?(?P<number>{NUMBER})(/\d+)?")
MIRRORED_END = re.compile(rf"-?(?P<number>{NUMBER})(/\d+)? (?P<sign>[<>])=? (?P<name>[^\W\d]\w*)")


@dataclass(frozen=True)
class Draft:
    """A claim in words that read back. `change` says how it differs from the author's."""

    statement: str
    given: tuple[str, ...]
    integers: tuple[str, ...]
    defined: Mapping[str, Definition] = field(default_factory=dict)
    change: str = ""

    def read(self) -> Statement:
        return read(self.statement, self.given, self.integers, self.defined).statement

    @property
    def texts(self) -> tuple[str, ...]:
        return self.statement, *self.given


class Edit(NamedTuple):
    """One change in `steps` sizes, from the smallest, which is step 0."""

    kind: Literal["comparison", "constant", "range"]
    steps: int
    draft: Callable[[int], Draft]


class Place(NamedTuple):
    """A token, in the statement if `text` is 0, and else in that condition."""

    text: int
    token: Token


def edits(draft: Draft, witness: Point) -> Iterator[Edit]:
    """The likeliest slips come first. A constant that is printed to several digits is likelier than a plain 2."""
    places = [Place(index, token) for index, text in enumerate(draft.texts) for token in tokens(Source("", text))]
    own = [place for place in places if not place.text]
    depths = accumulate((place.token.kind == "(") - (place.token.kind == ")") for place in own)
    for _, place in sorted(zip(depths, own, strict=True), key=lambda pair: pair[0]):  # the outermost first
        for sign in OTHER_SIGNS.get(place.token.kind, ()):
            yield Edit("comparison", 1, partial(_only, _replaced(draft, [place], sign)))
    constants: dict[object, list[Place]] = {}
    for place in places:
        if place.token.kind == "number" and not (place.text and _end(draft.texts[place.text])):
            # 1.96 is the same constant wherever it stands, but 2 is not.
            constants.setdefault(place if place.token.text.isdigit() else place.token.text, []).append(place)
    ranked = sorted(constants.values(), key=lambda same: (same[0].token.text.isdigit(), -_units(same[0].token)))
    plain = [same for same in ranked if same[0].token.text.isdigit()]
    for same in ranked[: len(ranked) - len(plain)]:
        yield from _moves(draft, same)
    for name, value in witness.items():
        yield from (_narrowing(draft, name, value, sign) for sign in (1, -1))
    for same in plain:
        if _units(same[0].token) > 1:  # a 0 or a 1 is the formula's shape, as in 1 - p
            yield from _moves(draft, same)


def _only(draft: Draft, _: int) -> Draft:
    return draft


def _units(numeral: Token) -> int:
    """Its size in units of its last digit."""
    return int(Decimal((0, Decimal(numeral.text).as_tuple().digits, 0)))


def _replaced(draft: Draft, places: list[Place], new: str) -> Draft:
    texts, (index, first) = list(draft.texts), places[0]
    alike = [token for token in tokens(Source("", texts[index])) if token.text == first.text]
    rank = alike.index(first)
    which = "" if len(alike) <= len(places) else f"the {ORDINALS[rank]} " if rank < len(ORDINALS) else "a later "
    change = f"with {new} for {which}{first.text}{f' in {texts[index]}' if index else ''}"
    for index, token in reversed(places):
        old = texts[index]
        # A pasted sign is one character, though its token may be two.
        length = len(token.text) if old.startswith(token.text, token.position) else 1
        texts[index] = old[: token.position] + new + old[token.position + length :]
    return replace(draft, statement=texts[0], given=tuple(texts[1:]), change=change)


def _moves(draft: Draft, places: list[Place]) -> Iterator[Edit]:
    numeral = places[0].token
    units, exponent = _units(numeral), int(Decimal(numeral.text).as_tuple().exponent)

    def moved(sign: int, step: int) -> Draft:
        value = Decimal(units + sign * (step + 1)).scaleb(exponent, Context(MAX_PREC))
        new = f"{value:e}".replace("+", "") if "e" in numeral.text.lower() else f"{value:f}"
        return _replaced(draft, places, new)

    yield Edit("constant", units * (FARTHEST - 1), partial(moved, 1))
    yield Edit("constant", units - 1 - units // FARTHEST, partial(moved, -1))


def _end(condition: str) -> tuple[str, int, str] | None:
    """The variable that a condition compares with a number, 1 if from below and -1 if from above, and the numeral."""
    for pattern, sign in (END, ">"), (MIRRORED_END, "<"):
        if match := pattern.fullmatch(condition):
            return match["name"], 1 if match["sign"] == sign else -1, match["number"]
    return None


def _narrowing(draft: Draft, name: str, value: Fraction, sign: int) -> Edit:
    """Leave out the counterexample's `value`, and all below it if `sign` is 1, or else all above."""
    ends = {condition: end for condition in draft.given if (end := _end(condition)) and end[:2] == (name, sign)}
    is_whole = name in draft.integers
    printed = (decade(Fraction(units)) + 1 for *_, text in ends.values() if (units := _units(Token("", text, 0))))
    digits = max([WHOLE_RANGE_DIGITS if is_whole else RANGE_DIGITS, *printed])
    # Round numbers, counted from 0: so many in each decade, from the decade of `least` units.
    each, scale = 9 * 10 ** (digits - 1), decade(value) if value else 0
    least = 0 if is_whole else min(scale, 0) - RANGE_DECADES - digits + 1
    first = each // 9 if is_whole else 1  # a whole variable has every number below the first decade

    def number(index: int) -> Fraction:
        decades, rest = divmod(abs(index) - first, each)
        return (
            Fraction(index) if decades < 0 else (1 if index > 0 else -1) * (each // 9 + rest) * TEN ** (least + decades)
        )

    last = first + each * (max(scale, 0) + RANGE_DECADES - least)
    low, high = -last, last
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if number(middle) > sign * value else (middle + 1, high)

    def narrowed(step: int) -> Draft:
        is_open = step == 0 and not is_whole  # the counterexample may be the only one
        end = value if is_open else sign * number(low + step - (not is_whole))
        condition = f"{name} {'>' if sign > 0 else '<'}{'' if is_open else '='} {exact_text(end)}"
        given = [condition if each in ends else each for each in draft.given]
        return replace(draft, given=tuple(dict.fromkeys([*given, condition])), change=f"for {condition}")

    return Edit("range", last - low, narrowed)
