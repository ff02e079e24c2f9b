"""Quantiles of counts, and the hypergeometric CDF, from the distributions that `verify dist` uses."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor

from flint import ctx

from verify.certified.errors import InputError, Undecided
from verify.distributions.discrete import BinomialCounts, Counts, NegativeBinomialCounts, PoissonCounts
from verify.distributions.hypergeometric import HypergeometricCounts
from verify.evaluate.enclosures import ONE, Enclosure, bit_size, hull, inexact
from verify.evaluate.functions import LARGEST_PARAMETER, LONGEST_ARGUMENT, ends_of

Ends = tuple[Fraction, Fraction]

# Each quantile's distribution, and how it moves with each parameter. It rises with the level.
RISING, FALLING, RISING_WHOLE, FALLING_WHOLE = (1, False), (-1, False), (1, True), (-1, True)
QUANTILES: dict[str, tuple[Callable[..., Counts | None], tuple[tuple[int, bool], ...]]] = {
    "binom_ppf": (lambda n, p: BinomialCounts(n, p) if p <= 1 else None, (RISING_WHOLE, RISING)),
    "poisson_ppf": (PoissonCounts, (RISING,)),
    "nbinom_ppf": (lambda n, p: NegativeBinomialCounts(n, p) if n and 0 < p <= 1 else None, (RISING, FALLING)),
    "hypergeom_ppf": (HypergeometricCounts, (FALLING_WHOLE, RISING_WHOLE, RISING_WHOLE)),
}
LARGEST_EXACT_POPULATION = 200  # up to here a rational value costs no more than a ball


def quantile_bound(op: str, ends: Sequence[Ends], upper: bool) -> Fraction:
    """The least or the greatest value over arguments between these ends. Raises Undecided."""
    build, ways = QUANTILES[op]
    level, parameters = ends[0][upper], list[Fraction | int]()
    for (low, high), (way, is_whole) in zip(ends[1:], ways, strict=True):
        is_high = upper == (way > 0)
        end = high if is_high else low
        parameters.append((floor(end) if is_high else ceil(end)) if is_whole else end)
    is_tame = all(0 <= each <= LARGEST_PARAMETER and bit_size(Fraction(each)) < LONGEST_ARGUMENT for each in parameters)
    try:
        distribution = build(*parameters) if is_tame and 0 < level < 1 and bit_size(level) < LONGEST_ARGUMENT else None
    except InputError:
        distribution = None
    if distribution is None or (count := distribution.quantile(level).exact) is None:
        raise Undecided(f"an argument of {op} is too extreme to compute with")
    return count


def quantile(op: str, arguments: Sequence[Enclosure]) -> Enclosure:
    ends = list(map(ends_of, arguments))
    least = Enclosure(quantile_bound(op, ends, upper=False))
    is_exact = all(argument.rest is None for argument in arguments)
    return least if is_exact else hull(least, Enclosure(quantile_bound(op, ends, upper=True)))


def hypergeom_cdf(k: Enclosure, *sizes: Enclosure) -> Enclosure | None:
    """None if its definition will do. The sizes are exact, since they were shown to be whole."""
    low, high = map(floor, ends_of(k))
    total, marked, draws = (int(size.exact) for size in sizes)
    if total <= LARGEST_EXACT_POPULATION and high <= total:
        return None
    if low != high:
        raise Undecided("could not tell which count hypergeom_cdf is at")
    try:
        tail = HypergeometricCounts(total, marked, draws).tail(Fraction(low))
    except InputError as error:
        raise Undecided(str(error)) from None
    if tail.exact is not None:
        return Enclosure(tail.exact)
    value = tail.ball(ctx.prec)
    return Enclosure(ONE, -tail.complement(ctx.prec)) if value > 0.5 else inexact(value)
