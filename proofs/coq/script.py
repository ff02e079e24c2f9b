"""Coq proof terms, and the lemmas of one file. A `Proof` says what it should prove; only Coq finds out if it does."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from proofs.coq.printing import ATOM, SAMPLE, Printer
from proofs.kernel.functions import DEFINITIONS
from proofs.kernel.language import TRUE, eq, forall, implies
from proofs.kernel.terms import Term, fresh, function, substitute, variable

# A proof of more inferences than this becomes a lemma, so that sharing it costs nothing and no term is deep.
LARGEST_INLINE = 24
STEP_NAME = re.compile(r"\bstep_\d+")


class Unreplayed(Exception):
    """No Coq proof of this step was found. That does not make it false."""


@cache
def prelude() -> dict[str, str]:
    """The text of each file of the prelude, by name."""
    paths = sorted(files("proofs.coq").joinpath("prelude").iterdir(), key=lambda path: path.name)
    return {path.name: path.read_text(encoding="ascii") for path in paths if path.name.endswith(".v")}


@cache
def prelude_lemmas() -> frozenset[str]:
    return frozenset(re.findall(r"^Lemma (\w+)", "".join(prelude().values()), re.MULTILINE))


@dataclass(frozen=True)
class Proof:
    """`text` is a Coq term. It may mention the `letters`, and the `hypotheses` under the script's names for them."""

    formula: Term
    text: str
    hypotheses: frozenset[Term] = frozenset()
    letters: frozenset[str] = frozenset()
    size: int = 1


Part = Proof | Term | str


class Script:
    def __init__(self) -> None:
        self.printer = Printer()
        self._places: dict[Term, int] = {}  # of each formula that was ever assumed
        self._names: dict[object, str] = {}
        self._lemmas: dict[str, str] = {}

    def hypothesis(self, formula: Term) -> str:
        """A hypothesis is named after its formula, so the nearest binder of that formula is the one meant."""
        return f"H_{self._places.setdefault(formula, len(self._places))}"

    def assume(self, formula: Term) -> Proof:
        return Proof(formula, self.hypothesis(formula), frozenset([formula]), self.printer.letters(formula), 0)

    def term(self, formula: Term, *parts: Part) -> Proof:
        """The first part, applied to the others."""
        words, hypotheses, letters, size = [], frozenset[Term](), frozenset[str](), 1
        for part in parts:
            if isinstance(part, Proof):
                part = self.call(part) if part.size > LARGEST_INLINE else part
                hypotheses, letters, size = hypotheses | part.hypotheses, letters | part.letters, size + part.size
                words.append(part.text)
            elif isinstance(part, Term):
                letters |= self.printer.letters(part)
                words.append(self.printer.text(part, ATOM))
            else:
                words.append(part)
        return Proof(formula, f"({' '.join(words)})", hypotheses, letters, size)

    def cite(self, formula: Term, lemma: str, *parts: Part) -> Proof:
        if lemma not in prelude_lemmas():
            raise Unreplayed(f"the prelude has no lemma {lemma}")
        return self.term(formula, lemma, *parts)

    def unstated(self, lemma: str, *parts: Part) -> Proof:
        """A proof of what no term can say. Having no formula, it must not become a lemma, so it counts for nothing."""
        return replace(self.cite(TRUE, lemma, *parts), size=0)

    def approach(self, term: Term) -> Part:
        return "infinity" if term.op == "infinity" else term

    def discharge(self, formula: Term, proof: Proof) -> Proof:
        bound = self.term(implies(formula, proof.formula), f"fun ({self.hypothesis(formula)} :", formula, ") =>", proof)
        return replace(bound, hypotheses=bound.hypotheses - {formula})

    def generalise(self, x: Term, proof: Proof) -> Proof:
        bound = self.term(forall(x, proof.formula), "fun", x, ": R =>", proof)
        return replace(bound, letters=bound.letters - x.free)

    def closed(self, proof: Proof) -> Proof:
        """That the proof's hypotheses imply its formula."""
        for hypothesis in reversed(self._in_order(proof.hypotheses)):
            proof = self.discharge(hypothesis, proof)
        return proof

    def reflexive(self, term: Term) -> Proof:
        return self.term(eq(term, term), "@eq_refl R", term)

    def chain(self, first: Proof, second: Proof) -> Proof:
        """From a == b and b == c, that a == c."""
        (a, b), (_, c) = first.formula.args, second.formula.args
        return second if a == b else first if b == c else self.term(eq(a, c), "eq_trans", first, second)

    def symmetric(self, equation: Proof) -> Proof:
        return self.term(eq(*reversed(equation.formula.args)), "eq_sym", equation)

    def rewrite(self, equation: Proof, place: Callable[[Term], Term], proof: Proof) -> Proof:
        """From a == b and place(a), that place(b)."""
        a, b = equation.formula.args
        if a == b:
            return proof
        x = fresh("x", proof.formula, equation.formula)
        return self.cite(place(b), "by_rewriting", function(x, place(x)), equation, proof)

    def congruence(self, term: Term, equations: Mapping[int, Proof]) -> Proof:
        """A value equals, or an assumed formula gives, itself with the arguments at these places changed."""
        proof, args = self.assume(term) if term.sort == "F" else self.reflexive(term), list(term.args)
        for index, equation in equations.items():

            def place(x: Term, index: int = index) -> Term:
                changed = Term(term.op, (*args[:index], x, *args[index + 1 :]))
                return changed if term.sort == "F" else eq(term, changed)

            proof = self.rewrite(equation, place, proof)
            args[index] = equation.formula.args[1]
        return proof

    def definition(self, term: Term) -> Proof:
        """That a defined function equals the kernel's definition. Most are the prelude's own, word for word."""
        formula, lemma = eq(term, DEFINITIONS[term.op](*term.args)), f"{term.op}_definition"
        if lemma in prelude_lemmas():  # a statement shows Coq's own meaning of it, or the textbook's
            return self.cite(formula, lemma, *term.args)
        return self.term(formula, "@eq_refl R", term, ":", formula)

    def computed(
        self,
        tactic: str,
        goal: Term,
        facts: Sequence[Proof] = (),
        is_atom: Callable[[Term], bool] = lambda term: term.op == "variable",
        shown_as: Sequence[Term] = (),
        values: Mapping[str, Term] = {},
    ) -> Proof:
        """Have a tactic show that the facts imply the goal, with a variable in the place of each atom.

        The tactic may be given the facts `shown_as` formulas over further variables, whose `values` complete them.
        """
        atoms: dict[Term, Term] = {}

        def abstract(term: Term) -> Term:
            if is_atom(term):
                return atoms.setdefault(term, variable(f"x{len(atoms)}"))
            return term.rebuilt(abstract)

        general = abstract(implies(shown_as or [fact.formula for fact in facts], goal))
        binders = self.printer.binders([x.name for x in atoms.values()])
        name = self._lemma(general, binders, general, tactic)
        return self.term(substitute(goal, values), name, *(substitute(atom, values) for atom in atoms), *facts)

    def call(
        self, proof: Proof, values: Mapping[str, Term] = {}, supply: Callable[[Term], Proof] | None = None
    ) -> Proof:
        """Make a lemma of the proof, and apply it to these values, with each hypothesis assumed or else supplied."""
        hypotheses, text = self._in_order(proof.hypotheses), self.printer.text
        letters = sorted(frozenset().union(*map(self.printer.letters, (proof.formula, *hypotheses))))
        binders = self.printer.binders(letters) + [f"({self.hypothesis(h)} : {text(h)})" for h in hypotheses]
        name = self._lemma((proof.formula, proof.hypotheses), binders, proof.formula, self.exact(proof, letters))
        given = [(supply or self.assume)(substitute(hypothesis, values)) for hypothesis in hypotheses]
        applied = self.term(substitute(proof.formula, values), name, *self.arguments(letters, values), *given)
        return replace(applied, size=1 + sum(each.size for each in given))

    def arguments(self, letters: Sequence[str], values: Mapping[str, Term] = {}) -> list[Term]:
        """What goes with `Printer.binders` of the same letters."""
        return [values.get(letter, variable(letter)) for letter in sorted(letters, key=SAMPLE.__ne__)]

    def exact(self, proof: Proof, bound: Iterable[str]) -> str:
        """The tactic for a whole proof. A letter that only its middle mentions may have any value."""
        spare = sorted(proof.letters.difference(bound))
        lets = (f"let {self.printer.name(x)} := {'fun _ : R => 0' if x == SAMPLE else 0} in " for x in spare)
        return f"exact ({''.join(lets)}{proof.text})"

    def lemmas_under(self, text: str) -> list[str]:
        """The lemmas that a text rests on, in an order that Coq can read. A search leaves others behind."""
        wanted, found = set(STEP_NAME.findall(text)), []
        for name, lemma in reversed(self._lemmas.items()):
            if name in wanted:
                wanted.update(STEP_NAME.findall(lemma))
                found.append(lemma)
        return found[::-1]

    def _in_order(self, hypotheses: Iterable[Term]) -> list[Term]:
        return sorted(hypotheses, key=self._places.__getitem__)

    def _lemma(self, key: object, binders: list[str], formula: Term, tactic: str) -> str:
        if key not in self._names:
            name = self._names[key] = f"step_{len(self._names) + 1}"
            head = " ".join([name, *binders])
            self._lemmas[name] = f"Lemma {head} :\n  {self.printer.text(formula)}.\nProof. {tactic}. Qed."
        return self._names[key]
