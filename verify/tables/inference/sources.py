"""A source is the counts and sizes that a result may be computed from, and the unit in which it is printed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from verify.tables.inference.likelihood import unit_of
from verify.tables.inference.rough import Sample
from verify.tables.layout.results import Result
from verify.tables.layout.sheet import Sheet, Slot
from verify.tables.printed import Printed

OWN_COUNT, OWN_SIZE = Slot(), Slot(part="size")
# The second number of a cell such as 55 (33), if the percentage comes first.
REVERSED_COUNT = Slot(part="estimate")
# The exposure that the count and its rate imply.
IMPLIED_EXPOSURE = Slot(part="implied")
# Beyond so many rows, a count is about something else.
REACH = 20


class Counting(NamedTuple):
    """The slots that add up to a count and to its size. With no count, it is the one that the estimate implies."""

    events: tuple[Slot, ...]
    size: tuple[Slot, ...]
    factor: Fraction | int = 1  # Turns the size into the unit of the result, as from days to years.

    def pinned(self, axis: str, place: int) -> "Counting":
        """The same, in this row or column rather than the result's own."""
        moved: dict[str, Any] = {axis: place}
        events, size = (
            tuple(slot._replace(**moved) if getattr(slot, axis) is None else slot for slot in slots)
            for slots in (self.events, self.size)
        )
        return Counting(events, size, self.factor)


class Source(NamedTuple):
    """One sample, or two with the `measure` that compares them.

    `scale` is what the truth is multiplied by in print, unless a % sign says that it is 100.
    """

    countings: tuple[Counting, ...]
    measure: str = ""
    scale: Fraction | int = 1

    @property
    def slots(self) -> list[Slot]:
        return [slot for counting in self.countings for slot in counting.events + counting.size]

    @property
    def pattern(self) -> tuple[object, ...]:
        """The source's layout without its row numbers, so that blocks with their own reference rows count as alike."""
        return self.measure, *((slot.row is None, *slot[1:]) for slot in self.slots)

    @property
    def is_reversed(self) -> bool:
        return self.countings[0].events == (REVERSED_COUNT,)

    @property
    def implies_exposure(self) -> bool:
        return self.countings[0].size == (IMPLIED_EXPOSURE,)

    @property
    def is_open(self) -> bool:
        """Whether its count or its exposure is not printed, and must be recovered from the estimate."""
        return not self.countings[0].events or self.implies_exposure

    @property
    def is_beside(self) -> bool:
        """Whether all its numbers stand in the result's own row, so that hardly anything else can be meant."""
        return not self.is_open and all(
            one.row is None and (one.is_in_cell or one.part == "option") for one in self.slots
        )

    def leaves_block(self, sheet: Sheet, result: Result) -> bool:
        """Whether it compares the result's row with one of another block."""
        rows = (slot.row for slot in (self.slots if self.measure and not result.series.is_row else ()))
        return any(row is not None and sheet.rows[row].block != result.row.block for row in rows)

    def suits(self, sheet: Sheet, result: Result) -> bool:
        """Whether a source that was found for another result can be this one's."""
        (events, size, _), figures = self.countings[0], result.figures
        if not result.has_ends and (self.measure or self.is_open):
            return False
        if figures.size and figures.estimate and events in ((OWN_COUNT,), (REVERSED_COUNT,)):
            return size[0] == OWN_SIZE or size[0].part == "option"
        if self.is_reversed and not (
            figures.estimate and figures.estimate.is_whole and figures.number and figures.number.rough <= self.scale
        ):
            return False
        if len(size) == 1 and size[0].part == "number":
            row, column = sheet.place(size[0], result.row, result.column)
            if row is result.row and column == result.column:
                return False
        return all(slot.row is None or abs(slot.row - result.row.index) <= REACH for slot in events)

    def numbers(self, result: Result) -> Sequence[Printed | None]:
        """The estimate and the ends, as this source reads them."""
        return (result.figures.number, None, None) if self.is_reversed else result.numbers

    def scales(self, numbers: Sequence[Printed | None]) -> tuple[Fraction | int, Fraction | int]:
        """The scale of the estimate, and that of the ends."""
        estimate, low, high = numbers
        scale = 100 if (low and low.percent) or (high and high.percent) else self.scale
        return 100 if estimate and estimate.percent else scale, scale

    def samples(self, sheet: Sheet, result: Result) -> tuple[Sample, ...] | None:
        """Each count and size, in doubles. None if the table lacks one of them for this result."""
        samples = []
        for events, size, factor in self.countings:
            x, n = _total(sheet, result, events), _total(sheet, result, size) if size else 1
            if x is None or n is None:
                return None
            if self.is_open:
                estimate = result.numbers[0]
                share = estimate.rough / self.scales(result.numbers)[0] if estimate else -1
                if not (0 < share < 1e100 if events else 0 <= share <= 1 and n < 1e19):
                    return None
                x, n = (x, x / share) if events else (round(share * n), n)
            if not (0 <= x < 1e19 and x % 1 == 0 and 1e-100 < n < 1e100) or (size[1:] and n % 1):
                return None
            samples.append((x, n if factor == 1 else n * float(factor)))
        return tuple(samples)

    def blur(self, sheet: Sheet, result: Result) -> float:
        """The relative error of a truth that rests on a rounded estimate or exposure."""
        if self.is_open and (estimate := result.numbers[0]):
            return unit_of(estimate) / 2 / max(estimate.rough, unit_of(estimate))
        blur = 0.0
        for _, size, factor in self.countings:
            printed = sheet.printed(size[0], result.row, result.column) if size and size[0].is_in_cell else None
            if printed and printed.rough > 0 and (printed.places > 0 or factor != 1 or self.scale > 100):
                blur += printed.rough_unit / 2 / printed.rough
        return blur


def _total(sheet: Sheet, result: Result, slots: Sequence[Slot]) -> float | None:
    total = 0.0
    for slot in slots:
        part = sheet.rough(slot, result.row, result.column)
        if part is None and not (slots[1:] and sheet.is_dash(slot, result.row, result.column)):
            return None
        total += part or 0
    return total
