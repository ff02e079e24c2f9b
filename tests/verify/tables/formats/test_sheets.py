"""xlsx."""

import datetime
import io

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.verify.tables.formats.grids import grids, only_rows
from tests.verify.tables.saving import unzipped, workbook, zipped
from verify.tables.formats.grid import stored
from verify.tables.formats.number_formats import displayed


def test_values_are_those_that_openpyxl_reads():
    row = [1, -2.5, 1e-30, 10**15, None, " a\n b ", True, "#N/A", datetime.datetime(2020, 1, 5, 6), datetime.time(7)]
    content = workbook([row, [], [None, datetime.timedelta(hours=30)]])
    first, _, last = openpyxl.load_workbook(io.BytesIO(content)).active.values
    (grid,) = grids(content, "t.xlsx")
    assert [(line, tuple(map(stored, cells))) for line, cells in grid.records] == [(1, first), (2, ()), (3, last[:2])]


@pytest.mark.parametrize(
    ("font", "text"), [({"vertAlign": "superscript"}, "40^1"), ({"strike": True}, "40"), ({"b": True}, "401")]
)
def test_a_cell_of_rich_text(font, text):
    assert only_rows(workbook([[CellRichText("40", TextBlock(InlineFont(**font), "1"))]]), "t.xlsx") == [text]


def test_strict_ooxml_is_read():
    parts = unzipped(workbook([["x", "upper"], [5, 0.81294]], {"B2": "0.0%"}))
    for old, new in (("spreadsheetml/2006", "spreadsheetml"), ("officeDocument/2006", "officeDocument")):
        old, new = f"schemas.openxmlformats.org/{old}", f"purl.oclc.org/ooxml/{new}"
        parts = {name: text.replace(old, new) for name, text in parts.items()}
    assert only_rows(zipped(parts), "t.xlsx") == ["x|upper", "5|81.3%"]


def test_what_is_hidden_is_read_and_remarked_on():
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("old")):
        for row in range(4):
            sheet.append([row, row])
    book["old"].sheet_state = "hidden"
    book.active.column_dimensions["B"].hidden = True
    for row in (2, 4, 9):
        book.active.row_dimensions[row].hidden = True
    book.save(file := io.BytesIO())
    assert [(len(grid.records), grid.remarks) for grid in grids(file.getvalue(), "t.xlsx")] == [
        (4, ("hidden rows are checked too: 2, 4", "hidden columns are checked too: B")),
        (4, ("the sheet is hidden, and is checked too",)),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [(1.25, '"("0.0";"', "1.3"), (-1.25, '0.0";";-0.00";"', "-1.25"), (1.25, r"0.0\;", "1.3"), (1, ";;;", "")],
)
def test_a_quoted_semicolon_does_not_end_a_section(value, number_format, text):
    assert displayed(value, number_format) == text
