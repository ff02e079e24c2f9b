"""The best designs, as text and as JSON."""

from typing import Any

from verify.certified.value import Certified
from verify.families.designs import Designs, TwoStage
from verify.report.console import columns, wrap

_KINDS = ("single", "optimal", "minimax")
_LABELS = {"expected_size": "expected size at p0", "early_stop": "early stop at p0"}


def designs_text(found: Designs) -> str:
    designs = {kind: one for kind in _KINDS if (one := getattr(found, kind))}
    rows = [
        [_LABELS.get(key, key), *(str(getattr(one, key, "")) for one in designs.values())] for key in TwoStage._fields
    ]
    limit = f"up to {found.searched_to:,} patients"
    if found.optimal is None:
        verdict = f"No design in two stages has {limit}."
    else:
        reach = "any size" if found.complete else f"{limit}; larger ones were not searched"
        verdict = (
            f"A trial in two stages stops at r1 or fewer among the first n1. There is no better design of {reach}."
        )
    table = columns([["", *designs], *(row for row in rows if any(row[1:]))])
    return f"{table}\n\n{wrap(f'Success is more than r responses among n. {verdict}')}"


def designs_json(found: Designs) -> dict[str, Any]:
    def fields(one: Any) -> dict[str, Any]:
        return {key: str(value) if isinstance(value, Certified) else value for key, value in one._asdict().items()}

    return found._asdict() | {kind: fields(one) for kind in _KINDS if (one := getattr(found, kind))}
