"""verify check on many files."""

import json

import joblib
import pytest

from verify.cli.main import main
from verify.workers import pool

FILES = {
    "right.md": "Fever was seen in 4/61 (6.6%).",
    "open.md": "The hazard ratio was 1.2 (95% CI 1.1 to 1.4).",
    "empty.md": "We thank the nurses.",
    "broken.docx": "PK\x03\x04 and no more",
    "inner/wrong.md": "Fever <script>alert(1)</script> was seen in 4/61 (7.6%).",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "inner").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("names", "status"),
    [
        (["right.md", "empty.md"], 0),
        (["right.md", "open.md"], 3),
        (["open.md", "broken.docx"], 2),
        (["open.md", "missing.md"], 2),
        (["broken.docx", "inner"], 1),
        (["empty.md", "empty.md"], 2),
    ],
)
def test_the_status_is_the_gravest(folder, names, status):
    assert main(["check", *(str(folder / name) for name in names)]) == status


def test_each_file_has_its_object(folder, capsys):
    main(["check", str(folder), "--json"])
    files = {one["path"].removeprefix(f"{folder}/"): one for one in json.loads(capsys.readouterr().out)["files"]}
    assert files.keys() == FILES.keys()
    assert [name for name, one in files.items() if "error" in one] == ["broken.docx"]
    assert files["inner/wrong.md"]["rows"][0]["estimate"]["correction"] == "6.6%"


def test_the_index_lists_the_gravest_first_and_is_not_checked_itself(folder, capsys):
    for _ in range(2):
        assert main(["check", str(folder), "--html", str(folder / "index.html")]) == 1
        assert "5 files" in capsys.readouterr().out
    page = (folder / "index.html").read_text()
    assert page.index("wrong.md") < page.index("should be 6.6%") < page.index("broken.docx") < page.index("right.md")


def test_a_page_and_an_output_show_the_wrong_number_of_a_sentence(folder):
    page, table = folder / "page.html", folder / "checked.csv"
    (folder / "a.txt").write_text(FILES["inner/wrong.md"])
    assert main(["check", str(folder / "a.txt"), "--html", str(page), "--output", str(table)]) == 1
    assert "<del>7.6%</del> <ins>6.6%</ins>" in page.read_text()
    assert "<script>alert" not in page.read_text()
    assert "7.6% should be 6.6%" in table.read_text()


@pytest.mark.parametrize("name", ["checked.csv", "checked.xlsx"])
def test_an_output_with_sentences_can_be_checked_again(folder, capsys, name):
    table = "| n/N (%) | 95% CI |\n|---|---|\n| 31/90 (34.4) | 24.7-45.2 |\n| 17/88 (19.3) | 11.7-29.1 |\n"
    (folder / "a.md").write_text(f"{FILES['inner/wrong.md']}\n\n{table}")
    assert main(["check", str(folder / "a.md"), "--output", str(folder / name)]) == 1
    capsys.readouterr()
    assert main(["check", str(folder / name)]) == 0
    assert "sentences that an earlier check listed" in capsys.readouterr().out


@pytest.mark.thorough
def test_a_cluster_gives_the_same_for_a_relative_path(dask_cluster, folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(pool, "START_SECONDS", 0)
    assert main(["check", ".", "--json", "--jobs", "1"]) == 1
    here = json.loads(capsys.readouterr().out)["files"]
    with joblib.parallel_config(backend="dask"):
        assert main(["check", ".", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["files"] == here
    assert any(dask_cluster.run(lambda: "verify.report.folder" in __import__("sys").modules).values())
