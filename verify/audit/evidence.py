"""The evidence that needs no prover: a printed number, a table, a listed theorem, or a check written in Python."""

import hashlib
from collections.abc import Callable, Iterator
from functools import wraps
from importlib import import_module
from random import Random
from typing import NamedTuple

from proofs import Result, checking
from verify.audit.entries import Entry
from verify.audit.results import Outcome, PrintedNumber, Settings, Verdict
from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import digit_count
from verify.certified.real import Real
from verify.certified.value import Certified
from verify.claims.expressions import term_value
from verify.tables import check_number, explain_number
from verify.tables.api import Results
from verify.tables.checking.slips import distance
from verify.tables.formats.files import read_grids
from verify.tables.layout.cells import read_printed
from verify.tables.marking import marked_tables
from verify.tables.results import Totals
from verify.tables.settings import Options
from verify.tables.table import read_tables

SEARCH_EXAMPLES = 200
# A worker serves one audit, which needs each lemma once.
_sent: set[str] = set()

Check = Callable[..., Outcome]  # of the entry, the settings, and the words after its name


def is_theorem(name: str) -> bool:
    return "." not in name


def bad_input(error: InputError) -> Outcome:
    """Bad input that shows only in the work, such as conditions that contradict each other."""
    return Outcome("undecided", f"As it stands it cannot be judged: {error}.", has_fault=True)


def examined(name: str, entry: Entry, settings: Settings, with_lemmas: bool = False) -> Iterator[Outcome]:
    """What a listed theorem shows, or a check such as "examples.geometric_escapes"."""
    if not is_theorem(name):
        module, _, call = name.partition(".")
        function, *arguments = call.split()
        yield getattr(import_module(f"verify.audit.checks.{module}"), function)(entry, settings, *arguments)
        return
    result, *lemmas = checking.check([name], lemmas=with_lemmas)
    if isinstance(result, checking.Unproved):
        yield Outcome("undecided", f"Theorem {name} was not proved: {result.reason}.")
    else:
        new = tuple(lemma for lemma in lemmas if isinstance(lemma, Result) and lemma.name not in _sent)
        _sent.update(lemma.name for lemma in new)
        yield Outcome("proved", f"{result.title} (theorem {name}).", theorem=result, lemmas=new)


def number(entry: Entry, settings: Settings) -> Iterator[Outcome]:
    assert entry.value is not None
    try:
        yield printed_as(entry.printed, term_value(entry.value, settings.digits).recipe, settings)
    except Undecided as error:
        yield Outcome("undecided", f"The printed {entry.printed} could not be checked: {error}.")


def printed_as(printed: str, truth: Real, settings: Settings) -> Outcome:
    """The verdict and the diagnosis of `verify check`."""
    end = check_number(printed, truth, settings.digits)
    assert isinstance(end.value, Certified)
    if end.ok:
        found = PrintedNumber(printed, str(end.value))
        return Outcome("certified", f"The true value rounds to the printed {printed}.", number=found)
    if "%" in printed and check_number(printed.replace("%", ""), truth, settings.digits).ok:
        advice = "if the value is already in percent, divide it by 100; if not, the % is a misprint"
        return Outcome("undecided", f"The printed {printed} is right but for its %: {advice}.")
    slip = explain_number(printed, truth)
    cause = slip.text if slip else distance(read_printed(printed), end.value.recipe)
    text = f"The true value rounds to {end.correction}, not to the printed {printed}, which {cause}."
    return Outcome("erratum", text, number=PrintedNumber(printed, str(end.value), end.correction, cause))


def table(entry: Entry, settings: Settings, jobs: int | None) -> Outcome:
    """Raises InputError if the file cannot be read. A table that was only filled in has passed nothing."""
    assert entry.table is not None
    totals, options = Totals(), dict(entry.options)
    digits, encoding, sheet = (options.pop(name, None) for name in ("digits", "encoding", "sheet"))
    try:
        with entry.table.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            tables = read_tables(read_grids(file, str(entry.table), encoding, sheet), Options.read(**options))
        checked = Results(iter(tables), digit_count(digits or settings.digits), jobs)
        results = tuple(checked)
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"table {entry.id!r}: {entry.formula}: {cause}") from None
    for result in results:
        totals.add(result)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in totals.counts.items() if count)
    verdict: Verdict = "erratum" if totals.status == 1 else "certified"
    if totals.status == 3 or not (totals.status or totals.counts["ok"]):
        verdict = "undecided"
    text = f"The results in {entry.formula}: {counts or 'none'}."
    marked = tuple(marked_tables(tables, results))
    return Outcome(verdict, text, results=results, reading=tuple(checked.notes), tables=marked, sha256=digest)


class Assertion(NamedTuple):
    """A sentence with computed values in it, and whether it is true."""

    holds: bool
    text: str


def _giving(if_true: Verdict, if_false: Verdict) -> Callable[[Callable[..., Assertion]], Check]:
    def as_check(fact: Callable[..., Assertion]) -> Check:
        @wraps(fact)
        def outcome(_: Entry, __: Settings, *arguments: str) -> Outcome:
            holds, text = fact(*arguments)
            return Outcome(if_true, text) if holds else Outcome(if_false, f"This is false: {text}")

        return outcome

    return as_check


# A fact about particular numbers, settled in ball or exact arithmetic; and one that breaks its claim.
computation, counterexample = _giving("certified", "refuted"), _giving("refuted", "undecided")
# Certified values at a few sizes, for a claim about all sizes or about a limit. They settle it neither way.
trend = _giving("tested", "undecided")


def trials(objects: str) -> Callable[[Callable[[Random], bool]], Check]:
    """Exact checks of random `objects`, such as whole models or distributions, which no formula can range over."""

    def as_check(holds: Callable[[Random], bool]) -> Check:
        def outcome(_: Entry, settings: Settings) -> Outcome:
            random = Random(settings.seed)
            held = sum(holds(random) for _ in range(SEARCH_EXAMPLES))
            text = f"In exact arithmetic it held for {held} of {SEARCH_EXAMPLES} random {objects}"
            verdict: Verdict = "tested" if held == SEARCH_EXAMPLES else "refuted"
            return Outcome(verdict, f"{text} (seed {settings.seed}).", examples=SEARCH_EXAMPLES)

        return outcome

    return as_check
