"""Certified intervals, and checks of statements about them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.certified.distributions import Beta, Gamma
    from verify.certified.errors import InputError, Undecided
    from verify.certified.levels import Sigma
    from verify.certified.value import Certified
    from verify.claims.deciding import claim
    from verify.claims.expressions import value_of
    from verify.families import Binomial, NegativeBinomial, NoSolution, Poisson
    from verify.families.comparison import compare
    from verify.families.designs import design
    from verify.families.p_values import Paired, test
    from verify.solving.extremes import bound
    from verify.solving.roots import solve
    from verify.tables import check
    from verify.testing import paper_tests

# Loaded on first use, so that a program pays only for what it needs.
_LAZY = {
    **dict.fromkeys(["Beta", "Gamma"], "verify.certified.distributions"),
    **dict.fromkeys(["InputError", "Undecided"], "verify.certified.errors"),
    **dict.fromkeys(["Binomial", "NegativeBinomial", "NoSolution", "Poisson"], "verify.families"),
    "Sigma": "verify.certified.levels",
    "Certified": "verify.certified.value",
    "compare": "verify.families.comparison",
    "check": "verify.tables",
    "claim": "verify.claims.deciding",
    "design": "verify.families.designs",
    "test": "verify.families.p_values",
    "Paired": "verify.families.p_values",
    "solve": "verify.solving.roots",
    "bound": "verify.solving.extremes",
    "value_of": "verify.claims.expressions",
    "paper_tests": "verify.testing",
}

__all__ = [
    "Beta",
    "Binomial",
    "Certified",
    "Gamma",
    "InputError",
    "NegativeBinomial",
    "NoSolution",
    "Paired",
    "Poisson",
    "Sigma",
    "Undecided",
    "bound",
    "check",
    "claim",
    "compare",
    "design",
    "paper_tests",
    "solve",
    "test",
    "value_of",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_LAZY[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
