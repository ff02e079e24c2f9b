"""The tables of an HTML page or a JATS article."""

import html
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from verify.certified.errors import InputError
from verify.tables.formats import aligned
from verify.tables.formats.grid import MAX_ROWS, Grid, MergedCell, spread

FORMAT = "HTML or JATS"

_UNSEEN = frozenset(["script", "style", "template", "head", "annotation", "tex-math"])
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "title"])
_PARAGRAPHS = _HEADINGS | {"p", "li", "caption", "figcaption", "label", "fn"}
_BREAKS = _PARAGRAPHS | {"br", "break", "div", "td", "th"}


def parsed(content: bytes, *, is_xml: bool) -> Any:
    """libxml2 refuses nesting deeper than 256, and here expands and loads no entity."""
    safely = {"encoding": "utf-8", "no_network": True, "remove_comments": True, "remove_pis": True}
    parser = etree.XMLParser(resolve_entities=False, recover=True, **safely) if is_xml else etree.HTMLParser(**safely)
    root = etree.fromstring(content, parser)
    for error in parser.error_log:
        # Past a fatal error, other than an entity that only the unread DTD defines, part of the file may be lost.
        if error.level_name == "FATAL" and "ENTITY" not in error.type_name:
            raise InputError(f"line {error.line} cannot be read: {error.message.partition(',')[0].strip()}")
    return root


def name_of(element: Any) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def blocks(text: str) -> Iterator[Grid | str]:
    is_jats = re.search(r"<table-wrap[ >]", text) and not re.search(r"(?i)<html[ >]", text)
    root = parsed(text.strip().encode(errors="replace"), is_xml=bool(is_jats)) if text.strip() else None
    if root is not None:
        yield from _blocks(root)


def _blocks(element: Any) -> Iterator[Grid | str]:
    name = name_of(element)
    holds_table = element.find(".//{*}table") is not None
    if name == "table-wrap":
        above, below = (
            tuple(_text(part) for parent in element if name_of(parent) in names for part in _paragraphs(parent))
            for names in (("label", "caption"), ("table-wrap-foot",))
        )
        for table in element.iterfind(".//{*}table"):
            yield Grid(_grid(table).records, above=above or ("",), below=below)
        yield "# "  # The article's own text is no footnote.
    elif name == "table" and not holds_table:
        yield _grid(element)
    elif name == "pre":
        yield from aligned.blocks("".join(element.itertext()))
    elif name in _PARAGRAPHS and not holds_table:
        yield "# " * (name in _HEADINGS) + _text(element)
    elif name not in _UNSEEN:
        if name == "table":  # Most that hold another are only the page's layout, and then state nothing.
            yield _grid(element)
        for child in element:
            yield from _blocks(child)


def _paragraphs(element: Any) -> list[Any]:
    return element.findall(".//{*}fn") or element.findall("{*}*") or [element]


def _grid(table: Any) -> Grid:
    parts = sorted(table, key=lambda part: name_of(part) == "tfoot")
    rows = [row for part in parts for row in (part, *part) if name_of(row) in ("tr", "row")]
    rows = rows or [row for part in table.iterfind("{*}tgroup/{*}*") for row in part]
    merged = (
        [
            MergedCell(_text(cell), _span(cell, "colspan"), _span(cell, "rowspan"))
            for cell in row
            if name_of(cell) in ("td", "th", "entry")
        ]
        for row in rows
    )
    captions = tuple(_text(part) for part in parts if name_of(part) == "caption")
    return Grid(spread(enumerate(merged, start=1)), above=captions)


def _span(cell: Any, attribute: str) -> int:
    found = re.match(r"\s*([0-9]{1,9})", cell.get(attribute, ""))
    return min(max(int(found[1]), 1), MAX_ROWS) if found else 1


def _text(element: Any) -> str:
    return " ".join("".join(_pieces(element)).split())


def _pieces(element: Any) -> Iterator[str]:
    name = name_of(element)
    if not name:
        yield html.unescape(element.text or "")
    elif name not in _UNSEEN and name != "table" and not re.search(r"display: *none", element.get("style", "")):
        is_raised = name == "sup" or (element.get("ref-type") == "table-fn" and not len(element))
        yield ("^" if is_raised else " " if name in _BREAKS else "") + (element.text or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield " " * (is_raised or name in _BREAKS)
