"""The probability of each hypothesis about each result, given its own numbers and those of the runs that it is in.

A run is a group of results, such as a column, that mostly agree on some key, such as where the size comes from. Each
member follows its run, or strays with a small probability. What a run tells a member is drawn from the other members
alone, so a result never vouches for itself. Runs are nested: the prior of each is what the earlier ones have left.
This is belief propagation, for a fixed number of rounds.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from math import exp, log

ROUNDS = 3

Key = Hashable  # None for a hypothesis of which the run says nothing.


@dataclass(eq=False)
class Run:
    order: int  # Runs of the same order have no member in common.
    # Whether a member that has no hypothesis with some key is evidence against that key. If not, it is neutral.
    is_closed: bool = False
    strays: dict[Key, float] = field(default_factory=dict)  # By the run's key, how often a member has another.
    priors: dict[Key, float] = field(default_factory=dict)
    scores: dict[Key, float] = field(default_factory=dict)  # The logarithms of prior times evidence.

    @property
    def belief(self) -> dict[Key, float]:
        return _normalised(self.scores)


@dataclass(eq=False)
class Tie:
    """A member's place in a run: the key of each of its hypotheses, and what the two last told each other."""

    run: Run
    keys: Sequence[Key]
    factors: Sequence[float] = ()
    evidence: dict[Key, float] = field(default_factory=dict)


@dataclass(eq=False)
class Member:
    """One result, with a prior and a likelihood for each hypothesis. Neither list need sum to 1."""

    priors: Sequence[float]
    likelihoods: Sequence[float]
    ties: list[Tie]

    def posteriors(self, without: Tie | None = None) -> list[float]:
        weights = _product(self.likelihoods, self.priors, *(tie.factors for tie in self.ties if tie is not without))
        total = sum(weights) or 1.0
        return [weight / total for weight in weights]

    def shares(self, tie: Tie) -> dict[Key, float]:
        """The prior of each key in this tie's run, after the earlier runs' factors.

        Hypotheses with no key are left out.
        """
        weights = _product(self.priors, *(one.factors for one in self.ties if one.run.order < tie.run.order))
        sums = _by_key(tie.keys, weights)
        sums.pop(None, 0)
        total = sum(sums.values())
        return {key: weight / total for key, weight in sums.items()} if total > 0 else {}


def weigh(members: Iterable[Member]) -> None:
    """Leaves each run with its belief, and each member with what its runs tell it."""
    runs: dict[Run, list[tuple[Member, Tie]]] = defaultdict(list)
    for member in members:
        for tie in member.ties:
            runs[tie.run].append((member, tie))
    for _ in range(ROUNDS):
        for run in sorted(runs, key=lambda run: run.order):
            _update(run, runs[run])


def consult(member: Member) -> None:
    """Weigh one more member against runs that are already weighed, without changing their beliefs."""
    for tie in member.ties:
        if tie.run.scores:
            _tell(tie, member.shares(tie))


def _update(run: Run, members: Sequence[tuple[Member, Tie]]) -> None:
    shares: dict[Key, list[float]] = defaultdict(list)
    own = [member.shares(tie) for member, tie in members]
    for found in own:
        for key, share in found.items():
            shares[key].append(share)
    run.priors = {key: max(sum(found) / len(found), 1e-200) for key, found in shares.items()}
    run.scores = {key: log(prior) for key, prior in run.priors.items()}
    for member, tie in members:
        masses = _by_key(tie.keys, member.posteriors(without=tie))
        free = masses.pop(None, 0)
        masses = dict.fromkeys(run.priors, 0.0) | masses if run.is_closed else masses
        tie.evidence = {
            key: log(free + (1 - free) * run.strays[key] + (1 - run.strays[key]) * mass / run.priors[key])
            for key, mass in masses.items()
            if key in run.priors
        }
        for key, evidence in tie.evidence.items():
            run.scores[key] += evidence
    for (_, tie), found in zip(members, own, strict=True) if members[1:] else ():
        _tell(tie, found)


def _tell(tie: Tie, shares: dict[Key, float]) -> None:
    run, own = tie.run, tie.run.priors if tie.run.is_closed else set(tie.keys)
    belief = _normalised({key: score - tie.evidence.get(key, 0) for key, score in run.scores.items()})
    # If the run believes a key that this member cannot have, the member is sure to stray.
    strayed = sum(share * (run.strays[key] if key in own else 1) for key, share in belief.items())
    factors = {
        key: strayed + (belief[key] * (1 - run.strays[key]) / run.priors[key] if key in belief else 0) for key in shares
    }
    # Normalise, so that the run moves weight only among the hypotheses that have a key in it.
    total = sum(shares[key] * factor for key, factor in factors.items())
    tie.factors = [factors[key] / total if key in factors else 1.0 for key in tie.keys]


def _product(*vectors: Sequence[float]) -> list[float]:
    found = list(vectors[0])
    for vector in vectors[1:]:
        if vector:
            found = [first * second for first, second in zip(found, vector, strict=True)]
    return found


def _by_key(keys: Sequence[Key], weights: Sequence[float]) -> dict[Key, float]:
    sums: dict[Key, float] = {}
    for key, weight in zip(keys, weights, strict=True):
        sums[key] = sums.get(key, 0) + weight
    return sums


def _normalised(scores: dict[Key, float]) -> dict[Key, float]:
    top = max(scores.values(), default=0)
    weights = {key: exp(score - top) for key, score in scores.items()}
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}
