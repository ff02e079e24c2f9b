"""An expression of the claim language, to any number of digits."""

from contextlib import suppress
from typing import Any

from proofs.claims import read_quantity
from proofs.kernel.language import eq
from proofs.kernel.terms import Refused, Term, node, substitute
from proofs.statement import Statement
from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import Number, digit_count
from verify.certified.precision import bits_for
from verify.certified.real import Exact
from verify.certified.value import Certified, certify
from verify.claims.proving import Certificate, by_prover
from verify.evaluate.evaluation import Undefined
from verify.evaluate.judging import constant_bits
from verify.evaluate.reading import reading
from verify.evaluate.values import Value

LONGEST_FOR_PROVER = 20_000  # bits of a number; z3 takes seconds to read a much longer one, at every step


def value_of(expression: Any, digits: Number = 30, *, given: Any = ()) -> Certified:
    """The value of an expression, written as text or in sympy. `given` holds distributions, and variables' values.

    >>> print(value_of("gamma(1/2)**2", digits=10))
    3.141592654
    >>> print(value_of("P(X >= 9)", digits=5, given="X ~ Binomial(n, 1/2), n == 10"))
    0.010742
    """
    with reading():
        statement = read_quantity(expression, given).statement
    term, conditions = _with_values(statement.conclusion.args[0], list(statement.conditions))
    if free := term.free.union(*(condition.free for condition in conditions)):
        name = min(free)
        advice = f"put a number for it, give it one as in {name} == 2, or use verify claim"
        raise InputError(f"the expression has the variable {name}; {advice}")
    for condition in conditions:
        if not term_value(node("indicator", condition), 1):
            raise InputError(f"the conditions do not hold: they come to {condition}")
    return term_value(term, digit_count(digits))


def _with_values(term: Term, conditions: list[Term]) -> tuple[Term, list[Term]]:
    """Each condition such as n == 10 is put in, and so may make another definite."""
    for condition in conditions:
        for x, value in (condition.args, condition.args[::-1]) if condition.op == "eq" else ():
            if x.op == "variable" and not value.free:
                term, *others = (substitute(part, {x.name: value}) for part in (term, *conditions))
                return _with_values(term, others)
    return term, conditions


def term_value(term: Term, digits: int) -> Certified:
    try:
        try:
            return _certified(term, digits)
        except Undecided:
            # It may be exactly 0 or on a rounding boundary, or a limit or an integral that only the kernel can take.
            if (simpler := _simplified(term)) is None:
                raise
            return _certified(simpler, digits)
    except Undefined as error:
        raise InputError(f"{error.term} is undefined: it needs {error.condition}") from None


def _certified(term: Term, digits: int) -> Certified:
    value = Value(term)
    try:
        rational = value.enclosure(bits_for(digits)).rational
    except Undecided as first_look:  # more precision may help; if not, this says why
        try:
            return certify(value, digits)
        except Undecided:
            raise first_look from None
    return certify(value if rational is None else Exact(rational), digits)


def _simplified(term: Term) -> Term | None:
    """Another term, which the kernel proves equal to this one."""
    if constant_bits(term) > LONGEST_FOR_PROVER:
        return None
    from proofs.prover.proving import normal_form
    from verify.claims.advice import Advice

    with suppress(Refused):
        simpler = normal_form(term, Advice())
        if simpler != term and isinstance(by_prover(Statement(eq(term, simpler))), Certificate):
            return simpler
    return None
