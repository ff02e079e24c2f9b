"""The decimal mark of running text."""

import re
from collections.abc import Iterable

# Only a percentage or a number below 1 shows its mark: 1,234 may be a count, and 2.1 a section.
_TELLING = re.compile(r"(?<![0-9.,])(?:0([.,])[0-9]+|[0-9]{1,3}([.,])[0-9]{1,2} ?%)(?![.,]?[0-9])")
# The comma of F(2,28) parts two numbers.
_WITH_COMMA = re.compile(
    r"(?<![0-9])(?<![0-9][.,])(?<!F[(\[])(?<!F [(\[])"
    r"(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?|[0-9]+,[0-9]+)(?![.,]?[0-9])"
)
_EXCHANGED = str.maketrans(".,", ",.")


def decimal_mark_of(sentences: Iterable[str]) -> str:
    marks = [first or second for sentence in sentences for first, second in _TELLING.findall(sentence)]
    return max(".,", key=marks.count)


def with_points(sentence: str, mark: str) -> str:
    """As it would be written with decimal points. Every character keeps its place."""
    return _WITH_COMMA.sub(lambda number: number[0].translate(_EXCHANGED), sentence) if mark == "," else sentence
