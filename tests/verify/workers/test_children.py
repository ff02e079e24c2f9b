import os
import select
import subprocess
import sys
import time
from functools import partial

import pytest

from verify.certified.errors import InputError
from verify.certified.inputs import count
from verify.workers.children import Finished, Workers


def stuck_in_c():
    """Says which process it is, and then holds the interpreter lock for hours."""
    yield os.getpid()
    sum(range(10**15))


def held_open(path, stuck):
    """Keeps a named pipe open for as long as its process lives."""
    with path.open("w") as pipe:
        print("up", file=pipe, flush=True)
        yield from stuck_in_c() if stuck else [time.sleep(600)]


def test_messages_come_in_order_and_failures_are_reported():
    tasks = [partial(range, 9), partial(int, "x"), partial(os._exit, 1), partial(count, -1, "trials")]
    with Workers(tasks) as workers:
        assert [workers.receive(0)[1] for _ in range(10)] == [*range(9), Finished()]
        assert workers.receive(1)[1].failure.startswith("ValueError")
        assert workers.receive(2)[1] == Finished("its process ended unexpectedly")
        with pytest.raises(InputError, match="trials"):
            workers.receive(3)


def test_the_deadline_holds_inside_a_call_that_no_signal_interrupts():
    with Workers([stuck_in_c], time.monotonic() + 60) as workers:
        _, process = workers.receive()
        workers._deadline = time.monotonic() + 0.1
        with pytest.raises(TimeoutError):
            workers.receive()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(("stuck", "seconds"), [(False, 600), (True, 0.5)])
def test_a_child_does_not_outlive_a_killed_parent(tmp_path, pytestconfig, stuck, seconds):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    script = (
        "import functools, pathlib, time\n"
        f"from {__name__} import Workers, held_open\n"
        f"task = functools.partial(held_open, pathlib.Path({str(pipe)!r}), {stuck})\n"
        f"with Workers([task], time.monotonic() + {seconds}):\n"
        "    time.sleep(600)\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=pytestconfig.rootpath) as parent, pipe.open() as reader:
        first_line = reader.readline()
        parent.kill()
        assert first_line == "up\n"
        assert select.select([reader], [], [], 30)[0]
        assert reader.read() == ""


def own_process():
    yield os.getpid()


def test_a_child_takes_one_task_after_another():
    with Workers([own_process]) as workers:
        first = [workers.receive()[1] for _ in range(2)]
        workers.assign(0, own_process)
        assert [workers.receive()[1] for _ in range(2)] == first == [first[0], Finished()]
