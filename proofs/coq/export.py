"""A folder of Coq files: the prelude, and a file for each theorem, which cites the listed theorems that it uses."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from textwrap import fill

from proofs import registry
from proofs.coq.arithmetic import Oracles
from proofs.coq.enclosures import enclosure
from proofs.coq.folder import INTERVAL_FILE, PROJECT_FILE, Folder, Premise
from proofs.coq.printing import NOT, OR, SAMPLE, Printer
from proofs.coq.replay import Replay
from proofs.coq.script import Proof, Script, Unreplayed, prelude
from proofs.kernel.definedness import definedness
from proofs.kernel.gate import Accepted, Statement
from proofs.kernel.language import all_of
from proofs.kernel.logic import Theorem
from proofs.kernel.terms import Term
from proofs.result import accepted
from proofs.tactics.context import derivation

CLAIM = "claim"
PROJECT = "-Q . Priorproof\n-arg -w -arg -ambiguous-paths\n"
IMPORT_INTERVAL = "Import Enclosures."
LINE_WIDTH = 110


def theorems_folder(names: Iterable[str], advance: Callable[[int], None] = lambda _: None) -> Folder:
    export = _Export(tuple(dict.fromkeys(names)))
    for name in export.asked:
        export.listed(name)
        advance(1)
    return export.folder()


def claim_folder(statement: Statement, proof: Accepted) -> Folder:
    export = _Export((CLAIM,))
    export.add(CLAIM, "A claim", statement, proof.theorems, proof.enclosures)
    return export.folder()


def coq_name(name: str) -> str:
    """Of a listed theorem, and of its file."""
    return re.sub(r"[^A-Za-z0-9]", "_", name)


@cache
def _listed_by_formula() -> dict[Term, list[str]]:
    found: dict[Term, list[str]] = {}
    for name in registry.names():
        found.setdefault(registry.statement(name).formula, []).append(name)
    return found


@dataclass(frozen=True)
class _Written:
    text: str
    premises: tuple[Premise, ...]
    leading: tuple[Premise, ...]  # those of the theorem itself, and not only of its definedness


class _Export:
    def __init__(self, asked: tuple[str, ...]) -> None:
        self.asked, self.oracles = asked, Oracles()
        self.written: dict[str, _Written] = {}

    def listed(self, name: str) -> _Written:
        if name not in self.written:
            entry = registry.entry(name)
            self.add(name, entry.title, entry.statement, accepted(name)[0].theorems, ())
        return self.written[name]

    def add(
        self, name: str, title: str, statement: Statement, theorems: Sequence[Theorem], enclosures: Sequence[Term]
    ) -> None:
        self.written[name] = _File(self, name, statement, enclosures).written(title, theorems)

    def folder(self) -> Folder:
        theorems = {f"{coq_name(name)}.v": written.text for name, written in self.written.items()}
        files = {f"prelude/{name}": text for name, text in prelude().items()} | theorems
        if not any(IMPORT_INTERVAL in text for text in theorems.values()):
            files.pop(INTERVAL_FILE, None)
        files[PROJECT_FILE] = PROJECT + "".join(f"{path}\n" for path in files)
        return Folder(files, tuple(premise for name in self.asked for premise in self.written[name].premises))


class _File:
    def __init__(self, export: _Export, name: str, statement: Statement, enclosures: Sequence[Term]) -> None:
        self.export, self.name, self.statement, self.enclosures = export, name, statement, enclosures
        self.script = Script()
        self.replay = Replay(self.script, export.oracles, self._cited)
        self.premises: dict[Term, Premise] = {}
        self.citations: dict[str, None] = {}
        # The statement's own letters are named first, so that no other takes their spelling.
        self.script.printer.binders(list(statement.variables))
        self.script.printer.text(statement.formula)

    def written(self, title: str, theorems: Sequence[Theorem]) -> _Written:
        script, name, is_asked = self.script, coq_name(self.name), self.name in self.export.asked
        proofs = {name: self.replay.proof(theorems[0])}
        if is_asked and (needs := definedness(self.statement.conclusion)):
            parts = [self.replay.proof(theorem) for theorem in theorems[len(needs) : 0 : -1]]
            proofs[f"{name}_defined"] = reduce(
                lambda b, a: script.term(all_of(a.formula, b.formula), "conj", a, b), parts
            )
        stated = [self._theorem(label, proof) for label, proof in proofs.items()]
        statements, endings, premises = zip(*stated, strict=True)
        lemmas = script.lemmas_under(" ".join(endings))
        body = "\n".join([*lemmas, "", *endings])
        required = [coq_name(cited) for cited in self.citations if f"({coq_name(cited)}.{coq_name(cited)}" in body]
        has_enclosure = "; enclose (" in body
        printed = [*(each.name for each in self.premises.values()), *(f"{label}_statement" for label in proofs)]
        sections = [
            fill(
                f"(* {_comment(title)}. The words are defined in prelude/Definitions.v. *)",
                LINE_WIDTH,
                subsequent_indent="   ",
            ),
            "From Priorproof Require Import Definitions.",
            *map(self._premise_text, self.premises.values()),
            "\n\n(* Each term of the conclusion is inside its domain, so no filler value matters. *)\n".join(
                statements
            ),
            "(* The kernel's derivation, replayed. What it imports is seen only inside this module. *)",
            f"From Priorproof Require {' '.join(['Prelude', *['Enclosures'] * has_enclosure, *required])}.",
            "\n".join(["Module Replay.", "Import Prelude.", *[IMPORT_INTERVAL] * has_enclosure]),
            body,
            "End Replay.",
            *(f"Theorem {label} : {label}_statement.\nProof. exact Replay.{label}_holds. Qed." for label in proofs),
            *["\n".join([*(f"Print {x}." for x in printed), *(f"Print Assumptions {x}." for x in proofs)])] * is_asked,
        ]
        return _Written("\n\n".join(sections) + "\n", tuple(self.premises.values()), premises[0])

    def _cited(self, theorem: Theorem) -> Proof | None:
        for name in () if theorem.hypotheses else _listed_by_formula().get(theorem.conclusion, ()):
            if name != self.name and derivation(name)[0] is theorem:
                premises, statement = self.export.listed(name).leading, registry.statement(name)
                self.citations[name] = None
                self.replay.premises |= {premise.formula: premise.reason for premise in premises}
                assumed = [self.script.assume(premise.formula) for premise in premises]
                letters = self.script.arguments([*statement.variables, *self._sample(statement.formula, premises)])
                split = len(letters) - len(statement.variables)
                label = f"{coq_name(name)}.{coq_name(name)}"
                return self.script.term(theorem.conclusion, label, *letters[:split], *assumed, *letters[split:])
        return None

    def _sample(self, formula: Term, premises: Iterable[Premise] = ()) -> list[str]:
        formulas = [formula, *(premise.formula for premise in premises)]
        return [SAMPLE] * any(SAMPLE in self.script.printer.letters(each) for each in formulas)

    def _supplied(self, hypothesis: Term) -> Proof:
        if hypothesis in self.enclosures and hypothesis not in self.statement.premises:
            try:
                return enclosure(self.script, self.export.oracles, hypothesis)
            except Unreplayed as reason:
                self.replay.premises[hypothesis] = str(reason)
        return self.script.assume(hypothesis)

    def _theorem(self, label: str, proof: Proof) -> tuple[str, str, tuple[Premise, ...]]:
        """The statement, the theorem that proves it, and its premises."""
        script, printer, statement = self.script, self.script.printer, self.statement
        goal = proof.formula
        proof = script.call(proof, supply=self._supplied)
        premises = []
        for formula, reason in self.replay.premises.items():
            if formula in proof.hypotheses and formula not in statement.premises:
                is_whole = goal == statement.conclusion and _variable_count(formula) >= len(statement.variables)
                fresh = Premise(self.name, f"premise_{len(self.premises) + 1}", formula, reason, is_whole)
                premises.append(self.premises.setdefault(formula, fresh))
        sample = self._sample(all_of(*statement.premises, goal), premises)
        lines = [f"forall {binder}," for binder in printer.binders(sample)]
        lines += [f"{each.name}{' observation' * len(self._sample(each.formula))} ->" for each in premises]
        lines += [f"forall {binder[1:-1]}," for binder in printer.binders(list(statement.variables))]
        lines += _filled(f"{printer.text(premise, OR)} ->" for premise in statement.premises)
        lines += _conjuncts(printer, goal)
        bound = [*map(printer.name, sample), *(script.hypothesis(each.formula) for each in premises)]
        bound += map(printer.name, statement.variables)
        bound += [
            script.hypothesis(p) if p not in statement.premises[:i] else "_" for i, p in enumerate(statement.premises)
        ]
        tactic = f"intros {' '.join(bound)}. " * bool(bound) + script.exact(proof, [*sample, *statement.variables])
        definition = "\n  ".join([f"Definition {label}_statement : Prop :=", *lines]) + "."
        return definition, f"Lemma {label}_holds : {label}_statement.\nProof. {tactic}. Qed.", tuple(premises)

    def _premise_text(self, premise: Premise) -> str:
        head = " ".join([premise.name, *self.script.printer.binders(self._sample(premise.formula))])
        remark = " It may be the whole claim in other words." * premise.may_be_whole
        definition = f"Definition {head} : Prop :=\n  {self.script.printer.text(premise.formula)}."
        return f"(* Assumed, not proved.{remark} *)\n{definition}"


def _variable_count(closed: Term) -> int:
    return 1 + _variable_count(closed.args[0].args[0]) if closed.op == "forall" else 0


def _comment(text: str) -> str:
    """Coq reads quotes and nested comments inside a comment."""
    return re.sub(r'["*]', "", text.encode("ascii", "ignore").decode())


def _filled(phrases: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) < LINE_WIDTH:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines


def _conjuncts(printer: Printer, formula: Term) -> list[str]:
    """A long conjunction gets a line for each part."""
    if formula.op != "and" or len(printer.text(formula)) < LINE_WIDTH:
        return [printer.text(formula)]
    left, right = (
        _conjuncts(printer, part) if part.op == "and" else [printer.text(part, NOT)] for part in formula.args
    )
    if formula.args[0].op == "and":
        left[0] = f"({left[0]}"
        left[-1] += ")"
    return [*left[:-1], f"{left[-1]} /\\", *right]
