"""The page for a paper of one's own, as a co-author would read it."""

import hashlib
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from verify.audit import audit
from verify.cli.main import main
from verify.report.audit import audit_json, table_faults
from verify.report.audit_advice import next_steps
from verify.report.audit_page import write_audit

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "table.csv"
WORDS = "p* <= the gamma function -> alpha - pi^2"
LONG = " + ".join(f"x**{power}" for power in range(1, 45))
PAPER = f"""
[[claim]]
id = "beta"
text = "Text: {WORDS}"
note = "Note: {WORDS}"
omits = "Omits: {WORDS}"
where = "Jeffreys’ note on Poincaré"
statement = "log(1 + x) < x"
given = "x > 0"
[[claim]]
id = "derived"
statement = "log(1 + 2*x) < 2*x + 1"
given = "x > 0"
hints = ["use beta with x = 2*x"]
[[claim]]
id = "order"
statement = "gamma_cdf(t, a + 1) <= gamma_cdf(t, a)"
given = "t > 0, a > 0"
hints = ["use gamma-order"]
[[claim]]
id = "false"
statement = "theta**2 >= theta"
[[claim]]
id = "undefined"
statement = "x*log(x) >= x - 1"
given = "x < 9"
[[claim]]
id = "wide"
statement = "({LONG})/7 <= {LONG}"
given = "x == 1"
assume = true
[[number]]
id = "upper"
value = "beta_ppf(0.975, 7, 6)"
printed = "0.798"
[[table]]
id = "table 1"
file = "table.csv"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper")
    shutil.copy(EXAMPLE, path)
    (path / "paper.toml").write_text(PAPER, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def audited(folder):
    result = audit(folder / "paper.toml", jobs=1, repairs=False)
    write_audit(folder / "audit.html", result, with_figures=False)
    return result


@pytest.fixture
def rows(audited):
    return {row.id: row for row in audited.rows}


@pytest.fixture
def page(audited, folder, open_page):
    return open_page(folder / "audit.html")


def test_an_authors_words_are_shown_as_typed(page):
    text = " ".join(page.locator("#findings, #results, #claims").all_inner_texts())
    assert all(f"{key}: {WORDS}" in text for key in ("Text", "Note", "Omits"))
    assert "a proof from beta" in text
    assert "Counterexample: theta = " in text
    assert not any(rewritten in text for rewritten in ("p·", "γ", "α", "→", "from β"))


def test_a_proof_leads_down_through_what_it_cites(page):
    page.click("[id='claim/derived'] summary")
    page.locator("[id='claim/derived'] .proof").get_by_role("link", name="beta", exact=True).click()
    assert page.locator(":target").get_attribute("id") == "claim/beta"
    page.click("[id='claim/order'] summary")
    page.click("[id='claim/order'] li a[href='#theorem-gamma-order']")
    page.locator("#theorem-gamma-order details[open] a[href^='#theorem-']").first.click()
    page.locator("article:target:not(#theorem-gamma-order) details[open] li").first.wait_for()
    targets = page.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].map(link => link.hash.slice(1))")
    assert page.evaluate("ids => ids.filter(id => !document.getElementById(decodeURIComponent(id)))", targets) == []


def test_each_open_claim_has_a_next_step(page, rows):
    line = page.locator("#results .advice code").inner_text()
    assert tomllib.loads(line) == {"given": ["x < 9", "0 < x"]}
    assert [name for name, row in rows.items() if next_steps(row)] == ["undefined"]
    resting = replace(rows["derived"].evidence[0], rests_on=("beta",))
    (advice,) = next_steps(replace(rows["derived"], verdict="conditional", evidence=(resting,)))
    assert advice.text.startswith("Prove beta")


def test_the_provers_hint_is_offered_after_the_authors_own(rows):
    (outcome,) = rows["wide"].evidence
    stuck = replace(outcome, claim=replace(outcome.claim, suggestion="differentiate x"), is_out_of_time=True)
    hint, cite, longer = next_steps(replace(rows["wide"], assumed=False, evidence=(stuck,), hints=("split x < 1",)))
    assert tomllib.loads(hint.line) == {"hints": ["split x < 1", "differentiate x"]}
    assert tomllib.loads(cite.line) == {"assume": True}
    assert "timeout" in longer.text


@pytest.mark.parametrize("missing", ["Integral(exp(-x*t), (t, 0, oo)) converges", "0 < k"])
def test_a_condition_that_cannot_be_typed_is_not_offered_as_a_line(rows, missing):
    (outcome,) = rows["undefined"].evidence
    unshown = replace(outcome, claim=replace(outcome.claim, missing=(missing,), undefined_at=None))
    assert next_steps(replace(rows["undefined"], evidence=(unshown,)))[0] == (f"Show by hand that {missing}.", "")


def test_a_table_is_shown_as_on_the_checks_page(page, open_page, tmp_path):
    main(["check", str(EXAMPLE), "--html", str(tmp_path / "check.html")])
    checked = open_page(tmp_path / "check.html")
    for part in (".printed", ".printed td.mismatch", ".finding:has(.badge.mismatch, .badge.invalid) h3"):
        assert page.locator(part).all_inner_texts() == checked.locator(part).all_inner_texts() != []
    page.get_by_role("link", name="Line 7").click()
    assert "45.2%" in page.locator("td:target").inner_text()


def test_unchecked_results_are_counted_and_not_each_listed_as_an_error(rows):
    (outcome,) = rows["table 1"].evidence
    unchecked = [replace(outcome.results[0], verdict="unchecked", family=None, diagnosis="no size")] * 60
    row = replace(rows["table 1"], evidence=(replace(outcome, results=(*unchecked, *outcome.results)),))
    assert table_faults(row)[4:] == ["line 4 (Alder): unchecked: no size (and 59 more)"]


def test_the_files_are_named_with_their_hashes(page, audited, folder):
    digests = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in ("paper.toml", EXAMPLE.name)}
    assert all(f"{name}, SHA-256 {digest}" in page.locator("footer").inner_text() for name, digest in digests.items())
    assert audit_json(audited)["files"] == digests


def test_the_json_of_a_refuted_claim_has_its_witness(audited):
    (refuted,) = (row for row in audit_json(audited)["claims"] if row["id"] == "false")
    assert list(refuted["witness"]) == ["theta"]


def test_the_search_finds_what_a_reader_would_type_and_the_buttons_count_it(page):
    for query, count in {"jeffreys' poincare": 1, "misprint": 2, "Errata upper": 1}.items():
        page.fill(".filter input", query)
        assert page.locator(".filtered:visible").count() == count
        assert page.locator(".filter button").first.inner_text() == f"all {count}"
    assert page.locator(".filter button[value=refuted]").inner_text() == "refuted 0"


@pytest.mark.thorough
def test_no_formula_passes_the_margin_of_a4(page, print_page):
    page.fill(".filter input", "wide")
    (sheet,) = print_page(page)
    assert sheet.count("44") >= 4  # Both sides end so, as typed and as typeset.


def test_a_finding_in_a_manuscript_links_to_its_sentence(tmp_path):
    (tmp_path / "text.md").write_text("Fever was seen in 4/61 (7.6%).")
    (tmp_path / "paper.toml").write_text("[[table]]\nid = 'text'\nfile = 'text.md'")
    write_audit(tmp_path / "audit.html", audit(tmp_path / "paper.toml", jobs=1), with_figures=False)
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert 'href="#table/text/sentence-1"' in page and 'id="table/text/sentence-1"' in page
    assert "<del>7.6%</del> <ins>6.6%</ins>" in page
