import signal
import subprocess
import sys
import time

import psutil
import pytest

from verify import InputError, Undecided, value_of
from verify.workers.limits import within


def test_the_result_comes_back():
    assert within(60, int, "101", base=2) == 5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ((60, value_of, "log(0)"), InputError, "undefined"),
        ((60, value_of, "Sum(1/k, (k, 1, 10**9))"), Undecided, "its sums need more"),
        ((60, int, "x"), Undecided, "failed: ValueError"),
        (("0.3", sum, range(10**15)), Undecided, "time limit of 0.3 s"),
        ((0, int), InputError, "timeout is 0"),
    ],
)
def test_every_other_ending_is_a_plain_error_that_leaves_no_child(call, error, message):
    before = set(psutil.Process().children())
    with pytest.raises(error, match=message):
        within(*call)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("stop", "ending"), [(signal.SIGINT, (130, "verify: interrupted\n")), (signal.SIGTERM, (143, ""))]
)
def test_a_signal_stops_a_command_and_its_child(stop, ending):
    script = "import sys; from verify.cli.main import main; sys.exit(main())"
    slow = ["eval", "Integral(exp(-x**2)*gamma(x + 1), (x, 0, 1))", "--digits", "10000"]
    with psutil.Popen([sys.executable, "-c", script, *slow], stderr=subprocess.PIPE, text=True) as command:
        while not (command.children() and command.children()[0].cpu_times().user > 0.2):
            assert command.poll() is None
            time.sleep(0.02)
        [child] = command.children()
        command.send_signal(stop)
        assert (command.wait(20), command.stderr.read()) == ending
    assert not child.is_running()
