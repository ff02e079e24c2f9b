"""Hunt for the worst errors of the installed scipy.stats: python -m tests.benchmarks.scipy_errors"""

import argparse
import warnings

import scipy
import scipy.stats

from verify import stats

SHAPE, CHANCE, COUNT = (1e-3, 1e6), (1e-6, 1 - 1e-6), range(10**6)
# Each family's points, and its parameters.
RANGES = {
    "norm": ({"x": (-38, 38)}, {}),
    "beta": ({"x": (0, 1)}, {"a": SHAPE, "b": SHAPE}),
    "gamma": ({"x": SHAPE}, {"a": SHAPE}),
    "chi2": ({"x": SHAPE}, {"df": SHAPE}),
    "t": ({"x": (-1e6, 1e6)}, {"df": SHAPE}),
    "f": ({"x": SHAPE}, {"dfn": SHAPE, "dfd": SHAPE}),
    "binom": ({"k": COUNT}, {"n": COUNT, "p": CHANCE}),
    "poisson": ({"k": COUNT}, {"mu": SHAPE}),
    "nbinom": ({"k": COUNT}, {"n": SHAPE, "p": CHANCE}),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--examples", type=int, default=2000)
    parser.add_argument("--methods", nargs="+", default=["cdf", "ppf"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"scipy {scipy.__version__}\n| Call | scipy | Nearest double | ulps | Kind |\n|---|---|---|---|---|")
    for name, (point, parameters) in RANGES.items():
        for method in options.methods:
            theirs, ours = (getattr(getattr(module, name), method) for module in (scipy.stats, stats))
            first = {"q": (1e-15, 1 - 1e-15)} if method in ("ppf", "isf") else point
            found = stats.worst_case(theirs, ours, examples=options.examples, seed=options.seed, **first, **parameters)
            for miss in found.failures:
                call = f"{name}.{method}({', '.join(map(repr, miss.arguments.values()))})"
                print(f"| `{call}` | {miss.got!r} | {miss.expected!r} | {miss.ulps:.2g} | {miss.kind} |", flush=True)
