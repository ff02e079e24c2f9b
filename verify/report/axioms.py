"""The axioms as formulas, with a letter for each function that they are about."""

from inspect import getclosurevars, signature

from proofs.kernel import axioms
from proofs.kernel.language import above
from proofs.kernel.terms import Term, function, variable
from verify.report.latex import APPLIED

MAPS = {"f": "f", "g": "g", "h": "h", "F": "F", "low": "g", "high": "h", "slope": "f_", "partial": "S"}
NUMBERS = {"first": "j", "last": "n", "start": "m", "total": "L", "value": "L", "level": "y", "to": "c"}
NUMBERS |= {"at_a": "A", "at_b": "B"}
# Any other approach, and an infinite end or limit, would do as well.
NOTE = "Here f, g, h, F and S stand for any functions, P for any property, and a limit from above for any limit."


def axiom_formula(name: str) -> Term:
    """What the kernel's own rule gives at these letters."""
    rule = getattr(axioms, name.replace("-", "_"))
    parameters = signature(getclosurevars(rule).nonlocals["schema"]).parameters
    formula: Term = rule(*map(_letter, parameters)).conclusion
    return formula


def _letter(parameter: str) -> Term:
    if parameter == "approach":
        return above(variable("c"))
    if parameter not in (*MAPS, "P"):
        return variable(NUMBERS.get(parameter, parameter))
    # Terms have no unknown functions, so the letter rides in a term that is only ever printed.
    x, op = (variable("k"), "summable") if parameter == "P" else (variable("x"), "diff")
    return function(x, Term(op, (function(x, variable(MAPS.get(parameter, "P"))), x), hint=APPLIED))
