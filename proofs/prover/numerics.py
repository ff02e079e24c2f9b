"""What the prover may ask about numbers. This class knows nothing; verify.claims answers from ball arithmetic."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.kernel.terms import Term


class Numerics:
    """Its answers only steer. An enclosure that a proof takes from it is confirmed again at the kernel's gate."""

    def holds(self, premises: Sequence[Term], formula: Term, glance: bool = False) -> bool | None:
        """False if it fails, or is undefined, at a sample point that meets the premises; None if there is no sample.

        A `glance` takes only the first few points.
        """
        return None

    def bounds(self, term: Term, digits: int) -> tuple[Fraction, Fraction] | None:
        """Short decimals below and above a term without variables."""
        return None

    def confirms(self, formula: Term, cells: int) -> bool:
        """Whether so many cells show that a formula without free variables is true."""
        return False

    def proved_ranges(self, formula: Term) -> list[tuple[Term, ...]]:
        """Conditions under which a few cells show such a formula. Each set bounds one of its variables."""
        return []
