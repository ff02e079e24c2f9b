import json

import pytest

from verify.cli.main import main
from verify.workers.crew import Crew


def test_a_misprint_is_a_finding_and_not_a_failure(capsys):
    assert main(["audit", "n12"]) == 0
    text = capsys.readouterr().out
    assert text.index("0.798 should be 0.789") < text.index("True value: 0.789055361760703")


def test_json(capsys):
    assert (
        main(["audit", "n12-x6-upper", "appendix-split", "sharp-theta", "--json", "--digits", "8", "--seed", "7"]) == 0
    )
    report = json.loads(capsys.readouterr().out)
    number, split = report["claims"]
    assert {"id", "where", "statement", "verdict", "evidence", "conditions"} <= split.keys()
    assert (number["verdict"], number["printed"], number["value"]) == ("erratum", "0.798", "0.78905536")
    assert "seed 7" in split["evidence"]
    assert [(row["id"], row["verdict"]) for row in report["beyond"]] == [("beyond/sharp-theta", "proved")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lema-3"], "did you mean lemma-3"),
        (["--digits", "0"], "digits"),
        (["--seed=-1"], "seed"),
        (["--jobs", "0"], "jobs"),
        (["--html", "missing/audit.html"], "cannot write"),
        (["--html", "."], "cannot write"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Crew, "add", lambda *_: pytest.fail("the work began"))
    assert main(["audit", *arguments]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert cause in output.err
    assert output.err.count("\n") == 1


def test_an_interrupted_audit_leaves_an_old_report_as_it_was(monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    page = tmp_path / "audit.html"
    page.write_text("old")
    monkeypatch.setattr(Crew, "next_done", interrupt)
    assert main(["audit", "--html", str(page), "--force"]) == 130
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_report_records_its_settings(tmp_path):
    page = tmp_path / "audit.html"
    assert main(["audit", "n12", "--html", str(page), "--digits", "21", "--seed", "4321"]) == 0
    text = page.read_text(encoding="utf-8")
    assert all(part in text for part in ("<dd>4321</dd>", "21 significant digits", "python-flint"))
    assert list(tmp_path.iterdir()) == [page]
