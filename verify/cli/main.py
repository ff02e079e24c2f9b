"""The `verify` command: find the subcommand, and turn every failure into one line and an exit status."""

import io
import os
import re
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from verify.certified.errors import InputError, Undecided
from verify.workers.garbage import collect_seldom

JOBS = {
    "Check a paper or a manuscript": ("audit", "check"),
    "Prove or refute a statement": ("claim", "prove", "search"),
    "Intervals, tests and designs": ("interval", "compare", "coverage", "test", "design", "plot"),
    "Any number, to any digits": ("dist", "eval", "solve", "bound"),
}
COMMANDS = tuple(name for names in JOBS.values() for name in names)
HELP = """Certified binomial and Poisson intervals, and machine-checked statements about them.

\b
Examples:
  verify audit
  verify interval binomial 5 10 --prior jeffreys

Exit status: 0 all holds; 1 something was refuted or does not match; 2 bad input; 3 undecided.
"""

BAD_INPUT, UNDECIDED = 2, 3
# What a shell reports for a process ended by SIGINT, SIGPIPE and SIGTERM.
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143


class _Command(TyperCommand):
    """Refuses an option that takes one value and was given twice, of which the parser would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise InputError(f"{option.opts[0]} was given {times} times; it takes one value")
        return super().parse_args(ctx, args)


class _Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(8), self.commands[name].get_short_help_str(200)) for name in names])


def main(arguments: list[str] | None = None) -> int:
    # Python makes a stream None if the shell closed it. Empty input and dropped errors do no harm; lost results do.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:
        return _fail("error: standard output is closed; to drop the output, send it to /dev/null", BAD_INPUT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        _tune_process()
    try:
        with _orderly_termination():
            status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except InputError as error:
        return _fail(f"error: {error}", BAD_INPUT)
    except typer.TyperException as error:
        return _fail(f"error: {_usage_message(error)}", BAD_INPUT)
    except Undecided as error:
        return _fail(f"undecided: {error}", UNDECIDED)
    except (KeyboardInterrupt, typer.Abort):
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        _abandon(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        _abandon(sys.stdout)
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"error: {place}{error.strerror or error}", BAD_INPUT)
    return status


def _tune_process() -> None:
    """For a process that runs one command and ends."""
    collect_seldom()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads spin as they start, and get no work here.


@contextmanager
def _orderly_termination() -> Iterator[None]:
    """SIGTERM unwinds the stack as Ctrl-C does, which stops child processes and removes scratch files."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
            undo.callback(signal.signal, signal.SIGTERM, previous)
        yield


def _run(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print("priorproof", version("priorproof"))
        return 0
    if arguments[:1] in (["eval"], ["bound"]):
        arguments = [f" {word}" if re.match(r"-(?!-|h$)", word) else word for word in arguments]
    if arguments[:1] in (["claim"], ["solve"]):
        # A formula that starts with a minus sign is no option.
        arguments = [f" {word}" if re.match(r"-(?!-).*[<>=≤≥≠]", word) else word for word in arguments]
    app = typer.Typer(cls=_Group, add_completion=False, rich_markup_mode=None)
    app.callback(help=HELP)(lambda: None)
    # Loading only the command asked for keeps a spot check quick.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.command(name, cls=_Command)(import_module(f"verify.cli.{name}").command)
    group = typer.main.get_command(app)
    # Not app(): it would turn a closed pipe into status 1, which here means "refuted".
    try:
        with group.make_context("verify", list(arguments or ["--help"]), help_option_names=["-h", "--help"]) as context:
            return int(group.invoke(context))
    except typer.Exit as done:
        return done.exit_code


def _usage_message(error: typer.TyperException) -> str:
    if re.fullmatch(r"-[\d.]", getattr(error, "option_name", "")):
        return "an argument is negative, which a count, a shape or an exposure cannot be"
    return " ".join(error.format_message().split())


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        print(f"verify: {message}", file=sys.stderr)
    _abandon(sys.stderr)
    return status


def _abandon(stream: TextIO) -> None:
    """Keep Python's last flush from failing again, and changing the exit status, if this stream is broken."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
