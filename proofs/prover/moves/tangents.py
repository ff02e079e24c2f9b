"""Gibbs' argument: the logarithms in a gap are gathered under positive weights, and each is bounded by its tangent.

It gives the log-sum inequality, and with it convexity and data processing for the Kullback-Leibler divergence.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product as choices
from math import prod

from flint import fmpq, fmpq_mat

from proofs.kernel import logic
from proofs.kernel.language import implies, log, variables
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Refused, Term, as_term, node
from proofs.prover.algebra.case import Case, Split
from proofs.prover.algebra.congruence import given, linearly
from proofs.prover.algebra.facts import atoms_of
from proofs.prover.algebra.rational_functions import Form, fraction, product, total
from proofs.prover.goals import Goal, Move, Offer, after
from proofs.prover.moves.transform import in_logarithms
from proofs.prover.steps import Fact, Shown
from proofs.tactics.rewriting import tautology

ROOTS = (1, 2)  # log(u) is r*log(u**(1/r)), and the tangent of that is closer
MOST_WEIGHTS = 32
ZERO = Form.constant(0)

Gathered = dict[tuple[Fraction, ...], Form]  # for each product of the logarithms' arguments, its powers and its weight


def by_tangents(goal: Goal) -> Iterator[Offer]:
    values = {atom for atom in atoms_of(goal.formula) if atom.free and atom.op != "pow"}
    with suppress(Split):
        for offer in after(in_logarithms, _offers, goal) if goal.formula.op in ("lt", "le") else ():
            if not values or not values <= set(atoms_of(offer.subgoals[0].formula)):  # or it only undid the logarithms
                yield offer


def _offers(goal: Goal) -> Iterator[Offer]:
    case, atoms, (left, right) = goal.case, goal.case.atoms, goal.formula.args
    gap = goal.context.thorough.form(right - left)
    logarithms = {index: atom for index in gap.indices() if (atom := atoms.atoms[index]).op == "log" and atom.free}
    # An exponent whose exponential stands in a logarithm is a logarithm too.
    inner = [atom for atom in atoms_of(*logarithms.values()) if atom.op == "exp" and atom.args[0].op == "variable"]
    logarithms |= {atoms.index(atom.args[0]): log(atom) for atom in inner if gap.degree(atoms.index(atom.args[0])) == 1}
    coefficients = [gap.derivative(place) for place in logarithms]
    if len(logarithms) < 2 or any(logarithms.keys() & coefficient.indices() for coefficient in coefficients):
        raise Refused("the gap is not linear in several logarithms")
    rest = gap
    for place in logarithms:
        rest = rest.at(place, ZERO)
    for weights in (_own_weights, _bernstein_weights):
        with suppress(Refused):
            gathered = _gathered(coefficients, weights(case, coefficients))
            for root in ROOTS:
                terms = [
                    (atoms.term(w * root), _argument(logarithms.values(), powers, root))
                    for powers, w in gathered.items()
                ]
                yield _offer(goal, atoms.term(rest), terms)


def _own_weights(case: Case, coefficients: Sequence[Form]) -> list[Form]:
    """Those of the coefficients that keep a sign. The least come first, as the others may be their sums."""
    signed = (case.atoms.term(each * sign) for each in coefficients for sign in (1, -1))
    weights = [weight for weight in dict.fromkeys(signed) if case.shows(weight >= 0)]
    exceeded = {weight: sum(case.may_hold(other <= weight) for other in weights) for weight in weights}
    return [*map(case.atoms.form, sorted(weights, key=exceeded.__getitem__))]


def _bernstein_weights(case: Case, coefficients: Sequence[Form]) -> list[Form]:
    """Products of x and 1 - x for each variable in the unit interval, and of its powers for any other."""
    factors = []
    for index in sorted({index for each in coefficients for index in each.indices()}):
        x, degree = case.atoms.atoms[index], max(each.degree(index) for each in coefficients)
        case.require(x >= 0)
        form, other = case.atoms.form(x), case.atoms.form(1 - x if case.shows(x <= 1) else as_term(1))
        factors.append([form**power * other ** (degree - power) for power in range(degree + 1)])
    if prod(map(len, factors)) > MOST_WEIGHTS:
        raise Refused("there are too many weights")
    return [prod(choice, start=Form.constant(1)) for choice in choices(*factors)]


def _gathered(coefficients: Sequence[Form], weights: Sequence[Form]) -> Gathered:
    """Write each coefficient as a sum of multiples of the weights, by row reduction."""
    common = prod((Form.of(each.bottom) for each in coefficients), start=Form.constant(1))
    columns = [dict((each * common).top.terms()) for each in (*weights, *coefficients)]
    monomials = {monomial for column in columns for monomial in column}
    reduced, rank = fmpq_mat([[column.get(monomial, 0) for column in columns] for monomial in monomials]).rref()
    gathered: Gathered = {}
    for row in reduced.tolist()[:rank]:
        pivot, powers = row.index(fmpq(1)), tuple(map(fraction, row[len(weights) :]))
        if pivot >= len(weights):
            raise Refused("the weights do not span the coefficients")
        if any(powers):
            gathered[powers] = gathered.get(powers, ZERO) + weights[pivot]
    return gathered


def _argument(logarithms: Iterable[Term], powers: Sequence[Fraction], root: int) -> Term:
    pairs = [(each.args[0], power / root) for each, power in zip(logarithms, powers, strict=True)]
    return product(
        1, [(base ** Fraction(1, p.denominator) if p.denominator > 1 else base, p.numerator) for base, p in pairs]
    )


def _offer(goal: Goal, rest: Term, terms: Sequence[tuple[Term, Term]]) -> Offer:
    case, formula = goal.case, goal.formula
    exact, lower = [w * log(u) for w, u in terms], [w * (1 - 1 / u) for w, u in terms]
    left_over = node(formula.op, 0, case.atoms.term(case.atoms.reduced(case.atoms.form(total([rest, *lower])))))

    def justify(shown: Shown) -> Shown:
        gathered = goal.context.thorough.identity(formula.args[1] - formula.args[0], total([rest, *exact]))
        bounds = [_above_tangent(case, w, u) for w, u in terms]
        added = case.by_algebra(total([rest, *lower]), left_over.args[1])
        blocks = [*formula.args, rest, *exact, *lower, left_over.args[1]]
        theorem = linearly(formula, [gathered, *bounds, added, shown.theorem], blocks)
        steps = [Fact("Gather the logarithms", gathered), *(Fact("As log(u) >= 1 - 1/u", bound) for bound in bounds)]
        return Shown.by("So", theorem, [*steps, Fact("Add these up", added), *shown.steps])

    return Offer([goal.needing(left_over)], justify)


def _above_tangent(case: Case, weight: Term, point: Term) -> Theorem:
    w, low, high = variables("w low high")
    bound = linearly(1 - 1 / point <= log(point), [case.use("log-tangent", u=point)], [1 / point, log(point), point])
    scaled = tautology(implies([w >= 0, low <= high], w * low <= w * high))
    scaled = logic.instantiate(scaled, {"w": weight, "low": 1 - 1 / point, "high": log(point)})
    return given(given(scaled, [case.require(weight >= 0)]), [bound])


MOVES = [Move(by_tangents, 7, again=2)]
