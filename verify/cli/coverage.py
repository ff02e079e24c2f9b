"""verify coverage"""

from contextlib import suppress
from fractions import Fraction
from typing import Annotated

import typer

from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import MAX_COUNT, digit_count, exact_text, probability, shape, shown
from verify.certified.value import certify
from verify.cli.options import AsJson, Digits
from verify.cli.sample_options import (
    AlphaText,
    LevelText,
    MethodTexts,
    Pinned,
    PriorTexts,
    SigmaText,
    TailsText,
    parse_priors,
    parse_tails,
)
from verify.families import Binomial
from verify.families.coverage import choose_method, coverage_at, worst_case
from verify.families.means import MeanCoverage, mean_width
from verify.families.methods.catalog import Inverted
from verify.families.pieces import Procedure
from verify.families.summary import side_by_side
from verify.report.console import progress, show, show_json
from verify.report.coverage import CoverageReport, coverage_json, coverage_text


def command(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="binomial or poisson.")],
    numbers: Annotated[
        list[str] | None, typer.Argument(metavar="NUMBERS", help="binomial TRIALS, or the means: poisson [LOW] HIGH.")
    ] = None,
    method: MethodTexts = None,
    at: Annotated[str | None, typer.Option(metavar="P", help="The true value. Without it, the whole range.")] = None,
    prior: PriorTexts = None,
    pinned: Pinned = False,
    alpha: AlphaText = None,
    level: LevelText = None,
    sigma: SigmaText = None,
    tails: TailsText = None,
    digits: Digits = 15,
    timeout: Annotated[str | None, typer.Option(metavar="SECONDS", help="When to give up on each method.")] = None,
    as_json: AsJson = False,
) -> int:
    """Give the probability that an interval holds the true value, at its lowest and on average, every digit proved.

    The interval is the exact one, unless a method or a prior is given. Several are set side by side.

    \b
    Examples:
      verify coverage binomial 50 --method wilson --prior jeffreys
      verify coverage binomial 40 --method wald --at 0.5
      verify coverage poisson 0 20 --prior uniform --prior jeffreys
    """
    trials, low, high, point = _read_range(family.lower(), numbers or [], at)
    chosen_tails, digits = parse_tails(alpha, level, sigma, tails), digit_count(digits)
    # Beside priors, it is those that are pinned.
    methods = [
        choose_method(trials, name, own, pinned and (own is not None or not prior))
        for name, own in side_by_side(method or [], parse_priors(prior))
    ]
    procedures = [Procedure(chosen, chosen_tails, trials, low, high) for chosen in methods]
    reports = []
    with progress("Certifying", len(procedures) if len(procedures) > 1 else None) as advance:
        for procedure in procedures:
            reports.append(CoverageReport(procedure, digits, _in_time(procedure, point, digits, timeout)))
            advance()
    if as_json:
        show_json(coverage_json(reports[0]) if len(reports) == 1 else {"each": list(map(coverage_json, reports))})
    else:
        show(coverage_text(reports))
    return 3 if any(None in report.values.values() for report in reports) else 0


def _in_time(procedure: Procedure, point: Fraction | None, digits: int, timeout: str | None) -> dict[str, str | None]:
    """Unless one is given, only a search has a time limit: for the ends of an inverted test, or over Poisson means."""
    is_search = isinstance(procedure.method, Inverted) or (procedure.trials is None and point is None)
    if timeout is None and not is_search:
        return _values(procedure, point, digits)
    from verify.workers.limits import DEFAULT_TIMEOUT, within

    return within(DEFAULT_TIMEOUT if timeout is None else timeout, _values, procedure, point, digits)


def _values(procedure: Procedure, point: Fraction | None, digits: int) -> dict[str, str | None]:
    if point is not None:
        return {"coverage": str(certify(coverage_at(procedure, point), digits)), "at": exact_text(point)}
    lowest, where = worst_case(procedure, digits)
    values = {"lowest": str(lowest), "where": str(where), "mean": None, "mean_width": None}
    for key, mean in ("mean", MeanCoverage(procedure)), ("mean_width", mean_width(procedure)):
        with suppress(Undecided):
            values[key] = str(certify(mean, digits))
    return values


def _read_range(
    family: str, numbers: list[str], at: str | None
) -> tuple[int | None, Fraction, Fraction, Fraction | None]:
    """The trials, the ends of the range, and the one value that was asked for."""
    if family == "binomial":
        if len(numbers) != 1:
            raise InputError(f"binomial takes one number, the trials, and got {len(numbers)}")
        return Binomial(0, numbers[0]).trials, Fraction(0), Fraction(1), None if at is None else probability(at, "--at")
    if family != "poisson":
        raise InputError(f"the family is {shown(family)}; coverage is computed for binomial and poisson")
    if at is not None and not numbers:
        if (mean := shape(at, "--at", zero_allowed=True)) > MAX_COUNT // 10:
            raise InputError(f"--at is {shown(mean)}; the limit for a Poisson mean is 1e17")
        return None, mean, mean, mean
    if at is not None or not 0 < len(numbers) <= 2:
        raise InputError("poisson takes a range of means, as in 'poisson 0 20', or else one mean, as in --at 3")
    low, high = (shape(text, "a mean", zero_allowed=True) for text in ("0", *numbers)[-2:])
    if low >= high:
        raise InputError(f"the means run from {shown(low)} to {shown(high)}; give the smaller first")
    return None, low, high, None
