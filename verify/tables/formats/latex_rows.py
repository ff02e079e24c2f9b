"""The rows of one tabular."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from verify.certified.errors import InputError
from verify.tables.formats.grid import CUT_OFF, Grid, MergedCell, spread
from verify.tables.formats.latex_macros import Token, Tokens, source_of
from verify.tables.formats.latex_text import text_of

Cells = list[list[Token]]

# The most characters of a column specification that are read. No page has room for more columns.
LONGEST_LAYOUT = 300

_NESTING = {"{": 1, "}": -1, "\\@tabular": 1, "\\@endtabular": -1, "\\begin": 1, "\\end": -1}


def read_tabular(tokens: Tokens, *, is_bare: bool = False) -> Grid:
    """Reads on to its end. Bare rows have neither a beginning nor an end."""
    joints = {} if is_bare else _joints(tokens.argument())
    rows: list[tuple[int, list[MergedCell]]] = []
    captions, notes, rules = list[str](), list[str](), list[int]()
    for line, cells in _rows(tokens, is_bare):
        whole = [token for cell in cells for token in cell]
        captions += map(text_of, arguments_of("\\@caption", whole))
        notes += map(text_of, arguments_of("\\@note", whole))
        if any(token.text == "\\@midrule" for token in cells[0]):
            rules.append(len(rows))
        rows.append((line, list(_merged(cells, joints))))
    _join_down([cells for _, cells in rows])
    header_rows = next((at for at in rules if 0 < at < len(rows) - 1), None)
    return Grid(spread(rows), above=tuple(captions), below=tuple(notes), header_rows=header_rows)


def arguments_of(command: str, source: list[Token]) -> list[list[Token]]:
    if not any(token.text == command for token in source):
        return []
    tokens = Tokens(source)
    return [tokens.argument() for token in tokens if token.text == command]


def _rows(tokens: Tokens, is_bare: bool) -> Iterator[tuple[int, Cells]]:
    """A row's line is that on which its first cell ends."""
    cells: Cells = [[]]
    depth = inner_tables = line = 0
    token = Token("")
    for token in tokens:
        if token.text == "\\@endtabular" and not inner_tables:
            break
        if depth > 0 or token.text not in ("&", "\\\\"):
            depth = max(depth + _NESTING.get(token.text.partition("{")[0] or token.text, 0), 0)
            inner_tables += (token.text == "\\@tabular") - (token.text == "\\@endtabular")
            cells[-1].append(token)
        elif token.text == "&":
            line = line or token.line
            cells.append([])
        else:
            yield line or token.line, cells
            cells, line = [[]], 0
    else:
        if not is_bare:
            raise InputError(CUT_OFF)
    if depth and not is_bare:
        raise InputError(f"line {line or token.line} has a brace that is not closed")
    yield line or token.line, cells


def _joints(columns: list[Token]) -> dict[int, list[Token]]:
    """By column, the text that follows each of its cells, as the point does in `r@{.}l`."""
    tokens, joints, count = Tokens(columns), {}, 0
    for _ in range(LONGEST_LAYOUT):
        tokens.optional()
        tokens.optional("{")  # A width, or commands for each cell.
        if not (sign := source_of(tokens.argument())) and not tokens.peek():
            break
        if sign == "*":
            times, repeated = _number(tokens.argument()), tokens.argument()
            tokens.put_back(repeated * min(times, LONGEST_LAYOUT // (len(repeated) + 1)))
        elif sign in ("@", "!") and re.search(r"[.,·–±/()\[\]%-]", text_of(joint := tokens.argument())):
            joints[count - 1] = joint
        count += sign.isalpha()
    return joints


def _number(tokens: list[Token]) -> int:
    found = re.match(r"-?[0-9]{1,6}", source_of(tokens))
    return int(found[0]) if found else 1


def _merged(cells: Cells, joints: dict[int, list[Token]]) -> Iterator[MergedCell]:
    """`rows` is negative for a cell that reaches upwards."""
    waiting, column = cells[::-1], 0
    while waiting:
        cell = waiting.pop()
        spans, heights, keys = (arguments_of(command, cell) for command in ("\\@columns", "\\@rows", "\\@cell"))
        width, height = max(_number(spans[0]), 1) if spans else 1, _number(heights[0]) if heights else 1
        if keys:  # tabularray keeps an empty cell in each column that is covered.
            sizes = dict(re.findall(r"\b([rc]) *= *([1-9][0-9]{0,5})", source_of(keys[0])))
            width, height = int(sizes.get("c", 1)), int(sizes.get("r", 1))
            del waiting[max(len(waiting) - width + 1, 0) :]
        while not spans and (joint := joints.get(column + width - 1)):
            cell = cell + joint
            if not waiting or arguments_of("\\@columns", waiting[-1]) or _stands_apart(joint):
                break
            cell, width = _trimmed(cell[: -len(joint)]) + joint + _trimmed(waiting.pop()), width + 1
        yield MergedCell(text_of(cell), width, height)
        column += width


def _stands_apart(joint: list[Token]) -> bool:
    return text_of(joint).endswith((")", "]", "%"))


def _trimmed(cell: list[Token]) -> list[Token]:
    texts = [token.text for token in cell]
    for places, strip in ((range(len(cell)), str.lstrip), (reversed(range(len(cell))), str.rstrip)):
        for at in places:
            texts[at] = strip(texts[at])
            if texts[at]:
                break
    return [token._replace(text=text) for token, text in zip(cell, texts, strict=True) if text]


def _join_down(rows: list[list[MergedCell]]) -> None:
    """A multirow covers the empty cells that LaTeX keeps below it, or above."""
    starts = [list(accumulate((cell.columns for cell in row), initial=0)) for row in rows]

    def places(index: int, columns: range) -> range:
        """The indices of the row's cells that start in these columns, if all are empty and not yet merged."""
        found = range(*(bisect_left(starts[index][:-1], edge) for edge in (columns.start, columns.stop)))
        return range(0) if any(rows[index][at].text or rows[index][at].joins_above for at in found) else found

    for index, row in enumerate(rows):
        for at, cell in enumerate(row):
            if cell.rows == 1:
                continue
            columns, covered = range(starts[index][at], starts[index][at + 1]), {index: range(at, at + 1)}
            step = 1 if cell.rows > 0 else -1
            for other in range(index + step, max(min(index + cell.rows, len(rows)), -1), step):
                if not (free := places(other, columns)):
                    break
                covered[other] = free
            for order, other in enumerate(sorted(covered)):
                for place in covered[other]:
                    rows[other][place] = MergedCell(cell.text, rows[other][place].columns, joins_above=order > 0)
