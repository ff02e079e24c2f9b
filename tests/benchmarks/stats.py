"""Time `verify.stats` on mixed arrays beside mpmath, Arb and scipy: python -m tests.benchmarks.stats"""

import argparse
import math
import random
import statistics

import flint
import mpmath
import numpy
from scipy import stats as scipy_stats

from tests.benchmarks.timing import best_time, duration
from verify import stats

DIGITS = 25
# mpmath and Arb take one value at a time, so their rate is that on the first few.
SLOW_PEERS_COUNT = 300


def parameters(name, draw, largest, count):
    def size():
        return 10 ** draw.uniform(-1, math.log10(largest), count)

    chance = draw.uniform(0.01, 0.99, count)
    pairs = {"beta": (size(), size()), "f": (size(), size()), "binom": (numpy.ceil(size()), chance)}
    return (pairs | {"nbinom": (size(), chance), "norm": ()}).get(name, (size(),))


def cases(name, draw, largest, count):
    """Parameters of every size, each with a point whose tail is from 1e-12 to 1/2 on either side."""
    peer, drawn = getattr(scipy_stats, name), 2 * count
    shapes, tail = parameters(name, draw, largest, drawn), 10 ** draw.uniform(-12, -0.3, drawn)
    x = numpy.where(draw.random(drawn) < 0.5, peer.ppf(tail, *shapes), peer.isf(tail, *shapes))
    below = peer.cdf(x, *shapes)
    return numpy.array([x, *shapes])[:, (below > 0) & (below < 1)][:, :count].copy()


def formulas(beta, lower_gamma, upper_gamma, erfc, root_two):
    return {
        "beta": lambda x, a, b: beta(a, b, x),
        "gamma": lambda x, a: lower_gamma(a, x),
        "norm": lambda x: erfc(-x / root_two) / 2,
        "t": lambda x, df: abs((x > 0) - beta(df / 2, 0.5, df / (df + x * x)) / 2),
        "chi2": lambda x, df: lower_gamma(df / 2, x / 2),
        "f": lambda x, m, n: beta(m / 2, n / 2, m * x / (m * x + n)),
        "binom": lambda k, n, p: beta(n - k, k + 1, 1 - p),
        "poisson": lambda k, mu: upper_gamma(k + 1, mu),
        "nbinom": lambda k, n, p: beta(n, k + 1, p),
    }


def peers():
    mpmath.mp.dps = flint.ctx.dps = DIGITS
    in_mpmath = formulas(
        lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
        lambda a, x: mpmath.gammainc(a, 0, x, regularized=True),
        lambda a, x: mpmath.gammainc(a, x, regularized=True),
        mpmath.erfc,
        mpmath.sqrt(2),
    )
    in_arb = formulas(
        lambda a, b, x: x.beta_lower(a, b, regularized=1),
        lambda a, x: x.gamma_lower(a, regularized=1),
        lambda a, x: x.gamma_upper(a, regularized=1),
        flint.arb.erfc,
        flint.arb(2).sqrt(),
    )
    return {"mpmath": (mpmath.mpf, in_mpmath), "Arb": (flint.arb, in_arb)}


def peer_run(number, formula, rows):
    def one(row):
        try:
            return float(formula(*map(number, row)))
        except (ValueError, mpmath.libmp.NoConvergence):
            return math.nan

    return best_time(lambda: numpy.array([one(row) for row in rows]))


def run(seed, largest, count):
    draw, totals, leads = numpy.random.default_rng(seed), numpy.zeros(4), []
    print("| `cdf`, for each value | priorproof | mpmath | Arb | scipy | lead on mpmath |\n" + "|---" * 6 + "|")
    for name in peers()["Arb"][1]:
        columns = cases(name, draw, largest, count)
        rows = columns.T[:SLOW_PEERS_COUNT].tolist()
        ours, truth = best_time(lambda name=name, columns=columns: getattr(stats, name).cdf(*columns))
        found = [peer_run(number, formula[name], rows) for number, formula in peers().values()]
        found.append(best_time(lambda name=name, columns=columns: getattr(scipy_stats, name).cdf(*columns)))
        ours, found = ours / len(truth), [(seconds / len(values), values) for seconds, values in found]
        cells = [f"{duration(each)} ({numpy.mean(values == truth[: len(values)]):.0%})" for each, values in found]
        totals += [ours, *(seconds for seconds, _ in found)]
        leads.append(found[0][0] / ours)
        print(f"| {name} | {duration(ours)} | {' | '.join(cells)} | {leads[-1]:.1f}x |", flush=True)
    means = (duration(total / len(leads)) for total in totals)
    print(f"| all | {' | '.join(means)} | {totals[1] / totals[0]:.1f}x |")
    print(f"We take {totals[0] / totals[3]:.0f} times scipy's time.")
    print("In brackets, the share of values that are the nearest double.")
    print(f"Lead on mpmath in geometric mean: {statistics.geometric_mean(leads):.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--largest", type=float, default=1e3, help="the largest parameter")
    parser.add_argument("--count", type=int, default=100_000, help="values of each distribution")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    run(options.seed, options.largest, options.count)
