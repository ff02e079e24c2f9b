"""Larsson's printed ends, from his own equations (2) to (9).

mpmath solves each, and shares no code with the certified quantiles, so a fault in either shows as a disagreement.
"""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import gcd

from verify.audit.entries import Entry
from verify.audit.evidence import number, printed_as
from verify.audit.results import Outcome, PrintedNumber, Settings
from verify.certified.real import Exact
from verify.certified.rounding import round_to_places
from verify.certified.value import Certified
from verify.families import FAMILIES, read_tails
from verify.solving.routes import end_by_equation, is_by_mpmath

# Every interval in the paper is at 95%, with equal tails.
LEVEL = "95%"
# The paper's numbers for the equations of the lower and the upper end, by family and by whether the interval is exact.
NUMBERS = {
    ("binomial", True): (4, 5),
    ("binomial", False): (3, 2),
    ("poisson", True): (8, 9),
    ("poisson", False): (7, 6),
}
DISAGREES = Outcome("undecided", "A second check, in mpmath, disagrees.")


def end(entry: Entry, settings: Settings, family: str, method: str, side: str, x: str, n: str) -> Outcome:
    """The end's own equation must confirm both its certified value and the verdict on the printed one."""
    (first,) = number(entry, settings)
    if first.number is None:
        return first
    digits, upper = len(Decimal(first.number.value).as_tuple().digits), side == "upper"
    root, places = _root(family, method, upper, int(x), int(n), digits), len(entry.printed.partition(".")[2])
    is_right = Fraction(entry.printed) * 10**places in round_to_places(root.recipe, places)
    if not (is_by_mpmath(root) and str(root) == first.number.value and is_right == (first.verdict == "certified")):
        return DISAGREES
    text = f"mpmath solves equation ({NUMBERS[family, method == 'exact'][upper]}) to the same {digits:,} digits."
    return Outcome("certified", text)


def extra(entry: Entry, settings: Settings, family: str, x: str, n: str) -> Outcome:
    """How many more observations bring the exact lower end closest to that of the uniform prior."""
    found = FAMILIES[family](int(x), int(n)).extra_observations("uniform", level=LEVEL, match="low")
    if found.whole != _closest(family, int(x), int(n)):
        return DISAGREES
    outcome = printed_as(entry.printed, Exact(Fraction(found.whole)), settings)
    text = (
        f"The lower ends meet at {found.real:.4f} extra observations; of the two nearest sizes that keep the count "
        f"whole, {n} + {found.whole} comes closer. Solving the equations in mpmath for each such size in turn, "
        "until the ends pass, picks the same one."
    )
    correction = outcome.number.correction if outcome.number else None
    return replace(outcome, text=text, number=PrintedNumber(entry.printed, str(found.whole), correction))


def _root(family: str, method: str, upper: bool, x: int, n: int, digits: int) -> Certified:
    prior = None if method == "exact" else method
    return end_by_equation(FAMILIES[family](x, n), prior, read_tails(level=LEVEL), upper, digits)[1]


def _closest(family: str, x: int, n: int) -> int:
    def lower_end(method: str, size: int) -> float:
        return float(_root(family, method, False, x * size // n, size, digits=15))

    credible, gaps = lower_end("uniform", n), {}
    for more in range(0, n + 1, n // gcd(n, x)):
        gaps[more] = credible - lower_end("exact", n + more)
        if gaps[more] < 0:
            break
    return min(gaps, key=lambda more: abs(gaps[more]))
