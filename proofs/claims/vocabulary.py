"""The functions of the claim language, and what to type in place of those it lacks."""

from dataclasses import replace
from functools import reduce

from proofs.claims.errors import ClaimError, quoted
from proofs.kernel.functions import FUNCTIONS, Function
from proofs.kernel.terms import SIGNATURES, Term, as_term, node

BY_NAME = {record.name: record for record in FUNCTIONS.values() if record.usage}
USAGE = {name: record.usage for name, record in BY_NAME.items()}
VARIADIC = ("min", "max")
HIGHEST_POLYGAMMA = 20
# These make natural variables, and are functions only before a bracket.
EVERYDAY_WORDS = ("gamma", "min", "max", "diff", "floor", "ceil")
# No definition may take these names. The list is closed, so that a new function never breaks a user's file.
RESERVED = {
    *EVERYDAY_WORDS, "exp", "log", "sqrt", "abs", "factorial", "binomial", "digamma", "erf", "erfc",
    "Sum", "Product", "Integral", "Limit", "Indicator", "t_cdf", "f_cdf", "chi2_cdf", "chi2_ppf",
    *(f"{family}_{kind}" for family in ("beta", "gamma", "norm") for kind in ("pdf", "cdf", "ppf")),
    *(f"{family}_{kind}" for family in ("binom", "poisson") for kind in ("pmf", "cdf", "sf")),
}  # fmt: skip
_SPELLINGS = {
    "ln": USAGE["log"],
    "log10": "log(x, 10)",
    "log1p": "log(1 + x)",
    "expm1": "exp(x) - 1",
    "pow power": "x**y",
    "fabs": USAGE["abs"],
    "ceiling": USAGE["ceil"],
    "psi": USAGE["digamma"],
    "trigamma": "polygamma(1, x)",
    "productlog lambert": USAGE["lambertw"],
    "derivative": USAGE["diff"],
    "integrate": USAGE["Integral"],
    "prod": USAGE["Product"],
    "rational fraction frac": "p/q",
    "eq": "a == b",
    "choose comb binom ncr": USAGE["binomial"],
    "summation": USAGE["Sum"],
    "beta": "gamma(a)*gamma(b)/gamma(a + b) for the Beta function, or beta*(...) for a product",
    "lgamma gammaln loggamma": "log(gamma(x))",
    "pbeta betainc betainc_regularized ibeta": USAGE["beta_cdf"],
    "qbeta betaincinv": USAGE["beta_ppf"],
    "pgamma gammainc": USAGE["gamma_cdf"],
    "qgamma gammaincinv": USAGE["gamma_ppf"],
    "lowergamma": "gamma(a)*gamma_cdf(t, a)",
    "uppergamma": "gamma(a)*(1 - gamma_cdf(t, a))",
    "beta_isf": "beta_ppf(1 - q, a, b)",
    "gammaincc": USAGE["gamma_sf"],
    "gamma_isf": "gamma_ppf(1 - q, shape)",
    "dbeta": USAGE["beta_pdf"],
    "dgamma": USAGE["gamma_pdf"],
    "pchisq": USAGE["chi2_cdf"],
    "qchisq": USAGE["chi2_ppf"],
    "pnorm normal_cdf ndtr": USAGE["norm_cdf"],
    "qnorm normal_ppf ndtri": USAGE["norm_ppf"],
    "dnorm normal_pdf": USAGE["norm_pdf"],
    "norm_isf": "norm_ppf(1 - q)",
    "binomial_cdf pbinom": USAGE["binom_cdf"],
    "binomial_pmf dbinom": USAGE["binom_pmf"],
    "qbinom": USAGE["binom_ppf"],
    "qpois": USAGE["poisson_ppf"],
    "ppois": USAGE["poisson_cdf"],
    "dpois": USAGE["poisson_pmf"],
}
INSTEAD = {name: advice for names, advice in _SPELLINGS.items() for name in names.split()}
INSTEAD |= {name.lower(): usage for name, usage in USAGE.items()}
INFINITY_ADVICE = "oo can only end a Sum or an Integral, or be where a Limit goes; every variable is finite already"


def unknown_function(name: str, is_variable: bool = False) -> str:
    """What to type in place of a call to `name`. A name that merely resembles one of ours may mean anything."""
    product = f"{name}*(...) for a product" if is_variable or len(name) == 1 else None
    advice = product if is_variable else INSTEAD.get(name.lower(), product)
    ending = f"write {advice}" if advice else "`verify claim --help` lists the functions"
    return f"there is no function {quoted(name)}; {ending}"


def takes(record: Function, count: int) -> bool:
    arity = len(SIGNATURES[record.op][0])
    return (
        count == arity
        or (count > arity and record.op in VARIADIC)
        or (count == arity - 1 and record.default is not None)
    )


def call(record: Function, args: list[Term]) -> Term:
    """A function that binds no variable, applied to its arguments."""
    if record.op == "log" and len(args) == 2:
        return node("log", args[0]) / node("log", args[1])
    if record.op == "polygamma" and len(args) == 2:
        if args[0] not in map(as_term, range(HIGHEST_POLYGAMMA + 1)):
            raise ClaimError(f"write polygamma(m, x), with a whole number from 0 to {HIGHEST_POLYGAMMA} for m")
        if not args[0].value:
            return node("digamma", args[1])
    if not takes(record, len(args)):
        advice = "log(x) or log(x, base)" if record.op == "log" else record.usage
        raise ClaimError(f"{record.name} cannot take {len(args)} argument{'s' * (len(args) != 1)}; write {advice}")
    if record.op in VARIADIC:
        return reduce(lambda left, right: node(record.op, left, right), args)
    lacks_last = len(args) < len(SIGNATURES[record.op][0])
    return node(record.op, *args, *([record.default] if lacks_last and record.default is not None else []))


def operation(op: str, *args: Term) -> Term:
    """An operation on terms, where -1 and 1/2 are numbers in their own right."""
    if all(arg.op == "number" for arg in args):
        if op == "neg":
            numeral = args[0].hint
            return replace(as_term(-args[0].value), hint=f"-{numeral}" if numeral and args[0].value > 0 else "")
        if op == "div" and args[1].value:
            return as_term(args[0].value / args[1].value)
    return node(op, *args)
