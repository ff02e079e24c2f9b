"""Points that random drawing would miss. They are only suggestions: each is admitted and checked like any other."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import z3

from proofs.kernel.arithmetic import Script
from proofs.kernel.terms import Term, variable
from verify.evaluate.rulings import Point

SOLVER_EFFORT = 1_000_000  # z3's own count of work: a few tenths of a second
SOLVER_MILLISECONDS = 2000  # it does not count its work on algebraic numbers
ALGEBRAIC_DIGITS = 60


def solver_points(formulas: Sequence[Term], names: Sequence[str]) -> Iterator[Point]:
    """Values that meet the formulas as far as arithmetic can tell, which knows nothing of the special functions."""
    for opaque in (False, True):
        script, context = Script(list(formulas), "polynomial" if opaque else "mixed"), z3.Context()
        solver = z3.Tactic("qfnra-nlsat", context).solver() if opaque else z3.SimpleSolver(context)
        solver.set("rlimit", SOLVER_EFFORT, "timeout", SOLVER_MILLISECONDS, "ctrl_c", False)
        solver.from_string(script.text)
        if solver.check() == z3.sat:
            model = solver.model()
            values = {symbol.name(): model[symbol] for symbol in model}
            yield {name: _rational(values.get(script.symbols.get(variable(name), ""))) for name in names}


def _rational(value: z3.ExprRef | None) -> Fraction:
    if value is None:
        return Fraction(1)
    if z3.is_int_value(value):
        return Fraction(value.as_long())
    return Fraction((value.approx(ALGEBRAIC_DIGITS) if z3.is_algebraic_value(value) else value).as_fraction())
