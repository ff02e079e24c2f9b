"""The sources of two samples that an interval might have, each with its prior weight."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, permutations

from verify.tables.inference.priors import GAINSAID, HINTED, NAMED, UNNAMED, UNSAID
from verify.tables.inference.rough import Sample, may_give, rough_estimate
from verify.tables.inference.sources import REACH, Counting, Source
from verify.tables.layout.results import Layout, Result
from verify.tables.layout.sheet import Row, Slot

MEASURES = ("ratio", "odds-ratio", "difference", "efficacy")
# How many samples are compared with each other, and how many rows or columns are tried as the reference.
COMPARED, REFERENCES = 24, 3

Pair = tuple[tuple[Counting, ...], float]


def comparisons(
    layout: Layout, result: Result, singles: Mapping[Counting, float], earlier: Sequence[Row]
) -> Iterator[tuple[Source, float]]:
    """The comparisons whose value in doubles is near the result. `earlier` are the previous table's rows."""

    @cache
    def sample(counting: Counting) -> tuple[Sample, ...]:
        return Source((counting,)).samples(layout.sheet, result) or ()

    likely: dict[Counting, float] = {}
    for counting in sorted(singles, key=lambda counting: -singles[counting]):
        if len(likely) < COMPARED and counting.size and sample(counting):
            likely.setdefault(counting._replace(factor=1), singles[counting])  # The unit of time cancels.
    above = [*earlier, *layout.sheet.rows[: max(result.row.index, 0)]][-REACH:]
    pairs = chain(_side_by_side(likely), _against_references(layout, result, likely), _two_by_two(result, above))
    for pair, weight in pairs:
        samples = sample(pair[0]) + sample(pair[1])
        for measure in MEASURES if samples[1:] else ():
            truth, is_ratio = rough_estimate(measure, samples), "ratio" in measure
            if any(may_give(truth * scale, result.numbers, is_ratio=is_ratio) for scale in (1, 1 if is_ratio else 100)):
                cost = 1 if measure == result.measure else GAINSAID if result.measure else UNSAID
                yield Source(pair, measure), weight * cost


def _side_by_side(likely: Mapping[Counting, float]) -> Iterator[Pair]:
    """Pairs of samples in one row: both named by their headings, or sharing a size, or laid out alike."""
    for (first, one), (second, other) in permutations(likely.items(), 2):
        overlaps = {*first.events} & {*second.events, *second.size} or {*second.events} & {*first.size}
        is_alike = min(one, other) >= HINTED or first.size == second.size or _offsets(first) == _offsets(second)
        if is_alike and not overlaps:
            yield (first, second), (one * other) ** 0.5 / 2


def _offsets(counting: Counting) -> list[tuple[str, int, int]]:
    row, column, *_ = counting.events[0]
    return [(slot.part, (slot.row or 0) - (row or 0), (slot.column or 0) - (column or 0)) for slot in counting.size]


def _against_references(layout: Layout, result: Result, likely: Mapping[Counting, float]) -> Iterator[Pair]:
    """Each sample against its counterpart in a reference row or column, which is one that prints no interval."""
    if result.series.is_row:
        axis, cells = "column", {span.index: result.row.figures[span.index] for span in layout.columns[1:]}
        ranked = [(False, abs(at - result.column), at) for at in cells if at != result.column and not cells[at].low]
    else:
        axis, own, ranked = "row", result.row.index, []
        for row in layout.sheet.rows[max(own - REACH, 0) : own + REACH] if likely and own >= 0 else ():
            _, low, high = layout.in_series(result.series, row, result.column).numbers
            has_counts = any(one.number for at, one in enumerate(row.figures) if at and at != result.column)
            if has_counts and not (low and high and low.rough != high.rough):
                ranked.append((row.block != result.row.block, abs(row.index - own), row.index))
    for rank, (*_, place) in enumerate(sorted(ranked)[:REFERENCES], start=1):
        for counting, weight in likely.items():
            yield from ((pair, weight / 2 / rank) for pair in permutations((counting, counting.pinned(axis, place))))


def _two_by_two(result: Result, above: Sequence[Row]) -> Iterator[Pair]:
    """For a measure in a row with no counts: two of the last rows of counts above it."""
    if not result.measure or any(one.number for one in result.row.figures):
        return
    rows = [[int(one.number.rough) for one in row.figures if one.number and one.number.is_whole] for row in above]
    for first, second in permutations([counts[:REFERENCES] for counts in rows if counts[1:]][-REFERENCES:], 2):
        for x, other in permutations(range(min(len(first), len(second))), 2):
            for is_rest in (False, True):
                pair = (_counting(row[x], row[other] + is_rest * row[x]) for row in (first, second))
                yield tuple(pair), UNNAMED / NAMED


def _counting(x: int, n: int) -> Counting:
    return Counting((Slot(part="above", value=x),), (Slot(part="above", value=n),))
