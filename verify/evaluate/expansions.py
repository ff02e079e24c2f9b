"""A term beside an open or endless end of one variable, as a sum of scales. docs/boxes.md derives the steps."""

from contextlib import suppress
from fractions import Fraction
from math import factorial, floor, inf

from flint import arb

from proofs.kernel.calculus import derivative, split_conditions
from proofs.kernel.definedness import defined_around, domain
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import all_of, beta_cdf, exp, gamma, gamma_cdf, integer, log, polygamma, sqrt, where
from proofs.kernel.terms import Refused, Term, as_term, node, variable
from verify.certified.errors import Undecided
from verify.evaluate.enclosures import OPERATIONS, inexact, negate
from verify.evaluate.functions import RISES, distribution_function
from verify.evaluate.gradients import Survey
from verify.evaluate.rulings import RELATIONS, Truth
from verify.evaluate.scales import Beyond, Series, constant, exact, monomial, trend

# Any number from 0 to 1, and another at each use. No variable can have this name.
SHARE = variable("a share")
HALF = Fraction(1, 2)
LEAST_START = 4
LONGEST_SUM = 50
ARITHMETIC = ("neg", "add", "sub", "mul", "div")


class Expansion:
    """The variable is sign * t at an endless end, and else the end less sign / t. The cell's other sides are points.

    A term that has a series is defined throughout the cell.
    """

    def __init__(self, survey: Survey, name: str, sign: int) -> None:
        side = survey.cell[name] if sign > 0 else survey.cell[name].mirrored()
        if side.low is None or not (side.high is None or side.open_high):
            raise Undecided("the cell has no such end")
        start = side.low if side.high is None else 1 / (side.high - side.low)
        if start < LEAST_START:
            raise Undecided("the cell is too wide")
        self.name, self.end = name, sign * (inf if side.high is None else side.high)
        self.beyond, self.survey, self.fixed = Beyond(start), survey, survey.at_middle
        moving = [(monomial(1), exact(sign))]
        if side.high is not None:
            moving = [*constant(exact(sign * side.high)), (monomial(-1), exact(-sign))]
        self.known = {variable(name): moving, SHARE: constant(inexact(arb(0.5, 0.5)))}

    def series(self, term: Term) -> Series:
        if term not in self.known:
            is_fixed = term.free.isdisjoint((self.name, SHARE.name))
            try:
                self.known[term] = constant(self.fixed.value(term)) if is_fixed else self._expanded(term)
            except Undecided:
                if SHARE.name in term.free or term.op in ARITHMETIC or not (values := self.survey.range(term)).bounded:
                    raise
                # What cannot be expanded, such as a step that never settles, may still be a coefficient.
                self.known[term] = constant(inexact(values.low.union(values.high)))
        return self.known[term]

    def _holds(self, test: Term) -> bool:
        if test.op in RELATIONS:
            return self.beyond.sign(self.series(test.args[0] - test.args[1])) in RELATIONS[test.op]
        if test.op == "implies":
            return not self._holds(test.args[0]) or self._holds(test.args[1])
        if test.op in ("true", "integer") and self.survey.truth(test) is Truth.TRUE:
            return True
        if test.op not in ("not", "and", "or"):
            raise Undecided(f"{test} cannot be settled")
        truths = map(self._holds, test.args)
        return not all(truths) if test.op == "not" else all(truths) if test.op == "and" else any(truths)

    def _expanded(self, term: Term) -> Series:
        beyond, series = self.beyond, self.series
        match term.op, term.args:
            case "neg", (x,):
                return [(scale, negate(value)) for scale, value in series(x)]
            case (("add" | "sub"), (x, y)):
                return beyond.sum([*series(x), *series(y if term.op == "add" else -y)])
            case (("mul" | "div"), (x, y)):
                return beyond.product(series(x), series(y if term.op == "mul" else y**-1))
            case "pow", (x, y):
                power = self.fixed.value(y).rational if y.free.isdisjoint((self.name, SHARE.name)) else None
                return series(exp(y * log(x))) if power is None else beyond.power(series(x), power)
            case (("exp" | "log"), (x,)):
                return (beyond.exp if term.op == "exp" else beyond.log)(series(x))
            case "where", (test, x, y):
                return series(x if self._holds(test) else y)
            case "sum", (f, first, last) if last.sort == "R" and self.name not in first.free | last.free:
                start, stop = (self.fixed.value(end).whole for end in (first, last))
                if start is not None and stop is not None and stop - start < LONGEST_SUM:
                    return beyond.sum(part for k in range(start, stop + 1) for part in series(f(k)))
        # A definition has values beyond its domain, and the region does not vouch for what was in a sum or an integral.
        if not all(map(self._holds, domain(term))):
            raise Undecided(f"{term} is undefined")
        if (plainer := self._plainer(term)) is not None:
            return series(plainer)
        args = [series(arg) for arg in term.args if arg.sort == "R"]
        if term.op not in (*RISES, "gamma", "digamma", "polygamma", "lambertw") or any(
            arg and trend(arg[0][0]) > 0 for arg in args
        ):
            raise Undecided(f"{term} cannot be expanded")
        values = [beyond.over(arg, {}) for arg in args]
        if term.op in RISES:
            return constant(distribution_function(term.op, values, seek_exact=False))
        if values[-1].sign() != 1:
            raise Undecided(f"{term} may be undefined")
        return constant(OPERATIONS[term.op](*values))

    def _trend(self, term: Term) -> int:
        """1 if the term is positive and tends to infinity, -1 if it is positive and tends to 0, and else 0."""
        series = self.series(term)
        return trend(series[0][0]) if series and series[0][0] and self.beyond.sign(series) > 0 else 0

    def _plainer(self, term: Term) -> Term | None:
        """An equal term, for some value of each share. docs/boxes.md derives them."""
        match term.op, term.args:
            case "norm_cdf", (x,):  # Its definition divides by sqrt(2), which would not cancel exactly.
                central = gamma_cdf(x**2 / 2, HALF)
                return (1 + where(x < 0, -central, central)) / 2
            case op, args if op in DEFINITIONS:
                return DEFINITIONS[op](*args)
            case "diff", (f, x):
                with suppress(Refused):
                    conditions, result = split_conditions(derivative(f, x))
                    return result.args[2] if all(map(self._holds, (*conditions, defined_around(f, x)))) else None
            case "floor", (x,):
                if SHARE.name not in x.free and self.survey.truth(integer(x)) is Truth.TRUE:
                    return x
                level = next((value.rational for scale, value in self.series(x) if not scale), Fraction(0))
                for whole in (floor(level), floor(level) - 1) if level is not None else ():
                    if self._holds(x >= whole) and self._holds(x < whole + 1):
                        return as_term(whole)
                return x - SHARE
            case "gamma", (x,) if self._trend(x) > 0:
                return sqrt(2 * node("pi")) * exp((x - HALF) * log(x) - x + 1 / (12 * x) - SHARE / (360 * x**3))
            case "gamma", (x,) if self._trend(x) < 0:
                return gamma(x + 1) / x
            case "digamma", (x,) if self._trend(x) > 0:
                return log(x) - 1 / (2 * x) - SHARE / (12 * x**2)
            case "polygamma", (m, x) if m.op == "number" and (going := self._trend(x)):
                order = int(m.value)
                scale = factorial(order) if order % 2 else -factorial(order)
                if going < 0:
                    return polygamma(m, x + 1) + scale / x ** (order + 1)
                return scale / x**order * (Fraction(1, order) + 1 / (2 * x) + SHARE * (order + 1) / (12 * x**2))
            case "lambertw", (x,) if self._trend(x) > 0 and self._holds(x > 3):
                return log(x) - SHARE * sqrt(log(x))
            case "lambertw", (x,) if self._trend(x) < 0:
                return x * exp(-x * exp(-SHARE * x))
            case "gamma_cdf", (x, a, rate) if self.name not in a.free and (going := self._trend(u := x * rate)):
                if going < 0:
                    return u**a * exp(-u) / gamma(a + 1) * (1 + u / (a + 1) * exp(SHARE * u))
                return 1 - u ** (a - 1) * exp(-u) / gamma(a) * (1 + (a - 1) / u * (1 + SHARE * (a - 2) / (u - a + 2)))
            case "gamma_cdf", (x, a, rate) if self._trend(a) > 0 and self._holds(all_of(x > 0, (u := x * rate) < a)):
                return u**a * exp(-u) / gamma(a + 1) / (1 - SHARE * u / (a + 1))
            case "beta_cdf", (x, a, b) if self.name not in a.free | b.free:
                if self._trend(x) < 0 and self._holds(x < as_term(1)):
                    return x**a * (1 - SHARE * x) ** (b - 1) * gamma(a + b) / (gamma(a + 1) * gamma(b))
                return 1 - beta_cdf(1 - x, b, a) if self._trend(1 - x) < 0 else None
        return None
