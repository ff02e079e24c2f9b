import pytest

from verify.audit import audit
from verify.report.audit_page import write_audit

NAMES = ["n12", "exact-lower-equation", "other-discrete", "beta-posterior", "appendix-split", "sharp-theta"]
BROKEN_LINKS = """[...document.querySelectorAll('a[href^="#"]')]
    .map(link => link.hash.slice(1)).filter(id => !document.getElementById(id))"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "audit.html"
    write_audit(path, audit(NAMES), with_figures=True)
    return path


def test_findings_come_first_and_every_link_leads_somewhere(report, open_page):
    page = open_page(report)
    findings = page.locator("main section").first.inner_text()
    assert all(part in findings for part in ("0.798 should be 0.789", "Refuted"))
    assert "x ≥ 1" in page.locator("#results").inner_text()
    assert page.locator("figure svg").count() == 5
    assert page.evaluate(BROKEN_LINKS) == []


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (360, 640)])
def test_the_errors_are_on_the_first_screen(report, open_page, width, height):
    page = open_page(report, width)
    assert page.locator("h2").first.inner_text() == "Errors"
    misprint = page.locator(".finding", has_text="0.798 should be 0.789").bounding_box()
    assert misprint["y"] + misprint["height"] <= height


def test_every_tested_claim_has_a_next_step(report, open_page):
    page = open_page(report)
    assert page.locator("tr[data-verdict=tested]:has(.advice)").count() == 1
    assert page.locator("tr:not([data-verdict=tested]) .advice").count() == 0


def test_the_filter_hides_other_rows_and_their_headings(report, open_page):
    page = open_page(report)
    page.click(".filter button[value=erratum]")
    assert page.locator(".filtered:visible").get_attribute("id") == "larsson/binom-exact-n12-x6-upper"
    assert page.locator(".claims tbody th:visible").count() == 1
    assert not page.locator("#beyond").is_visible()


def test_a_proof_unfolds_as_typeset_mathematics(report, open_page):
    proof = open_page(report).locator("#theorem-beta-conjugacy .proof")
    top, bottom = (proof.locator("mfrac").first.locator("> *").nth(part) for part in (0, 1))
    assert not top.is_visible()
    proof.locator("summary").click()
    assert top.bounding_box()["y"] + top.bounding_box()["height"] <= bottom.bounding_box()["y"]


def test_a_phone_needs_no_sideways_scrolling(report, open_page):
    page = open_page(report, width=360)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_only_what_is_shown_is_printed(report, open_page):
    page = open_page(report)
    page.click("#theorem-beta-conjugacy summary")
    page.emulate_media(media="print")
    assert page.locator(".proof:visible").count() == 1
    page.emulate_media(media="screen")
    page.click(".filter button[value=erratum]")
    page.emulate_media(media="print")
    assert page.pdf().count(b"/Type /Page\n") == 1


def test_the_search_and_the_filter_stay_in_view_and_in_the_address(report, open_page):
    page = open_page(report)
    page.click("nav a[href='#axioms']")
    assert page.locator(".filter").bounding_box()["y"] == 0
    page.fill(".filter input", "N12 upper")
    page.click(".filter button[value=erratum]")
    assert page.url.endswith("?verdict=erratum&q=N12+upper")
    page.reload()
    assert page.locator(".filter input").input_value() == "N12 upper"
    assert page.locator(".filtered:visible").count() == 1
    page.fill(".filter input", "no such words")
    assert page.locator(".nothing").is_visible()


def test_a_link_reaches_what_the_filter_hides(report, open_page):
    page = open_page(report)
    for target in ("beyond", "zhu-lu/appendix-split", "theorem-beta-conjugacy"):
        page.click(".filter button[value=erratum]")
        page.evaluate("target => location.hash = target", target)
        page.locator(":target").wait_for()
        assert page.locator(".filter").bounding_box()["height"] <= page.locator(":target").bounding_box()["y"] < 200


def test_rows_theorems_axioms_and_figures_can_each_be_found_and_read(report, open_page):
    page = open_page(report)
    assert page.evaluate("[...document.querySelectorAll('.filtered')].every(r => r.querySelector(`[href='#${r.id}']`))")
    assert page.locator("#index a").count() == page.locator("#theorems article").count() > 0
    assert page.locator("#axioms article:has(math)").count() == page.locator("#axioms article").count() > 0
    assert page.get_by_role("img", name="Proposition 1 for n = 10").count() == 1
    assert page.locator("mi", has_text="rate").count() > 0
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(19, 24, 30)"


def test_a_users_words_stay_text(tmp_path, open_page):
    words = "</title><img src=x onerror=alert(1)>{{ 1 + 1 }}"
    keys = "".join(f"{key} = '{words}'\n" for key in ("id", "where", "text", "note", "section", "omits"))
    paper = tmp_path / "paper.toml"
    paper.write_text(f"title = '{words}'\n[[claim]]\n{keys}main = true\nstatement = 'rate_of_x < 1'")
    write_audit(tmp_path / "audit.html", audit(paper), with_figures=False)
    page = open_page(tmp_path / "audit.html")
    assert page.title() == f"An audit of “{words}”"
    assert page.locator("img").count() == 0
    page.locator(".finding a").first.click()
    assert "rate_of_x = 1" in page.locator("tr:target").inner_text()
