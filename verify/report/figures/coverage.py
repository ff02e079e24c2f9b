"""Exact coverage against the true proportion."""

from __future__ import annotations

from fractions import Fraction
from math import ceil

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from verify.certified.inputs import Number
from verify.certified.levels import Sigma
from verify.certified.real import Exact
from verify.families import Prior, Tails, read_tails
from verify.families.coverage import choose_method
from verify.families.methods.catalog import METHODS, Method
from verify.families.pieces import Procedure, pieces, probability
from verify.families.tails import Alpha
from verify.report.figures.common import BLUE, GREY, ORANGE, coordinate, finish, prior_label, read_trials

POINTS = 300
# The picture reaches down to this many times the nominal miss rate; a plain credible interval falls off it to 0.
DEPTH = 4.5


def draw_coverage(
    axes: Axes,
    *,
    trials: Number = 10,
    method: str | None = None,
    prior: Prior | None = None,
    pinned: bool = False,
    alpha: Alpha | None = None,
) -> None:
    """The probability that an interval holds the true proportion, beside the exact interval's and the nominal level.

    The interval is the method's, or else the prior's credible one. With neither, the prior is Jeffreys'.
    """
    n, tails = read_trials(trials), read_tails(alpha)
    prior = "jeffreys" if prior is None and method is None else prior
    chosen, exact = choose_method(n, method, prior, pinned), METHODS["binomial"][0]
    label = chosen.name
    if method is None and prior is not None:
        label = f"credible, {prior_label(prior)}{', pinned' if pinned else ''}"
    width = 1.4 if n <= 50 else 0.6
    axes.plot(*_curve(n, exact, tails), color=BLUE, linewidth=width, label="exact (Clopper–Pearson)", zorder=3)
    if chosen != exact:
        axes.plot(*_curve(n, chosen, tails), color=ORANGE, linewidth=width, label=label)
    miss = sum(float(tail.ball(53) if isinstance(tail, Sigma) else tail) for tail in tails)
    axes.axhline(1 - miss, color=GREY, linewidth=1, linestyle="--", label="nominal level", zorder=4)
    depth = min(1, max(DEPTH * miss, 1e-9))
    axes.set(xlim=(-0.01, 1.01), ylim=(1 - depth, 1 + depth / 40))
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    axes.legend(loc="lower center", frameon=False)
    finish(axes, f"Exact coverage at n = {n}, {tails.describe()}", "true proportion p", "coverage")


def _curve(trials: int, method: Method, tails: Tails) -> tuple[list[float], list[float]]:
    """Points along each piece, its two ends among them, so that the jumps are drawn where they are."""
    proportions, heights = [], []
    for piece in pieces(Procedure(method, tails, trials)):
        start, stop = Fraction(coordinate(piece.start)), Fraction(coordinate(piece.stop))
        steps = max(1, ceil(POINTS * (stop - start)))
        for step in range(steps + 1):
            p = float(start + (stop - start) * step / steps)
            proportions.append(p)
            heights.append(coordinate(probability(piece.runs, Exact(Fraction(p)))))
    return proportions, heights
