"""A headless browser for the HTML reports."""

import shutil

import pypdfium2
import pytest

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def print_page():
    """The text of each A4 sheet, with every proof unfolded. It fails if any passes the margin, or the page shrinks."""
    margin, heading_size = 16 / 25.4 * 72, 19

    def sheets(page):
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        with pypdfium2.PdfDocument(page.pdf(format="A4")) as pdf:
            texts = [sheet.get_textpage() for sheet in pdf]
            runs = pdf[0].get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
            largest = max(run.get_font_size() * run.get_matrix().a for run in runs)
            assert largest == pytest.approx(heading_size, abs=0.1)
            for text in texts:
                right = max(text.get_rect(index)[2] for index in range(text.count_rects()))
                assert right <= pdf[0].get_width() - margin + 1
            return [text.get_text_bounded() for text in texts]

    return sheets


@pytest.fixture
def open_page(browser):
    """Open a file in the browser. The test fails if the page fetches anything, logs an error or opens a dialog."""
    context = browser.new_context(offline=True)
    faults = []

    def open_file(path, width=1280):
        address = path.resolve().as_uri()

        def note_request(request):
            if request.url.partition("?")[0] != address and not request.url.startswith("data:"):
                faults.append(f"fetched {request.url}")

        def note_message(message):
            if message.type == "error":
                faults.append(f"logged {message.text}")

        def note_dialog(dialog):
            faults.append(f"opened a dialog: {dialog.message}")
            dialog.dismiss()

        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("request", note_request)
        page.on("console", note_message)
        page.on("dialog", note_dialog)
        page.on("pageerror", lambda error: faults.append(f"raised {error}"))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert faults == []
