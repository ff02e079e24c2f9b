"""The ends of many rows of a long table, enclosed together. What arrays of balls do not prove is left to Arb."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import nan

import numpy as np

from verify.certified.errors import InputError
from verify.certified.rounding import first_bits_for
from verify.families import Ends
from verify.families.methods.arrays import enclosed
from verify.tables.checking.judging import RightEnds
from verify.tables.matching import side_of
from verify.tables.printed import LONG_DIGITS, Printed
from verify.tables.questions import Question, TableEntry

# Enough to judge nearly every short decimal, since a true end is seldom this near a rounding boundary.
VERDICT_BITS = 36
# For ends whose digits are shown: all the precision that pairs of doubles can give.
VALUE_BITS = first_bits_for(1)


def right_ends(entries: Sequence[TableEntry], *, is_shown: bool, as_text: bool) -> list[RightEnds | None]:
    """The enclosed ends of each entry whose printed ends, if any, are proved right under its first recipe.

    None means only that the arrays did not prove it, and the entry must be judged alone.
    """
    asked: dict[int, tuple[Question, Ends]] = {}
    for at, entry in enumerate(entries):
        question = entry.question
        if question and (entry.verdict == "filled" or (question.has_interval and not entry.verdict)):
            with suppress(InputError):
                asked[at] = question, entry.recipes[0].ends(question)
    found: list[RightEnds | None] = [None] * len(entries)
    if not asked:
        return found
    parts = [
        (printed, truth, question.scale)
        for question, ends in asked.values()
        for printed, truth in zip((question.low, question.high), ends, strict=True)
    ]
    printed, truths, scales = zip(*parts, strict=True)
    needs_values = is_shown or any(not one or one.digits >= LONG_DIGITS for one in printed)
    with np.errstate(all="ignore"):
        balls = enclosed(truths, VALUE_BITS if needs_values else VERDICT_BITS)
        low, high = balls.bounds()
        least, most = np.array(list(map(_rough_window, printed, scales))).T
        # Each edge was rounded once, so a double beyond it is beyond the true edge.
        is_right = (least < low) & (high < most)
        enclosures = (balls * enclosed(scales, VALUE_BITS)).in_arb() if needs_values else [None] * len(parts)
    for place in np.flatnonzero(~is_right).tolist():
        number, truth, scale = parts[place]
        is_right[place] = not number or (truth.exact is not None and not side_of(number, truth, scale))
    both = zip(is_right.reshape(-1, 2).all(axis=1).tolist(), enclosures[::2], enclosures[1::2], strict=True)
    for (at, (_, ends)), (are_right, *own) in zip(asked.items(), both, strict=True):
        found[at] = RightEnds(ends, own, as_text) if are_right else None
    return found


def _rough_window(printed: Printed | None, scale: Fraction) -> tuple[float, float]:
    try:
        return (nan, nan) if printed is None or printed.units is None else printed.rough_window(scale)
    except OverflowError:
        return nan, nan
