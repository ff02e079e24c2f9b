"""An integral as the listed theorems state it: three facts about an antiderivative, its slope and two limits.

They are the premises of the axiom `fundamental-theorem`. Unlike the kernel's `Integral`, they can say that it diverges.
"""

from dataclasses import dataclass

from proofs.kernel.language import all_of, between, forall, has_derivative, implies, oo, tends_at
from proofs.kernel.terms import Operand, Term, as_term, function, unbind

ZERO = as_term(0)


@dataclass(frozen=True)
class Integral:
    """Between `low` and `high` the antiderivative has the integrand as its slope, and runs from `start` to `end`."""

    x: Term
    integrand: Term
    antiderivative: Term
    low: Term
    high: Term
    start: Term  # 0, or -oo if the integral diverges at its low end
    end: Term

    @property
    def value(self) -> Term:
        return self.end if self.start == ZERO else oo

    @property
    def inside(self) -> list[Term]:
        """The conditions that put x between the ends."""
        return between(self.x, self.low, self.high)

    @property
    def parts(self) -> tuple[Term, Term, Term]:
        x, f = self.x, function(self.x, self.antiderivative)
        slope = forall(x, implies(self.inside, has_derivative(f, x, self.integrand)))
        return slope, tends_at(f, self.low, "above", self.start), tends_at(f, self.high, "below", self.end)


def integral(
    integrand: Operand, x: Term, low: Operand, high: Operand, value: Operand, by: Term, start: Operand = 0
) -> Term:
    """The formula that says the integral has this value, `by` an antiderivative that starts from 0 (or from -oo)."""
    return all_of(*Integral(x, as_term(integrand), by, *map(as_term, (low, high, start, value))).parts)


def as_integral(formula: Term) -> Integral | None:
    """The integral that `formula` states, if it has exactly the form that `integral` builds."""
    if formula.op != "and" or formula.args[0].op != "and":
        return None
    (slope, first), last = formula.args[0].args, formula.args[1]
    if (slope.op, first.op, last.op) != ("forall", "tends", "tends"):
        return None
    x, derivative = unbind(slope.args[0], formula)
    while derivative.op == "implies":
        derivative = derivative.args[1]
    (_, from_low, start), (f, to_high, end) = first.args, last.args
    if derivative.op != "derivative" or not (start == ZERO or (start == -oo and end != -oo)):
        return None
    low, high = -oo if from_low == oo else from_low.args[0], oo if to_high == oo else to_high.args[0]
    found = Integral(x, derivative.args[2], f(x), low, high, start, end)
    return found if all_of(*found.parts) == formula else None
