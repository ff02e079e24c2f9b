"""The search is outside the trusted base: however it is sabotaged, no true claim is refuted."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from proofs.claims import parse, read_expression
from proofs.kernel import logic
from proofs.kernel.arithmetic import arith
from proofs.kernel.language import FALSE, TRUE
from proofs.kernel.terms import variable
from verify.claims import sides
from verify.claims.racing import Race, Side
from verify.evaluate.boxes import Cover
from verify.evaluate.gate import fault_at
from verify.evaluate.rulings import Ruling, Status
from verify.search import statements
from verify.search.intervals import IntervalProperty
from verify.search.refuter import Refuter
from verify.search.results import Findings
from verify.search.run import search
from verify.search.statements import StatementProperty, searchable


def gate(claim, propose=sides.theorems_for, **point):
    return fault_at(parse(*claim), {name: read_expression(text) for name, text in point.items()}, propose)


@pytest.mark.parametrize(
    ("claim", "point", "missing"),
    [
        (("x > 0",), {"x": "0"}, ""),
        (("x < 1.414", "x**2 == 2"), {"x": "sqrt(2)"}, ""),
        (("t < 0.1", "beta_cdf(t, 2.5, 3.5) == 0.3"), {"t": "beta_ppf(0.3, 2.5, 3.5)"}, ""),
        (("gamma_cdf(t, 1) < 1 - exp(-t)",), {"t": "1"}, ""),
        (("Limit((1 + 1/n)**n, n, oo) == 3",), {}, ""),
        (("x/x == 1",), {"x": "0"}, "x != 0"),
    ],
)
def test_a_real_fault_passes(claim, point, missing):
    fault = gate(claim, **point)
    assert (fault.point.keys(), fault.missing) == (point.keys(), missing)


@pytest.mark.parametrize(
    ("claim", "point"),
    [
        (("x > 0",), {"x": "1"}),
        (("x > 0", "x > 1"), {"x": "0"}),
        (("x > 0", "log(x) < 1"), {"x": "0"}),
        (("n**2 >= n", "", "n"), {"n": "1/2"}),
        (("x**2 == 2", "x**2 == 2"), {"x": "sqrt(2) + 1e-300"}),
        (("x == x",), {"x": "log(0)"}),
        (("x > y",), {"x": "0"}),
        (("x > 0",), {"x": "-y**2"}),
    ],
)
def test_a_point_that_shows_nothing_does_not(claim, point):
    assert gate(claim, **point) is None


@pytest.mark.parametrize("cheat", [logic.assume, lambda goal: arith(goal, logic.assume(FALSE)), lambda _: arith(TRUE)])
def test_a_prover_that_cheats_at_a_tie(cheat):
    assert gate(("exp(x) == exp(x/2)**2",), lambda formula: [cheat(formula)], x="1") is None


def wrongly_solved(equation, name):
    return variable("y") * 0 - 5, ()


SABOTAGE = {
    "all is violated": (StatementProperty, "check", lambda *_: Ruling(Status.VIOLATED)),
    "all is undefined": (StatementProperty, "check", lambda *_: Ruling(Status.UNDEFINED, missing="x > 9")),
    "conditions are lost": (statements, "conjuncts", lambda _: ()),
    "integers are forgotten": (StatementProperty, "integers", frozenset()),
    "equations are solved wrongly": (statements, "solve", wrongly_solved),
}
TRUE_CLAIM = parse("x*(n**2 - n) >= 0 and x > 0", "x == y + 1, y > 0", "n")


@pytest.mark.parametrize("sabotage", SABOTAGE.values(), ids=SABOTAGE)
def test_a_search_that_is_sabotaged(sabotage, monkeypatch):
    monkeypatch.setattr(*sabotage)
    subject = searchable("claim", TRUE_CLAIM)
    assert search(subject, examples=40, seed=0, jobs=1).verdict == "undecided"
    assert not any(findings.fault for findings in Refuter(TRUE_CLAIM, batches=1).run())


def test_a_property_of_the_library_that_is_checked_wrongly(monkeypatch):
    monkeypatch.setattr(IntervalProperty, "check", lambda *_: Ruling(Status.VIOLATED))
    assert search("proposition-1", examples=3, seed=0, jobs=1).verdict == "undecided"


def test_boxes_that_give_a_false_lead(monkeypatch):
    monkeypatch.setattr(sides, "by_boxes_alone", lambda *_: Cover({}, (), 1, {"x": Fraction(-1)}))
    assert sides._from_boxes(parse("x > 0", "x > 1"), 1, Findings()) == sides.Surveyed(())


def test_samples_that_break_the_conditions(monkeypatch):
    monkeypatch.setattr(sides, "samples", lambda *_: [{"x": Fraction(-1)}])
    assert list(sides._opposites(parse("Limit(x + 1/n, n, oo) > 0", "x > 0"))) == []


def test_a_fault_in_another_statement_is_not_heard():
    race = Race(parse("x > 0", "x > 1"))
    race.hear(Side.REFUTER, replace(race.findings, fault=gate(("x > 0",), x="0")))
    assert not race.has_fault


def test_only_the_gate_makes_a_fault():
    root = Path(verify.__file__).parent
    makers = [path for path in root.rglob("*.py") if " Fault(" in path.read_text("utf-8").replace("=", " ")]
    assert makers == [root / "evaluate" / "gate.py"]
