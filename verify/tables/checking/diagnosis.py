"""What may have happened to a result that does not match. A diagnosis says what fits; it cannot say what was done."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import isfinite, log10

from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import exact_text
from verify.certified.levels import Sigma
from verify.families import Binomial, Poisson
from verify.families.methods.catalog import Inverted
from verify.tables.checking.slips import distance, find_slip
from verify.tables.matching import fits
from verify.tables.printed import MAX_POWER_OF_TEN, Printed
from verify.tables.questions import ROUNDED_Z, Question, Recipe, usual_methods
from verify.tables.results import Cause, End
from verify.tables.settings import AnyMethod, Confidence, tails_for

USUAL_LEVELS: tuple[Confidence, ...] = (
    *(Fraction(percent) / 100 for percent in ("95", "90", "99", "80", "98", "97.5", "99.8", "99.9", "68")),
    *(Sigma(k) for k in (1, 2, 3)),
)
PARTS = ("estimate", "lower end", "upper end")


def fitting_methods(question: Question) -> list[AnyMethod]:
    """All the usual methods that give the printed ends. Those that invert a test are too slow to try on every row."""
    methods = [one for one in usual_methods(question.family, question.measure) if not isinstance(one, Inverted)]
    return [method for method in methods if _fits(question, Recipe(method))]


def diagnose(
    question: Question,
    estimate: Printed | None,
    recipe: Recipe,
    ends: Sequence[End],
    others: Sequence[AnyMethod],
    is_stated: bool,
) -> tuple[str, tuple[str, ...]]:
    """A sentence and the kinds of cause in it. `ends` has the estimate first."""
    slips: list[Cause | None] = [None] * 3
    for part, (printed, end) in enumerate(zip((estimate, question.low, question.high), ends, strict=True)):
        if printed and end.ok is False and end.value is not None:
            slip = None
            with suppress(Undecided):
                slip = find_slip(printed, end.value.recipe)
            slip = slip or Cause("", distance(printed, end.value.recipe))
            slips[part] = Cause(slip.kind, f"the {PARTS[part]} {slip.text}")
    of_ends = list(filter(None, slips[1:]))
    explanations = _explanations(question, recipe, ends, of_ends, others, is_stated) if of_ends else []
    sentences = ["; or ".join(" and ".join(cause.text for cause in causes) for causes in explanations)]
    causes = [*filter(None, slips[:1]), *(cause for causes in explanations for cause in causes)]
    text = "; ".join(filter(None, [slips[0] and slips[0].text, *sentences]))
    return text, tuple(dict.fromkeys(cause.kind for cause in causes if cause.kind))


def _explanations(
    question: Question,
    recipe: Recipe,
    ends: Sequence[End],
    slips: list[Cause],
    others: Sequence[AnyMethod],
    is_stated: bool,
) -> list[list[Cause]]:
    """The possible explanations, the likeliest first. Each is a list, since the two ends may have different causes."""
    if question.low and question.high and _fits(question._replace(low=question.high, high=question.low), recipe):
        return [[Cause("swapped", "the ends are swapped")]]
    by_method, by_level = _other_method(recipe.method, others), _other_level(question, recipe)
    # A method that the table states is less in doubt than one that was inferred.
    causes = [by_level, by_method] if is_stated else [by_method, by_level]
    explanations = [[cause] for cause in (*causes, _other_unit(question, recipe, ends)) if cause]
    if all(slip.kind for slip in slips):
        explanations.insert(0 if all(slip.kind == "transposed" for slip in slips) else len(explanations), slips)
    if explanations:
        return explanations
    far_fetched = None if question.measure else _other_sample(question, recipe)
    if not (far_fetched or is_stated or any(end.ok for end in ends[1:])):
        far_fetched = _other_method_and_level(question, recipe.method)
    return [[far_fetched] if far_fetched else slips]


def _fits(question: Question, recipe: Recipe) -> bool:
    """A guess that cannot be settled is no diagnosis."""
    try:
        return fits(question, recipe)
    except (Undecided, InputError):
        return False


def _other_method(method: AnyMethod, others: Sequence[AnyMethod]) -> Cause | None:
    names = [other.name for other in others]
    if f"{method.name}-pinned" in names:
        return Cause(
            "method", f"fits another method, {method.name}-pinned, which pins an end to the edge as astropy does"
        )
    # A variant is not worth naming beside its method, nor a rare method beside a usual one.
    plain = [other for other in others if getattr(other, "variant_of", None) not in names]
    named = [other for other in plain if not getattr(other, "rare", False)] or plain
    return Cause("method", f"fits another method, {' or '.join(other.name for other in named)}") if named else None


def _other_level(question: Question, recipe: Recipe) -> Cause | None:
    plain = Recipe(recipe.method)
    guesses = _other_levels(question, recipe.method)
    return next(
        (cause for level, sides, cause in guesses if _fits(question._replace(level=level, sides=sides), plain)), None
    )


def _other_levels(question: Question, method: AnyMethod) -> Iterator[tuple[Confidence, str, Cause]]:
    level, sides, tails = question.level, question.sides, question.tails
    if method.uses_z and isinstance(tail := tails.low or tails.high, Fraction):
        for z in ROUNDED_Z.get(tail, ()):
            yield Sigma(z), sides, Cause("rounded-z", f"fits if the normal quantile is rounded to {z}")
    if isinstance(level, Fraction) and 2 * level > 1:
        percent = tails_for(level, "two").describe()
        if sides == "two":
            text = (
                f"fits one-sided {percent} bounds for two-sided (another level, {tails_for(level, 'one').describe()})"
            )
            yield level, "one", Cause("one-sided", text)
        else:
            cause = Cause("two-sided", f"fits the two-sided {percent} interval in place of a one-sided bound")
            yield from ((level, "two", cause), ((1 + level) / 2, sides, cause))
        for side in ("upper", "lower"):
            if side != sides:
                yield level, side, Cause("one-sided", f"fits a one-sided {percent} {side} bound")
    for other in USUAL_LEVELS:
        if other != level:
            yield other, sides, Cause("level", f"fits another level, {tails_for(other, sides).describe()}")


def _other_unit(question: Question, recipe: Recipe, ends: Sequence[End]) -> Cause | None:
    for printed, end in ((question.high, ends[2]), (question.low, ends[1])):
        if printed is None or end.value is None or not (truth := float(end.value)):
            continue
        ratio = printed.rough / truth
        power = round(log10(ratio)) if ratio > 0 and isfinite(ratio) else 0
        scale = question.scale * Fraction(10) ** power
        if 0 < abs(power) <= MAX_POWER_OF_TEN and _fits(question._replace(scale=scale), recipe):
            return Cause("unit", f"fits in another unit, per {exact_text(scale)}")
    return None


def _other_sample(question: Question, recipe: Recipe) -> Cause | None:
    (sample,), question = question.samples, question._replace(estimate=None, leeway=None)
    x, n = sample.observed
    if isinstance(sample, Binomial):
        if _fits(question._replace(samples=(Binomial(n - x, n),)), recipe):
            return Cause("complement", f"fits the failures, {n - x} of {n}")
        if _fits(question._replace(samples=(Poisson(x, n),)), Recipe(usual_methods("poisson", "")[0])):
            return Cause("family", "fits another family, the exact Poisson interval")
    elif isinstance(sample, Poisson):
        if n != 1 and _fits(question._replace(samples=(Poisson(x),), scale=Fraction(1)), recipe):
            return Cause("unit", "fits the count itself, not divided by the exposure")
        with suppress(InputError):
            if _fits(question._replace(samples=(Binomial(x, n),)), Recipe(usual_methods("binomial", "")[0])):
                return Cause("family", "fits another family, the exact binomial interval")
    return None


def _other_method_and_level(question: Question, method: AnyMethod) -> Cause | None:
    """Where the method is only inferred, a wrong level may have misled the inference too."""
    for other in usual_methods(question.family, question.measure)[:3]:
        if other != method and (cause := _other_level(question, Recipe(other))):
            return Cause(cause.kind, f"with {other.name}, {cause.text}")
    return None
