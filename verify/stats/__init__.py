"""scipy.stats' interface, correctly rounded. Here alone, a float means its binary value."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.certified.distributions import Beta, Gamma
from verify.distributions.continuous import F, Normal, StudentT, chi_square
from verify.distributions.discrete import BinomialCounts, NegativeBinomialCounts, PoissonCounts
from verify.distributions.hypergeometric import HypergeometricCounts
from verify.stats.arguments import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    POSITIVE_OR_INFINITE,
    POSITIVE_PROBABILITY,
    PROBABILITY,
)
from verify.stats.family import Continuous, Discrete

if TYPE_CHECKING:
    from verify.stats.hunt import worst_case

__all__ = ["beta", "binom", "chi2", "f", "gamma", "hypergeom", "nbinom", "norm", "poisson", "t", "worst_case"]

beta = Continuous("beta", Beta.unchecked, a=POSITIVE, b=POSITIVE)
gamma = Continuous("gamma", Gamma.unchecked, a=POSITIVE)
norm = Continuous("norm", Normal)
t = Continuous("t", lambda df: StudentT(df) if isinstance(df, Fraction) else Normal(), df=POSITIVE_OR_INFINITE)
chi2 = Continuous("chi2", chi_square, df=POSITIVE)
f = Continuous("f", F, dfn=POSITIVE, dfd=POSITIVE)
binom = Discrete("binom", lambda n, p: BinomialCounts(int(n), p), n=COUNT, p=PROBABILITY)
poisson = Discrete("poisson", PoissonCounts, mu=NOT_NEGATIVE)
nbinom = Discrete("nbinom", NegativeBinomialCounts, n=POSITIVE, p=POSITIVE_PROBABILITY)
hypergeom = Discrete("hypergeom", lambda *sizes: HypergeometricCounts(*map(int, sizes)), M=COUNT, n=COUNT, N=COUNT)
hypergeom.wholes = {"n": "M", "N": "M"}


def __getattr__(name: str) -> Any:
    """Hypothesis is loaded only for a hunt."""
    if name != "worst_case":
        raise AttributeError(f"module 'verify.stats' has no attribute {name!r}")
    from verify.stats.hunt import worst_case

    return worst_case
