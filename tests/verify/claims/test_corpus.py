"""Claims that were written apart from the prover. They are model-labelled, and were checked in mpmath."""

from pathlib import Path

import pytest

from proofs.claims import parse
from tests.shares import one_in
from verify.claims.proving import Certificate, by_prover
from verify.claims.sides import refutations
from verify.search.results import Findings


def claims(truth):
    lines = Path(__file__).with_name("held_out_claims.txt").read_text().splitlines()
    return [tuple(map(str.strip, line.split("|")[1:])) for line in lines if line.startswith(f"{truth} |")]


@pytest.mark.parametrize(("statement", "given", "integers"), one_in(8, claims("true")))
def test_a_true_claim_is_proved(statement, given, integers):
    formal = parse(statement, given, integers)
    first = next(refutations(formal))
    assert (first.example is not None, first.witness) == (True, None)
    assert isinstance(by_prover(formal), Certificate)


@pytest.mark.parametrize(("statement", "given", "integers"), claims("false"))
def test_a_false_claim_is_refuted(statement, given, integers):
    messages = refutations(parse(statement, given, integers))
    assert any(isinstance(message, Findings) and message.witness is not None for message in messages)


@pytest.mark.thorough
@pytest.mark.parametrize(("statement", "given", "integers"), claims("false"))
def test_a_false_claim_is_not_proved(statement, given, integers):
    assert not isinstance(by_prover(parse(statement, given, integers)), Certificate)
