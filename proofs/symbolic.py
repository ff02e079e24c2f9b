"""The sympy view of a term, which sympy can print, evaluate and differentiate. Only plain numbers are worked out."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, ClassVar

import mpmath
import sympy
from sympy.core.function import ArgumentIndexError
from sympy.logic.boolalg import Boolean

from proofs.kernel.calculus import derivative, split_conditions
from proofs.kernel.functions import FUNCTIONS, Function
from proofs.kernel.language import all_of, where
from proofs.kernel.terms import SIGNATURES, Refused, Term, function, node, variable
from proofs.notation import equivalence, latex_name, opened, written_arguments
from verify.evaluate.values import approximation

DOUBLE_BITS = 53


class _Special(sympy.Function):  # type: ignore[misc]
    """A function of the table that sympy lacks. It stays as written, but has values and derivatives."""

    record: ClassVar[Function]

    @classmethod
    def at(cls, args: list[Any]) -> Term:
        return node(cls.record.op, *args, *[cls.record.default or 0] * (max(cls.nargs) - len(args)))

    def _eval_evalf(self, prec: int) -> sympy.Float | None:
        # Twice the precision in an irrational argument allows for a steep function.
        args = [
            arg if arg.is_Rational or arg.is_Float else arg.evalf(mpmath.libmp.prec_to_dps(2 * prec + 64))
            for arg in self.args
        ]
        if not all(arg.is_Rational or arg.is_Float for arg in args):
            return None
        exact = [Fraction(int(number.p), int(number.q)) for number in map(sympy.Rational, args)]
        value = approximation(self.at(exact), prec)
        return sympy.nan if value is None else sympy.Float(value, precision=prec)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        letters = [variable(f"x{place}") for place in range(len(self.args))]
        slope = _slope(self.at(letters), letters[argindex - 1])
        if slope is None:
            raise ArgumentIndexError(self, argindex)
        return to_sympy(slope).xreplace(dict(zip(map(to_sympy, letters), self.args, strict=True))).doit(deep=True)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        point, *parameters = map(printer._print, self.args)
        letter = latex_name(self.record.op)
        written = rf"{letter}\left({'; '.join(filter(None, [point, ', '.join(parameters)]))}\right)"
        return written if exp is None else rf"{{{written}}}^{{{exp}}}"


def _slope(term: Term, x: Term) -> Term | None:
    """The derivative of a function of distinct variables in one of them. A shape has none in closed form."""
    first, *parameters = term.args or [x]
    record = FUNCTIONS[term.op]
    if record.inverse:  # by implicit differentiation of cdf(quantile) == level
        cdf = node(record.inverse, first, *parameters)
        density, direct = _slope(cdf, first), None if x == first else _slope(cdf, x)
        if density is None or (direct is None and x != first):
            return None
        return function(first, 1 / density if direct is None else -direct / density)(term)
    if term.op == "gamma_cdf" and x == parameters[1]:
        return first / x * node("gamma_pdf", *term.args)
    try:
        conditions, result = split_conditions(derivative(function(x, term), x))
    except Refused:
        return None
    # Beyond its support a CDF is flat.
    inside = [condition for condition in conditions if x in condition.args] if record.slope else []
    return where(all_of(*inside), result.args[2], 0) if inside else result.args[2]


def _numeric(special: type[_Special]) -> Callable[..., Any]:
    """The function for `lambdify`: on floats, on NumPy's arrays, or on mpmath's numbers at mpmath's precision."""

    def compute(*args: Any) -> Any:
        if any(getattr(arg, "ndim", 0) for arg in args):
            import numpy

            return numpy.vectorize(compute, otypes=[float])(*args)
        is_mpmath = any(isinstance(arg, mpmath.mpf) for arg in args)
        value = special(*args)._eval_evalf(mpmath.mp.prec if is_mpmath else DOUBLE_BITS)
        return (
            mpmath.mpf(value or 0 if value is not None else "nan")
            if is_mpmath
            else float(sympy.nan if value is None else value)
        )

    return compute


def _special(record: Function) -> type[_Special]:
    arity = len(SIGNATURES[record.op][0])
    nargs = (arity,) if record.default is None else (arity - 1, arity)
    special: Any = sympy.FunctionClass(
        record.name, (_Special,), {"record": record, "nargs": nargs, "__module__": __name__}
    )
    special._imp_ = staticmethod(_numeric(special))
    return special  # type: ignore[no-any-return]


class observation(sympy.Function):  # type: ignore[misc]
    nargs = 1

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return f"x_{{{printer._print(self.args[0])}}}" + ("" if exp is None else f"^{{{exp}}}")


class _Formula(Boolean):  # type: ignore[misc]
    """A kind of formula that sympy lacks."""

    template: ClassVar[str]

    def _latex(self, printer: Any) -> str:
        return self.template % tuple(map(printer._print, self.args))


class Converges(_Formula):
    template = r"%s \text{ converges}"


def _substituted(x: sympy.Symbol, body: sympy.Basic, old: sympy.Basic, new: sympy.Basic) -> tuple[Any, Any]:
    """A bound variable and its body after a substitution, which neither replaces that variable nor is captured."""
    if x in old.free_symbols:
        return x, body
    renamed = sympy.Dummy(x.name) if x in new.free_symbols else x
    return renamed, body.subs(x, renamed).subs(old, new)


class Limit(sympy.Limit):  # type: ignore[misc]
    """sympy's own would let `subs` put a number in place of its variable."""

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> sympy.Basic:
        body, x, point, side = self.args
        x, body = _substituted(x, body, old, new)
        return Limit(body, x, point.subs(old, new), side)


class _Quantifier(_Formula):
    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        return [self.args[0]]

    @property
    def free_symbols(self) -> set[sympy.Symbol]:
        return set(self.args[1].free_symbols) - {self.args[0]}

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> sympy.Basic:
        x, body = self.args
        return self.func(*_substituted(x, body, old, new))


class ForAll(_Quantifier):
    template = r"\forall %s \colon \left(%s\right)"


class Exists(_Quantifier):
    template = r"\exists %s \colon \left(%s\right)"


CONSTANTS = {"infinity": sympy.oo, "minus_infinity": -sympy.oo, "true": sympy.true, "pi": sympy.pi, "e": sympy.E}
FORMULAS = {"eq": sympy.Eq, "lt": sympy.Lt, "le": sympy.Le, "and": sympy.And, "or": sympy.Or, "implies": sympy.Implies}
RANGES = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
SYMPYS_OWN = {
    "exp": sympy.exp, "log": sympy.log, "sqrt": sympy.sqrt, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max,
    "floor": sympy.floor, "ceil": sympy.ceiling, "gamma": sympy.gamma, "factorial": sympy.factorial,
    "binomial": sympy.binomial, "digamma": sympy.digamma, "erf": sympy.erf, "erfc": sympy.erfc,
    "sinh": sympy.sinh, "cosh": sympy.cosh, "tanh": sympy.tanh,
    "polygamma": sympy.polygamma, "lambertw": sympy.LambertW,
}  # fmt: skip
SPECIALS = {
    op: _special(record)
    for op, record in FUNCTIONS.items()
    if record.usage and not record.sorts and op not in SYMPYS_OWN | CONSTANTS
}
CONSTRUCTORS = SYMPYS_OWN | SPECIALS | {"observation": observation}
globals().update(SPECIALS)  # so that `from proofs.symbolic import beta_cdf` works, and expressions pickle


def to_sympy(term: Term) -> sympy.Basic:
    """`term` over plain symbols. They carry no assumptions, which sympy would use to drop conditions."""
    if sides := equivalence(term):
        return sympy.Equivalent(*map(to_sympy, sides), evaluate=False)
    if term.args and term.args[0].sort in "MP":
        return _binding(term)
    args = [to_sympy(arg) for arg in term.args]
    match term.op:
        case "number":
            return sympy.Rational(*term.value.as_integer_ratio())
        case "variable":
            return sympy.Symbol(term.name)
        case "add" | "sub":
            right = args[1] if term.op == "add" else _product(sympy.S.NegativeOne, args[1])
            return sympy.Add(*sympy.Add.make_args(args[0]), *sympy.Add.make_args(right), evaluate=False)
        case "mul":
            return _product(*args)
        case "div":
            return _product(args[0], _power(args[1], sympy.S.NegativeOne))
        case "pow":
            return _power(*args)
        case "neg":
            return _product(sympy.S.NegativeOne, args[0])
        case "not":
            return (
                sympy.Ne(*args[0].args, evaluate=False) if term.args[0].op == "eq" else sympy.Not(*args, evaluate=False)
            )
        case "integer":
            return sympy.Contains(args[0], sympy.Integers, evaluate=False)
        case "where":
            return sympy.Piecewise((args[1], args[0]), (args[2], True), evaluate=False)
        case "indicator":
            return to_sympy(where(term.args[0], 1, 0))
        case op if op in SPECIALS:
            return SPECIALS[op](*args[: len(written_arguments(term))], evaluate=False)
    return CONSTANTS[term.op] if term.op in CONSTANTS else (CONSTRUCTORS | FORMULAS)[term.op](*args, evaluate=False)


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    return sympy.Pow(base, exponent, evaluate=bool(base.is_Rational and base and exponent.is_Integer))


def _product(*operands: sympy.Expr) -> sympy.Expr:
    """Numbers are gathered in front. With one further along, sympy would print -2*x/(a*b) as -x*2/a*b."""
    factors = [factor for operand in operands for factor in sympy.Mul.make_args(operand)]
    coefficient = sympy.Mul(*(factor for factor in factors if factor.is_Rational))
    rest = [factor for factor in factors if not factor.is_Rational]
    return sympy.Mul(*([] if coefficient == 1 else [coefficient]), *rest, evaluate=False)


def _binding(term: Term) -> sympy.Basic:
    rest = term.args[1:]
    x, body = map(to_sympy, opened(term))
    match term.op:
        case op if op in RANGES:
            return RANGES[op](body, (x, *map(to_sympy, rest)))
        case "summable":
            return Converges(sympy.Sum(body, (x, to_sympy(rest[0]), sympy.oo)))
        case "integrable":
            return Converges(sympy.Integral(body, (x, *map(to_sympy, rest))))
        case "limit":
            return Limit(body, x, to_sympy(rest[0]))
        case "derivative" | "diff":
            slope = sympy.Derivative(body, x, evaluate=False)
            there = slope if to_sympy(rest[0]) == x else sympy.Subs(slope, x, to_sympy(rest[0]))
            return there if term.op == "diff" else sympy.Eq(there, to_sympy(rest[1]), evaluate=False)
        case "tends":
            approach, value = rest
            point = to_sympy(approach.args[0]) if approach.args else sympy.oo
            side = "+" if approach.op == "above" else "-"
            return sympy.Eq(Limit(body, x, point, side), to_sympy(value), evaluate=False)
    return {"forall": ForAll, "exists": Exists}[term.op](x, body)
