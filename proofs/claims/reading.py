"""A statement, its conditions and its integers, however they were given, as one Statement."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from proofs.claims.chance import RandomVariables
from proofs.claims.doubts import Doubt, shared_ranges, stray_names
from proofs.claims.errors import ClaimError, Source, quoted
from proofs.claims.grammar import DECLARATION, Reader
from proofs.claims.limits import LONGEST_TEXT, MOST_PARTS, Budget
from proofs.claims.names import CONSTANTS, Definition, Names
from proofs.kernel.language import integer
from proofs.kernel.terms import Term, variable
from proofs.statement import Statement, conjuncts
from proofs.statement import parts as parts_of

if TYPE_CHECKING:
    from proofs.claims.expressions import Converter

STATEMENT, CONDITIONS, INTEGERS, EXPRESSION = "the statement", "the conditions", "the integers", "the expression"
LOST_CONDITION = (
    f"{CONDITIONS}: sympy turned one into True, and text does not carry what a symbol assumes; give that one as text"
)


@dataclass(frozen=True)
class Claim:
    """`wording` is the statement as it was typed. `read_as` is how it was read, if more than spacing differs."""

    statement: Statement
    wording: str
    read_as: str | None
    doubts: tuple[Doubt, ...]
    random: RandomVariables = field(default_factory=RandomVariables)


def parse(statement: object, given: object = (), integers: object = ()) -> Statement:
    return read(statement, given, integers).statement


def read(
    statement: object, given: object = (), integers: object = (), defined: Mapping[str, Definition] | None = None
) -> Claim:
    """Read a claim. Each argument is text or sympy, and the last two may be lists. Raises ClaimError."""
    if isinstance(statement, str) and not statement.strip():
        raise ClaimError('the statement is empty; write a comparison such as "x**2 >= 0"')
    return _with_random_variables(STATEMENT, statement, _listed(given), _listed(integers), Names(defined))


def read_quantity(expression: object, given: object = (), integers: object = ()) -> Claim:
    """A real term under conditions, as the claim that it is at most 0. `read_as` is about the term alone."""
    return _with_random_variables(EXPRESSION, expression, _listed(given), _listed(integers), Names())


def read_expression(text: object, defined: Mapping[str, Definition] | None = None) -> Term:
    """A real term, as text or in sympy."""
    if not isinstance(text, str):
        return _converter(Budget(), Names()).term(text, EXPRESSION)
    return Reader(Source(EXPRESSION, text), Budget(), Names(defined)).expression_alone()


def _with_random_variables(
    role: str, subject: object, parts: list[object], counts: list[object], names: Names
) -> Claim:
    """With any, it is read twice: first to learn the conditions, by which P is then written in fewer words."""
    budget = Budget()
    for part in parts:
        if isinstance(part, str) and DECLARATION.search(part):
            Reader(Source(CONDITIONS, part), budget, names).declarations()
    claim, facts = _read(role, subject, parts, counts, names)
    if not names.random.laws:
        return claim
    conditioned = names.random.parameters.union(*(condition.free for condition in claim.statement.conditions))
    names.random.refuse_outside(CONDITIONS, conditioned)
    names.random.refuse_outside(role, claim.statement.conclusion.free | names.bound)
    indices = names.bound - names.swept - set(claim.statement.variables)
    names.random = names.random.knowing(facts, names.bound, indices)
    shorter = _read(role, subject, parts, counts, names)[0]
    return shorter if indices.isdisjoint(shorter.statement.variables) else claim


def _read(
    role: str, subject: object, parts: list[object], counts: list[object], names: Names
) -> tuple[Claim, list[Term]]:
    """The claim, and those of its premises that hold no P, E or Var."""
    budget = Budget()
    symbols = [entry for entry in counts if getattr(entry, "is_Symbol", False)]
    is_text = not symbols and all(isinstance(part, str) for part in (subject, *parts))
    converter = None if is_text else _converter(budget, names)
    if converter and not isinstance(subject, str):
        main = converter.formula(subject, role) if role == STATEMENT else converter.term(subject, role)
    else:
        reader = Reader(Source(role, str(subject)), budget, names)
        main = reader.statement() if role == STATEMENT else reader.expression_alone()

    formulas: list[Term] = []
    facts: list[Term] = []
    doubts: list[Doubt] = []
    for part in parts:
        listed: Iterable[Term]
        if converter and not isinstance(part, str):
            listed = [] if _is_true(part) else [converter.formula(part, CONDITIONS)]
        else:
            listed = Reader(Source(CONDITIONS, str(part)), budget, names).conditions()
        start, averages = len(formulas), len(names.averaged)
        for formula in listed:
            formulas.append(formula)
            if len(names.averaged) == averages:
                facts += conjuncts(formula)
            averages = len(names.averaged)
        doubts += shared_ranges(formulas[start:])

    wholes = _integer_names(counts, names)
    names.random.refuse_outside(INTEGERS, wholes)
    if converter:
        converter.declare(symbols, INTEGERS)
        formulas, wholes = converter.assumptions() + formulas, wholes + converter.integers()
    conditions = tuple(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
    used = main.free.union(names.random.parameters, *(condition.free for condition in conditions))
    if converter and any(map(_is_true, parts)) and not used <= converter.symbols.keys():
        raise ClaimError(LOST_CONDITION)
    _refuse_idle(conditions, [name for name in wholes if name not in used | names.bound], used)
    conditions += tuple(names.random.domains(name for name in names.random.laws if name not in names.averaged))
    used = main.free.union(*(condition.free for condition in conditions))
    conclusion = main if role == STATEMENT else main <= 0
    formal = Statement(conclusion, conditions, tuple(name for name in dict.fromkeys(wholes) if name in used))
    if converter:
        formal = converter.without_empty_ranges(formal)
    read_as = str(formal.conclusion if role == STATEMENT else formal.conclusion.args[0])
    wording = " ".join(subject.split()) if isinstance(subject, str) else read_as
    doubts = [doubt for doubt in (*doubts, *stray_names(formal)) if not set(doubt.conditions) <= set(conditions)]
    differs = wording.replace(" ", "") != read_as.replace(" ", "")
    claim = Claim(formal, wording, read_as if differs else None, tuple(doubts), names.random)
    return claim, [*(integer(variable(name)) for name in wholes), *facts]


def _refuse_idle(conditions: Iterable[Term], unused: list[str], used: frozenset[str]) -> None:
    """What cannot bear on any variable was meant to, and is not passed over."""
    if unused:
        known = f"its variables are {', '.join(sorted(used))}" if used else "it has no variables"
        raise ClaimError(f"{INTEGERS}: the claim has no {quoted(unused[0])}; {known}")
    for condition in conditions:
        constant = next((part for part in parts_of(condition) if part.op in CONSTANTS), None)
        if constant is not None and not condition.free:
            advice = f"{constant} is a constant, so {condition} has no variable; give the variable another name"
            raise ClaimError(f"{CONDITIONS}: {advice}")


def _converter(budget: Budget, names: Names) -> "Converter":
    from proofs.claims.expressions import Converter  # sympy is slow to load, and text does not need it

    return Converter(budget, names)


def _is_true(condition: object) -> bool:
    """sympy turns p > 0 into `true` when p was declared positive; the declaration is read instead."""
    return type(condition).__name__ == "BooleanTrue"


def _listed(given: object) -> list[object]:
    if given is None:
        return []
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    parts = list(islice(given, MOST_PARTS + 1))
    if len(parts) > MOST_PARTS:
        raise ClaimError(f"the claim is too long: a list may have at most {MOST_PARTS} entries")
    return sorted(parts, key=str) if isinstance(given, set | frozenset) else parts


def _integer_names(entries: list[object], names: Names) -> list[str]:
    spellings = []
    for entry in entries:
        if getattr(entry, "is_Symbol", False):
            spellings.append(str(getattr(entry, "name", "")))
            continue
        if not isinstance(entry, str) or len(entry) > LONGEST_TEXT:
            raise ClaimError(f'{INTEGERS}: expected a short list of variables, such as "n,x"')
        for name in re.findall(r"[^,\s]+", entry):
            if not name.isidentifier():
                raise ClaimError(f'{INTEGERS}: {quoted(name)} is not a variable; list names only, as in "n,x"')
            spellings.append(name)
    try:
        return list(map(names.variable, spellings))
    except ClaimError as fault:
        raise ClaimError(f"{INTEGERS}: {fault}") from None
