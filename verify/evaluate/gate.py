"""The one check between a search and a fault in a claim. Whatever found the point is not trusted.

It judges the statement as it was read, not the form that a search made of it. Ball arithmetic decides. Where that
cannot, as at a tie or a limit, a prover may offer theorems to the kernel's gate.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from proofs.kernel.gate import Statement, accept
from proofs.kernel.language import eq, negation
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, substitute
from verify.certified.inputs import exact_text
from verify.evaluate.boxes import confirms
from verify.evaluate.judging import constant_bits, judge
from verify.evaluate.rulings import Ruling, Status

# Theorems that may show a formula without variables to be defined and true.
Proposer = Callable[[Term], Iterable[Theorem]]


@dataclass(frozen=True)
class Fault:
    """The `point` meets the conditions, and there the conclusion is false, or undefined for want of what is `missing`.

    Only `fault_at` makes one.
    """

    statement: Statement
    point: dict[str, str] = field(hash=False)
    detail: str
    missing: str = ""

    @property
    def refutes(self) -> bool:
        return not self.missing


def fault_at(statement: Statement, point: Mapping[str, Term], propose: Proposer) -> Fault | None:
    """None unless it is certain. The `point` gives each variable a term that has no variables."""
    if not meets_conditions(statement, point, propose):
        return None
    ruling = _ruling(statement.conclusion, statement, point, propose)
    if ruling.status in (Status.VIOLATED, Status.UNDEFINED):
        return Fault(statement, written(point), ruling.detail, ruling.missing)
    if ruling.status is not Status.HOLDS and is_proved(negation(substitute(statement.conclusion, point)), propose):
        return Fault(statement, written(point), "the kernel proves the opposite")
    return None


def meets_conditions(statement: Statement, point: Mapping[str, Term], propose: Proposer) -> bool:
    if point.keys() != set(statement.variables) or any(value.free for value in point.values()):
        return False
    # The first of these asks only that each value be a number, as log(0) is not.
    for premise in (*(value <= value for value in point.values()), *statement.premises):
        status = _ruling(premise, statement, point, propose).status
        if status in (Status.VIOLATED, Status.UNDEFINED):
            return False
        if status is not Status.HOLDS and not is_proved(substitute(premise, point), propose):
            return False
    return True


def is_proved(formula: Term, propose: Proposer) -> bool:
    try:
        accept(Statement(formula), propose(formula), {}, confirms)
    except Refused:
        return False
    return True


def written(point: Mapping[str, Term]) -> dict[str, str]:
    return {name: exact_text(value.value) if value.op == "number" else str(value) for name, value in point.items()}


def _ruling(formula: Term, statement: Statement, point: Mapping[str, Term], propose: Proposer) -> Ruling:
    """Rational values stay in their variables, so that the ruling speaks of the claim's own letters."""
    numbers = {name: value.value for name, value in point.items() if value.op == "number"}
    formula = substitute(formula, {name: value for name, value in point.items() if name not in numbers})
    fineness = constant_bits(statement.formula)
    ruling = judge(formula, numbers, fineness=fineness)
    if ruling.status in (Status.HOLDS, Status.VIOLATED, Status.UNDEFINED):
        return ruling
    return judge(formula, numbers, lambda a, b: is_proved(eq(a, b), propose), patient=True, fineness=fineness)
