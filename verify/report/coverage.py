"""The coverage of some intervals, as text and as JSON."""

from typing import Any, NamedTuple

from verify.certified.inputs import exact_text
from verify.families.pieces import Procedure
from verify.report.console import columns
from verify.report.interval import method_label, tails_json

_LABELS = {
    "lowest": "lowest coverage",
    "where": "next to {} =",
    "mean": "mean coverage",
    "mean_width": "mean width",
    "coverage": "coverage",
    "at": "at {} =",
}


class CoverageReport(NamedTuple):
    procedure: Procedure
    digits: int
    # By their keys in the JSON. None is a value that could not be rounded.
    values: dict[str, str | None]


def coverage_text(reports: list[CoverageReport]) -> str:
    procedure, _, values = reports[0]
    if procedure.trials is not None:
        subject, letter = f"Binomial: n = {procedure.trials}", "p"
    else:
        span = f": means from {exact_text(procedure.low)} to {exact_text(procedure.high)}"
        subject, letter = "Poisson" if "at" in values else f"Poisson{span}", "mean"
    labels, level = [_LABELS[key].format(letter) for key in values], f"level {procedure.tails.describe()}"
    rows = [
        [
            method_label(one.procedure.method, procedure.sample(0)),
            *(text or "undecided" for text in one.values.values()),
        ]
        for one in reports
    ]
    if len(reports) == 1:
        return f"{subject}; {procedure.method.name}; {level}\n\n{columns(zip(labels, rows[0][1:], strict=True))}"
    return f"{subject}; {level}\n\n{columns([['', *labels], *rows])}"


def coverage_json(report: CoverageReport) -> dict[str, Any]:
    procedure = report.procedure
    asked: dict[str, Any] = {"family": "binomial", "trials": str(procedure.trials)}
    if procedure.trials is None:
        asked = {"family": "poisson", "means": {"low": exact_text(procedure.low), "high": exact_text(procedure.high)}}
    asked |= {"method": procedure.method.name, "tails": tails_json(procedure.tails), "digits": report.digits}
    return asked | report.values
