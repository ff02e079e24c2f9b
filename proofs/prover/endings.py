"""The end of a chain of derivatives: a function that cannot have its row of signs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from proofs.kernel.language import all_of, between, implies, negation, oo
from proofs.kernel.terms import Refused, Term, substitute, variable
from proofs.prover.algebra.facts import atoms_of
from proofs.prover.algebra.rational_functions import Form, product, total
from proofs.prover.algebra.signs import factored
from proofs.prover.analysis.differentiation import Differentiator
from proofs.prover.analysis.mean_value import ordered
from proofs.prover.goals import Context
from proofs.prover.steps import Shown

LONGEST_ROW = 3  # that arithmetic is asked to rule out


@dataclass(frozen=True)
class Ending:
    """`shown` says that `form` cannot have the signs from place `first` of its row on, at these points.

    If it is only a formula, it is left to the search.
    """

    form: Form
    term: Term
    first: int
    points: tuple[Term, ...]
    shown: Shown | Term


class Endings:
    """`context` knows that x is in its range, which ends at `high`. The signs in a row are taken `strictly` or not."""

    def __init__(self, context: Context, calculus: Differentiator, high: Term, strictly: bool) -> None:
        self.context, self.calculus, self.high, self.strictly = context, calculus, high, strictly
        self.case, self.atoms, self.x = context.case, calculus.atoms, calculus.x

    def ruled_out(self, term: Term, signs: Sequence[int]) -> tuple[tuple[Term, ...], Term]:
        """Points from x up, and the formula that `term` does not have these signs at them."""
        if len(signs) == 1:
            return (self.x,), ordered(0, term, -signs[0], not self.strictly)
        points = (self.x, *(variable(self.x.name + "'" * place) for place in range(1, len(signs))))
        places = [*(u < v for u, v in pairwise(points)), *between(points[-1], -oo, self.high)]
        row = [
            ordered(0, substitute(term, {self.x.name: u}), sign, self.strictly)
            for u, sign in zip(points, signs, strict=True)
        ]
        return points, implies(all_of(*places), negation(all_of(*row)))

    def _by_coefficients(self, core: Form, signs: tuple[int, ...]) -> Ending | None:
        """A polynomial whose coefficients hold function values may be settled by their signs alone."""
        x, place = self.atoms.form(self.x), self.calculus.place
        if (
            self.calculus.varying(core) != [place]
            or not atoms_of(self.atoms.term(core))
            or Form.of(core.bottom).degree(place)
        ):
            return None
        parts = [
            (factored(self.case, part / x ** part.degree(place)), part.degree(place)) for part in core.grouped([place])
        ]
        if any(part.core.integer is None for part, _ in parts):
            return None
        term = total([part.core_term * product(1, [(part.weight, 1), (self.x, power)]) for part, power in parts])
        sizes = [part.weight for part, _ in parts if part.weight.op != "number"]
        for first in range(min(len(signs) - 1, 2)):
            points, goal = self.ruled_out(term, signs[first : first + 2])
            with suppress(Refused):
                theorem = self.case.proof.have(goal, *(self.case.require(size > 0) for size in sizes), hiding=sizes)
                return Ending(core, term, first, points, Shown.by("By the signs of its coefficients", theorem))
        return None

    def of(self, core: Form, signs: tuple[int, ...]) -> Ending | None:
        if ending := self._by_coefficients(core, signs):
            return ending
        term = self.atoms.term(core)
        is_rational = not self.calculus.functions(core)
        for length in range(1, min(len(signs), LONGEST_ROW if is_rational else 1) + 1):
            for first in range(min(len(signs) - length + 1, 2)):
                points, goal = self.ruled_out(term, signs[first : first + length])
                if length == 1:
                    shown = self.context.lightly(goal)
                else:
                    theorem = self.case.shows(goal) if self.case.may_hold(goal) else None
                    shown = theorem and Shown.by("By arithmetic its signs do not come in this order", theorem)
                if shown:
                    return Ending(core, term, first, points, shown)
        return None

    def sampled(self, core: Form, signs: tuple[int, ...]) -> Iterator[Ending]:
        """A sign of the row that the function takes at no sample point."""
        for first, sign in enumerate(signs[:2]):
            points, goal = self.ruled_out(self.atoms.term(core), [sign])
            if self.case.numerics.holds(self.case.premises, goal):
                yield Ending(core, self.atoms.term(core), first, points, goal)
