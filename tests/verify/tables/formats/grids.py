"""The grids that the readers give, in a form that is short to write down."""

import io
from dataclasses import replace

from verify.tables.formats.files import read_grids
from verify.tables.formats.grid import Spanned, as_text


def grids(content, name):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return [replace(grid, records=list(grid.records)) for grid in read_grids(file, name) if not grid.is_text]


def rows(grid):
    """Each row's cells between bars, with ~ before one that a merged cell covers."""
    texts = ("|".join("~" * isinstance(cell, Spanned) + as_text(cell) for cell in cells) for _, cells in grid.records)
    return [text for text in texts if text]


def only_rows(content, name):
    (grid,) = grids(content, name)
    return rows(grid)


BARS = "0.350^{+0.137}_{-0.119}"
