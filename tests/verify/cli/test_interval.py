import json
import subprocess
import sys

import pytest

from verify import Binomial, Undecided
from verify.cli.main import main


def run(capsys, line):
    status = main(line.split())
    return status, *capsys.readouterr()


def answer(capsys, line):
    status, out, _ = run(capsys, line + " --json")
    assert status == 0
    return json.loads(out)


def test_larssons_first_example(capsys):
    found = answer(capsys, "interval binomial 5 10 --prior uniform --digits 3")
    assert found["exact"] == {"low": "0.187", "high": "0.813"}
    assert found["credible"] == {"low": "0.234", "high": "0.766"}
    assert found["containment"] == {"low": "inside", "high": "inside"}
    assert found["extra_observations"]["low"]["whole"] == 4


@pytest.mark.parametrize("level", ["--alpha 0.1", "--level 90%", "--level 0.9", "--tails 0.05,5%"])
def test_every_way_to_give_a_level(capsys, level):
    assert answer(capsys, f"interval poisson 0 {level} --digits 5")["exact"] == {"low": "0", "high": "2.9957"}


def test_sigma(capsys):
    assert answer(capsys, "interval poisson 0 --sigma 1 --digits 4")["exact"]["high"] == "1.841"


def test_an_escaping_end_is_said_plainly(capsys):
    status, out, _ = run(capsys, "interval negative-binomial 1 3 --prior 1,1 --digits 6")
    assert status == 0
    assert all(text in out for text in ("0.707598", "0.716418", "does NOT lie within", "high: outside"))


def test_a_part_without_an_answer_does_not_stop_the_rest(capsys):
    found = answer(capsys, "interval binomial 0 10 --prior uniform")
    assert found["extra_observations"]["low"] is None
    assert "0 at every sample size" in found["unanswered"]["extra_observations.low"]
    assert found["extra_observations"]["high"]["whole"] == 1
    assert "lower end: none; the exact lower end is 0" in run(capsys, "interval binomial 0 10 --prior uniform")[1]


def test_an_undecided_part_sets_the_status(capsys, monkeypatch):
    def give_up(*_, **__):
        raise Undecided("too close")

    monkeypatch.setattr(Binomial, "estimates", give_up)
    status, out, _ = run(capsys, "interval binomial 5 10 --prior uniform --digits 3")
    assert status == 3
    assert "undecided; too close" in out
    assert "0.766" in out


def test_an_improper_posterior_is_bad_input_but_the_exact_interval_is_shown(capsys):
    status, out, err = run(capsys, "interval binomial 0 10 --prior haldane --digits 3")
    assert (status, "0.308" in out, "improper" in err) == (2, True, True)


def test_dist_prints_the_value_and_its_json_encloses_it(capsys):
    assert run(capsys, "dist gamma 1 --rate 2 --isf 0.25 --digits 20")[:2] == (0, "0.69314718055994530942\n")
    found = answer(capsys, "dist beta 2 1 --cdf 1/3 --digits 5")
    assert found["value"] == "0.11111"
    assert 0.1111 < float(found["lower"]) <= 1 / 9 <= float(found["upper"]) < 0.1112


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("interval binomial 11 10", "more than the 10 trials"),
        ("interval binomial -5 10", "negative"),
        ("interval binomial 5", "SUCCESSES TRIALS"),
        ("interval normal 5 10", "binomial, poisson or negative-binomial"),
        ("interval binomial 5 10 --level 95", "95%"),
        ("interval binomial 5 10 --alpha 0.05 --sigma 2", "only one"),
        ("interval binomial 5 10 --tails 0.05", "two numbers"),
        ("interval binomial 5 10 --prior 1,2,3", "two numbers"),
        ("interval binomial 5 10 --prior flat", "jeffreys"),
        ("dist beta 1 2", "exactly one"),
        ("dist beta 1 2 --cdf 0.5 --sf 0.5", "exactly one"),
        ("dist beta 1 2 --rate 3 --cdf 0.5", "--rate"),
        ("dist beta 1 -2 --cdf 0.5", "negative"),
        ("dist gamma 1 2 --cdf 0.5", "--rate 2"),
        ("dist gamma 1 --ppf 1.5", "1.5"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, message):
    status, out, err = run(capsys, line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_spot_check_loads_no_heavy_library():
    script = (
        "import sys; from verify.cli.main import main; main('interval binomial 5 10 --prior uniform'.split());"
        "print(sorted({'sympy', 'z3', 'hypothesis', 'matplotlib', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("[]\n")


def test_a_method_stands_beside_the_exact_interval(capsys):
    found = answer(capsys, "interval binomial 3 10 --method score --per 100 --digits 4 --prior uniform")
    assert (found["method"], found["interval"]) == ("wilson", {"low": "10.78", "high": "60.32"})
    assert (found["exact"]["high"], found["credible"]["high"], found["estimates"]["mean"]) == (
        "65.25",
        "60.97",
        "33.33",
    )
    plain = answer(capsys, "interval poisson 3")
    assert (plain["method"], plain["interval"]) == ("garwood", plain["exact"])


def test_a_prior_completes_the_highest_density_method(capsys):
    found = answer(capsys, "interval poisson 0 --method hpd --prior uniform --digits 4")
    assert (found["method"], found["interval"]) == ("gamma(1, 0)-hpd", {"low": "0", "high": "2.996"})


def test_compare_gives_the_estimate_and_the_ends(capsys):
    found = answer(capsys, "compare binomial 3 10 0 10 --measure efficacy --digits 3")
    assert [found[key] for key in ("method", "estimate", "low", "high")] == ["koopman", "-inf", "-inf", "0.0760"]
    assert answer(capsys, "compare poisson 0 1 0 2")["estimate"] is None
    assert "Ratio: none" in run(capsys, "compare poisson 0 1 0 2")[1]


@pytest.mark.parametrize(
    ("line", "positions"),
    [
        ("8 2.214 162 2.222 --measure efficacy --prior 0.700102,1", ["inside", "inside"]),
        ("8 2 20 3 --prior 0,1", ["equal", "inside"]),
        ("8 2 20 3 --measure efficacy --prior 0,1", ["inside", "equal"]),
        ("0 2 5 3 --prior 3,1", ["inside", "outside"]),
        ("5 2 0 3 --measure efficacy --method jeffreys", ["inside", "inside"]),
    ],
)
def test_compare_with_a_prior_shows_containment(capsys, line, positions):
    assert list(answer(capsys, f"compare poisson {line}")["containment"].values()) == positions


def test_coverage(capsys):
    found = answer(capsys, "coverage binomial 50 --method wilson --digits 3")
    assert (found["lowest"], found["where"]) == ("0.838", "0.00354")
    assert answer(capsys, "coverage binomial 10 --prior jeffreys --at 0.3 --digits 4")["coverage"] == "0.9244"


@pytest.mark.thorough
def test_several_priors_and_methods_give_what_each_gives_alone(capsys):
    choices = "--method wilson", "--prior jeffreys", "--prior 2,1"
    for line, key in ("interval binomial 3 10", "interval"), ("coverage poisson 1 4 --digits 4", "mean_width"):
        each = answer(capsys, f"{line} {' '.join(choices)}")["each"]
        alone = [answer(capsys, f"{line} {choice}") for choice in choices]
        assert [one[key] for one in each] == [one.get("credible", one[key]) for one in alone]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("interval binomial 3 10 --method witting", "the binomial methods are"),
        ("interval binomial 3 10 --per 0", "--per must be positive"),
        ("interval binomial 0 10 --method haldane", "improper"),
        ("compare binomial 3 10 4", "X1 N1 X2 N2"),
        ("compare normal 1 2 3 4", "use binomial or poisson"),
        ("compare binomial 3 10 4 10 --digits 0", "digits"),
        ("coverage negative-binomial 10", "computed for binomial and poisson"),
        ("coverage poisson 5 2", "smaller first"),
        ("coverage poisson 1e9", "up to 10,000 counts"),
        ("interval binomial 3 10 --background 1", "only a Poisson count"),
        ("test binomial 3 10 4", "X1 N1 X2 N2"),
        ("test normal 3 10", "binomial, poisson or paired"),
        ("coverage binomial 10 --at 2", "--at must be between"),
    ],
)
def test_refused_methods_and_samples(capsys, line, cause):
    status, out, error = run(capsys, line)
    assert (status, out) == (2, "")
    assert cause in error


@pytest.mark.parametrize(
    "line",
    [
        "interval poisson 0 --method feldman-cousins --background 1e6",
        "coverage binomial 10000 --method blaker",
        "coverage poisson 5 --alpha 1e-200",
    ],
)
def test_a_long_search_ends_undecided(capsys, line):
    assert main([*line.split(), "--timeout", "0.05"]) == 3
    assert "time limit" in capsys.readouterr().err
