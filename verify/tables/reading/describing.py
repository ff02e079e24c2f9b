"""How a column was read, in one line."""

from verify.certified.inputs import exact_text
from verify.tables.formats.grid import quoted
from verify.tables.questions import Recipe
from verify.tables.reading.readings import Reading
from verify.tables.reading.sources import Counting
from verify.tables.reading.views import Slot, View

_ELSEWHERE = {
    "stated": "the N of its heading",
    "above": "the N above it",
    "block": "the sum of its block",
    "label": "the N of its label",
    "caption": "the N of the caption",
}


def describe(reading: Reading, view: View) -> str:
    column, source, rule = reading.column, reading.source, reading.rule
    title = "filled in" if reading.is_waiting else f"{'row ' * bool(view.turned_from)}{quoted(column.heading, 80)}"
    if source is None or rule is None:
        return f"{title}: not checked: {reading.refusal}"
    samples = " against ".join(_tally(tally, reading, view) for tally in source.tallies)
    is_percent = reading.scale == 100 and (reading.family != "poisson" or source.measure)
    unit = ", in percent" if is_percent else "" if reading.scale == 1 else f", per {exact_text(reading.scale)}"
    unit = f", per {quoted(view.title(reading.settings['per']))}" if "per" in reading.settings else unit
    parts = [f"{source.measure.replace('-', ' ')} of {samples}{unit}" if source.measure else f"{samples}{unit}"]
    if reading.refusal:
        return f"{title}: {parts[0]}; only the estimate is checked: {reading.refusal}"
    if column.is_interval or reading.fills:
        sides = {"two": ""}.get(reading.stated.get("sides", "two"), f", sides {reading.stated.get('sides')}")
        level = reading.stated.get("level", "95%") + sides
        origin = reading.origins.get("level", "inferred" if "level" in reading.stated else "assumed")
        parts.append(_by_row(reading, view, "level", "alpha") or f"{level} ({_from(origin)})")
        method = _recipe(rule.recipe) + (
            f" below {rule.switch} events and {_recipe(rule.later)} from there" if rule.later else ""
        )
        family = _by_row(reading, view, "family") or {"poisson": "Poisson"}.get(reading.family, reading.family)
        by_row = _by_row(reading, view, "method", "prior")
        parts.append(
            f"{family}, {by_row or method} "
            + (
                _recipe(rule.recipe).removeprefix(rule.recipe.method.name)
                if by_row
                else f"({_from(reading.origins['method'])})"
            )
        )
    if reading.exposures and not reading.is_waiting:
        parts.append("an exposure stands for all that rounds to it")
    if reading.spares_estimate:
        parts.append("an estimate between the ends may be another estimator's, and is never called wrong")
    return f"{title}: {'; '.join(part.strip().replace('  ', ' ') for part in parts)}"


def _from(origin: str) -> str:
    return origin if origin.startswith(("inferred", "assumed")) else f"from {origin}"


def _recipe(recipe: Recipe) -> str:
    return recipe.method.name + " with z rounded, as to 1.96" * recipe.rounds_z


def _by_row(reading: Reading, view: View, *roles: str) -> str:
    return next(
        (f"the {role} in {quoted(view.title(reading.settings[role]))}" for role in roles if role in reading.settings),
        "",
    )


def _tally(tally: Counting, reading: Reading, view: View) -> str:
    def name(slot: Slot) -> str:
        if slot.part in ("x", "n"):
            return exact_text(view.given[slot])
        own = slot.column == reading.column.index
        title = "its count" if own else quoted(view.title(slot.column), 60)
        return title if slot.part == "number" else "its size" if slot.part == "size" else _ELSEWHERE[slot.part]

    count, size = (" + ".join(map(name, slots)) for slots in (tally.events, tally.size))
    factor = "" if tally.factor == 1 else f" times {exact_text(tally.factor)}"
    where = " in the reference row" if any(slot.via for slot in tally.size) else ""
    return f"{count or 'the count that the estimate implies'} over {size or 'an exposure of 1'}{factor}{where}"
