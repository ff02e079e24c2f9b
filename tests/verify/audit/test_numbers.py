from dataclasses import replace

import mpmath
import pytest

from proofs.claims import read_expression
from proofs.kernel.language import eq
from proofs.kernel.terms import substitute, variable
from verify.audit import audit, evidence
from verify.audit.checks import equations, identities
from verify.audit.results import Settings
from verify.audit.selection import select
from verify.families import Binomial

SETTINGS = Settings(digits=15, seed=0)
(RIGHT,) = select(["binom-exact-n10-x5-lower"]).entries
ITS_EQUATION = "binomial", "exact", "lower", "5", "10"


@pytest.mark.thorough
def test_the_numbers_at_a_thousand_digits():
    precision = mpmath.mp.prec
    rows = audit("numbers", digits=1000).claims
    wrong = {(row.number.printed, row.number.correction) for row in rows if row.verdict != "certified"}
    assert len(rows) == 40
    assert wrong == {("0.798", "0.789"), ("0.215", "0.216")}
    assert sum(len(row.number.value) > 1000 for row in rows) == 36
    assert mpmath.mp.prec == precision


@pytest.mark.parametrize(
    ("printed", "verdict", "correction"),
    [
        ("0.187", "certified", None),
        ("0.19", "certified", None),
        ("0.188", "erratum", "0.187"),
        ("0.186", "erratum", "0.187"),
        ("0.1870", "erratum", "0.1871"),
    ],
)
def test_the_verdict_follows_the_printed_end(printed, verdict, correction):
    entry = replace(RIGHT, printed=printed)
    (outcome,) = evidence.number(entry, SETTINGS)
    assert (outcome.verdict, outcome.number.correction) == (verdict, correction)
    assert equations.end(entry, SETTINGS, *ITS_EQUATION).verdict == "certified"


@pytest.mark.parametrize(("printed", "verdict"), [("4", "certified"), ("2", "erratum"), ("6", "erratum")])
def test_the_verdict_follows_the_printed_count(printed, verdict):
    outcome = equations.extra(replace(RIGHT, printed=printed), SETTINGS, "binomial", "5", "10")
    assert (outcome.verdict, outcome.number.value) == (verdict, "4")


def test_the_equation_catches_a_fault_in_the_last_digits():
    slightly_off = replace(RIGHT, value=read_expression("beta_ppf(0.025, 5 + 5e-13, 6)"))
    assert equations.end(slightly_off, SETTINGS, *ITS_EQUATION) == equations.DISAGREES


def test_the_equation_catches_a_misprint_that_the_table_checker_passes(monkeypatch):
    check = evidence.check_number
    monkeypatch.setattr(evidence, "check_number", lambda *arguments: replace(check(*arguments), ok=True))
    assert equations.end(replace(RIGHT, printed="0.188"), SETTINGS, *ITS_EQUATION) == equations.DISAGREES


def test_the_equations_catch_a_wrong_count(monkeypatch):
    extra = Binomial(5, 10).extra_observations("uniform")
    monkeypatch.setattr(Binomial, "extra_observations", lambda *_, **__: replace(extra, whole=6))
    assert equations.extra(replace(RIGHT, printed="6"), SETTINGS, "binomial", "5", "10") == equations.DISAGREES


@pytest.mark.thorough
@pytest.mark.parametrize("check", [identities.by_algebra, identities.by_mpmath])
@pytest.mark.parametrize(("name", "slip"), [("binom-lower-tail-is-beta", "x"), ("poisson-upper-tail-is-gamma", "y")])
def test_a_tail_identity_passes_its_second_checks_and_a_slip_does_not(check, name, slip):
    (entry,) = select([name]).entries
    statement = entry.claim.statement
    left, right = statement.conclusion.args
    slipped = replace(statement, conclusion=eq(left, substitute(right, {"n": variable("n") + variable(slip) / 10**60})))
    wrong = replace(statement, conclusion=eq(left, substitute(right, {"n": variable("n") + 1})))
    assert check(entry, SETTINGS).verdict == "tested"
    claim = replace(entry.claim, statement=slipped if check is identities.by_mpmath else wrong)
    assert check(replace(entry, claim=claim), SETTINGS).verdict == "undecided"
