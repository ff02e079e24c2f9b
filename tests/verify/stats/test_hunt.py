"""`worst_case`, on functions whose faults are planted."""

import math
import subprocess
import sys

import pytest
from hypothesis import strategies as st

from verify import Binomial, InputError, Undecided, stats


def nudged(x, ulps):
    for _ in range(ulps):
        x = math.nextafter(x, math.inf)
    return x


def identity(x):
    return x


@pytest.mark.parametrize(
    ("is_faulty", "span"),
    [
        (lambda x: 0.6 < x < 0.7, (0, 1)),
        (lambda x: 1e-200 < x < 1e-170, (0, 1)),
        (lambda x: 1e-12 < 1 - x < 1e-10, (0, 1)),
        (lambda x: -1e-3 < x < -1e-8, (-50, 1e6)),
        (lambda x: x == 2, (0.5, 20)),
    ],
)
def test_it_finds_a_fault_at_any_scale(is_faulty, span):
    found = stats.worst_case(lambda x: nudged(x, 7 if is_faulty(x) else 1), identity, x=span, examples=400)
    assert is_faulty(found.arguments["x"])
    assert (found.ulps, found.expected, found.got) == (7, found.arguments["x"], nudged(found.expected, 7))


def test_it_climbs_to_a_narrow_peak():
    def peaked(x, y):
        return 1 + 1e-9 / (abs(x - 3.37) + abs(y - 7.81) + 1e-3)

    found = stats.worst_case(peaked, lambda x, y: 1, x=(2, 9), y=(2, 9), examples=1000)
    assert math.dist(found.arguments.values(), (3.37, 7.81)) < 0.1


def test_arguments_go_by_name_or_else_in_order():
    found = stats.worst_case(math.pow, lambda power, base: base**power, base=range(2, 9, 3), power=3, examples=50)
    assert (found.ulps, found.examples) == (0, 3)
    found = stats.worst_case(lambda u: -u, lambda x: x, x=st.just(math.ulp(0)), examples=5)
    assert found.ulps == 2


def test_a_seed_repeats_a_hunt():
    def hunt(seed):
        return stats.worst_case(lambda x: 1 - math.erf(x), math.erfc, x=(1, 5), examples=40, seed=seed)

    assert hunt(1) == hunt(1) != hunt(2)


def test_a_failure_is_the_worst_and_a_mistake_is_raised():
    found = stats.worst_case(math.sqrt, lambda x: math.sqrt(abs(x)), x=(-1, 1), examples=40)
    assert found.ulps == math.inf
    assert math.isnan(found.got)
    with pytest.raises(TypeError) as raised:
        stats.worst_case(math.atan2, identity, x=(1, 1))
    assert raised.value.__notes__ == ["at {'x': 1.0}"]


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({}, "nothing to try"),
        ({"q": (0, 1), "examples": 0}, "nothing to try"),
        ({"q": (2, 3), "examples": 20}, "nothing was compared"),
        ({"q": (1, 0)}, "q is"),
        ({"q": (0, math.inf)}, "q is"),
        ({"q": range(0)}, "q is"),
        ({"q": "0, 1"}, "q is"),
    ],
)
def test_a_hunt_that_compares_nothing_is_an_error(ranges, message):
    with pytest.raises(InputError, match=message):
        stats.worst_case(identity, stats.norm.ppf, **ranges)


def test_it_loads_hypothesis_late_and_writes_nothing(tmp_path):
    program = (
        "import sys; from verify import stats; assert 'hypothesis' not in sys.modules;"
        "print(stats.worst_case(abs, abs, x=(0, 1), examples=30).ulps)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("0\n", "", [])


def test_of_several_numbers_the_worst_is_named():
    found = stats.worst_case(lambda x: (x, nudged(2 * x, 5)), lambda x: [x, 2 * x], x=(1, 2), examples=5)
    assert (found.part, found.ulps, found.expected) == (1, 5, 2 * found.arguments["x"])


@pytest.mark.parametrize(("function", "message"), [(lambda x: (x, x), "gave 2 and 1"), (lambda x: None, "gave None")])
def test_results_that_cannot_be_compared_are_bad_input(function, message):
    with pytest.raises(InputError, match=message):
        stats.worst_case(function, identity, x=(1, 2))


def test_points_outside_the_domain_are_counted_and_never_given_to_the_function():
    def exact(x, n):
        return Binomial(x, n).exact()

    def theirs(x, n):
        assert x <= n
        return exact(x, n)

    found = stats.worst_case(theirs, exact, x=range(4), n=range(1, 3), examples=200)
    assert (found.examples, found.skipped, found.ulps, found.failures) == (5, 3, 0, ())
    assert "more than the" in found.first_skipped
    assert "skipped=3" in repr(found)


@pytest.mark.parametrize(
    ("reference", "reason"), [(math.log, "raised ValueError"), (stats.norm.ppf, "the reference gave NaN")]
)
def test_a_hunt_that_skips_every_point_says_why(reference, reason):
    with pytest.raises(InputError, match=f"nothing was compared.*{reason}"):
        stats.worst_case(identity, reference, x=(-2, -1), examples=5)


def test_a_reference_that_cannot_decide_is_not_outside_its_domain():
    def undecided(x):
        raise Undecided("a tie")

    with pytest.raises(Undecided):
        stats.worst_case(identity, undecided, x=(0, 1), examples=5)


def test_failures_at_the_ends_of_the_doubles_do_not_hide_an_ordinary_one():
    planted = {0.0: 1e-20, 1e-310: 0.0, 1e-300: 0.0, 1.0: nudged(1.0, 3), 2.0: nudged(2.0, 9), 3.0: math.nan}
    planted[1e300] = math.inf
    found = stats.worst_case(lambda x: (x, planted[x]), lambda x: (x, x), x=st.sampled_from(list(planted)))
    assert [(miss.kind, miss.part, miss.arguments["x"]) for miss in found.failures] == [
        ("nan", 1, 3.0),
        ("underflow", 1, 0.0),
        ("overflow", 1, 1e300),
        ("zero", 1, 1e-300),
        ("ordinary", 1, 2.0),
    ]
    assert (found.kind, found.failures[-1].ulps) == ("nan", 9)


def test_it_climbs_to_an_ordinary_peak_beside_a_greater_failure():
    def peaked(x, y):
        return 0 if x > 8 else 1 + 1e-9 / (abs(x - 3.37) + abs(y - 7.81) + 1e-3)

    zero, ordinary = stats.worst_case(peaked, lambda x, y: 1, x=(2, 9), y=(2, 9), examples=1000).failures
    assert zero.got == 0
    assert math.dist(ordinary.arguments.values(), (3.37, 7.81)) < 0.1
