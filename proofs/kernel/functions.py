"""One record for each real function. Whatever a record leaves out, the rules refuse to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofs.kernel.language import (
    all_of,
    any_of,
    beta_cdf,
    beta_density,
    beta_ppf,
    binomial,
    branch_point,
    digamma,
    eq,
    exp,
    factorial,
    floor,
    gamma,
    gamma_cdf,
    gamma_density,
    gamma_ppf,
    integer,
    lambertw,
    log,
    ne,
    oo,
    polygamma,
    sqrt,
    summation,
    where,
)  # fmt: skip
from proofs.kernel.terms import SIGNATURES, Operand, Refused, Term, as_term, fresh, node

Conditions = Callable[..., Sequence[Term]]
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Law:
    """Where a function is differentiable, or continuous, in its `moving` argument; and any axiom that says so."""

    holds: Conditions
    axiom: str = ""


@dataclass(frozen=True)
class Function:
    """Each callable takes the function's arguments. One with a `definition` needs only its `domain` beside it."""

    op: str
    usage: str  # as a claim writes it; empty if a claim has no name for it
    domain: Conditions  # where it is defined, once its arguments are
    definition: Callable[..., Term] | None = None
    sorts: tuple[str, ...] = ()  # of its arguments; if left out, a real for each one in `usage`
    default: int | None = None  # of its last argument
    moving: int = 0  # the place of the argument that the next three speak of
    slope: Callable[..., Term] | None = None  # its derivative, where `smooth` holds
    smooth: Law | None = None
    continuous: Law | None = None
    inverse: str = ""  # of a quantile, its CDF

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def parameters(self, args: Sequence[Term]) -> list[Term]:
        """The arguments other than the moving one."""
        return [arg for place, arg in enumerate(args) if place != self.moving]


def _anywhere(*_: Term) -> list[Term]:
    return []


def _positive(*args: Term) -> list[Term]:
    return [arg > 0 for arg in args]


def _cdf_domain(_: Term, *parameters: Term) -> list[Term]:
    return _positive(*parameters)


def _power_domain(base: Term, exponent: Term) -> list[Term]:
    if exponent.op == "number" and exponent.value.denominator == 1:
        return [] if exponent.value > 0 else [ne(base, 0)]
    return [any_of(base > 0, all_of(eq(base, 0), exponent > 0), all_of(base < 0, integer(exponent)))]


def _whole_limits(_: Term, *ends: Term) -> list[Term]:
    return [integer(end) for end in ends if end.sort == "R"]


def _binomial_domain(_: Term, n: Term, p: Term) -> list[Term]:
    return [integer(n), n >= 0, p >= 0, p <= 1]


def _probabilities(*args: Term) -> list[Term]:
    return [bound for arg in args for bound in (arg >= 0, arg <= 1)]


def _kl_domain(q: Term, p: Term) -> list[Term]:
    """Where it is finite: an outcome that p rules out, q rules out too."""
    return [*_probabilities(q, p), any_of(p > 0, eq(q, 0)), any_of(p < 1, eq(q, 1))]


def _poisson_domain(_: Term, mean: Term) -> list[Term]:
    return [mean >= 0]


def _hypergeom_domain(_: Term, total: Term, marked: Term, draws: Term) -> list[Term]:
    return [*map(integer, (total, marked, draws)), marked >= 0, marked <= total, draws >= 0, draws <= total]


def _nbinom_domain(_: Term, n: Term, p: Term) -> list[Term]:
    return [n > 0, p > 0, p <= 1]


def _at_level(domain: Conditions) -> Conditions:
    """Of a quantile, from that of its CDF."""
    return lambda q, *parameters: [q > 0, q < 1, *domain(q, *parameters)]


_quantile_domain = _at_level(_cdf_domain)


def _polygamma_smooth(m: Term, x: Term) -> list[Term]:
    if m.op != "number" or m.value.denominator != 1 or m.value < 1:
        raise Refused(f"the order of polygamma is {m}, and no whole number from 1 on")
    return [x > 0]


def _past_branch_point(x: Term) -> list[Term]:
    return [x > branch_point()]


def _cases(*parts: Operand) -> Term:
    """A condition and its value, any further such pairs, and the value if none holds."""
    return where(parts[0], parts[1], _cases(*parts[2:])) if len(parts) > 1 else as_term(parts[0])


def _t_cdf(x: Term, df: Term) -> Term:
    tail = beta_cdf(df / (df + x**2), df / 2, HALF) / 2
    return where(x < 0, tail, 1 - tail)


def _t_pdf(x: Term, df: Term) -> Term:
    return gamma((df + 1) / 2) / (sqrt(df) * gamma(HALF) * gamma(df / 2)) * (1 + x**2 / df) ** (-(df + 1) / 2)


def _t_ppf(q: Term, df: Term) -> Term:
    def distance(tail: Term) -> Term:
        share = beta_ppf(2 * tail, df / 2, HALF)
        return sqrt(df * (1 - share) / share)

    return _cases(q < HALF, -distance(q), q > HALF, distance(1 - q), 0)


def _f_pdf(x: Term, d1: Term, d2: Term) -> Term:
    return where(x < 0, 0, node("beta_pdf", d1 * x / (d1 * x + d2), d1 / 2, d2 / 2) * d1 * d2 / (d1 * x + d2) ** 2)


def _norm_ppf(q: Term) -> Term:
    return _cases(q < HALF, -sqrt(2 * gamma_ppf(1 - 2 * q, HALF)), q > HALF, sqrt(2 * gamma_ppf(2 * q - 1, HALF)), 0)


def _beta_pdf(t: Term, a: Term, b: Term) -> Term:
    at_0, at_1 = all_of(eq(t, 0), eq(a, 1)), all_of(eq(t, 1), eq(b, 1))
    return _cases(all_of(t > 0, t < 1), beta_density(t, a, b), at_0, b, at_1, a, 0)


def _binom_pmf(k: Term, n: Term, p: Term) -> Term:
    return _cases(all_of(p > 0, p < 1), binomial(n, k) * p**k * (1 - p) ** (n - k), eq(k, n * p), 1, 0)


def _xlogy(x: Term, y: Term) -> Term:
    return where(eq(x, 0), 0, x * log(y))


def _hypergeom_cdf(k: Term, *sizes: Term) -> Term:
    j = fresh("j", k, *sizes)
    return summation(node("hypergeom_pmf", j, *sizes), j, 0, floor(k))


def _complement(op: str) -> Callable[..., Term]:
    return lambda *args: 1 - node(op, *args)


def _counts_below(cdf: str, last: Term, q: Term, *parameters: Term) -> Term:
    """The least count whose CDF reaches q is the number of counts, from 0 on, whose CDF does not."""
    j = fresh("j", q, *parameters)
    return summation(node("indicator", node(cdf, j, *parameters) < q), j, 0, last)


_OPERATORS = (
    Function("neg", "", _anywhere, sorts=("R",)),
    *(Function(op, "", _anywhere, sorts=("R", "R")) for op in ("add", "sub", "mul")),
    Function("div", "", lambda _, divisor: [ne(divisor, 0)], sorts=("R", "R")),
    Function("pow", "", _power_domain, sorts=("R", "R")),
    Function("where", "", _anywhere, sorts=("F", "R", "R")),
    Function("observation", "", _anywhere, sorts=("R",)),  # the i-th member of an arbitrary sample
)
_PRIMITIVES = (
    Function("exp", "exp(x)", _anywhere, slope=exp, smooth=Law(_anywhere), continuous=Law(_anywhere)),
    Function("log", "log(x)", _positive, slope=lambda x: 1 / x, smooth=Law(_positive), continuous=Law(_positive)),
    Function(
        "gamma", "gamma(x)", _positive,
        slope=lambda x: gamma(x) * digamma(x), smooth=Law(_positive, "digamma-definition"), continuous=Law(_positive),
    ),
    Function(
        "digamma", "digamma(x)", _positive, slope=lambda x: polygamma(1, x),
        smooth=Law(_positive, "polygamma-definition"), continuous=Law(_positive, "digamma-definition"),
    ),
    Function(
        "polygamma", "polygamma(m, x)", lambda m, x: [integer(m), m >= 1, x > 0],
        moving=1, slope=lambda m, x: polygamma(m.value + 1, x),
        smooth=Law(_polygamma_smooth, "polygamma-definition"),
        continuous=Law(_polygamma_smooth, "polygamma-definition"),
    ),
    Function(
        "lambertw", "lambertw(x)", lambda x: [x >= branch_point()],
        slope=lambda x: exp(-lambertw(x)) / (1 + lambertw(x)),
        smooth=Law(_past_branch_point, "lambertw-slope"), continuous=Law(_past_branch_point, "lambertw-slope"),
    ),
    Function("floor", "floor(x)", _anywhere),
    Function(
        "beta_cdf", "beta_cdf(t, a, b)", _cdf_domain,
        slope=beta_density, smooth=Law(lambda t, a, b: [a > 0, b > 0, t > 0, t < 1], "beta-density"),
        continuous=Law(_cdf_domain, "beta-continuous"),
    ),
    Function(
        "gamma_cdf", "gamma_cdf(t, shape[, rate])", _cdf_domain, default=1,
        slope=gamma_density, smooth=Law(lambda t, a, rate: _positive(a, rate, t), "gamma-density"),
        continuous=Law(_cdf_domain, "gamma-continuous"),
    ),
    Function("beta_ppf", "beta_ppf(q, a, b)", _quantile_domain, inverse="beta_cdf"),
    Function("gamma_ppf", "gamma_ppf(q, shape[, rate])", _quantile_domain, default=1, inverse="gamma_cdf"),
    Function("binom_ppf", "binom_ppf(q, n, p)", _at_level(_binomial_domain)),
    Function("poisson_ppf", "poisson_ppf(q, mean)", _at_level(_poisson_domain)),
)  # fmt: skip
# definedness.py says where the body of each must be defined, and that it must converge.
_BINDERS = (
    Function("sum", "Sum(term, (k, first, last))", _whole_limits, sorts=("M", "R", "RI")),
    Function("product", "Product(term, (k, first, last))", _whole_limits, sorts=("M", "R", "R")),
    Function(
        "integral", "Integral(f, (x, low, high))",
        lambda _, low, high: [low <= high] if low.sort == high.sort else [], sorts=("M", "RJ", "RI"),
    ),
    Function("limit", "Limit(f, x, to)", _anywhere, sorts=("M", "RIJ")),
    Function("diff", "diff(f, x)", _anywhere, sorts=("M", "R")),
)  # fmt: skip
_DEFINED = (
    Function("pi", "pi", _anywhere, lambda: gamma(HALF) ** 2),
    Function("e", "e", _anywhere, lambda: exp(1)),
    Function("sqrt", "sqrt(x)", lambda x: [x >= 0], lambda x: x**HALF),
    Function("sinh", "sinh(x)", _anywhere, lambda x: (exp(x) - exp(-x)) / 2),
    Function("cosh", "cosh(x)", _anywhere, lambda x: (exp(x) + exp(-x)) / 2),
    Function("tanh", "tanh(x)", _anywhere, lambda x: 1 - 2 / (exp(2 * x) + 1)),
    Function("log2", "log2(x)", _positive, lambda x: log(x) / log(2)),
    Function("xlogy", "xlogy(x, y)", lambda x, y: [any_of(eq(x, 0), y > 0)], _xlogy),
    Function("kl", "kl(q, p)", _kl_domain, lambda q, p: _xlogy(q, q / p) + _xlogy(1 - q, (1 - q) / (1 - p))),
    Function("entropy", "entropy(p)", _probabilities, lambda p: -_xlogy(p, p) - _xlogy(1 - p, 1 - p)),
    Function("abs", "abs(x)", _anywhere, lambda x: where(x < 0, -x, x)),
    Function("min", "min(a, b)", _anywhere, lambda a, b: where(a < b, a, b)),
    Function("max", "max(a, b)", _anywhere, lambda a, b: where(a < b, b, a)),
    Function("ceil", "ceil(x)", _anywhere, lambda x: -floor(-x)),
    Function("indicator", "Indicator(condition)", _anywhere, lambda holds: where(holds, 1, 0), sorts=("F",)),
    Function("factorial", "factorial(n)", lambda n: [n >= 0], lambda n: gamma(n + 1)),
    # As 1/Gamma is 0 at a pole, so is binomial(n, k) for whole k > n.
    Function(
        "binomial", "binomial(n, k)", lambda n, _: [n > -1],
        lambda n, k: gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)),
    ),
    # The two cases of its definition hide that it is smooth at 0.
    Function(
        "erf", "erf(x)", _anywhere, lambda x: where(x < 0, -gamma_cdf(x**2, HALF), gamma_cdf(x**2, HALF)),
        slope=lambda x: 2 * exp(-(x**2)) / gamma(HALF), smooth=Law(_anywhere, "gamma-density"),
        continuous=Law(_anywhere, "gamma-continuous"),
    ),
    Function("erfc", "erfc(x)", _anywhere, lambda x: 1 - node("erf", x)),
    Function("norm_pdf", "norm_pdf(x)", _anywhere, lambda x: exp(-(x**2) / 2) / (sqrt(2) * gamma(HALF))),
    Function("norm_cdf", "norm_cdf(x)", _anywhere, lambda x: (1 + node("erf", x / sqrt(2))) / 2),
    Function("norm_ppf", "norm_ppf(q)", _quantile_domain, _norm_ppf, inverse="norm_cdf"),
    Function("chi2_cdf", "chi2_cdf(x, df)", _cdf_domain, lambda x, df: gamma_cdf(x, df / 2, HALF)),
    Function(
        "chi2_ppf", "chi2_ppf(q, df)", _quantile_domain, lambda q, df: gamma_ppf(q, df / 2, HALF), inverse="chi2_cdf"
    ),
    Function("t_cdf", "t_cdf(x, df)", _cdf_domain, _t_cdf),
    Function(
        "f_cdf", "f_cdf(x, d1, d2)", _cdf_domain,
        lambda x, d1, d2: where(x > 0, beta_cdf(d1 * x / (d1 * x + d2), d1 / 2, d2 / 2), 0),
    ),
    Function(
        "beta_pdf", "beta_pdf(t, a, b)",
        lambda t, a, b: [a > 0, b > 0, any_of(ne(t, 0), a >= 1), any_of(ne(t, 1), b >= 1)], _beta_pdf,
    ),
    Function(
        "gamma_pdf", "gamma_pdf(t, shape[, rate])", lambda t, a, rate: [a > 0, rate > 0, any_of(ne(t, 0), a >= 1)],
        lambda t, a, rate: _cases(t > 0, gamma_density(t, a, rate), all_of(eq(t, 0), eq(a, 1)), rate, 0), default=1,
    ),
    Function("binom_pmf", "binom_pmf(k, n, p)", lambda k, n, p: [integer(k), *_binomial_domain(k, n, p)], _binom_pmf),
    Function("binom_cdf", "binom_cdf(k, n, p)", _binomial_domain, _complement("binom_sf")),
    Function(
        "binom_sf", "binom_sf(k, n, p)", _binomial_domain,
        lambda k, n, p: _cases(k < 0, 1, k < n, beta_cdf(p, floor(k) + 1, n - floor(k)), 0),
    ),
    Function(
        "poisson_pmf", "poisson_pmf(k, mean)", lambda k, mean: [integer(k), mean >= 0],
        lambda k, mean: _cases(all_of(mean > 0, k >= 0), mean**k / factorial(k) * exp(-mean), eq(k, 0), 1, 0),
    ),
    Function("poisson_cdf", "poisson_cdf(k, mean)", _poisson_domain, _complement("poisson_sf")),
    Function(
        "poisson_sf", "poisson_sf(k, mean)", _poisson_domain,
        lambda k, mean: where(k < 0, 1, gamma_cdf(mean, floor(k) + 1)),
    ),
    Function(
        "hypergeom_pmf", "hypergeom_pmf(k, M, n, N)", lambda k, *sizes: [integer(k), *_hypergeom_domain(k, *sizes)],
        lambda k, M, n, N: binomial(n, k) * binomial(M - n, N - k) / binomial(M, N),
    ),
    Function("hypergeom_cdf", "hypergeom_cdf(k, M, n, N)", _hypergeom_domain, _hypergeom_cdf),
    Function("hypergeom_sf", "hypergeom_sf(k, M, n, N)", _hypergeom_domain, _complement("hypergeom_cdf")),
    Function(
        "hypergeom_ppf", "hypergeom_ppf(q, M, n, N)", _at_level(_hypergeom_domain),
        lambda q, M, n, N: _counts_below("hypergeom_cdf", N, q, M, n, N),
    ),
    Function(
        "nbinom_pmf", "nbinom_pmf(k, n, p)", lambda k, n, p: [integer(k), *_nbinom_domain(k, n, p)],
        lambda k, n, p: _cases(k < 0, 0, k < 1, p**n, binomial(k + n - 1, k) * p**n * (1 - p) ** k),
    ),
    Function(
        "nbinom_cdf", "nbinom_cdf(k, n, p)", _nbinom_domain,
        lambda k, n, p: where(k < 0, 0, beta_cdf(p, n, floor(k) + 1)),
    ),
    Function("nbinom_sf", "nbinom_sf(k, n, p)", _nbinom_domain, _complement("nbinom_cdf")),
    Function(
        "nbinom_ppf", "nbinom_ppf(q, n, p)", _at_level(_nbinom_domain),
        lambda *args: _counts_below("nbinom_cdf", oo, *args),
    ),
    Function("beta_sf", "beta_sf(t, a, b)", _cdf_domain, _complement("beta_cdf")),
    Function("gamma_sf", "gamma_sf(t, shape[, rate])", _cdf_domain, _complement("gamma_cdf"), default=1),
    Function("norm_sf", "norm_sf(x)", _anywhere, _complement("norm_cdf")),
    Function("chi2_sf", "chi2_sf(x, df)", _cdf_domain, _complement("chi2_cdf")),
    Function("t_sf", "t_sf(x, df)", _cdf_domain, _complement("t_cdf")),
    Function("f_sf", "f_sf(x, d1, d2)", _cdf_domain, _complement("f_cdf")),
    Function(
        "chi2_pdf", "chi2_pdf(x, df)", lambda x, df: [df > 0, any_of(ne(x, 0), df >= 2)],
        lambda x, df: node("gamma_pdf", x, df / 2, HALF),
    ),
    Function("t_pdf", "t_pdf(x, df)", _cdf_domain, _t_pdf),
    Function("f_pdf", "f_pdf(x, d1, d2)", lambda x, d1, d2: [d1 > 0, d2 > 0, any_of(ne(x, 0), d1 >= 2)], _f_pdf),
    Function("t_ppf", "t_ppf(q, df)", _quantile_domain, _t_ppf, inverse="t_cdf"),
    Function(
        "f_ppf", "f_ppf(q, d1, d2)", _quantile_domain,
        lambda q, d1, d2: d2 / d1 * (1 / (1 - beta_ppf(q, d1 / 2, d2 / 2)) - 1), inverse="f_cdf",
    ),
)  # fmt: skip

FUNCTIONS = {record.op: record for record in (*_OPERATORS, *_PRIMITIVES, *_BINDERS, *_DEFINED)}
DEFINITIONS = {op: record.definition for op, record in FUNCTIONS.items() if record.definition}
SIGNATURES.update(
    (op, (record.sorts or ("R",) * (record.usage.count("(") + record.usage.count(",")), "R"))
    for op, record in FUNCTIONS.items()
)
