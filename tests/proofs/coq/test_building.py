"""Coq itself checks exports. `pytest -m coq` runs these."""

import json
import re
from dataclasses import replace

import pytest

from proofs.claims import parse
from proofs.coq.export import claim_folder, coq_name, theorems_folder
from proofs.kernel import algebra, arithmetic, logic
from proofs.kernel.calculus import derivative
from proofs.kernel.functions import DEFINITIONS, FUNCTIONS
from proofs.kernel.gate import Accepted, Statement
from proofs.kernel.language import all_of, eq, exp, variables
from proofs.kernel.terms import SIGNATURES, function, node
from tests.proofs.coq.building import assumptions, build, files_of, foreign, missing
from verify.claims.proving import by_prover
from verify.cli.main import main

pytestmark = pytest.mark.coq

TAILS = [f"{family}-{side}-tail" for family in ("binomial", "poisson") for side in ("upper", "lower")]
MAIN_THEOREMS = [*TAILS, "lemma-3", "lemma-4", "proposition-1", "proposition-2", "theorem-1"]
x, y = variables("x y")
CHEAT = "Import Prelude.\nLemma claim_holds : claim_statement. Proof. reflexivity. Qed.\nEnd Replay"


@pytest.fixture(autouse=True)
def installed():
    if missing():
        pytest.skip(f"not installed: {', '.join(missing())}")


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return tmp_path_factory.mktemp("coq")


def exported(theorem):
    return claim_folder(Statement(theorem.conclusion), Accepted((theorem,), frozenset(), ()))


def assert_accepted(files, place):
    built = build(files, place)
    assert built.returncode == 0, built.stdout[-2000:]
    return built.stdout


def assert_refused(files, place, name="claim.v"):
    built = build(files, place)
    assert built.returncode != 0
    assert re.search(rf'File "\./{name}", line \d+.*\nError', built.stdout), built.stdout[-2000:]


def test_the_main_theorems_rest_on_coqs_library_alone(tmp_path, capsys):
    assert main(["prove", *MAIN_THEOREMS, "--coq", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["coq"]["premises"] == []
    files = files_of(tmp_path)
    assert not any(re.search(r"\b(Admitted|admit|Axiom|Parameter|Hypothesis|premise_\d)\b", t) for t in files.values())
    output = assert_accepted(files, tmp_path)
    for name in MAIN_THEOREMS:
        own = output.split(f"COQC {coq_name(name)}.v\n")[1].split("COQC ")[0]
        assert f"{coq_name(name)}_statement =" in own
        theorem, definedness = assumptions(own)
        assert "ClassicalDedekindReals.sig_forall_dec" in theorem
        assert not foreign(theorem | definedness)


def test_an_axiom_would_be_seen(place):
    files = exported(arithmetic.arith(x < x + 1)).files
    cheat = re.sub(r"Theorem (claim : \w+\.)\n.*", r"Axiom \1", files["claim.v"])
    assert foreign(assumptions(assert_accepted(files | {"claim.v": cheat}, place))[0]) == {"claim"}


@pytest.mark.parametrize("line", ["Definition Gamma (_ : R) : R := 5.", "Definition claim_statement := 5 = 5."])
def test_the_prelude_cannot_change_what_a_statement_means(line, place):
    files = exported(arithmetic.arith(x < x + 1)).files
    files["prelude/Prelude.v"] += line
    false = re.sub(r"(?s)Prop :=.*?\.\n", "Prop := Gamma 1 = 5.\n", files["claim.v"], count=1)
    false = re.sub(r"(?s)Import Prelude\..*End Replay", CHEAT, false)
    assert_refused(files | {"claim.v": false}, place)
    # The cheat does work where the prelude is imported outside the module.
    careless = false.replace("Import Definitions", "Import Prelude") if "Gamma" in line else false
    assert_accepted(files | {"claim.v": careless.replace("End Replay.", "End Replay. Import Prelude.")}, place)


def test_a_discrete_tail_is_the_sum_of_its_masses(place):
    files = exported(arithmetic.arith(x < x + 1)).files
    sums = """From Priorproof Require Import Definitions.
    Goal forall k m, poisson_cdf k m = sum (fun j => poisson_pmf j m) 0 (floor k). Proof. reflexivity. Qed.
    Goal forall k n p, exists filler, binom_cdf k n p =
      If integer n /\\ 0 <= n /\\ 0 <= p <= 1 then sum (fun j => binom_pmf j n p) 0 (floor k) else filler.
    Proof. eexists. reflexivity. Qed."""
    assert_accepted(files | {"claim.v": sums}, place)


def test_a_strengthened_statement_is_refused(place):
    statement = parse("gamma_cdf(t, b) < gamma_cdf(t, a)", "t > 0, a > 0, b == a + 1")
    files = claim_folder(statement, by_prover(statement).accepted).files
    assert_accepted(files, place)
    for old, new in [("0 < t ->", "0 <= t ->"), ("gamma_cdf t b", "2 * gamma_cdf t b")]:
        assert old in files["claim.v"].split("Lemma")[0]
        for count in (1, -1):  # in the statement alone, and in the proof too
            assert_refused(files | {"claim.v": files["claim.v"].replace(old, new, count)}, place)


def test_a_listed_theorem_with_a_wider_range_is_refused(place):
    files = theorems_folder(["beta-unit-second"]).files
    assert_accepted(files, place)
    wider = files["beta_unit_second.v"].replace("0 < a ->", "-1 < a ->", 1)
    assert_refused(files | {"beta_unit_second.v": wider}, place, "beta_unit_second.v")


def arith_believes_anything(patch):
    patch.setattr(arithmetic, "_contradict", lambda _: True)
    return arithmetic.arith(x * x > 0)


def derivative_of_exp_is_doubled(patch):
    patch.setitem(FUNCTIONS, "exp", replace(FUNCTIONS["exp"], slope=lambda u: 2 * exp(u)))
    return derivative(function(x, exp(x)), y)


def field_forgets_that_a_divisor_may_be_zero(patch):
    patch.setattr(algebra.Normaliser, "whole_power", lambda self, base, power: self.value(base) ** power)
    patch.setattr("proofs.coq.export.definedness", lambda _: [])
    return algebra.field(x / x, 1)


def generalise_ignores_the_hypotheses(patch):
    patch.setattr(logic, "_require_arbitrary", lambda *_: None)
    return logic.discharge(x > 0, logic.generalise(x, logic.assume(x > 0)))


@pytest.mark.parametrize(
    "broken",
    [
        arith_believes_anything,
        derivative_of_exp_is_doubled,
        field_forgets_that_a_divisor_may_be_zero,
        generalise_ignores_the_hypotheses,
    ],
)
def test_what_a_broken_rule_proves_is_refused(broken, monkeypatch, place):
    folder = exported(broken(monkeypatch))
    assert folder.premises == ()
    assert_refused(folder.files, place)


def test_each_definition_is_the_preludes(monkeypatch, place):
    monkeypatch.setattr("proofs.coq.export.definedness", lambda _: [])
    terms = (node(op, *variables("a b c d")[: len(SIGNATURES[op][0])]) for op in DEFINITIONS if op != "indicator")
    each = [arithmetic.arith(eq(term, DEFINITIONS[term.op](*term.args))) for term in terms]
    folder = exported(arithmetic.arith(all_of(*(theorem.conclusion for theorem in each)), *each))
    assert folder.premises == ()
    assert_accepted(folder.files, place)


@pytest.mark.parametrize(
    ("claim", "given", "integers", "premises"),
    [
        ("x*gamma(1/3) > 2*x", "x > 0", "", 1),
        ("x*exp(1/3) > 1.39*x", "x > 0", "", 0),
        ("exp(fun + θ) >= 1 + fun + θ", "", "", 0),
        ("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", "a > 0, b > 0, c > 0", "", 0),
        ("p**3*(1 - p)**2 < 0.035", "0 < p < 1", "", 0),
        ("poisson_sf(k, m) == gamma_cdf(m, k + 1)", "m > 0, k >= 0", "k", 0),
        ("binom_cdf(k, n, p) == 1 - beta_cdf(p, k + 1, n - k)", "0 <= p <= 1, 0 <= k < n", "k, n", 0),
        ("diff(log(x) + factorial(x), x) > diff(factorial(x), x)", "x > 0", "", 0),
        ("diff(digamma(2*x), x, 2) == 4*polygamma(2, 2*x) and polygamma(1, x) > 1/x", "x > 0", "", 0),
        ("Limit(polygamma(2, y) + lambertw(y), y, x) == polygamma(2, x) + lambertw(x)", "x > 0", "", 0),
        ("diff(lambertw(x), x) > 0 and lambertw(x)*exp(lambertw(x)) == x", "x > 0", "", 0),
        ("P(X <= binom_ppf(q, n, p)) >= q", "X ~ Binomial(n, p), n >= 0, 0 <= p <= 1, 0 < q < 1", "n", 0),
        ("poisson_ppf(q, m) >= 0", "m >= 0, 0 < q < 1", "", 0),
        ("kl(q, 1/2) == log(2) - entropy(q)", "0 <= q <= 1", "", 0),
        ("floor(n/2) + ceil(n/2) == n", "", "n", 0),
    ],
)
def test_a_claim_builds(claim, given, integers, premises, place):
    statement = parse(claim, given, integers)
    folder = claim_folder(statement, by_prover(statement).accepted)
    assert len(folder.premises) == premises
    lists = assumptions(assert_accepted(folder.files, place))
    assert lists
    assert not foreign(set().union(*lists))
