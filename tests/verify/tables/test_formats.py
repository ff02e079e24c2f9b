"""One table in every format, and files that are refused."""

import io
from contextlib import suppress

import matplotlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from tests.verify.tables.saving import EDITS, edited, results, verdicts, zipped
from verify import InputError
from verify.tables.formats import files

CAPTION, NOTE = "Table 2. Response with 90% confidence intervals", "Note: intervals are exact (Clopper-Pearson)."
ROWS = [("Any", "31 (34.4)", "26.1–43.5"), ("Complete", "9 (10.0)", "5.3–16.8"), ("Partial", "22 (24.4)", "17.2–30.3")]
EXPECTED = [("ok", "31", "90", "Any"), ("ok", "9", "90", "Complete"), ("mismatch", "22", "90", "Partial")]


def joined(row_form, cell_form="{}", between=""):
    return "".join(row_form.format(between.join(map(cell_form.format, row))) for row in ROWS)


def word_cell(text, setting=""):
    return f"<w:tc><w:tcPr>{setting}</w:tcPr><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"


MARKUP = (
    '<thead><tr><th rowspan="2">Response</th><th colspan="2">Drug (N=90)</th></tr>'
    f"<tr><th>n (%)</th><th>CI<sup>1</sup></th></tr></thead><tbody>{joined('<tr>{}</tr>', '<td>{}</td>')}</tbody>"
)
TRACKED = "<w:del><w:r><w:delText>8</w:delText></w:r></w:del><w:ins><w:r><w:t>9 (10.0)</w:t></w:r></w:ins>"
WORD = (
    f'<w:document xmlns:w="urn:w"><w:body><w:p><w:r><w:t>{CAPTION}</w:t></w:r></w:p><w:tbl><w:tr>'
    + word_cell("Response", '<w:vMerge w:val="restart"/>')
    + word_cell("Drug (N=90)", '<w:gridSpan w:val="2"/>')
    + f"</w:tr><w:tr>{word_cell('', '<w:vMerge/>')}{word_cell('n (%)')}{word_cell('CI')}</w:tr>"
    + joined("<w:tr>{}</w:tr>", word_cell("{}")).replace("<w:r><w:t>9 (10.0)</w:t></w:r>", TRACKED)
    + f"</w:tbl><w:p><w:r><w:t>{NOTE}</w:t></w:r></w:p></w:body></w:document>"
)
RTF_ROW = r"\trowd\cellx2000\cellx4000\cellx6000 {}\row" + "\n"
TEXTS = {
    "t.md": f"{CAPTION}\n\n| Response | Drug (N=90), n (%) | CI |\n|---|--:|:-:|\n"
    + joined("| {} |\n", "**{}**", " | ")
    + f"\n{NOTE}\n",
    "t.tex": "\\begin{table}\\caption{" + CAPTION.replace("%", "\\%") + "} % a comment & more\n"
    "\\begin{tabular}{l@{}cc}\\toprule\n\\multirow{2}{*}{Response} & \\multicolumn{2}{c}{Drug ($N=90$)} \\\\\n"
    "\\cmidrule(lr){2-3} & n (\\%) & CI \\\\ \\midrule\n"
    + joined("{} \\\\\n", "\\textbf{{{}}}", " & ").replace("–", "--")
    + f"\\bottomrule\\end{{tabular}}\n{NOTE}\n\\end{{table}}\n",
    "t.html": f"<html><script>alert(1)</script><table><caption>{CAPTION}</caption>{MARKUP}</table><p>{NOTE}</p></html>",
    "t.xml": f'<!DOCTYPE article SYSTEM "jats.dtd"><article><table-wrap><caption><p>{CAPTION}</p></caption>'
    f"<table>{MARKUP.replace('–', '&ndash;')}</table>"
    f"<table-wrap-foot><p>{NOTE}</p></table-wrap-foot></table-wrap></article>",
    "t.rtf": rf"{{\rtf1\ansi {CAPTION}\par \trowd\cellx2000\cellx6000 \cell Drug (N=90)\cell\row "
    + RTF_ROW.format(r"Response\cell n (%)\cell CI\cell")
    + joined(RTF_ROW, r"{}\cell ").replace("–", r"\endash ")
    + rf"\pard {NOTE}\par}}",
    "t.lst": f"{CAPTION}\n\n{'':20}Drug (N=90)\n  Response      n (%)          CI\n  {'-' * 36}\n"
    + joined("  {}\n", "{:<12}")
    + f"\n{NOTE}\n",
}


def pdf(rows):
    figure, file = Figure(figsize=(8, 4)), io.BytesIO()
    for line, row in enumerate(rows):
        for column, text in enumerate(row):
            figure.text(0.1 + 0.25 * column, 0.9 - 0.06 * line, text)
    with matplotlib.rc_context({"pdf.use14corefonts": True}):
        figure.savefig(file, format="pdf")
    return file.getvalue()


def content_of(name):
    if name == "t.pdf":
        return pdf([[CAPTION], ["Response", "Drug (N=90), n (%)", "CI"], *ROWS, [], [NOTE]])
    return zipped({"word/document.xml": WORD}) if name == "t.docx" else TEXTS[name]


@pytest.mark.parametrize("name", [*TEXTS, "t.docx", "t.pdf"])
def test_every_format_gives_the_same_results_under_any_name(name):
    for found in (results(content_of(name), name), results(content_of(name), "table")):
        assert [(one.verdict, one.x, one.n, one.label) for one in found] == EXPECTED
        assert {(one.level, one.method) for one in found} == {("90%", "clopper-pearson")}
        assert not any("method" in text for one in found for text in one.assumed)


STATA = """\
. ci proportions died ill

                                                         Binomial exact
    Variable |        Obs  Proportion    Std. err.       [95% conf. interval]
-------------+---------------------------------------------------------------
        died |         10          .5    .1581139         .187086     .812914
         ill |         90    .3444444    .0500891        .2474043    .4520400
"""
R_FRAME = """\
> binom.confint(5, 10, methods = c("exact", "wilson"))
  method x  n mean     lower     upper
1  exact 5 10  0.5 0.1870860 0.8129140
2 wilson 5 10  0.5 0.2365931 0.7634069
"""
R_TEST = """\
	Exact binomial test

data:  5 and 10
number of successes = 5, number of trials = 10, p-value = 1
alternative hypothesis: true probability of success is not equal to 0.5
95 percent confidence interval:
 0.187086 0.821914
"""
SAS = """\
     Binomial Proportion
Proportion                0.3444
ASE                       0.0501
95% Lower Conf Limit      0.2463
95% Upper Conf Limit      0.4426

Exact Conf Limits
95% Lower Conf Limit      0.2474
95% Upper Conf Limit      0.4520

      Sample Size = 90
"""


@pytest.mark.parametrize(
    ("text", "expected"), [(SAS, "ok ok"), (STATA, "ok ok"), (R_FRAME, "ok ok"), (R_TEST, "mismatch")]
)
@pytest.mark.parametrize(("old", "new"), [("", ""), ("\n", " \n"), ("\n", "\0\n"), ("Conf L", "Conf\u00a0L")])
def test_what_statistical_programs_print(text, expected, old, new):
    assert verdicts(text.replace(old, new), "output.txt") == expected


@pytest.mark.parametrize(
    ("form", "verdict"),
    [("\x1b[32m{}\x1b[0m", "ok"), ("{}\0", "ok"), ("<b>{}</b>&nbsp;", "unchecked"), ("about {}", "unchecked")],
)
def test_an_interval_with_something_around_it_is_not_passed_over(form, verdict):
    rows = f"x,n,95% CI\n5,10,{form.format('18.7% to 81.3%')}\n12,48,13.6% to 39.6%\n18,20,68.3% to 98.8%\n"
    assert verdicts(rows, "t.csv") == f"{verdict} ok ok"


def test_an_entity_is_never_expanded_or_fetched(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden words")
    text = (
        TEXTS["t.xml"]
        .replace('SYSTEM "jats.dtd"', f'[<!ENTITY any SYSTEM "{secret.as_uri()}">]')
        .replace("Any", "&any;")
    )
    latex = TEXTS["t.tex"].replace("Any", f"\\input{{{secret}}}")
    for content, name in ((text.replace("&ndash;", "-"), "t.xml"), (latex, "t.tex")):
        assert "hidden" not in repr(results(content, name))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x89PNG\r\n", "an image"),
        (b"\x1f\x8b\x08", "compressed"),
        (b'[{"x": 5}]', "JSON"),
        (zipped({"content.xml": ""}), "ods"),
        (b"%PDF-1.4 cut short", "not a PDF"),
        (b"<table>" + b"<div>" * 3000, "depth"),
        (b'<table><tr><td colspan="99999">1</td></tr></table>', "16,384 columns"),
        (b"<table>" + b'<tr><td colspan="9999">1</td></tr>' * 11, "merged cells"),
        (b"\0\1\2\3" * 50, "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_by_name(content, words):
    with pytest.raises(InputError, match=words):
        results(content, "table")


def test_a_scanned_pdf_is_refused():
    with pytest.raises(InputError, match="scanned"):
        results(pdf([]), "t.pdf")


@pytest.mark.parametrize("name", ["t.docx", "t.html"])
def test_a_document_past_the_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(files, "MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(InputError, match="the most"):
        results(content_of(name), name)


@settings(max_examples=40)
@given(st.sampled_from([*TEXTS, "t.docx"]), EDITS)
def test_a_damaged_document_is_read_or_refused(name, edits):
    content = zipped({"word/document.xml": edited(WORD, edits)}) if name == "t.docx" else edited(TEXTS[name], edits)
    with suppress(InputError):
        assert all(result.diagnosis or result.verdict in ("ok", "filled") for result in results(content, name))
