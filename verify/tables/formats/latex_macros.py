"""LaTeX as tokens, with its macros replaced and without what it would not print. No other file is ever read."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.tables.formats.latex_commands import COMMANDS

# Only a macro that uses itself goes deeper, and it is then left as it stands.
DEEPEST_MACRO = 20
# Macros may add so many tokens for each character of the file, and so many more.
TOKENS_PER_CHARACTER, SPARE_TOKENS = 20, 100_000

_LENGTH = r" *[-+]?[0-9.]+ *[a-z]{2}"
_TOKEN = re.compile(
    rf"(?P<unseen>%[^\n]*(?:\n[ \t]*(?!\n))?|\\(?:m?kern|[hv]skip){_LENGTH}|\\vrule(?: *[a-z]{{5,6}}{_LENGTH})*"
    r"|\\begin\{(?P<raw>comment|[vV]erbatim\*?|lstlisting|minted)\}.*?(?:\\end\{(?P=raw)\}|\Z))"
    rf"|(?P<row>\\\\\*?(?: *\[(?:{_LENGTH}|[-0-9.]*\\[a-z]+) *\])?)|(?P<paragraph>\n[ \t]*\n)"
    r"|\\verb\*?(?P<bar>[^A-Za-z\s*])(?P<verbatim>[^\n]{1,500}?)(?P=bar)"
    r"|(?P<plain>\\(?:begin|end)\{[^{}\s]+\}|#[1-9]|[^\\%{}&$^_~\[\]()*#\n]+)"
    r"|(?P<word>\\[A-Za-z@]+)[ \t]*(?:\n(?!\s*\n)[ \t]*)?"
    r"|\\?.",
    re.S,
)
_CLOSING = {"{": "}", "[": "]", "(": ")"}
_DEFINING = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|DeclareRobustCommand|[gex]?def|let)")
_COMPUTING = re.compile(r"\\(?:@|if|[gex]?def$|pgf|fpeval|FP|csname|expandafter|numexpr|tikz|begin\{tikz).*")


class Token(NamedTuple):
    text: str
    line: int = 0
    depth: int = 0  # How many macros, one within another, it came from.

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"


class _Macro(NamedTuple):
    signature: str
    body: list[Token]
    default: tuple[Token, ...] = ()  # Of its optional argument, `o`.


class Tokens(Iterator[Token]):
    """Tokens from which a command can take its arguments."""

    def __init__(self, source: Iterable[Token]) -> None:
        self._source = iter(source)
        self._waiting: list[Token] = []

    def __next__(self) -> Token:
        return self._waiting.pop() if self._waiting else next(self._source)

    def put_back(self, tokens: list[Token]) -> None:
        self._waiting += reversed(tokens)

    def peek(self) -> str:
        token = next(self, None)
        self.put_back([token] if token else [])
        return token.text if token else ""

    def takes(self, sign: str) -> bool:
        """Whether the sign comes next, after any spaces. If so, it is consumed."""
        passed = []
        for token in self:
            if token.text == sign:
                return True
            passed.append(token)
            if not token.text.isspace():
                break
        self.put_back(passed)
        return False

    def until(self, sign: str) -> list[Token]:
        """All before the next such sign that is outside any braces. The sign is consumed."""
        tokens, depth = [], 0
        for token in self:
            if token.text == sign and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens

    def optional(self, opening: str = "[") -> list[Token] | None:
        return self.until(_CLOSING[opening]) if self.takes(opening) else None

    def argument(self) -> list[Token]:
        """A group, a command or one character."""
        for token in self:
            if token.text == "{":
                return self.until("}")
            if token.is_command or token.text[0] == "#":
                return [token]
            if text := token.text.lstrip():
                self.put_back([token._replace(text=text[1:])] if text[1:] else [])
                return [token._replace(text=text[0])]
        return []


def source_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def _tokenised(source: str) -> Iterator[Token]:
    line = 1
    for found in _TOKEN.finditer(source):
        kind = found.lastgroup
        if kind == "verbatim":
            yield Token(" " + found[kind], line)  # The space keeps it from being a command or a sign.
        elif kind != "unseen":
            yield Token("\\\\" if kind == "row" else "\\par" if kind == "paragraph" else found[kind or 0], line)
        line += found[0].count("\n")


@cache
def _known_macros() -> dict[str, _Macro]:
    return {
        f"\\{name}": _Macro(signature, list(_tokenised(body)))
        for names, signature, body in COMMANDS
        for name in names.split()
    }


def expanded(source: str) -> Iterator[Token]:
    return _Expander(source).tokens()


class _Expander:
    def __init__(self, source: str) -> None:
        self.rest = Tokens(_tokenised(source))
        self.macros = dict(_known_macros())
        self.allowance = TOKENS_PER_CHARACTER * len(source) + SPARE_TOKENS
        # Either branch of \ifmmode shows the same. Of any other test that is not here, both branches are read.
        self.truths = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True}
        self.open_tests: list[bool | None] = []

    def tokens(self) -> Iterator[Token]:
        for token in self.rest:
            name = token.text
            if name[0] != "\\":
                yield token
            elif name in self.macros and token.depth < DEEPEST_MACRO:
                self._replace(token, self.macros[name])
            elif name == "\\end{document}":
                return
            elif _DEFINING.fullmatch(name):
                self._define(name)
            elif not self._branches(name):
                yield token

    def _replace(self, use: Token, macro: _Macro) -> None:
        arguments: list[list[Token]] = []
        for kind in macro.signature:
            if kind == "m":
                arguments.append(self.rest.argument())
            elif kind == "o":
                given = self.rest.optional()
                arguments.append(list(macro.default) if given is None else given)
            elif kind == "*":
                self.rest.takes("*")
            elif kind == "u":
                self._parameters()
            else:
                self.rest.optional(kind)
        by_name = {f"#{number}": tokens for number, tokens in enumerate(arguments, start=1)}
        body: list[Token] = []
        for token in macro.body:
            tokens = by_name.get(token.text, [Token(token.text, use.line, use.depth + 1)])
            self.allowance -= len(tokens) + 1
            if self.allowance < 0:
                raise InputError(f"line {use.line}: the file's macros grow too long; write the table without them")
            body += tokens
        self.rest.put_back(body)

    def _parameters(self) -> str:
        """What stands before the next brace."""
        text = source_of(self.rest.until("{"))
        self.rest.put_back([Token("{")])
        return text

    def _define(self, command: str) -> None:
        self.rest.takes("*")
        name, default = source_of(self.rest.argument()), None
        if command == "\\let":
            self.rest.takes("=")
            self._copy(name, self.rest.argument())
            return
        if command.endswith("def"):
            parameters = self._parameters()
            count = parameters.count("#") if re.fullmatch(r"(?:#[1-9])*", parameters) else None
        else:
            number = source_of(self.rest.optional() or [Token("0")])
            count, default = int(number) if re.fullmatch("[0-9]", number) else None, self.rest.optional()
        bodies = {name: self.rest.argument()}
        if command.endswith("environment"):
            bodies = {f"\\begin{{{name}}}": bodies[name], f"\\end{{{name}}}": self.rest.argument()}
        for defined, body in bodies.items():
            # A package's command that is renewed still means the same.
            is_kept = defined in (
                self.macros if "provide" in command else _known_macros() if "renew" in command else ()
            )
            is_plain = not any(map(self._computes, body)) or any(token.text == "&" for token in body)
            # A macro that computes stays unknown, unless rows would be lost with it.
            if count is not None and is_plain and not is_kept:
                signature = "m" * count if default is None else "o" + "m" * (count - 1)
                self.macros[defined] = _Macro("" if "\\end{" in defined else signature, body, tuple(default or ()))

    def _computes(self, token: Token) -> bool:
        return bool(_COMPUTING.fullmatch(token.text)) and token.text not in (*self.truths, "\\iff")

    def _is_test(self, name: str) -> bool:
        """Whether a `fi` will end it. Commands such as `ifthenelse` take their branches in braces instead."""
        return name in self.truths or (name.startswith("\\if") and name != "\\iff" and self.rest.peek() != "{")

    def _copy(self, name: str, original: list[Token]) -> None:
        source = source_of(original)
        if source in self.truths:
            self.truths[name] = self.truths[source]
        else:
            self.macros[name] = self.macros.get(source, _Macro("", original))

    def _branches(self, name: str) -> bool:
        """Whether the command is part of a conditional. If it is, it is obeyed."""
        switch = re.fullmatch(r"\\(\w+)(true|false)", name)
        if name == "\\newif":
            self.truths[source_of(self.rest.argument())] = False
        elif self._is_test(name):
            self.open_tests.append(self.truths.get(name))
            if self.open_tests[-1] is False:
                self._skip("\\else")
        elif switch and f"\\if{switch[1]}" in self.truths:
            self.truths[f"\\if{switch[1]}"] = switch[2] == "true"
        elif name == "\\else" and self.open_tests[-1:] == [True]:
            self._skip("\\fi")
        elif name == "\\fi":
            del self.open_tests[-1:]
        else:
            return name == "\\else"
        return True

    def _skip(self, last: str) -> None:
        """To the end of the branch that is not taken."""
        depth = 0
        for token in self.rest:
            if not depth and token.text in (last, "\\fi"):
                if token.text == "\\fi":
                    self.rest.put_back([token])
                return
            if token.text == "\\newif":
                self.rest.argument()
            depth += self._is_test(token.text) - (token.text == "\\fi")
        raise InputError("a conditional such as \\iffalse has no \\fi, so the rest of the file would not be printed")
