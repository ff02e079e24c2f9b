"""The probability of an event in one random variable X, as values of its CDF.

The event's indicator is written as a sum of whole multiples of 1 and of steps, the indicators of X <= t. Such sums
are closed under products, since the steps at s and t multiply to the step at min(s, t), and so under `not`, `and`
and `or`. The mean of a step is the CDF.
"""

import math
from dataclasses import dataclass

from proofs.bounds import linear
from proofs.claims.knowledge import Knowledge
from proofs.claims.laws import ZERO, Law
from proofs.kernel.definedness import definedness
from proofs.kernel.language import integer, log, oo, sqrt
from proofs.kernel.terms import Term, as_term, node

Steps = dict[Term, int]  # the multiple of the step at each threshold; that at oo is the constant 1
CERTAIN: Steps = {oo: 1}
MOST_STEPS = 8  # with thresholds in no known order, each further comparison may double them


class NoTails(Exception):
    """The event was not seen to be a union of intervals."""


def _plus(first: Steps, second: Steps, factor: int = 1) -> Steps:
    total = {t: count for t in first | second if (count := first.get(t, 0) + factor * second.get(t, 0))}
    if len(total) > MOST_STEPS:
        raise NoTails
    return total


@dataclass(frozen=True)
class Events:
    x: Term
    law: Law
    known: Knowledge

    def probability(self, event: Term) -> Term:
        """Raises NoTails, also if the result might be defined where the event or the law is not."""
        result = self._mean(self._indicator(event))
        kept = definedness(result)
        for need in (*definedness(event), *definedness(self.law.at("cdf", self.x))):
            if need not in kept and not self.known.assuming(*kept).shows(need):
                raise NoTails
        return result

    def _indicator(self, event: Term) -> Steps:
        match event.op, event.args:
            case "not", (inner,):
                return _plus(CERTAIN, self._indicator(inner), -1)
            case "and", (left, right):
                return self._both(self._indicator(left), self._indicator(right))
            case "or", (left, right):
                first, second = self._indicator(left), self._indicator(right)
                return _plus(_plus(first, second), self._both(first, second), -1)
            case "eq", (left, right):
                return _plus(self._indicator(left <= right), self._indicator(left < right), -1)
            case (("lt" | "le"), (left, right)) if self.x.name not in left.free:
                return self._above(right, left, strict=event.op == "lt")
            case (("lt" | "le"), (left, right)) if self.x.name not in right.free:
                return self._below(left, right, strict=event.op == "lt")
            case (("lt" | "le"), (left, right)):
                return self._below(left - right, ZERO, strict=event.op == "lt")
        raise NoTails

    def _both(self, first: Steps, second: Steps) -> Steps:
        product: Steps = {}
        for s, count in first.items():
            for t, other in second.items():
                product = _plus(product, {self._least(s, t): count * other})
        return product

    def _least(self, s: Term, t: Term) -> Term:
        if oo in (s, t) or s == t:
            return t if s == oo else s
        return s if self.known.shows(s <= t) else t if self.known.shows(t <= s) else node("min", s, t)

    def _above(self, u: Term, t: Term, strict: bool) -> Steps:
        return _plus(CERTAIN, self._below(u, t, not strict), -1)

    def _below(self, u: Term, t: Term, strict: bool) -> Steps:
        """Of u < t, or u <= t, where t does not hold X. Each case undoes the outermost operation of u."""
        if u == self.x:
            return {self._before(t) if strict and self.law.is_discrete else t: 1}  # else X == t has no probability
        holders = [self.x.name in arg.free for arg in u.args]
        match u.op, u.args, holders:
            case "neg", (a,), [True]:
                return self._above(a, -t, strict)
            case ("add", (a, c), [True, False]) | ("add", (c, a), [False, True]):
                return self._below(a, -c if t == ZERO else t - c, strict)
            case "sub", (a, c), [True, False]:
                return self._below(a, c - t.args[0] if t.op == "neg" else c if t == ZERO else c + t, strict)
            case "sub", (c, a), [False, True]:
                return self._above(a, c if t == ZERO else c - t, strict)
            case ("mul", (a, c), [True, False]) | ("mul", (c, a), [False, True]):
                return self._scaled(a, t / c, c, strict)
            case "div", (a, c), [True, False]:
                return self._scaled(a, c * t, c, strict)
            case "abs", (a,), [True] if self.known.shows(t > 0 if strict else t >= 0):
                return _plus(self._below(a, t, strict), self._below(a, -t, not strict), -1)
            case "abs", (a,), [True]:
                return self._both(self._below(a, t, strict), self._above(a, -t, strict))
            case "pow", (a, power), [True, False] if power == as_term(2) and self.known.shows(t >= 0):
                return self._below(node("abs", a), sqrt(t), strict)
            case "exp", (a,), [True] if self.known.shows(t > 0):
                return self._below(a, log(t), strict)
            case (("add" | "sub"), _, [True, True]) if line := linear(u, self.x.name):
                return self._scaled(self.x, (t - line[1]) / line[0], line[0], strict)
        raise NoTails

    def _scaled(self, u: Term, t: Term, factor: Term, strict: bool) -> Steps:
        """After both sides are multiplied or divided by `factor`."""
        if self.known.shows(factor > 0):
            return self._below(u, t, strict)
        if self.known.shows(factor < 0):
            return self._above(u, t, strict)
        raise NoTails

    def _before(self, t: Term) -> Term:
        """The last whole number below t."""
        if t.op == "number":
            return as_term(math.ceil(t.value) - 1)
        return (t if self._is_whole(t) else node("ceil", t)) - 1

    def _is_whole(self, t: Term) -> bool:
        if t.op in ("add", "sub", "mul", "neg"):
            return all(map(self._is_whole, t.args))
        return t.value.denominator == 1 if t.op == "number" else self.known.shows(integer(t))

    def _mean(self, steps: Steps) -> Term:
        law, count = self.law, steps.get(oo, 0)
        added, taken = (
            [t for t, multiple in steps.items() if t != oo for _ in range(sign * multiple)] for sign in (1, -1)
        )
        if law.is_discrete and not count and len(added) == 1:
            (t,) = added
            if taken == [self._before(t)] and self._is_whole(t):
                return law.at("pmf", t)
        terms = [law.at("cdf", t) for t in added]
        if law.is_discrete and count == 1 and taken:
            terms.append(law.at("sf", taken.pop()))
        elif count or not terms:
            terms.append(as_term(count))
        total = sum(terms[1:], terms[0])
        for t in taken:
            total -= law.at("cdf", t)
        return total
