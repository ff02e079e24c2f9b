"""verify audit: a verdict on every claim of a paper."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from verify.certified.errors import InputError
from verify.cli.options import AsJson, Digits, Force, Jobs, Repairs
from verify.report.console import progress, show, show_json
from verify.report.files import replacing


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE.toml] [NAME]...",
            help="A paper of your own, or dlmf. Then words of an id or a place, such as lemma-3.",
        ),
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="After the findings, list every claim.")] = False,
    digits: Digits = 15,
    seed: Annotated[int, typer.Option(metavar="S", help="The seed of the searches.")] = 0,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="When to give up a proof, or a search.")] = "30",
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report as one web page.")] = None,
    repairs: Repairs = True,
    force: Force = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> int:
    """Check every claim, number and table of a paper.

    With no file, the papers are Larsson (2011) and Zhu and Lu (2004). Each verdict is computed afresh, by a proof, in
    ball arithmetic or by a search. The exit status is 1 for an error that the file does not expect, and 3 for a claim
    left open.

    \b
    A file holds entries such as:
      [[claim]]
      id = "lemma-1"
      statement = "log(1 + x) < x"
      given = "x > 0"
      [[number]]
      id = "upper-end"
      value = "beta_ppf(0.975, 7, 6)"
      printed = "0.789"

    \b
    Examples:
      verify audit
      verify audit lemma-3
      verify audit numbers --digits 50
      verify audit paper.toml --html audit.html
    """
    from verify.audit import audit
    from verify.audit.selection import select
    from verify.report.audit import audit_json, full_text, summary_text

    chosen = select(names or [])
    inputs = [path for path in (chosen.file, *(entry.table for entry in chosen.entries)) if path]
    if html and html.exists() and any(map(html.samefile, inputs)):
        raise InputError(f"--html is {html}, which is an input; give another file")
    # Opening the report first refuses a bad path before the work.
    with replacing(html, force=force) if html else nullcontext() as page:
        with progress("Auditing", len(chosen.entries)) as advance:
            result = audit(
                chosen,
                digits=digits,
                seed=seed,
                jobs=jobs,
                timeout=timeout,
                with_lemmas=bool(page),
                repairs=repairs,
                advance=advance,
            )
        if page:
            from verify.report.audit_page import write_audit

            with progress("Writing the report"):
                write_audit(page, result, with_figures=not names)
    if as_json:
        show_json(audit_json(result))
    else:
        show(full_text(result) if chosen.is_narrowed or show_all else summary_text(result))
    return result.status
