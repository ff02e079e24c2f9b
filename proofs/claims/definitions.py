"""A user's own notation. A definition is written out wherever it is used, so no proof ever meets it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter

from proofs.claims.errors import ClaimError, Source, quoted
from proofs.claims.grammar import OR, Reader
from proofs.claims.limits import Budget
from proofs.claims.names import CONSTANTS, Definition, Names, plain_name
from proofs.claims.tokens import tokens
from proofs.claims.vocabulary import RESERVED

HEAD, BODY = "its name", "its formula"
SHAPE = re.compile(r"name(\(name(,name)*\))?end")  # the kinds of a head's tokens
LONGEST_CYCLE_SHOWN = 6


def define(texts: Mapping[str, str]) -> dict[str, Definition]:
    """Read formulas by heads such as "kl(q, p)" or "z". They may use each other, in any order. Raises ClaimError."""
    heads: dict[str, tuple[str, list[str]]] = {}
    for head in texts:
        with _blaming(head):
            name, *parameters = _head(head)
            if name in heads:
                raise ClaimError(f"{name} is defined twice")
            heads[name] = head, parameters
    needs: dict[str, list[str]] = {}
    for name, (head, parameters) in heads.items():
        with _blaming(head):
            words = (plain_name(token.text) for token in tokens(Source(BODY, texts[head])) if token.kind == "name")
            needs[name] = [word for word in words if word in heads and word not in parameters]
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        chain = ", which uses ".join(cycle[1:LONGEST_CYCLE_SHOWN]) + ", ..." * (len(cycle) > LONGEST_CYCLE_SHOWN)
        with _blaming(heads[cycle[0]][0]):
            raise ClaimError(f"it is circular: {cycle[0]} uses {chain}") from None
    defined: dict[str, Definition] = {}
    for name in order:
        head, parameters = heads[name]
        with _blaming(head):
            defined[name] = _definition(name, parameters, texts[head], {need: defined[need] for need in needs[name]})
    return {name: defined[name] for name in heads}


@contextmanager
def _blaming(head: str) -> Iterator[None]:
    try:
        yield
    except ClaimError as fault:
        raise ClaimError(f"definition {quoted(head)}: {fault}") from None


def _head(text: str) -> list[str]:
    """The name, and then the parameters."""
    parts = list(tokens(Source(HEAD, text)))
    if not SHAPE.fullmatch("".join(token.kind for token in parts)):
        raise ClaimError('write a name, with any parameters in brackets, as in "z" or "kl(q, p)"')
    name, *parameters = (plain_name(token.text) for token in parts if token.kind == "name")
    if name in (*RESERVED, *CONSTANTS, "oo"):
        raise ClaimError(f"{name} already has a meaning; choose another name")
    if len(set(parameters)) < len(parameters):
        raise ClaimError("two parameters have one name")
    return [name, *parameters]


def _definition(name: str, parameters: list[str], text: str, known: Mapping[str, Definition]) -> Definition:
    names = Names(known, parameters)
    reader = Reader(Source(BODY, text), Budget(), names)
    body = reader.expression(OR)
    reader.finish()
    for parameter in parameters:
        if parameter in CONSTANTS:
            raise ClaimError(f"{parameter} is a constant; give the parameter another name")
    if parameters and (strays := body.free - set(parameters)):
        raise ClaimError(f"{min(strays)} is not one of its parameters; add it to them, or define it")
    return Definition(name, tuple(parameters), body)
