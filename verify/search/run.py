"""One search, from its arguments to its result."""

import math
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Literal

from verify.certified.errors import InputError
from verify.certified.inputs import Number, count, exact_text, number
from verify.evaluate.rulings import Status
from verify.search.catalog import named_property
from verify.search.results import SearchResult
from verify.search.sampling import shrunk
from verify.search.statements import Ranges, StatementProperty, Trial
from verify.search.tally import UNSETTLED, Tally
from verify.search.trials import LARGEST_BATCH, trials
from verify.workers.pool import job_count, ordered_map

DEFAULT_EXAMPLES = 2000
MOST_EXAMPLES = 10**8


def example_count(value: Number) -> int:
    examples = count(value, "examples")
    if not 1 <= examples <= MOST_EXAMPLES:
        raise InputError(f"examples is {examples}, but must be from 1 to {MOST_EXAMPLES:,}")
    return examples


def _read_seed(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else count(seed, "seed")


def _read_ranges(subject: StatementProperty, ranges: Mapping[str, tuple[Number, Number]]) -> Ranges:
    read = {}
    for name, ends in ranges.items():
        if name not in subject.variables:
            raise InputError(f"{subject.name} has no variable {name!r}; it draws {', '.join(subject.variables)}")
        low, high = (number(end, f"the range of {name}") for end in ends)
        if low > high:
            raise InputError(f"the range of {name} runs from {exact_text(low)} down to {exact_text(high)}; swap them")
        if name in subject.integers and math.ceil(low) > high:
            raise InputError(f"{name} is a whole number, and none lies from {exact_text(low)} to {exact_text(high)}")
        read[name] = low, high
    return read


@contextmanager
def _interrupts_kept() -> Iterator[None]:
    """Hypothesis times the garbage collector with a callback, where Python drops a Ctrl-C. It is sent again."""
    previous = sys.unraisablehook

    def resend(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()  # once this hook has returned
        else:
            previous(dropped)

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            sys.unraisablehook = resend
            undo.callback(setattr, sys, "unraisablehook", previous)
        yield


def search(
    target: str | StatementProperty,
    *,
    examples: int = DEFAULT_EXAMPLES,
    seed: int | None = None,
    jobs: int | None = None,
    ranges: Mapping[str, tuple[Number, Number]] | None = None,
    advance: Callable[[int], None] | None = None,
    interruptible: bool = False,
) -> SearchResult:
    """Look for a counterexample among so many distinct examples. The same seed repeats the run.

    `ranges` replaces the ranges of variables, as in {"r": (1, "1.01")}. If `interruptible`, Ctrl-C returns what was
    done so far and does not raise.
    """
    examples, jobs = example_count(examples), job_count(jobs)
    seed = _read_seed(seed)
    subject = named_property(target) if isinstance(target, str) else target
    if ranges:
        subject = subject.with_ranges(_read_ranges(subject, ranges))

    tally, witness, interrupted = Tally(), None, False
    try:
        with _interrupts_kept(), closing(trials(subject, examples, seed, jobs)) as stream:
            for batch, trial in stream:
                point, ruling = subject.confirmed(trial)
                tally.add(point, ruling)
                if advance and ruling.status is not Status.OUT_OF_REACH:
                    advance(1)
                if ruling.status is Status.VIOLATED:
                    witness = point, ruling  # Ctrl-C may come before it is shrunk.
                    stream.close()
                    simpler = subject.confirmed(shrunk(subject, batch, Status.VIOLATED))
                    witness = simpler if simpler[1].status is Status.VIOLATED else witness
    except KeyboardInterrupt:
        if not interruptible:
            raise
        interrupted = True
    if not tally.counts and not interrupted:
        raise InputError(f"found no point that meets the conditions of {subject.name}; widen the ranges")
    return _result(subject, seed, tally, witness, interrupted)


def search_each(
    subjects: Sequence[StatementProperty],
    examples: int,
    seed: int | None,
    jobs: int | None,
    advance: Callable[[int], None],
) -> list[SearchResult]:
    """Searches with one seed. After Ctrl-C, the last result is that of the search which it stopped."""
    seed, results = _read_seed(seed), []
    one = partial(search, examples=examples, seed=seed, jobs=jobs)
    if examples > LARGEST_BATCH:
        for subject in subjects:
            results.append(one(subject, advance=advance, interruptible=True))
            if results[-1].interrupted:
                break
        return results
    try:
        # A search of one batch cannot be shared among cores, so whole searches are.
        with closing(ordered_map(one, subjects, jobs)) as finished:
            for result in finished:
                results.append(result)
                advance(result.examples)
    except KeyboardInterrupt:
        results += [_result(subject, seed, Tally(), None, True) for subject in subjects[len(results) :][:1]]
    return results


def _result(
    subject: StatementProperty, seed: int, tally: Tally, witness: Trial | None, interrupted: bool
) -> SearchResult:
    unsettled = next((tally.first[status] for status in UNSETTLED if status in tally.first), None)
    verdict: Literal["none-found", "refuted", "undecided"]
    verdict = "refuted" if witness else "undecided" if unsettled or not tally.examples else "none-found"
    notable = witness or unsettled
    return SearchResult(
        name=subject.name,
        statement=subject.statement,
        verdict=verdict,
        examples=tally.examples,
        agreed=tally.counts[Status.AGREES],
        undecided=tally.undecided,
        skipped=tally.counts[Status.OUT_OF_REACH],
        seed=seed,
        witness=subject.written(witness[0]) if witness else None,
        detail=notable[1].detail if notable else None,
        command=subject.command(notable[0]) if notable else None,
        first_undecided=subject.written(unsettled[0]) if unsettled else None,
        margin=f"1e{round(tally.closest[0])}" if tally.closest else None,
        closest=subject.written(tally.closest[1]) if tally.closest else None,
        spread=tally.spread(),
        interrupted=interrupted,
    )
