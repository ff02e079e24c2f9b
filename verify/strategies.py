"""Hypothesis strategies for your own tests. They favour the edges and shrink to small cases."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.certified import inputs
from verify.certified.errors import InputError
from verify.certified.inputs import Number
from verify.families import Binomial, Poisson, Sample, Tails
from verify.families.sample import Pair
from verify.search.round_numbers import SMALLEST, TEN, Choice, Choices, decade
from verify.search.sampling import REACHES, choices

__all__ = ["binomial_samples", "poisson_samples", "priors", "tails"]

_ZERO, _ONE = Fraction(0), Fraction(1)
_CHOICES = st.one_of([choices(reach) for reach in REACHES]).map(lambda fields: Choice(*fields))


def _numbers(allowed: Choices, least: Fraction = _ZERO) -> st.SearchStrategy[Fraction]:
    """A number other than 0 is raised to `least`. The range stays open there, so that simple numbers stay round."""
    return _CHOICES.map(lambda choice: max(number, least) if (number := allowed.number(choice)) else _ZERO)


def _counts(least: int, most: int) -> st.SearchStrategy[int]:
    """An edge such as `most` is a simple choice among round numbers. So plain integers come first, to shrink to."""
    return st.integers(least, most) | _numbers(Choices(Fraction(least), Fraction(most), whole=True)).map(int)


def _sizes(least: Fraction, most: Fraction) -> st.SearchStrategy[Fraction]:
    """Likewise for positive reals, which shrink to a few digits and towards 1."""

    def size(digits: int, exponent: int) -> Fraction:
        return min(max(digits * TEN**exponent, least), most)

    plain = st.builds(size, st.integers(1, 99), st.integers(min(decade(most), 0) - 4, max(decade(most), 0)))
    return plain | _numbers(Choices(_ZERO, most, open_low=True), least)


def binomial_samples(*, max_trials: Number = 10**12) -> st.SearchStrategy[Binomial]:
    """Samples of 1 to `max_trials` trials, often with none, one, all but one or all of them successes."""

    def sample(trials: int, successes: int | Choice) -> Binomial:
        if isinstance(successes, Choice):
            return Binomial(Choices(_ZERO, Fraction(trials), whole=True).number(successes) or 0, trials)
        return Binomial(min(successes, trials), trials)

    most = inputs.count(max_trials, "max_trials")
    if not most:
        raise InputError("max_trials is 0; a sample needs at least 1 trial")
    return st.builds(sample, _counts(1, most), st.integers(0, most) | _CHOICES)


def poisson_samples(*, max_count: Number = 10**12) -> st.SearchStrategy[Poisson]:
    """Counts of 0 to `max_count`, in exposures of 1e-12 to 1e12."""
    return st.builds(Poisson, _counts(0, inputs.count(max_count, "max_count")), _sizes(TEN**-12, TEN**12))


def priors(family: type[Sample] = Binomial, *, max_shape: Number = 1) -> st.SearchStrategy[Pair]:
    """Pairs (r, s), or (theta, 0) for Poisson, with shapes from 1e-300 to `max_shape`. Every posterior is proper."""
    shapes = _sizes(SMALLEST, inputs.shape(max_shape, "max_shape"))
    return st.tuples(shapes, st.just(_ZERO) if family is Poisson else shapes)


def tails(*, min_tail: Number = 0) -> st.SearchStrategy[Tails]:
    """Pairs to give as `alpha`, each from `min_tail` to just under 1/2. A tail of 0 makes an interval one-sided."""
    least = inputs.probability(min_tail, "min_tail")
    if 2 * least >= 1:
        raise InputError(f"min_tail is {inputs.shown(least)}; it must be less than 1/2")
    sizes = _numbers(Choices(_ZERO, Fraction(1, 2), open_low=bool(least), open_high=True), least)
    return st.builds(Tails, sizes, sizes)
