"""How fast the search runs on one core, beside hypothesis running the same strategies with an empty test.

Run it with `python -m tests.benchmarks.search_rate`. Rates are per second of CPU time. Hypothesis gives a test some
points more than once, so both tests are counted in two ways: by the examples that they ran, and by the distinct ones.
"""

import argparse
import time
from fractions import Fraction
from unittest.mock import patch

from verify.report.console import columns
from verify.search import sampling
from verify.search.catalog import named_property
from verify.search.run import search
from verify.search.trials import trials

EXAMPLES = 1000
SIZES, SHAPES = (Fraction(1), Fraction(1000)), (Fraction(1, 1000), Fraction(1))
CASES = [
    ("proposition-1", "n to 1,000, shapes from 0.001", {"n": SIZES, "r": SHAPES, "s": SHAPES}),
    ("proposition-2", "n, y to 1,000, shapes from 0.001", {"n": SIZES, "y": (Fraction(0), SIZES[1]), "theta": SHAPES}),
    ("proposition-1", "full", {}),
    ("proposition-2", "full", {}),
]


def empty_test(subject, seed):
    sampling.find(sampling.points(subject), lambda point: False, str(seed), EXAMPLES)


def searching(subject, seed):
    search(subject, examples=EXAMPLES, seed=seed, jobs=1)


def measured(run, subject, seed):
    """Seconds, examples and distinct examples."""
    given, find = [], sampling.find

    def recording(strategy, wanted, *arguments, **options):
        return find(strategy, lambda point: given.append(point) or wanted(point), *arguments, **options)

    with patch.object(sampling, "find", recording):
        start = time.process_time()
        run(subject, seed)
        seconds = time.process_time() - start
    examples = [frozenset(point.items()) for point in given if point]
    return seconds, len(examples), len(set(examples))


def rates(subject, rounds):
    """The two take turns, so that a change in the machine's load falls on both alike."""
    search(subject, examples=20, seed=0)  # to warm up
    turns = [[measured(run, subject, seed) for run in (searching, empty_test)] for seed in range(rounds)]
    totals = [list(map(sum, zip(*runs, strict=True))) for runs in zip(*turns, strict=True)]
    return [[total[column] / total[0] for total in totals] for column in (1, 2)]


def checks_alone(subject):
    """The rate of a search that drew its points for nothing."""
    points = [point for _, (point, _) in trials(subject, EXAMPLES // 2, seed=0)]
    start = time.process_time()
    for point in points:
        subject.check(point)
    return len(points) / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help=f"of {EXAMPLES:,} examples each")
    rounds = parser.parse_args().rounds
    rows = [["property", "ranges", "search", "empty test", "ratio", "distinct: search", "empty test", "ratio"]]
    rows[0].append("checks alone")
    for name, label, ranges in CASES:
        pairs = rates(subject := named_property(name).with_ranges(ranges), rounds)
        cells = [cell for ours, empty in pairs for cell in (f"{ours:,.0f}", f"{empty:,.0f}", f"{ours / empty:.2f}")]
        rows.append([name, label, *cells, f"{checks_alone(subject):,.0f}"])
    print(columns(rows))


if __name__ == "__main__":
    main()
