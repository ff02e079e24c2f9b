"""What must hold of any table, on generated ones. The true numbers are scipy's and Python's."""

import csv
import io
import random

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.verify.tables.saving import results

FEW = settings(max_examples=max(settings().max_examples // 3, 1))
LABELS = ["Nausea", "Rash", "Fatigue", "Cough", "Fever", "Pain", "Insomnia", "Anaemia"]
MISLEADING = ["SD", "Stable disease (SD)", "Cox", "Delta", "Median nerve", "Range Road", "Low", "Total"]
OTHER_THINGS = {
    "Weight": lambda draw: f"{draw.uniform(50, 90):.1f} ({draw.uniform(5, 15):.1f})",
    "P": lambda draw: f"{draw.random():.3f}",
    "Code": lambda draw: str(draw.randint(1000, 9999)),
    "Site": lambda draw: draw.choice(["north", "south"]) + draw.choice("abcdefgh"),
}


def arms(draw, rows):
    sizes = [draw.randint(40, 400) for _ in range(2)]
    sign = draw.choice(["", "%"])
    body = [
        [f"{x} ({100 * x / n:.1f}{sign})" for n in sizes for x in [draw.randint(n // 4, n // 2)]] for _ in range(rows)
    ]
    return [f"Arm {name} (N={n})" for name, n in zip("AB", sizes, strict=True)], body, [0, 1]


def intervals(draw, rows):
    method, body = draw.choice(["exact", "wilson"]), []
    for _ in range(rows):
        n = draw.randint(40, 400)
        x = draw.randint(n // 4, n // 2)
        low, high = stats.binomtest(x, n).proportion_ci(method=method)
        body.append([str(x), str(n), f"{100 * x / n:.1f} ({100 * low:.1f} to {100 * high:.1f})"])
    return draw.choice([["Events", "N", "% (95% CI)"], ["Fälle", "Anzahl", "Anteil"]]), body, [2]


class Table:
    def __init__(self, seed, layout, rows):
        self.draw = random.Random(seed)
        self.headings, body, self.columns = layout(self.draw, rows)
        self.rows = dict(zip(LABELS, body, strict=False))

    def spoil(self, label):
        """Ten points off the first percentage, which missing data cannot explain."""
        cell = self.rows[label][self.columns[0]]
        at = cell.index("(") + 1 if self.columns[1:] else 0
        self.rows[label][self.columns[0]] = cell[:at] + str(int(cell[at]) - 1) + cell[at + 1 :]

    def verdicts(self):
        """By label, from left to right."""
        file = io.StringIO()
        csv.writer(file).writerows([["Event", *self.headings], *([label, *row] for label, row in self.rows.items())])
        found = {label: [] for label in self.rows}
        for result in results(file.getvalue()):
            found[list(self.rows)[result.line - 2]].append(result.verdict)
        return found

    def expected(self, spoiled=None):
        rest = ["ok"] * (len(self.columns) - 1)
        return {label: ["mismatch" if label == spoiled else "ok", *rest] for label in self.rows}


TABLES = st.builds(Table, st.integers(0, 10**6), st.sampled_from([arms, intervals]), st.integers(5, len(LABELS)))
SOME_LABEL = st.sampled_from(LABELS[:5])


@FEW
@given(TABLES)
def test_each_result_of_a_right_table_passes_once(table):
    assert table.verdicts() == table.expected()


@FEW
@given(TABLES, SOME_LABEL)
def test_one_wrong_number_is_one_finding_in_any_order_of_the_rows(table, label):
    table.spoil(label)
    assert table.verdicts() == table.expected(label)
    table.rows = dict(table.draw.sample(list(table.rows.items()), len(table.rows)))
    assert table.verdicts() == table.expected(label)


@FEW
@given(TABLES, SOME_LABEL, st.sampled_from(MISLEADING), st.booleans())
def test_no_label_removes_a_result_or_changes_its_verdict(table, label, name, is_spoiled):
    if is_spoiled:
        table.spoil(label)
    table.rows = {name if old == label else old: row for old, row in table.rows.items()}
    assert table.verdicts() == table.expected(name if is_spoiled else None)


@FEW
@given(TABLES, SOME_LABEL, st.sampled_from(list(OTHER_THINGS)))
def test_a_column_of_other_things_changes_no_verdict(table, label, heading):
    table.spoil(label)
    table.headings.append(heading)
    for row in table.rows.values():
        row.append(OTHER_THINGS[heading](table.draw))
    assert table.verdicts() == table.expected(label)


@FEW
@given(TABLES, st.sets(st.sampled_from(LABELS), min_size=1))
def test_no_spoiled_cell_passes_or_vanishes_however_many_there_are(table, labels):
    labels &= table.rows.keys()
    assume(labels)
    for label in labels:
        table.spoil(label)
    found = table.verdicts()
    assert all(len(verdicts) == len(table.columns) for verdicts in found.values())
    assert all(found[label][0] in ("mismatch", "unchecked") for label in labels)
