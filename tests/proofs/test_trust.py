"""Theorems are proved afresh in a new process, and a second solver checks whatever z3 was believed about."""

import json
import multiprocessing
import subprocess
import sys
from collections import Counter

import cvc5
import pytest

import proofs

# Coverings settle most polynomial problems, and linearisation some others.
STRATEGIES = ({"nl-cov": "true"}, {"nl-ext": "full", "nl-ext-tplanes": "true", "nl-cov": "false"})
OPTIONS = {"incremental": "false", "tlimit-per": "600"}
MOST_SECONDS = 5
RECORD = """
import json, sys
import proofs
from proofs.kernel import arithmetic

believed, solve = {}, arithmetic.solve

def recording(script, engine):
    outcome = solve(script, engine)
    if outcome == "unsat":
        believed[script] = None
    return outcome

arithmetic.solve = recording
for name in sys.argv[1:]:
    proofs.theorem(name)
print(json.dumps(list(believed)))
"""


def cvc5_outcomes(scripts):
    """In a process that can be killed: on a few scripts cvc5 heeds no limit, and fills the memory."""
    waiting = iter(scripts)
    while True:
        with multiprocessing.get_context("fork").Pool(1) as pool:
            try:
                for script in waiting:
                    yield pool.apply_async(cvc5_outcome, [script]).get(MOST_SECONDS)
                return
            except multiprocessing.TimeoutError:
                yield "unknown"


def cvc5_outcome(script):
    outcomes = (attempt(script, strategy) for strategy in STRATEGIES)
    return next((outcome for outcome in outcomes if outcome in ("sat", "unsat")), "unknown")


def attempt(script, strategy):
    manager = cvc5.TermManager()
    solver = cvc5.Solver(manager)
    for option, setting in (OPTIONS | strategy).items():
        solver.setOption(option, setting)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_UFNIRA)\n{script}", "obligation")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())


@pytest.mark.parametrize(
    "names",
    [
        pytest.param(["proposition-1", *proofs.names()[::50]], id="some"),
        pytest.param(proofs.names(), id="all", marks=pytest.mark.thorough),
    ],
)
def test_cvc5_never_disagrees_with_z3(names):
    recorded = subprocess.run([sys.executable, "-O", "-c", RECORD, *names], capture_output=True, text=True, check=True)
    scripts = json.loads(recorded.stdout)
    assert len(scripts) > 100
    outcomes = Counter(cvc5_outcomes(scripts))
    assert outcomes["sat"] == 0
    assert outcomes["unknown"] <= len(scripts) // 20  # about 1 in 200, but some theorems have more than their share


def test_the_replay_can_disagree():
    assert [*cvc5_outcomes(["(declare-fun s0 () Real) (assert (< (* s0 s0) 2.0))"])] == ["sat"]
