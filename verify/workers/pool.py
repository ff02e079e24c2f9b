"""An ordered map over joblib, whose results do not depend on the number of jobs."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from operator import length_hint
from typing import TypeVar

from verify.certified.errors import InputError
from verify.certified.inputs import Number, count
from verify.workers.garbage import collect_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_JOBS = 256
# About what it costs to load joblib and start workers that import this package.
START_SECONDS = 1.0
# Long enough to hide the millisecond that sending a batch takes.
BATCH_SECONDS = 0.05
LARGEST_BATCH = 200
# joblib runs ahead of a slow reader without limit, so it is given one round of batches at a time. Workers idle for
# about one batch at the end of each.
BATCHES_PER_WORKER = 24
PARENT_POLL_SECONDS = 0.1

# joblib keeps one pool for the process, and a map that stops early kills it. So one map at a time may use it.
_pool = threading.Lock()


def job_count(jobs: Number | None) -> int | None:
    """A user's `jobs`, checked. None stands for all cores."""
    whole = None if jobs is None else count(jobs, "jobs")
    if whole is not None and not 1 <= whole <= MOST_JOBS:
        raise InputError(f"jobs is {whole:,}, but must be from 1 to {MOST_JOBS}; leave it out to use all cores")
    return whole


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None, *, at_once: bool = False
) -> Generator[Result, None, None]:
    """Like `map`, errors included, on at most `jobs` cores. `function` must be picklable and free of side effects.

    Work stays in this process until it has proved long enough to pay for workers, unless the caller knows that it will
    and says `at_once`. It also stays here inside another pool's worker. Closing the generator stops the workers.
    """
    return _map(function, iter(items), job_count(jobs), 0 if at_once else START_SECONDS)


def _map(
    function: Callable[[Item], Result], items: Iterator[Item], jobs: int | None, patience: float
) -> Generator[Result, None, None]:
    done, seconds = 0, 0.0
    while True:
        # Two workers halve what is left, so it must be twice their cost. An unknown length is taken to be long.
        pays = seconds >= patience and length_hint(items, 2 * done) * seconds >= 2 * patience * done
        if pays and jobs != 1 and _pool.acquire(blocking=False):
            try:
                if (jobs := available_jobs(jobs)) > 1:
                    return (yield from _in_workers(function, items, jobs, _batch_size(done, seconds)))
            finally:
                _pool.release()
        try:
            item = next(items)
        except StopIteration:
            return None
        start = time.perf_counter()
        result = function(item)
        done, seconds = done + 1, seconds + time.perf_counter() - start
        yield result


def available_jobs(jobs: int | None) -> int:
    from multiprocessing import parent_process

    if parent_process():
        return 1
    with _starting_processes():  # Interrupted as it loads, numpy raises an ImportError, which joblib swallows.
        from joblib import effective_n_jobs

    return int(min(jobs or float("inf"), effective_n_jobs(-1)))


def _batch_size(done: int, seconds: float) -> int:
    return max(1, min(int(BATCH_SECONDS * done / seconds), LARGEST_BATCH)) if seconds else 1


def _in_workers(function: Callable[[Item], Result], items: Iterator[Item], jobs: int, size: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    unreadable: list[Exception] = []

    def readable() -> Iterator[Item]:
        try:
            yield from items
        except Exception as error:
            unreadable.append(error)  # It is raised in its turn, after the results that come before it.

    def next_round() -> list[list[Item]]:
        return list(islice(iter(lambda: list(islice(source, size)), []), jobs * BATCHES_PER_WORKER))

    source = readable()
    batches = next_round()
    parallel = Parallel(jobs, return_as="generator", batch_size=1, initializer=_start_worker, initargs=(os.getpid(),))
    with ExitStack() as stack:
        with _starting_processes():
            stack.enter_context(parallel)
        running = stack.enter_context(ExitStack())
        try:
            while batches:
                with _starting_processes():
                    outputs = parallel([delayed(_map_batch)(function, batch) for batch in batches])
                    running.callback(_cancel, outputs)
                sent, batches = batches, next_round()
                for (results, seconds), batch in zip(outputs, sent, strict=True):
                    yield from results
                    yield from map(function, batch[len(results) :])
                    size = _batch_size(len(batch), seconds)
                running.close()
        except BrokenExecutor:
            raise ChildProcessError("a worker process stopped; try again with one job") from None
    if unreadable:
        raise unreadable[0]


def _map_batch(function: Callable[[Item], Result], batch: list[Item]) -> tuple[list[Result], float]:
    """Stops at an error. The parent then calls that item again, and so raises it in order and with its traceback."""
    results, start = [], time.perf_counter()
    with suppress(Exception):
        for item in batch:
            results.append(function(item))
    return results, time.perf_counter() - start


def _cancel(outputs: Generator[object, None, None]) -> None:
    """Stop what is still running. `close` would too, but with a warning about unused results."""
    with suppress(InterruptedError):
        outputs.throw(InterruptedError())


@contextmanager
def _starting_processes() -> Iterator[None]:
    """Processes started here never see Ctrl-C, and import nothing from the current folder. Our own Ctrl-C waits."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            held = undo.enter_context(ExitStack())
            handler = signal.signal(signal.SIGINT, lambda number, _: held.callback(signal.raise_signal, number))
            undo.callback(signal.signal, signal.SIGINT, handler)
        if "PYTHONSAFEPATH" not in os.environ:
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        if os.name == "posix":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # Starting it unblocks the signal, so it must come first.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _start_worker(parent: int) -> None:
    collect_seldom()
    _watch_parent(parent)


def _watch_parent(parent: int) -> None:
    """End this worker once `parent` has ended. os.getppid would not do: on Windows it never changes."""
    import psutil  # type: ignore[import-untyped]

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(PARENT_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
