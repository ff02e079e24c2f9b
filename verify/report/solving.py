"""Roots, extremes and an interval's second route, as text and as JSON."""

from __future__ import annotations

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any

from verify.certified.inputs import exact_text
from verify.report.console import columns, counted, wrap

if TYPE_CHECKING:
    from verify.solving.extremes import Bounds, Extreme
    from verify.solving.roots import Solution, Unsettled
    from verify.solving.routes import Route

# The most unsettled stretches that are listed, since a search that ran out may leave hundreds.
MOST_SHOWN = 8
END_DIGITS = 15
_VERDICTS = {True: "agrees", False: "DISAGREES with the fast route", None: "could not be compared"}


def solution_text(found: Solution) -> str:
    lines = [
        f"{found.unknown} = {root}" + ("" if is_simple else "  (not shown to be a simple root)")
        for root, is_simple in zip(found.roots, found.simple, strict=True)
    ]
    if found.complete:
        return "\n".join([*lines, "There is no other root." if lines else "There is no root."])
    lines.append("Undecided: there may be other roots." if lines else "Undecided: there may be roots.")
    for stretch in map(_stretch_json, found.unsettled[:MOST_SHOWN]):
        lines.append(wrap(f"From {stretch['low']} to {stretch['high']}: {stretch['reason']}.", 2, 2))
    if hidden := len(found.unsettled[MOST_SHOWN:]):
        lines.append(f"  --json lists {counted(hidden, 'more place')}.")
    return "\n".join(lines)


def solution_json(found: Solution) -> dict[str, Any]:
    return {
        "unknown": found.unknown,
        "roots": list(map(str, found.roots)),
        "simple": found.simple,
        "complete": found.complete,
        "unsettled": list(map(_stretch_json, found.unsettled)),
    }


def _stretch_json(stretch: Unsettled) -> dict[str, str]:
    low, high = -inf if stretch.low is None else stretch.low, inf if stretch.high is None else stretch.high
    return {"low": _outward(low, ROUND_FLOOR), "high": _outward(high, ROUND_CEILING), "reason": stretch.reason}


def _outward(end: Fraction | float, rounding: str) -> str:
    if isinstance(end, float):
        return str(end)
    return f"{Context(END_DIGITS, rounding).divide(end.numerator, end.denominator):g}"


def bounds_text(found: Bounds) -> str:
    rows = []
    for key, extreme in ("least", found.least), ("greatest", found.greatest):
        if extreme is None:
            rows.append([key, "undecided", found.unsettled[key]])
        else:
            place = ", ".join(f"{name} = {text}" for name, text in _place(extreme).items())
            rows.append([key, str(extreme.value), f"{'towards' if extreme.approached else 'at'} {place}"])
    return columns(rows)


def bounds_json(found: Bounds) -> dict[str, Any]:
    extremes = {
        key: one and {"value": str(one.value), "where": _place(one), "approached": one.approached}
        for key, one in (("least", found.least), ("greatest", found.greatest))
    }
    return extremes | {"unsettled": found.unsettled}


def _place(extreme: Extreme) -> dict[str, str]:
    return {name: str(end) if isinstance(end, float) else exact_text(end) for name, end in extreme.where.items()}


def routes_text(routes: list[Route]) -> str:
    lines = ["The ends again, from their equations"]
    for route in routes:
        solver = " by mpmath" if route.by_mpmath else ""
        outcome = (
            f"undecided: {route.reason}"
            if route.root is None
            else f"{route.root}{solver}, which {_VERDICTS[route.agrees]}"
        )
        lines += [f"  {route.interval} {route.end}: {route.equation}", f"    {outcome}"]
    return "\n".join(lines)


def routes_json(route: Route) -> dict[str, Any]:
    return route._asdict() | {"root": None if route.root is None else str(route.root)}
