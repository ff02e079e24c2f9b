"""Time tests, designs and `solve` beside their peers: python -m tests.benchmarks.exact_tests [RSCRIPT]

Ours are certified to 15 digits, and the peers' are doubles. All times are CPU time. Designs need R with clinfun.
"""

import random
import resource
import subprocess
import sys
from pathlib import Path

import mpmath
from scipy import stats

from tests.benchmarks.timing import best_time, duration
from verify import Binomial, design, solve, test

CASES = 8
DESIGNS = [(0.15, 0.4, 0.05, 0.8), (0.25, 0.42, 0.05, 0.85), (0.45, 0.6, 0.05, 0.9)]


def row(name, ours, peer, theirs):
    print(f"| {name} | {duration(ours)} | {peer}: {duration(theirs)} | {theirs / ours:.3g}x |", flush=True)


def over(tables, call):
    return best_time(lambda: [call(*table) for table in tables])[0] / len(tables)


def from_the_shell(*command):
    times = []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def time_tests(size, draw):
    tables = [
        (round(n1 * p), n1, round(n2 * (p + draw.gauss(0, size**-0.5) / 2)), n2)
        for n1, n2, p in ((draw.randint(size // 2, size), size, draw.uniform(0.3, 0.7)) for _ in range(CASES))
    ]
    ours = over(tables, lambda x1, n1, x2, n2: test(Binomial(x1, n1), null=x2 / n2, digits=15))
    row(f"binomial, {size:,}", ours, "scipy", over(tables, lambda x1, n1, x2, n2: stats.binomtest(x1, n1, x2 / n2)))
    peers = {"fisher": stats.fisher_exact, "barnard": stats.barnard_exact, "boschloo": stats.boschloo_exact}
    for method, peer in list(peers.items())[: 3 if size < 1000 else 1]:
        ours = over(
            tables, lambda *counts, m=method: test(Binomial(*counts[:2]), Binomial(*counts[2:]), method=m, digits=15)
        )
        theirs = over(tables, lambda x1, n1, x2, n2, peer=peer: peer([[x1, x2], [n1 - x1, n2 - x2]]))
        row(f"{method}, {size:,}", ours, "scipy", theirs)


def time_solve(digits):
    equation, _ = Binomial(7, 19).equations("jeffreys")
    ours, _ = best_time(lambda: solve(equation, "0 < p < 1", digits=digits, timeout=None))
    with mpmath.workdps(digits + 5):
        level = mpmath.mpf(1) / 40
        theirs, _ = best_time(lambda: mpmath.findroot(lambda p: mpmath.betainc(7.5, 12.5, 0, p, True) - level, 0.18))
    row(f"solve, {digits:,} digits", ours, "findroot from a good guess", theirs)


def time_design(rscript, p0, p1, alpha, power):
    seconds, found = best_time(lambda: design(p0, p1, alpha=alpha, power=power))
    options = "--p0", p0, "--p1", p1, "--alpha", alpha, "--power", power
    ours = from_the_shell(Path(sys.executable).with_name("verify"), "design", *options)
    theirs = from_the_shell(rscript, "-e", f"clinfun::ph2simon({p0}, {p1}, {alpha}, 1 - {power}, nmax = 150)")
    row(f"design of {found.optimal.n}, from the shell ({duration(seconds)} in Python)", ours, "clinfun", theirs)


if __name__ == "__main__":
    for size in 30, 200, 100_000:
        time_tests(size, random.Random(size))
    for digits in 15, 1000:
        time_solve(digits)
    for aims in DESIGNS if sys.argv[1:] else ():
        time_design(sys.argv[1], *aims)
