"""Many checked files: a line for each, and their totals."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from verify.certified.errors import InputError
from verify.report.check import FINDINGS, Report, json_lines, printable, result_lines
from verify.report.console import counted
from verify.tables.checking.running import check_tables
from verify.tables.formats.files import read_grids
from verify.tables.results import VERDICTS
from verify.tables.settings import Options
from verify.tables.spool import Spool
from verify.tables.table import NothingToCheck, read_tables

LISTED_FINDINGS = 50
# What may be said of a whole file, the gravest first, with the exit status that it gives.
STATUSES = {"mismatch": 1, "invalid": 1, "unreadable": 2, "undecided": 3, "unchecked": 3, "filled": 0, "ok": 0}
NOTHING = "nothing"


class Job(NamedTuple):
    options: Options
    encoding: str | None
    sheet: str | None
    digits: int
    as_json: bool
    directory: Path  # Where relative paths start. A cluster's workers have their own.


class CheckedFile(NamedTuple):
    path: str
    verdict: str
    headline: str
    json: str
    findings: Sequence[str] = ()


def check_file(job: Job, path: Path) -> CheckedFile:
    """What goes wrong with one file is its outcome, so that the others go on."""
    try:
        return _checked(job, path)
    except NothingToCheck as error:
        empty = {"path": str(path), "counts": dict.fromkeys(VERDICTS, 0), "passed_over": [str(error)], "rows": []}
        return CheckedFile(str(path), NOTHING, str(error), json.dumps(empty))
    except (InputError, OSError) as error:
        cause = str(error.strerror if isinstance(error, OSError) else error)
        return CheckedFile(str(path), "unreadable", cause, json.dumps({"path": str(path), "error": cause, "rows": []}))


def _checked(job: Job, path: Path) -> CheckedFile:
    with (job.directory / path).open("rb") as file:
        record = {"path": str(path), "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
        file.seek(0)
        tables = read_tables(read_grids(file, path.name, job.encoding, job.sheet), job.options)
    report = Report(path.name, tables, job.digits, record, VERDICTS if job.as_json else FINDINGS)
    for row in check_tables(tables, job.digits, 1, shows_all=job.as_json, as_text=True):
        report.add(row)
    if not report.summary.total:
        raise NothingToCheck("no row states a result")
    gravest = islice(report.by_weight(FINDINGS), LISTED_FINDINGS)
    return CheckedFile(
        str(path),
        next(verdict for verdict in STATUSES if report.summary.counts.get(verdict)),
        report.headline,
        "\n".join(json_lines(report)) if job.as_json else "",
        [line for result in gravest for line in result_lines(result, True, True, wraps=False)],
    )


@dataclass
class Folder:
    record: Mapping[str, str]
    files: Spool[CheckedFile] = field(default_factory=Spool)
    verdicts: Counter[str] = field(default_factory=Counter)

    def add(self, file: CheckedFile) -> None:
        self.files.append(file)
        self.verdicts[file.verdict] += 1

    @property
    def status(self) -> int:
        """Where no file states anything, nothing has passed."""
        return next((status for verdict, status in STATUSES.items() if self.verdicts[verdict]), 2)

    @property
    def count(self) -> str:
        return counted(self.verdicts.total(), "file")

    @property
    def headline(self) -> str:
        names = {verdict: verdict for verdict in STATUSES} | {NOTHING: "with nothing to check"}
        counts = (f"{self.verdicts[verdict]:,} {name}" for verdict, name in names.items() if self.verdicts[verdict])
        return f"{self.count}, each by its gravest result: {', '.join(counts)}"

    def gravest_first(self) -> Iterator[CheckedFile]:
        return (file for verdict in (*STATUSES, NOTHING) for file in self.files if file.verdict == verdict)

    def text_lines(self) -> Iterator[str]:
        yield from (printable(f"{file.path}: {file.headline}") for file in self.files)
        yield from ("", self.headline)

    def json_lines(self) -> Iterator[str]:
        yield json.dumps(self.record).removesuffix("}") + ', "files": ['
        for number, file in enumerate(self.files, start=1):
            yield file.json + "," * (number < self.verdicts.total())
        yield "]}"
