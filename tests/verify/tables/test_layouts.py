"""Tables as people lay them out, each with the verdicts that a careful reader would give."""

import random
import tomllib
from pathlib import Path

import pytest
from scipy import stats

from tests.verify.tables.saving import notes, outline, results, verdicts, written
from verify import InputError, check

CASES = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))


def content_of(case):
    return case["text"].encode(case.get("encoding", "utf-8")), case.get("file", "table.csv")


@pytest.mark.parametrize("name", CASES)
def test_a_layout_gets_its_verdicts_and_its_output_gets_them_again(name, tmp_path):
    case = CASES[name]
    content, file = content_of(case)
    try:
        found = results(content, file)
    except InputError:
        assert "refused" in case["accept"]
        return
    said = " ".join(result.verdict for result in found)
    assert said in case["accept"]
    if "low" in case:
        assert float(found[0].low.value) == pytest.approx(case["low"][0], rel=1e-3)
    suffix = ("csv", "xlsx")[len(name) % 2]
    output = written(content, tmp_path / f"out.{suffix}", name=file)
    assert " ".join(result.verdict for result in check(output)) == said.replace("filled", "ok")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("z-is-1-96", "wald with z rounded"),
        ("exact-then-byar", "garwood for some counts and byar for the rest"),
        ("level-shown-only-by-the-numbers", "90% (inferred)"),
        ("rounded-expected", "'Observed' over 'Expected'"),
        ("count-recovered", "the count that the estimate implies"),
    ],
)
def test_the_output_says_how_a_column_was_read(name, words):
    assert words in notes(*content_of(CASES[name]))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("title-says-exact-but-wald", "method"),
        ("level-in-the-caption-is-binding", "one-sided"),
        ("unit-in-the-heading-is-binding", "unit"),
    ],
)
def test_a_table_that_fits_what_it_denies_is_told_so(name, cause):
    assert all(cause in result.causes for result in results(*content_of(CASES[name])))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("adjusted-ratio", "the heading says 'adjusted'"),
        ("baseline-table", "its label says 'mean'"),
        ("percentage-of-those-with-data", "may be of fewer than 100, such as 90; 20 of 100 would give 20.0"),
        ("wider-by-a-design-effect", "no method that we know"),
        ("small-counts-suppressed", "x is not given"),
    ],
)
def test_an_unchecked_result_says_why(name, words):
    assert words in next(one for one in results(*content_of(CASES[name])) if one.verdict == "unchecked").diagnosis


def test_an_entry_says_where_it_stands():
    *_, last = results(*content_of(CASES["percentages-only"]))
    assert (last.table, last.row, last.line, last.label, last.column) == ("1", 2, 3, "Cough", "Placebo (N=304)")
    assert (last.estimate.printed, last.estimate.correction, last.estimate.cell) == ("9.3", "6.2", (3, 3))


def test_right_ratios_over_rounded_expected_counts_all_pass_and_wrong_ones_do_not():
    draw, rows = random.Random(1), []
    for _ in range(40):
        x, expected = draw.randint(1, 90), draw.uniform(0.3, 30)
        low, high = stats.gamma.ppf(0.025, x) / expected, stats.gamma.isf(0.025, x + 1) / expected
        rows.append([x, expected, low, high])
    rows[7][3] *= 1.04
    text = "Observed,Expected,SMR (95% CI)\n" + "".join(
        f"{x},{e:.2f},{x / e:.2f} ({a:.2f}-{b:.2f})\n" for x, e, a, b in rows
    )
    wrong = [(result.row, result.low.ok, result.high.ok) for result in results(text) if result.verdict != "ok"]
    assert wrong == [(8, True, False)]


def test_a_column_may_be_named_by_its_number():
    text = "a,b,c\n7,5,10\n"
    assert (
        outline(text, x="2", n="3")
        == outline(text, x="#2", n="#3")
        == outline(text, x="b", n="10")
        == [("filled", "5", "10")]
    )
    assert outline(text, x="b", n="#1") == [("filled", "5", "7")]


def test_fill_overrules_a_column_that_might_be_an_interval():
    assert verdicts(*content_of(CASES["might-be-an-interval"]), fill=True) == "filled filled"


def test_a_long_decimal_passes_within_the_tolerance_given():
    text = "x,n,lower,upper\n5,10,0.18708603,0.81291390\n"
    assert [verdicts(text, rtol=rtol) for rtol in (None, "1e-9", "1e-6")] == ["mismatch", "mismatch", "ok"]
    assert verdicts("x,n,lower,upper\n5,10,0.188,0.813\n", rtol="0.01", method="exact") == "mismatch"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "options",
    ["--x hits --n 40 --level 80% --method jeffreys --per 1000", "--x hits --exposure t --sides upper --prior 2,3"],
)
def test_an_output_records_the_options_that_made_it(options, suffix, tmp_path):
    output = written("site,hits,t\nA,3,2.5\nB,0,7.25\n", tmp_path / f"out.{suffix}", *options.split())
    assert [result.verdict for result in check(output)] == ["ok", "ok"]


def test_results_turn_into_a_data_frame():
    frame = check([{"x": 5, "n": 10, "lower": "0.187", "upper": "0.831"}]).to_frame()
    assert (frame.verdict[0], frame.high_correction[0], round(frame.high_value[0], 5)) == ("mismatch", "0.813", 0.81291)
