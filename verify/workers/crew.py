"""Groups of jobs, shared among children that last from one job to the next."""

import os
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from verify.workers.children import POLL_SECONDS, Worker
from verify.workers.pool import MOST_JOBS, available_jobs

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Work for one worker. `run` waits in a thread while the worker does its tasks.

    A job `shares` if it needs lemmas that other jobs need too.
    """

    run: Callable[[Worker], Result]
    shares: bool


class Crew(Generic[Result]):
    """A worker for each core. Half of them prefer the jobs that share lemmas, so that few are proved twice."""

    def __init__(self, jobs: int | None, module: str) -> None:
        self._jobs, self._module, self._workers, self._idle = jobs, module, list[Worker](), list[int]()
        self._threads, self._finished = ThreadPoolExecutor(MOST_JOBS), SimpleQueue[Future[tuple[int, str]]]()
        self._waiting = [deque[tuple[str, dict[int, Job[Result]]]]() for _ in range(2)]
        self._results, self._left, self._done = dict[str, dict[int, Result]](), Counter[str](), deque[str]()

    def add(self, name: str, group: Sequence[Job[Result]]) -> None:
        self._results[name] = {}
        self._done += [] if group else [name]
        for lane, shares in zip(self._waiting, (True, False), strict=True):
            if batch := {index: job for index, job in enumerate(group) if job.shares == shares}:
                lane.append((name, batch))
                self._left[name] += 1

    def next_done(self) -> tuple[str, list[Result]]:
        """The name and the results of whichever group is finished first."""
        while not self._done:
            while any(self._waiting) and (self._idle or self._hired()):
                place = self._idle.pop()
                own, other = self._waiting[place % 2], self._waiting[1 - place % 2]
                work = self._threads.submit(self._work, place, *(own.popleft() if own else other.pop()))
                work.add_done_callback(self._finished.put)
            place, name = self._next_finished().result()
            self._idle.append(place)
            self._left[name] -= 1
            self._done += [] if self._left[name] else [name]
        name = self._done.popleft()
        return name, [result for _, result in sorted(self._results.pop(name).items())]

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def _next_finished(self) -> Future[tuple[int, str]]:
        while True:
            with suppress(Empty):
                return self._finished.get(timeout=POLL_SECONDS)

    @cached_property
    def _cores(self) -> int:
        most = min(self._jobs or MOST_JOBS, os.cpu_count() or 1)
        # Finding a container's share of the cores loads joblib, which on a small machine costs more than a spare
        # worker.
        return most if most <= 2 else available_jobs(most)

    def _hired(self) -> bool:
        if not self._workers or len(self._workers) < self._cores:
            self._idle.append(len(self._workers))
            self._workers.append(Worker(self._module))
        return bool(self._idle)

    def _work(self, place: int, name: str, batch: Mapping[int, Job[Result]]) -> tuple[int, str]:
        for index, job in batch.items():
            self._results[name][index] = job.run(self._workers[place])
        return place, name
