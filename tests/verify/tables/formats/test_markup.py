"""HTML, JATS and Markdown."""

import pytest

from tests.verify.tables.formats.grids import BARS, grids, only_rows, rows
from verify import InputError

SHEET = """<style>
.mark { vertical-align: super } .gone, td > q { display: none } .kept { display: inline !important }
@media print { .screen { display: none } } .wide { display: none }
@media (min-width: 700px) { .wide { display: inline } }
span:after { display: none } :nonsense { display: none }
</style>"""


def jats(table, after=""):
    return (
        '<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><p>See <table-wrap><label>Table 1</label>'
        f"{table}</table-wrap></p>{after}</article>"
    )


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("40<sup>1</sup>", "40^1"),
        ('40<span class="mark">1</span>', "40^1"),
        ('40<span style="position: relative; top: -0.4em">1</span>', "40^1"),
        ('40<span style="vertical-align: 4px">1</span>', "40^1"),
        ("<del>1</del><ins>12</ins><s>3</s>", "12"),
        ('12<b hidden>0</b><i class="gone">1</i><q>2</q><i style="VISIBILITY: hidden">3</i>', "12"),
        ('12<i style="font-size: 0">0</i><i style="text-decoration: line-through">1</i>', "12"),
        ('<i class="kept" style="display: none">1</i><i class="screen">2</i><span class="wide">3</span>', "123"),
        ('<span style="color: #fff">-</span>9.3', "9.3"),
        ('<span style="color: white; background: red">9</span> (3.0)', "9 (3.0)"),
        ('<font face="Symbol">-</font>9.3 <i style="font-family: Symbol">&pound;</i>', "−9.3 ≤"),
        ("30.0&shy; (16.6,&zwj; 46.5)", "30.0 (16.6, 46.5)"),
        ('<img src="minus.gif">9.3<img alt="">', "\ufffd9.3"),
        ("1<br>2", "1 2"),
        ("0.350<sup>+0.137</sup><sub>&minus;0.119</sub>", BARS),
        (r"\(0.350_{-0.119}^{+0.137}\)", BARS),
        ("$5 to $7", "$5 to $7"),
    ],
)
def test_a_cell_of_html(cell, text):
    assert only_rows(f"{SHEET}<table><tr><td>A<td>{cell}</table>", "t.html") == [f"A|{text}"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('40<xref ref-type="table-fn"><bold>1</bold></xref>', "40^1"),
        ('40<xref ref-type="fn"><sup>1</sup></xref>', "40^1"),
        ('40<xref ref-type="bibr">12</xref>', "40^12"),
        ('<xref ref-type="bibr">Ash 2001</xref>', "Ash 2001"),
        ("40<fn><p>2 were lost</p></fn>", "40 ^*"),
        ("<strike>4</strike>0", "0"),
        ("<mml:math><mml:msup><mml:mn>40</mml:mn><mml:mn>1</mml:mn></mml:msup></mml:math>", "40^1"),
        ("<math><mfenced><mn>1</mn><mfrac><mn>3</mn><mn>2</mn></mfrac></mfenced></math>", "(1, 3/2)"),
        (
            "<alternatives><graphic/><tex-math>7</tex-math><math> <msubsup> <mn>0.350</mn> <mrow><mo>−</mo>\n"
            "<mn>0.119</mn></mrow> <mrow><mo>+</mo><mn>0.137</mn></mrow></msubsup></math></alternatives>",
            BARS,
        ),
        (r"<tex-math>\usepackage{a}\begin{document}$$-9.3$$\end{document}</tex-math>", "-9.3"),
    ],
)
def test_a_cell_of_jats(cell, text):
    assert only_rows(jats(f"<table><tr><td>A</td><td>{cell}</td></tr></table>"), "t.xml") == [f"A|{text}"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("40[^1]", "40^1"),
        ("**30.0**^a^(1, 2)", "30.0^a (1, 2)"),
        ("~~11~~12<!-- 3 --><span hidden>4</span>", "12"),
        ("$0.350^{+0.137}_{-0.119}$", BARS),
        ("0.350^+0.137^~-0.119~", BARS),
        (r"$-9.3\%$", "-9.3%"),
        ("1.2~3.4(0.1~0.5)", "1.2~3.4(0.1~0.5)"),
        ("<0.001, $5 or $7", "<0.001, $5 or $7"),
        ("[12](http://example.org/3)", "12"),
    ],
)
def test_a_cell_of_markdown(cell, text):
    assert only_rows(f"| a | b |\n|---|---|\n| &emsp;A | {cell} |\n", "t.md") == ["a|b", f"  A|{text}"]


def test_a_markdown_table_in_a_comment_is_not_read_and_lines_are_kept():
    table = "| a | b |\n|---|---|\n| 1 | 2 |\n"
    (grid,) = grids(f"`<!--`\n<!--\n{table}-->\n{table}", "t.md")
    assert ([record.line for record in grid.records], grid.header_rows) == ([7, 9], 1)


def test_a_span_ends_with_its_group_of_rows():
    (grid,) = grids(
        "<table><thead><tr><th rowspan=3>a<th>b<tbody><tr><td rowspan=0>90<td>1<tr><td>2<tbody><tr><td>80<td>3</table>",
        "t.html",
    )
    assert (rows(grid), grid.header_rows) == (["a|b", "90|1", "~90|2", "80|3"], 1)


def test_a_cals_table_names_its_spans():
    (grid,) = grids(
        jats(
            '<table><tgroup><colspec colname="a"/><colspec colname="b"/><colspec colname="c"/>'
            '<thead><row><entry namest="b" nameend="c">Drug</entry></row></thead><tbody>'
            '<row><entry>A</entry><entry morerows="1">90</entry><entry>1</entry></row>'
            "<row><entry>B</entry><entry>2</entry></row></tbody></tgroup></table>"
        ),
        "t.xml",
    )
    assert (rows(grid), grid.header_rows) == (["|Drug|~Drug", "A|90|1", "B|~90|2"], 1)


def test_only_the_first_column_is_indented():
    page = '<table><tr><td style="padding-left: 1em">a<td>&nbsp;1<tr><td><p style="margin-left: 20pt">b<td>2</table>'
    assert only_rows(page, "t.html") == ["  a|1", "    b|2"]


def test_what_is_hidden_is_remarked_on():
    page = "<div hidden><table><tr hidden><td>a<td>1<tr><td>b<td style='display:none'>2<td>3</table></div>"
    (grid,) = grids(page, "t.html")
    assert (rows(grid), grid.records[0].line) == (["b|3"], 2)
    assert ["hidden" in remark for remark in grid.remarks] == [True, True]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (jats("<graphic/>", "<fig><graphic/></fig>"), "t.xml"),
        ("<p>Table 1. Response</p><p><img></p><p>Table 1 shows it.</p><img><p>Figure 1</p><img>", "t.html"),
        ("<figure><img><figcaption>Table 1: Response</figcaption></figure>", "t.html"),
        ("Table 1. Response\n\n![](table.png)\n", "t.md"),
    ],
)
def test_a_picture_with_a_table_s_caption_is_a_table(content, name):
    assert [(grid.name, grid.is_picture) for grid in grids(content, name)] == [("Table 1", True)]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("<table><tr><td>a<td>120<tr><td>b<td>12", "t.html"),
        ("| a | b |\n|---|---|\n| 1 | 120 |\n| 2 | 12", "t.md"),
        (jats("<table><tr><td>120</td></tr></table>").partition("0</td>")[0], "t.xml"),
    ],
)
def test_a_file_that_ends_inside_a_table_is_refused(content, name):
    with pytest.raises(InputError, match=r"ends inside a table|Premature end"):
        grids(content, name)
