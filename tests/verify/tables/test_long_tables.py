"""A long table is read from a sample and proved in bulk, and neither may change a verdict."""

import random

import pytest
from scipy import stats

from tests.verify.tables.saving import results
from verify.tables.checking import bulk, running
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
    proved, original = [], bulk.have_right_ends
    monkeypatch.setattr(sections, "SHORT_ROWS", 10)
    monkeypatch.setattr(bulk, "have_right_ends", lambda entries: proved.extend(found := original(entries)) or found)
    found = results(text, jobs=1, per=1)
    assert [result.row for result in found if result.verdict != "ok"] == wrong
    assert not any(proved[row - 1] for row in wrong)
    assert sum(proved) > 100


def test_a_tie_is_left_to_the_balls(monkeypatch):
    monkeypatch.setattr(sections, "SHORT_ROWS", 1)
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
