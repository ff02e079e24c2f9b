"""Headings and cells that invite a wrong reading: each gives the right result, or a message."""

import tomllib
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from tests.verify.tables.saving import notes, outline, results, workbook, written
from verify import InputError, check
from verify.tables.formats.number_formats import displayed
from verify.tables.layout.words import read_words
from verify.tables.results import Totals

MISREAD = tomllib.loads(Path(__file__).with_name("misread.toml").read_text(encoding="utf-8"))


def one(row, **options):
    (result,) = check([row], **options)
    return result


@pytest.mark.parametrize(
    ("heading", "role", "states"),
    [
        ("Day 90 mortality (95% CI)", "interval", {"level": "95%"}),
        ("PASI 75 (90% CI)", "interval", {"level": "90%"}),
        ("≥50% reduction (95% CI)", "interval", {"level": "95%"}),
        ("Week 52 (CI)", "interval", {}),
        ("90-day mortality CI", "interval", {}),
        ("90% Bayesian CI", "interval", {"level": "90%"}),
        ("Cases (95% CI)", "interval", {"level": "95%"}),
        ("rate_lower_90", "lower", {"level": "90%"}),
        ("Lower (2.5%)", "lower", {"level": "95%"}),
        ("Level (CI)", "level", {}),
        ("U90", "upper", {"level": "90%"}),
        ("ci_min", "lower", {}),
        ("rate_per_1000_py_lower", "lower", {"per": "1000"}),
        ("Rate per 10⁵ (CI)", "interval", {"per": "100000"}),
        ("Rate per 10 million (CI)", "interval", {"per": "10000000"}),
        ("CI (‰)", "interval", {"per": "1000"}),
        ("Cases (per 100,000)", None, {"per": "100000"}),
        ("Person-years (thousands)", None, {}),
        ("Person-years (x1000)", None, {}),
        ("Events (n=1000)", "x", {}),
    ],
)
def test_a_heading_states_only_what_it_means(heading, role, states):
    found = read_words(heading)
    said = found.role or {"low": "lower", "high": "upper"}.get(found.end) or ("interval" if found.is_interval else None)
    assert (said, {name: getattr(found, name) for name in ("level", "per") if getattr(found, name)}) == (role, states)


def test_a_percentage_is_not_taken_for_the_count():
    assert one({"% positive": "50", "No. positive": "100", "n": "200"}).x == "100"
    assert one({"Events (%)": "100 (50)", "n": "200"}).x == "100"
    with pytest.raises(InputError, match="--x"):
        one({"Events (%)": "50", "n": "200"})
    assert one({"Events (%)": "50", "n": "200"}, x="Events (%)").verdict == "filled"


def test_events_over_total_holds_both():
    assert outline("events/total\n5/10\n") == [("filled", "5", "10")]


def test_the_shape_of_a_prior_is_not_taken_for_the_level():
    row = {"x": 5, "n": 10, "alpha": 0.5, "beta": 0.5}
    with pytest.raises(InputError, match="--level"):
        one(row)
    assert one(row, level="alpha").level == "50%"


def test_a_misspelt_end_is_found_by_its_numbers():
    assert outline("x,n,lower,uper,level\n5,10,0.222,0.787,90\n") == [("mismatch", "5", "10")]
    assert "the level in 'level'" in notes("x,n,lower,uper,level\n5,10,0.222,0.787,90\n")


def test_a_second_interval_in_a_row_is_checked_too():
    row = {"x": 5, "n": 10, "lower": "0.187", "upper": "0.813"}
    assert one(row | {"Interval": "Week 1"}).verdict == "ok"
    assert [result.verdict for result in check([row | {"CI": "0.187 to 0.831"}])] == ["ok", "mismatch"]
    assert one(row | {"CI": "0.187 to 0.831"}, interval="CI").verdict == "mismatch"


def test_whole_numbers_that_became_floats_gain_no_place():
    frame = pd.DataFrame({"x": [5, 5], "n": [10, 10], "lower": [19, None], "upper": [81, None]})
    assert [result.verdict for result in check(frame)] == ["ok", "filled"]
    assert one({"x": 5, "n": 10, "lower": 0.0, "upper": 0.813}, method="exact").verdict == "mismatch"
    assert displayed(19.0, "General") == "19"


def test_a_negative_number_has_its_own_format():
    assert displayed(-0.086, "0.000;(0.0)") == "-0.1"


def test_zero_in_scientific_notation_is_zero():
    assert one({"x": 1, "n": 100, "lower": "0.00E+00"}, method="exact").verdict == "mismatch"
    assert one({"x": 0, "n": 100, "lower": "0.00E+00"}, method="exact").verdict == "ok"


@pytest.mark.parametrize("x", [1, 99])
def test_a_one_sided_bound_may_round_to_its_edge(x):
    assert one({"x": x, "n": 100, "lower": "0.00", "upper": "1.00"}, sides="one", method="exact").verdict == "ok"


@pytest.mark.parametrize("dash", "-−–‐‑")
def test_any_dash_is_a_minus(dash):
    assert one({"x": 1, "n": 10, "CI": f"{dash}0.09 to 0.29"}, method="wald").verdict == "ok"


def test_tabs_do_not_settle_the_size_of_a_sample():
    for text in ("x\tn\n1\t1.000\n", "x\texposure\n1\t1.234\n", "x\tn\tfamily\n1\t1.234\tpoisson\n"):
        assert "--decimal" in results(text)[0].diagnosis
    assert outline("x\tn\n1\t1.234\n") == outline("x\tn\n1\t1,234\n") == [("filled", "1", "1234")]
    assert outline("x\texposure\tlower\tupper\n5\t1\t1.623\t11.668\n") == [("ok", "5", "1")]


def test_ditto_marks_swallow_no_row():
    with pytest.raises(InputError, match="line 3"):
        results('site,x,n\nA,5,10\n",3,10\n",4,10\n')
    assert outline('site,x,n\n"a, b, c\nd",5,10\n') == [("filled", "5", "10")]


def test_a_second_table_is_not_read_by_the_first_one_s_header():
    found = results("x,n,95% CI\n5,10,0.187-0.813\n\nx,n,90% CI\n5,10,0.187-0.813\n")
    assert [(row.table, row.verdict, row.level) for row in found] == [("1", "ok", "95%"), ("2", "mismatch", "90%")]


@pytest.mark.parametrize("below", [[], [[None, None, "From", "To"]]])
def test_one_heading_may_span_both_ends(below, tmp_path):
    content = workbook([["x", "n", "90% CI"], *below, [5, 10, 0.222, 0.778]])
    assert outline(content) == [("ok", "5", "10")]
    assert written(content, tmp_path / "out.csv").read_text().splitlines()[-1].startswith("5,10,0.222,0.778,0.2224")


def test_a_message_outside_the_encoding_is_still_written(tmp_path):
    path = written("x;n;CI method\n5;10;µ\n".encode("cp1252"), tmp_path / "out.csv", "--encoding", "cp1252")
    assert "5;10;µ;;;;invalid" in path.read_text("cp1252")


@pytest.mark.parametrize("name", MISREAD)
def test_a_table_that_invites_a_wrong_reading_gets_its_verdicts(name):
    case, totals = MISREAD[name], Totals()
    for result in results(case["text"], name):
        totals.add(result)
    fewest, most = case["wrong"]
    assert totals.status in case["status"]
    assert fewest <= totals.counts["mismatch"] + totals.counts["invalid"] <= most
    assert totals.counts["ok"] >= case["ok"]


def test_a_wrong_size_in_a_heading_is_one_finding_that_names_the_size():
    found = results(MISREAD["wrong-size-in-heading.csv"]["text"])
    assert Counter(one.verdict for one in found) == {"ok": 5, "mismatch": 1, "unchecked": 4}
    (wrong,) = [one for one in found if one.verdict == "mismatch"]
    assert (wrong.causes, wrong.diagnosis) == (("size",), "the column's percentages are of 90, and its heading says 80")


def test_a_name_for_two_methods_allows_both_and_says_which_fits():
    assert {one.method for one in results(MISREAD["score-means-newcombe.csv"]["text"])} >= {"newcombe"}
    rows = [{"x": 0, "n": 10, "method": "jeffreys", "lower": low, "upper": "0.21720"} for low in ("0.00000", "0.00005")]
    assert [(one.verdict, one.method) for one in check(rows)] == [("ok", "jeffreys-pinned"), ("ok", "jeffreys")]


def test_a_solver_s_error_passes_with_its_difference_unless_it_is_large():
    def scipy_row(x, n):
        low, high = stats.binomtest(x, n).proportion_ci()
        return {"x": x, "n": n, "method": "exact", "lower": repr(low), "upper": repr(high)}

    usual, tiny = check([scipy_row(7, 64), scipy_row(1, 10**12)])
    assert (usual.verdict, tiny.verdict) == ("ok", "mismatch")
    assert 1e-13 < abs(usual.low.difference) < 1e-10


def test_text_that_is_no_number_is_no_fault_in_a_column_that_is_not_read():
    text = "Part,Mean,Lower limit,Upper limit\nA,0.04,see text,2.91\nB,1.20,0.11,2.24\n"
    assert [one.verdict for one in results(text)] == ["unchecked", "unchecked"]
