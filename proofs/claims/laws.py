"""The distributions that a random variable may have, each as the kernel's functions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from proofs.claims.knowledge import Knowledge
from proofs.kernel.language import exp, integer, log, oo
from proofs.kernel.terms import Term, as_term, node, substitute

ZERO, ONE = as_term(0), as_term(1)


@dataclass(frozen=True)
class Law:
    """That of `mean + sd*Z`, where Z lies from `low` to `high` and has the CDF `{family}_cdf(z, *parameters)`.

    Whatever is built from a law is undefined unless its parameters are in their domain.
    """

    family: str
    parameters: tuple[Term, ...]
    low: Term = ZERO
    high: Term = oo
    mean: Term = ZERO
    sd: Term = ONE

    @property
    def is_discrete(self) -> bool:
        return self.family in ("binom", "poisson")

    @property
    def is_finite(self) -> bool:
        return self.is_discrete and self.high != oo

    def at(self, kind: str, point: Term) -> Term:
        """`kind` is cdf, sf, pmf or pdf."""
        return node(f"{self.family}_{kind}", point, *self.parameters)

    def support(self, z: Term) -> list[Term]:
        if self.is_discrete:
            return [integer(z), z >= self.low]
        return [node("lt", *pair) for pair in ((self.low, z), (z, self.high)) if pair[0].sort == pair[1].sort]

    def standardised(self, term: Term, x: Term, known: Knowledge) -> Term:
        """The term, with x standing for Z."""
        sd = self.sd if known.shows(self.sd > 0) else exp(log(self.sd))  # which is defined only if sd is positive
        scaled = x if sd == ONE else sd * x
        return substitute(term, {x.name: scaled if self.mean == ZERO else self.mean + scaled})

    def last(self, known: Knowledge) -> Term:
        """Where a sum or an integral ends. An empty sum would be defined whatever the parameters."""
        return self.high if self.high == oo or known.shows(self.high >= 0) else node("max", self.high, 0)


# By how a condition writes each.
LAWS: dict[str, Callable[..., Law]] = {
    "Bernoulli(p)": lambda p: Law("binom", (ONE, p), high=ONE),
    "Binomial(n, p)": lambda n, p: Law("binom", (n, p), high=n),
    "Poisson(mean)": lambda mean: Law("poisson", (mean,)),
    "Beta(a, b)": lambda a, b: Law("beta", (a, b), high=ONE),
    "Gamma(shape, rate)": lambda shape, rate: Law("gamma", (shape, rate)),
    "Exponential(rate)": lambda rate: Law("gamma", (ONE, rate)),
    "Normal(mean, sd)": lambda mean, sd: Law("norm", (), low=-oo, mean=mean, sd=sd),
    "ChiSquared(df)": lambda df: Law("gamma", (df / 2, as_term(Fraction(1, 2)))),
}
LAW_USAGE = {usage.partition("(")[0]: usage for usage in LAWS}
