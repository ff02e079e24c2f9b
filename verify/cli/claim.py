"""verify claim"""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

import typer

from proofs.claims.laws import LAWS
from proofs.claims.vocabulary import USAGE
from verify.certified.errors import InputError
from verify.claims.certificates import coq_folder
from verify.claims.deciding import verdict_and_repairs
from verify.cli.options import AsJson, Coq, Force, Repairs
from verify.report.claim import claim_json, claim_text, repair_text
from verify.report.console import progress, show, show_json
from verify.report.coq import check_folder, folder_json, show_folder, write_folder
from verify.search.results import Repair
from verify.workers.limits import DEFAULT_TIMEOUT

EXIT_STATUS = {"proved": 0, "refuted": 1, "undecided": 3}


def command(
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help="An equation or an inequality, in quotes.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="CONDITIONS", help="Conditions, separated by commas.")
    ] = None,
    integers: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="The variables that are whole; the rest are real.")
    ] = None,
    using: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A listed theorem to try first. May be repeated.")
    ] = None,
    hint: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A step for the prover to take. May be repeated, in order.")
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document, with the proof.")] = False,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="When to give up.")] = str(DEFAULT_TIMEOUT),
    repairs: Repairs = True,
    coq: Coq = None,
    force: Force = False,
    as_json: AsJson = False,
) -> int:
    """Prove or refute your own claim.

    \b
    A claim is written as in Python, with + - * / ** and == < <= > >=, and:
    {functions}

    \b
    P(event), E(term) and Var(term) are of independent random variables, each given as X ~ one of:
    {laws}

    \b
    A hint is one of:
      have FORMULA    let s = TERM    use NAME with x = TERM    split CONDITION    differentiate x    induct n

    \b
    Examples:
      verify claim "gamma_ppf(q, y+theta) <= gamma_ppf(q, y+1)" --given "0<q<1, y>=0, 0<theta<=1" --integers y
      verify claim "beta_cdf(t, a+1, b+1) <= beta_cdf(t, a, b)" --given "a>0, b>0"
    """
    if latex and as_json:
        raise InputError("--latex and --json are two forms of output; choose one")
    if coq:
        check_folder(coq, force)
    with progress("Proving and searching") as advance:
        result, later = verdict_and_repairs(
            statement, given or (), integers or (), using or (), hint or (), timeout, advance
        )
    written = None
    if coq and result.verdict == "proved":
        with progress("Writing for Coq"):
            written = write_folder(coq_folder(result, using or (), timeout, hint or ()), coq, force)
    is_text = not (latex or as_json)
    if is_text:
        show(claim_text(result))
        sys.stdout.flush()
    try:
        while repairs and (repair := _next_repair(later)):
            result = replace(result, repairs=(*result.repairs, repair))
            if is_text:
                show(repair_text(repair))
                sys.stdout.flush()
    finally:  # Ctrl-C does not lose the verdict
        if latex and result.formal:
            from verify.report.claim_latex import claim_document

            show(claim_document(result, result.formal))
        elif as_json:
            show_json(claim_json(result) | folder_json(coq, written))
    if coq and not as_json:
        show_folder(coq, written, aside=latex)
    return EXIT_STATUS[result.verdict]


def _next_repair(later: Iterator[Repair]) -> Repair | None:
    with progress("Looking for what is true instead"):
        return next(later, None)


def _listing(usages: Iterable[str]) -> str:
    """A usage is kept on one line by spaces that do not break."""
    joined = ", ".join(usage.replace(" ", "\0") for usage in usages)
    return textwrap.fill(joined, 104, initial_indent="  ", subsequent_indent=" " * 6).replace("\0", " ")


command.__doc__ = (command.__doc__ or "").format(functions=_listing(USAGE.values()), laws=_listing(LAWS))
