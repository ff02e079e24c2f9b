"""What a formula comes to at one point."""

import math
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from fractions import Fraction

Point = dict[str, Fraction]
RELATIONS = {"eq": (0,), "lt": (-1,), "le": (-1, 0)}  # the signs that left - right may have

# Balls can never show that two numbers are equal, so the sides of an identity are compared this far.
AGREEMENT_DIGITS = 77
AGREEMENT_BITS = math.ceil(AGREEMENT_DIGITS * math.log2(10))


class Truth(IntEnum):
    """Ordered so that `and` is the least of its parts, and `or` the greatest."""

    FALSE = 0
    UNKNOWN = 1
    AGREES = 2
    TRUE = 3

    def negated(self) -> "Truth":
        return Truth(Truth.TRUE - self) if self in (Truth.FALSE, Truth.TRUE) else Truth.UNKNOWN


class Status(Enum):
    HOLDS = auto()  # proved at this point
    AGREES = auto()  # the sides of an identity match as far as they were computed: no violation, and no proof
    VIOLATED = auto()  # proved false at this point
    UNDEFINED = auto()  # proved to have no value at this point
    TIED = auto()  # undecided, since the sides never came apart
    UNDECIDED = auto()
    OUT_OF_REACH = auto()  # not an example at all: a sum there is too long to add


@dataclass(frozen=True)
class Ruling:
    """`margin` is log10 of the relative gap by which an inequality held; `detail` says what went wrong.

    `missing` is the condition for want of which a statement is undefined.
    """

    status: Status
    margin: float | None = None
    detail: str = ""
    missing: str = ""
