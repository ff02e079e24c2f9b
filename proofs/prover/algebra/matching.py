"""Finding the values at which a theorem speaks of a goal.

A theorem's values are matched with the goal's by solving for the theorem's variables, so spelling does not matter.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, permutations

from proofs.kernel.terms import Refused, Term, substitute, variable
from proofs.prover.algebra.rational_functions import Atoms, Form, is_arithmetic, leaves
from proofs.prover.index import INDEX, Lemma, function_values
from proofs.statement import subterms

MOST_MATCHES = 24  # of one theorem with one goal


Values = dict[str, Term]


def mirrored(value: Term) -> Term:
    """The Beta CDF or quantile that is 1 less this one."""
    first, a, b = value.args
    return Term(value.op, (1 - first, b, a))


class Matcher:
    """Values for a lemma's variables under which each of its function values is one of the goal's."""

    def __init__(self, lemma: Lemma, goal: Term, given: Iterable[tuple[str, Term]] = ()) -> None:
        self.lemma, self.goal, self.atoms = lemma, goal, Atoms()
        self.unknowns = {name: variable(f"{name}?") for name in lemma.statement.variables} | dict(given)
        self.targets = function_values(goal)

    def matches(self, values: Sequence[Term]) -> Iterator[Values]:
        patterns = sorted((substitute(value, self.unknowns) for value in values), key=lambda v: len(v.free))
        for solved in islice(self._assigned(patterns, self.targets, {}), MOST_MATCHES):
            with suppress(Refused):
                yield from islice(self._completed(solved), MOST_MATCHES)

    def _assigned(self, patterns: Sequence[Term], targets: Sequence[Term], solved: Values) -> Iterator[Values]:
        """No target is taken twice, for a lemma says nothing where its values fall together."""
        if not patterns:
            yield solved
            return
        pattern, *rest = patterns
        is_fixed = not self._open(substitute(pattern, solved))
        if is_fixed and pattern.op in ("gamma", "digamma") and self._has_neighbour(substitute(pattern, solved)):
            yield from self._assigned(rest, targets, solved)
            return
        for target in (target for target in targets if target.op == pattern.op):
            for view in [target, *([mirrored(target)] if target.op.startswith("beta") else [])]:
                with suppress(Refused):
                    more = self._solved(list(zip(pattern.args, view.args, strict=True)), solved)
                    yield from self._assigned(rest, [other for other in targets if other != target], more)

    def _has_neighbour(self, value: Term) -> bool:
        """The goal holds it, but for a whole step in its argument; or it is a constant."""
        others = (target for target in self.targets if target.op == value.op)
        return not value.free or any(
            self.atoms.form(value.args[0] - other.args[0]).integer is not None for other in others
        )

    def _open(self, term: Term) -> list[str]:
        return sorted(name for name in term.free if name.endswith("?"))

    def _solved(self, equations: list[tuple[Term, Term]], solved: Values) -> Values:
        """Take the equations with the fewest unknowns first, and solve each for one in which it is linear."""
        pending = [substitute(left - right, solved) for left, right in equations]
        while pending:
            pending.sort(key=lambda gap: len(self._open(gap)))
            form = Form.of(self.atoms.form(pending.pop(0)).top)
            if not form:
                continue
            for name in self._open(self.atoms.term(form)):
                place = self.atoms.index(variable(name))
                if self.atoms.mentions(form, name) == [variable(name)] and form.degree(place) == 1:
                    value = {name: self.atoms.solved(form, variable(name))}
                    break
            else:
                raise Refused("the values do not match")
            solved = {other: substitute(term, value) for other, term in solved.items()} | value
            pending = [substitute(gap, value) for gap in pending]
        return solved

    def _completed(self, solved: Values) -> Iterator[Values]:
        """The variables that are left take those of the goal, in every way."""
        values = {name: substitute(unknown, solved) for name, unknown in self.unknowns.items()}
        left = sorted({name for value in values.values() for name in self._open(value)})
        taken = {value for value in values.values() if value.op == "variable"}
        spare = [x for x in map(variable, sorted(self.goal.free)) if x not in taken]
        for chosen in permutations(spare, len(left)):
            filled = {name: substitute(value, dict(zip(left, chosen, strict=True))) for name, value in values.items()}
            tidy = {name: self.atoms.tidy(value) for name, value in filled.items()}
            if not any(INDEX.name in value.free for value in tidy.values()):
                yield tidy


class Fitter(Matcher):
    """Values under which some part of a lemma is a part of the goal. A variable that this leaves keeps its letter."""

    def fits(self) -> Iterator[Values]:
        patterns = _shapes(substitute(self.lemma.statement.conclusion, self.unknowns))
        targets = [part for part in dict.fromkeys(subterms(self.goal)) if part.args]
        starts = (found for pattern in patterns for found in self._fitted(pattern, targets, {}))
        for solved in chain([{}], starts):
            for pattern in patterns if solved else ():
                solved = next(self._fitted(pattern, targets, solved), solved)
            own = {f"{name}?": variable(name) for name in self.unknowns}
            values = {name: substitute(substitute(unknown, solved), own) for name, unknown in self.unknowns.items()}
            fitted = _shapes(substitute(self.lemma.statement.conclusion, values))
            if solved or not self.goal.free or any(part.free <= self.goal.free for part in fitted):
                yield values

    def _fitted(self, pattern: Term, targets: Sequence[Term], solved: Values) -> Iterator[Values]:
        for target in (target for target in targets if target.op == pattern.op):
            with suppress(Refused):
                yield self._alike(pattern, target, solved, may_solve=False)

    def _alike(self, pattern: Term, target: Term, solved: Values, may_solve: bool) -> Values:
        """Part by part. The argument of a function may also be solved for, so that exp(-x) fits exp(2*t)."""
        pattern = substitute(pattern, solved)
        if pattern == target:
            return solved
        if pattern.op == "variable" and self._open(pattern):
            return {name: substitute(term, {pattern.name: target}) for name, term in solved.items()} | {
                pattern.name: target
            }
        if pattern.op == target.op and pattern.args:
            with suppress(Refused):
                more = solved
                for mine, theirs in zip(pattern.args, target.args, strict=True):
                    more = self._alike(mine, theirs, more, not is_arithmetic(pattern))
                return more
        if may_solve and pattern.sort == target.sort == "R" and not (pattern.loose or target.loose):
            return self._solved([(pattern, target)], solved)
        raise Refused("the parts differ")


def _shapes(formula: Term) -> list[Term]:
    """What a lemma is recognised by, the largest first: itself, its sides, and its function values."""
    comparisons = [part for part in subterms(formula) if part.op in ("eq", "lt", "le")]
    sides = (side for part in comparisons for side in part.args)
    shapes = dict.fromkeys(part for part in (formula, *comparisons, *sides, *leaves(formula)) if part.args)
    return sorted(shapes, key=lambda shape: -sum(1 for _ in subterms(shape)))
