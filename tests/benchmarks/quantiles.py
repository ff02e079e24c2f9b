"""Time `ppf` through the public API beside uncertified peers: python -m tests.benchmarks.quantiles"""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
from functools import partial

import mpmath

from tests.benchmarks import peers
from tests.benchmarks.timing import best_time, duration
from verify import Beta, Gamma

SIZES = (10, 10**3, 10**5, 10**9)
DIGITS = (30, 100, 1000)
# A peer has finished a cell only if it gets all but these last digits right.
FORGIVEN_DIGITS = 5
FORESIGHT = "Arb Newton with foresight"
# It runs under any release, so it needs nothing from here.
ONE_CELL = """
import time, timeit, verify
timer = timeit.Timer(lambda: verify.{family}(*{shapes}).ppf({level!r}, digits={digits}), timer=time.process_time)
print(min(timer.repeat(20, 4)))
"""


def cells(seed):
    draw = random.Random(seed)
    for digits, n, family in itertools.product(DIGITS, SIZES, (Beta, Gamma)):
        count = round(n * draw.uniform(0.05, 0.95))
        tail = 10 ** draw.uniform(-4, -0.7)
        level = f"{draw.choice((tail, 1 - tail)):.6f}"
        yield digits, n, family, (count + 0.5, n - count + 0.5)[: 2 if family is Beta else 1], level


def has_finished(found, truth):
    if found is None or found[0] > peers.LIMIT_SECONDS:
        return False
    with mpmath.workdps(truth.digits + 10):
        return abs(mpmath.mpf(found[1]) / truth.value - 1) < mpmath.mpf(10) ** (FORGIVEN_DIGITS - truth.digits)


def our_time(family, shapes, level, digits):
    return best_time(lambda: family(*shapes).ppf(level, digits=digits), peers.REPEAT_SECONDS)


def run(seed, rivals):
    groups = {name: [name] for name in rivals}
    groups |= {"fastest": [name for name in rivals if name != FORESIGHT], "fastest with foresight": list(rivals)}
    leads = {name: [] for name in groups}
    print(f"| digits | n | family | priorproof | {' | '.join(rivals)} | lead |\n{'|---' * (len(rivals) + 5)}|")
    for digits, n, family, shapes, level in cells(seed):
        ours, truth = our_time(family, shapes, level, digits)
        answers = {name: rival(shapes, level, digits) for name, rival in rivals.items()}
        times = {name: found[0] for name, found in answers.items() if has_finished(found, truth)}
        for group, names in groups.items():
            if finished := [times[name] for name in names if name in times]:
                leads[group].append(min(finished) / ours)
        row = [digits, f"{n:,}", family.__name__, duration(ours), *(duration(times.get(name)) for name in rivals)]
        print(
            "|", " | ".join(map(str, row)), "|", f"{min(times.values()) / ours:.1f}x" if times else "-", "|", flush=True
        )
    for name, ratios in leads.items():
        print(f"{name}: {statistics.geometric_mean(ratios):.1f}x over {len(ratios)} cells, worst {min(ratios):.2f}x")


def against(seed, python):
    """Our time over that of the release in another environment. The two take turns."""
    ratios = []
    for digits, n, family, shapes, level in cells(seed):
        script = ONE_CELL.format(family=family.__name__, shapes=shapes, level=level, digits=digits)
        turns = [float(subprocess.check_output([one, "-P", "-c", script])) for one in (sys.executable, python) * 3]
        ratios.append(min(turns[::2]) / min(turns[1::2]))
        print(f"| {digits} | {n:,} | {family.__name__} | {ratios[-1]:.2f} |", flush=True)
    print(f"We take {statistics.geometric_mean(ratios):.2f} of its time, and {max(ratios):.2f} at worst.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--build", metavar="FOLDER", help="keep the compiled Boost peer here")
    parser.add_argument("--against", metavar="PYTHON", help="time another release, in place of the peers")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    if options.against:
        sys.exit(against(options.seed, options.against))
    with tempfile.TemporaryDirectory() as scratch:
        boost = peers.build_boost(options.build or scratch)
        rivals = {"Boost.Math": boost, "mpmath.findroot": peers.mpmath_findroot, "Arb Newton": peers.arb_newton}
        rivals[FORESIGHT] = partial(peers.arb_newton, foresight=True)
        run(options.seed, {name: rival for name, rival in rivals.items() if rival})
