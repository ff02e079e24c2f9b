"""What an audit comes to. Stored pickles name these classes, and lack the fields that have defaults."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from proofs import Result
from proofs.statement import Statement
from verify.search.results import ClaimResult
from verify.tables.marking import MarkedTable
from verify.tables.results import RowResult

Verdict = Literal["proved", "certified", "conditional", "tested", "commentary", "undecided", "erratum", "refuted"]

# From the strongest to the weakest, each with what it means.
VERDICTS: dict[Verdict, str] = {
    "proved": "the kernel accepted a proof",
    "certified": "ball arithmetic or exact arithmetic settled it",
    "conditional": "the kernel accepted a proof from a claim that is not proved",
    "tested": "it held in every example tried, which is no proof",
    "commentary": "a remark, an assumption or a step that no computation could settle",
    "undecided": "the evidence failed, or its parts disagree",
    "erratum": "a printed number is not the true value, rounded",
    "refuted": "a certified counterexample breaks it",
}
FAILURES: tuple[Verdict, ...] = ("undecided", "erratum", "refuted")
BEYOND = "beyond"


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(VERDICTS).index)


class Settings(NamedTuple):
    digits: int
    seed: int


@dataclass(frozen=True)
class Source:
    """A paper. A shipped one has a `key`, which starts its ids. `notation` is its definitions, as they were typed."""

    key: str
    title: str
    citation: str = ""
    notation: tuple[tuple[str, str], ...] = ()
    file: str = ""
    sha256: str = field(default="", compare=False)


@dataclass(frozen=True)
class PrintedNumber:
    """A number in a paper beside the truth. A wrong one has a `correction`, and perhaps a likely `cause`."""

    printed: str
    value: str
    correction: str | None = None
    cause: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What one piece of evidence showed. `examples` counts the points that a search tried.

    On request, the `lemmas` of all outcomes together hold those of every theorem. A `claim` that `has_fault` is false
    or undefined somewhere, or may be vacuous. A table's file has `results`, notes on its `reading`, its `tables` as
    they were printed, and a hash.
    """

    verdict: Verdict
    text: str
    theorem: Result | None = None
    number: PrintedNumber | None = None
    examples: int | None = None
    lemmas: tuple[Result, ...] = field(default=(), compare=False)
    claim: ClaimResult | None = None
    rests_on: tuple[str, ...] = ()
    has_fault: bool = False
    results: tuple[RowResult, ...] = ()
    reading: tuple[str, ...] = ()
    tables: tuple[MarkedTable, ...] = field(default=(), repr=False, compare=False)
    sha256: str = ""
    is_out_of_time: bool = False
    brief: str = ""  # the text of an open claim, without the formulas at which its proof stuck


@dataclass(frozen=True)
class Row:
    """The verdict on one claim, under the `conditions` that its paper omits.

    The verdict rests on `evidence`. What stands `beside` it cannot raise the verdict, only undo it. `formula` is the
    claim, the number or the table's file as it was typed, and `given` its conditions. In `formal` the definitions are
    written out, and `read_as` says so in words wherever that differs from what was typed.
    """

    id: str
    paper: str
    section: str
    where: str
    statement: str
    verdict: Verdict
    conditions: tuple[str, ...]
    note: str
    evidence: tuple[Outcome, ...]
    beside: tuple[Outcome, ...]
    formula: str = ""
    given: str = ""
    formal: Statement | None = None
    main: bool = False
    expect: Verdict | None = None
    assumed: bool = False
    read_as: str = ""
    hints: tuple[str, ...] = ()

    @property
    def status(self) -> int:
        """0 if it passes, 1 if it is wrong or not as expected, and 3 if it is left open."""
        if self.expect:
            return 0 if self.verdict == self.expect or (self.expect, self.verdict) == ("undecided", "tested") else 1
        if self.verdict in ("tested", "undecided"):
            return 0 if self.assumed and not self.has_fault else 3
        return 1 if self.verdict in ("erratum", "refuted") else 0

    @property
    def has_fault(self) -> bool:
        return self.evidence[0].has_fault

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The claims, themselves not proved, on which it is conditional."""
        return self.evidence[0].rests_on

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return self.evidence + self.beside

    @property
    def number(self) -> PrintedNumber | None:
        return self.evidence[0].number

    @property
    def theorems(self) -> tuple[Result, ...]:
        return tuple(outcome.theorem for outcome in self.outcomes if outcome.theorem)


@dataclass(frozen=True)
class Audit:
    """`claims` are the papers' own; `beyond` are results that they leave open."""

    claims: tuple[Row, ...]
    beyond: tuple[Row, ...]
    settings: Settings
    sources: tuple[Source, ...] = ()

    @property
    def status(self) -> int:
        """The command's exit status."""
        return min({row.status for row in self.rows} - {0}, default=0)

    def __bool__(self) -> bool:
        # Otherwise `assert audit(...)` would pass for a refuted claim.
        return self.status == 0

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.claims + self.beyond


def count_verdicts(rows: Iterable[Row]) -> dict[Verdict, int]:
    verdicts = [row.verdict for row in rows]
    return {verdict: verdicts.count(verdict) for verdict in VERDICTS}
