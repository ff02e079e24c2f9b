"""verify bound"""

from typing import Annotated

import typer

from proofs.claims import read_quantity
from verify.cli.formulas import show_answer
from verify.cli.options import AsJson, Digits, Given, Timeout
from verify.report.console import progress
from verify.report.solving import bounds_json, bounds_text
from verify.solving.extremes import bound
from verify.workers.limits import DEFAULT_TIMEOUT


def command(
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help="A formula with variables, in quotes.")],
    given: Given = None,
    integers: Annotated[list[str] | None, typer.Option(metavar="NAMES", help="The variables that are whole.")] = None,
    digits: Digits = 15,
    timeout: Timeout = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give the infimum and the supremum of an expression, every digit proved.

    `verify claim --help` lists the functions.

    \b
    Examples:
      verify bound "x*(1 - norm_cdf(x))" --given "x >= 0"
      verify bound "(1 + 1/n)**n" --given "n >= 1" --integers n
    """
    with progress("Bounding"):
        found = bound(expression, given, integers, digits=digits, timeout=timeout)
    show_answer(bounds_text(found), bounds_json(found), read_quantity(expression, given, integers), as_json)
    return 3 if found.unsettled else 0
