"""A series is a column or a row of results that are printed alike. This module pairs ends that have a cell each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from verify.tables.layout.cells import Figures
from verify.tables.layout.precision import Precision
from verify.tables.layout.roles import INPUTS, Roles
from verify.tables.layout.sheet import Sheet, Slot
from verify.tables.layout.words import Wording, merged, read_words

# How many cells of numbers away from an interval its estimate may stand.
ESTIMATE_REACH = 4


@dataclass(eq=False)
class Series:
    """`shape` is interval, bars, share (a count and its percentage) or number.

    `is_sure` says that it prints results, whether or not a reading is found. `precisions` are those of the estimate
    and of the ends.
    """

    shape: str
    index: int
    is_row: bool
    title: str
    words: Wording
    estimate: Slot | None = None
    low: Slot | None = None
    high: Slot | None = None
    is_sure: bool = False
    partner: "Span | None" = None  # Where the estimates stand, if in cells of their own.
    precisions: tuple[Precision, Precision] = (Precision(), Precision())

    @cached_property
    def slots(self) -> tuple[Slot | None, ...]:
        return self.estimate, self.low, self.high

    @property
    def whole_title(self) -> str:
        return f"{self.title} {self.partner.title}" if self.partner else self.title

    @property
    def has_named_estimates(self) -> bool:
        """False if they are only numbers that stand between the ends."""
        return self.partner is None or bool(
            self.partner.words.is_estimate or self.partner.words.measure or self.partner.words.beyond
        )

    @property
    def is_interval(self) -> bool:
        return self.shape in ("interval", "bars")


class Span(NamedTuple):
    """A whole column or row. `role` is x, n or exposure if its words suggest one; `is_plain` if they say only that."""

    index: int  # type: ignore[assignment]
    is_row: bool
    title: str
    words: Wording
    role: str
    is_plain: bool

    def slot(self, part: str = "number") -> Slot:
        return Slot(self.index, None, part) if self.is_row else Slot(None, self.index, part)

    def figures(self, sheet: Sheet) -> list[Figures]:
        return sheet.rows[self.index].figures if self.is_row else [row.figures[self.index] for row in sheet.rows]


def column_spans(sheet: Sheet, roles: Roles) -> list[Span]:
    """The table's columns, but for those that hold settings and those that an earlier check added."""
    named = {slot.column: (role, True) for role, slot in roles.named.items() if role in INPUTS}
    return [
        Span(at, False, sheet.title(at), words, *(named.get(at) or roles.inputs.get(at, ("", False))))
        for at, words in enumerate(sheet.words)
        if at not in sheet.ignored and at not in roles.settings.values()
    ]


def row_spans(sheet: Sheet) -> list[Span]:
    spans = []
    for row in sheet.rows if sheet.is_whole else ():
        words = read_words(row.label)
        shares = [one.estimate.rough for one in row.figures if one.form == "counts" and one.estimate]
        role = words.role if words.role in INPUTS else "" if words.per and not shares else words.hint
        role = "x" if role == "n" and set(shares) - {100} else role
        spans.append(Span(row.index, True, row.title or f"row {row.line}", words, role, words.role in INPUTS))
    return spans


def of_ends(sheet: Sheet, low: Span | None, high: Span | None, *, is_sure: bool) -> Series:
    ends = [span for span in (low, high) if span]
    title = ", ".join(dict.fromkeys(span.title for span in ends))
    words = merged([span.words for span in ends])
    return Series(
        "interval", ends[0].index, ends[0].is_row, title, words, None, low and low.slot(), high and high.slot(), is_sure
    )


def paired_ends(sheet: Sheet, spans: Sequence[Span]) -> Iterator[Series]:
    """Ends that their words name, and then any neighbours of which the first is the smaller."""
    forms = {span.index: {one.form for one in span.figures(sheet)} for span in spans}
    spans = [span for span in spans if not forms[span.index] & {"interval", "bars"} and not span.is_plain]
    numeric = [span for span in spans if "number" in forms[span.index]]
    named = [span for span in spans if span in numeric or (span.words.is_interval and not _is_text(forms[span.index]))]
    lows, highs = ([span for span in named if span.words.end == end] for end in ("low", "high"))
    used: set[int] = set()
    for low in lows:
        partners = [span for span in highs if span.index not in used and _share_level(low.words, span.words)]
        high = min(partners, key=lambda span: (span.index < low.index, abs(span.index - low.index)), default=None)
        if high and (low.words.is_interval or high.words.is_interval):
            used |= {low.index, high.index}
            yield of_ends(sheet, low, high, is_sure=True)
        elif high and _are_ordered(sheet, low, high):
            used |= {low.index, high.index}
            yield of_ends(
                sheet, low, high, is_sure=_has_decimals(sheet, high) and not (low.words.summary or low.is_row)
            )
    for low, high in reversed(list(pairwise(numeric))):
        if used & {low.index, high.index} or low.words.end == "high" or high.words.end == "low":
            continue
        if low.words.is_interval and _may_close(sheet, high):
            used |= {low.index, high.index}
            yield of_ends(sheet, low, high, is_sure=True)
        elif _are_ordered(sheet, low, high) and _has_decimals(sheet, high):
            yield of_ends(sheet, low, high, is_sure=_are_bracketed(sheet, low, high))
    for span in lows + highs:
        if span.index not in used and span.words.is_interval:
            yield of_ends(sheet, *((span, None) if span in lows else (None, span)), is_sure=True)


def _is_text(forms: set[str]) -> bool:
    return bool(forms & {"words", "counts", "summary"})


def _share_level(low: Wording, high: Wording) -> bool:
    return not (low.level and high.level) or low.level == high.level


def _may_close(sheet: Sheet, span: Span) -> bool:
    """Whether its words allow it to be the upper ends that go with the lower ends before it."""
    is_bare = not (sheet.rows[span.index].label if span.is_row else sheet.headings[span.index])
    return span.words.is_interval or is_bare or bool(get_close_matches(span.title.lower(), ["upper"], cutoff=0.75))


def _has_decimals(sheet: Sheet, span: Span) -> bool:
    return any(one.form == "number" and one.number and not one.number.is_count for one in span.figures(sheet))


def _are_ordered(sheet: Sheet, low: Span, high: Span) -> bool:
    cells = zip(low.figures(sheet), high.figures(sheet), strict=True)
    gaps = [second.number.rough - first.number.rough for first, second in cells if first.number and second.number]
    return 5 * sum(gap > 0 for gap in gaps) >= 4 * sum(gap != 0 for gap in gaps) > 0


def _are_bracketed(sheet: Sheet, low: Span, high: Span) -> bool:
    """As where a spreadsheet gives each bracket and end a cell of its own."""
    return not low.is_row and any(
        {"(", "["} & {figures.text[:1] for figures in row.figures[max(low.index - 1, 0) : low.index + 1]}
        and {")", "]"} & {figures.text[-1:] for figures in row.figures[high.index : high.index + 2]}
        and row.figures[low.index].text[-1:] not in ")]"
        for row in sheet.rows
    )


def with_partner(sheet: Sheet, series: Series, spans: Sequence[Span]) -> Series:
    """The series, with the nearest column or row of bare numbers that mostly lie between its ends as its estimates."""
    own = [(slot.row if series.is_row else slot.column) for slot in (series.low, series.high) if slot]
    places = [series.index if place is None else place for place in own]
    first, last = min(places), max(places)
    near = [span for span in spans if first - 4 * ESTIMATE_REACH <= span.index <= last + 2 and span.index not in places]
    near = [span for span in near if any(one.form == "number" for one in span.figures(sheet))]
    before = [span for span in reversed(near) if span.index < first][:ESTIMATE_REACH]
    after = [span for span in near if span.index > last][:1]
    for span in (*(span for span in near if first < span.index < last), *before, *after):
        if not (span.is_plain or (span.words.end and span.words.is_interval)) and _lies_between(sheet, series, span):
            said = replace(span.words, end="", role="", is_interval=False, size=0)
            title = series.title if series.is_row or sheet.headings[series.index] else span.title
            return replace(series, estimate=span.slot(), partner=span, words=merged([series.words, said]), title=title)
    return series


def _lies_between(sheet: Sheet, series: Series, span: Span) -> bool:
    if not (series.low and series.high):
        return False
    if series.is_row:
        places = [(sheet.rows[series.index], at) for at in range(len(sheet.headings))]
    else:
        places = [(row, series.index) for row in sheet.rows]
    found = [[sheet.printed(slot, *place) for slot in (series.low, span.slot(), series.high)] for place in places]
    triples = [(low, middle, high) for low, middle, high in found if low and middle and high]
    if not span.words.is_estimate and any(high.places for *_, high in triples) > any(one[1].places for one in triples):
        return False  # They are counts.
    inside = [low.rough <= middle.rough <= high.rough for low, middle, high in triples]
    return 5 * sum(inside) >= 3 * len(inside) > 0
