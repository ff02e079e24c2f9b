"""What the options and the headings say of the columns that results are computed from."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from verify.certified.errors import InputError
from verify.families.methods.names import leaves_prior_open
from verify.tables.formats.grid import quoted, tidy
from verify.tables.layout.sheet import Row, Sheet, Slot
from verify.tables.layout.words import plain_words, read_words
from verify.tables.settings import Options, check_setting, is_method, read_constant, read_level, setting_text

INPUTS, ENDS = ("x", "n", "exposure"), ("lower", "upper", "interval")
# An option silences the columns that would compete with it.
_RIVALS = {"level": "alpha", "method": "prior", "prior": "method"}
# These headings are as likely to mean something else, so their cells must bear them out.
_COMMON_WORDS = (
    "level",
    "method",
    "family",
    "distribution",
    "side",
    "prior",
    "confidence",
    "conf",
    "alternative",
    "per",
)
_UNLISTED_METHOD = re.compile(r"blaker|sterne|binom_test|beta ?\(|gamma ?\(", re.I)


@dataclass
class Roles:
    named: dict[str, Slot] = field(default_factory=dict)  # The inputs and ends that options name.
    settings: dict[str, int] = field(default_factory=dict)  # The column of the family, the level and so on.
    values: dict[str, str] = field(default_factory=dict)  # A setting's one value for all rows, from an option.
    # For each column that has one of INPUTS for its role, the role, and whether its heading says nothing else.
    inputs: dict[int, tuple[str, bool]] = field(default_factory=dict)


def column_called(option: object, headings: Sequence[str], names: Sequence[str], *, by_number: bool) -> int | None:
    if not isinstance(option, str):
        return None
    for texts, wanted in (
        (headings, option),
        ([tidy(text).casefold() for text in headings], tidy(option).casefold()),
        (names, option),
    ):
        if len(found := [at for at, text in enumerate(texts) if text == wanted]) > 1:
            raise InputError(
                f"{len(found)} columns are headed {quoted(option)}; name one by its number, as in '#{found[0] + 1}'"
            )
        if found:
            return found[0]
    number = re.fullmatch("#?([0-9]{1,5})" if by_number else "#([0-9]{1,5})", option)
    return int(number[1]) - 1 if number and 0 < int(number[1]) <= len(headings) else None


def apply_options(sheet: Sheet, options: Options) -> Roles:
    roles, given = Roles(), options.given
    # A bare 3 is one size for every row, unless the count too is named by its number.
    counts_by_number = str(given.get("x")).isdigit() and isinstance(given.get("x"), str)
    for role, option in given.items():
        by_number = role in ENDS or (role in INPUTS and counts_by_number)
        column = column_called(option, sheet.headings, sheet.names, by_number=by_number)
        try:
            # `--sides upper` is a value, even in a table with a column of that name.
            if column is None or role not in INPUTS + ENDS:
                check_setting(role, option)
                column = None
        except InputError as error:
            if column is None:
                raise InputError(f"{error}, and no column has that heading") from None
        if column is None and role in INPUTS:
            roles.named[role] = Slot(part="option", value=read_constant(option, role))
        elif column is None:
            roles.values[role] = setting_text(option)
        elif role in INPUTS + ENDS:
            roles.named["exposure" if role == "n" and sheet.words[column].role == "exposure" else role] = Slot(
                column=column
            )
        else:
            roles.settings[role] = column
    return roles


def recognise(sheet: Sheet, roles: Roles) -> None:
    """Add what the headings say, where the cells bear it out."""
    given = {*roles.settings, *roles.values}
    settled = given | {_RIVALS[role] for role in given & _RIVALS.keys()}
    taken = {*roles.settings.values(), *(slot.column for slot in roles.named.values()), *sheet.ignored}
    for at, wording in enumerate(sheet.words):
        role = wording.role or ("method" if _names_methods(sheet.rows, at) else "")
        if at in taken:
            continue
        if role in INPUTS or (wording.hint and not role):
            has_shares = any(row.figures[at].number and row.figures[at].estimate for row in sheet.rows)
            is_percent = wording.per == "%" and not has_shares
            if not is_percent:
                roles.inputs[at] = "x" if has_shares and role == "n" else role or wording.hint, bool(role)
        elif role and role not in settled and role not in roles.settings and _holds_setting(sheet, at, role):
            roles.settings[role] = at
    # Medical tables count events under n and patients under N.
    sizes = [at for at, (role, _) in roles.inputs.items() if role != "x"]
    if len(sizes) > 1 and len(sizes) == len(roles.inputs):
        roles.inputs |= {at: ("x", True) for at in sizes if re.fullmatch(r"n[\W\d_]*", sheet.names[at])}
    if "alpha" in roles.settings and "beta" in map(str.casefold, sheet.names):
        raise InputError("'alpha' beside 'beta' could be a prior's shape or the level; give the level with --level")


def _texts(rows: Sequence[Row], column: int) -> list[str]:
    return list({setting_text(row.cells[column]): None for row in rows if not row.figures[column].is_nothing})


def _names_methods(rows: Sequence[Row], column: int) -> bool:
    """Whether a column under any heading lists methods."""
    if not all(row.figures[column].form in ("words", "empty") for row in rows[:20]):
        return False
    texts = _texts(rows, column)
    return 1 < len(texts) < 20 and all(read_words(text).methods and is_method(text) for text in texts)


def _holds_setting(sheet: Sheet, column: int, role: str) -> bool:
    texts = _texts(sheet.rows, column)[:50]
    if plain_words(sheet.names[column]) not in _COMMON_WORDS:
        return True
    valid = 0
    for text in texts:
        with suppress(InputError):
            if role != "method" or not (
                _UNLISTED_METHOD.search(text) or leaves_prior_open(text) or read_words(text).methods
            ):
                check_setting(role, text)
            valid += role != "level" or not isinstance(level := read_level(text), Fraction) or 2 * level > 1
    return 2 * valid >= len(texts) > 0
