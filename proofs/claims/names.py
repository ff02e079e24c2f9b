"""The names of one claim: which spellings are one variable, and which could be taken for each other."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from proofs.claims.chance import RandomVariables
from proofs.claims.errors import ClaimError, quoted
from proofs.kernel.terms import Term

# Cyrillic and Greek letters that are drawn as these Latin ones are.
HOMOGLYPHS = str.maketrans("аеорсухіјѕһԁԛԝАВЕКМНОРСТХЅІЈοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijshdqwABEKMHOPCTXSIJoABEZHIKMNOPTYX")
CONSTANTS = {"pi": "pi", "π": "pi", "e": "e"}


def plain_name(name: str) -> str:
    """As in Python, look-alikes such as the micro sign and the letter mu are one name."""
    return unicodedata.normalize("NFKC", name)


def gist(name: str) -> str:
    """What is left of a name that someone might spell another way: θ_1, Theta1 and theta1 have one gist."""
    spelled = (
        unicodedata.name(letter).split()[-1] if unicodedata.name(letter, "").startswith("GREEK") else letter
        for letter in name
    )
    return "".join(spelled).casefold().replace("_", "").replace("lamda", "lambda")


def _drawn(name: str) -> str:
    """One text for the spellings that differ only in their code, such as the micro sign and mu."""
    return unicodedata.normalize("NFC", name).replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}")


def _alike(first: str, second: str) -> ClaimError:
    codes = f"{first!a} and {second!a}"
    return ClaimError(f"{quoted(first)} and {quoted(second)} look alike but differ ({codes}); use one, or rename")


@dataclass(frozen=True)
class Definition:
    """A name of the user's own for a term or a formula. One without parameters may have any variables."""

    name: str
    parameters: tuple[str, ...]
    body: Term

    @property
    def usage(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name


class Names:
    def __init__(self, defined: Mapping[str, Definition] | None = None, parameters: Collection[str] = ()) -> None:
        self.defined = defined or {}
        self.parameters = parameters  # of the definition that is being read, if one is
        self.spellings: dict[str, str] = {}  # of each variable, by its look
        self.looks: dict[str, str] = {}  # likewise of their names, and of those that definitions bring in
        self.called: set[str] = set()
        self.bound: set[str] = set()
        self.swept: set[str] = set()  # those of them that may pass through fractions
        self.random = RandomVariables()
        self.averaged: list[str] = []  # the random variables of each P, E and Var so far

    def variable(self, spelling: str) -> str:
        """The variable that this spelling names. Two names that look alike are never two, nor silently one."""
        name = plain_name(spelling)
        if name in CONSTANTS:
            raise ClaimError(f"{spelling} is the constant {CONSTANTS[name]}; give the variable another name")
        if name in self.defined and not self.defined[name].parameters:
            raise ClaimError(f"{spelling} has a definition; give the variable another name")
        if name in self.defined:
            raise ClaimError(f"{spelling} is a function; write {self.defined[name].usage}, or rename the variable")
        first = self.spellings.setdefault(name.translate(HOMOGLYPHS), spelling)
        if _drawn(first) != _drawn(spelling):
            raise _alike(first, spelling)
        self.meet(name)
        self._keep_apart(name)
        return name

    def meet(self, *names: str) -> None:
        for name in names:
            if (first := self.looks.setdefault(name.translate(HOMOGLYPHS), name)) != name:
                raise _alike(first, name)

    def function(self, name: str) -> None:
        self.called.add(name)
        self._keep_apart(name)

    def _keep_apart(self, name: str) -> None:
        if name in self.called and name in self.spellings:
            raise ClaimError(
                f"{name} is both a variable and a function; write {name}*(...) for a product, or rename it"
            )
