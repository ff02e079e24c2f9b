import io
import json
import sys
from pathlib import Path

import pytest

from verify import Undecided
from verify.cli.main import main
from verify.tables.checking import judging

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "table.csv"
RIGHT = "site,x,n,lower,upper\nA,5,10,0.187,0.813\n"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(RIGHT)
    return path


def test_json_gives_each_row(capsys):
    assert main(["check", str(EXAMPLE), "--json", "--digits", "5"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["counts"] == {"ok": 5, "mismatch": 3, "filled": 1, "invalid": 1, "undecided": 0, "unchecked": 0}
    elm = report["rows"][3]
    assert (elm["row"], elm["line"], elm["verdict"], elm["other"]) == (4, 7, "mismatch", {"Site": "Elm"})
    assert (elm["high"]["printed"], elm["high"]["value"], elm["high"]["correction"]) == ("42.5%", "45.204", "45.2%")
    assert "transposed" in elm["diagnosis"]
    assert report["rows"][5]["methods"] == ["wilson"]


def test_text_lists_findings_and_assumptions(capsys):
    main(["check", str(EXAMPLE)])
    text = capsys.readouterr().out
    assert "line 12 (Rowan): invalid: x is 27 but n is 22" in text
    assert "clopper-pearson (inferred" in " ".join(text.split())
    assert "Read as:" in text
    assert "Alder" not in text
    main(["check", str(EXAMPLE), "--all"])
    assert "line 4 (Alder): ok" in capsys.readouterr().out


def test_the_gravest_finding_comes_first_and_shows_its_arithmetic(table, capsys):
    table.write_text(
        "Study,Treated,Control,RR (95% CI)\n"
        "Rounded,12/100,24/98,0.49 (0.25-0.92)\n"
        "Wrong,8/60,15/62,0.55 (0.25-1.90)\n"
        "Right,52/400,70/410,0.76 (0.55-1.06)\n"
        "Decisive,30/250,41/240,0.70 (0.45-0.90)\n"
        "Also right,26/84,8/86,3.33 (1.60-6.93)\n"
    )
    assert main(["check", str(table)]) == 1
    text = capsys.readouterr().out
    assert text.index("(Decisive)") < text.index("holds 1") < text.index("(Wrong)") < text.index("(Rounded)")
    assert "it is printed 0.70 (0.45 to 0.90) and should be 0.70 (0.45 to 1.09)" in text


def test_an_article_with_nothing_to_check_is_told_so(table, capsys):
    table.write_text("Table 1\nDrug,Dose\nA,5\n\nTable 2\nSite,Year\nB,12\n")
    assert main(["check", str(table)]) == 2
    assert "nothing to check" in capsys.readouterr().err


def test_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RIGHT.encode())))
    assert main(["check", "-"]) == 0
    assert "standard input: 1 result: 1 ok" in capsys.readouterr().out


def test_the_difference_of_a_printed_double_is_reported(table, capsys):
    table.write_text("x,n,lower\n1,1,0.025000000000001\n")
    assert main(["check", str(table)]) == 0
    assert "4.0e-14" in capsys.readouterr().out


def test_an_undecided_row_exits_3(table, monkeypatch):
    def give_up(*arguments, **named):
        raise Undecided("too close")

    monkeypatch.setattr(judging, "sides_of", give_up)
    assert main(["check", str(table)]) == 3


def test_a_cell_cannot_drive_the_terminal(table, capsys):
    table.write_text("site,x,n\n\x1b[2Jgone,5,10\n")
    main(["check", str(table)])
    assert r"(\x1b[2Jgone)" in capsys.readouterr().out


@pytest.mark.parametrize("option", ["--output", "--html"])
def test_the_input_is_never_overwritten(table, option, capsys):
    alias = table.with_name("alias.csv")
    alias.hardlink_to(table)
    for path in (table, alias):
        assert main(["check", str(table), option, str(path)]) == 2
        assert "which is the input" in capsys.readouterr().err
    assert table.read_text() == RIGHT


def test_a_failed_write_leaves_the_old_output_and_nothing_else(table, tmp_path, capsys):
    table.write_text(RIGHT + "B" * 40_000 + ",5,10,,\n")
    output = tmp_path / "out.xlsx"
    output.write_text("old")
    assert main(["check", str(table), "--output", str(output), "--force"]) == 2
    assert "too long for xlsx" in capsys.readouterr().err
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("old", [output, table])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--output", "out.pdf"], ".xlsx"),
        (["--output", "no/such/folder/out.csv"], "cannot write"),
        (["--output", "a.csv", "--html", "a.csv"], "its own file"),
        (["--encoding", "klingon"], "cp1252"),
        (["--decimal", "dot"], "point or comma"),
        (["--sheet", "data"], "not a workbook"),
        (["--x", "hits"], "no column has that heading"),
        (["--method", "magic"], "wilson"),
        (["--per", "0"], "per must be positive"),
    ],
)
def test_bad_options_get_one_line(table, arguments, words, capsys, monkeypatch):
    monkeypatch.chdir(table.parent)
    assert main(["check", str(table), *arguments]) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n"), words in output.err) == ("", 1, True)
