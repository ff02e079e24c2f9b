"""Whether the sums and integrals of a mean converge absolutely if they converge at all.

Only then do they give the mean. For a normal Z, the integral of Z/Y over Z is 0 at every Y, yet Z/Y may have none.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from proofs.claims.knowledge import Knowledge
from proofs.claims.laws import Law
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.terms import Term

# Whatever is built from these changes sign only finitely often: they all lie in one o-minimal structure, the
# Pfaffian closure of the real field with exp and with Gamma above 0.
STEADY = {
    "variable", "add", "sub", "neg", "mul", "div", "abs", "min", "max", "sqrt", "exp", "log", "log2", "sinh", "cosh",
    "tanh", "xlogy", "kl", "entropy", "gamma", "factorial", "digamma", "polygamma", "lambertw", "erf", "erfc",
    "norm_cdf", "norm_sf", "indicator", "eq", "lt", "le", "not", "and", "or",
    *(op for op in FUNCTIONS if op.endswith(("_pdf", "_pmf"))),  # each is 0, or made of exp, powers and Gamma above 0
}  # fmt: skip


@dataclass(frozen=True)
class Convergence:
    """`laws` are those of the term's variables that take infinitely many values. The others are summed last."""

    laws: Mapping[str, Law]
    known: Knowledge

    def is_absolute(self, term: Term) -> bool:
        if self._has_all_moments(term) or (len(self.laws) == 1 and self._is_steady(term)):
            return True
        return self.known.shows(term >= 0) or self.known.shows(term <= 0)  # by Tonelli's theorem

    def _is_fixed(self, term: Term) -> bool:
        return term.free.isdisjoint(self.laws)

    def _has_all_moments(self, term: Term) -> bool:
        if self._is_fixed(term) or term.op in ("variable", "indicator") or term.op.endswith(("_cdf", "_sf", "_pmf")):
            return True
        match term.op, term.args:
            case (("add" | "sub" | "neg" | "mul" | "abs" | "min" | "max" | "floor" | "ceil" | "sqrt"), args):
                return all(map(self._has_all_moments, args))
            case "div", (top, bottom):
                return self._is_fixed(bottom) and self._has_all_moments(top)
            case "log", (x,):
                return x.op == "variable"
            case "pow", (base, power) if self._is_fixed(power):
                return self.known.shows(power >= 0) and self._has_all_moments(base)
            case "pow", (base, power):
                return self._is_fixed(base) and power.op == "variable" and self.laws[power.name].is_discrete
        return False

    def _is_steady(self, term: Term) -> bool:
        """Near each end of the one variable's range, the term keeps one sign."""
        if self._is_fixed(term):
            return True
        match term.op, term.args:
            case (("pow" | "binomial"), (first, second)) if self._is_fixed(second):
                return self._is_steady(first)
            case "pow", (base, power):
                return self.known.shows(base >= 0) and self._is_steady(base) and self._is_steady(power)
        return term.op in STEADY and all(map(self._is_steady, term.args))
