"""A test's p-values, as text and as JSON."""

from typing import Any

from verify.families.p_values import Paired, PValues, Tested
from verify.report.console import columns
from verify.report.interval import fields_json, sample_text


def p_values_text(first: Tested, second: Tested | None, null: str | None, found: PValues) -> str:
    heading = _tested_text(first) + ("" if second is None else f" against {_tested_text(second).partition(': ')[2]}")
    parts = [heading, *([] if null is None else [f"null {null}"]), f"{found.method} test"]
    rows = [
        [f"two-sided ({found.two_sided})", str(found.p)],
        ["less", str(found.less)],
        ["greater", str(found.greater)],
    ]
    return f"{'; '.join(parts)}\n\n{columns(rows)}"


def _tested_text(sample: Tested) -> str:
    if isinstance(sample, Paired):
        return f"Pairs: {sample.first_only} with only the first, {sample.second_only} with only the second"
    return sample_text(sample)


def p_values_json(first: Tested, second: Tested | None, null: str | None, found: PValues) -> dict[str, Any]:
    return {
        "family": first.name,
        "samples": [fields_json(sample) for sample in (first, second) if sample is not None],
        "null": null,
        "digits": found.p.digits,
        **{key: str(value) for key, value in found._asdict().items()},
    }
