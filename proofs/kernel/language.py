"""Names for building terms. Nothing here evaluates: x/x stays x/x."""

from collections.abc import Iterable
from functools import partial, reduce

from proofs.kernel.terms import Operand, Term, fresh, function, node, variable

oo = node("infinity")
TRUE = node("true")
FALSE = node("not", TRUE)

exp, log, sqrt = partial(node, "exp"), partial(node, "log"), partial(node, "sqrt")
gamma, factorial, binomial = partial(node, "gamma"), partial(node, "factorial"), partial(node, "binomial")
beta_cdf, beta_ppf = partial(node, "beta_cdf"), partial(node, "beta_ppf")
eq, negation, integer = partial(node, "eq"), partial(node, "not"), partial(node, "integer")
observation, digamma, floor = partial(node, "observation"), partial(node, "digamma"), partial(node, "floor")
polygamma, lambertw = partial(node, "polygamma"), partial(node, "lambertw")
where = partial(node, "where")  # (condition, the value where it holds, the value elsewhere)
above, below = partial(node, "above"), partial(node, "below")
summable = partial(node, "summable")  # (f, first): the series f(first) + f(first + 1) + ... converges
integrable = partial(node, "integrable")  # (f, low, high)
has_derivative = partial(node, "derivative")  # (f, point, value)
tends = partial(node, "tends")  # (f, approach, value): the approach is above(a), below(a) or oo


def variables(names: str) -> tuple[Term, ...]:
    return tuple(map(variable, names.split()))


def branch_point() -> Term:
    """-1/e, from which on Lambert's W is real."""
    return -(1 / exp(1))


def gamma_cdf(point: Operand, shape: Operand, rate: Operand = 1) -> Term:
    return node("gamma_cdf", point, shape, rate)


def gamma_ppf(level: Operand, shape: Operand, rate: Operand = 1) -> Term:
    return node("gamma_ppf", level, shape, rate)


def beta_density(t: Term, a: Operand, b: Operand) -> Term:
    return gamma(node("add", a, b)) / (gamma(a) * gamma(b)) * t ** node("sub", a, 1) * (1 - t) ** node("sub", b, 1)


def gamma_density(t: Term, shape: Operand, rate: Operand = 1) -> Term:
    return node("pow", rate, shape) / gamma(shape) * t ** node("sub", shape, 1) * exp(-(rate * t))


def summation(term: Operand, index: Term, first: Operand, last: Operand) -> Term:
    return node("sum", function(index, term), first, last)


def ne(left: Operand, right: Operand) -> Term:
    return negation(eq(left, right))


def all_of(*formulas: Term) -> Term:
    return reduce(partial(node, "and"), formulas) if formulas else TRUE


def any_of(*formulas: Term) -> Term:
    return reduce(partial(node, "or"), formulas) if formulas else FALSE


def implies(premises: Term | Iterable[Term], conclusion: Term) -> Term:
    """Several premises make a chain: p => (q => conclusion)."""
    for premise in reversed([premises] if isinstance(premises, Term) else list(premises)):
        conclusion = node("implies", premise, conclusion)
    return conclusion


def iff(left: Term, right: Term) -> Term:
    return all_of(implies(left, right), implies(right, left))


def forall(parameter: Term, formula: Term) -> Term:
    return node("forall", function(parameter, formula))


def exists(parameter: Term, formula: Term) -> Term:
    return node("exists", function(parameter, formula))


def near(x: Term, approach: Term, edge: Operand) -> Term:
    """x lies strictly between `edge` and the place approached."""
    if approach.op == "infinity":
        return x > edge
    (point,) = approach.args
    return all_of(x > point, x < edge) if approach.op == "above" else all_of(x > edge, x < point)


def eventually(x: Term, approach: Term, formula: Term) -> Term:
    """`formula` holds at every x close enough to the place approached."""
    point = fresh(x.name, approach, function(x, formula))
    edge = fresh("edge", approach, formula, point)
    holds = forall(point, implies(near(point, approach, edge), function(x, formula)(point)))
    if approach.op == "infinity":
        return exists(edge, holds)
    return exists(edge, all_of(edge > approach.args[0] if approach.op == "above" else edge < approach.args[0], holds))


def between(x: Term, low: Term, high: Term) -> list[Term]:
    """The conditions that put x strictly between two ends, either of which may be infinite."""
    return [node("lt", *pair) for pair in ((low, x), (x, high)) if pair[0].sort == pair[1].sort]


def tends_at(f: Term, end: Term, side: str, value: Operand) -> Term:
    """f tends to `value` at `end`, from `side` if that is finite. A limit at -oo is that at oo of the mirror image."""
    if end == -oo:
        x = fresh(f.hint, f)
        return tends(function(x, f(-x)), oo, value)
    return tends(f, end if end == oo else node(side, end), value)
