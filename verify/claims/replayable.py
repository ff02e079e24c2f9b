"""Finding the proof of a claim that leaves Coq least to assume. It may end its process, so it runs in a child."""

import faulthandler
from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs.coq.arithmetic import Oracles
from proofs.coq.enclosures import enclosure
from proofs.coq.export import claim_folder
from proofs.coq.folder import Folder
from proofs.coq.script import Script, Unreplayed
from proofs.kernel.terms import Term, as_term
from proofs.prover.hints import Hint
from proofs.prover.index import listed
from proofs.statement import Statement
from verify.claims.advice import Advice
from verify.claims.proving import Certificate, by_boxes_alone, by_prover
from verify.evaluate.boxes import MOST_CELLS


class ReplayableAdvice(Advice):
    """Offers only the enclosures that Coq can prove again, so that the prover looks for a way round the others."""

    def __init__(self) -> None:
        self._oracles = Oracles()

    def bounds(self, term: Term, digits: int) -> tuple[Fraction, Fraction] | None:
        ends = super().bounds(term, digits)
        return ends if ends and self._is_replayable(as_term(ends[0]) < term) else None

    def confirms(self, formula: Term, cells: int) -> bool:
        return super().confirms(formula, cells) and self._is_replayable(formula)

    def _is_replayable(self, formula: Term) -> bool:
        try:
            enclosure(Script(), self._oracles, formula)
        except Unreplayed:
            return False
        return True


def better_folders(
    statement: Statement, using: Sequence[str], hints: Sequence[Hint], by_boxes: bool, seconds: float
) -> Iterator[Folder]:
    """The verdict's own proof, and then any that assumes less. A search that outlasts `seconds` ends the process."""
    lemmas = [listed(name) for name in using]

    def searched(advice: Advice) -> object:
        faulthandler.dump_traceback_later(seconds, exit=True)
        outcome = by_prover(statement, lemmas, hints, advice)
        faulthandler.cancel_dump_traceback_later()
        return outcome

    outcome: object = by_boxes_alone(statement, MOST_CELLS) if by_boxes else by_prover(statement, lemmas, hints)
    if not isinstance(outcome, Certificate):
        return
    yield (best := claim_folder(statement, outcome.accepted))
    if best.premises and by_boxes:  # they assume the whole claim, so any proof by the prover is as good
        if not isinstance(outcome := searched(Advice()), Certificate):
            return
        yield (best := claim_folder(statement, outcome.accepted))
    if best.premises and isinstance(outcome := searched(ReplayableAdvice()), Certificate):
        other = claim_folder(statement, outcome.accepted)
        if len(other.premises) < len(best.premises):
            yield other
