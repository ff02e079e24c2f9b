"""The text that LaTeX prints for some tokens."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from verify.tables.formats.latex_macros import Token, Tokens, expanded, source_of
from verify.tables.formats.runs import (
    LOWERED,
    ON_LINE,
    RAISED,
    UNKNOWN,
    Run,
    indentation,
    level_of,
    points,
    shown,
    whitened,
)

_SIGNS = {
    **dict.fromkeys(["{", "}", "$"], ""),
    **dict.fromkeys(["&", "\\\\", "\\par", "\\\n", "\\@endtabular"], " "),
    **dict.fromkeys(["~", "\\ "], "\u00a0"),
    **dict.fromkeys(["\\@picture", "\\@input"], UNKNOWN),
    "\\@percent": "%",
}
# Their one argument is for the table, and is no text.
_LAYOUT = frozenset(["\\@tabular", "\\@columns", "\\@rows", "\\@cell", "\\@note", "\\@caption"])


def text_of(tokens: list[Token]) -> str:
    """A cell of nothing but commands that are defined elsewhere is given their names."""
    text = unicodedata.normalize("NFC", shown(_runs(tokens, ON_LINE)))
    return text or " ".join(token.text[1:] for token in tokens if _is_unknown(token) and token.text[1:].isalpha())


def formula_runs(source: str) -> list[Run]:
    return list(_runs(list(expanded(source)), ON_LINE))


def _runs(source: list[Token], level: int) -> Iterator[Run]:
    tokens, last = Tokens(source), ""
    for token in tokens:
        name = token.text
        if name in _SIGNS:
            yield Run(_SIGNS[name], level)
        elif name == "^" or (name == "_" and (tokens.peek() == "{" or not last[-1:].isalpha())):
            yield from _runs(tokens.argument(), level or (RAISED if name == "^" else LOWERED))
        elif not token.is_command:
            yield Run(name.replace("---", "—").replace("--", "–"), level)
        elif name == "\\@raise":
            # Small type is raised to be a mark. Anything else is only moved into its place in the row.
            rise, body = level_of(points(source_of(tokens.argument()))), tokens.argument()
            yield from _runs(body, level or (rise if last[-1:].isdigit() or last in (")", "]", "\\@percent") else 0))
        elif name == "\\@stack":
            stack = Tokens(tokens.argument())
            yield from _runs(stack.until("\\\\"), level or RAISED)
            yield from _runs(list(stack), level or LOWERED)
        elif name == "\\@colour":  # It holds to the end of its group.
            if source_of(tokens.argument()) == "white":
                yield from whitened(_runs(tokens.until("}"), level), True)
        elif name == "\\@space":
            yield indentation(points(source_of(tokens.argument())))
        elif name in _LAYOUT:
            tokens.argument()
        elif _is_unknown(token):
            yield from _unknown(tokens, last, level)
        else:
            yield Run(_symbol(name) or "", level)
        last = last if name in ("{", "}", "$") else name


def _is_unknown(token: Token) -> bool:
    name = token.text
    is_ours = name in _SIGNS or name.startswith(("\\@", "\\begin{", "\\end{"))
    return token.is_command and not is_ours and _symbol(name) is None


def _unknown(tokens: Tokens, last: str, level: int) -> Iterator[Run]:
    """An undefined command, taken for a change of style unless it might be a sign, a mark or a joiner of numbers."""
    groups = []
    while tokens.peek() == "{":
        groups.append(tokens.argument())
    texts = [source_of(group) for group in groups if group]
    if not texts:
        is_doubtful = bool(re.match(r"\.?[0-9]", tokens.peek()))
    else:
        is_doubtful = any(map(str.isdigit, "".join(texts))) and (len(texts) > 1 or last[-1:].isdigit())
    for group in groups or [[]]:
        yield Run(UNKNOWN if is_doubtful else "", level)
        yield from _runs(group, level)


@cache
def _symbol(command: str) -> str | None:
    if len(command) == 2 and not command[1].isalpha():
        return command[1]
    known = None if command.startswith("\\@") else _symbols().get_macro_spec(command[1:])
    return (
        known.simplify_repl
        if known and isinstance(known.simplify_repl, str) and "%" not in known.simplify_repl
        else None
    )


@cache
def _symbols() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db  # It is slow to import.

    return get_default_latex_context_db()
