"""`--coq`, without Coq."""

import json
import re
from pathlib import Path

import pytest

from proofs.claims import parse
from proofs.coq.export import claim_folder
from proofs.coq.printing import INFIX, RENAMED
from proofs.coq.script import prelude, prelude_lemmas
from proofs.kernel.axioms import AXIOMS
from proofs.kernel.functions import FUNCTIONS
from verify.claims.proving import by_prover
from verify.cli.main import BAD_INPUT, main
from verify.report.coq import show_folder

THEOREM = "exp-tangent"


@pytest.fixture
def verify(capsys, monkeypatch):
    monkeypatch.setenv("PATH", "")

    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_prelude_covers_the_kernel():
    assert {f"law_{name.replace('-', '_')}" for name in AXIOMS} <= prelude_lemmas()
    defined = re.findall(r"^Definition (\w+)", prelude()["Definitions.v"], re.MULTILINE)
    coqs_own = {"neg", "where", "observation", "e", "exp", "ln", "sqrt", "PI", "Rabs", "Rmin", "Rmax", *INFIX}
    assert {RENAMED.get(op, op) for op in FUNCTIONS} - coqs_own <= set(defined)
    assert not re.search(r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Unset)\b", "".join(prelude().values()))


def test_a_premise_is_in_the_statement_and_is_listed(verify, tmp_path):
    status, out, _ = verify("claim", "θ*gamma(1/3) > 2*θ", "--given", "θ > 0", "--coq", tmp_path, "--json")
    (premise,) = json.loads(out)["coq"]["premises"]
    assert (status, premise["name"]) == (0, "premise_1")
    assert "gamma(1/3)" in premise["formula"]
    top = " ".join((tmp_path / "claim.v").read_text().split("Lemma")[0].split())
    assert "Prop := premise_1 -> forall theta : R, 0 < theta -> 2 * theta < theta * Gamma (1 / 3)." in top


def test_an_enclosure_that_coq_cannot_prove_is_avoided(verify, tmp_path):
    answer = json.loads(verify("claim", "gamma_ppf(0.95, 1) < 3", "--coq", tmp_path, "--json")[1])
    assert answer["enclosures"] == ["gamma_ppf(0.95, 1) < 3"]
    assert answer["coq"]["premises"] == []
    assert "CoqInterval" in answer["coq"]["needs"]


@pytest.mark.parametrize(
    ("claim", "given", "is_whole"),
    [
        ("gamma(x) > 0.8", "1 <= x <= 2", True),
        ("norm_cdf(x) < 0.98", "0 <= x <= 2", True),
        ("norm_cdf(2) < 0.98", "", True),
        pytest.param("x**4*y**2 + x**2*y**4 - 3*x**2*y**2 + 1 >= 0", "", True, marks=pytest.mark.thorough),
        ("x*gamma(1/3) > 2*x", "x > 0", False),
    ],
)
def test_a_premise_that_is_the_whole_claim_says_so(claim, given, is_whole, capsys):
    statement = parse(claim, given)
    show_folder(Path("proof"), claim_folder(statement, by_prover(statement).accepted), aside=False)
    assert ("Coq checks nothing of the claim" in capsys.readouterr().out) == is_whole


def test_nothing_is_written_for_a_false_claim(verify, tmp_path):
    status, out, _ = verify("claim", "1 > 2", "--coq", tmp_path / "proof")
    assert status == 1
    assert "nothing was written" in out
    assert not (tmp_path / "proof").exists()


@pytest.mark.parametrize("name", ["exp_tangent.v", "_CoqProject", "Makefile", "prelude/Gamma.v", "prelude"])
def test_a_users_file_is_kept(name, verify, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    status, _, error = verify("prove", THEOREM, "--coq", tmp_path)
    assert status == BAD_INPUT
    assert str(tmp_path / name) in error
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_an_export_is_replaced_unless_it_was_edited(verify, tmp_path):
    (tmp_path / "notes.v").write_text("mine")
    (tmp_path / "Makefile").write_text("## GNUMakefile for Coq 8.16.1\n")
    for _ in range(2):
        assert verify("prove", THEOREM, "--coq", tmp_path)[0] == 0
    with (tmp_path / "exp_tangent.v").open("a") as file:
        file.write("Check exp_tangent.\n")
    before = contents(tmp_path)
    assert verify("prove", THEOREM, "--coq", tmp_path)[0] == BAD_INPUT
    assert contents(tmp_path) == before
    assert verify("prove", THEOREM, "--coq", tmp_path, "--force")[0] == 0
    assert "Check" not in (tmp_path / "exp_tangent.v").read_text()
    assert (tmp_path / "notes.v").read_text() == "mine"
