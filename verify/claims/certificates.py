"""A proved claim as a folder for Coq. Theorems cannot leave their process, so a child proves it again."""

from collections.abc import Iterator, Sequence
from functools import partial

from proofs.coq.folder import Folder
from proofs.prover.hints import Hint, read_hints
from proofs.statement import Statement
from verify.certified.errors import InputError
from verify.certified.inputs import Number, number
from verify.claims.deciding import theorem_names
from verify.claims.proving import BY_BALLS, BY_BOXES
from verify.search.results import ClaimResult
from verify.workers.children import Finished, Workers


def coq_folder(result: ClaimResult, using: Sequence[str], timeout: Number, hints: Sequence[str] = ()) -> Folder:
    """The proof that leaves Coq least to assume. The search for each better one gets `timeout` seconds."""
    if result.verdict != "proved" or result.formal is None:
        raise InputError(f"only a proved claim can be written for Coq, and this one is {result.verdict}")
    by_boxes = len(result.proof) == 1 and result.proof[0].text in (BY_BALLS, BY_BOXES)
    seconds = float(number(timeout, "timeout"))
    best = None
    steps = read_hints(hints, result.formal, random=result.random)
    with Workers([partial(_folders, result.formal, theorem_names(using), steps, by_boxes, seconds)]) as workers:
        while not isinstance(message := workers.receive()[1], Finished):
            best = message
    if not isinstance(best, Folder):
        cause = message.failure or "its proof was lost"
        raise InputError(f"the claim is proved, but could not be written for Coq: {cause}")
    return best


def _folders(
    statement: Statement, using: Sequence[str], hints: Sequence[Hint], by_boxes: bool, seconds: float
) -> Iterator[Folder]:
    from verify.claims.replayable import better_folders  # only the child loads z3

    return better_folders(statement, using, hints, by_boxes, seconds)
