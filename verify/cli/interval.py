"""verify interval"""

from functools import partial
from typing import Annotated

import typer

from verify.certified.errors import InputError
from verify.certified.inputs import shape, shown
from verify.cli.options import AsJson, Digits
from verify.cli.sample_options import (
    AlphaText,
    LevelText,
    MethodTexts,
    PerText,
    PriorTexts,
    SigmaText,
    TailsText,
    parse_per,
    parse_priors,
    parse_tails,
)
from verify.families import FAMILIES, Poisson, Sample
from verify.families.summary import Unanswered, count_parts, side_by_side, summarise
from verify.report.console import progress, show, show_json
from verify.report.interval import interval_json, interval_text, side_by_side_text

USAGE = {
    "binomial": "SUCCESSES TRIALS",
    "poisson": "COUNT [EXPOSURE]",
    "negative-binomial": "SUCCESSES FAILURES",
}


def command(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="binomial, poisson or negative-binomial.")],
    numbers: Annotated[list[str] | None, typer.Argument(metavar="NUMBERS", help="What was observed.")] = None,
    method: MethodTexts = None,
    prior: PriorTexts = None,
    background: Annotated[str, typer.Option(metavar="B", help="The Poisson count expected with no signal.")] = "0",
    alpha: AlphaText = None,
    level: LevelText = None,
    sigma: SigmaText = None,
    tails: TailsText = None,
    per: PerText = None,
    equations: Annotated[bool, typer.Option("--equations", help="Also solve the ends' own equations.")] = False,
    digits: Digits = 15,
    timeout: Annotated[
        str, typer.Option(metavar="SECONDS", help="When to give up on equations or a background.")
    ] = "30",
    as_json: AsJson = False,
) -> int:
    """Give a sample's exact interval, and that of any other method, every digit proved.

    With a prior, also give the credible interval, which of its ends lie inside the exact one, the point estimates,
    and the extra observations that the prior is worth. Several methods or priors are set side by side.

    \b
    Samples:
      binomial SUCCESSES TRIALS
      poisson COUNT [EXPOSURE]
      negative-binomial SUCCESSES FAILURES

    \b
    Methods:
      any       jeffreys, uniform, either with -pinned; hpd
      binomial  wilson, wilson-cc, prop.test, wald, wald-cc, agresti-coull,
                plus-four, logit, probit, cloglog, likelihood-ratio, mid-p,
                jeffreys-modified, blaker, sterne, feldman-cousins
      poisson   byar, wald, log-wald, score, likelihood-ratio, mid-p,
                blaker, sterne, feldman-cousins

    \b
    Examples:
      verify interval binomial 3 10 --method wilson --per 100
      verify interval binomial 5 10 --prior uniform
      verify interval poisson 3 1250.5 --tails 0,0.05
      verify interval poisson 0 --background 3 --method feldman-cousins
    """
    sample, methods, priors = read_sample(family, numbers or []), method or [], parse_priors(prior)
    chosen_tails, scale = parse_tails(alpha, level, sigma, tails), parse_per(per)
    expected = shape(background, "--background", zero_allowed=True)
    if equations and expected:
        raise InputError("--equations are Larsson's, which have no background; give one to verify solve instead")
    is_alone = len(methods) <= 1 and len(priors) <= 1
    if is_alone:
        choices = [(next(iter(methods), "exact"), next(iter(priors), None))]
    else:
        choices = [("credible" if name is None else name, own) for name, own in side_by_side(methods, priors)]
    with progress("Certifying", None if expected else sum(count_parts(own) for _, own in choices)) as advance:
        run = partial(summarise, sample, tails=chosen_tails, digits=digits, per=scale, background=expected)
        if expected:  # Its search grows with the background, and any other ends sooner than a child process starts.
            from verify.workers.limits import within

            each = [within(timeout, run, own, method=name) for name, own in choices]
        else:
            each = [run(own, advance=advance, method=name) for name, own in choices]
        found = interval_json(each[0]) if is_alone else {"each": list(map(interval_json, each))}
        text, status = interval_text(each[0]) if is_alone else side_by_side_text(each), 0
        if equations:  # Only these load sympy.
            from verify.report.solving import routes_json, routes_text
            from verify.solving.routes import second_routes

            routes = second_routes(each, timeout)
            found["equations"], text = list(map(routes_json, routes)), f"{text}\n\n{routes_text(routes)}"
            verdicts = {route.agrees for route in routes}
            status = 1 if False in verdicts else 3 if None in verdicts else 0
    if as_json:
        show_json(found)
    else:
        show(text)
    if isinstance(each[0].comparison, Unanswered):
        # The exact interval has been shown, but a prior that gives no posterior is bad input.
        raise InputError(each[0].comparison.reason)
    return status or (3 if any(summary.undecided for summary in each) else 0)


def read_sample(name: str, numbers: list[str]) -> Sample:
    family = FAMILIES.get(name.lower().replace("_", "-"))
    if family is None:
        raise InputError(f"the family is {shown(name)}; use binomial, poisson or negative-binomial")
    if len(numbers) != 2 and not (family is Poisson and len(numbers) == 1):
        raise InputError(f"{family.name} takes the numbers {USAGE[family.name]}, and got {len(numbers)}")
    return family(*numbers)
