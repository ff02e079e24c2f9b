"""What a document states once for all its results: its sizes, its methods, and whether its tests are one-sided."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.tables.layout.words import read_words
from verify.tables.text.phrases import whole

_SIZE = re.compile(
    r"(?:\b[nN] ?= ?|\b[Oo]f (?:the )?|[0-9]/"
    r"|\b(?=[0-9,]{1,12} (?:[a-z-]{1,30} )?(?:[a-z]{3,30}s|[a-z]{0,9}men|children)\b))"
    r"(?<![0-9][.,])([0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12})(?![0-9%]|[.,][0-9])"
)
_ABOUT_INTERVALS = re.compile(r"\bCIs?\b|(?i:confidence|credible) (?i:interval|limit)")
_ONE_SIDED = re.compile(r"(?i)\b(?:one|1|single)[ -]?(?:sided|tailed)|\bdirectional\b")


class Manuscript(NamedTuple):
    sizes: list[int]  # The most often stated first.
    methods: list[str]  # As `notes_of` gives them.
    has_one_sided: bool


def notes_of(sentence: str) -> list[str]:
    """Its methods and any adjustment, as a table's footnotes. A number in it could be taken for a level."""
    words = read_words(sentence)
    names = words.contrasts if words.measure else words.methods
    subject = f", for the {words.measure}" if words.measure else ""
    return [f"CI: {name}{subject}" for name in (*names, words.beyond) if name]


def read_manuscript(sentences: Sequence[str], headings: Iterable[str]) -> Manuscript:
    sizes = Counter(whole(size) for text in (*headings, *sentences) for size in _SIZE.findall(text))
    said = (text for text in sentences if _ABOUT_INTERVALS.search(text) and not read_words(text).beyond)
    return Manuscript(
        [size for size, _ in sizes.most_common() if size],
        list(dict.fromkeys(note for text in said for note in notes_of(text))),
        any(map(_ONE_SIDED.search, sentences)),
    )
