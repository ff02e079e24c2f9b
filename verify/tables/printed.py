"""A printed number: its text, and the true values that it may stand for."""

from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.tables.formats.grid import quoted

# A number with this many significant digits is a double that some program printed, with that program's error in it.
DOUBLE_DIGITS = range(14, 18)
DOUBLE_TOLERANCE = Fraction(1, 10**13)
# Fewer digits than this are a rounding that someone chose, and no tolerance applies.
LONG_DIGITS = 6
# Leaves room, below the 10,000 digits that can be certified, to show a few more digits of the truth.
MAX_PLACES = 9_990
# Closer than this, a wrong number comes from the right formula and imprecise arithmetic.
NEAR_MISS = 1e-5
# Nobody prints a rate per more than a billion.
MAX_POWER_OF_TEN = 9


class Printed(NamedTuple):
    """The number `units` / 10**`places`, or an infinity if `units` is None. `rough` is the nearest double."""

    text: str
    units: int | None
    places: int
    digits: int
    rough: float
    percent: bool = False
    scientific: bool = False
    relation: str = ""  # "<" in "<0.001"
    tolerance: Fraction | None = None  # A relative error that passes.
    slack: Fraction | int = 0  # An absolute one, beyond the rounding.

    @property
    def value(self) -> Fraction:
        assert self.units is not None
        return self.units * self.unit

    @property
    def unit(self) -> Fraction:
        """One in the last place."""
        return Fraction(1, 10**self.places) if self.places >= 0 else Fraction(10**-self.places)

    @property
    def rough_unit(self) -> float:
        return 10.0 ** -max(min(self.places, 300), -300)

    @property
    def is_double(self) -> bool:
        return self.digits in DOUBLE_DIGITS

    @property
    def is_count(self) -> bool:
        return 0 <= self.rough < inf and self.rough.is_integer() and not (self.percent or self.relation)

    @property
    def is_whole(self) -> bool:
        """Whether it is printed as a count is, with no decimals."""
        return self.is_count and self.places <= 0

    def moved(self, distance: "Printed", sign: int) -> "Printed":
        """The end of an error bar. Both numbers were rounded, so it is less sharp than either."""
        places = max(self.places, distance.places)
        units = int((self.value + sign * distance.value) * Fraction(10) ** places)
        text, rough = f"{self.text} {'+' if sign > 0 else '-'} {distance.text}", self.rough + sign * distance.rough
        digits = max(self.digits, distance.digits, 2)
        return Printed(text, units, places, digits, rough, self.percent, slack=max(self.unit, distance.unit) / 2)

    def as_percentage(self) -> "Printed":
        """The same proportion, to the same precision, in percent."""
        return self._replace(places=self.places - 2, rough=100 * self.rough, percent=True)

    def held_to(self, places: int) -> "Printed":
        """The number with zeros added or, if it has them to spare, taken away."""
        if self.units is None or self.scientific:
            return self
        units = int(self.units * Fraction(10) ** (places - self.places))
        return self._replace(units=units, places=places, digits=max(self.digits + min(places - self.places, 0), 0))

    def window(self, scale: Fraction | int = 1) -> tuple[Fraction | None, Fraction | None]:
        """The least and greatest truth that, times `scale`, gives this finite number; None where there is no bound."""
        assert self.units is not None
        if self.relation:
            return (None, self.value / scale) if self.relation == "<" else (self.value / scale, None)
        first, last, below = self._rounded_from(scale)
        least, most = Fraction(first, below), Fraction(last, below)
        if self.slack:
            least, most = least - Fraction(self.slack) / scale, most + Fraction(self.slack) / scale
        if tolerance := max(self.tolerance or 0, DOUBLE_TOLERANCE if self.is_double else 0):
            nearer, farther = (self.value / scale / (1 + error) for error in (tolerance, -tolerance))
            return min(least, nearer, farther), max(most, nearer, farther)
        return least, most

    def rough_window(self, scale: Fraction) -> tuple[float, float]:
        """The nearest double to each edge of the window. Raises OverflowError."""
        if self.relation or self.slack or self.tolerance or self.is_double:
            least, most = self.window(scale)
            return -inf if least is None else float(least), inf if most is None else float(most)
        first, last, below = self._rounded_from(scale)
        return first / below, last / below

    def _rounded_from(self, scale: Fraction | int) -> tuple[int, int, int]:
        """The window that rounding alone leaves: two numerators, and their denominator."""
        assert self.units is not None
        # Scientific notation keeps the digits of any number, however small, so 0.00e+00 stands only for 0.
        half = 0 if self.is_double or (self.scientific and not self.units) else 1
        above, below = scale.denominator * 10 ** max(-self.places, 0), 2 * scale.numerator * 10 ** max(self.places, 0)
        return (2 * self.units - half) * above, (2 * self.units + half) * above, below

    def gap(self, truth: float) -> float:
        """In doubles, by how many units in the last place the truth is above this number. It decides nothing."""
        if self.units is None or self.relation:
            is_right = {"<": truth <= self.rough, ">": truth >= self.rough}.get(self.relation, truth == self.rough)
            return 0.0 if is_right else inf if truth > self.rough else -inf
        return (truth - self.rough) / max(self.rough_unit, 2e-13 * abs(self.rough))


def printed_number(text: str, plain: str, percent: bool = False, relation: str = "") -> Printed:
    """`plain` is the number in Python's notation."""
    if plain.endswith("inf"):
        return Printed(text, None, 0, 0, float(plain), percent)
    mantissa, _, exponent = plain.partition("e")
    whole, _, fraction = mantissa.partition(".")
    places = len(fraction) - int(exponent[:12] or 0)
    digits = len((whole + fraction).lstrip("+-0"))
    if max(abs(places), digits) > MAX_PLACES:
        raise InputError(f"{quoted(text)} is too long; at most {MAX_PLACES:,} places can be checked")
    # int() refuses text of over 4,300 digits.
    units = int(whole + fraction) if len(mantissa) < 100 else int(Decimal(whole + fraction))
    return Printed(text, units, places, digits, float(plain), percent, bool(exponent), relation)
