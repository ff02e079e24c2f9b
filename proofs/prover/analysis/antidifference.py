"""Finding T with T(k) - T(k + 1) equal to a summand. It is only a proposal: `sums` has the kernel check it.

A summand is split into parts P(k) h(k), where P is a polynomial and h(k + 1)/h(k) = A(k)/B(k) is rational. Gosper's
reduction writes P(k) = B(k - 1) X(k) - A(k) X(k + 1) + c, with X a polynomial. The part with X telescopes outright.
If c is not 0, the ratio A/B tells which distribution's mass h is, however it was spelled, and its tail telescopes too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from proofs.kernel.language import ne
from proofs.kernel.terms import Refused, Term, as_term, substitute
from proofs.prover.algebra.rational_functions import Form
from proofs.prover.algebra.rewriter import Rewriter
from proofs.prover.analysis.families import Binomial, Family, NegativeBinomial, Poisson

HIGHEST_DEGREE = 12  # of the polynomial weight in a summand
ZERO = as_term(0)


@dataclass(frozen=True)
class Part:
    """One part of a summand: an elementary difference, plus weight * family.mass(count). All are terms in the index."""

    elementary: Term
    weight: Term
    family: Family | None
    count: Term
    rising: bool  # the count goes up with the index
    degree: int

    @property
    def antidifference(self) -> Term:
        if self.family is None or self.weight == ZERO:
            return self.elementary
        tail = self.family.overhang(self.count)
        return self.elementary + self.weight * (tail if self.rising else self.family.mass(self.count) - tail)


class Summand:
    """A summand in its index, read by a rewriter which assumes that the index and the next one are both in range."""

    def __init__(self, rewriter: Rewriter, index: Term, first: Term) -> None:
        self.rewriter, self.atoms, self.index, self.first = rewriter, rewriter.atoms, index, first
        self.place = self.atoms.index(index)
        self.k = self.atoms.form(index)

    def parts(self, body: Term) -> list[Part]:
        form = self.rewriter.form(body)
        varying = [self.atoms.index(atom) for atom in self.atoms.mentions(form, self.index.name) if atom != self.index]
        return [self.part(group) for group in form.grouped(varying)]

    def reduction(self, form: Form, sign: int = 1) -> tuple[Form, Form, Form, Form]:
        """For the terms sign**k * form: h, its ratio, and the multiples of h that are T and what is left over."""
        polynomial = self.polynomial(form)
        kernel = form / polynomial
        ratio = self.shifted(kernel, 1) / kernel * sign
        if self.varying(ratio) not in ([], [self.index]) or polynomial.degree(self.place) > HIGHEST_DEGREE:
            raise Refused("the terms are not in a rational ratio")
        below = self.shifted(Form.of(ratio.bottom), -1)
        solution, rest = self.reduced(polynomial, Form.of(ratio.top), below)
        return kernel, ratio, below * solution, rest

    def polynomial(self, form: Form) -> Form:
        factors = (factor**power for factor, power in form.factors()[1] if power > 0)
        return prod((factor for factor in factors if self.varying(factor) == [self.index]), start=Form.constant(1))

    def part(self, form: Form) -> Part:
        kernel, ratio, before, rest = self.reduction(form)
        elementary, degree = self.atoms.term(before * kernel), self.polynomial(form).degree(self.place)
        for family, count, rising in self.candidates(ratio):
            if all(self.rewriter.case.shows(need) for need in family.conditions(count)):
                weight = rest * kernel / self.rewriter.form(family.mass(count)) if rest else rest
                if not self.varying(weight):
                    return Part(elementary, self.atoms.term(weight), family, count, rising, degree)
        if rest:
            raise Refused("the terms are not those of a known distribution")
        return Part(elementary, ZERO, None, self.index, True, degree)

    def reduced(self, polynomial: Form, above: Form, below: Form) -> tuple[Form, Form]:
        """X, and what is left of the polynomial after taking away below(k) X(k) - above(k) X(k + 1)."""
        solution = Form.constant(0)
        for power in range(polynomial.degree(self.place) + 1, -1, -1):
            image = below * self.k**power - above * (self.k + 1) ** power
            if not (image and polynomial) or image.degree(self.place) != polynomial.degree(self.place):
                continue
            pivot = self.atoms.term(image.leading(self.place))
            if self.rewriter.case.shows(ne(pivot, 0)) or self.rewriter.case.sign(pivot):
                coefficient = polynomial.leading(self.place) / image.leading(self.place)
                solution, polynomial = solution + coefficient * self.k**power, polynomial - coefficient * image
        return solution, polynomial

    def candidates(self, ratio: Form) -> Iterator[tuple[Family, Term, bool]]:
        """The distributions whose consecutive masses are in this ratio, read upwards or downwards."""
        for rising, step, upward in ((True, self.k, ratio), (False, -self.k, self.shifted(ratio, -1) ** -1)):
            # As a function of `step`, the upward ratio is scale * (step + alpha) / (step + beta), or part of that.
            top, bottom = (self.monic(Form.of(side), rising) for side in (upward.top, upward.bottom))
            scale, degrees = upward * bottom / top, (top.degree(self.place), bottom.degree(self.place))
            count, term = self.atoms.term(bottom - 1), self.atoms.term
            if degrees == (0, 1):
                yield Poisson(term(scale)), count, rising
            elif degrees == (1, 1) and scale - 1:
                yield Binomial(term(bottom - top - 1), term(scale / (scale - 1))), count, rising
                yield NegativeBinomial(term(top - bottom + 1), term(-scale + 1)), count, rising
            elif degrees == (0, 0) and rising:
                yield (
                    NegativeBinomial(as_term(1), term(-scale + 1)),
                    term(step - self.rewriter.form(self.first)),
                    rising,
                )

    def monic(self, polynomial: Form, rising: bool) -> Form:
        scaled = polynomial / polynomial.leading(self.place)
        return scaled if rising or scaled.degree(self.place) == 0 else -scaled

    def shifted(self, form: Form, shift: int) -> Form:
        return self.rewriter.form(substitute(self.atoms.term(form), {self.index.name: self.index + shift}))

    def varying(self, form: Form) -> list[Term]:
        return self.atoms.mentions(form, self.index.name)
