"""Runs of styled text become one string, the same from every format."""

import pytest

from tests.verify.tables.formats.grids import BARS
from verify.tables.formats.grid import tidy
from verify.tables.formats.runs import LOWERED, RAISED, Run, in_font, shown


def up(text):
    return Run(text, RAISED)


def down(text):
    return Run(text, LOWERED)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["40", up("1")], "40^1"),
        (["40", down("1")], "40^1"),
        (["30.0", up("a"), "(16.6, 46.5)"], "30.0^a (16.6, 46.5)"),
        (["12", up(" a, "), up("b ")], "12^a,b"),
        (["12", up("a"), ",", up("b")], "12^a,b"),
        (["12 [", up("3"), "–", up("5"), "]"], "12 ^[3–5]"),
        (["4", up(" "), "0"], "4 0"),
        (["1.2 × 10", up("−3")], "1.2 × 10^−3"),
        (["FEV", down("1"), " fell"], "FEV1 fell"),
        (["0.350", up("+0.137"), down("−0.119")], BARS),
        (["0.350 ", down("– 0.119"), "\n", up("+0.137")], BARS),
        (["85.2", down("±0.3")], "85.2 ±0.3"),
        (["85.2", up("(80.1, 89.0)")], "85.2 (80.1, 89.0)"),
        ([up("-"), "9.3"], "-9.3"),
        (["9", up("."), "3"], "9.3"),
        ([up("12 (30.0)")], "12 (30.0)"),
        ([up("a")], "^a"),
        (["3\u200d0.0\xad \u2060(1)"], "30.0 (1)"),
        (["\uf02d9.3 \uf0b1 1"], "−9.3 ± 1"),
        (["\n \u2003Men\u00a0 only "], "  Men only"),
        (["\u00a0"], ""),
        ([Run("-", is_white=True), "9.3"], "9.3"),
        ([Run("9.3", is_white=True), up("1")], "9.3^1"),
    ],
)
def test_runs_are_written_as_a_reader_sees_them(runs, text):
    assert shown(Run(run) if isinstance(run, str) else run for run in runs) == text


def test_a_symbol_font_draws_other_signs():
    assert in_font("-1.5 £ c \uf0b3", "Symbol") == "−1.5 ≤ χ ≥"
    assert in_font("\uf0fc", "Wingdings") == "\ufffd"
    assert in_font("-1.5 £", "Segoe UI Symbol") == "-1.5 £"


def test_plain_text_loses_what_is_invisible_and_keeps_a_copied_minus():
    assert tidy("\u2003\uf02d3\xad0.0\u200d\u200a(1)") == "-30.0 (1)"
