"""verify design"""

from typing import Annotated

import typer

from verify.cli.options import AsJson, Digits, Timeout
from verify.families.designs import MAX_SIZE, design
from verify.report.console import progress, show, show_json
from verify.report.designs import designs_json, designs_text
from verify.workers.limits import DEFAULT_TIMEOUT


def command(
    p0: Annotated[str, typer.Option(metavar="P", help="The response rate that is too low.")],
    p1: Annotated[str, typer.Option(metavar="P", help="The response rate that is worth finding.")],
    alpha: Annotated[str, typer.Option(metavar="A", help="The most probability of success at p0.")] = "0.05",
    power: Annotated[str, typer.Option(metavar="W", help="The least probability of success at p1.")] = "0.8",
    max_size: Annotated[int | None, typer.Option(metavar="N", help="The most patients in two stages.")] = None,
    digits: Digits = 15,
    timeout: Timeout = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give the smallest trial in one stage, and Simon's optimal and minimax trials in two, with proved error rates.

    \b
    Examples:
      verify design --p0 0.1 --p1 0.3 --alpha 0.05 --power 0.8 --digits 4
    """
    most = MAX_SIZE if max_size is None else max_size
    with progress("Searching"):
        found = design(p0, p1, alpha=alpha, power=power, max_size=most, digits=digits, timeout=timeout)
    if as_json:
        show_json(designs_json(found))
    else:
        show(designs_text(found))
    return 0 if found.complete or found.searched_to == max_size else 3
