"""What a paper's file says, once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from proofs.claims import Claim
from proofs.claims.names import Definition
from proofs.kernel.terms import Term
from proofs.prover.hints import Hint
from verify.audit.results import Source, Verdict


@dataclass(frozen=True)
class Entry:
    """A `claim`, a `printed` number or a `table`. It may use `lemmas`, which are earlier ids, and listed `theorems`.

    In a shipped paper, `evidence` covers what the claim language cannot say, and `also` holds cross-checks. Each names
    a listed theorem, or a function of `checks` with its arguments.
    """

    id: str
    paper: str = ""
    section: str = ""
    where: str = ""
    text: str = ""
    note: str = ""
    omits: tuple[str, ...] = ()
    main: bool = False
    expect: Verdict | None = None
    timeout: Fraction | None = None
    formula: str = ""  # the claim or the number, as it was typed
    given: str = ""
    claim: Claim | None = None
    defined: Mapping[str, Definition] = field(default_factory=dict)  # the notation that its formula may use
    lemmas: tuple[str, ...] = ()
    theorems: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()
    typed_hints: tuple[str, ...] = ()
    assume: bool = False
    printed: str = ""
    value: Term | None = None
    table: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    evidence: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    remark: str = ""


@dataclass(frozen=True)
class Paper:
    source: Source
    entries: tuple[Entry, ...]
