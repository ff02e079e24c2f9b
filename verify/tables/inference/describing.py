"""How a series was read, in one line."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction

from verify.certified.errors import InputError
from verify.certified.inputs import exact_text
from verify.tables.formats.grid import quoted
from verify.tables.inference.models import Concluded, Conclusion, SeriesModel
from verify.tables.inference.priors import LIKELY
from verify.tables.inference.sources import Counting
from verify.tables.layout.results import Result
from verify.tables.layout.series import Series
from verify.tables.layout.sheet import Slot
from verify.tables.questions import Question, Recipe, usual_methods

_ELSEWHERE = {
    "heading": "the N of its heading",
    "block": "the sum of its block",
    "label": "the N of its label",
    "caption": "the N of the caption",
    "implied": "the exposure that the estimate implies",
}
_VALUES = {
    "option": "",
    "above": "",
    "agreed": ", on which its percentages agree",
    "elsewhere": ", which the file states elsewhere",
}


def assumptions(model: SeriesModel, result: Result, question: Question, recipe: Recipe) -> tuple[str, ...]:
    """A sentence for each of the family, level and method that the table does not state, and so was inferred."""
    own = model.asker.stated.own(result)
    key = *own, question.family, question.sides, recipe.method.name
    if key not in model.assumed:
        model.assumed[key] = _assumptions(model, {*model.asker.stated.values, *own}, question, recipe)
    return model.assumed[key]


def _assumptions(model: SeriesModel, said: set[str], question: Question, recipe: Recipe) -> tuple[str, ...]:
    found = []
    if "family" not in said:
        found.append(f"the family is {question.family.replace('poisson', 'Poisson')}, as none is given")
    if said.isdisjoint(("level", "alpha")):
        found.append(f"the level is {question.tails.describe()}, as none is given")
    if not question.methods:
        found.append(f"the method is {recipe.method.name}, {_grounds(model)}")
    return tuple(found)


def _grounds(model: SeriesModel) -> str:
    if not model.tried:
        return "assumed"
    tied = [one.methods[0].name for one in model.tied(model.usual[0].convention)] if model.usual else []
    only = "only " if 2 * model.explained < model.tried else ""
    also = f", and so does {' or '.join(tied)}" if tied else ""
    return f"inferred: it explains {only}{model.explained} of {model.tried} rows tried{also}"


def descriptions(concluded: Iterable[Concluded], model_of: Callable[[Series], SeriesModel]) -> list[str]:
    """The lines under "Read as": one for each source of each series, columns first and then rows."""
    first: dict[tuple[Series, object], Concluded] = {}
    for result, found in sorted(concluded, key=lambda one: (not any(one[0].numbers), -one[1].right)):
        if found.source and found.probability >= LIKELY:
            first.setdefault((result.series, found.source.pattern), (result, found))
    ordered = sorted(first.values(), key=lambda one: (one[0].series.is_row, one[0].series.index))
    return list(dict.fromkeys(_describe(model_of(result.series), result, found) for result, found in ordered))


def _describe(model: SeriesModel, result: Result, conclusion: Conclusion) -> str:
    series, source = result.series, conclusion.source
    title = f"{'row ' if series.is_row else ''}{quoted(series.title, 80)}" if any(result.numbers) else "filled in"
    assert source
    parts = [" against ".join(_counting(one, model) for one in source.countings)]
    parts[0] = f"{source.measure.replace('-', ' ')} of {parts[0]}" if source.measure else parts[0]
    with suppress(InputError):
        question, _ = model.asked(result, source, conclusion.convention)
        parts[0] += _unit(model, question, series.is_interval)
        if conclusion.has_unknown_method:
            parts.append(f"its ends are not checked: {conclusion.doubt}")
        elif series.is_interval:
            parts += [_level(model, result, question), _method(model, question, conclusion)]
        if question.leeway and not source.is_open and any(result.numbers):
            parts.append("an exposure stands for all that rounds to it")
    if conclusion.has_other_estimate and result.numbers[0]:
        parts.append("an estimate that another estimator would give is not judged")
    return f"{title}: {'; '.join(parts)}"


def _by_row(model: SeriesModel, *roles: str) -> str:
    columns, sheet = model.asker.stated.columns, model.asker.sheet
    return next((f"the {role} in {quoted(sheet.title(columns[role]))}" for role in roles if role in columns), "")


def _unit(model: SeriesModel, question: Question, is_interval: bool) -> str:
    scale = question.scale if is_interval else question.estimate_scale
    if by_row := _by_row(model, "per"):
        return by_row.replace("the per in", ", per")
    if scale == 100 and (question.family != "poisson" or question.measure):
        return ", in percent"
    return "" if scale == 1 else f", per {exact_text(scale)}"


def _level(model: SeriesModel, result: Result, question: Question) -> str:
    stated = model.asker.stated
    origin = "its own words" if "level" in stated.own(result) else stated.origins.get("level")
    grounds = f"from {origin}" if origin else "assumed" if question.tails.describe().startswith("95%") else "inferred"
    return _by_row(model, "level", "alpha") or f"{question.tails.describe()} ({grounds})"


def _method(model: SeriesModel, question: Question, conclusion: Conclusion) -> str:
    family = _by_row(model, "family") or question.family.replace("poisson", "Poisson")
    rounded = " with z rounded, as to 1.96" if model.rounds_z else ""
    if by_row := _by_row(model, "method", "prior"):
        return f"{family}, {by_row}{rounded}"
    if question.methods:
        origin = model.asker.stated.methods(question.family, question.measure).origin or "its label"
        return f"{family}, {' or '.join(one.name for one in question.methods)}{rounded} (from {origin})"
    methods = (conclusion.convention and conclusion.convention.methods) or usual_methods(
        question.family, question.measure
    )[:1]
    names = " for some counts and ".join(one.name for one in methods)
    return f"{family}, {names}{' for the rest' if ' and ' in names else ''}{rounded} ({_grounds(model)})"


def _counting(counting: Counting, model: SeriesModel) -> str:
    home = counting.events[0].column if counting.events else None

    def name(slot: Slot) -> str:
        span = model.asker.layout.span_of(slot)
        title = quoted(span.title, 60) if span else "its count"
        if slot.part in _VALUES:
            return exact_text(Fraction(slot.value)) + _VALUES[slot.part]
        if slot.part == "heading" and slot.column not in (None, home):
            return f"the N of {title}"
        if slot.part in _ELSEWHERE:
            return _ELSEWHERE[slot.part]
        if slot.row is None or slot.column is None:
            return "its size" if slot.part == "size" and (slot.column == home or not span) else title
        return f"{title} in {'a row of sizes' if counting.events[0].row is None else 'the reference row'}"

    count, size = (" + ".join(map(name, slots)) for slots in (counting.events, counting.size))
    factor = "" if counting.factor == 1 else f" times {exact_text(Fraction(counting.factor))}"
    return f"{count or 'the count that the estimate implies'} over {size or 'an exposure of 1'}{factor}"
