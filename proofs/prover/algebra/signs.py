"""Taking out of a form the factors whose sign is known."""

from collections.abc import Callable
from typing import NamedTuple

from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term
from proofs.prover.algebra.case import Case
from proofs.prover.algebra.rational_functions import Form, product


class Factored(NamedTuple):
    """A form is `weight`, which the case shows to be positive, times `core`, whose terms are `core_term`."""

    weight: Term
    core: Form
    core_term: Term


def factored(case: Case, form: Form, shows: Callable[[Term], Theorem | None] | None = None) -> Factored:
    scale, factors = form.factors()
    known, unknown = [], []
    for factor, power in factors:
        for sign in (1, -1):
            term = case.atoms.term(factor * sign)
            if theorem := (shows or case.shows)(term > 0):
                case.proof.shown[term > 0] = theorem  # where the sign of the product will look for it
                known.append((term, power))
                scale *= sign ** abs(power)
                break
        else:
            unknown.append((case.atoms.term(factor), power))
    core = product((scale > 0) - (scale < 0), unknown)
    return Factored(product(abs(scale) or 1, known), case.atoms.form(core), core)
