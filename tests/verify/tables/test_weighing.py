"""With one run, belief propagation is exact, so it must agree with a sum over every case."""

from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.tables.inference.weighing import Member, Run, Tie, consult, weigh

PRIORS, STRAY = (0.7, 0.2, 0.1), 0.05
KEYS = range(len(PRIORS))
LIKELIHOODS = st.lists(st.tuples(*[st.floats(1e-3, 1e3)] * len(PRIORS)), min_size=2, max_size=4)


def by_enumeration(likelihoods):
    """The posteriors of the last member."""
    masses = [0.0] * len(PRIORS)
    for key, *chosen in product(KEYS, repeat=len(likelihoods) + 1):
        terms = (
            ((own == key) * (1 - STRAY) + STRAY * PRIORS[own]) * its[own]
            for own, its in zip(chosen, likelihoods, strict=True)
        )
        masses[chosen[-1]] += PRIORS[key] * prod(terms)
    return pytest.approx([mass / sum(masses) for mass in masses])


def members_of_one_run(likelihoods):
    run = Run(0, strays=dict.fromkeys(KEYS, STRAY))
    return [Member(PRIORS, its, [Tie(run, KEYS)]) for its in likelihoods]


@given(LIKELIHOODS)
def test_the_posterior_is_the_exact_one(likelihoods):
    members = members_of_one_run(likelihoods)
    weigh(members)
    assert members[-1].posteriors() == by_enumeration(likelihoods)


@given(LIKELIHOODS)
def test_a_later_member_gets_what_it_would_have_got(likelihoods):
    *members, late = members_of_one_run(likelihoods)
    weigh(members)
    consult(late)
    assert late.posteriors() == by_enumeration(likelihoods)
