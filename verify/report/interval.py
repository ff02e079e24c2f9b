"""One sample's intervals, as text and as JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Any, TypeVar

from verify.certified.inputs import exact_text
from verify.certified.levels import Level, Sigma
from verify.certified.real import Exact
from verify.certified.value import certify
from verify.families import Binomial, Containment, Estimates, ExtraObservations, Interval, Poisson, Sample, Tails
from verify.families.extra import MATCHES
from verify.families.methods.catalog import METHODS, Credible, HighestDensity, Method
from verify.families.observation import Observation
from verify.families.sample import Pair
from verify.families.summary import Comparison, Summary, Unanswered
from verify.report.console import columns, wrap
from verify.report.dist import distribution_text

T = TypeVar("T")

# With more digits than these, two ends no longer fit side by side in 80 columns.
SIDE_BY_SIDE_DIGITS = 24
INDENT = 2


def interval_text(summary: Summary) -> str:
    comparison = summary.comparison
    heading = [_heading(summary)]
    is_exact = summary.method == METHODS[summary.sample.name][0]
    intervals = {"exact": summary.exact} | ({} if is_exact else {summary.method.name: summary.interval})
    if summary.prior is not None:
        heading.append(f"Prior: {_prior_text(summary.sample, summary.prior)}")
    if not isinstance(comparison, Comparison):
        return "\n\n".join(["\n".join(heading), intervals_text(intervals, summary.digits), *_remarks([summary])])
    cut = ", for signal and background together, cut off at the background" if summary.background else ""
    heading.append(f"Posterior: {distribution_text(comparison.posterior)}{cut}")
    sections = [
        "\n".join(heading),
        intervals_text(intervals | {"credible": comparison.credible}, summary.digits),
        *_remarks([summary]),
        containment_text(comparison.containment),
    ]
    if comparison.estimates is not None:
        sections += [_estimates_text(comparison.estimates, summary.digits), _extra_text(comparison.extra)]
    return "\n\n".join(sections)


def side_by_side_text(summaries: list[Summary]) -> str:
    first = summaries[0]
    intervals = {
        method_label(one.method, one.sample): one.interval
        for one in summaries
        if one.method != METHODS[one.sample.name][0]
    }
    positions = [
        f"{method_label(one.method, one.sample)}: {containment_text(one.comparison.containment)}"
        for one in summaries
        if isinstance(one.comparison, Comparison) and isinstance(one.method, Credible)
    ]
    sections = [_heading(first), intervals_text({"exact": first.exact} | intervals, first.digits), *_remarks(summaries)]
    return "\n\n".join(filter(None, [*sections, "\n".join(positions)]))


def method_label(method: Method, sample: Observation) -> str:
    """Among several, a prior goes by its name if it has one."""
    if isinstance(method, Credible | HighestDensity):
        for name, pair in sample.priors.items():
            if pair == method.prior:
                return name + method.name.rpartition(")")[2]
    return method.name


def _heading(summary: Summary) -> str:
    background = f", background {exact_text(summary.background)}" if summary.background else ""
    return f"{sample_text(summary.sample)}{background}; {level_text(summary.tails, summary.per)}"


def _remarks(summaries: list[Summary]) -> list[str]:
    remarks = []
    for one in summaries:
        if isinstance(one.holes, Unanswered):
            remarks.append(_reason(f"Holes in {one.method.name}", one.holes))
        elif one.holes:
            holes = ", and ".join(f"from {low} to {high}" for low, high in one.holes)
            remarks.append(wrap(f"The {one.method.name} interval has a hole: its test rejects the values {holes}."))
    if summaries[0].background and isinstance(exact := summaries[0].exact, Interval) and not exact.high:
        remarks.append(wrap("The count is too low even for the background alone, so the exact interval is empty."))
    return remarks


def level_text(tails: Tails, per: Fraction) -> str:
    return f"level {tails.describe()}" + ("" if per == 1 else f"; per {exact_text(per)}")


def sample_text(sample: Sample) -> str:
    count, size = sample.observed
    if isinstance(sample, Binomial):
        return f"Binomial: {count} of {size}"
    if isinstance(sample, Poisson):
        return f"Poisson: count {count}, exposure {exact_text(sample.exposure)}"
    return f"Negative binomial: successes {count}, failures {size - count}"


def _prior_text(sample: Sample, prior: Pair) -> str:
    names = [name for name, pair in sample.priors.items() if pair == prior]
    values = [f"{name} = {exact_text(value)}" for name, value in zip(sample.prior_names, prior, strict=True)]
    return ", ".join(names + values)


def intervals_text(intervals: dict[str, Interval | Unanswered], digits: int) -> str:
    found = {name: ends for name, ends in intervals.items() if isinstance(ends, Interval)}
    if digits <= SIDE_BY_SIDE_DIGITS:
        rows = [["", "low", "high"], *([name, str(low), str(high)] for name, (low, high) in found.items())]
    else:
        rows = [[f"{name} {side}", str(getattr(found[name], side))] for side in Interval._fields for name in found]
    lines = [columns(rows)] if found else []
    lines += [_reason(name, part) for name, part in intervals.items() if isinstance(part, Unanswered)]
    return "\n".join(lines)


def containment_text(containment: Containment | Unanswered) -> str:
    if isinstance(containment, Unanswered):
        return _reason("Containment", containment)
    verdict = "lies within" if containment.holds else "does NOT lie within"
    return f"The credible interval {verdict} the exact one (low: {containment.low}, high: {containment.high})."


def _estimates_text(estimates: Estimates | Unanswered, digits: int) -> str:
    if isinstance(estimates, Unanswered):
        return _reason("Estimates", estimates)
    rows = [
        ["maximum likelihood", _rounded(estimates.mle, digits)],
        ["posterior mean", _rounded(estimates.mean, digits)],
        ["posterior median", str(estimates.median)],
        ["posterior mode", "not unique" if estimates.mode is None else _rounded(estimates.mode, digits)],
    ]
    return f"Estimates\n{columns(rows, INDENT)}"


def _extra_text(extra: dict[str, ExtraObservations | Unanswered]) -> str:
    rows = [
        [MATCHES[match], str(found.real), "" if found.whole is None else f"(best whole sample: {found.whole})"]
        for match, found in extra.items()
        if isinstance(found, ExtraObservations)
    ]
    lines = ["Extra observations for the exact interval to match the credible one"]
    lines += [columns(rows, INDENT)] if rows else []
    lines += [_reason(MATCHES[match], part, INDENT) for match, part in extra.items() if isinstance(part, Unanswered)]
    return "\n".join(lines)


def _reason(name: str, part: Unanswered, indent: int = 0) -> str:
    return wrap(f"{name}: {'undecided' if part.undecided else 'none'}; {part.reason}", indent, INDENT)


def _rounded(value: Fraction, digits: int) -> str:
    return str(certify(Exact(value), digits))


def interval_json(summary: Summary) -> dict[str, Any]:
    """A part that has no answer is null, and its reason stands under `unanswered`."""
    sample, comparison, digits = summary.sample, summary.comparison, summary.digits
    unanswered: dict[str, str] = {}

    def part(name: str, found: T | Unanswered, render: Callable[[T], Any]) -> Any:
        if isinstance(found, Unanswered):
            unanswered[name] = found.reason
            return None
        return render(found)

    result: dict[str, Any] = {
        "family": sample.name,
        "sample": fields_json(sample),
        "tails": tails_json(summary.tails),
        "per": exact_text(summary.per),
        "digits": digits,
        "exact": part("exact", summary.exact, ends_json),
        "method": summary.method.name,
        "interval": part("interval", summary.interval, ends_json),
        "holes": part("holes", summary.holes, lambda holes: list(map(ends_json, holes))),
    }
    if summary.background:
        result["background"] = exact_text(summary.background)
    if summary.prior is not None:
        result["prior"] = dict(zip(sample.prior_names, map(exact_text, summary.prior), strict=True))
    if isinstance(comparison, Unanswered):
        result |= {name: part(name, comparison, ends_json) for name in ("credible", "containment")}
    elif comparison is not None:
        result |= {
            "posterior": fields_json(comparison.posterior),
            "credible": part("credible", comparison.credible, ends_json),
            "containment": part("containment", comparison.containment, containment_json),
        }
    if isinstance(comparison, Comparison) and comparison.estimates is not None:
        result |= {
            "estimates": part("estimates", comparison.estimates, lambda found: _estimates_json(found, digits)),
            "extra_observations": {
                match: part(f"extra_observations.{match}", found, _extra_json)
                for match, found in comparison.extra.items()
            },
        }
    return result | {"unanswered": unanswered}


def fields_json(subject: Any) -> dict[str, str]:
    """The parameters of a sample or a distribution."""
    return {field.name: exact_text(getattr(subject, field.name)) for field in fields(subject)}


def tails_json(tails: Tails) -> dict[str, str]:
    return {"low": _tail_json(tails.low), "high": _tail_json(tails.high)}


def _tail_json(tail: Level) -> str:
    return f"{exact_text(tail.k)} sigma" if isinstance(tail, Sigma) else exact_text(tail)


def ends_json(interval: Interval) -> dict[str, Any]:
    return {"low": str(interval.low), "high": str(interval.high)}


def containment_json(containment: Containment) -> dict[str, Any]:
    return {"low": containment.low, "high": containment.high}


def _estimates_json(estimates: Estimates, digits: int) -> dict[str, Any]:
    return {
        "mle": _rounded(estimates.mle, digits),
        "mean": _rounded(estimates.mean, digits),
        "median": str(estimates.median),
        "mode": None if estimates.mode is None else _rounded(estimates.mode, digits),
    }


def _extra_json(extra: ExtraObservations) -> dict[str, Any]:
    return {"real": str(extra.real), "whole": extra.whole}
