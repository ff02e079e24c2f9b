"""What a page's styles do to its text: hide it, strike it out, raise it, indent it or set it in a symbol font."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2  # type: ignore[import-untyped]
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list  # type: ignore[import-untyped]

from verify.tables.formats.runs import LOWERED, RAISED, level_of, points

Declarations = tuple[tuple[str, str], ...]

# By property, the values that leave nothing to read.
_BLANKING = {
    "visibility": "hidden|collapse",
    "opacity": r"0(\.0*)?",
    "font-size": r"0[a-z%]*",
    "color": "transparent",
    "clip": r"rect\([01, px]*\)",
    "mso-hide": "all",
    "text-decoration": ".*line-through.*",
    "text-decoration-line": ".*line-through.*",
}
_INDENTS = ("padding-left", "margin-left", "text-indent")
_GROUNDS = ("background", "background-color")
_WHITE = re.compile(r"white|#fff(fff)?|rgb\(255, ?255, ?255\)")
_PROPERTIES = {
    *_BLANKING,
    *_INDENTS,
    "display",
    "vertical-align",
    "position",
    "top",
    "bottom",
    "font-family",
    *_GROUNDS,
}
_ALIGNMENTS = {"super": RAISED, "sub": LOWERED}


class Look(NamedTuple):
    is_removed: bool = False  # It takes up no place.
    is_blank: bool = False  # It keeps its place.
    level: int = 0
    indent: float = 0  # In points.
    font: str = ""
    is_white: bool = False


_PLAIN = Look()


class Styles:
    """The page's own style sheets, as on a wide screen. No other sheet is fetched."""

    def __init__(self, root: Any) -> None:
        matcher = Matcher()
        for sheet in root.iter("style"):
            rules = tinycss2.parse_stylesheet(sheet.text or "") if _is_for_screen(sheet.get("media", "")) else ()
            for selector, declarations in _selectors(rules):
                matcher.add_selector(selector, declarations)
        self._declared: dict[Any, Declarations] = {
            element.etree_element: tuple(pair for match in matcher.match(element) for pair in match[-1])
            for element in (ElementWrapper.from_html_root(root).iter_subtree() if matcher.order else ())
        }

    def look(self, element: Any) -> Look:
        declared, inline = self._declared.get(element, ()), element.get("style")
        if element.get("hidden") is not None:
            declared = (("display", "none"), *declared)
        return _look(declared, inline or "") if declared or inline else _PLAIN


def _is_for_screen(media: str) -> bool:
    return any(not re.search("print|max-|speech|prefers-", query) for query in media.lower().split(","))


def _selectors(rules: Iterable[Any]) -> Iterator[tuple[Any, Declarations]]:
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if _is_for_screen(tinycss2.serialize(rule.prelude)):
                yield from _selectors(tinycss2.parse_rule_list(rule.content or ()))
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            try:
                selectors = compile_selector_list(rule.prelude)
            except SelectorError:  # A browser also passes over a rule that it does not know.
                continue
            yield from ((selector, declarations) for selector in selectors if not selector.pseudo_element)


def _declarations(source: Any) -> Declarations:
    return tuple(
        (part.lower_name + ("!" if part.important else ""), tinycss2.serialize(part.value).strip().lower())
        for part in tinycss2.parse_blocks_contents(source)
        if part.type == "declaration" and part.lower_name in _PROPERTIES
    )


@lru_cache(maxsize=1024)
def _look(declared: Declarations, inline: str) -> Look:
    important_last = sorted(declared + _declarations(inline), key=lambda pair: pair[0].endswith("!"))
    style = {name.rstrip("!"): value for name, value in important_last}

    def length(name: str) -> float:
        return points(style.get(name, ""))

    shift = length("bottom") - length("top") if style.get("position") == "relative" else 0
    return Look(
        is_removed=style.get("display") == "none",
        is_blank=any(re.fullmatch(values, style[name]) for name, values in _BLANKING.items() if name in style),
        level=_ALIGNMENTS.get(style.get("vertical-align", "")) or level_of(length("vertical-align") + shift),
        indent=sum(map(length, _INDENTS)),
        font=style.get("font-family", "").partition(",")[0],
        is_white=bool(_WHITE.fullmatch(style.get("color", ""))) and style.keys().isdisjoint(_GROUNDS),
    )
