"""The moves of the search. Each module here gives its own as `MOVES`, and is found by itself."""

from importlib import import_module
from pkgutil import iter_modules

from proofs.prover.goals import Move

MOVES: list[Move] = [move for each in iter_modules(__path__) for move in import_module(f"{__name__}.{each.name}").MOVES]
