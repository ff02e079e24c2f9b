"""A sentence in pieces, so that a page can mark its wrong numbers."""

import re
from collections.abc import Iterator, Sequence

from verify.tables.results import End, RowResult


def marked_sentence(results: Sequence[RowResult]) -> Iterator[tuple[str, str, End | None]]:
    """For the results of one sentence: each piece, the verdict on its phrase, and the wrong number that it is."""
    rest = results[0].sentence or ""
    for result in results:
        before, phrase, rest = rest.partition(result.column or "")
        yield before, "", None
        for end in result.numbers:
            number = re.escape((end.printed or "").strip("<>% ")).replace(r"\.", "[.,]")
            if end.printed and (found := re.search(rf"(?<![0-9./]){number}(?![0-9/]|\.[0-9]|% ?Cr?I| of)%?", phrase)):
                yield phrase[: found.start()], result.verdict, None
                yield found[0], result.verdict, end if end.ok is False else None
                phrase = phrase[found.end() :]
        yield phrase, result.verdict, None
    yield rest, "", None
