"""Verdicts, inference and diagnoses, through the library."""

import itertools
import pickle
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.benchmarks.table_rows import table_rows
from verify import InputError, Sigma, Undecided, check
from verify.tables.checking import judging
from verify.tables.layout import sections
from verify.tables.results import VERDICTS
from verify.workers import pool


def scipy_row(x, n, method="exact", level=0.95, places=3, **more):
    low, high = stats.binomtest(x, n).proportion_ci(level, method)
    return {"x": x, "n": n, "lower": f"{low:.{places}f}", "upper": f"{high:.{places}f}", **more}


def one(row, **options):
    (result,) = check([row], **options)
    return result


def test_right_rows_pass_and_one_unit_in_the_last_place_fails():
    rows = list(table_rows(20, most_trials=500))
    assert {result.verdict for result in check(rows)} == {"ok"}
    for row, result in zip(
        rows, check({**row, "upper": f"{float(row['upper']) - 1e-4:.4f}"} for row in rows), strict=True
    ):
        assert (result.verdict, result.low.ok, result.high.correction) == ("mismatch", True, row["upper"])


def test_trailing_zeros_count():
    assert one({"x": 5, "n": 10, "upper": "0.81"}, method="exact").verdict == "ok"
    assert one({"x": 5, "n": 10, "upper": "0.810"}, method="exact").verdict == "mismatch"


@pytest.mark.parametrize(
    "row",
    [
        {"Successes": 5, "TRIALS": 10, "Lower": 0.187, "Upper": 0.813},
        {"No. of events": "5", "Total": "10", "95% CI": "(0.187, 0.813)"},
        {"cases": 5, "n": 10, "90% CI": "22.2% to 77.8%"},
        {"count": 5, "nobs": 10, "CI": "18.7–81.3"},
        {"x": 5, "n": 10, "ci_low": "0.187", "ci_upp": "0.813"},
        {"x": 5, "n": 10, "conf.low": "0.222", "conf.high": "0.778", "conf.level": 0.9},
        {"x": 5, "n": 10, "lowerCI90": "0.222", "upperCI90": "0.778"},
        {"x": 5, "n": 10, "2.5 %": "0.187", "97.5 %": "0.813"},
        {"x": 5, "n": 10, "alpha": "0.1", "lcl": "0.222", "ucl": "0.778"},
        {"n": "5 (50%)", "N": 10, "Exact 95% CI (%)": "18.7, 81.3"},
        {"n/N": "5/10", "Response rate (95% CI)": "50.0 (18.7–81.3)"},
        {"x": 5, "n": 10, "interval": (0.187, 0.813), "lower limb": "left"},
        {"x": 5, "n": 10, "one-sided 95% CI": "(0, 0.778)"},
        {"x": 5, "n": 10, "sides": "one", "lower": "0.222", "upper": "1"},
        {"x": 5, "n": 10, "sides": "larger", "lower": "0", "upper": "0.778"},
        {"events": 3, "person-years": 2000, "95% CI per 100,000": "30.9 to 438.4"},
        {"deaths": 3, "Patients": 80, "pyrs": 2000, "Rate per 1000 person-years": 1.5, "LL": "0.31", "UL": "4.38"},
        {"x": 3, "family": "Poisson", "level": Sigma(1), "lower": "1.367", "upper": "5.918"},
        {"x": 3, "exposure": 1, "sides": "greater", "lower": "0.818", "upper": "Inf"},
    ],
    ids=lambda row: "|".join(row),
)
def test_columns_are_found_by_their_usual_names(row):
    result = one(row)
    assert (result.verdict, result.method in ("clopper-pearson", "garwood")) == ("ok", True)


def test_options_name_a_column_or_give_a_value():
    row = {"hits": 3, "from": "30.9", "upper": "438.4", "how": "garwood", "site": "A"}
    result = one(row, x="HITS", exposure=2000, lower="from", method="how", per=100_000)
    assert (result.verdict, result.other, result.per) == ("ok", {"site": "A"}, "100000")


def test_person_time_means_poisson_even_when_named_as_n():
    assert one({"x": 3, "total": 9, "Person-years": 20}, n="person-years").family == "poisson"


def test_sides_upper_is_a_value_beside_a_column_of_that_name():
    assert one({"x": 5, "n": 10, "upper": "0.778"}, sides="upper", method="exact").verdict == "ok"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"a": 1, "n": 2}], {}, "name it with --x"),
        ([{"x": 1}], {}, "--family poisson"),
        ([{"events": 1, "cases": 1, "n": 2}], {}, "both 'events' and 'cases'"),
        ([{"x": 1, "n": 2, "Wald CI": "", "Exact CI": ""}], {}, "--interval"),
        ([{"x": 1, "n": 2, "lower 90%": "", "upper 95%": ""}], {}, "--interval"),
        ([{"x": 1, "n": 2}], {"lower": "lo"}, "no column has that heading"),
        ([{"x": 1, "n": 2}], {"level": "high"}, "level"),
        ([{"x": 1, "n": 2}], {"method": "exact", "prior": "uniform"}, "give one"),
        ([{"x": 1, "n": 2}], {"digits": 0}, "digits"),
        ([(1, 2)], {}, "row 1 is a tuple"),
        ("no-such-table.csv", {}, "No such file"),
        ({"x": 1}, {}, "rows is a dict"),
    ],
)
def test_a_table_that_cannot_be_read_says_what_to_do(rows, options, message):
    with pytest.raises(InputError, match=message):
        list(check(rows, **options))


def test_a_bad_row_is_invalid_and_the_rest_go_on():
    changes = [
        {"x": 11},
        {"x": 5.5},
        {"x": -1},
        {"n": 0, "x": 0},
        {"n": None},
        {"x": True},
        {"upper": "high"},
        {"conf.level": 2},
    ]
    results = list(check([*(scipy_row(5, 10) | change for change in changes), None, scipy_row(5, 10)]))
    assert [result.verdict for result in results] == ["invalid"] * 9 + ["ok"]
    assert all(result.diagnosis for result in results[:-1])


def test_what_cannot_be_settled_is_undecided(monkeypatch):
    def give_up(*arguments, **named):
        raise Undecided("too close")

    monkeypatch.setattr(judging, "sides_of", give_up)
    assert (one(scipy_row(5, 10)).verdict, one(scipy_row(5, 10)).diagnosis) == ("undecided", "too close")


def test_assumptions_are_stated():
    assumed = " ".join(one({"x": 3, "exposure": 2}).assumed)
    assert all(word in assumed for word in ("Poisson", "95%", "garwood"))
    assert one(scipy_row(5, 10), family="binomial", level=0.95, method="exact").assumed == ()


def test_the_method_is_inferred_from_the_whole_table():
    rows = [scipy_row(x, 30) for x in range(3, 8)] + [scipy_row(x, 40, "wilson") for x in range(3, 9)]
    results = list(check([*rows, {"x": 5, "n": 10}]))
    assert [result.verdict for result in results] == ["mismatch"] * 5 + ["ok"] * 6 + ["filled"]
    assert {result.method for result in results} == {"wilson"}
    assert results[0].methods == ("clopper-pearson",)
    assert "explains 6 of 11" in results[0].assumed[-1]


def test_one_right_end_points_to_the_method_of_a_lone_row():
    result = one({"x": 5, "n": 40, "lower": "0.0546", "upper": "0.2161"})
    assert (result.method, result.causes) == ("wilson", ("transposed",))


def test_small_percentages_follow_their_size_and_short_ones_the_table():
    rows = [
        {"x": x, "n": n, "CI": text} for x, n, text in [(5, 10, "18.7–81.3"), (3, 1000, "0.1–0.9"), (0, 40, "0.0–0.1")]
    ]
    results = list(check(rows, method="exact"))
    assert [(result.verdict, result.per) for result in results] == [("ok", "100"), ("ok", "100"), ("mismatch", "100")]


def test_a_strong_prior_does_not_turn_proportions_into_percentages():
    low, high = stats.beta.interval(0.95, 900, 1100)
    assert one({"x": 0, "n": 1000, "lower": f"{low:.3f}", "upper": f"{high:.3f}"}, prior=(900, 100)).verdict == "ok"


@pytest.mark.parametrize(
    ("row", "cause", "words"),
    [
        (scipy_row(7, 64, "wilson"), "method", "wilson"),
        (scipy_row(7, 64, level=0.99), "level", "99%"),
        (scipy_row(7, 64, level=0.9), "one-sided", "90%"),
        ({"x": 20, "n": 100, "lower": "0.000", "upper": "0.277"}, "one-sided", "upper bound"),
        ({"x": 5, "n": 10, "sides": "upper", "upper": "0.813"}, "two-sided", "two-sided 95%"),
        ({"x": 5, "n": 10, "lower": "0.813", "upper": "0.187"}, "swapped", "swapped"),
        ({"x": 5, "n": 10, "lower": "0.178", "upper": "0.813"}, "transposed", "lower end"),
        ({"x": 5, "n": 10, "lower": "0.18708", "upper": "0.81291"}, "truncated", "lower end"),
        (scipy_row(57, 64) | {"x": 7}, "complement", "57 of 64"),
        ({"x": 3, "exposure": 2000, "CI per 1000": "30.9 to 438.4"}, "unit", "per 100000"),
        ({"x": 3, "exposure": 2000, "lower": "0.619", "upper": "8.767"}, "unit", "the count itself"),
        ({"x": 3, "n": 20, "lower": "0.0309", "upper": "0.4384"}, "family", "Poisson"),
        ({"x": 50, "n": 100, "method": "wald", "lower": "0.400", "upper": "0.600"}, "rounded-z", "to 2"),
        (
            {"x": 0, "n": 10, "method": "beta(0.5, 0.5)", "lower": "0.00000", "upper": "0.21720"},
            "method",
            "jeffreys-pinned",
        ),
    ],
)
def test_a_mismatch_is_diagnosed(row, cause, words):
    result = one({"method": "exact"} | row)
    assert (result.verdict, result.causes[0]) == ("mismatch", cause)
    assert words in result.diagnosis


def test_a_table_with_another_method_and_another_level_is_diagnosed():
    result = one(scipy_row(7, 64, "wilson", 0.99, places=5))
    assert (result.verdict, result.method, result.diagnosis) == ("mismatch", "wilson", "fits another level, 99%")


def test_nonsense_gets_the_right_value_and_no_cause():
    result = one({"x": 5, "n": 10, "lower": "0.3391", "upper": "0.5127"}, method="exact", digits=6)
    assert (result.verdict, result.causes, str(result.low.value)) == ("mismatch", (), "0.187086")
    assert result.diagnosis == "the lower end is too high and the upper end is too low"


def test_a_data_frame_keeps_its_printed_digits_and_gaps():
    frame = pd.DataFrame(
        {
            "x": pd.array([5, 5, None], dtype="Int64"),
            "n": [10, 10, 10],
            "lower": pd.array([0.187, float("nan"), 0.1], dtype="float32"),
            "upper": ["0.813", None, "0.2"],
        }
    )
    assert [result.verdict for result in check(frame)] == ["ok", "filled", "invalid"]


def test_rows_with_a_method_stream():
    endless = ({"x": 1, "n": n, "method": "exact"} for n in itertools.count(1))
    assert [result.row for result in itertools.islice(check(endless), 3)] == [1, 2, 3]


def test_workers_give_the_same_results_in_the_same_order(monkeypatch):
    monkeypatch.setattr(pool, "START_SECONDS", 0)
    monkeypatch.setattr(sections, "SHORT_ROWS", 10)
    rows = [*table_rows(30), scipy_row(5, 10), scipy_row(5, 10) | {"x": 11}, scipy_row(6, 10) | {"x": 7}]
    results = list(check(rows, jobs=2))
    assert results == list(check(rows)) == pickle.loads(pickle.dumps(results))


CELLS = st.one_of(
    st.sampled_from(
        [None, "", "0", "1", "inf", "<0.1", "1e-900", "1e99", "-1", "0.5", "50%", 10**18, 10**5000, (1, 2)]
    ),
    st.floats(),
    st.integers(0, 30),
    st.text("0123456789.,e-% ()", max_size=8),
)
SETTINGS = {
    "level": st.sampled_from(["0.95", "1e-9", "0.999999999999", "60sigma", "0.01sigma"]) | CELLS,
    "sides": st.sampled_from(["two", "one", "upper", "lower"]),
    "family": st.sampled_from(["binomial", "poisson", "negative-binomial"]),
    "method": st.sampled_from(["exact", "wald", "mid-p", "wilsoncc", "flat", "haldane", "(1e-30, 1)", "(1e90, 1)"]),
    "per": st.sampled_from(["100", "1e-300", "1e100"]),
}


@given(
    st.fixed_dictionaries(
        {"x": st.integers(0, 3) | CELLS, "n": st.integers(3, 9) | CELLS},
        optional={"lower": CELLS, "upper": CELLS, "CI": CELLS, **SETTINGS},
    )
)
def test_any_row_gets_a_verdict_or_an_input_error(row):
    with suppress(InputError):
        assert {result.verdict for result in check([row])} <= set(VERDICTS)


def test_the_floats_zero_and_one_are_printed_doubles():
    ends = [(39, 0.0, 0.0), (39, 0.0, 1.0), (0, 0.0, 0.0), (0, 0.0, 0.036)]
    verdicts = [one({"x": x, "n": 100, "lower": low, "upper": high}, method="exact").verdict for x, low, high in ends]
    assert verdicts == ["mismatch", "mismatch", "mismatch", "ok"]


def test_absurdly_many_jobs_are_refused():
    with pytest.raises(InputError, match="jobs"):
        check([], jobs=10**12)
