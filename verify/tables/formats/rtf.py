"""The tables of an RTF document, as Word, SAS and R write them."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from verify.tables.formats.grid import Grid, MergedCell, spread

FORMAT = "RTF"

# striprtf keeps only text, so the words that lay out a table are first turned into text, from a private range.
_OPEN, _CLOSE = "\ue000", "\ue001"
_LAYOUT = re.compile(r"\\\\|\\(trowd|cellx-?\d+|clmrg|cell|row|super)(?![a-z]) ?")
_MARK = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
# Edges closer than this, in twentieths of a point, are one edge.
_SAME_EDGE = 60

RtfRow = list[tuple[str, int]]  # Each cell's text and right edge.


def blocks(text: str) -> Iterator[Grid | str]:
    marked = _LAYOUT.sub(
        lambda found: "^" if found[1] == "super" else f"{_OPEN}{found[1]}{_CLOSE}" if found[1] else found[0], text
    )
    for is_text, parts in groupby(_parts(rtf_to_text(marked, errors="replace")), lambda part: isinstance(part, str)):  # type: ignore[no-untyped-call]
        if is_text:
            yield from map(str, parts)
        else:
            yield _grid([row for row in parts if isinstance(row, list)])


def _parts(text: str) -> Iterator[RtfRow | str]:
    pieces = _MARK.split(text)
    edges: list[tuple[int, bool]] = []
    cells: list[str] = []
    pending, is_merged = "", False
    for words, mark in zip(pieces[::2], [*pieces[1::2], "end"], strict=True):
        pending += words
        if mark in ("trowd", "end"):
            edges = []
            if not cells:
                yield from filter(str.strip, pending.split("\n"))
                pending = ""
        elif mark == "clmrg":
            is_merged = True
        elif mark.startswith("cellx"):
            edges.append((int(mark[5:]), is_merged))
            is_merged = False
        elif mark == "cell":
            cells.append(" ".join(pending.split()))
            pending = ""
        else:
            row: RtfRow = []
            for cell, (edge, joins) in zip(cells, edges + [(0, False)] * len(cells), strict=False):
                row.append((row.pop()[0] if joins and row else cell, edge))
            yield row
            cells, pending = [], ""


def _grid(rows: list[RtfRow]) -> Grid:
    """A cell spans the columns, of the fullest rows, whose right edges it covers."""
    layouts = Counter(tuple(edge for _, edge in row) for row in rows)
    columns = max(layouts, key=lambda layout: (len(layout), layouts[layout]))

    def merged(row: RtfRow) -> list[MergedCell]:
        ends = [bisect(columns, edge + _SAME_EDGE) for _, edge in row] if len(row) < len(columns) else range(len(row))
        return [
            MergedCell(text, max(1, end - start)) for (text, _), start, end in zip(row, [0, *ends], ends, strict=False)
        ]

    return Grid(spread(enumerate(map(merged, rows), start=1)))
