r"""What the commands of LaTeX and its table packages show, each written as a macro.

A signature has a letter for each argument. `m` is mandatory, and these are the body's #1, #2 and so on. `*`, `[` and
`(` are optional, and dropped, as is `u`, all up to the next brace. Whatever means more than text becomes a command
that starts with `\@`. Symbols that are not here are looked up in pylatexenc.
"""


def _environments(names: str, edge: str = "begin") -> str:
    return " ".join(f"{edge}{{{name}}}" for name in names.split())


_TABULARS = "tabular longtable longtable* supertabular xtabular NiceTabular tblr longtblr talltblr"
_WITH_WIDTH = "tabular* tabularx tabulary xltabular supertabular* NiceTabular* NiceTabularX"
_TABUS = "tabu longtabu"
_FLOATS = "table table* sidewaystable sidewaystable* ThreePartTable"
_ACCENTS = dict(zip("`'^~\"vc", "\u0300\u0301\u0302\u0303\u0308\u030c\u0327", strict=True))

# The names, their signature and their body.
COMMANDS = [
    # Tables
    (_environments(_TABULARS), "[m", r"\@tabular{#1}"),
    (_environments(_WITH_WIDTH), "m[m", r"\@tabular{#2}"),
    (_environments(_TABUS), "um", r"\@tabular{#1}"),
    (_environments(f"{_TABULARS} {_WITH_WIDTH} {_TABUS}", "end"), "", r"\@endtabular"),
    (_environments(_FLOATS), "[", r"\@float"),
    (_environments("wraptable"), "[m[m", r"\@float"),
    (_environments(f"{_FLOATS} wraptable", "end"), "", r"\@endfloat"),
    (_environments("minipage subtable adjustbox spacing array"), "[[[m", r"\begin{box}"),
    (_environments("tablenotes TableNotes"), "[", r"\begin{box}"),
    ("caption subcaption tablecaption topcaption bottomcaption", "*[m", r"\@caption{#1}"),
    ("captionof", "*m[m", r"\@caption{#2}"),
    ("tabularnewline cr", "", "\\\\"),
    ("midrule", "[", r"\@midrule"),
    ("multicolumn", "mmm", r"\@columns{#1}{#3}"),
    ("multirow", "[m[m[m", r"\@rows{#1}{#3}"),
    ("multirowcell multirowthead", "m[[m", r"\@rows{#1}{#2}"),
    ("SetCell", "om", r"\@cell{#1}"),
    ("includegraphics", "*[[m", r"\@picture"),
    ("input include", "m", r"\@input"),
    ("item", "o", r"\par\textsuperscript{#1}"),
    # Raised and lowered text
    ("textsuperscript tnote TblrNote tablenotemark tmark", "m", "^{#1}"),
    ("textsubscript", "m", "_{#1}"),
    ("footnote tablefootnote tabularnote", "[m", r"^*\@note{#1}"),
    ("footnotetext", "[m", r"\@note{#1}"),
    ("footnotemark", "[", "^*"),
    ("footref cite citep citet parencite textcite autocite supercite", "*[[m", "^*"),
    ("substack", "m", r"\@stack{#1}"),
    ("raisebox", "m[[m", r"\@raise{#1}{#2}"),
    # Text that is hidden or deleted
    ("phantom hphantom", "m", "~"),
    ("vphantom sout st xout cancel bcancel xcancel DIFdel DIFdelFL deleted todo", "[m", ""),
    ("replaced", "[mm", "{#1}"),
    # Numbers and units
    ("num tablenum si unit numprint", "[m", "{#1}"),
    ("numrange", "[mm", "{#1} to {#2}"),
    ("SI qty", "[m[m", "{#1} {#2}"),
    ("SIrange qtyrange", "[mmm", "{#1} {#3} to {#2} {#3}"),
    ("frac dfrac tfrac nicefrac sfrac", "mm", "{#1}/{#2}"),
    ("sqrt", "[m", "√{#1}"),
    ("percent % textpercent", "", r"\@percent"),
    ("textminus minus", "", "−"),
    ("textendash", "", "–"),
    ("le leq leqslant", "", "≤"),
    ("ge geq geqslant", "", "≥"),
    ("textless", "", "<"),
    ("textgreater", "", ">"),
    ("lbrack", "", "["),
    ("rbrack", "", "]"),
    # Spaces
    ("hspace", "*m", r"\@space{#1}"),
    ("quad indent", "", "\u2003"),
    ("qquad", "", "\u2003\u2003"),
    (", : ; enspace enskip thinspace nobreakspace space", "", "~"),
    ("newline linebreak hfill hfil xspace", "", "{} "),
    # Commands of which only the last argument is shown
    ("textbf textit texttt textsf textrm textsc textsl textup textmd textnormal text emph", "m", "{#1}"),
    ("mathbf mathit mathrm mathsf mathtt mathcal mathbb bm boldsymbol pmb operatorname ensuremath", "m", "{#1}"),
    ("underline uline fbox rlap llap clap mathrlap mathllap hl hat bar tilde vec overline widehat url", "m", "{#1}"),
    ("mbox hbox makecell thead shortstack makebox framebox smash added DIFadd DIFaddFL hyperref", "*[[m", "{#1}"),
    ("textcolor", "[mm", r"{\@colour{#1}#2}"),
    ("color", "[m", r"\@colour{#1}"),
    ("colorbox rotatebox scalebox adjustbox href hyperlink parbox", "[[[m[m", "{#2}"),
    ("resizebox fcolorbox", "*[mmm", "{#3}"),
    # Commands that show nothing
    ("toprule bottomrule addlinespace hdashline pagebreak nopagebreak", "[", ""),
    ("cline cmidrule cdashline hhline Xhline noalign SetRow arrayrulecolor", "[(m", ""),
    ("cellcolor label vspace rowfont captionsetup sisetup pagestyle fontfamily fontseries linespread", "*[m", ""),
    ("rowcolor", "[m[[", ""),
    ("ref eqref autoref cref Cref pageref", "*m", "?"),
    ("rule setlength addtolength fontsize setcounter addtocounter Xcline", "[mm", ""),
    ("specialrule rowcolors definecolor", "*[mmm", ""),
    ("newcolumntype", "m[m", ""),
    ("hline endhead endfirsthead endfoot endlastfoot morecmidrules strut bigstrut mathstrut protect relax", "", ""),
    ("bf it rm sf tt sc sl em bfseries itshape rmfamily sffamily ttfamily scshape upshape mdseries", "", ""),
    ("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont selectfont", "", ""),
    ("boldmath unboldmath displaystyle textstyle scriptstyle scriptscriptstyle ! / - @ ( ) [ ]", "", ""),
    ("left right big Big bigg Bigg bigl bigr Bigl Bigr allowbreak nobreak unskip ignorespaces", "", ""),
    ("centering raggedright raggedleft arraybackslash noindent smallskip medskip bigskip", "", ""),
    ("DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL DIFaddbegin DIFaddend DIFdelbegin DIFdelend", "", ""),
    # Accents
    *((name, "m", f"#1{accent}") for name, accent in _ACCENTS.items()),
]
