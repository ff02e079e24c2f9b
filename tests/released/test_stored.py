"""What a release stored must open whole, so these files are never made again.

Release 0.1.0 (commit 7f8d34a) wrote `format-1`, and 0.2.0 (commit 9aa403a) wrote `format-2`.
"""

import json
import pickle
from pathlib import Path

import pytest

from tests.released.summaries import summary
from verify.cli.main import main

FORMAT_1, FORMAT_2 = FORMATS = [Path(__file__).parent / f"format-{number}" for number in (1, 2)]
SUMMARIES = {
    folder / f"{kind}.pickle": stored
    for folder in FORMATS
    for kind, stored in json.loads((folder / "summaries.json").read_text(encoding="utf-8")).items()
}


def within(stored, found):
    """`found`, less any fields that later releases added."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return {key: within(stored[key], found[key]) for key in stored.keys() & found.keys()}
    if isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        return [within(*pair) for pair in zip(stored, found, strict=True)]
    return found


@pytest.mark.parametrize("path", SUMMARIES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_pickled_results_open_and_can_be_stored_again(path):
    opened = pickle.loads(path.read_bytes())
    for result in (opened, pickle.loads(pickle.dumps(opened))):
        assert within(SUMMARIES[path], summary(result)) == SUMMARIES[path]


def verdicts(capsys, *arguments):
    main(["check", "--json", *map(str, arguments)])
    return [row["verdict"] for row in json.loads(capsys.readouterr().out)["rows"]]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_checked_table_opens_with_its_verdicts(folder, suffix, capsys):
    expected = ["ok", "ok", "mismatch", "mismatch", "ok", "mismatch", "ok", "ok", "invalid", "filled"]
    assert verdicts(capsys, folder / f"checked.{suffix}") == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_filled_table_opens_and_passes(suffix, capsys):
    assert verdicts(capsys, FORMAT_1 / f"filled.{suffix}", "--per", 100000) == ["ok"] * 3


def test_a_table_that_used_the_old_name_of_the_pinned_jeffreys_interval_still_passes(capsys):
    assert ",jeffreys-modified," in (FORMAT_1 / "pinned.csv").read_text(encoding="utf-8")
    assert verdicts(capsys, FORMAT_1 / "pinned.csv") == ["ok"] * 5


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_is_checked_again_with_the_options_that_it_records(suffix, capsys):
    assert verdicts(capsys, FORMAT_2 / f"filled.{suffix}") == ["ok"] * 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_with_several_results_in_a_row_opens_with_its_verdicts(suffix, capsys):
    right, wrong = ["ok", "ok", "ok", "unchecked"], ["ok", "mismatch", "ok", "unchecked"]
    assert verdicts(capsys, FORMAT_2 / f"arms.{suffix}") == right + wrong + right
