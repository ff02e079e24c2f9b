"""Time every feature through the library and the command line: python -m tests.benchmarks.features"""

import argparse
import itertools
import math
import os
import random
import statistics
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import flint
from scipy import stats

import verify
from tests.benchmarks.table_rows import table_rows, write_table
from tests.benchmarks.timing import best_time, duration, shell_times
from verify import Beta, Binomial, Gamma, Poisson

SCIPY_SCRIPT = "from scipy.stats import binomtest; print(binomtest(5, 10).proportion_ci())"
CLAIM = ["gamma_ppf(q, y+theta) <= gamma_ppf(q, y+1)", "0<q<1, y>=0, 0<theta<=1", "y"]
FALSE_CLAIM = [CLAIM[0], "0<q<1, y>=0, 0<theta<=1.001", "y"]


def row(name, seconds, peer="", peer_seconds=None):
    lead = f"{peer}: {duration(peer_seconds)}, {peer_seconds / seconds:.1f}x" if peer else ""
    print(f"| {name} | {duration(seconds)} | {lead} |", flush=True)


def mean_time(call, cases):
    """Seconds a case, in the quickest of a few passes over all of them."""
    return best_time(lambda: [call(*case) for case in cases], 0.5)[0] / len(cases)


def decimal(draw, least_exponent, most_exponent):
    figures = draw.choice((2, 17, 50))
    scale = Fraction(10) ** (draw.randrange(least_exponent, most_exponent) - figures + 1)
    return draw.randrange(10 ** (figures - 1), 10**figures) * scale


def any_call(draw):
    """Tiny, huge and lopsided shapes; points from the mode to far tails; inputs of up to 50 digits."""
    a, b, level = decimal(draw, -10, 18), decimal(draw, -10, 18), decimal(draw, draw.choice((-1000, -20, -2)), 0)
    odds = a * Fraction(math.exp(max(-50, min(50, draw.gauss(0, 10 ** draw.uniform(-1, 2)) / math.sqrt(min(a, b))))))
    distribution, point = draw.choice(((Beta(a, b), odds / (odds + b)), (Gamma(a), odds)))
    method = draw.choice(("cdf", "sf", "ppf", "isf"))
    return getattr(distribution, method), point.limit_denominator(10**90) if method in ("cdf", "sf") else level


def tails(draw):
    for n in (10, 10**3, 10**5):
        cases = [(n * p + 0.5, n * (1 - p) + 0.5, p) for p in (draw.randrange(1, 8) / 8 for _ in range(10))]
        with flint.ctx.workprec(130):
            arb = mean_time(lambda a, b, t: flint.arb(t).beta_lower(a, b, regularized=1), cases)
        row(f"`Beta.cdf`, n = {n:,}", mean_time(lambda a, b, t: Beta(a, b).cdf(t), cases), "Arb's `beta_lower`", arb)
    row("`Beta(3, 1e9).isf`", best_time(lambda: Beta(3, 10**9).isf("0.025"))[0])
    row("`Beta(3e8, 7e8).ppf`, 10,000 digits", best_time(lambda: Beta(3e8, 7e8).ppf("0.025", digits=10_000), 0)[0])
    times = []
    for method, argument in (any_call(draw) for _ in range(20_000)):
        start = time.process_time()
        method(argument)
        times.append(time.process_time() - start)
    row("20,000 calls of `cdf`, `sf`, `ppf` and `isf`, shapes from 1e-10 to 1e18: median", statistics.median(times))
    row("the slowest of those", max(times))


def samples(draw):
    def counts(most):
        return [(draw.randint(1, n - 1), n) for n in (draw.randint(2, most) for _ in range(100))]

    small, large = counts(1000), counts(10**12)
    scipy = mean_time(lambda x, n: stats.binomtest(x, n).proportion_ci(), small)
    row("`exact(digits=15)`, n to 1,000", mean_time(lambda *c: Binomial(*c).exact(digits=15), small), "scipy", scipy)
    row("`exact(digits=15)`, n to 1e12", mean_time(lambda *c: Binomial(*c).exact(digits=15), large))
    for label, cases in (("1,000", small), ("1e12", large)):
        row(f"`containment`, n to {label}", mean_time(lambda *c: Binomial(*c).containment("jeffreys"), cases))
        extra = mean_time(lambda *c: Poisson(*c).extra_observations("jeffreys"), cases[:10])
        row(f"`extra_observations`, n to {label}", extra)
    rows = list(table_rows(2000, seed=draw.randrange(10**6)))
    row("`verify.check`, a row", best_time(lambda: list(verify.check(rows)), 0)[0] / len(rows), "scipy", scipy)
    start = time.perf_counter()
    verify.claim(CLAIM[0], given=CLAIM[1], integers=CLAIM[2])
    row("`verify.claim`, proved (wall time)", time.perf_counter() - start)


def shell_time(command, repeats=1):
    """Least wall time of a command from a cold start, and its peak memory in megabytes."""
    wall, _, megabytes, status = shell_times(*command, repeats=repeats)
    assert status in (0, 1), command
    return wall, megabytes


def commands(draw):
    program = Path(sys.executable).with_name("verify")
    spot_check = "interval binomial 5 10"
    scipy = shell_time([sys.executable, "-c", SCIPY_SCRIPT], 10)[0]
    row(f"`verify {spot_check}`", shell_time([program, *spot_check.split()], 10)[0], "a scipy script", scipy)
    lines = [
        "interval binomial 31234567 987654321 --prior jeffreys --digits 50",
        "dist gamma 1e15 --isf 1e-100 --digits 1000",
        "prove",
        "prove lemma-3",
        "search proposition-1 --examples 5000 --jobs 1",
        "audit",
        "audit --digits 1000",
        "audit --html audit.html",
        *(f"plot {kind} --output plot.png" for kind in ("priors", "region", "extra")),
        "plot coverage --trials 200 --output plot.png",
    ]
    for line in lines:
        row(f"`verify {line}`", shell_time([program, *line.split()])[0])
    for verdict, (statement, given, integers) in (("proved", CLAIM), ("refuted", FALSE_CLAIM)):
        claim = [program, "claim", "--no-repairs", statement, "--given", given, "--integers", integers]
        row(f"`verify claim`, {verdict}", shell_time(claim, 3)[0])
    for count in (10_000, 100_000):
        with Path("table.csv").open("w") as file:
            write_table(file, count, seed=draw.randrange(10**6))
        sample = [(int(one["x"]), int(one["n"])) for one in itertools.islice(table_rows(count), 300)]
        scipy = count * mean_time(lambda x, n: stats.binomtest(x, n).proportion_ci(), sample)
        seconds, megabytes = shell_time([program, "check", "table.csv", "--output", "checked.csv", "--jobs", "1"])
        row(f"`verify check`, {count:,} rows, CSV in and out ({megabytes:.0f} MB)", seconds, "scipy", scipy)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tails, samples, commands)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"seed {options.seed}\n| Job | Time | Peer |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in [options.only] if options.only else parts:
            parts[name](random.Random(options.seed))
