"""verify eval"""

from functools import partial
from typing import Annotated

import typer

from proofs.claims import read_quantity
from verify.claims.expressions import value_of
from verify.cli.formulas import show_answer
from verify.cli.options import AsJson, Digits
from verify.report.console import progress
from verify.report.dist import value_json
from verify.workers.limits import DEFAULT_TIMEOUT, within


def command(
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help="A formula, in quotes.")],
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITIONS", help="Distributions and values, such as 'X ~ Poisson(m), m == 2'."),
    ] = None,
    digits: Digits = 15,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="When to give up.")] = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give the value of an expression, every digit proved. `verify claim --help` lists the functions.

    \b
    Examples:
      verify eval "1 - binom_cdf(8, 170, 0.5)"
      verify eval "Integral(exp(-x**2), (x, 0, 1))" --digits 50
      verify eval "P(X > Y)" --given "X ~ Beta(4, 8), Y ~ Beta(1, 13)"
    """
    with progress("Certifying"):
        value = within(timeout, partial(value_of, given=given), expression, digits)
    show_answer(str(value), value_json(value), read_quantity(expression, given), as_json)
    return 0
