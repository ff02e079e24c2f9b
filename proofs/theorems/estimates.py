"""The usual bounds on exp, log and powers by simpler functions. The prover puts them in place of a value."""

from proofs.kernel.language import all_of, exp, implies, log, sqrt
from proofs.letters import a, u
from proofs.prover.assistance import routinely
from proofs.registry import theorem
from proofs.statement import conjuncts
from proofs.tactics import Proof, Theorem

WITNESS = {"u": 1, "a": 1}


@theorem(
    "log-tangent",
    "log(u) is between 1 - 1/u and u - 1",
    all_of(1 - 1 / u <= log(u), log(u) <= u - 1),
    given=[u > 0],
    witness=WITNESS,
)
def log_tangent(proof: Proof) -> Theorem:
    return proof.step("These are its tangents.", proof.have(proof.goal, proof.use("log-bounds")))
