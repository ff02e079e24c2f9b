"""A kernel statement as a property: the object that is proved and printed is the one that is searched."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from proofs.kernel.definedness import definedness
from proofs.kernel.language import all_of, integer, negation
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term, as_term, substitute, variable
from proofs.statement import Statement, conjuncts
from verify.certified.errors import InputError, Undecided
from verify.certified.precision import working_precision
from verify.evaluate.evaluation import Effort, Evaluation, OutOfReach, Undefined, is_evaluable
from verify.evaluate.gate import fault_at, written
from verify.evaluate.judging import Prover, constant_bits, judge
from verify.evaluate.reading import read_statement
from verify.evaluate.rulings import AGREEMENT_BITS, Point, Ruling, Status
from verify.evaluate.solving import solve
from verify.search.domains import Plan, plan, supports

Ranges = Mapping[str, tuple[Fraction, Fraction]]
Trial = tuple[Point, Ruling]


@dataclass(frozen=True)
class Reduced:
    """A statement with its equations solved. `solved` gives the eliminated variables in terms of the others."""

    conclusion: Term
    conditions: tuple[Term, ...]
    solved: dict[str, Term]


def _eliminate(reduced: Reduced, integers: frozenset[str]) -> Reduced | None:
    """Use up one equation. No drawn number would meet t == beta_ppf(q, a, b), but it can be put in for t."""
    for equation in (condition for condition in reduced.conditions if condition.op == "eq"):
        alone = {side.name for side in equation.args}
        for name in sorted(equation.free, key=lambda name: (name in integers, name not in alone, name)):
            if solution := solve(equation, name):
                value, needed = solution
                others = [condition for condition in reduced.conditions if condition != equation]
                # x <= x asks only that x be defined.
                kept = [*needed, equation.args[0] <= equation.args[0], equation.args[1] <= equation.args[1], *others]
                kept += [integer(value)] if name in integers else []
                return Reduced(
                    substitute(reduced.conclusion, {name: value}),
                    (value <= value, *(substitute(condition, {name: value}) for condition in kept)),
                    {name: value} | {other: substitute(term, {name: value}) for other, term in reduced.solved.items()},
                )
    return None


@dataclass(frozen=True)
class StatementProperty:
    """What the search looks at: points to try, and a ruling at each.

    `prover`, if given, settles comparisons whose sides never come apart.
    If it `eliminates`, equations among the conditions are solved, and a point holds only the remaining variables.
    If it is `patient`, it adds much longer sums.
    """

    name: str
    statement: str
    formal: Statement
    prover: Prover | None = None
    eliminates: bool = True
    patient: bool = False

    @cached_property
    def reduced(self) -> Reduced:
        conditions = tuple(part for condition in self.formal.conditions for part in conjuncts(condition))
        reduced = Reduced(self.formal.conclusion, conditions, {})
        while self.eliminates and (smaller := _eliminate(reduced, self.integers)):
            reduced = smaller
        return reduced

    @cached_property
    def _fineness(self) -> int:
        return constant_bits(self.formal.formula)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return self.formal.variables

    @property
    def integers(self) -> frozenset[str]:
        return frozenset(self.formal.integers)

    def with_ranges(self, ranges: Ranges) -> Self:
        """A range replaces the conditions on that variable alone; those that tie it to others stay."""
        parts = (part for condition in self.formal.conditions for part in conjuncts(condition))
        conditions = [part for part in parts if len(part.free) != 1 or part.free.isdisjoint(ranges)]
        for name, (low, high) in ranges.items():
            conditions += [variable(name) >= low, variable(name) <= high]
        return replace(self, formal=replace(self.formal, conditions=tuple(conditions)))

    @cached_property
    def plans(self) -> tuple[Plan, ...]:
        reduced = self.reduced
        drawn = [name for name in self.variables if name not in reduced.solved]
        needs = definedness(reduced.conclusion)
        # Each variable is drawn last in some order, where it can meet the boundaries that the others set.
        orders = [drawn[turn:] + drawn[:turn] for turn in range(len(drawn))] or [[]]
        # Most draws keep to where the conclusion is defined, lest a missing condition hide a counterexample,
        # and half to where its CDFs are not simply 0 or 1.
        inside, medians = supports(reduced.conclusion)
        hints = (reduced.conclusion, *medians, *needs, *inside)
        plans: list[Plan] = []
        for order in orders:
            narrow, defined, wide = (
                plan(order, self.integers, reduced.conditions + preferred, hints)
                for preferred in (needs + inside, needs, ())
            )
            plans += [narrow, wide, defined, narrow]
        return tuple(plans)

    @cached_property
    def _admission(self) -> Term:
        # Under a negation, `judge` spends nothing on margins.
        return negation(negation(all_of(*self.reduced.conditions)))

    def admits(self, point: Point) -> bool:
        """Whether the point is proved to meet the conditions."""
        whole = all(point[name].denominator == 1 for name in self.integers & point.keys())
        conditions = self.reduced.conditions if self.prover else [self._admission]
        return whole and all(judge(condition, point, self.prover).status is Status.HOLDS for condition in conditions)

    def check(self, point: Point) -> Ruling:
        return judge(self.reduced.conclusion, point, self.prover, patient=self.patient, fineness=self._fineness)

    def command(self, point: Point) -> str | None:
        """A command line that shows what happens at the point."""
        return None

    def whole(self, point: Point) -> dict[str, Term]:
        """The point with its eliminated variables put back. One that is not rational is a formula."""
        values = {name: as_term(value) for name, value in point.items()}
        with working_precision(4 * AGREEMENT_BITS):
            for name, term in self.reduced.solved.items():
                try:
                    values[name] = Evaluation(point, Effort(seek_exact=True)).closed(term)
                except (Undecided, Undefined, OutOfReach):
                    values[name] = substitute(term, point)
        return {name: values[name] for name in self.variables}

    def written(self, point: Point) -> dict[str, str]:
        return written(self.whole(point))

    def confirmed(self, trial: Trial) -> Trial:
        """A violation stands only if the gate finds it too."""
        point, ruling = trial
        if ruling.status is not Status.VIOLATED or self.is_refuted_at(point):
            return trial
        return point, Ruling(Status.UNDECIDED, detail="it seemed to fail, but that could not be certified")

    def is_refuted_at(self, point: Point) -> bool:
        fault = fault_at(self.formal, self.whole(point), proposed)
        return fault is not None and fault.refutes


def proposed(formula: Term) -> tuple[Theorem, ...]:
    """What the prover offers for a formula without variables. Only here does a search load it."""
    from proofs.prover.outcomes import Failure
    from proofs.prover.proving import prove

    outcome = prove(Statement(formula))
    return () if isinstance(outcome, Failure) else outcome.theorems


def searchable(name: str, formal: Statement) -> StatementProperty:
    if not is_evaluable(formal.formula):
        raise InputError(f"{name} cannot be computed at a point: it speaks of limits, derivatives, quantifiers or data")
    conditions = [*map(str, formal.conditions), *(f"{name} whole" for name in formal.integers)]
    wording = f"{formal.conclusion}, given {', '.join(conditions)}" if conditions else str(formal.conclusion)
    return StatementProperty(name, wording, formal)


def statement_property(name: str, statement: str, given: str = "", integers: str = "") -> StatementProperty:
    """A property written in the language of claims. It need not be provable."""
    return searchable(name, read_statement(statement, given, integers))
