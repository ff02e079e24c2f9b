"""verify check: check a table of reported intervals, or fill one in."""

import codecs
import hashlib
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from verify.certified.errors import InputError
from verify.certified.inputs import digit_count
from verify.cli.options import AsJson, Digits, Force, Jobs
from verify.report.console import progress, show
from verify.report.files import BLANK_SEAL, replacing

STANDARD_INPUT = "-"


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def command(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="CSV, xlsx, docx, PDF, HTML, LaTeX, ... or a folder; - is standard input.",
            show_default=False,
        ),
    ] = None,
    x: Annotated[str | None, _option("--x", "COLUMN", "The successes or events.")] = None,
    n: Annotated[str | None, _option("--n", "COLUMN|N", "The trials.")] = None,
    exposure: Annotated[str | None, _option("--exposure", "COLUMN|T", "The exposure or person-time.")] = None,
    lower: Annotated[str | None, _option("--lower", "COLUMN", "The lower end.")] = None,
    upper: Annotated[str | None, _option("--upper", "COLUMN", "The upper end.")] = None,
    interval: Annotated[str | None, _option("--interval", "COLUMN", "Both ends, as in (0.187, 0.813).")] = None,
    family: Annotated[str | None, _option("--family", "COLUMN|NAME", "binomial, poisson or negative-binomial.")] = None,
    level: Annotated[str | None, _option("--level", "COLUMN|LEVEL", "Such as 90%, 0.9 or 2sigma.")] = None,
    sides: Annotated[str | None, _option("--sides", "COLUMN|SIDES", "two, upper, lower or one.")] = None,
    method: Annotated[
        str | None, _option("--method", "COLUMN|NAME", "exact, wilson, wald, agresti-coull, mid-p, jeffreys, ...")
    ] = None,
    prior: Annotated[str | None, _option("--prior", "COLUMN|R,S", "The prior of a credible interval.")] = None,
    per: Annotated[
        str | None, _option("--per", "COLUMN|N", "The unit of the ends: 100000, or 100 for percent.")
    ] = None,
    rtol: Annotated[str | None, _option("--rtol", "T", "Pass a long decimal within this relative error.")] = None,
    fill: Annotated[bool, typer.Option("--fill", help="Fill in intervals, though a column might hold one.")] = False,
    decimal: Annotated[str | None, _option("--decimal", "point|comma", "If the table leaves 1,234 in doubt.")] = None,
    encoding: Annotated[str | None, _option("--encoding", "NAME", "If not UTF-8, UTF-16 or cp1252.")] = None,
    sheet: Annotated[str | None, _option("--sheet", "NAME", "Only this sheet of a workbook.")] = None,
    output: Annotated[
        Path | None, _option("--output", "FILE", "Write the table and results: CSV, TSV or xlsx.")
    ] = None,
    html: Annotated[Path | None, _option("--html", "FILE", "Write a report as one web page.")] = None,
    force: Force = False,
    show_all: Annotated[bool, typer.Option("--all", help="List the rows that are ok too.")] = False,
    digits: Digits = 15,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> int:
    """Check the numbers in a table, a manuscript or a folder, or fill in intervals.

    Every table, sheet and sentence of the file is read. The counts behind each column of results are found from the
    numbers, and the headings, caption and footnotes bind its level, method and unit. A number is right if it is the
    truth rounded to the places printed. A COLUMN is a heading, or a number such as '#3'.

    \b
    Examples:
      verify check paper.docx --html report.html
      verify check submissions/ --html index.html
      verify check rates.xlsx --x Deaths --per 100000 --method exact --output checked.xlsx
    """
    from verify.report.check import FINDINGS, Report, json_lines, text_lines
    from verify.tables.checking.running import check_tables
    from verify.tables.formats.files import read_grids
    from verify.tables.results import VERDICTS
    from verify.tables.settings import Options
    from verify.tables.table import read_tables
    from verify.tables.writing import Output, check_destination, write_tables

    digits = digit_count(digits)
    options = Options.read(
        x=x, n=n, exposure=exposure, lower=lower, upper=upper, interval=interval, family=family, level=level,
        sides=sides, method=method, prior=prior, per=per, decimal=decimal, rtol=rtol, fill=fill,
    )  # fmt: skip
    file, *others = paths or [STANDARD_INPUT]
    if others or Path(file).is_dir():
        from verify.cli.check_folder import check_files
        from verify.report.folder import Job

        if output or show_all:
            raise InputError(f"{'--output' if output else '--all'} is for one file; --json lists every result of many")
        job = Job(options, encoding, sheet, digits, as_json, Path.cwd())
        return check_files([file, *others], job, _record(context), html, jobs, force=force)
    name = "standard input" if file == STANDARD_INPUT else Path(file).name
    listed = VERDICTS if show_all else FINDINGS if output else (*FINDINGS, "filled")
    is_whole = bool(output or html or as_json or show_all)
    if output:
        check_destination(output)
    with ExitStack() as stack:
        source = stack.enter_context(_opened(file))
        _protect_input(source, file, output, html)
        table_file, page = (path and stack.enter_context(replacing(path, force=force)) for path in (output, html))
        record = _record(context) | {"sha256": _digest(source)} if is_whole else {}
        has_mark = source.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
        source.seek(0)
        with progress("Reading"):
            tables = read_tables(read_grids(source, name, encoding, sheet), options)
        if output:
            check_destination(output, tables)
        report = Report(name, tables, digits, record, VERDICTS if is_whole else listed)
        rows = stack.enter_context(closing(check_tables(tables, digits, jobs, shows_all=is_whole, as_text=True)))
        with progress("Checking", sum(table.section.length for table in tables if table.states_results)) as advance:
            for row in rows:
                report.add(row)
                advance()
        if not report.summary.total:
            raise InputError("no row states a result")
        with progress("Writing"):
            if table_file:
                saved_as = encoding or ("utf-8-sig" if has_mark else "utf-8")
                write_tables(table_file, Output(tables, report.rows, BLANK_SEAL, record, saved_as))
            if page:
                from verify.report.check_page import write_html  # Jinja2 is slow to import.

                write_html(page, report)
    for line in json_lines(report) if as_json else text_lines(report, listed):
        show(line)
    return report.summary.status


def _record(context: typer.Context) -> dict[str, str]:
    """What is needed to do the check again."""
    from importlib.metadata import version

    words = ["verify", "check"]
    for parameter in context.command.params:
        value, flag = context.params[parameter.name or ""], parameter.opts[0]
        if isinstance(value, list | tuple):
            words += value
        elif value not in (None, parameter.default):
            if flag.startswith("-"):
                words.append(flag)
            if value is not True:
                words.append(str(value))
    return {"version": version("priorproof"), "command": shlex.join(words)}


@contextmanager
def _opened(file: str) -> Iterator[IO[bytes]]:
    """The input as a file that can be read more than once, which a pipe cannot."""
    if file == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("no table was given; name a file, as in verify check table.csv, or pipe one in")
    with nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else Path(file).open("rb") as source:
        if file != STANDARD_INPUT and source.seekable():
            yield source
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            copy.seek(0)
            yield copy


def _protect_input(source: IO[bytes], file: str, output: Path | None, html: Path | None) -> None:
    """Refuse a file that is the input under any name. What came through a pipe is known by its content."""
    if output and html and os.path.realpath(output) == os.path.realpath(html):
        raise InputError(f"--output and --html are both {output}; give each its own file")
    is_piped = file == STANDARD_INPUT or not Path(file).is_file()
    for option, path in (("--output", output), ("--html", html)):
        if path and path.is_file():
            with path.open("rb") as old:
                if _digest(old) == _digest(source) if is_piped else path.samefile(file):
                    raise InputError(f"{option} is {path}, which is the input; give another file")


def _digest(file: IO[bytes]) -> str:
    digest: str = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    file.seek(0)
    return digest
