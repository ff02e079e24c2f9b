"""The verdict on a p-value that is printed beside its test statistic."""

from fractions import Fraction
from typing import Any

from verify.certified.errors import InputError, Undecided
from verify.certified.real import ONE, ZERO, Real
from verify.distributions.continuous import F, Normal, chi_square
from verify.tables.checking.ends import judged_end
from verify.tables.questions import TestEntry
from verify.tables.results import End, RowResult

SIGNED = ("t", "r", "z")
USUAL_ALPHA = Fraction(1, 20)


def judge_test(entry: TestEntry, digits: int) -> RowResult:
    """The p-value is right if any statistic that rounds to the printed one gives it."""
    try:
        return _judged(entry, digits)
    except (InputError, Undecided) as error:
        verdict = "undecided" if isinstance(error, Undecided) else "unchecked"
        return _result(entry, verdict, End(entry.p.text), diagnosis=str(error))


def _judged(entry: TestEntry, digits: int) -> RowResult:
    statistic = entry.statistic
    size, half = abs(statistic.value), statistic.unit / 2
    if not all(entry.degrees) or (statistic.rough < 0 and entry.test not in SIGNED) or (entry.test == "r" and size > 1):
        raise InputError("no such test has this statistic and these degrees of freedom")
    # A bound on a negative statistic is the opposite bound on its size.
    relation = statistic.relation if statistic.rough >= 0 else {"<": ">", ">": "<"}.get(statistic.relation)
    least = ZERO if relation == ">" else _two_sided(entry, size + half)
    most = ONE if relation == "<" else _two_sided(entry, max(size - half, Fraction(0)))
    truth = _two_sided(entry, size)

    def fits(low: Real, high: Real) -> bool:
        below, above = entry.p.window()
        return (above is None or low.side(above) <= 0) and (below is None or high.side(below) >= 0)

    is_one_sided = entry.test in SIGNED and (fits(least / 2, most / 2) or fits(1 - most / 2, 1 - least / 2))
    if fits(least, most):
        return _result(entry, "ok", judged_end(entry.p, truth, True, digits))
    if is_one_sided and entry.may_be_one_sided:
        truth = truth / 2 if fits(least / 2, most / 2) else 1 - truth / 2
        return _result(entry, "ok", judged_end(entry.p, truth, True, digits), assumed=("the test is one-sided",))
    if entry.doubt:
        return _result(entry, "unchecked", End(entry.p.text), diagnosis=entry.doubt)
    diagnosis, causes = "no statistic that rounds to the printed one gives this p-value", ["p-value"]
    if is_one_sided and fits(least / 2, most / 2):
        diagnosis += "; it would be right for a one-sided test, of which the file says nothing"
    printed = entry.p.value
    if not entry.p.relation or printed == USUAL_ALPHA:
        is_claimed = entry.p.relation == "<" or printed < USUAL_ALPHA
        causes += ["significance"] * (is_claimed != (truth.side(USUAL_ALPHA) <= 0))
    end = judged_end(entry.p, truth, False, digits)
    return _result(entry, "mismatch", end, diagnosis=diagnosis, causes=tuple(causes))


def _two_sided(entry: TestEntry, size: Fraction) -> Real:
    """The squares of t, and of the t that r gives, follow F with one degree of freedom above."""
    if entry.test == "z":
        return Normal().tail(size, upper=True) * 2
    if entry.test == "chi-square":
        return chi_square(*entry.degrees).tail(size, upper=True)
    if entry.test == "f":
        return F(*entry.degrees).tail(size, upper=True)
    if entry.test == "r" and size >= 1:
        return ZERO
    (df,) = entry.degrees
    return F(Fraction(1), df).tail(size**2 * (df / (1 - size**2) if entry.test == "r" else 1), upper=True)


def _result(entry: TestEntry, verdict: str, p: End, **found: Any) -> RowResult:
    place = entry.place
    found |= {"column": place.column, "sentence": place.sentence, "method": "F" if entry.test == "f" else entry.test}
    return RowResult(place.row, place.line, verdict, "", "", {}, p=p, **found)
