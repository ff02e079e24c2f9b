"""Parsing XML and HTML safely."""

from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any

from lxml import etree

from verify.certified.errors import InputError

_SAFELY = {"no_network": True, "remove_comments": True, "remove_pis": True}


def parsed(content: bytes, *, is_xml: bool) -> Any:
    """libxml2 refuses nesting deeper than 256, and here expands and loads no entity."""
    safely = {"encoding": "utf-8", **_SAFELY}
    parser = etree.XMLParser(resolve_entities=False, recover=True, **safely) if is_xml else etree.HTMLParser(**safely)
    root = etree.fromstring(content, parser)
    for error in parser.error_log:
        # Past a fatal error, other than an entity that only the unread DTD defines, part of the file may be lost.
        if error.level_name == "FATAL" and "ENTITY" not in error.type_name:
            raise InputError(f"line {error.line} cannot be read: {error.message.partition(',')[0].strip()}")
    return root


def each_parsed(file: IO[bytes], name: str) -> Iterator[Any]:
    """The elements of this name in XML of any length. Each is dropped when the next is asked for."""
    for _, element in etree.iterparse(file, tag="{*}" + name, resolve_entities=False, **_SAFELY):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def name_of(element: Any) -> str:
    """The tag without its namespace or prefix. An entity has none."""
    return _local_name(element.tag)


@lru_cache(maxsize=1024)
def _local_name(tag: object) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""
