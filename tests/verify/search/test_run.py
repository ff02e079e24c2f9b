import gc
import itertools
import os
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import joblib
import pytest

from tests.shares import is_long_run
from verify import InputError, Undecided
from verify.cli.main import main
from verify.search.catalog import named_property
from verify.search.run import search
from verify.search.statements import statement_property
from verify.search.trials import trials
from verify.workers import pool

OUTSIDE_THE_HYPOTHESES = [
    ("proposition-1", "r", "1", "1.001"),
    ("proposition-1", "s", "1", "1.01"),
    ("proposition-2", "theta", "1", "1.0001"),
    ("proposition-2", "beta", "0", "0.001"),
    ("negative-binomial", "r", "0", "0.001"),
]


@pytest.mark.parametrize(("name", "variable", "low", "high"), OUTSIDE_THE_HYPOTHESES)
def test_leaving_the_hypotheses_gives_a_small_round_counterexample(capsys, name, variable, low, high):
    for seed in range(20 if is_long_run() else 1):
        result = search(name, examples=5000, seed=seed, ranges={variable: (low, high)})
        assert result.verdict == "refuted"
        assert Fraction(low) < Fraction(result.witness[variable]) <= Fraction(high)
        assert all(
            len(value.replace(".", "").strip("0")) <= 3 for name, value in result.witness.items() if name != variable
        )
        main([*shlex.split(result.command)[1:], "--json"])
        assert '"outside"' in capsys.readouterr().out


def test_the_strategies_go_where_things_break():
    points = [example for _, (example, _) in trials(named_property("proposition-1"), 500, seed=0)]
    wanted = {
        "n = 1": lambda p: p["n"] == 1,
        "a huge n": lambda p: p["n"] > 10**11,
        "x = 0": lambda p: p["x"] == 0 and p["n"] > 100,
        "x = 1": lambda p: p["x"] == 1 and p["n"] > 100,
        "x = n - 1": lambda p: p["x"] == p["n"] - 1 > 100,
        "x = n": lambda p: p["x"] == p["n"] > 100,
        "x between": lambda p: 100 < p["n"] / 4 < p["x"] < p["n"] * 3 / 4,
        "a tiny shape": lambda p: p["r"] < 1e-200,
        "shape 1": lambda p: p["s"] == 1,
        "a hair under 1": lambda p: 0 < 1 - p["r"] < 1e-20,
        "a far tail": lambda p: 0 < p["alpha2"] < 1e-90,
        "hardly an interval": lambda p: p["alpha1"] + p["alpha2"] > 0.999,
    }
    assert [name for name, test in wanted.items() if not any(map(test, points))] == []
    assert len({frozenset(example.items()) for example in points}) == 500


def test_a_seed_repeats_the_run_on_any_number_of_cores_and_on_a_cluster(monkeypatch, dask_cluster):
    monkeypatch.setattr(pool, "START_SECONDS", 0)
    first = search("lemma-4", examples=260, seed=7, jobs=1)
    assert (first.verdict, first.examples, first.undecided) == ("none-found", 260, 0)
    assert search("lemma-4", examples=260, seed=7, jobs=2) == first
    with joblib.parallel_config(backend="dask"):
        assert search("lemma-4", examples=260, seed=7) == first
    assert any(dask_cluster.run(lambda: "verify.search.sampling" in __import__("sys").modules).values())
    assert search("lemma-4", examples=20, seed=8).spread != search("lemma-4", examples=20, seed=7).spread


def test_a_seed_repeats_the_run_whatever_else_is_loaded_and_no_file_is_left(tmp_path):
    """Hypothesis collects the constants of local modules, caches them, and changes its defaults under CI."""
    script = tmp_path / "script.py"
    script.write_text(
        f"CONSTANTS = {list(range(-300, 300))}\n"
        "from verify.search.run import search\n"
        "print(search('poisson-monotonicity', examples=100, seed=7))\n"
    )
    environment = {**os.environ, "CI": "1", "PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, env=environment, text=True)
    assert printed == f"{search('poisson-monotonicity', examples=100, seed=7)}\n"
    assert list(tmp_path.iterdir()) == [script]


def test_targeting_finds_a_dip_that_drawing_alone_misses(monkeypatch):
    dip = statement_property("dip", "gamma(x) >= 0.8856032", "x > 0")
    seed = next(seed for seed in range(20) if search(dip, examples=250, seed=seed).witness)
    monkeypatch.setattr("hypothesis.target", lambda score: score)
    assert search(dip, examples=250, seed=seed).verdict == "none-found"


def test_a_small_domain_is_counted_once():
    result = search(statement_property("small", "n*n >= n", "0 <= n <= 4", "n"), examples=1000, seed=0)
    assert (result.verdict, result.examples) == ("none-found", 5)


def _give_up(setting):
    raise Undecided("too hard")


def test_an_undecided_example_is_counted_and_never_passed():
    result = search(replace(named_property("proposition-1-equality"), test=_give_up), examples=20, seed=0)
    assert (result.verdict, result.undecided, result.detail) == ("undecided", 20, "too hard")


def test_an_identity_is_reported_as_agreement():
    result = search(statement_property("logs", "exp(log(x)) == x", "x > 1"), examples=30, seed=0)
    assert (result.verdict, result.agreed) == ("none-found", 30)


def test_ctrl_c_keeps_what_was_done():
    steps = iter(range(9))

    def advance(_):
        if next(steps, None) is None:
            raise KeyboardInterrupt

    result = search("lemma-4", examples=20, seed=0, advance=advance, interruptible=True)
    assert (result.interrupted, result.examples) == (True, 10)
    with pytest.raises(KeyboardInterrupt):
        search("lemma-4", examples=20, seed=0, advance=advance)


def test_ctrl_c_during_a_garbage_collection_is_not_lost():
    def advance(_):
        if not sent:
            sent.append(True)
            gc.callbacks.append(lambda *_: gc.callbacks.pop() and signal.raise_signal(signal.SIGINT))
            gc.collect()

    sent = []
    assert search("lemma-4", examples=1000, seed=0, jobs=1, advance=advance, interruptible=True).interrupted


@pytest.mark.skipif(not is_long_run(), reason="it takes thousands of examples")
def test_memory_is_flat():
    done, blocks = itertools.count(1), []

    def advance(_):
        if next(done) % 2000 == 0:
            gc.collect()
            blocks.append(sys.getallocatedblocks())

    search("proposition-2", examples=8000, seed=0, jobs=1, advance=advance)
    assert blocks[-1] - blocks[0] < 3000  # under half an object for each further example


def test_variables_that_must_stay_together_shrink_together():
    subject = statement_property("gap", "(n - x - 1)**2 > exp(-x)/2 or x < 1000", "0 <= x < n", "n, x")
    witness = search(subject, seed=0).witness
    assert int(witness["n"]) == int(witness["x"]) + 1 <= 10001


def test_a_range_replaces_a_statements_own():
    subject = statement_property("square", "x*x <= y", "0 <= x <= 1, x <= y")
    assert search(subject, examples=50, seed=0).verdict == "none-found"
    assert search(subject, seed=0, ranges={"x": (1, 2)}).witness == {"x": "2", "y": "2"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": 0}, "examples is 0"),
        ({"seed": -1}, "seed"),
        ({"jobs": 10**12}, "jobs"),
        ({"ranges": {"theta": (0, 1)}}, "no variable 'theta'; it draws n, x, r"),
        ({"ranges": {"r": (2, 1)}}, "swap"),
        ({"ranges": {"r": (-1, 1)}}, "r must be .* not -1"),
        ({"ranges": {"alpha1": (0, 2)}}, "alpha1 must be .* not 2"),
        ({"ranges": {"n": ("1.2", "1.8")}}, "whole number"),
        ({"ranges": {"n": (1, 5), "x": (6, 9)}}, "no point"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        search("proposition-1", **{"jobs": 1, **options})
