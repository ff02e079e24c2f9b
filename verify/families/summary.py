"""All that can be said of one sample. A part that has no answer keeps its reason, and the rest go on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from verify.certified.distributions import Beta, Gamma
from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import digit_count
from verify.families.extra import MATCHES, extra_observations
from verify.families.methods.catalog import METHODS, Credible, Method, above_background
from verify.families.methods.names import method_called, takes_prior
from verify.families.results import Containment, Estimates, ExtraObservations, Interval
from verify.families.sample import Pair, Prior, Sample
from verify.families.tails import Tails

T = TypeVar("T")

# The extra observations are a root of quantiles at long shapes: about a second at these digits, minutes at 10,000.
EXTRA_DIGITS = 1000


@dataclass(frozen=True)
class Unanswered:
    """Why a part has no answer: there is none, or (if `undecided`) it could not be settled."""

    reason: str
    undecided: bool


@dataclass(frozen=True)
class Comparison:
    """What a proper posterior gives, beside the exact interval."""

    posterior: Beta | Gamma
    credible: Interval | Unanswered
    containment: Containment | Unanswered
    # Neither is given for a signal above a background.
    estimates: Estimates | Unanswered | None = None
    extra: dict[str, ExtraObservations | Unanswered] = field(default_factory=dict)


@dataclass(frozen=True)
class Summary:
    sample: Sample
    tails: Tails
    digits: int
    per: Fraction
    exact: Interval | Unanswered
    method: Method
    interval: Interval | Unanswered
    prior: Pair | None = None
    comparison: Comparison | Unanswered | None = None
    background: Fraction = Fraction(0)
    holes: list[Interval] | Unanswered = field(default_factory=list)

    @property
    def undecided(self) -> bool:
        parts: list[object] = [self.exact, self.interval, self.holes]
        if isinstance(found := self.comparison, Comparison):
            parts += [found.credible, found.containment, found.estimates, *found.extra.values()]
        return any(isinstance(part, Unanswered) and part.undecided for part in parts)


def side_by_side(methods: Sequence[str], priors: Sequence[Prior]) -> list[tuple[str | None, Prior | None]]:
    """Each method, with each prior if it takes one. If none does, each prior stands for its credible interval."""
    choices: list[tuple[str | None, Prior | None]] = []
    for method in methods:
        choices += [(method, prior) for prior in priors if takes_prior(method)] or [(method, None)]
    if not any(map(takes_prior, methods)):
        choices += [(None, prior) for prior in priors]
    return list(dict.fromkeys(choices)) or [(None, None)]


def count_parts(prior: Prior | None) -> int:
    """How many times `summarise` advances."""
    return 3 if prior is None else 6 + len(MATCHES)


def summarise(
    sample: Sample,
    prior: Prior | None,
    tails: Tails,
    digits: int,
    advance: Callable[[int], None] = lambda _: None,
    method: str = "exact",
    per: Fraction = Fraction(1),
    background: Fraction = Fraction(0),
) -> Summary:
    """The ends and the estimates are multiplied by `per`."""
    pair = None if prior is None else sample.read_prior(prior)
    chosen = method_called(method, sample.name, pair if takes_prior(method) else None)
    signal = partial(above_background, sample=sample, background=background)
    chosen_ends = signal(chosen).ends(sample, tails)
    digits = digit_count(digits)

    def attempt(compute: Callable[[], T]) -> T | Unanswered:
        try:
            return compute()
        except (InputError, Undecided) as error:
            return Unanswered(str(error), isinstance(error, Undecided))
        finally:
            advance(1)

    exact_ends = signal(METHODS[sample.name][0]).ends(sample, tails)
    exact = attempt(partial(exact_ends.times(per).certify, digits))
    is_exact = chosen == METHODS[sample.name][0]
    interval = attempt(lambda: exact if is_exact else chosen_ends.times(per).certify(digits))
    holes = attempt(lambda: [hole.times(per).certify(digits) for hole in signal(chosen).holes(sample, tails)])
    summary = Summary(sample, tails, digits, per, exact, chosen, interval, pair, background=background, holes=holes)
    if pair is None:
        return summary
    try:
        posterior = sample.posterior(pair)
    except InputError as error:
        return replace(summary, comparison=Unanswered(str(error), undecided=False))
    credible_ends = signal(Credible("credible", pair)).ends(sample, tails)
    comparison = Comparison(
        posterior,
        attempt(partial(credible_ends.times(per).certify, digits)),
        attempt(partial(credible_ends.within, exact_ends)),
    )
    if not background:
        extra = partial(extra_observations, sample, pair, tails, digits=min(digits, EXTRA_DIGITS))
        comparison = replace(
            comparison,
            estimates=attempt(lambda: _scaled(sample.estimates(pair, digits=digits), per)),
            extra={match: attempt(partial(extra, match)) for match in MATCHES},
        )
    return replace(summary, comparison=comparison)


def _scaled(found: Estimates, per: Fraction) -> Estimates:
    return Estimates(found.mle * per, found.mean * per, found.mode and found.mode * per, found.median * per)
