"""verify test"""

from functools import partial
from typing import Annotated

import typer

from verify.certified.errors import InputError
from verify.certified.inputs import shown
from verify.cli.options import AsJson, Digits, Timeout
from verify.families import Binomial, Poisson
from verify.families.p_values import Paired, Tested, test
from verify.report.console import progress, show, show_json
from verify.report.p_values import p_values_json, p_values_text
from verify.workers.limits import DEFAULT_TIMEOUT, time_limit, within

USAGE = {"binomial": "X N, or X1 N1 X2 N2", "poisson": "Y [T], or Y1 T1 Y2 T2", "paired": "B C"}


def command(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="binomial, poisson or paired.")],
    numbers: Annotated[list[str] | None, typer.Argument(metavar="NUMBERS", help="What was observed.")] = None,
    null: Annotated[str | None, typer.Option(metavar="VALUE", help="The proportion, rate or ratio of rates.")] = None,
    method: Annotated[str | None, typer.Option(metavar="NAME", help="The test. The default is the exact one.")] = None,
    two_sided: Annotated[str | None, typer.Option(metavar="RULE", help="minlike, central or blaker.")] = None,
    digits: Digits = 15,
    timeout: Timeout = str(DEFAULT_TIMEOUT),
    as_json: AsJson = False,
) -> int:
    """Give a test's p-values, two-sided and one-sided, every digit proved.

    \b
    Samples:
      binomial X N --null P      binomial X1 N1 X2 N2
      poisson Y T --null RATE    poisson Y1 T1 Y2 T2
      paired B C                 the two kinds of pair that disagree

    \b
    Methods:
      any              exact, chi-square, yates
      two proportions  fisher (the exact one), barnard, boschloo

    \b
    Examples:
      verify test binomial 3 10 --null 0.5
      verify test binomial 7 15 12 15 --method barnard
    """
    first, second = _read_samples(family.lower(), numbers or [])
    time_limit(timeout)
    run = partial(test, first, second, null=null, method=method, two_sided=two_sided, digits=digits)
    with progress("Certifying"):
        # Only a table's work grows with its counts. The rest end sooner than a child process starts.
        found = within(timeout, run) if isinstance(second, Binomial) else run()
    if as_json:
        show_json(p_values_json(first, second, null, found))
    else:
        show(p_values_text(first, second, null, found))
    return 0


def _read_samples(family: str, numbers: list[str]) -> tuple[Tested, Binomial | Poisson | None]:
    match family, numbers:
        case "paired", [first_only, second_only]:
            return Paired(first_only, second_only), None
        case ("binomial", [_, _] | [_, _, _, _]) | ("poisson", [_] | [_, _] | [_, _, _, _]):
            kind = Binomial if family == "binomial" else Poisson
            return kind(*numbers[:2]), kind(*numbers[2:]) if numbers[2:] else None
    if family not in USAGE:
        raise InputError(f"the family is {shown(family)}; use binomial, poisson or paired")
    raise InputError(f"{family} takes the numbers {USAGE[family]}, and got {len(numbers)}")
