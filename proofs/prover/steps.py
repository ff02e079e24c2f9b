"""Theorems with the words that go with them, for the reader of a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from proofs.kernel import logic
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term, substitute
from proofs.prover.hints import Hint


@dataclass(frozen=True)
class Fact:
    """A `promise` is a hypothesis of the theorem, with a way to prove it once the fact is known to be needed.

    A fact that `defines` a function of a variable is an equation, and its left side is given a name.
    """

    reason: str
    theorem: Theorem
    promise: tuple[Term, Callable[[], Theorem]] | None = None
    depth: int = 0  # how many cases it lies in
    defines: Term | None = None

    def saying(self, theorem: Theorem) -> Fact:
        """Something that follows from it, for the same reason."""
        return replace(self, theorem=theorem)

    def kept(self, theorem: Theorem) -> Theorem:
        """A theorem that was proved from this fact, without the promise among its hypotheses."""
        return cut(theorem, self.promise[1]()) if self.promise and self.promise[0] in theorem.hypotheses else theorem


@dataclass(frozen=True)
class Shown:
    """A goal's theorem, the steps that lead to it, and the hints that would find it again."""

    theorem: Theorem
    steps: tuple[Fact, ...] = ()
    hints: tuple[Hint, ...] = ()

    @staticmethod
    def by(reason: str, theorem: Theorem, steps: Iterable[Fact] = ()) -> Shown:
        return Shown(theorem, (*steps, Fact(reason, theorem)))

    def under(self, heading: str, assumption: Term) -> list[Fact]:
        """Its steps, nested under what they assume."""
        return [Fact(heading, logic.assume(assumption)), *(replace(step, depth=step.depth + 1) for step in self.steps)]


def cut(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """The theorem, with each hypothesis that is the conclusion of one of the proofs replaced by that proof's own."""
    for proof in proofs:
        if proof.conclusion in theorem.hypotheses:
            theorem = logic.modus_ponens(logic.discharge(proof.conclusion, theorem), proof)
    return theorem


def relettered(steps: Iterable[Fact], letters: Mapping[str, Term]) -> list[Fact]:
    """Steps that were proved in fresh variables, in the author's own."""
    return [
        replace(
            step,
            theorem=logic.instantiate(step.theorem, letters),
            defines=None if step.defines is None else substitute(step.defines, letters),
        )
        for step in steps
    ]
