"""One audit, from a file or the names of claims to their verdicts."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from graphlib import TopologicalSorter

from verify.audit import evidence, formulas
from verify.audit.entries import Entry
from verify.audit.results import BEYOND, FAILURES, Audit, Outcome, Row, Settings, weakest
from verify.audit.selection import Selection, select
from verify.certified.errors import InputError
from verify.certified.inputs import Number, count, digit_count, exact_text
from verify.workers.children import Task, Worker
from verify.workers.crew import Crew, Job
from verify.workers.limits import DEFAULT_TIMEOUT, time_limit
from verify.workers.pool import job_count

Name = str | os.PathLike[str]


def audit(
    names: Name | Iterable[Name] | Selection = (),
    *,
    digits: int = 15,
    seed: int = 0,
    jobs: int | None = None,
    timeout: Number = DEFAULT_TIMEOUT,
    with_lemmas: bool = False,
    repairs: bool = True,
    advance: Callable[[int], None] = lambda claims: None,
) -> Audit:
    """Judge a paper's file, or else the shipped papers. Further names narrow it to some claims and their lemmas.

    `with_lemmas` also brings back the proofs beneath each theorem cited, which a report would have to make again.
    `repairs` of a refuted claim take some seconds to find; False leaves them out.
    """
    settings = Settings(digit_count(digits), count(seed, "seed"))
    jobs, seconds = job_count(jobs), time_limit(timeout)
    names = [names] if isinstance(names, str | os.PathLike) else names
    chosen = names if isinstance(names, Selection) else select(names)
    # Tables come first, since one that cannot be read is bad input.
    tables = {entry.id: evidence.table(entry, settings, jobs) for entry in chosen.entries if entry.table}
    entries, rows = {entry.id: entry for entry in chosen.entries}, dict[str, Row]()
    order = TopologicalSorter({entry.id: entry.lemmas for entry in chosen.entries})
    order.prepare()
    with closing(Crew[Outcome](jobs, __name__)) as crew:
        while order.is_active():
            # A claim that names lemmas is likely to be slow, and would leave the other cores idle if it came last.
            for name in sorted(order.get_ready(), key=lambda name: not entries[name].theorems):
                allowed = entries[name].timeout or seconds
                crew.add(name, _jobs(entries[name], rows, settings, allowed, with_lemmas, repairs))
            name, outcomes = crew.next_done()
            rows[name] = _row(entries[name], [tables[name]] if name in tables else outcomes)
            order.done(name)
            advance(1)
    claims, beyond = ([rows[name] for name in entries if (rows[name].paper == BEYOND) == side] for side in (0, 1))
    return Audit(tuple(claims), tuple(beyond), settings, chosen.sources)


def _beside(entry: Entry) -> list[str]:
    return [*(name for name in entry.theorems if name not in entry.evidence), *entry.also]


def _jobs(
    entry: Entry, earlier: Mapping[str, Row], settings: Settings, seconds: Fraction, with_lemmas: bool, repairs: bool
) -> list[Job[Outcome]]:
    """One for each piece of its evidence, and then for each that stands beside it."""
    # What names its lemmas is slow and needs little else, so it goes with the work that shares nothing.
    jobs, is_apart = [], entry.assume or bool(entry.theorems)
    if entry.claim:
        jobs.append(Job(partial(formulas.decide, entry, earlier, seconds, settings.seed, repairs), shares=not is_apart))
    if entry.value is not None:
        jobs.append(Job(partial(_outcome, partial(evidence.number, entry, settings), seconds), shares=False))
    for name in (*entry.evidence, *_beside(entry)):
        task = partial(evidence.examined, name, entry, settings, with_lemmas)
        jobs.append(Job(partial(_outcome, task, seconds), shares=evidence.is_theorem(name) and not is_apart))
    return jobs


def _outcome(task: Task, seconds: Fraction, worker: Worker) -> Outcome:
    """Evidence that cannot be had leaves its own claim undecided, and does not stop the others."""
    try:
        first, *_ = worker.run(task, seconds)
    except TimeoutError:
        text = f"It was not settled within the time limit of {exact_text(seconds)} s."
        return Outcome("undecided", text, is_out_of_time=True)
    except InputError as error:
        return evidence.bad_input(error)
    return first if isinstance(first, Outcome) else Outcome("undecided", f"It was not settled: {first.failure}.")


def _row(entry: Entry, outcomes: Sequence[Outcome]) -> Row:
    """A claim is as strong as its weakest part, and undecided if a cross-check fails."""
    cut = len(outcomes) - len(_beside(entry))
    own, beside = tuple(outcomes[:cut]), tuple(outcomes[cut:])
    if entry.remark:
        own += (Outcome("commentary", entry.remark),)
    is_contradicted = any(outcome.verdict in FAILURES for outcome in beside)
    return Row(
        entry.id,
        entry.paper,
        entry.section,
        entry.where,
        entry.text or (f"{entry.formula} is printed as {entry.printed}" if entry.printed else entry.formula),
        "undecided" if is_contradicted else weakest(outcome.verdict for outcome in own),
        entry.omits,
        entry.note,
        own,
        beside,
        formula=entry.formula,
        given=entry.given,
        formal=entry.claim.statement if entry.claim else None,
        main=entry.main,
        expect=entry.expect,
        assumed=entry.assume,
        read_as=_read_as(entry),
        hints=entry.typed_hints,
    )


def _read_as(entry: Entry) -> str:
    """Nothing if only the spacing, or the splitting of a range in two, differs from what was typed."""
    if entry.claim is None:
        is_same = entry.value is None or str(entry.value).replace(" ", "") == entry.formula.replace(" ", "")
        return "" if is_same else str(entry.value)
    given = ", ".join((*entry.claim.random.declarations, *map(str, entry.claim.statement.conditions)))
    if set(re.findall(r"\w+", given)) != set(re.findall(r"\w+", entry.given)) - {"and"}:
        return f"{entry.claim.statement.conclusion}, given {given}"
    return entry.claim.read_as or ""
