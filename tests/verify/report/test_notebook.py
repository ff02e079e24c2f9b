"""What a notebook is given to show."""

from dataclasses import replace

import pytest
from lxml import html

import proofs
import verify
from verify.report import notebook

HOSTILE = "<img src=x onerror=alert(1)> $a$"
ROWS = [
    {"group": HOSTILE, "x": 6, "n": 12, "lower": "0.211", "upper": "0.798"},
    {"group": "B", "x": 5, "n": 10, "lower": "0.187", "upper": "0.813"},
]


def results():
    return verify.check(ROWS, method="exact", level="0.95")


def formulas(page):
    return ["".join(element.text_content().split()) for element in html.fromstring(page).iter("math")]


def test_an_interval_is_its_two_ends():
    assert formulas(notebook.interval_html(verify.Binomial(5, 10).exact(digits=3))) == ["[0.187,0.813]"]
    assert formulas(notebook.interval_html(verify.Poisson(1, 10**9).exact(alpha=(0.05, 0), digits=2))) == [
        "[5.1×10−11,∞]"
    ]


def test_a_theorem_has_its_statement_conditions_and_steps():
    theorem = proofs.theorem("lemma-4")
    page = notebook.theorem_html(replace(theorem, title=HOSTILE))
    tree = html.fromstring(page)
    assert len(tree.findall(".//li")) == len(theorem.steps) > 0
    assert "β>0" in formulas(page)
    assert tree.find(".//img") is None


@pytest.mark.parametrize(
    ("claim", "words"),
    [(("x**2 < 2", "0 < x < 1"), "Axioms"), (("x**2 < 1", "0 < x < 2"), "Counterexample: x = 1")],
)
def test_a_claims_answer_is_typeset(claim, words):
    result = verify.claim(*claim, repairs=False)
    tree = html.fromstring(page := result._repr_html_())
    assert tree.text_content().startswith(result.verdict.capitalize())
    assert words in tree.text_content()
    assert formulas(page)[0].startswith("x2<")
    assert len(tree.findall(".//li")) == len(result.proof)
    for stored in (result, replace(result, formal=None, proof=())):
        assert "<img" not in replace(stored, statement=HOSTILE, reason=HOSTILE, given=(HOSTILE,))._repr_html_()


def test_a_check_is_a_table_that_uses_up_no_result():
    page, again = notebook.check_html(results(), [HOSTILE])
    tree = html.fromstring(page)
    wrong, right = ([cell.text_content() for cell in row] for row in tree.findall(".//tbody/tr"))
    assert (wrong[1:3], right[2]) == ([HOSTILE, "mismatch"], "ok")
    assert "should be 0.211 to 0.789" in wrong[-1]
    assert tree.find(".//img") is None
    assert list(again) == list(results())


def test_a_long_check_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(notebook, "MOST_CHECKED", 3)
    monkeypatch.setattr(notebook, "MOST_ROWS", 1)
    wrong, right = results()
    page, again = notebook.check_html(iter([right, right, wrong, right, right]), [])
    assert "Only the first 3 results" in page
    assert [row[2].text_content() for row in html.fromstring(page).findall(".//tbody/tr")] == ["mismatch"]
    assert len(list(again)) == 5


def test_an_error_met_in_looking_is_shown_and_still_raised():
    def broken():
        yield from results()
        raise verify.InputError("line 3 is cut off")

    page, again = notebook.check_html(broken(), [])
    assert "line 3 is cut off" in page
    assert [next(again).verdict, next(again).verdict] == ["mismatch", "ok"]
    with pytest.raises(verify.InputError):
        next(again)
