"""The three discrete distributions, each as a mass and an upper tail that is a CDF. Their sums telescope."""

from dataclasses import dataclass

from proofs.kernel.language import beta_cdf, gamma_cdf
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term, as_term
from proofs.letters import binomial_mass, negative_binomial_mass, poisson_mass
from proofs.prover.algebra.case import Case

# For each family and real count s > -1, tail(s) - tail(s + 1) is mass(s) wherever the shapes are positive, and
# overhang(s) is tail(s) written with larger shapes, so that it means something at the first and last counts too.


@dataclass(frozen=True)
class Poisson:
    mean: Term
    name = "Poisson"

    def mass(self, count: Term) -> Term:
        return poisson_mass(count, self.mean)

    def tail(self, count: Term) -> Term:
        return gamma_cdf(self.mean, count)

    def overhang(self, count: Term) -> Term:
        return self.tail(count + 1) + self.mass(count)

    def conditions(self, count: Term) -> list[Term]:
        return [self.mean > 0, count > -1]

    def room(self, count: Term) -> Term:
        """Positive as long as some mass is left from `count` on."""
        return as_term(1)

    def weighted(self, order: int, count: Term) -> tuple["Poisson", Term]:
        """A family and count whose mass is this one's times a polynomial of degree `order` in the count."""
        return self, count - order

    def vanishing(self, case: Case, shift: Term) -> Theorem:
        """The limit of the CDF in tail(k + shift), as k grows."""
        return case.use("gamma-large-shape", t=self.mean, rate=1, shift=shift)


@dataclass(frozen=True)
class Binomial:
    trials: Term
    chance: Term
    name = "binomial"

    def mass(self, count: Term) -> Term:
        return binomial_mass(count, self.trials, self.chance)

    def tail(self, count: Term) -> Term:
        return beta_cdf(self.chance, count, self.room(count))

    def overhang(self, count: Term) -> Term:
        return beta_cdf(self.chance, count + 1, self.room(count)) + self.mass(count) * (1 - self.chance)

    def conditions(self, count: Term) -> list[Term]:
        return [self.chance > 0, self.chance < 1, count > -1, self.room(count) > 0, self.trials > -1]

    def room(self, count: Term) -> Term:
        return self.trials - count + 1


@dataclass(frozen=True)
class NegativeBinomial:
    successes: Term
    chance: Term
    name = "negative binomial"

    def mass(self, count: Term) -> Term:
        return negative_binomial_mass(count, self.successes, self.chance)

    def tail(self, count: Term) -> Term:
        return 1 - beta_cdf(self.chance, self.successes, count)

    def overhang(self, count: Term) -> Term:
        return self.tail(count + 1) + self.mass(count)

    def conditions(self, count: Term) -> list[Term]:
        return [self.chance > 0, self.chance < 1, self.successes > 0, count > -1, count + self.successes > 0]

    def room(self, count: Term) -> Term:
        return as_term(1)

    def weighted(self, order: int, count: Term) -> tuple["NegativeBinomial", Term]:
        return NegativeBinomial(self.successes + order, self.chance), count

    def vanishing(self, case: Case, shift: Term) -> Theorem:
        return case.use("beta-large-second-shape", t=self.chance, a=self.successes, shift=shift)


Family = Poisson | Binomial | NegativeBinomial
