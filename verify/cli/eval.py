"""verify eval"""

from typing import Annotated

import typer

from verify.claims.expressions import value_of
from verify.cli.options import AsJson, Digits
from verify.report.console import progress, show, show_json
from verify.report.dist import value_json
from verify.workers.limits import DEFAULT_TIMEOUT, within


def command(
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help="A formula with no variables, in quotes.")],
    digits: Digits = 15,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="When to give up.")] = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give the value of an expression, every digit proved. `verify claim --help` lists the functions.

    \b
    Examples:
      verify eval "1 - binom_cdf(8, 170, 0.5)"
      verify eval "Integral(exp(-x**2), (x, 0, 1))" --digits 50
    """
    with progress("Certifying"):
        value = within(timeout, value_of, expression, digits)
    if as_json:
        show_json(value_json(value))
    else:
        show(str(value))
    return 0
