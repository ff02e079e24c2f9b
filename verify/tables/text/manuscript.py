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
    methods: list[str]  # The sentences that name a method for intervals.
    has_one_sided: bool


def read_manuscript(sentences: Sequence[str], headings: Iterable[str]) -> Manuscript:
    sizes = Counter(whole(size) for text in (*headings, *sentences) for size in _SIZE.findall(text))
    said = ((text, read_words(text)) for text in sentences if _ABOUT_INTERVALS.search(text))
    return Manuscript(
        [size for size, _ in sizes.most_common() if size],
        [text for text, words in said if (words.methods or words.contrasts) and not words.beyond],
        any(map(_ONE_SIDED.search, sentences)),
    )
