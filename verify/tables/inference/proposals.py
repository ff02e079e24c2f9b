"""The sources of one sample that a result might have, each with its prior weight.

Words raise a weight. The more cells that might serve, and the further away they are, the less each weighs, so that a
wide search does not find fits by chance. Rows and columns are searched alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify.tables.inference import priors
from verify.tables.inference.comparisons import comparisons
from verify.tables.inference.priors import GIVEN, HINTED, NAMED, OUTSIDE, SUMMED, UNNAMED, UNUSUAL
from verify.tables.inference.sources import IMPLIED_EXPOSURE, OWN_COUNT, OWN_SIZE, REVERSED_COUNT, Counting, Source
from verify.tables.layout.cells import Figures
from verify.tables.layout.results import Layout, Result
from verify.tables.layout.roles import Roles
from verify.tables.layout.series import Series, Span
from verify.tables.layout.sheet import Row, Slot
from verify.tables.layout.statements import Elsewhere
from verify.tables.layout.words import WORDS, plain_words, read_words, subject_of

# How many cells of each role are searched beside a series and along it, and how many counts may make a total.
BESIDE, ALONG, LONGEST_TOTAL = 10, 3, 8
# How many of the sizes that the rest of the document states are searched.
FROM_ELSEWHERE = 12
# Inputs stand before their result more often than after it, so those after count as so many times further off.
AFTER = 2.5
DAYS = {"day": Fraction(1), "week": Fraction(7), "month": Fraction(1461, 48), "year": Fraction(1461, 4)}

Size = tuple[Slot, ...]
Weighted = dict[Counting, float]


class Neighbour(NamedTuple):
    span: Span
    figures: Figures
    rank: int  # From 1, the nearest first, among those with the same role.

    @property
    def size(self) -> Size:
        return (self.span.slot("size" if self.figures.size else "number"),)

    def weight(self, *roles: str) -> float:
        if self.span.role in roles:
            return (NAMED if self.span.is_plain else HINTED) / self.rank
        # What is called one thing is seldom the other, and an exposure is seldom without its name.
        is_unfit = self.span.is_plain or (self.figures.number and not self.figures.number.is_count)
        return UNNAMED / self.rank / (NAMED if is_unfit else 1)


class Proposer:
    """Proposes sources for the results of one table. `earlier` are the previous table's rows."""

    def __init__(self, layout: Layout, roles: Roles, earlier: Sequence[Row], elsewhere: Elsewhere) -> None:
        self.layout, self.sheet, self.roles, self.earlier = layout, layout.sheet, roles, earlier
        self.count, self.size = roles.named.get("x"), roles.named.get("exposure") or roles.named.get("n")
        own = {self.sheet.caption_size, *(words.size for words in self.sheet.words)}
        self.stated_elsewhere = [(size, share) for size, share in elsewhere.sizes if size not in own][:FROM_ELSEWHERE]
        self._spans: dict[tuple[Series, bool], list[Span]] = {}

    def sources(self, result: Result) -> Iterator[tuple[Source, float]]:
        """Each possible source with its prior weight. Its scale is left at 1, for searching.py to find."""
        if result.figures.number and result.figures.estimate:
            yield from ((Source((counting,)), weight) for counting, weight in self._in_own_cell(result).items())
            return
        series = result.series
        beside = self._in_line(result, series.is_row)
        is_headed = not series.is_row and (series.words.is_interval or series.words.per)
        along = {} if is_headed else self._in_line(result, not series.is_row)
        singles = beside | {counting: weight * UNUSUAL for counting, weight in along.items()} | self._open(result)
        cost = priors.GAINSAID if result.measure else 1
        yield from ((Source((counting,)), weight * cost) for counting, weight in singles.items())
        if result.has_ends and (result.measure or result.numbers[0]):
            yield from comparisons(self.layout, result, beside, self.earlier)

    def _in_own_cell(self, result: Result) -> Weighted:
        first, second = result.figures.number, result.figures.estimate
        assert first and second
        if result.figures.size and not self.size:
            return {Counting((OWN_COUNT,), (OWN_SIZE,)): priors.IN_CELL}
        counts = {OWN_COUNT: 1.0} if first.is_whole else {}
        if second.is_whole and not result.has_ends:
            counts[REVERSED_COUNT] = priors.REVERSED if counts else 1
        return {
            Counting((count,), size): cost * weight
            for count, cost in counts.items()
            for size, weight in (self._sizes_around(result) | _totals(result, count.part)).items()
        }

    def _open(self, result: Result) -> Weighted:
        """Sources in which the estimate supplies a missing number: the count, or else the exposure."""
        found: Weighted = {}
        if result.has_ends and result.numbers[0] and not self.count:
            sizes = self._sizes_around(result).items()
            found |= {Counting((), size): weight for size, weight in sizes if size[0].part != "block"}
        if result.has_ends and result.numbers[0] and not self.size:
            counts = self._counts(self._neighbours(result, result.series.is_row))
            found |= {Counting((count,), (IMPLIED_EXPOSURE,)): weight for count, weight, _ in counts}
        return {counting: priors.OPEN * weight for counting, weight in found.items()}

    def _sizes_around(self, result: Result) -> dict[Size, float]:
        """The possible sizes of a count that stands in the result's own cell, with their weights."""
        if self.size:
            return {(self.size,): GIVEN}
        sizes: dict[Size, float] = {(Slot(part=part),): weight for part, weight in OUTSIDE.items()}
        for one in (*self._neighbours(result, is_row=False), *self._neighbours(result, is_row=True)):
            # A subgroup is most often that of the next row or column.
            weight = one.weight("n", "exposure") / (1 if one.span.role in ("n", "exposure") else one.rank)
            sizes[one.size] = sizes[one.span.slot(),] = weight
        headed = {words.size: at for at, words in enumerate(self.sheet.words) if words.size}
        others = [at for size, at in headed.items() if size != self.sheet.words[result.column].size]
        sizes |= self._sizes_elsewhere(result.column)
        return sizes | {(Slot(column=at, part="heading"),): priors.BORROWED / len(others) for at in others}

    def _sizes_elsewhere(self, column: int) -> dict[Size, float]:
        """For a count in this column, which seldom looks further than its heading."""
        weight = priors.ELSEWHERE * (UNUSUAL if self.sheet.words[column].size else 1)
        return {(Slot(part="elsewhere", value=size),): weight * share for size, share in self.stated_elsewhere}

    def _in_line(self, result: Result, is_row: bool) -> Weighted:
        """A count in another cell of the result's row or, with `is_row`, in another row of its column."""
        if is_row and (self.count or self.size):
            return {}
        found, is_said = _diagnoses(self._spans_for(result.series, is_row), result.series)
        if is_said and not self.count:
            return found
        neighbours, subject = self._neighbours(result, is_row), subject_of(result.series.whole_title)
        for count, count_weight, home in self._counts(neighbours):
            is_bare = subject <= subject_of(home.span.title if home else "")
            # That count has its own percentage.
            cost = UNUSUAL if home and home.figures.estimate and not result.has_ends else 1
            for size, size_weight, span in self._sizes(result, count, home, neighbours):
                gain = priors.PLAINLY if is_bare and min(count_weight, size_weight) >= NAMED else 1
                for factor in factors(span, result.series):
                    found[Counting((count,), size, factor)] = count_weight * size_weight * cost * gain
        return found

    def _counts(self, neighbours: Sequence[Neighbour]) -> Iterator[tuple[Slot, float, Neighbour | None]]:
        if self.count:
            yield self.count, GIVEN, next((one for one in neighbours if one.span.slot() == self.count), None)
            return
        for one in (one for one in neighbours if one.span.role != "exposure"):
            number = one.figures.number
            if number and (one.figures.size or one.figures.estimate):  # As 31/90 or 31 (34.4), it shows what it is.
                weight = NAMED / one.rank / (1 if one.span.is_plain else 2)
                yield one.span.slot("number" if number.is_whole else "estimate"), weight, one
            elif one.span.role or (
                number and number.is_whole and (one.span.words.is_counted or not one.span.words.per)
            ):
                yield one.span.slot(), one.weight("x"), one

    def _sizes(
        self, result: Result, count: Slot, home: Neighbour | None, neighbours: Sequence[Neighbour]
    ) -> Iterator[tuple[Size, float, Span | None]]:
        if self.size:
            yield (self.size,), GIVEN, self.layout.span_of(self.size)
            return
        if home and home.figures.size:
            yield home.size, NAMED, None
            return
        yield from (((count._replace(part=part),), weight, None) for part, weight in OUTSIDE.items())
        if count.column is not None:
            yield (Slot(part="heading"),), HINTED, None
            above = [span for span in self.layout.rows[: max(result.row.index, 0)] if span.role == "n"]
            yield from (((Slot(span.index, count.column),), HINTED, None) for span in above[-1:])
        for one in (one for one in neighbours if one is not home):
            yield one.size, one.weight("n", "exposure"), one.span
            if home and one.span.role != "exposure" and not (one.span.role == "n" and one.span.is_plain):
                yield (count, *one.size), SUMMED / abs(one.span.index - home.span.index), None
        has_size = any(one.span.is_plain and one.span.role != "x" for one in neighbours)
        if count.column is not None and not has_size:
            yield from ((size, weight, None) for size, weight in self._sizes_elsewhere(count.column).items())
        if "family" in {*self.roles.settings, *self.roles.values} and not has_size:
            yield (), NAMED, None

    def _neighbours(self, result: Result, is_row: bool) -> list[Neighbour]:
        """The cells of numbers in the result's row or, with `is_row`, in the other rows of its column."""
        series, own = result.series, result.row.index if is_row else result.column
        most = BESIDE if is_row == series.is_row or series.shape == "share" else ALONG
        found, ranks = [], Counter[tuple[str, bool]]()
        for span in self._nearest_first(series, is_row, own):
            kind = span.role, span.is_plain
            if ranks[kind] == most or span.slot() in series.slots:
                continue
            figures = self.sheet.rows[span.index].figures[result.column] if is_row else result.row.figures[span.index]
            if span.is_plain or figures.size or (figures.number and figures.form != "summary"):
                ranks[kind] += 1
                found.append(Neighbour(span, figures, ranks[kind]))
        return found

    def _nearest_first(self, series: Series, is_row: bool, own: int) -> list[Span]:
        others = (span for span in self._spans_for(series, is_row) if span.index != own)
        return sorted(others, key=lambda span: max(own - span.index, AFTER * (span.index - own)))

    def _spans_for(self, series: Series, is_row: bool) -> list[Span]:
        """To `Placebo 95% CI`, the heading `Placebo events` plainly names the count, and `Events` only suggests one."""
        if (series, is_row) not in self._spans:
            spans, subject = self.layout.rows if is_row else self.layout.columns, subject_of(series.title)
            own = [
                span
                for span in spans
                if span.role and subject & subject_of(span.title)
                if read_words(" ".join(word for word in plain_words(span.title).split() if word not in subject)).role
            ]
            roles = {span.role for span in own}
            self._spans[series, is_row] = [
                one._replace(is_plain=one in own) if one.role in roles else one for one in spans
            ]
        return self._spans[series, is_row]


def _totals(result: Result, part: str) -> dict[Size, float]:
    """As sizes, the sums of neighbouring counts in the row that include the result's own."""
    counted = [
        at
        for at, one in enumerate(result.row.figures)
        if at == result.column or (one.form == "counts" and one.estimate) or one.text == "0"
    ]
    own = counted.index(result.column)
    runs = [
        counted[start:stop]
        for start in range(max(own - LONGEST_TOTAL + 1, 0), own + 1)
        for stop in range(max(own + 1, start + 2), min(start + LONGEST_TOTAL, len(counted)) + 1)
    ]
    return {tuple(Slot(column=at, part=part) for at in run): SUMMED / len(runs) for run in runs}


def _diagnoses(spans: Sequence[Span], series: Series) -> tuple[Weighted, bool]:
    """Sensitivity and the like, from cells headed TP, FP, FN and TN; and whether the series' words name one."""
    cells = {span.words.diagnosis: span.slot() for span in spans if span.words.diagnosis}
    found = {}
    for share, names in WORDS["shares"].items() if cells else ():
        counted, others = (part.split() for part in share.split("/"))
        if cells.keys() >= {*counted, *others}:
            counting = Counting(tuple(cells[one] for one in counted), tuple(cells[one] for one in counted + others))
            if re.search(rf"\b(?:{names})\b", plain_words(series.whole_title)):
                return {counting: NAMED**2}, True
            found[counting] = SUMMED
    return found, False


def factors(size: Span | None, series: Series) -> list[Fraction | int]:
    """The factors that may turn a size into the result's unit, as from thousands, or from days to years."""
    if size is None:
        return [1]
    unit, wanted = size.words.time_unit if size.words.hint == "exposure" else "", series.words.time_unit
    found: list[Fraction | int] = [1] if not unit or wanted in ("", unit) else []
    if unit and unit != (wanted or "year"):
        found.append(DAYS[unit] / DAYS[wanted or "year"])
    if unit == "day" and wanted in ("", "year"):
        found.append(Fraction(1, 365))
    return [factor * size.words.multiple for factor in found]
