"""Rules for derivatives, limits and integrals. Each also keeps the proof that its term is defined."""

from collections.abc import Iterator
from contextlib import suppress

from proofs.kernel import axioms, calculus, logic
from proofs.kernel.language import all_of, beta_cdf, between, gamma_cdf, log, sqrt
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, function, node
from proofs.prover.algebra.case import Split
from proofs.prover.algebra.congruence import conjunct
from proofs.prover.algebra.rational_functions import Form
from proofs.prover.algebra.rewriter import Rewrite, Rewriter
from proofs.prover.analysis.differentiation import Differentiator
from proofs.prover.analysis.limits import Approach
from proofs.prover.steps import Fact
from proofs.statement import subterms
from proofs.tactics.rewriting import symmetric, with_last

MOST_PARTS = 3  # integrations by parts, one inside another


def _named(rewriter: Rewriter, fact: Theorem, equation: Theorem) -> None:
    """Keep a fact with the term that names its value in place of that value, which is what being defined asks."""
    named = with_last(fact, symmetric(equation))
    rewriter.thorough.convergent[named.conclusion] = named


def derivative(rewriter: Rewriter, term: Term) -> Rewrite:
    slope = calculus.derivative(*term.args)
    while slope.conclusion.op == "implies":
        need = slope.conclusion.args[0]
        if not rewriter.shows(need):
            for comparison in (part for part in subterms(need) if part.op in ("eq", "lt", "le")):
                rewriter.case.sign(rewriter.atoms.tidy(comparison.args[1] - comparison.args[0]))
        slope = logic.modus_ponens(slope, rewriter.require(need))
    equation = logic.modus_ponens(axioms.derivative_value(*slope.conclusion.args), slope)
    _named(rewriter, slope, equation)
    return Rewrite(equation, "Differentiate")


def limit(rewriter: Rewriter, term: Term) -> Rewrite:
    (f, to), thorough = term.args, rewriter.thorough
    found = Approach(thorough, to, -1).limit(f)
    if found.value.sort != "R":
        raise Refused("the limit is infinite")
    equation = logic.modus_ponens(axioms.limit_value(f, to, found.value), found.prove())
    _named(rewriter, found.prove(), equation)
    if to.sort == "R":
        with suppress(Refused):  # the function need not be defined from below
            other = Approach(thorough, to, 1).limit(f)
            if other.value.sort == "R":
                _named(rewriter, with_last(other.prove(), thorough.identity(other.value, found.value)), equation)
    return Rewrite(equation, "Take the limit")


def integral(rewriter: Rewriter, term: Term) -> Rewrite:
    (f, low, high), thorough = term.args, rewriter.thorough
    case = rewriter.case
    if low.sort == high.sort and case.sign(rewriter.atoms.tidy(high - low)) == 0:
        rule = conjunct(axioms.fundamental_theorem(f, low, high, f, 0, 0), 1)
        return _integrated(rewriter, case.apply(rule), "The range has no width", ())
    x = case.fresh_letter(term)
    # erf stays whole, for its definition has two cases and its derivative only one.
    rules = {op: rule for op, rule in thorough.rules.items() if op != "erf"}
    inner = Rewriter(case.assuming(all_of(*between(x, low, high))), rules)
    try:
        line = Differentiator(inner, x)
        antiderivative = Integrand(line).antiderivative(inner.form(f(x)), MOST_PARTS)
        slope = line.proved(antiderivative, f(x))
    except Split as split:
        if x.name in split.term.free:
            raise Refused("the integrand changes its form within the range") from None
        raise
    F = function(x, antiderivative)
    limits = [Approach(thorough, *way).limit(F) for way in ((low, -1, high), (high, 1, low))]
    if any(end.value.sort != "R" for end in limits):
        raise Refused("the integral diverges")
    rule = axioms.fundamental_theorem(f, low, high, F, *(end.value for end in limits))
    if low.sort == high.sort:
        rule = logic.modus_ponens(conjunct(rule, 0), case.require(low < high))
    for premise in (inner.case.proof.conclude(slope, x), *(end.prove() for end in limits)):
        rule = logic.modus_ponens(rule, premise)
    steps = (Fact("An antiderivative", slope), *(Fact("At one end of the range", end.prove()) for end in limits))
    return _integrated(rewriter, rule, "By the fundamental theorem of calculus", steps)


def _integrated(rewriter: Rewriter, both: Theorem, reason: str, steps: tuple[Fact, ...]) -> Rewrite:
    rewriter.thorough.convergent[both.conclusion.args[0]] = conjunct(both, 0)
    return Rewrite(conjunct(both, 1), reason, steps)


class Integrand:
    """Proposes antiderivatives. The logarithmic derivative of a product tells its kind, however it is spelled."""

    def __init__(self, line: Differentiator) -> None:
        self.line, self.rewriter, self.atoms, self.x = line, line.rewriter, line.atoms, line.x

    def antiderivative(self, form: Form, parts: int) -> Term:
        with suppress(Refused):
            return self._of_product(form)
        found = [self._of_monomial(piece, parts) for piece in self._pieces(form)]
        return sum(found[1:], found[0])

    def _pieces(self, form: Form) -> list[Form]:
        """The form as a sum of products; a rational function, in partial fractions if its poles are simple."""
        if self.line.functions(form):
            return form.grouped(self.line.varying(form))
        pieces = []
        for factor, power in form.factors()[1]:
            if power < 0 and (root := self.line.root(factor)) is not None:
                for order in range(-power, 0, -1):
                    pole = self.atoms.form(self.x - root) ** order
                    pieces.append((form * pole).at(self.line.place, self.atoms.form(root)) / pole)
                    form -= pieces[-1]
        return [piece for piece in (*pieces, *form.grouped([self.line.place])) if piece] or [form]

    def _of_monomial(self, form: Form, parts: int) -> Term:
        with suppress(Refused):
            return self._of_product(form)
        primitives = [
            self.atoms.form(self.atoms.atoms[index]) ** form.degree(index) for index in self.line.primitives(form)
        ]
        if not primitives and (degree := form.degree(self.line.place)) > 1:
            primitives = [self.atoms.form(self.x) ** (degree - 1)]
        for primitive in primitives if parts else ():
            outer = self.rewriter.form(self._of_product(form / primitive))
            return self.atoms.term(primitive * outer) - self.antiderivative(
                self.line.slope(primitive) * outer, parts - 1
            )
        raise Refused("no antiderivative was found")

    def _of_product(self, form: Form) -> Term:
        """A constant multiple of some candidate, whose derivative is a constant multiple of the form."""
        if not form:
            return self.atoms.term(form)
        for candidate in self._candidates(form):
            with suppress(Refused):
                rule = calculus.derivative(function(self.x, candidate), self.x)
                conditions, found = calculus.split_conditions(rule)
                if all(map(self.rewriter.shows, conditions)):
                    multiple = form / self.rewriter.form(found.args[2])
                    if not self.line.varying(multiple) and self._is_defined(multiple):
                        return self.atoms.term(multiple) * candidate
        raise Refused("no antiderivative was found")

    def _is_defined(self, constant: Form) -> bool:
        return all(
            self.rewriter.case.sign(self.atoms.term(factor)) for factor, power in constant.factors()[1] if power < 0
        )

    def _candidates(self, form: Form) -> Iterator[Term]:
        x, term, place = self.x, self.atoms.term, self.line.place
        rate = self.line.slope(form) / form
        lines = [factor for factor, _ in Form.of(rate.bottom).factors()[1] if self.line.varying(factor)]
        yield from (term(form), term(form) * x)
        for factor in lines:
            yield from (term(form * factor), term(form / factor), log(term(factor)), log(term(-factor)))
        for primitive in (self.atoms.form(self.atoms.atoms[index]) for index in self.line.primitives(form)):
            yield term(form * primitive / self.line.slope(primitive))  # a power of it, times its slope
        if self.line.functions(rate):
            return
        if not lines and rate.degree(place) == 1:  # a normal density
            centre = self.line.root(rate)
            yield node("erf", sqrt(term(-rate.leading(place) / 2)) * (x - centre)) if centre is not None else x
        with suppress(Refused):
            scaled = rate * self.atoms.form(x)
            shape = scaled.at(place, Form.constant(0)) + 1
            rest = shape - 1 - scaled
            if (power := rest.degree(place)) > 0:  # x**(shape - 1)*exp(-c*x**power)
                yield gamma_cdf(term(rest / power), term(shape / power))
            else:  # x**(shape - 1)*(1 - c*x)**(b - 1), or with c negative, x**(shape - 1)/(1 + |c|*x)**(shape + b)
                for root in filter(None, (self._root(factor) for factor in lines)):
                    exponent = (rate * (self.atoms.form(x) - root)).at(place, root)
                    yield beta_cdf(term(self.atoms.form(x) / root), term(shape), term(exponent + 1))
                    yield beta_cdf(x / (x - term(root)), term(shape), term(-exponent - shape))

    def _root(self, factor: Form) -> Form | None:
        root = self.line.root(factor)
        return None if root is None else self.atoms.form(root)
