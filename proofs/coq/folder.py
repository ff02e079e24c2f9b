"""What an export gives. Unlike the theorems that it came from, it can leave its process."""

from dataclasses import dataclass, field

from proofs.kernel.terms import Term

PROJECT_FILE, INTERVAL_FILE = "_CoqProject", "prelude/Enclosures.v"


@dataclass(frozen=True)
class Premise:
    """What a theorem's statement assumes beyond its conditions, because Coq was given no proof of it.

    One with as many variables as the theorem `may_be_whole`: the prover rewrites a claim before it encloses it.
    """

    theorem: str
    name: str
    formula: Term
    reason: str
    may_be_whole: bool


@dataclass(frozen=True)
class Folder:
    """The text of each file by its path, and the premises of the theorems that were asked for."""

    files: dict[str, str] = field(hash=False)
    premises: tuple[Premise, ...]

    @property
    def needs(self) -> list[str]:
        """What must be installed to build it."""
        return ["Coq", "Coquelicot", *["CoqInterval"] * (INTERVAL_FILE in self.files)]
