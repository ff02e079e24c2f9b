import json
import re
import shutil
import subprocess

import pytest

import proofs
from proofs import registry
from proofs.kernel.axioms import AXIOMS
from proofs.kernel.language import variables
from proofs.statement import Statement
from verify.cli.main import main
from verify.report.proofs import TOPICS


@pytest.fixture
def prove(capsys):
    def run(*arguments, jobs=1):
        """In this process a theorem is proved once for all the tests."""
        status = main(["prove", *arguments, "--jobs", str(jobs)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def false_theorem(monkeypatch):
    (x,) = variables("x")
    entry = registry.Entry("too-good", "Every x_1 is positive", Statement(x > 0), {}, lambda proof: proof.have(x > 0))
    monkeypatch.setitem(registry._entries(), entry.name, entry)


def test_lists_every_theorem_as_proved(prove):
    status, out, err = prove()
    count = len(proofs.names())
    assert (status, err) == (0, "")
    assert sorted(re.findall(r"^  proved  (\S+)", out, re.MULTILINE)) == sorted(proofs.names())
    assert f"{count} of {count} theorems proved" in out


@pytest.mark.thorough
def test_several_cores_give_the_same_list(prove):
    assert prove(jobs=2) == prove(jobs=1)


def test_every_topic_has_a_heading():
    assert {registry.entry(name).topic for name in proofs.names()} <= TOPICS.keys()


def test_shows_statement_conditions_steps_and_axioms(prove):
    status, out, _ = prove("lemma-3")
    assert status == 0
    assert "Statement\n  beta_cdf(a, b2, c1) <= beta_cdf(a, b1, c2)\n" in out
    assert "Conditions\n  0 < b1 <= b2, 0 < c1 <= c2\n" in out
    flowing, result = " ".join(out.split()), proofs.theorem("lemma-3")
    assert all(step.text in flowing for step in result.steps)
    assert [axiom for axiom, wording in sorted(AXIOMS.items()) if wording in flowing] == list(result.axioms)


def test_every_theorem_reads_in_plain_ascii(prove):
    status, out, _ = prove(*proofs.names())
    assert status == 0
    assert out.isascii()
    assert out.count("\nProof\n  1. ") == len(proofs.names())


@pytest.mark.parametrize("typed", ["Lemma 3", "lemma_3", "LEMMA3", " lemma-3"])
def test_a_name_may_be_typed_loosely(prove, typed):
    assert prove(typed) == prove("lemma-3", "lemma-3")


def test_json(prove):
    status, out, _ = prove("binomial-upper-tail", "--json")
    report = json.loads(out)
    (theorem,) = report["theorems"]
    assert (status, theorem["name"], theorem["verdict"]) == (0, "binomial-upper-tail", "proved")
    assert theorem["statement"].endswith("== beta_cdf(t, x, n - x + 1)")
    assert "1 <= x" in theorem["given"]
    assert theorem["integers"] == ["n", "x"]
    assert "induction" in theorem["axioms"]
    assert report["axioms"].keys() == set(theorem["axioms"])


def test_lemmas_leave_nothing_cited_unshown(prove):
    theorems = json.loads(prove("proposition-1", "--lemmas", "--json")[1])["theorems"]
    names = [theorem["name"] for theorem in theorems]
    assert names[0] == "proposition-1"
    assert "lemma-3-strict" in names
    assert sorted(names[1:]) == sorted({used for theorem in theorems for used in theorem["uses"]})


def test_latex_states_the_theorem(prove):
    status, out, _ = prove("lemma-3", "--latex")
    assert status == 0
    assert out.startswith(r"\documentclass")
    assert r"F(a; b_{2}, c_{1}) \le F(a; b_{1}, c_{2})" in out


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_within_the_margins(prove, tmp_path, false_theorem):
    (tmp_path / "all.tex").write_text(prove("--latex")[1], encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-800:]
    assert "Overfull" not in done.stdout


@pytest.mark.parametrize("form", [[], ["too-good"], ["too-good", "--json"], ["too-good", "--latex"]], ids=str)
def test_a_refused_proof_is_undecided(prove, false_theorem, form):
    status, out, _ = prove(*form)
    assert status == 3
    assert "undecided" in out
    assert "arithmetic does not show" in " ".join(out.split())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["lemma-3", "prop-1"], "no theorem is named 'prop-1'; did you mean proposition-1"),
        (["mle"], "binomial-mle"),
        (["lemma", "3"], "did you mean lemma-3"),
        (["z" * 10_000], "`verify prove` lists them all"),
        ([""], "`verify prove` lists them all"),
        (["--latex", "--json"], "choose one"),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_line(prove, arguments, advice):
    status, out, err = prove(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert advice in err
    assert len(err) < 300
