"""Which intervals to fill in. With no ends to confirm a reading, the words must leave no choice."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.certified.errors import InputError
from verify.tables import settings
from verify.tables.formats.grid import quoted
from verify.tables.questions import Recipe, usual_methods
from verify.tables.reading.candidates import Candidate, adopt
from verify.tables.reading.columns import ResultColumn, merged
from verify.tables.reading.context import Context
from verify.tables.reading.fitting import Fit
from verify.tables.reading.plans import Kind, TablePlan
from verify.tables.reading.readings import MethodRule, Reading
from verify.tables.reading.sources import Counting, CountSource, in_units
from verify.tables.reading.views import Slot, TableRow, View
from verify.tables.reading.words import Wording, read_words

LISTED_COLUMNS = 12

Kinds = Mapping[Kind, Sequence[TableRow]]


def fill_gaps(plan: TablePlan, context: Context, kinds: Kinds) -> bool:
    """If a table has just one column of intervals, have its gaps filled as the rest of it was made."""
    printing = [column for column in plan.readings if any(one.column.is_interval for one in column.values())]
    read = {kind: one for column in printing for kind, one in column.items() if one.source and not one.refusal}
    if len(printing) != 1 or not read or not all(one.gives_estimates for one in read.values()):
        return False
    readings = {kind: replace(one, fills=True) for kind, one in read.items()}
    column = next(iter(read.values())).column
    for kind, rows in kinds.items():
        if not any(any(column.numbers(row)[1:]) for row in rows):
            with suppress(InputError):
                readings[kind] = _filling(context, column, _source(context, column, rows, []), rows, None)
    plan.readings[plan.readings.index(printing[0])] = {**printing[0], **readings}
    return True


def fill_column(
    plan: TablePlan, context: Context, kinds: Kinds, empty: Sequence[ResultColumn]
) -> list[Mapping[Kind, Reading]]:
    """The plan's readings, with one more that fills in every row. Raises InputError, with what to do, if none can."""
    column = _column(context.view, empty)
    printed = [one.tallies for one in plan.each_reading() if one.column.is_interval and not one.refusal]
    filling, taken = {}, []
    for kind, rows in kinds.items():
        estimates = [one[kind] for one in plan.readings if kind in one and not one[kind].column.is_interval]
        source = _source(context, column, rows, estimates)
        if source.tallies not in printed:
            estimate = next((one for one in estimates if one.tallies == source.tallies), None)
            filling[kind] = _filling(context, column, source, rows, estimate)
            taken.append(estimate)
    kept = ({kind: one for kind, one in readings.items() if one not in taken} for readings in plan.readings)
    return list(filter(None, (*kept, filling)))


def _column(view: View, empty: Sequence[ResultColumn]) -> ResultColumn:
    """An empty column of intervals or none, with the unit that a column of rates shares with it."""
    if len(empty) > 1:
        first, second = (quoted(column.heading) for column in empty[:2])
        raise InputError(f"both {first} and {second} are empty; name the one to fill in with --interval")
    units = {Wording(per=words.per, time_unit=words.time_unit) for words in view.words if words.per not in ("", "%")}
    column = empty[0] if empty else ResultColumn(None, None, None, "", Wording())
    return replace(column, estimate=None, wording=merged([column.wording, *(units if len(units) == 1 else ())]))


def _filling(
    context: Context, column: ResultColumn, source: CountSource, rows: Sequence[TableRow], estimate: Reading | None
) -> Reading:
    reading = replace(context.start(column, rows), source=source, fills=True, is_waiting=True)
    # With no ends to go by, a size is an exposure only if it is called one.
    reading = min(context.in_families(reading, rows), key=lambda one: one.family != "binomial")
    if estimate:
        column = replace(column, estimate=estimate.column.estimate)
        reading = replace(reading, column=column, estimate_scale=estimate.scale, precisions=estimate.precisions)
    methods = context.stated_methods(reading)[0] or usual_methods(reading.family, "")
    if option := context.roles.values.get("prior") or context.roles.values.get("method"):
        methods = settings.methods_named(option, reading.family)
    return adopt(context, Candidate(reading, [], Fit(MethodRule(Recipe(methods[0])), []), 0))


def _source(
    context: Context, column: ResultColumn, rows: Sequence[TableRow], estimates: Sequence[Reading]
) -> CountSource:
    view, roles = context.view, context.roles
    named = {Slot(at): role for at, (role, is_plain) in roles.inputs.items() if is_plain}
    fractions = [
        Slot(at)
        for at, name in enumerate(view.names)
        if any(row.figures[at].size for row in rows) and _names_fraction(name)
    ]
    counts = sorted({*fractions, *(slot for slot, role in named.items() if role == "x")})
    sizes = [slot for slot, role in named.items() if role != "x" and slot not in fractions]
    sizes = [slot for slot in sizes if not all(row.figures[slot.column].is_nothing for row in rows)] or sizes
    if len(estimates) == 1:  # It shows which of several is meant.
        shown = estimates[0].tallies[0]
        counts, sizes = (
            [one for one in counts if one in shown.events] or counts,
            [one for one in sizes if one in shown.size] or sizes,
        )
    count = roles.named.get("x") or _only(view, counts, ("x", "successes"), "the count; name one with --x")
    if count is None:
        raise InputError(
            f"no column holds the count{_listing(view)}; head one x, successes, events, count or cases, "
            "or name it with --x"
        )
    family = roles.values.get("family") or (
        rows[0].figures[roles.settings["family"]].text if "family" in roles.settings else ""
    )
    if family:
        suited = [slot for slot in sizes if (named[slot] == "exposure") == family.lower().startswith(("pois", "rate"))]
    else:
        # Beside patients, person-years are the exposure. A column only called exposure may be a dose or a group.
        suited = [slot for slot in sizes if named[slot] == "exposure" and view.names[slot.column].lower() != "exposure"]
        suited = suited or [slot for slot in sizes if len({named[one] for one in sizes}) == 1]
    size = (
        roles.named.get("exposure")
        or roles.named.get("n")
        or (Slot(count.column, "size") if count in fractions else None)
    )
    literal = ("n", "trials") if suited else ()
    size = size or _only(view, suited or sizes, literal, "the trials or the exposure; name one with --n or --exposure")
    if size is None and not family:
        raise InputError(
            f"no column holds the trials or the exposure{_listing(view)}; head one n, trials, total, exposure or "
            "person-years, name it with --n or --exposure, or give --family poisson for bare counts"
        )
    return CountSource((next(in_units(Counting((count,), (size,) if size else ()), view, column)),), is_named=True)


def _listing(view: View) -> str:
    names = [quoted(heading) for heading in view.headings if heading]
    return f" (the columns are {', '.join(names[:LISTED_COLUMNS])}{', ...' * bool(names[LISTED_COLUMNS:])})" * bool(
        names
    )


def _names_fraction(name: str) -> bool:
    above, _, below = name.partition("/")
    return read_words(above).role in ("x", "n") and (
        not below or read_words(re.sub(r"\(.*", "", below)).role in ("n", "exposure")
    )


def _only(view: View, slots: Sequence[Slot], literal: Sequence[str], what: str) -> Slot | None:
    slots = [slot for slot in slots if view.names[slot.column].lower() in literal] or slots
    if len(slots) > 1:
        raise InputError(
            f"both {quoted(view.title(slots[0].column))} and {quoted(view.title(slots[1].column))} could be {what}"
        )
    return slots[0] if slots else None
