from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError, check
from verify.certified.real import Exact
from verify.tables import check_number, explain_number
from verify.tables.formats.grid import Formatted
from verify.tables.formats.number_formats import displayed
from verify.tables.layout.cells import read_cell, read_printed

NUMBER_LIKE = st.text("0123456789.,eE-+–% ()[]<>;to/×^'⁻²inf", max_size=24)


@pytest.mark.parametrize(
    ("text", "value", "places"),
    [
        ("0.1870", "0.187", 4),
        (".05", "0.05", 2),
        ("0,187", "0.187", 3),
        ("0·187", "0.187", 3),
        ("−0.02", "-0.02", 2),
        ("2.30e-2", "0.023", 4),
        ("2.3 × 10⁻²", "0.023", 3),
        ("1.2E+3", "1200", -2),
        ("1,234.50", "1234.5", 2),
        ("1.234,50", "1234.5", 2),
        ("1\u202f234,5", "1234.5", 1),
        ("1'234.5", "1234.5", 1),
        ("12,34,567", "1234567", 0),
        ("0.123 456", "0.123456", 6),
        (" 18.7 %*", "18.7", 1),
        ("０.５０", "0.5", 2),
    ],
)
def test_a_number_keeps_its_value_and_places(text, value, places):
    printed = read_printed(text)
    assert (printed.value, printed.places) == (Fraction(value), places)


def test_only_the_decimal_mark_settles_three_digits_after_a_separator():
    assert read_cell("1,841", ",").number.value == Fraction("1.841")
    assert read_cell("1,841", ".").number.value == 1841
    assert "--decimal" in read_cell("1,841", None).fault


@pytest.mark.parametrize("text", ["abc", "1.2.3", "1,23,4", "1e999999999", "0e-99999999", "1/3", "0." + "1" * 9995])
def test_what_is_no_checkable_number_is_refused(text):
    with pytest.raises(InputError):
        read_printed(text)


@pytest.mark.parametrize(
    ("text", "lower", "upper"),
    [
        ("(0.187, 0.813)", "0.187", "0.813"),
        ("[0.187,0.813]", "0.187", "0.813"),
        ("18.7% to 81.3%", "18.7%", "81.3%"),
        ("18.7–81.3", "18.7", "81.3"),
        ("18.7-81.3%", "18.7", "81.3%"),
        ("18.7--81.3", "18.7", "81.3"),
        ("(0,187; 0,813)", "0,187", "0,813"),
        ("(0,187, 0,813)", "0,187", "0,813"),
        ("(0,187,0,813)", "0,187", "0,813"),
        ("1,204 - 1,398", "1,204", "1,398"),
        ("-0.05-0.31", "-0.05", "0.31"),
        ("1e-3-2e-3", "1e-3", "2e-3"),
        ("50.0 (18.7–81.3)", "18.7", "81.3"),
        ("(<0.1, 2.3)", "<0.1", "2.3"),
        ("(NA, 0.3)", "NA", "0.3"),
        ("[1.2, Inf)", "1.2", "Inf"),
        ("0.187 0.813", "0.187", "0.813"),
    ],
)
def test_an_interval_splits_into_its_ends(text, lower, upper):
    figures = read_cell(text, ".")
    assert (figures.low.text if figures.low else "NA", figures.high.text) == (lower, upper)


@pytest.mark.parametrize("text", ["0.50 ± 0.12", "0.50 +/- 0.12", "0.50 (±0.12)", "0.50^{+0.12}_{-0.12}"])
def test_an_error_bar_gives_both_ends(text):
    figures = read_cell(text, ".")
    assert [one.value for one in (figures.low, figures.estimate, figures.high)] == [
        Fraction(k, 100) for k in (38, 50, 62)
    ]


def test_an_interval_may_name_its_level():
    figures = read_cell("0.5 (90% CI: 0.22 to 0.78)", ".")
    assert (figures.estimate.text, figures.low.text, figures.high.text, figures.level) == ("0.5", "0.22", "0.78", "90%")


@pytest.mark.parametrize("text", ["0.187", "0,187", "-0.3", "0.1, 0.2, 0.3", "(1, 2, 3, 4, 5)"])
def test_what_is_not_plainly_two_numbers_is_refused(text):
    assert read_cell(text, ".").low is None


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.25, "0.000", "0.250"),
        (0.187086, "0.000", "0.187"),
        (0.187086, "0.0%", "18.7%"),
        (18.7086, '0.0"%"', "18.7%"),
        (0.187086, "General", "0.187086"),
        (0.25, "0.0##", "0.25"),
        (2.675, "0.00", "2.68"),
        (1234.5, "#,##0.00_);[Red](#,##0.00)", "1234.50"),
        (0.00023, "0.00E+00", "2.30e-4"),
        (0.00023, '[<0.001]"<0.001";0.000', "<0.001"),
        (0.001, '"<"0.000', "<0.001"),
        (0.0999, "0.0E+00", "1.0e-1"),
        (-0.0123, "0.00;(0.00)", "-0.01"),
    ],
)
def test_a_workbook_number_is_read_as_displayed(value, number_format, text):
    assert displayed(value, number_format) == text


@pytest.mark.parametrize(
    ("printed", "truth", "ok"),
    [
        ("0.12", "0.125", True),
        ("0.13", "0.125", True),
        ("0.13", "0.12499999999999999999999999", False),
        ("0.120", "0.1249", False),
        ("12.5%", "0.125", True),
        ("<0.001", "0.0004", True),
        ("<0.001", "0.002", False),
        ("0.3333333333334", "1/3", False),
        ("0.33333333333334", "1/3", True),
        ("0.33333333333336600", "1/3", True),
        ("0.33333333333336700", "1/3", False),
        ("0.333333333333333334", "1/3", False),
        ("0." + "3" * 5000, "1/3", True),
        ("0." + "3" * 4999 + "4", "1/3", False),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_rule_for_a_printed_number(printed, truth, ok):
    assert check_number(printed, Exact(Fraction(truth))).ok is ok


def test_a_double_reports_its_difference():
    assert check_number("0.50000000000001", Exact(Fraction(1, 2))).difference == pytest.approx(2e-14, abs=1e-20)


@pytest.mark.parametrize(
    ("printed", "truth", "kind", "correction"),
    [
        ("0.456", "0.45678", "truncated", "0.457"),
        ("-0.456", "-0.45678", "truncated", "-0.457"),
        ("0.46", "0.4548", "rounded-twice", "0.45"),
        ("0.46", "0.4512", "rounded-up", "0.45"),
        ("0.475", "0.45678", "transposed", "0.457"),
        ("0.502", "0.052", "transposed", "0.052"),
        ("0.487", "0.45678", "digit", "0.457"),
        ("0.012", "-0.0121", "sign", "-0.012"),
        ("0.45678123", "0.45678", "imprecise", "0.45678000"),
        ("0.81299999999999994", "0.81291", "padded", "0.81291000000000000"),
        ("0.91", "0.45678", None, "0.46"),
    ],
)
def test_a_slip_is_named_and_corrected(printed, truth, kind, correction):
    cause = explain_number(printed, Exact(Fraction(truth)))
    assert (cause and cause.kind) == kind
    assert check_number(printed, Exact(Fraction(truth))).correction == correction


@given(st.fractions(0, 1000, max_denominator=2000), st.integers(0, 4), st.integers(-1, 2))
def test_a_number_passes_exactly_when_it_is_within_half_a_unit(truth, places, shift):
    units = max(0, int(truth * 10**places) + shift)
    text = f"{units / 10**places:.{places}f}"
    assert check_number(text, Exact(truth)).ok == (abs(units - truth * 10**places) <= Fraction(1, 2))


@given(NUMBER_LIKE, st.floats(), st.text('0#?.,%E+-"\\;[]<@_* ', max_size=12))
def test_any_cell_is_read(text, value, number_format):
    for cell in (text, value, Formatted(value, number_format)):
        figures = read_cell(cell, None)
        assert not figures.is_numeric or any(figures[2:7])


def test_a_whole_float_is_not_taken_for_a_long_double():
    # The lower end is scipy.stats.gamma.ppf(0.025, 4) * 1e12 = 1089865373626.32.
    row = {"x": 4, "exposure": 0.001, "lower": 1089865373626.0, "upper": 10241588675404.0}
    (result,) = check([row], method="exact", per=10**9)
    assert result.verdict == "ok"
