"""verify prove"""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from difflib import get_close_matches
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from verify.certified.errors import InputError
from verify.cli.options import AsJson, Coq, Force, Jobs
from verify.report.console import progress, show, show_json
from verify.workers.pool import job_count, ordered_map

if TYPE_CHECKING:
    from proofs.checking import Checked

UNDECIDED = 3
MAX_SUGGESTIONS, MAX_NAME_SHOWN = 6, 60
LIKENESS = 0.55  # a little under difflib's own, so that prop-1 suggests proposition-1


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Theorems to show. With none, all are listed.")
    ] = None,
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Also show every theorem that these rest on.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document, with the proofs.")] = False,
    coq: Coq = None,
    force: Force = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> int:
    """Check the theorems afresh. With names, show their statements, conditions, steps and axioms.

    \b
    Examples:
      verify prove
      verify prove lemma-3 theorem-1
      verify prove proposition-1 --lemmas --latex > proposition-1.tex
      verify prove proposition-1 --coq certificate
    """
    import proofs
    from proofs.checking import check
    from verify.report.coq import check_folder, folder_json, show_folder, write_folder
    from verify.report.proofs import listing_text, theorems_json, theorems_text, verdict
    from verify.report.proofs_latex import document

    if latex and as_json:
        raise InputError("--latex and --json are two forms of output; choose one")
    known, jobs = proofs.names(), job_count(jobs)
    wanted = [_known_name(name, known) for name in names] if names else known
    if coq:
        check_folder(coq, force)
    with progress("Proving", len(wanted)) as advance:
        # Writing for Coq needs the proofs themselves, in this process.
        if names or coq:
            outcomes = check(wanted, lemmas=lemmas and bool(names), advance=advance)
        else:
            outcomes = _check_by_topic(wanted, jobs, advance)
    written = None
    if coq and (proved := [outcome.name for outcome in outcomes if verdict(outcome) == "proved"]):
        from proofs.coq.export import theorems_folder

        with progress("Writing for Coq", len(proved)) as advance:
            written = write_folder(theorems_folder(proved, advance), coq, force)
    if as_json:
        show_json(theorems_json(outcomes) | folder_json(coq, written))
    elif latex:
        show(document(outcomes, topics=not names))
    else:
        show(theorems_text(outcomes) if names else listing_text(outcomes))
    if coq and not as_json:
        show_folder(coq, written, aside=latex)
    return 0 if all(verdict(outcome) == "proved" for outcome in outcomes) else UNDECIDED


def _check_by_topic(names: Sequence[str], jobs: int | None, advance: Callable[[int], None]) -> "list[Checked]":
    """The theorems of a topic share lemmas, so they stay on one core."""
    from proofs.checking import check
    from proofs.registry import entry

    topics = [list(topic) for _, topic in groupby(names, lambda name: entry(name).topic)]
    outcomes: list[Checked] = []
    with closing(ordered_map(check, topics, jobs, at_once=True)) as finished:
        for some in finished:
            outcomes += some
            advance(len(some))
    return outcomes


def _known_name(typed: str, known: tuple[str, ...]) -> str:
    """The theorem meant by a name such as lemma-3, "Lemma 3" or lemma3."""
    wanted = _squeezed(typed[:MAX_NAME_SHOWN])
    names = {_squeezed(name): name for name in known}
    if wanted in names:
        return names[wanted]
    containing = sorted((name for name in names if wanted and wanted in name), key=len)
    close = [names[name] for name in containing or get_close_matches(wanted, names, cutoff=LIKENESS)][:MAX_SUGGESTIONS]
    advice = f"did you mean {', '.join(close)}?" if close else "`verify prove` lists them all"
    raise InputError(f"no theorem is named {typed[:MAX_NAME_SHOWN]!r}; {advice}")


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
