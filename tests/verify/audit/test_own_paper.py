"""A user's file, from its entries to its verdicts, its summary and its exit status."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import mpmath
import pytest

from verify import InputError
from verify.audit import Audit, Row, audit
from verify.audit.results import Outcome, Settings
from verify.cli.main import main
from verify.report.audit import full_text, summary_text

DOCS = Path(__file__).parents[3] / "docs"
SETTINGS = Settings(15, 0)
# It is false, but only at one point that no search will find. So a claim that rests on it must not be called proved.
BORROWED = {"statement": "exp(x) + x**3 != 5", "given": "x > 0"}


def manual(page, language="toml"):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)[0]


def row(verdict, **fields):
    return replace(Row("id", "", "", "", "", verdict, (), "", (Outcome(verdict, "Why. " * 200),), ()), **fields)


def test_the_manual_shows_the_example_that_it_runs():
    assert manual("for-authors.md") == (DOCS / "examples" / "paper.toml").read_text(encoding="utf-8")


def test_nothing_is_proved_from_what_is_not(paper, capsys):
    path = paper(
        {"id": "borrowed", **BORROWED, "assume": True, "timeout": 2},
        {"id": "step", "statement": "exp(2*t) + (2*t)**3 != 5", "given": "t > 0", "using": "borrowed"},
        {"id": "next", "statement": "exp(2*u) + (2*u)**3 != 5", "given": "u > 1/2", "using": "step"},
        {"id": "outside", "statement": "exp(x) + x**3 != 1", "given": "x > -1", "using": "borrowed"},
        {"id": "false", "statement": "x**2 > x", "given": "x > 0", "assume": True},
        {"id": "from-false", "statement": "x**2 > x", "given": "x > 0", "using": "false"},
        {"id": "whole", "statement": "n**2 >= n", "integers": "n"},
        {"id": "from-whole", "statement": "x**2 >= x", "using": "whole"},
        {"id": "vacuous", "statement": "1 < x", "given": "x > 1, x < 0"},
        {"id": "from-vacuous", "statement": "1 < x", "using": "vacuous"},
        {"id": "undefined", "statement": "x/x == 1"},
        '[[number]]\nid = "pole"\nvalue = "gamma(0)"\nprinted = "1"',
        '[[number]]\nid = "percent"\nvalue = "100/3"\nprinted = "33.3%"',
        '[[number]]\nid = "right"\nvalue = "pi"\nprinted = "3.1416"',
    )
    assert main(["audit", str(path), "--json"]) == 1
    rows = {row["id"]: row for row in json.loads(capsys.readouterr().out)["claims"]}
    assert {name: (row["verdict"], *row["rests_on"]) for name, row in rows.items() if name != "borrowed"} == {
        "step": ("conditional", "borrowed"),
        "next": ("conditional", "borrowed"),
        **dict.fromkeys(("outside", "false", "from-false", "from-whole", "from-vacuous"), ("refuted",)),
        **dict.fromkeys(("vacuous", "undefined", "pole", "percent"), ("undecided",)),
        "whole": ("proved",),
        "right": ("certified",),
    }


def test_a_claim_that_runs_out_of_time_does_not_stop_the_next(paper):
    slow = {"id": "slow", "statement": "beta_cdf(1/2, a, b) != 1/pi + gamma(a)/b**9", "given": "a > 1, b > 1"}
    result = audit(paper(slow | {"timeout": 0.01}, {"id": "quick", "statement": "1 < 2"}), jobs=1)
    assert [row.verdict for row in result.rows] == ["undecided", "proved"]
    assert (result.status, bool(result)) == (3, False)


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ([row("proved"), row("certified"), row("conditional"), row("tested", assumed=True)], 0),
        ([row("erratum", expect="erratum"), row("tested", expect="tested")], 0),
        ([row("proved"), row("tested")], 3),
        ([row("undecided"), row("erratum")], 1),
        ([row("refuted", assumed=True)], 1),
        ([row("proved", expect="refuted")], 1),
        ([row("conditional", expect="proved")], 1),
    ],
)
def test_the_exit_status(rows, status):
    assert Audit(tuple(rows), (), SETTINGS).status == status


def test_the_summary_of_many_findings_fits_one_screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    kinds = [row("refuted"), row("tested"), row("conditional"), row("proved", main=True, expect="refuted")]
    lines = summary_text(Audit(tuple(kinds * 250), (), SETTINGS)).splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert any(re.fullmatch(r"Errors \(\d of 250\)", line) for line in lines)


def test_one_line_makes_a_test_of_each_entry(paper, tmp_path):
    paper({"id": "true", "statement": "1 < 2"}, {"id": "false", "statement": "x < 1"})
    (tmp_path / "test_paper.py").write_text(manual("papers.md", "python"))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert all(part in shown for part in ("1 failed, 1 passed", "test_paper[false]", "Counterexample: x = 1")), shown


def test_the_remark_of_the_dlmf_fails_where_mpmath_says_so():
    (found,) = audit(["dlmf", "8.17.22-second"], repairs=False).rows
    a, b, x = (mpmath.mpf(found.evidence[0].claim.witness[name]) for name in "abx")
    second = x**a * (1 - x) ** b / (a * mpmath.beta(a, b)) / (1 - (a + b) * x / (a + 1))
    assert second < mpmath.betainc(a, b, 0, x, regularized=True)


def test_each_formula_is_shown_as_it_was_read(paper):
    path = paper(
        '[define]\n"mean(f, t)" = "Integral(f, (t, 0, 1))"\n"unit(p)" = "0 < p < 1"\n',
        {"id": "false", "statement": "mean(t**2, t) == mean(t, t)**2"},
        {"id": "ranged", "statement": "p*p < p", "given": "unit(p)"},
        {"id": "plain", "statement": "p*p<p", "given": "0<p<1"},
        '[[number]]\nid = "third"\nvalue = "mean(s**2, s)"\nprinted = "0.333"\n',
    )
    result = audit(path, repairs=False)
    assert [(each.verdict, each.read_as) for each in result.rows] == [
        ("refuted", "Integral(t**2, (t, 0, 1)) == Integral(t, (t, 0, 1))**2"),
        ("proved", "p*p < p, given 0 < p, p < 1"),
        ("proved", ""),
        ("certified", "Integral(s**2, (s, 0, 1))"),
    ]
    assert full_text(result).count("Read as: ") == 3


def test_hints_use_definitions_and_earlier_claims(paper):
    given = "a > 0, b > 0, c > 0"
    path = paper(
        '[define]\n"gap(x)" = "x - 1 - log(x)"\n',
        {"id": "tangent", "statement": "log(x) <= x - 1", "given": "x > 0"},
        manual("papers.md"),
        {"id": "borrowed", **BORROWED, "assume": True, "timeout": 1},
        {"id": "wrong", "statement": "log(x) < x - 1", "given": "x > 0"},
        {"id": "step", "statement": "exp(2*t) + 8*t**3 != 5", "given": "t > 0", "hints": "use borrowed with x = 2*t"},
        {"id": "misled", "statement": "a*b*c > 0", "given": given, "hints": ["use wrong", "have gap(a) > 1"]},
    )
    rows = {each.id: each for each in audit(path, jobs=1, repairs=False).rows}
    assert [rows[name].verdict for name in ("three-logs", "step", "misled")] == ["proved", "conditional", "proved"]
    assert rows["step"].rests_on == ("borrowed",)
    assert "`have a - 1 - log(a) > 1` is false at a = " in rows["misled"].evidence[0].text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"hints": ["use later"]}, "claim 'first': hint 1: .*later"),
        ({"hints": ["use first"]}, "hint 1: .*first"),
        ({"hints": ["split x > 1", "have y > 0"]}, "hint 2: y is no variable"),
        ({"hints": ["split x > 1"], "assume": True}, "takes no hints"),
    ],
)
def test_a_bad_hint_is_refused_before_any_proof(paper, fields, cause):
    with pytest.raises(InputError, match=cause):
        audit(paper({"id": "first", "statement": "x*x >= 0", **fields}, {"id": "later", "statement": "x*x >= 0"}))
