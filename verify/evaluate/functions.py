"""The Beta and Gamma functions of the claim language, on arguments that may themselves be enclosures."""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb, ctx

from verify.certified.distributions import Beta, Gamma
from verify.certified.errors import Undecided
from verify.certified.precision import bounds, power_of_two
from verify.certified.real import Real
from verify.evaluate.enclosures import ONE, Enclosure, bit_size, hull, inexact, subtract

# Whether each function rises with each of its arguments. It is monotone in all of them.
RISES = {
    "beta_cdf": (True, False, True),
    "beta_ppf": (True, True, False),
    "gamma_cdf": (True, False, True),
    "gamma_ppf": (True, True, False),
}
# A little past the library's limits on parameters, to leave room for sums and products of numbers within them.
SMALLEST_PARAMETER, LARGEST_PARAMETER = Fraction(1, 10**320), 10**110
LONGEST_ARGUMENT = 100_000  # bits
EDGE = power_of_two(-20_000)  # beyond any working precision, so the series there needs only its first term


def recipe_of(op: str, arguments: Sequence[Fraction]) -> Real:
    point, first, second = arguments
    if not all(SMALLEST_PARAMETER <= parameter <= LARGEST_PARAMETER for parameter in (first, second)):
        raise Undecided(f"a shape or rate of {op} is too large or too small to compute with")
    if max(map(bit_size, arguments)) > LONGEST_ARGUMENT:
        raise Undecided(f"an argument of {op} is too extreme to compute with")
    distribution = Beta.unchecked(first, second) if op.startswith("beta") else Gamma.unchecked(first, second)
    if op.endswith("ppf"):
        if not 0 < point < 1:
            raise Undecided(f"the level of {op} is too close to 0 or 1")
        return distribution.quantile(point)
    return distribution.tail(max(min(point, ONE) if op == "beta_cdf" else point, Fraction(0)))


def _simple_fraction(value: arb) -> Fraction | None:
    """The one fraction of half the working length that the ball could stand for."""
    half = 2 ** (ctx.prec // 2 - 16)
    if not 1 / arb(half) < value < half:
        return None
    low, high = bounds(value)
    guess = low.limit_denominator(half)
    return guess if low <= guess <= high else None


def enclose(op: str, arguments: Sequence[Fraction], seek_exact: bool) -> Enclosure:
    recipe = recipe_of(op, arguments)
    if recipe.exact is not None:
        return Enclosure(recipe.exact)
    value = recipe.ball(ctx.prec)
    if seek_exact and (guess := _simple_fraction(value)) is not None and recipe.equals(guess):
        return Enclosure(guess)
    if op != "gamma_ppf" and value > 1 - 2.0**-16:
        return Enclosure(ONE, -recipe.complement(ctx.prec))
    return inexact(value)


def _beside_edge(op: str, point: Enclosure, first: Enclosure, second: Enclosure) -> Enclosure | None:
    """A CDF at a point too close to an end of its support to write out, such as a quantile at a tiny shape.

    Up to x the density is a constant times t**(shape - 1) times a monotone factor that starts at 1, which is
    (1 - t)**(b - 1) or exp(-rate t). So the CDF is the integral of the power, times a value of that factor.
    """
    gap = subtract(Enclosure(ONE), point)
    if op == "beta_cdf" and 0 < gap.ball() < EDGE:
        mirrored = _beside_edge(op, gap, second, first)
        return None if mirrored is None else subtract(Enclosure(ONE), mirrored)
    x, a, b = point.ball(), first.ball(), second.ball()
    if not 0 < x < EDGE:
        return None
    if op == "gamma_cdf":
        logarithm, factor = a * (b * x).log() - (a + 1).lgamma(), -b * x
    else:
        logarithm, factor = a * x.log() + (a + b).lgamma() - (a + 1).lgamma() - b.lgamma(), (b - 1) * (-x).log1p()
    return inexact((logarithm + factor.union(arb(0))).exp())


def ends_of(argument: Enclosure) -> tuple[Fraction, Fraction]:
    low, high = (0, 0) if argument.rest is None else bounds(argument.rest)
    return argument.exact + low, argument.exact + high


def distribution_function(op: str, arguments: Sequence[Enclosure], seek_exact: bool) -> Enclosure:
    """Raises Undecided if an argument is too wide or too extreme. `seek_exact` also looks for a rational value."""
    if all(argument.rest is None for argument in arguments):
        return enclose(op, [argument.exact for argument in arguments], seek_exact)
    if op.endswith("cdf") and (value := _beside_edge(op, *arguments)):
        return value
    ends = [ends_of(argument)[:: 1 if rises else -1] for argument, rises in zip(arguments, RISES[op], strict=True)]
    least, greatest = (enclose(op, corner, seek_exact=False) for corner in zip(*ends, strict=True))
    return hull(least, greatest)
