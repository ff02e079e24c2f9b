"""The tabulars of a LaTeX document, or the bare rows that such a document would input."""

import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from verify.tables.formats.grid import Grid, MergedCell, spread

FORMAT = "LaTeX"

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_OPTION = r"(?:\[[^\]]{0,200}\])?"
_COMMENT = re.compile(r"(\\.)|%.*")
_KINDS = r"tabular[x*y]?|longtable\*?|tabu|longtabu|tblr|supertabular|NiceTabular"
_EDGE = re.compile(rf"\\(begin|end)\{{({_KINDS})\}}")
_FLOAT_EDGE = re.compile(r"\\(?:begin|end)\{(?:sideways)?table\*?\}")
_ARGUMENTS = re.compile(rf"(?:[ \t]*{_OPTION}\s?{_GROUP}){{1,2}}")
_CAPTION = re.compile(rf"\\caption(?:of\{{table\}}|\*)?{_OPTION}({_GROUP})")
_TOKEN = re.compile(
    rf"\\\\\*?(?:\[[-\d. ]+[a-z]{{2}}\])?|\\tabularnewline|\\(?:begin|end)\{{(?:{_KINDS})\}}|\\.|[&{{}}]"
)
_LOOKS = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|addlinespace){_OPTION}|\\(?:hline|hdashline|end(?:first)?head|end(?:last)?foot)"
    rf"|\\(?:c(?:mid)?(?:line|rule)|(?:cell|row|text)?color|[hv]space\*?|[hv]?phantom|label|noalign|cite\w*|ref)"
    rf"{_OPTION}(?:\([lr]+\))?{_GROUP}|\\begin\{{tabular\}}{_OPTION}{_GROUP}|\\end\{{tabular\}}|\\makecell{_OPTION}|\\!"
)
_SPAN = re.compile(rf"\s*\\multi(column|row){_OPTION}\{{(-?\d{{1,6}})\}}(?:{_GROUP}|\*)")
_RAISED = re.compile(r"\\(?:textsuperscript|tnote|footnotemark)")


def blocks(text: str) -> Iterator[Grid | str]:
    text = _COMMENT.sub(lambda found: found[1] or "", text)
    bodies = list(_tabulars(text)) or [(0, len(text))]
    line, counted = 1, 0
    for (_, earlier), (start, end), (later, _) in zip(
        [(0, 0), *bodies], bodies, [*bodies[1:], (len(text), 0)], strict=False
    ):
        # Only what shares the table's float is about it.
        before, after = _FLOAT_EDGE.split(text[earlier:start]), _FLOAT_EDGE.split(text[end:later])
        around = before[-1] + text[start:end] + (after[0] if after[1:] else "")
        notes = re.split(r"\\item|\\\\|\n\n", _CAPTION.sub("", _EDGE.sub("", after[0]))) if after[1:] else []
        line, counted = line + text.count("\n", counted, start), start
        body = _CAPTION.sub(lambda found: "\n" * found[0].count("\n"), text[start:end])
        yield Grid(
            spread(_rows(body, line)),
            above=tuple(map(_plain, _CAPTION.findall(around))),
            below=tuple(filter(None, map(_plain, notes))),
        )


def _tabulars(text: str) -> Iterator[tuple[int, int]]:
    """Where the rows of each outermost tabular begin and end."""
    depth = start = 0
    for edge in _EDGE.finditer(text):
        if edge[1] == "begin":
            if not depth:
                start = found.end() if (found := _ARGUMENTS.match(text, edge.end())) else edge.end()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, edge.start()
    if depth:
        yield start, len(text)


def _rows(body: str, line: int) -> Iterator[tuple[int, list[MergedCell]]]:
    cells: list[str] = []
    depth = start = 0
    for token in _TOKEN.finditer(body + "\\\\"):
        sign = token[0]
        if sign == "{" or sign.startswith("\\begin"):
            depth += 1
        elif sign == "}" or sign.startswith("\\end"):
            depth = max(0, depth - 1)
        elif (not depth or token.end() > len(body)) and sign.startswith(("&", "\\\\", "\\tabularnewline")):
            cells.append(body[start : token.start()])
            start = token.end()
            if sign != "&":
                first, line = line + cells[0].count("\n"), line + sum(cell.count("\n") for cell in cells)
                yield first, list(map(_cell, cells))
                cells = []


def _cell(source: str) -> MergedCell:
    """Beneath a multirow LaTeX still has an empty cell, so only columns are merged."""
    source, width = _LOOKS.sub("", source), 1
    while span := _SPAN.search(source):
        width = max(1, int(span[2])) if span[1] == "column" else width
        source = source[: span.start()] + source[span.end() :]
    return MergedCell(_plain(source), width)


@lru_cache(maxsize=1024)
def _plain(source: str) -> str:
    text = _RAISED.sub("^", _LOOKS.sub("", source)).replace("---", "—").replace("--", "–").replace("~", " ")
    # The parser takes a millisecond a cell, and most hold nothing for it.
    text = re.sub(r"\\(?:text(?:bf|it|tt|sf)|mathbf|emph|num|mbox)\b", "", text)
    simple = re.sub(r"(?<!\\)[{}$]", "", text).replace("\\%", "%")
    try:
        return " ".join((_converter().latex_to_text(text) if "\\" in simple else simple).split())
    except Exception:  # It trips on some macros that it half knows, and one cell must not cost the file.
        return " ".join(re.sub(r"\\[A-Za-z]+", " ", simple).split())


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()  # With no input directory set, it reads no file.
