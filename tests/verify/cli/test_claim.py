import json

from verify.cli.main import main
from verify.report.claim import claim_text
from verify.search.results import ClaimResult


def test_a_proof_comes_with_its_steps_and_axioms(capsys):
    statement, given = "gamma_ppf(q, y+theta) <= gamma_ppf(q, y+1)", "0<q<1, y>=0"
    assert main(["claim", statement, "--given", given, "--given", "0<theta<=1", "--integers", "y", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["verdict"], report["witness"]) == ("proved", None)
    assert report["steps"]
    assert report["axioms"]


def test_an_undefined_claim_names_the_missing_condition(capsys):
    assert main(["claim", "x/x == 1"]) == 3
    assert "Missing condition: x != 0" in capsys.readouterr().out


def test_a_syntax_error_is_one_line(capsys):
    assert main(["claim", "x = 1"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)


def test_an_undecided_report_says_what_was_tried_and_how_many_held():
    result = ClaimResult("x > 0", (), (), "undecided", reason="too hard", tried=("algebra",), held=1200, undecided=3)
    text = claim_text(result)
    assert "- algebra" in text
    assert "1,200 held, 3 could not be decided" in text


def test_a_constant_is_named_in_the_answer(capsys):
    assert main(["claim", "pi > 3"]) == 0
    assert "where pi = 3.14159" in capsys.readouterr().out


def test_a_claim_may_start_with_a_minus_and_keeps_its_decimals(capsys):
    assert main(["claim", "-h < -1e-40", "--given", "-h <= -1.001"]) == 0
    assert "given -h <= -1.001\n" in capsys.readouterr().out


def test_a_named_theorem_is_cited(capsys):
    claim = ["claim", "binom_sf(k-1,n,p) <= n*p/k", "--given", "0<p<1, 1<=k<=n", "--integers", "n,k"]
    assert main([*claim, "--using", "markov-binomial"]) == 0
    assert "1. Markov's inequality for the binomial (markov-binomial)" in capsys.readouterr().out


def test_a_proof_can_be_quoted(capsys):
    assert main(["claim", "1 - norm_cdf(x) < norm_pdf(x)/x", "--given", "x > 0", "--json"]) == 0
    steps = " ".join(json.loads(capsys.readouterr().out)["steps"])
    assert "g'(x) == -(norm_pdf(x)/x**2) < 0" in steps and "gamma" not in steps
    assert not [litter for litter in ("implies", "log(1)", "- -", "**(1/2)", "sqrt(2)**2") if litter in steps]


def test_latex_sets_the_claim_and_what_it_rests_on(capsys):
    assert main(["claim", "beta_cdf(p_0, 12, 24) <= 0.05", "--given", "0 < p_0 <= 0.2", "--latex"]) == 0
    document = capsys.readouterr().out
    assert document.startswith(r"\documentclass") and r"F(p_{0}; 12, 24) \le 0.05" in document
    assert r"\texttt{beta\_cdf(p\_0, 12, 24)" in document


def test_an_undecided_answer_shows_where_it_stuck_and_where_it_holds():
    stuck = ClaimResult("f", (), (), "undecided", reason="r", stuck=("x < 1",), shown_where=("x <= 0.9", "1.1 <= x"))
    assert "Stuck at: x < 1" in claim_text(stuck)
    assert "wherever x <= 0.9, and wherever 1.1 <= x" in claim_text(stuck)
