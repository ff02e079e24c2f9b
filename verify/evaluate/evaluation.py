"""Kernel terms and formulas at one point and one precision. Call it within a working precision."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

from flint import arb, ctx

from proofs.kernel.calculus import derivative, limit, split_conditions
from proofs.kernel.definedness import defined_around, definedness, domain
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import ne, oo, tends_at
from proofs.kernel.terms import Refused, Term, as_term, node, substitute, unbind
from proofs.statement import parts
from verify.certified.errors import Undecided
from verify.certified.precision import bounds
from verify.evaluate.cells import Side, along
from verify.evaluate.counts import QUANTILES, hypergeom_cdf, quantile
from verify.evaluate.enclosures import ONE, OPERATIONS, Enclosure, add, hull, inexact, multiply, subtract
from verify.evaluate.functions import RISES, distribution_function
from verify.evaluate.gradients import Survey
from verify.evaluate.quadrature import integral
from verify.evaluate.rulings import RELATIONS, Point, Truth
from verify.evaluate.series import NoBound, Tail
from verify.evaluate.tails import as_tails

# All the sums of one statement share this many terms: about a tenth of a second, or a few seconds.
MOST_TERMS = 1200
MOST_TERMS_IF_PATIENT = 20_000
# A series that cannot reach full precision within them is added only this far, which still shows most violations.
ROUGH_BITS = 24
# A longer sum of probabilities is quicker as a difference of CDFs.
SHORT_SUM = 40
EVALUABLE = frozenset(
    {*OPERATIONS, *RISES, *QUANTILES, *DEFINITIONS, *RELATIONS, "where", "sum", "product", "integral", "limit", "diff"}
    | {"number", "variable", "bound", "map", "infinity", "minus_infinity"}
    | {"true", "not", "and", "or", "implies", "integer"}
)

_domain = lru_cache(maxsize=4096)(domain)
_defined_around = lru_cache(maxsize=256)(defined_around)
_unbind = lru_cache(maxsize=256)(unbind)


@lru_cache(maxsize=4096)
def _definition(term: Term) -> Term:
    return DEFINITIONS[term.op](*term.args)


class Undefined(ArithmeticError):
    """`condition`, which `term` needs, is proved false."""

    def __init__(self, term: Term, condition: Term, indices: dict[str, int]) -> None:
        self.term, self.condition, self.indices = term, condition, indices


class OutOfReach(ArithmeticError):
    """A sum has too many terms to add, and no bound on the rest."""


@dataclass
class Effort:
    """What one evaluation may spend, and what it had to leave out."""

    seek_exact: bool = False
    patient: bool = False
    as_tails: bool = False  # read a sum of probabilities as CDFs, which would beg the question in an identity
    terms: int = MOST_TERMS
    cut_short: bool = False

    def stop_short(self) -> None:
        self.cut_short = True


def is_evaluable(term: Term) -> bool:
    return all(part.op in EVALUABLE for part in parts(term))


def _plainly(term: Term, condition: Term, arguments: list[Enclosure]) -> Term:
    """A power has three ways to be defined; name the simple condition that would have kept this point out."""
    if term.op != "pow":
        return condition
    return ne(term.args[0], 0) if arguments[0].sign() == 0 else term.args[0] >= 0


class Evaluation:
    """Values are enclosures of the truth. Raises Undefined, OutOfReach, or Undecided when more precision may help."""

    def __init__(self, point: Point, effort: Effort, outer: "tuple[Evaluation, str] | None" = None) -> None:
        self._point, self._effort, self._outer = point, effort, outer
        self._known: dict[Term, Enclosure] = {}

    def value(self, term: Term) -> Enclosure:
        if term.op == "number":
            return Enclosure(term.value)
        if term.op == "variable":
            return Enclosure(self._point[term.name])
        if self._outer and self._outer[1] not in term.free:
            return self._outer[0].value(term)
        known = self._known.get(term)
        if known is None:
            known = self._known[term] = self._compute(term)
        return known

    def truth(self, formula: Term) -> Truth:
        """Connectives read from left to right, and their right side need be defined only where it matters."""
        op, args = formula.op, formula.args
        if op in RELATIONS:
            return self.relation(formula)
        if op in ("summable", "integrable"):  # a value comes with a bound on all that it leaves out
            self.value(node("sum", *args, oo) if op == "summable" else node("integral", *args))
            return Truth.TRUE
        if op not in EVALUABLE:
            raise Undecided(f"{formula} cannot be computed")
        if op == "true":
            return Truth.TRUE
        if op == "not":
            return self.truth(args[0]).negated()
        if op == "integer":
            return self._is_whole(self.value(args[0]))
        left = self.truth(args[0]).negated() if op == "implies" else self.truth(args[0])
        if left is (Truth.FALSE if op == "and" else Truth.TRUE):
            return left
        try:
            right = self.truth(args[1])
        except Undefined:
            if left in (Truth.UNKNOWN, Truth.AGREES):
                raise Undecided(f"could not tell whether {args[0]}") from None
            raise
        return min(left, right) if op == "and" else max(left, right)

    def relation(self, formula: Term) -> Truth:
        left, right = formula.args
        sign = subtract(self.value(left), self.value(right)).sign()
        if sign is None and self.closed(left) != self.closed(right):
            return Truth.UNKNOWN
        return Truth.TRUE if (sign or 0) in RELATIONS[formula.op] else Truth.FALSE

    def closed(self, term: Term) -> Term:
        """A term of the same value with no variables, in which every part that is known exactly is a number."""
        rational = self.value(term).rational
        if rational is not None:
            return as_term(rational)
        is_plain = all(arg.sort == "R" for arg in term.args)
        return term.rebuilt(self.closed) if is_plain else substitute(term, self._point)

    @staticmethod
    def _is_whole(value: Enclosure) -> Truth:
        if value.rest is None:
            return Truth.FALSE if value.whole is None else Truth.TRUE
        return Truth.UNKNOWN if value.ball().contains_integer() else Truth.FALSE

    def _compute(self, term: Term) -> Enclosure:
        if term.op == "where":
            return self._branch(*term.args)
        arguments = [self.value(arg) for arg in term.args if arg.sort == "R"]
        for condition in _domain(term):
            truth = self.truth(condition)
            if truth is Truth.FALSE:
                raise Undefined(term, _plainly(term, condition, arguments), self._indices())
            if truth is not Truth.TRUE:
                raise Undecided(f"could not tell whether {condition}")
        if term.op in OPERATIONS:
            return OPERATIONS[term.op](*arguments)
        if term.op in RISES:
            return distribution_function(term.op, arguments, self._effort.seek_exact)
        if term.op in QUANTILES:
            return quantile(term.op, arguments)
        if term.op == "hypergeom_cdf" and (tail := hypergeom_cdf(*arguments)):
            return tail
        if term.op in DEFINITIONS:
            return self.value(_definition(term))
        match term.op:
            case "sum":
                return self._sum(term, *(int(end.exact) for end in arguments))
            case "product":
                return self._product(term, *(int(end.exact) for end in arguments))
            case "integral":
                return integral(term, self._point, _afresh, self._effort.stop_short)
            case "limit" | "diff":
                return self._by_rule(term)
        raise Undecided(f"{term} cannot be computed")

    def _branch(self, test: Term, first: Term, second: Term) -> Enclosure:
        truth = self.truth(test)
        if truth in (Truth.TRUE, Truth.FALSE):
            return self.value(first if truth is Truth.TRUE else second)
        try:
            return hull(self.value(first), self.value(second))
        except Undefined:
            raise Undecided(f"could not tell whether {test}") from None

    def _by_rule(self, term: Term) -> Enclosure:
        """A derivative or a limit is what the kernel's rule gives, where the rule's conditions hold."""
        f, point = term.args
        if term.op == "diff":
            self.value(f(point))
        with suppress(Refused, Undefined):
            g, approach, _ = tends_at(f, point, "above", 0).args
            conditions, result = split_conditions(derivative(f, point) if term.op == "diff" else limit(g, approach))
            is_met = result.args[2].sort == "R" and all(self.truth(each) is Truth.TRUE for each in conditions)
            if is_met and (
                self.truth(_defined_around(f, point)) is Truth.TRUE
                if term.op == "diff"
                else self._is_defined_near(g, approach)
            ):
                return self.value(result.args[2])
        raise Undecided(f"{term} cannot be computed")

    def _is_defined_near(self, f: Term, approach: Term) -> bool:
        """The rule alone would find a limit for log(-1)/x."""
        (x, body), reach = _unbind(f, approach), Fraction(2) ** (ctx.prec // 2)
        side = Side(reach)
        if approach != oo:
            place = self.value(approach.args[0])
            low, high = bounds(place.ball()) if place.rational is None else (place.exact, place.exact)
            side = Side(low, high + 1 / reach, open_low=True)
        survey = Survey(along(self._point, x.name, side), _afresh)
        return all(survey.truth(need) is Truth.TRUE for need in definedness(body))

    def _product(self, term: Term, first: int, last: int) -> Enclosure:
        if last - first >= self._effort.terms:
            raise OutOfReach
        variable, body = _unbind(term.args[0], term)
        factors = (self._at(variable.name, k).value(body) for k in range(first, last + 1))
        return reduce(multiply, factors, Enclosure(ONE))

    def _indices(self) -> dict[str, int]:
        if self._outer is None:
            return {}
        outer, name = self._outer
        return {**outer._indices(), name: int(self._point[name])}

    def _at(self, index: str, k: int) -> "Evaluation":
        self._effort.terms -= 1
        if self._effort.terms < 0:
            raise OutOfReach
        return Evaluation({**self._point, index: Fraction(k)}, self._effort, (self, index))

    def _sum(self, term: Term, first: int, last: int | None = None) -> Enclosure:
        variable, body = _unbind(term.args[0], term)
        total, rest = Enclosure(), arb(0)
        is_endless = last is None or last - first >= self._effort.terms
        is_long = last is not None and last - first >= SHORT_SUM and not self._effort.seek_exact
        if self._effort.as_tails and (is_endless or is_long):
            with suppress(NoBound, Undecided):
                ends = [self._at(variable.name, k).value(body) for k in (first, last) if k is not None]
                with suppress(Undefined):
                    return multiply(ends[0], self.value(as_tails(variable.name, body, first, last, self.value)))
        if last is None or is_endless:
            last, rest = self._truncate(variable.name, body, first, last)
        for k in range(first, last + 1):
            total = add(total, self._at(variable.name, k).value(body))
        return total if rest.is_zero() else inexact(total.ball() + arb(0, rest.abs_upper()))

    def _truncate(self, index: str, body: Term, first: int, last: int | None) -> tuple[int, arb]:
        """Where to stop adding, and a bound on the sum of the sizes of the later terms."""
        largest = abs(self._at(index, first).value(body).ball())
        best, length, is_rough, settled = None, 8, True, dict[Term, Truth]()
        while length < self._effort.terms - 1 and (last is None or first + length <= last):
            at_start = self._at(index, first + length)
            largest = largest.max(abs(at_start.value(body).ball()))
            later = Side(Fraction(first + length), whole=True)
            survey = Survey(along(self._point, index, later), _afresh, settled=settled)
            settled = survey.settled
            try:
                rest = Tail(index, first + length, at_start.value, survey).bound(body)
            except NoBound:
                pass
            else:
                if rest * 2**ctx.prec <= largest:
                    return first + length - 1, rest
                if is_rough or self._effort.patient:
                    best, is_rough = (first + length - 1, rest), not rest * 2**ROUGH_BITS <= largest
            length += length // 2
        if best is None:
            raise OutOfReach
        self._effort.stop_short()
        return best


def _afresh(point: Point) -> Evaluation:
    return Evaluation(point, Effort())
