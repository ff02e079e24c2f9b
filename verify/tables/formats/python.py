"""Rows that are already in Python: mappings, or a data frame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Number
from typing import Any

from verify.certified.errors import InputError
from verify.certified.levels import Sigma
from verify.tables.formats.grid import Unreadable


def read_rows(rows: Any, headings: list[object]) -> Iterator[Sequence[object]]:
    """The cells of each row. `headings` gains each column as it is first seen."""
    if hasattr(rows, "columns") and hasattr(rows, "to_numpy"):
        headings.extend(rows.columns)
        if len(set(headings)) < len(headings):
            raise InputError("two columns of the data frame have the same name; rename one")
        # Column by column, a float32 keeps the digits that it prints and an integer stays one.
        return (list(map(_cell, cells)) for cells in zip(*(rows[name].to_numpy() for name in headings), strict=True))
    if isinstance(rows, bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            f"rows is a {type(rows).__name__}; give a path, a data frame or mappings, such as [{{'x': 5, 'n': 10}}] "
            "or csv.DictReader(file)"
        )
    return _mapping_rows(rows, headings)


def _mapping_rows(rows: Iterable[object], headings: list[object]) -> Iterator[Sequence[object]]:
    known = set[object]()
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, Mapping):
            fault = f"row {number} is a {type(row).__name__}; give a mapping such as {{'x': 5, 'n': 10}}"
            if number == 1:
                raise InputError(fault)
            yield [Unreadable(None, "", fault)]
        elif any(row.get(None) or ()):  # csv.DictReader puts the cells beyond the header under None.
            yield [Unreadable(None, "", "the row is longer than the header; a cell with the separator needs quotes")]
        else:
            if not known.issuperset(row):
                headings += [key for key in row if key not in known and key is not None]
                known.update(row)
            yield [_cell(row.get(heading)) for heading in headings]


def _cell(value: object) -> object:
    """None for a missing value, and text for whatever could not be sent to a worker."""
    if isinstance(value, str | int | Sigma) or value is None:
        return value
    if isinstance(value, tuple | list):
        return tuple(map(_cell, value))
    text = str(value)
    return None if text.lower() in ("nan", "<na>", "nat") else value if isinstance(value, Number | Decimal) else text
