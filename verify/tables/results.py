"""What checking a table gives. Stored pickles name these classes, and lack the fields added since."""

from dataclasses import dataclass, field
from typing import NamedTuple

from verify.certified.value import Certified

VERDICTS = ("ok", "mismatch", "filled", "invalid", "undecided", "unchecked")


class Cause(NamedTuple):
    """One thing that would explain a wrong number."""

    kind: str
    text: str


class Written(NamedTuple):
    """Stands for a `Certified` on its way to a report, which needs only its text. A recipe is slow to pickle."""

    text: str
    digits: int

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class End:
    """One end of an interval, or its estimate. `value` is the truth in the table's own unit, such as percent."""

    printed: str | None = None
    value: Certified | None = None
    ok: bool | None = None
    # What should have been printed, where something else was.
    correction: str | None = None
    # For a printed double, (printed - truth) / truth.
    difference: float | None = None
    # The line and the column, from 1, of the cell that holds it.
    cell: tuple[int, int] | None = None


@dataclass(frozen=True)
class RowResult:
    """One printed result, or one row filled in.

    `row` counts the file's rows of data from 1; `line` is the place in the file. `methods` are those found to fit.
    With a `measure`, x of n is compared against x2 of n2. A result in running text has no `table`: its `row` and `line`
    count the sentences, and its `column` is the phrase within its `sentence`.
    """

    row: int
    line: int | None
    verdict: str
    x: str
    n: str
    other: dict[str, str] = field(hash=False)
    family: str | None = None
    level: str | None = None
    per: str | None = None
    method: str | None = None
    methods: tuple[str, ...] = ()
    diagnosis: str | None = None
    causes: tuple[str, ...] = ()
    low: End = End()
    high: End = End()
    assumed: tuple[str, ...] = ()
    table: str | None = None
    column: str | None = None
    label: str | None = None
    estimate: End = End()
    measure: str | None = None
    x2: str | None = None
    n2: str | None = None
    sentence: str | None = None
    p: End | None = None

    @property
    def parts(self) -> dict[str, End]:
        return {"estimate": self.estimate, "lower end": self.low, "upper end": self.high}

    @property
    def numbers(self) -> list[End]:
        return [self.p] if self.p else list(self.parts.values())


class Totals:
    """Running totals over a file's results."""

    def __init__(self) -> None:
        self.counts = dict.fromkeys(VERDICTS, 0)
        # Among the long decimals that pass by a tolerance: how many, and the largest relative difference with its line.
        self.doubles = 0
        self.worst_double: tuple[float, int | None] | None = None

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def status(self) -> int:
        counts = self.counts
        return 1 if counts["mismatch"] or counts["invalid"] else 3 if counts["undecided"] or counts["unchecked"] else 0

    def add(self, result: RowResult) -> None:
        self.counts[result.verdict] += 1
        for end in (result.estimate, result.low, result.high):
            if end.ok and end.difference is not None:
                self.doubles += 1
                if self.worst_double is None or abs(end.difference) > self.worst_double[0]:
                    self.worst_double = abs(end.difference), result.line
