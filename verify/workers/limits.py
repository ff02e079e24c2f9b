"""One call under a time limit. It runs in a child process, since no signal can stop a call into Arb or z3."""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import ParamSpec, TypeVar, cast

from verify.certified.errors import InputError, Undecided
from verify.certified.inputs import Number, exact_text, number
from verify.workers.children import Finished, Workers

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEFAULT_TIMEOUT = 30
LONGEST_TIMEOUT = 86_400


def time_limit(timeout: Number) -> Fraction:
    """A user's `timeout`, checked."""
    seconds = number(timeout, "timeout")
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise InputError(f"timeout is {exact_text(seconds)}; give more than 0 seconds, and at most {LONGEST_TIMEOUT:,}")
    return seconds


def within(
    timeout: Number, function: Callable[Arguments, Result], /, *arguments: Arguments.args, **named: Arguments.kwargs
) -> Result:
    """What the call returns, or its InputError or Undecided. Past `timeout` seconds, it is Undecided too.

    The function, its arguments and its result must be picklable. However this ends, the child is gone.
    """
    seconds = time_limit(timeout)
    task = partial(_answer, partial(function, *arguments, **named))
    with Workers([task], time.monotonic() + float(seconds)) as child:
        try:
            _, answer = child.receive()
        except TimeoutError:
            raise Undecided(f"there was no answer within the time limit of {exact_text(seconds)} s") from None
    if isinstance(answer, Finished):
        raise Undecided(f"the computation failed: {answer.failure}")
    if isinstance(answer, Undecided):
        raise answer
    return cast(Result, answer)


def _answer(call: Callable[[], object]) -> Iterator[object]:
    try:
        yield call()
    except Undecided as error:
        yield Undecided(str(error))
