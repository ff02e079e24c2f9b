"""LaTeX."""

import pytest

from tests.verify.tables.formats.grids import BARS, grids, only_rows, rows
from verify import InputError

MACROS = r"""
\newcommand{\ci}[3][,]{(#2#1 #3)}  \newcommand\mn{$-$}  \let\strong\textbf
\def\sym#1{\ifmmode^{#1}\else\(^{#1}\)\fi}  \def\again{\again}
\newif\ifdraft \newif\iffinal \finaltrue  \renewcommand{\sout}{}
\newcommand{\heat}[1]{\pgfmathsetmacro{\x}{100*#1}\cellcolor{red!\x}#1}
"""


def tabular(body, columns="ll"):
    return f"\\begin{{tabular}}{{{columns}}}\n{body}\n\\end{{tabular}}\n"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("30.0$^a$(10.6--49.5)", "30.0^a (10.6–49.5)"),
        ("$40^12$", "40^1 2"),
        (r"40\TblrNote{1}", "40^1"),
        (r"40\tnote{1}", "40^1"),
        (r"40\footnotemark[1]", "40^*"),
        (r"40\footnote{2 were lost}", "40^*"),
        (r"40\raisebox{1ex}{\tiny 1}", "40^1"),
        (r"40\sym{**}", "40^**"),
        ("$0.350^{+0.137}_{-0.119}$", BARS),
        (r"$0.350\substack{+0.137 \\ -0.119}$", BARS),
        (r"0.350\textsubscript{$-$0.119}\textsuperscript{+0.137}", BARS),
        (r"\textminus{}9.3 (\textminus 1, \mn2)", "−9.3 (−1, -2)"),
        (r"(\numrange[a=1]{16.6}{46.5})", "(16.6 to 46.5)"),
        (r"\SIrange{16.6}{46.5}{\percent}", "16.6 % to 46.5 %"),
        (r"\qty{30.0}{\%} \num{1.2e-3}", "30.0 % 1.2e-3"),
        (r"\rule[-1ex]{0pt}{3ex}\raisebox{1.5ex}[0pt]{\parbox[t][1cm]{2cm}{40}}\kern2pt", "40"),
        (r"\cellcolor[gray]{0.9}\scalebox{0.8}[1]{\fontsize{8}{9}\selectfont\strong{4}0}", "40"),
        (r"\phantom{-}\textcolor{white}{1}9.3\sout{4}\replaced{5}{6}", "9.35"),
        (r"{\color{white}-}9.3", "9.3"),
        (r"\cellcolor{black}\color{white}9.3", "9.3"),
        (r"1\ifdraft 2\ifx\a\b\fi\ifblank{a}{b}{c}\newif\ifc\else 3\fi\iffinal 4\else 5\fi", "134"),
        (r"\verb|\iffalse & 5%|", r"\iffalse & 5%"),
        ("1{,}2% 3\n  00", "1,200"),
        (r"\ci{1.2}{3.4} \ci[;]{5}{6}", "(1.2, 3.4) (5; 6)"),
        (r"\makecell[l]{12\\(30\%)}", "12 (30%)"),
        (r"\begin{minipage}[t]{2cm}12\\ (30)\end{minipage}", "12 (30)"),
        (r"\begin{tabular}[c]{@{}l@{}}12\\ (30)\end{tabular}", "12 (30)"),
        (r"Z\"urich $\alpha\leq\frac12$ a_b \&", "Zürich α≤1/2 a_b &"),
        # Commands that compute, or are defined in another file.
        (r"\heat{0.35}", "0.35"),
        (r"\best{12.3} (1, 2)", "12.3 (1, 2)"),
        (r"\sign 9.3", "\ufffd9.3"),
        (r"40\mark{1}", "40\ufffd1"),
        (r"\pair{1.2}{3.4}", "\ufffd1.2\ufffd3.4"),
        (r"\ours{}", "ours"),
        (r"\again", "again"),
    ],
)
def test_a_cell(cell, text):
    assert only_rows(MACROS + tabular(f"A & {cell} \\\\"), "t.tex") == [f"A|{text}"]


@pytest.mark.parametrize(
    "form", [r"\iffalse {} \fi", r"\begin{{comment}} {} \end{{comment}}", r"\end{{document}} {}", r"\def\spare{{{}}}"]
)
def test_a_table_that_is_not_printed_is_not_read(form):
    assert only_rows(tabular("a & 1") + form.format(tabular("b & 2")), "t.tex") == ["a|1"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a & \multirow{3}*{90} \\ b & \\ c & 80 \\ d &", ["a|90", "b|~90", "c|80", "d|"]),
        (r"a & \\ b & \multirow[t]{-2}{1cm}{90}", ["a|90", "b|~90"]),
        (r"\multicolumn{2}{c}{\multirow{2}{*}{a}} \\ \multicolumn{2}{c}{}", ["a|~a", "~a|~a"]),
        (r"\SetCell[r=2,c=2]{c} a & & 1 \\ & & 2", ["a|~a|1", "~a|~a|2"]),
        (r"\quad a & 1 \\[2pt] \hspace{2em}b & \quad 2", ["  a|1", "    b|2"]),
    ],
)
def test_spans_and_indentation(body, expected):
    assert only_rows(tabular(body), "t.tex") == expected


def test_columns_that_print_as_one_are_joined():
    table = tabular("a & 12 & 5 & 1 & 2 & 3", r"@{}p{1cm}|*{1}{r@{.}l}>{\bfseries}r@{ (}r@{--}r@{)}")
    assert only_rows(table, "t.tex") == ["a|12.5|~12.5|1 (2–3)|~1 (2–3)|~1 (2–3)"]


def test_a_float_gives_its_captions_notes_header_and_lines():
    body = "\\toprule\na & b \\\\ \\midrule % 1 & 2 \\\\\n\n3\\footnote{Lost} & 4 \\\\ \\bottomrule"
    first, second = grids(
        f"\\begin{{table}}\n{tabular(body)}\\caption{{One}}{tabular('5 & 6')}\\caption{{Two}}"
        r"\begin{tablenotes}\item[a] 90\% CI \item Exact\end{tablenotes}\end{table} Running text",
        "t.tex",
    )
    assert (first.above, first.below, first.header_rows) == (("One",), ("Lost",), 1)
    assert [record.line for record in first.records][:2] == [4, 6]
    assert (second.above, second.below) == (("Two",), ("^a 90% CI", "Exact"))


def test_a_float_with_no_rows_says_why():
    picture, elsewhere = grids(
        r"\begin{table}\caption{A}\includegraphics{a}\end{table}\begin{table}\input{b}\end{table}", "t.tex"
    )
    assert (picture.is_picture, picture.above, "another file" in elsewhere.remarks[0]) == (True, ("A",), True)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("\\begin{tabular}{ll}\na & 120 \\\\ b & 12", "ends inside a table"),
        (tabular("a & {1 \\\\\nb & 2"), "line 2 has a brace"),
        (tabular("a & 1") + r"\iffalse", "has no"),
        (r"\def\a{\a\a\a}" + tabular(r"\a"), "grow too long"),
    ],
)
def test_what_latex_would_not_print_is_refused(source, words):
    with pytest.raises(InputError, match=words):
        grids(source, "t.tex")


def test_a_table_in_a_macro_is_read_where_it_is_used():
    source = r"\newcommand{\results}[1]{\def\arraystretch{2}" + tabular("a & #1") + r"}\results{7}"
    assert only_rows(source, "t.tex") == ["a|7"]


def test_bare_rows_need_no_end():
    (grid,) = grids("a & 1 \\\\\nb & 2", "t.tex")
    assert rows(grid) == ["a|1", "b|2"]
