"""What eval, solve and bound share."""

from typing import Any

from proofs.claims import Claim
from verify.report.console import show, show_json, wrap


def show_answer(text: str, fields: dict[str, Any], asked: Claim, as_json: bool) -> None:
    """With what was asked as it was read, if it has random variables."""
    read_as = asked.read_as if asked.random.laws else None
    if as_json:
        show_json({**fields, "read_as": read_as} if read_as else fields)
    else:
        show(f"{text}\n{wrap(f'read as {read_as}', 2, 2)}" if read_as else text)
