"""An interval's ends by a second route: their own equations, solved as any other would be."""

from itertools import product
from typing import Any, NamedTuple

from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import Number
from verify.certified.real import INFINITY, as_real
from verify.certified.value import Certified, certify
from verify.families import Interval, Prior, Sample, Tails
from verify.families.summary import Comparison, Summary
from verify.solving.roots import IsolatedRoot, solve
from verify.workers.limits import within


class Route(NamedTuple):
    """`root` is None if the equation was not solved. `by_mpmath` is whether mpmath found every digit by itself."""

    interval: str
    end: str
    equation: str
    root: Certified | None
    by_mpmath: bool
    # Whether the root has the digits of the fast route; None if either is missing.
    agrees: bool | None
    reason: str = ""


def end_by_equation(
    sample: Sample, prior: Prior | None, tails: Tails, upper: bool, digits: int
) -> tuple[Any, Certified]:
    """The equation of an end, and its one root."""
    equation = sample.equations(prior, alpha=tails)[upper]
    if equation.lhs.is_Symbol:
        return equation, certify(sample.support[upper], digits)
    found = solve(equation, "lam > 0" if sample.support.high is INFINITY else "0 < p < 1", digits=digits, timeout=None)
    if not found.complete or len(found.roots) != 1:
        raise Undecided("the equation could not be shown to have just one root")
    return equation, found.roots[0]


def is_by_mpmath(root: Certified) -> bool:
    return isinstance(root.recipe, IsolatedRoot) and bool(root.recipe.confirmed)


def second_routes(summaries: list[Summary], timeout: Number) -> list[Route]:
    """Each end found from its equation: those of the exact interval, and then those of each credible one."""
    asked: list[tuple[str, Summary, Prior | None, object]] = [("exact", summaries[0], None, summaries[0].exact)]
    for one in summaries:
        if isinstance(one.comparison, Comparison):
            asked.append(("credible", one, one.prior, one.comparison.credible))
    try:
        return within(timeout, _routes, asked, None)
    except Undecided as error:
        return _routes(asked, error)


def _routes(asked: list[tuple[str, Summary, Prior | None, object]], failure: Undecided | None) -> list[Route]:
    """After a `failure`, the equations are only stated."""
    routes = []
    for (name, summary, prior, fast), (upper, end) in product(asked, ((False, "low"), (True, "high"))):
        try:
            if failure:
                raise failure
            equation, root = end_by_equation(summary.sample, prior, summary.tails, upper, summary.digits)
        except (InputError, Undecided) as error:  # A large sample's constants are past the limits of a formula.
            equation = summary.sample.equations(prior, alpha=summary.tails)[upper]
            routes.append(Route(name, end, f"{equation.lhs} == {equation.rhs}", None, False, None, str(error)))
            continue
        scaled = root if summary.per == 1 else certify(root.recipe * as_real(summary.per), summary.digits)
        agrees = str(scaled) == str(fast[upper]) if isinstance(fast, Interval) else None
        routes.append(Route(name, end, f"{equation.lhs} == {equation.rhs}", root, is_by_mpmath(root), agrees))
    return routes
