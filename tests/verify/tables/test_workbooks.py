"""What a workbook shows, and what is kept of it."""

import csv
import datetime
import hashlib
import json

import openpyxl
import pytest

from tests.verify.tables.saving import results, save, verdicts, with_edit, workbook, written
from verify import check
from verify.cli.main import main


def test_percent_cells_pass_their_recheck_as_csv(tmp_path):
    rows = [["x", "n", "lower", "upper"], [5, 10, 0.18708603, 0.813], [31, 90, 0.247404285, 0.452039998]]
    output = written(workbook(rows, dict.fromkeys(["C2", "D2", "C3", "D3"], "0.0%")), tmp_path / "out.csv")
    assert "5,10,18.7%,81.3%," in output.read_text()
    assert [result.verdict for result in check(output)] == ["ok", "ok"]


def test_a_formula_saved_uncomputed_as_zero_is_invalid():
    content = with_edit(workbook([["x", "n"], ["=2+3", 10]]), "xl/worksheets/sheet1.xml", "<v></v>", "<v>0</v>")
    assert verdicts(content) == "invalid"
    assert verdicts(with_edit(content, "xl/workbook.xml", 'fullCalcOnLoad="1"', "")) == "filled"


def test_a_merged_level_holds_for_all_its_rows():
    content = workbook([["level", "x", "n"], ["90%", 5, 10], [None, 6, 10], [None, 7, 10]], merged=["A2:A4"])
    assert [result.level for result in results(content)] == ["90%"] * 3


def test_every_sheet_is_checked_and_written(tmp_path):
    book = openpyxl.Workbook()
    for number in range(12):
        for row in (["x", "n", "lower", "upper"], [5, 10, 0.187, 0.831 if number == 7 else 0.813]):
            (book[f"S{number}"] if f"S{number}" in book else book.create_sheet(f"S{number}")).append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert [result.table for result in check(path) if result.verdict != "ok"] == ["S7"]
    for name in ("out.xlsx", "out.csv"):
        again = check(written(path.read_bytes(), tmp_path / name))
        assert [result.verdict for result in again] == ["ok"] * 7 + ["mismatch"] + ["ok"] * 4


def test_a_table_too_wide_for_a_sheet_is_refused(tmp_path, capsys):
    table = save("x,n" + ",c" * 16_380 + "\n5,10" + ",a" * 16_380 + "\n", tmp_path / "wide.csv")
    assert main(["check", str(table), "--output", str(tmp_path / "out.xlsx")]) == 2
    assert ("16,384 columns" in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [table])


def test_csv_numbers_become_numbers_that_show_the_same(tmp_path):
    sheet = openpyxl.load_workbook(written("id,x,n,lower,upper\n007,5,10,18.7%,81.30%\n", tmp_path / "out.xlsx")).active
    kept = [(cell.value, cell.number_format) for cell in sheet[2][:5]]
    assert kept == [("007", "General"), (5, "General"), (10, "General"), (0.187, "0.0%"), (0.813, "0.00%")]


def test_a_date_keeps_its_format_and_a_number_its_last_digit(tmp_path):
    rows = [["month", "x", "n", "other"], [datetime.datetime(2020, 1, 1), 5, 10, 0.5]]
    content = with_edit(workbook(rows, {"A2": "mmm-yy"}), "xl/worksheets/sheet1.xml", ">0.5<", f">{0.1 + 0.2}<")
    sheet = openpyxl.load_workbook(written(content, tmp_path / "out.xlsx")).active
    assert (sheet["A2"].value, sheet["A2"].number_format, sheet["D2"].value) == (rows[1][0], "mmm-yy", 0.1 + 0.2)


def test_a_formatted_empty_cell_far_below_adds_no_lines(tmp_path):
    output = written(workbook([["x", "n"], [5, 10]], {"A20000": "0.00"}), tmp_path / "out.csv")
    assert len(list(csv.reader(output.read_text().splitlines()))) == 2


@pytest.mark.parametrize("option", ["--output", "--html"])
def test_outputs_carry_the_version_the_command_and_the_hash(option, tmp_path, capsys):
    table, path = save("x,n\n5,10\n", tmp_path / "t.csv"), tmp_path / ("a.xlsx" if option == "--output" else "a.html")
    main(["check", str(table), "--level", "90%", option, str(path), "--json"])
    record = json.loads(capsys.readouterr().out)
    assert record["sha256"] == hashlib.sha256(table.read_bytes()).hexdigest()
    assert record["command"].startswith(f"verify check {table} --level 90%")
    text = path.read_text() if option == "--html" else str(list(openpyxl.load_workbook(path)["record"].values))
    assert all(record[key] in text for key in ("version", "command", "sha256"))
