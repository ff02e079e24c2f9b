"""P, E and Var of independent random variables, written out as tails, sums and integrals. No proof ever meets them."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs.claims.convergence import Convergence
from proofs.claims.errors import ClaimError
from proofs.claims.events import Events, NoTails
from proofs.claims.knowledge import Knowledge
from proofs.claims.laws import Law
from proofs.kernel.definedness import definedness
from proofs.kernel.language import integer
from proofs.kernel.terms import Term, function, node, substitute, variable

OPERATORS = {"P": "P(event)", "E": "E(term)", "Var": "Var(term)"}


@dataclass(frozen=True)
class RandomVariables:
    """`declarations` are the conditions that gave the `laws`, as text."""

    laws: Mapping[str, Law] = field(default_factory=dict, hash=False)
    declarations: tuple[str, ...] = ()
    known: Knowledge = field(default_factory=Knowledge)

    def declaring(self, name: str, law: Law, text: str) -> "RandomVariables":
        if name in self.laws:
            raise ClaimError(f"{name} has a distribution already")
        return replace(self, laws={**self.laws, name: law}, declarations=(*self.declarations, f"{name} ~ {text}"))

    def knowing(self, facts: Iterable[Term], bound: Collection[str], indices: Iterable[str] = ()) -> "RandomVariables":
        """A condition says nothing of a letter while a sum, an integral, a limit or a derivative moves it.

        `indices` are the letters that only ever count the terms of a sum or a product.
        """
        kept = (fact for fact in facts if fact.free.isdisjoint(bound))
        return replace(self, known=Knowledge((*kept, *(integer(variable(name)) for name in sorted(indices)))))

    @property
    def parameters(self) -> frozenset[str]:
        return frozenset().union(
            *(part.free for law in self.laws.values() for part in (*law.parameters, law.mean, law.sd))
        )

    def refuse_outside(self, role: str, letters: Collection[str]) -> None:
        for name in self.laws:
            if name in letters:
                raise ClaimError(f"{role}: {name} is a random variable, so it can stand only in P, E or Var")

    def domains(self, names: Iterable[str]) -> list[Term]:
        """Conditions that always hold, but are defined only where these variables' parameters are in their domain."""
        cdfs = (substitute(self._standardised(self.laws[x].at("cdf", variable(x))), {x: 0}) for x in names)
        return [cdf >= 0 for cdf in cdfs if not all(map(self.known.shows, definedness(cdf)))]

    def read(self, operator: str, argument: Term) -> Term:
        if argument.free.isdisjoint(self.laws):
            raise ClaimError(
                f"{operator} needs a random variable, which a claim's conditions declare as in X ~ Binomial(n, p); "
                f"or write {operator}*(...) for a product"
            )
        if operator == "P":
            return self._probability(argument)
        if operator == "E":
            return self._mean(argument)
        return self._mean(argument**2, is_absolute=True) - self._mean(argument, is_absolute=True) ** 2

    def _among(self, term: Term) -> list[str]:
        """Outermost first. Finite sums, then series, then integrals, whose integrands then have no steps."""
        names = (name for name in self.laws if name in term.free)
        return sorted(names, key=lambda x: (not self.laws[x].is_finite, not self.laws[x].is_discrete))

    def _on_support(self, names: Iterable[str]) -> Knowledge:
        return self.known.assuming(*(fact for name in names for fact in self.laws[name].support(variable(name))))

    def _mean(self, term: Term, is_absolute: bool = False) -> Term:
        """`is_absolute` says that the reading is undefined anyway unless the term's size has a mean."""
        if term.op == "indicator":
            return self._probability(term.args[0])
        term, names = self._standardised(term), self._among(term)
        endless = {name: self.laws[name] for name in names if not self.laws[name].is_finite}
        if is_absolute or Convergence(endless, self._on_support(names)).is_absolute(term):
            return self._averaged(term, names)
        return self._averaged(node("max", term, 0), names) - self._averaged(node("max", -term, 0), names)

    def _probability(self, event: Term) -> Term:
        names = self._among(event)
        if event.op in ("and", "or") and self._are_apart(*event.args):
            first, second = map(self._probability, event.args)
            return first * second if event.op == "and" else 1 - (1 - first) * (1 - second)
        event = self._standardised(event)
        for inner in reversed(names):
            outer = [name for name in names if name != inner]
            events = Events(variable(inner), self.laws[inner], self._on_support(outer))
            with suppress(NoTails):
                return self._averaged(events.probability(event), outer)
        return self._averaged(node("indicator", event), names)

    def _are_apart(self, first: Term, second: Term) -> bool:
        """They are independent, and the first is no guard of the second, as c > 0 is of X > 1/c."""
        names = set(self._among(first))
        return names.isdisjoint(second.free) if names else not definedness(second)

    def _standardised(self, term: Term) -> Term:
        for name in self._among(term):
            term = self.laws[name].standardised(term, variable(name), self.known)
        return term

    def _averaged(self, term: Term, names: list[str]) -> Term:
        for name in reversed(names):
            law, x = self.laws[name], variable(name)
            op, weight = ("sum", "pmf") if law.is_discrete else ("integral", "pdf")
            letter = name.lower() if name.isupper() and len(name) == 1 and name != "E" else "x"
            term = node(op, replace(function(x, term * law.at(weight, x)), hint=letter), law.low, law.last(self.known))
        return term
