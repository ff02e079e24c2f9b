"""The tables of a Markdown document: with bars, in HTML, or aligned with spaces as a program printed them."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from verify.tables.formats import aligned, markup
from verify.tables.formats.grid import Grid, Record

FORMAT = "Markdown"

_HTML_TABLE = re.compile(r"<table\b.*?(?:</table>|\Z)", re.I | re.S)
_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*\|)[ |:]*-[-|: ]*")
_MARKED = re.compile(r"[*_`<\[&\\$~]")
_TAGS = {"<sup>": "^", "</sup>": " ", "<br>": " ", "<br/>": " ", "<br />": " "}
_PARSER = MarkdownIt("commonmark")


def blocks(text: str) -> Iterator[Grid | str]:
    start, line = 0, 1
    for table in _HTML_TABLE.finditer(text):
        yield from _without_html(text[start : table.start()], line)
        yield from markup.blocks(table[0])
        start, line = table.end(), line + text.count("\n", start, table.end())
    yield from _without_html(text[start:], line)


def _without_html(text: str, first: int) -> Iterator[Grid | str]:
    """A table is found by its rule, wherever it stands: a renderer would pass over one in a code block, and drop
    the cells of a row that is longer than its header."""
    lines = text.split("\n")
    done = 0
    for rule, line in enumerate(lines):
        if rule > done and "|" in lines[rule - 1] and _RULE.fullmatch(line.strip()):
            end = next((at for at in range(rule, len(lines)) if "|" not in lines[at]), len(lines))
            yield from aligned.blocks("\n".join(lines[done : rule - 1]), first + done)
            yield Grid([Record(first + at, _cells(lines[at])) for at in range(rule - 1, end) if at != rule])
            done = end
    yield from aligned.blocks("\n".join(lines[done:]), first + done)


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
    return [_plain(cell.strip()) if _MARKED.search(cell) else cell.strip() for cell in cells]


def _plain(cell: str) -> str:
    tokens = [token for inline in _PARSER.parseInline(cell) for token in inline.children or ()]
    return "".join(map(_shown, tokens)).replace("$", "").replace("\\%", "%").strip()


def _shown(token: Token) -> str:
    return _TAGS.get(token.content.lower(), "") if token.type == "html_inline" else token.content
