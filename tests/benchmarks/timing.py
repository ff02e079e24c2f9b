"""Time one call, and keep a slow or crashing peer from taking the benchmark with it."""

import math
import multiprocessing
import resource
import signal
import subprocess
import sys
import time
from typing import NamedTuple

MEMORY_LIMIT_BYTES = 4 << 30
SHORTEST_BATCH_SECONDS = 0.002
# A child's peak memory starts from its parent's, so each command is started by a small process of its own.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(["timeout", "120", *sys.argv[1:]], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss // 1000, status)
"""


class Times(NamedTuple):
    wall: float
    cpu: float
    megabytes: int
    status: int


def shell_times(*command, repeats=1):
    """Of the quickest of some runs, each from a cold start."""
    runs = (subprocess.check_output([sys.executable, "-c", STOPWATCH, *map(str, command)]) for _ in range(repeats))
    return min(Times(float(wall), float(cpu), *map(int, rest)) for wall, cpu, *rest in map(bytes.split, runs))


def best_time(call, seconds=0.15):
    """The least CPU time of one call over about `seconds` of repeats after a warm-up, and its result."""
    call()
    best, calls, start = math.inf, 1, time.process_time()
    while best == math.inf or time.process_time() - start < seconds:
        before = time.process_time()
        for _ in range(calls):
            result = call()
        elapsed = time.process_time() - before
        best = min(best, elapsed / calls)
        calls *= 2 if elapsed < SHORTEST_BATCH_SECONDS else 1
    return best, result


def limit_resources(seconds):
    signal.alarm(seconds)  # not RLIMIT_CPU, which makes the CPU clock tick in milliseconds
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))


def in_child(work, seconds):
    """What `work` returns in a child process, or None if it raises or passes `seconds`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def run():
        limit_resources(seconds)
        try:
            sender.send(work())
        except (ArithmeticError, ValueError, MemoryError):
            sender.send(None)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        child.join()


def duration(seconds):
    if seconds is None:
        return "-"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"
