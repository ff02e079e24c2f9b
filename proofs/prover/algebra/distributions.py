"""Rules for CDFs and quantiles. The plain ones keep each a CDF or quantile; the thorough ones reduce it to the full."""

from collections.abc import Iterator
from fractions import Fraction

from proofs.kernel import axioms
from proofs.kernel.language import eq
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term, as_term, node
from proofs.prover.algebra.congruence import linearly, result
from proofs.prover.algebra.rational_functions import leaves
from proofs.prover.algebra.rewriter import Rewrite, Rewriter
from proofs.tactics.rewriting import reflexive

ONE, HALF = as_term(1), as_term(Fraction(1, 2))
LONGEST_SHIFT = 60  # steps of a contiguous relation, in all; each is a level of recursion
LONGEST_CLOSED = 8  # a larger whole shape is written in closed form only when all else has failed
OUTSIDE = "Beyond its support the CDF is constant"
RESCALED = "The rate only rescales"
INVERSE = "A CDF and its quantile undo each other"
REFLECTED = "Swapping the shapes reflects the Beta distribution"
CONTIGUOUS = "By the contiguous relation in a shape"
CLOSED = "A shape of 1 has a closed form"


def plain_cdf(rewriter: Rewriter, term: Term) -> Rewrite | None:
    case, (point, a, b) = rewriter.case, term.args
    is_beta = term.op == "beta_cdf"
    if not is_beta and b != ONE:
        return Rewrite(case.use("gamma-rescale", t=point, a=a, rate=b), RESCALED)
    if point.op == term.op.replace("cdf", "ppf") and point.args[1:] == (a, b):
        level = point.args[0]
        about = (
            case.proof.where("beta-quantile", q=level, a=a, b=b)
            if is_beta
            else case.proof.where("gamma-quantile", q=level, a=a, rate=b)
        )
        return Rewrite(linearly(eq(term, level), [case.apply(about)], [term, level]), INVERSE)
    if case.shows(point > 0) and (not is_beta or case.shows(point < 1)):
        return None
    if case.shows(point <= 0):
        return Rewrite(case.apply((axioms.beta_start if is_beta else axioms.gamma_start)(*term.args)), OUTSIDE)
    return Rewrite(case.apply(axioms.beta_end(*term.args)), OUTSIDE) if is_beta and case.shows(point >= 1) else None


def plain_quantile(rewriter: Rewriter, term: Term) -> Rewrite | None:
    case, (level, a, b) = rewriter.case, term.args
    if term.op == "gamma_ppf" and b != ONE:
        return Rewrite(case.use("gamma-quantile-rescale", q=level, a=a, rate=b), RESCALED)
    if level.op != term.op.replace("ppf", "cdf") or level.args[1:] != (a, b):
        return None
    if term.op == "beta_ppf":
        return Rewrite(case.use("beta-quantile-of-cdf", t=level.args[0], a=a, b=b), INVERSE)
    return Rewrite(case.use("gamma-quantile-of-cdf", t=level.args[0], a=a), INVERSE)


def gamma_cdf(rewriter: Rewriter, term: Term, closing: int = LONGEST_CLOSED) -> Rewrite | None:
    """Step the shape towards that of the first CDF met at this point, or to 1 if it is whole and at most `closing`."""
    if plain := plain_cdf(rewriter, term):
        return plain
    point, a, _ = term.args
    for other in _targets(rewriter, term, closing):
        shift = rewriter.offset(a, other.args[1])
        if other.args[0] != point or shift is None or abs(shift) > LONGEST_SHIFT:
            continue
        if not shift and a != ONE:
            return None
        rewriter.case.sign(point)
        if not shift:
            return Rewrite(rewriter.case.use("gamma-unit-shape", t=point, rate=1), CLOSED)
        relation = rewriter.case.use("gamma-raise-shape", t=point, a=a - 1 if shift > 0 else a, rate=1)
        return stepped(rewriter, term, relation, shift)
    return _keep(rewriter, term)


def beta_cdf(rewriter: Rewriter, term: Term, closing: int = LONGEST_CLOSED) -> Rewrite | None:
    """As for the Gamma CDF, in either shape, and after a reflection if the first CDF met lies the other way round."""
    if plain := plain_cdf(rewriter, term):
        return plain
    case, (point, a, b) = rewriter.case, term.args
    if point == HALF and a == b:
        return _symmetric(rewriter, term, case.use("beta-reflection", t=point, a=a, b=b))
    for other in _targets(rewriter, term, closing):
        if (shifts := _shifts(rewriter, term, other)) is None:
            if _shifts(rewriter, _mirror(rewriter, term), other) is not None:
                return Rewrite(case.use("beta-reflection", t=point, a=a, b=b), REFLECTED)
            continue
        if shifts == (0, 0) and ONE not in (a, b):
            return None
        case.sign(point)
        case.sign(rewriter.atoms.tidy(1 - point))
        if shifts == (0, 0):
            closed = (
                case.use("beta-unit-second", t=point, a=a) if b == ONE else case.use("beta-unit-first", t=point, b=b)
            )
            return Rewrite(closed, CLOSED)
        first, second = shifts
        if first:
            return stepped(
                rewriter, term, case.use("beta-raise-first", t=point, a=a - 1 if first > 0 else a, b=b), first
            )
        return stepped(
            rewriter, term, case.use("beta-raise-second", t=point, a=a, b=b - 1 if second > 0 else b), second
        )
    return _keep(rewriter, term)


def gamma_quantile(rewriter: Rewriter, term: Term) -> Rewrite | None:
    if plain := plain_quantile(rewriter, term):
        return plain
    level, a, _ = term.args
    return Rewrite(rewriter.case.use("gamma-quantile-unit-shape", q=level), CLOSED) if a == ONE else None


def beta_quantile(rewriter: Rewriter, term: Term) -> Rewrite | None:
    if plain := plain_quantile(rewriter, term):
        return plain
    case, (level, a, b) = rewriter.case, term.args
    if b == ONE:
        return Rewrite(case.use("beta-quantile-unit-second", q=level, a=a), CLOSED)
    mirror = _mirror(rewriter, term)
    if a != ONE and mirror != term and mirror not in rewriter.kept.get(term.op, []):
        return _keep(rewriter, term)
    reflection = case.use("beta-quantile-reflection", q=level, a=a, b=b)
    return _symmetric(rewriter, term, reflection) if mirror == term else Rewrite(reflection, REFLECTED)


def _keep(rewriter: Rewriter, term: Term) -> Rewrite | None:
    rewriter.kept.setdefault(term.op, []).append(term)
    return None


def _mirror(rewriter: Rewriter, term: Term) -> Term:
    first, a, b = term.args
    return node(term.op, rewriter.atoms.tidy(1 - first), b, a)


def _targets(rewriter: Rewriter, term: Term, closing: int) -> Iterator[Term]:
    """The CDFs that `term` might be reduced to, best first."""
    point, a, b = term.args
    for leaf in leaves(point):
        if leaf.op == term.op.replace("cdf", "ppf"):
            yield node(term.op, leaf, *leaf.args[1:])
    wholes = (rewriter.atoms.form(shape).integer for shape in (a, b))
    first, second = (whole if whole and whole <= closing else None for whole in wholes)
    if term.op == "beta_cdf" and second is not None and (first is None or second <= first):
        yield node(term.op, point, a, 1)
    elif first is not None:
        yield node(term.op, point, 1, b)
    yield from rewriter.kept.get(term.op, [])
    if term.op == "beta_cdf" and point == HALF and rewriter.offset(a, b) is not None:
        yield node(term.op, point, a, a)


def _shifts(rewriter: Rewriter, term: Term, other: Term) -> tuple[int, int] | None:
    first, second = (rewriter.offset(term.args[place], other.args[place]) for place in (1, 2))
    if term.args[0] != other.args[0] or first is None or second is None:
        return None
    return (first, second) if abs(first) + abs(second) <= LONGEST_SHIFT else None


def stepped(rewriter: Rewriter, term: Term, relation: Theorem, shift: int) -> Rewrite:
    """`relation` says that the value at the higher argument is the one at the lower, plus or minus a correction."""
    if shift > 0:
        return Rewrite(rewriter.matching(term, relation), CONTIGUOUS)
    higher, right = relation.conclusion.args
    correction = right.args[1]
    solved = higher + correction if right.op == "sub" else higher - correction
    return Rewrite(linearly(eq(term, solved), [relation], [term, higher, correction]), CONTIGUOUS)


def _symmetric(rewriter: Rewriter, term: Term, reflection: Theorem) -> Rewrite:
    """A value that is 1 less its own mirror image is 1/2."""
    mirror = result(reflection).args[1]
    same = rewriter.matching(mirror, reflexive(term))
    return Rewrite(linearly(eq(term, HALF), [reflection, same], [term, mirror]), "By symmetry")
