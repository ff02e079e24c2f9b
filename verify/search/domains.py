"""Points from conditions: each variable is drawn within the bounds that the earlier ones leave it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product

from proofs.bounds import Bound, bounds_on
from proofs.kernel.functions import FUNCTIONS
from proofs.kernel.language import eq
from proofs.kernel.terms import Term, as_term, node, variable
from verify.evaluate.judging import approximate, constants
from verify.evaluate.rulings import Point
from verify.evaluate.solving import narrowed, solve
from verify.search.round_numbers import LARGEST, SMALLEST, Choice, Choices

MOST_IMPLIED = 12  # they would otherwise square in number with each variable
MOST_LANDMARKS = 12
# As many choices of anchor stand for the ends of a range as for its landmarks.
ANCHORS = 2 * MOST_LANDMARKS
# A landmark whose numerator and denominator are both longer is no use as a witness, and is only approached.
LONGEST_LANDMARK = 10**9
SIMPLEST = (
    *(Choice(), Choice(side=1), Choice(side=1, digits=1), Choice(anchor=1), Choice(anchor=2), Choice(side=2)),
    *(Choice(anchor=MOST_LANDMARKS + index) for index in range(3)),
    *(Choice(side=1, decade=decade) for decade in (1, -1, 2, -2, 3, -3, 4, 6)),
)


@dataclass(frozen=True)
class Draw:
    """How to draw one variable. Its `bounds` and `landmarks` hold only the variables that are drawn before it."""

    name: str
    widest: Choices
    bounds: tuple[Bound, ...]
    landmarks: tuple[Term, ...]

    def number(self, choice: Choice, point: Point) -> Fraction | None:
        allowed, landmark = narrowed(self.widest, self.bounds, point), None
        if choice.anchor >= MOST_LANDMARKS:
            landmark = approximate(self.landmarks[(choice.anchor - MOST_LANDMARKS) % len(self.landmarks)], point)
            if landmark and min(abs(landmark.numerator), landmark.denominator) > LONGEST_LANDMARK:
                choice = choice._replace(side=choice.side or 1)
        return allowed.number(choice, landmark if landmark and SMALLEST <= abs(landmark) <= LARGEST else None)


Plan = tuple[Draw, ...]


def place(plan: Plan, choices: Iterable[Choice]) -> Point | None:
    """None if the earlier variables leave a later one no value."""
    point: Point = {}
    for draw, choice in zip(plan, choices, strict=True):
        value = draw.number(choice, point)
        if value is None:
            return None
        point[draw.name] = value
    return point


def length(point: Point) -> int:
    """The bits in its longest numerator or denominator."""
    return max((abs(part).bit_length() for value in point.values() for part in value.as_integer_ratio()), default=0)


def simplest_points(plan: Plan) -> Iterator[Point | None]:
    """Every way to give the variables their SIMPLEST values, the simplest ways first."""
    variables = range(len(plan))
    for steps in range((len(SIMPLEST) - 1) * len(plan) + 1):
        for moved in combinations_with_replacement(variables, steps):
            yield place(plan, (SIMPLEST[moved.count(index) % len(SIMPLEST)] for index in variables))


def _implied(bounds: Sequence[Bound]) -> Iterable[Term]:
    """Each lower bound lies below each upper one (Fourier-Motzkin), which keeps earlier draws from a dead end."""
    lower: list[tuple[Term, bool]] = []
    upper: list[tuple[Term, bool]] = []
    for bound in bounds:
        if not bound.slope.free and (slope := approximate(bound.slope, {})):
            (upper if slope > 0 else lower).append((bound.intercept / -slope, bound.strict))
    pairs = islice(product(lower, upper), MOST_IMPLIED)
    return (node("lt" if first or second else "le", low, high) for (low, first), (high, second) in pairs)


@lru_cache(maxsize=256)  # The plans of one statement share them.
def _landmarks(name: str, earlier: tuple[str, ...], hints: tuple[Term, ...]) -> tuple[Term, ...]:
    """Where a comparison turns, the other variables, and the numbers that the statement mentions."""
    turning = (
        solved[0]
        for hint in hints
        if name in hint.free and hint.free <= {name, *earlier} and (solved := solve(hint, name))
    )
    others = map(variable, earlier)
    numbers = (as_term(value) for hint in hints for value in constants(hint) if value)
    return tuple(islice(dict.fromkeys((as_term(1), *turning, *others, *numbers)), MOST_LANDMARKS))


def comparisons(formulas: Iterable[Term]) -> list[Term]:
    """Every comparison in the formulas, under whatever connectives."""
    found = []
    for formula in formulas:
        if formula.op in ("eq", "lt", "le"):
            found.append(formula)
        else:
            found += comparisons(arg for arg in formula.args if arg.sort == "F")
    return found


def supports(formula: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Formulas that put the point of each CDF inside its support, and others that put it at the median.

    A CDF is known by being defined more widely than it is smooth. Definitions are unfolded to find them.
    """
    inside, medians, terms = [], [], [formula]
    for term in terms:
        parts = [arg for arg in term.args if arg.sort not in "MP"]
        if (function := FUNCTIONS.get(term.op)) and function.definition:
            parts.append(function.definition(*term.args))
        elif function and function.smooth:
            support = [need for need in function.smooth.holds(*term.args) if need not in function.domain(*term.args)]
            inside += support
            medians += [eq(term, Fraction(1, 2))] * bool(support)
        terms += [part for part in dict.fromkeys(parts) if part not in terms]
    return tuple(dict.fromkeys(inside)), tuple(medians)


def plan(order: Sequence[str], integers: frozenset[str], conditions: Sequence[Term], hints: Sequence[Term]) -> Plan:
    """Draws of the variables in this order. `hints` are formulas whose turning points deserve a try."""
    pending = list(conditions)
    turning = tuple(dict.fromkeys(comparisons([*hints, *conditions])))
    draws = []
    for position, name in reversed(list(enumerate(order))):
        bounds = list(dict.fromkeys(bounds_on(name, pending)))
        pending = [*(condition for condition in pending if name not in condition.free), *_implied(bounds)]
        widest = narrowed(Choices(whole=name in integers), (bound for bound in bounds if bound.is_fixed), {})
        moving = tuple(bound for bound in bounds if not bound.is_fixed)
        draws.append(Draw(name, widest, moving, _landmarks(name, tuple(order[:position]), turning)))
    return tuple(reversed(draws))
