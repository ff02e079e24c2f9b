"""What its author can do next about a claim that an audit leaves open."""

import json
from typing import NamedTuple

from proofs.claims import ClaimError, read
from verify.audit.results import Row
from verify.search.results import ClaimResult

CITE = "If it is a known result that the paper cites, put this in its entry, in place of any hints or using:"


class Advice(NamedTuple):
    """A sentence, and perhaps a `line` for the claim's entry in the paper's file."""

    text: str
    line: str = ""


def next_steps(row: Row) -> list[Advice]:
    """What to try next, the likeliest first. There is nothing for a claim that is settled, or is only assumed."""
    if row.verdict == "conditional":
        return [Advice(f"Prove {', '.join(row.rests_on)}, and this is proved too.")]
    if row.verdict not in ("tested", "undecided") or (row.assumed and not row.has_fault):
        return []
    first = row.evidence[0]
    longer = [Advice("It ran out of time, so try a longer timeout in its entry.")] * first.is_out_of_time
    if first.claim is not None and first.claim.verdict == "undecided":
        return [*_for_claim(row, first.claim), *longer]
    return longer or [_for_other(row)]


def _for_claim(row: Row, claim: ClaimResult) -> list[Advice]:
    if claim.missing and _can_be_given(row, claim.missing):
        given = _line("given", [*filter(None, [row.given]), *claim.missing])
        return [Advice("If the paper means this condition, state it there and in its entry:", given)]
    if claim.undefined_at is not None:
        return [Advice("Add a condition that rules out the point where it is undefined.")]
    if claim.missing:
        return [Advice(f"Show by hand that {' and '.join(claim.missing)}."), Advice(CITE, _line("assume", True))]
    if claim.example is None:
        return [Advice("Check that its conditions can all hold, since no point was found that meets them.")]
    if claim.suggestion:
        hint = Advice("Try this hint in its entry:", _line("hints", [*row.hints, claim.suggestion]))
    else:
        hint = Advice("Give a step of the paper's proof as a hint:", _line("hints", [*row.hints, "have ..."]))
    return [hint, Advice(CITE, _line("assume", True))]


def _can_be_given(row: Row, conditions: tuple[str, ...]) -> bool:
    """Whether the author can add these conditions to `given`: not if one is about convergence or a sum's index."""
    try:
        variables = read(" and ".join(f"({condition})" for condition in conditions)).statement.variables
    except ClaimError:
        return False
    return row.formal is not None and set(variables) <= set(row.formal.variables)


def _for_other(row: Row) -> Advice:
    if row.evidence[0].tables:
        return Advice(
            "Check by hand the results that are not marked right, or name their columns and method in its entry, "
            "with keys such as x, n, interval and method."
        )
    if row.verdict == "tested":
        return Advice("No formula here states it in full, so its general case needs a proof by hand.")
    return Advice("Mend its entry as the reason given here suggests, or check it by hand.")


def _line(key: str, value: object) -> str:
    """TOML writes text, lists and flags as JSON does."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
