import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import verify
from proofs.claims import parse
from verify.claims.deciding import _result
from verify.claims.proving import Failure
from verify.claims.racing import Race, Side
from verify.claims.sides import Proven, _from_boxes
from verify.evaluate.gate import Fault
from verify.search.results import ClaimResult, Findings
from verify.workers.children import Finished

PROVER, REFUTER = Side
CLAIM = parse("x > 0")
BLANK = ClaimResult("x > 0", (), (), "undecided")
PROOF = Proven((), (), (), {"x": "1"})
BOTH_FINISHED = {PROVER: Finished(), REFUTER: Finished()}


def test_sympy_input_is_refuted_with_an_exact_witness():
    x = sympy.Symbol("x")
    result = verify.claim(x * (1 - x) < sympy.Rational(1, 4), given=[x > 0], repairs=False)
    assert (result.verdict, result.witness) == ("refuted", {"x": "0.5"})
    assert not result


def test_it_works_from_a_thread_of_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import threading, verify\n"
        "def decide():\n"
        "    result = verify.claim('gamma_cdf(t, a + 1) < gamma_cdf(t, a)', given='t > 0, a > 0')\n"
        "    print(result.verdict, sorted(result.example))\n"
        "threading.Thread(target=decide).start()\n"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("proved ['a', 't']\n", "")
    assert list(tmp_path.iterdir()) == [script]


def test_a_counterexample_must_hold_however_the_conditions_were_meant():
    with pytest.raises(verify.InputError, match="may bound both r and s"):
        verify.claim("r*s < 1", given="0 < r, s < 1")
    refuted = verify.claim("r*s < 1/2", given="0 < r, s < 1", repairs=False)
    assert all(0 < Fraction(value) < 1 for value in refuted.witness.values())


def test_a_failed_assertion_shows_the_counterexample():
    with pytest.raises(AssertionError, match="refuted at n = "):
        assert verify.claim("beta_ppf(0.95, 1, n) < 2.995/n", given="n >= 1", integers="n", repairs=False)


def test_an_unknown_theorem_is_bad_input():
    with pytest.raises(verify.InputError, match="did you mean hoeffding"):
        verify.claim("x > 0", using="hoefding")


def test_contradictory_conditions_are_bad_input():
    with pytest.raises(verify.InputError, match="contradict"):
        verify.claim("x > 5", given="x > 1, x < 0")


def test_a_claim_without_variables_may_rest_on_ball_arithmetic_and_says_so():
    result = verify.claim("gamma_ppf(1/2, 7/3) < 2.01")
    assert result.verdict == "proved"
    assert "ball arithmetic" in result.steps[0]


def test_running_out_of_time_is_undecided():
    result = verify.claim("exp(x) >= 1 + x", timeout="0.01")
    assert result.verdict == "undecided"
    assert "time limit of 0.01 s" in result.reason


@pytest.mark.parametrize(("options", "message"), [({"timeout": 0}, "timeout"), ({"given": "x ^ 2 > 1"}, r"\*\*")])
def test_bad_input_is_refused_before_any_work(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.claim("x > 0", **options)


def test_a_prover_that_gave_up_is_not_said_to_have_run_out_of_time():
    race = Race(CLAIM, failure=Failure("no proof was found", stuck=("x > 0",)), findings=Findings(example={}))
    result = _result(BLANK, race, 30)
    assert (result.reason, result.stuck) == ("no proof was found, and no counterexample was found", ("x > 0",))


@pytest.mark.parametrize("missing", ["", "x != 0"])
def test_a_proof_never_outranks_a_certified_fault(missing):
    findings = Findings(example={"x": "1"}, fault=Fault(CLAIM, {"x": "0"}, "it fails", missing))
    assert (
        _result(BLANK, Race(CLAIM, proven=PROOF, findings=findings, finished=BOTH_FINISHED), 30).verdict == "undecided"
    )


def test_a_side_that_crashed_is_reported():
    race = Race(CLAIM, findings=Findings(example={}), finished={PROVER: Finished("MemoryError"), REFUTER: Finished()})
    assert _result(BLANK, race, 30).tried[-1] == "The prover failed: MemoryError"


def test_boxes_name_the_ranges_on_either_side_of_a_tight_point():
    statement = parse("1/gamma(x) + 1/gamma(1/x) <= 2", "0.5 <= x <= 2")
    below, above = _from_boxes(statement, 400, Findings()).conditions
    assert below.startswith("x <= 0.9") and above.startswith("1.0")


def test_no_range_is_named_that_the_conditions_rule_out():
    statement = parse("binom_sf(k-1,n,p) <= exp(-2*(k-n*p)**2/n)", "0<p<1, n*p<=k<=n, n>=1", "n,k")
    assert "k <= 0" not in _from_boxes(statement, 400, Findings()).conditions
