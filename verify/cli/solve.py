"""verify solve"""

from typing import Annotated

import typer

from proofs.claims import read
from verify.cli.formulas import show_answer
from verify.cli.options import AsJson, Digits, Given, Timeout
from verify.report.console import progress
from verify.report.solving import solution_json, solution_text
from verify.solving.roots import solve
from verify.workers.limits import DEFAULT_TIMEOUT


def command(
    equation: Annotated[str, typer.Argument(metavar="EQUATION", help="An equation in one unknown, in quotes.")],
    given: Given = None,
    digits: Digits = 15,
    timeout: Timeout = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give the roots of an equation, every digit proved, and say whether there is no other.

    `verify claim --help` lists the functions.

    \b
    Examples:
      verify solve "x*exp(-x) == 0.2" --given "x > 0"
      verify solve "binom_cdf(3, 10, p) == 0.025" --digits 50
    """
    with progress("Solving"):
        found = solve(equation, given, digits=digits, timeout=timeout)
    show_answer(solution_text(found), solution_json(found), read(equation, given), as_json)
    return 0 if found.complete else 3
