from xml.etree import ElementTree

import proofs
from proofs import registry
from proofs.kernel.axioms import AXIOMS
from proofs.kernel.language import exp, variables
from verify.report.axioms import axiom_formula
from verify.report.mathml import prose, typeset
from verify.report.proofs import conditions
from verify.report.reading import outline


def parsed(pieces):
    return ElementTree.fromstring(f"<p>{str(typeset(pieces)).replace('<wbr>', '')}</p>")


def test_every_statement_is_well_formed_with_no_latex_left_in_it():
    for name in proofs.names():
        statement = registry.statement(name)
        for pieces in (conditions(statement), *(line.pieces for line in outline(statement.conclusion))):
            assert "\\" not in "".join(parsed(pieces).itertext()), name


def test_a_formula_keeps_its_structure_and_its_order():
    a, theta = variables("a theta")
    (line,) = outline(exp(-a) / (theta + 1) <= a**2 + theta**3 + 1)
    tree = parsed(line.pieces)
    assert ["".join(part.itertext()) for part in tree.find(".//mfrac")] == ["exp(−a)", "θ+1"]
    assert "".join(tree.itertext()) == "exp(−a)θ+1≤a2+θ3+1"


def test_a_long_formula_may_break_at_its_outermost_signs_and_loses_nothing():
    (x,) = variables("x")
    long = sum((x**power for power in range(3, 30)), x**2)
    (line,) = outline(long <= (long / 2 + 1) ** 2)
    *first, last = ("".join(math.itertext()) for math in parsed(line.pieces))
    written = "+".join(f"x{power}" for power in range(2, 30))
    assert "".join(first) == written
    assert len(first) > 5
    assert last == f"≤({written}2+1)2"


def test_prose_is_typeset_but_never_taken_as_markup():
    assert prose("theta <= 1, (n + beta)^(y + 1)") == "θ ≤ 1, (n + β)<sup>y + 1</sup>"
    assert prose("sharp-beta, beta_cdf, Beta(1, 1)") == "sharp-beta, beta_cdf, Beta(1, 1)"
    assert prose("x**exp(y), x**2.5(y)") == "x^exp(y), x^2.5(y)"
    assert prose("<b>x^(<i>)") == "&lt;b&gt;x<sup>&lt;i&gt;</sup>"


def test_every_axiom_has_a_formula():
    for name in AXIOMS:
        for line in outline(axiom_formula(name)):
            assert "\\" not in "".join(parsed(line.pieces).itertext()), name
