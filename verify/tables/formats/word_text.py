"""The text that a paragraph of a Word document shows, with all tracked changes accepted."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from verify.tables.formats.elements import name_of
from verify.tables.formats.runs import (
    ALIGNMENTS,
    LOWERED,
    ON_LINE,
    RAISED,
    TWIP,
    UNKNOWN,
    Run,
    in_font,
    indentation,
    level_of,
    points,
    whitened,
)

Settings = dict[str, dict[str, str]]  # By the name of each setting, its attributes.

REMOVED = ("del", "moveFrom", "Fallback")

_PICTURES = ("drawing", "pict", "object")
_SIGNS = {"tab": "\u2003", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_UNREAD = ("vanish", "strike", "dstrike")
_SCRIPTS = {"sup": RAISED, "sub": LOWERED}  # Of an equation.


def settings(element: Any, group: str) -> Settings:
    """The element's own settings in a group such as rPr, for a run, or tcPr, for a cell."""
    return {
        name_of(setting): {key.rpartition("}")[2]: value for key, value in setting.items()}
        for found in element.iterchildren("{*}" + group)
        for setting in found
    }


def value(found: Settings, name: str, default: str = "") -> str:
    return found.get(name, {}).get("val", default)


def is_on(found: Settings, name: str) -> bool:
    return name in found and value(found, name) not in ("0", "false", "off")


class Styles:
    """A run has the settings of its paragraph's style, then of its own style, then its own."""

    def __init__(self, root: Any) -> None:
        self._styles = {
            next((name for key, name in style.items() if key.endswith("}styleId")), None): style
            for style in (() if root is None else root.iterfind("{*}style"))
        }
        self._inherited = cache(self._inherit)

    def _inherit(self, name: str, group: str) -> Settings:
        lineage: list[Any] = []
        while (style := self._styles.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = next((base for parent in style.iterfind("{*}basedOn") for base in parent.values()), "")
        return {key: setting for style in reversed(lineage) for key, setting in settings(style, group).items()}

    def runs(self, paragraph: Any) -> Iterator[Run]:
        own = settings(paragraph, "pPr")
        style = value(own, "pStyle")
        margins = (self._inherited(style, "pPr") | own).get("ind", {})
        indent = sum(points(margins.get(side, ""), TWIP) for side in ("left", "start", "firstLine"))
        yield indentation(indent - points(margins.get("hanging", ""), TWIP))
        yield from self._within(paragraph, self._inherited(style, "rPr"), ON_LINE)
        yield Run(" ")

    def _within(self, parent: Any, inherited: Settings, level: int) -> Iterator[Run]:
        for element in parent:
            name = name_of(element)
            if name == "r":
                own = settings(element, "rPr")
                look = inherited | self._inherited(value(own, "rStyle"), "rPr") | own
                is_white = value(look, "color").upper() == "FFFFFF" and "highlight" not in look
                yield from whitened(_run(element, look, level), is_white)
            elif name == "d":  # An equation's brackets.
                signs = settings(element, "dPr")
                for at, part in enumerate(element.iterfind("{*}e")):
                    yield Run(value(signs, "sepChr", "|") if at else value(signs, "begChr", "("), level)
                    yield from self._within(part, inherited, level)
                yield Run(value(signs, "endChr", ")"), level)
            elif name not in (*REMOVED, "pPr", "phant"):
                yield Run("/" if name == "den" else "", level)
                yield from self._within(element, inherited, level or _SCRIPTS.get(name, ON_LINE))


def _run(run: Any, look: Settings, level: int) -> Iterator[Run]:
    if any(is_on(look, name) for name in _UNREAD) or run.find("{*}del") is not None:
        return
    level = level or ALIGNMENTS.get(value(look, "vertAlign")) or level_of(points(value(look, "position"), 1 / 2))
    for part in run:
        name = name_of(part)
        if name == "t":  # Word shows every space.
            yield Run(in_font(part.text or "", look.get("rFonts", {}).get("ascii", "")).replace(" ", "\u00a0"), level)
        elif name == "sym":
            symbol = {key.rpartition("}")[2]: text for key, text in part.items()}
            yield Run(in_font(chr(int(symbol.get("char", "fffd"), 16)), symbol.get("font", "")), level)
        elif name in ("footnoteReference", "endnoteReference"):
            yield Run("*", RAISED)
        elif name in _PICTURES and part.find(".//{*}txbxContent") is None:
            yield Run(UNKNOWN)
        else:
            yield Run(_SIGNS.get(name, ""), level)
