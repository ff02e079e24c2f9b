"""A long table is read from a sample and proved in bulk, and neither may change a verdict."""

import random
from itertools import product

import pytest
from scipy import stats

from tests.verify.tables.saving import results
from verify import Binomial
from verify.certified.value import certify
from verify.families.methods import arrays
from verify.tables.checking import columns, running
from verify.tables.layout import sections


def table(family, rows=150):
    """Right ends, and ends one off in the last place, at sizes from 1 to a billion."""
    draw = random.Random(family)
    lines, wrong = ["x,n,family,method,level,lower,upper"], []
    for row in range(1, rows + 1):
        n = int(10 ** draw.uniform(0, 9))
        x = min(n, draw.choice([0, 1, n, int(10 ** draw.uniform(0, 4))]))
        x, tail = x if family == "binomial" else min(x, 10**4), draw.choice([0.025, 0.0005])
        if family == "binomial":
            ends = stats.beta.ppf(tail, x, n - x + 1) if x else 0, stats.beta.isf(tail, x + 1, n - x) if x < n else 1
        else:
            ends = stats.gamma.ppf(tail, x) / n if x else 0, stats.gamma.isf(tail, x + 1) / n
        places = len(str(int(n / (x + 1)))) + draw.randint(2, 4)
        units = [round(end * 10**places) for end in ends]
        if row % 15 == 0:
            units[draw.randrange(2)] += 1
            wrong.append(row)
        low, high = (f"{end / 10**places:.{places}f}" for end in units)
        lines.append(f"{x},{n},{family},exact,{1 - 2 * tail},{low},{high}")
    return "\n".join(lines), wrong


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_the_bulk_proof_takes_most_right_rows_and_no_wrong_one(family, monkeypatch):
    text, wrong = table(family)
    proved, original = [], columns.right_ends
    monkeypatch.setattr(sections, "SHORT_ROWS", 10)
    monkeypatch.setattr(columns, "right_ends", lambda *a, **k: proved.extend(found := original(*a, **k)) or found)
    found = results(text, jobs=1, per=1)
    assert [result.row for result in found if result.verdict != "ok"] == wrong
    assert not any(proved[row - 1] for row in wrong)
    assert sum(map(bool, proved)) > 100


@pytest.mark.parametrize("method", ["exact", "jeffreys", "wilson", "agresti-coull"])
@pytest.mark.parametrize(("places", "per"), [(None, 1), (3, 100), (15, 1)])
def test_values_from_the_arrays_are_those_of_single_intervals(method, places, per, monkeypatch):
    monkeypatch.setattr(sections, "SHORT_ROWS", 10)
    draw = random.Random(method)
    samples = [Binomial(draw.randint(0, n), n) for n in draw.choices([3, 40, 900, 70_000], k=40)]
    truths = [[per * end for end in sample.interval(method, digits=15)] for sample in samples]
    printed = [[f"{float(end):.{places}f}" if places else "" for end in ends] for ends in truths]
    lines = [",".join(map(str, [*one.observed, *ends])) for one, ends in zip(samples, printed, strict=True)]
    found = results("\n".join(["x,n,lower,upper", *lines]), jobs=1, method=method, per=per, digits=15)
    for result, ends in zip(found, truths, strict=True):
        assert result.verdict == ("ok" if places else "filled")
        for value, truth in zip((result.low.value, result.high.value), ends, strict=True):
            assert str(value) == str(certify(truth.recipe, value.digits))


def test_an_end_within_a_rounding_of_its_window_is_left_to_the_balls(monkeypatch):
    """The lower end for 1 of 1 is its tail, which is put a hair's breadth to each side of 0.025."""
    monkeypatch.setattr(sections, "SHORT_ROWS", 1)
    monkeypatch.setattr(arrays, "FEWEST_QUANTILES", 0)
    cases = product(["0.949999999999999", "0.950000000000001"], ["0.02", "0.03"])
    found = results("x,n,method,level,lower\n" + "".join(f"1,1,exact,{level},{end}\n" for level, end in cases))
    assert [result.verdict for result in found] == ["mismatch", "ok", "ok", "mismatch"]


def test_a_tie_is_left_to_the_balls(monkeypatch):
    monkeypatch.setattr(sections, "SHORT_ROWS", 1)
    monkeypatch.setattr(arrays, "FEWEST_QUANTILES", 0)
    found = results("x,n,method,lower\n1,1,exact,0.02\n1,1,exact,0.03\n1,1,exact,0.04\n")
    assert [result.verdict for result in found] == ["ok", "ok", "mismatch"]


def test_the_method_is_that_of_the_whole_table_and_no_odd_row_is_missed(monkeypatch):
    monkeypatch.setattr(sections, "SHORT_ROWS", 10)
    monkeypatch.setattr(sections, "EVEN_SAMPLE", 8)
    monkeypatch.setattr(running, "ROWS_AT_ONCE", 7)
    lines = ["x,n,CI,remark"]
    for row in range(100):
        low, high = stats.binomtest(20 + row, 300).proportion_ci(method="exact" if row < 12 else "wilson")
        lines.append(f"{20 + row},300,{low:.4f} to {high:.4f},{'2.1 (1.5-3.0)' * (row == 77)}")
    verdicts = [result.verdict for result in results("\n".join(lines))]
    assert verdicts == ["mismatch"] * 12 + ["ok"] * 66 + ["unchecked"] + ["ok"] * 22
