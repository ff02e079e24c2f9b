"""The places to which a number is held when it has dropped its zeros."""

import re
from collections.abc import Sequence
from numbers import Integral, Real
from statistics import median_low
from typing import NamedTuple

from verify.tables.printed import Printed

# A number that stands for a double is held to this many places.
PLACES_OF_A_DOUBLE = 12


class Precision(NamedTuple):
    """The places and digits that a column usually prints, to which a number that has dropped its zeros is held."""

    places: int = 0
    digits: int = 0
    # One missing value turns a data frame's whole numbers into floats, whose .0 was never printed.
    is_whole: bool = False

    @classmethod
    def of(cls, numbers: Sequence[tuple[Printed, object]]) -> "Precision":
        """From a column's numbers, each with its cell."""
        if numbers and all(
            printed.is_count and isinstance(cell, Real) and not isinstance(cell, Integral) for printed, cell in numbers
        ):
            is_whole = any(printed.rough > 1 for printed, _ in numbers)
            return cls(is_whole=True) if is_whole else cls(PLACES_OF_A_DOUBLE, PLACES_OF_A_DOUBLE)
        full = [
            printed for printed, _ in numbers if printed.digits > 1 and printed.rough != 1 and not printed.scientific
        ]
        if not full or 2 * len(full) < len(numbers):
            return cls()
        places, digits = median_low(one.places for one in full), median_low(one.digits for one in full)
        if digits > PLACES_OF_A_DOUBLE:
            return cls(PLACES_OF_A_DOUBLE, digits)
        agreeing = max(sum(one.places == places for one in full), sum(one.digits == digits for one in full))
        return cls(places, digits) if 3 * agreeing >= 2 * len(full) else cls()

    def hold(self, printed: Printed) -> Printed:
        """The number, held to its column's places if it has only one digit.

        0.81 is a fair rounding in any column, but a bare 0 or 1 would pass for almost any truth.
        """
        if self.is_whole and printed.is_count:
            return printed.held_to(0)
        if (printed.digits > 1 and printed.rough != 1) or printed.relation or re.search(r"[.,]\d+0\D*$", printed.text):
            return printed
        places = min(self.places, printed.places + self.digits - printed.digits) if printed.rough else self.places
        return printed.held_to(places) if places > printed.places else printed
