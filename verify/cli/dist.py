"""verify dist"""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

import typer

from verify.certified import inputs
from verify.certified.distributions import Beta, Distribution, Gamma
from verify.certified.errors import InputError
from verify.certified.rounding import figure_count
from verify.certified.value import Certified, certify
from verify.cli.options import AsJson, Digits
from verify.distributions.continuous import F, Normal, StudentT, chi_square
from verify.distributions.discrete import BinomialCounts, Counts, NegativeBinomialCounts, PoissonCounts
from verify.distributions.hypergeometric import HypergeometricCounts
from verify.distributions.shifted import Shifted
from verify.report.console import counted, progress, show, show_json
from verify.report.dist import value_json


class Reader(NamedTuple):
    """How a distribution is written: its arguments, its options, an example, and what builds it from their text."""

    arguments: int
    options: tuple[str, ...]
    example: str
    build: Callable[..., Distribution[Fraction]]


def _normal(mean: str = "0", sd: str = "1") -> Shifted:
    return Shifted(Normal(), inputs.number(mean, "--mean"), inputs.shape(sd, "--sd"))


def _negative_binomial(successes: str, p: str) -> Counts:
    shape, chance = inputs.shape(successes, "K"), inputs.probability(p, "P")
    if not chance:
        raise InputError("P must be above 0, or the K-th success never comes")
    return NegativeBinomialCounts(shape, chance)


READERS = {
    "beta": Reader(2, (), "5 6", Beta),
    "gamma": Reader(1, ("rate",), "5 --rate 2", Gamma),
    "normal": Reader(0, ("mean", "sd"), "--mean 0 --sd 1", _normal),
    "t": Reader(1, (), "9", lambda df: StudentT(inputs.shape(df, "DF"))),
    "chi2": Reader(1, (), "9", lambda df: chi_square(inputs.shape(df, "DF"))),
    "f": Reader(2, (), "3 20", lambda d1, d2: F(inputs.shape(d1, "D1"), inputs.shape(d2, "D2"))),
    "binomial": Reader(2, (), "10 0.3", lambda n, p: BinomialCounts(inputs.count(n, "N"), inputs.probability(p, "P"))),
    "poisson": Reader(1, (), "2.5", lambda mean: PoissonCounts(inputs.shape(mean, "MEAN", zero_allowed=True))),
    "negative-binomial": Reader(2, (), "3 0.25", _negative_binomial),
    "hypergeometric": Reader(3, (), "52 13 5", lambda *sizes: HypergeometricCounts(*map(inputs.count, sizes, "MnN"))),
}
# Shorter names that people know from other libraries.
OTHER_NAMES = {
    "norm": "normal",
    "chisq": "chi2",
    "chi-square": "chi2",
    "binom": "binomial",
    "hypergeom": "hypergeometric",
    "nbinom": "negative-binomial",
}


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def command(
    distribution: Annotated[str, typer.Argument(metavar="DISTRIBUTION", help="One of those above.")],
    parameters: Annotated[list[str] | None, typer.Argument(metavar="PARAMETERS", help="As shown above.")] = None,
    rate: Annotated[str | None, _option("R", "A gamma's rate, 1/scale. The default is 1.")] = None,
    mean: Annotated[str | None, _option("M", "A normal's mean. The default is 0.")] = None,
    sd: Annotated[str | None, _option("S", "A normal's standard deviation. The default is 1.")] = None,
    cdf: Annotated[str | None, _option("X", "The probability of at most X.")] = None,
    sf: Annotated[str | None, _option("X", "The probability of more than X.")] = None,
    ppf: Annotated[str | None, _option("P", "The least point whose --cdf is at least P.")] = None,
    isf: Annotated[str | None, _option("P", "The least point whose --sf is at most P.")] = None,
    pdf: Annotated[str | None, _option("X", "The density at X.")] = None,
    pmf: Annotated[str | None, _option("K", "The probability of the count K.")] = None,
    logcdf: Annotated[str | None, _option("X", "The natural logarithm of --cdf.")] = None,
    logsf: Annotated[str | None, _option("X", "The natural logarithm of --sf.")] = None,
    logpdf: Annotated[str | None, _option("X", "The natural logarithm of --pdf.")] = None,
    logpmf: Annotated[str | None, _option("K", "The natural logarithm of --pmf.")] = None,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> int:
    """Give one tail, quantile or density of a distribution, every digit proved.

    \b
    Distributions:
      beta A B    gamma SHAPE [--rate R]    normal [--mean M --sd S]
      t DF        chi2 DF                   f D1 D2
      binomial N P    poisson MEAN    negative-binomial K P
      hypergeometric POPULATION MARKED DRAWS

    \b
    Examples:
      verify dist beta 5 6 --ppf 0.025 --digits 50
      verify dist binomial 10000 4e-5 --isf 1e-20
    """
    chosen = _read_distribution(distribution, parameters or [], _given(rate=rate, mean=mean, sd=sd))
    asked = _given(cdf=cdf, sf=sf, ppf=ppf, isf=isf, pdf=pdf, pmf=pmf)
    asked |= _given(logcdf=logcdf, logsf=logsf, logpdf=logpdf, logpmf=logpmf)
    own, other = ("pmf", "pdf") if isinstance(chosen, Counts) else ("pdf", "pmf")
    if len(asked) != 1:
        raise InputError(f"give exactly one of --cdf, --sf, --ppf, --isf, --{own}, --logcdf, --logsf and --log{own}")
    [(method, argument)] = asked.items()
    if method.endswith(other):
        raise InputError(f"{distribution} has no --{method}; use --{method.replace(other, own)}")
    with progress("Certifying"):
        value: Certified = getattr(chosen, method.replace("pmf", "pdf"))(argument, digits=digits)
    if isinstance(chosen, Counts) and method in ("ppf", "isf") and (count := value.recipe.exact) is not None:
        value = certify(value.recipe, figure_count(int(count)))  # a count is printed whole
    if as_json:
        show_json(value_json(value))
    else:
        show(str(value))
    return 0


def _given(**options: str | None) -> dict[str, str]:
    return {name: text for name, text in options.items() if text is not None}


def _read_distribution(written: str, parameters: list[str], options: dict[str, str]) -> Distribution[Fraction]:
    name = OTHER_NAMES.get(written.lower(), written.lower())
    if name not in READERS:
        raise InputError(f"the distribution is {inputs.shown(written)}; use one of {', '.join(READERS)}")
    reader = READERS[name]
    if len(parameters) != reader.arguments:
        wanted = counted(reader.arguments, "number")
        raise InputError(f"{name} takes {wanted}, as in '{name} {reader.example}', and got {len(parameters)}")
    for option in options:
        if option not in reader.options:
            raise InputError(f"{name} takes no --{option}; write it as in '{name} {reader.example}'")
    return reader.build(*parameters, **options)
