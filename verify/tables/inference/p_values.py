"""A column of p-values beside the counts of two groups, and whether the usual tests explain it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.certified.errors import InputError, Undecided
from verify.families import Binomial
from verify.tables.inference.priors import RESULTS_TO_SHOW, SURE
from verify.tables.layout.sheet import Row, Sheet
from verify.tables.matching import fits, tests_giving
from verify.tables.questions import CountsTestEntry, TableEntry

_HEADING = re.compile(r"\bp(?:\W?val\w*|\W*(?:\^\S*)?$)", re.I)
_NAMED = re.compile(r"fisher|chi\W?(?:squ|2)|χ\W{0,2}[2²]", re.I)
_PLAIN = re.compile(r"[<>]? ?[0-9.,]+\**")


def tests_in(sheet: Sheet, entries: Sequence[Sequence[TableEntry]]) -> dict[int, CountsTestEntry]:
    """Each row's p-value, by the row's number. Empty unless the table names its test or the tests explain the column.

    Authors choose between chi-square and Fisher's test row by row, so a p-value that any of them gives is right.
    """
    columns = [at for at, name in enumerate(sheet.names) if _HEADING.search(sheet.title(at)) or _HEADING.search(name)]
    found = list(_candidates(sheet, columns[0], entries)) if len(columns) == 1 else []
    fitting = [one for one in found if _fits(one)]
    telling = sum(not one.p.relation and one.p.rough < 1 for one in fitting)
    sure = [one for one in found if not one.doubt or one in fitting]
    if telling >= RESULTS_TO_SHOW and len(fitting) >= SURE * len(sure):
        return {one.place.row: one for one in found}
    if any(map(_NAMED.search, [*sheet.headings, *sheet.notes])):
        doubt = "the usual tests of these counts explain too little of its column"
        return {one.place.row: one._replace(doubt=one.doubt or doubt) for one in found}
    return {}


def _candidates(sheet: Sheet, column: int, entries: Sequence[Sequence[TableEntry]]) -> Iterator[CountsTestEntry]:
    arms = list(map(_arms, entries))
    has_p = [not row.figures[column].is_nothing for row in sheet.rows]
    for at, (row, found) in enumerate(zip(sheet.rows, arms, strict=True)):
        figures = row.figures[column]
        if len(found) == 2 and figures.form == "number" and figures.number and 0 <= figures.number.rough <= 1:
            is_shared = any(arms[near] and not has_p[near] for near in (at - 1, at + 1) if 0 <= near < len(arms))
            first, second = (one.question.samples[0] for one in found if one.question)
            assert isinstance(first, Binomial) and isinstance(second, Binomial)
            place = found[0].place._replace(column=sheet.title(column), cells=((row.line, column + 1), None, None))
            yield CountsTestEntry(place, first, second, figures.number, _doubt(row, column, found, is_shared))


def _arms(entries: Sequence[TableEntry]) -> list[TableEntry]:
    return [
        one
        for one in entries
        if one.question and not one.question.measure and isinstance(one.question.samples[0], Binomial)
    ]


def _doubt(row: Row, column: int, arms: Sequence[TableEntry], is_shared: bool) -> str:
    if is_shared:
        return "it may be of one test on several rows"
    if not _PLAIN.fullmatch(row.figures[column].text):
        return "its note may name another test"
    with suppress(InputError, Undecided):
        if all(one.question and not one.verdict and fits(one.question, one.recipes[0]) for one in arms):
            return ""
    return "the counts beside it are in doubt"


def _fits(entry: CountsTestEntry) -> bool:
    with suppress(Undecided):
        return any(is_right for *_, is_right in tests_giving(entry))
    return False
