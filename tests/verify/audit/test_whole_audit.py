"""Every entry of the shipped papers."""

import re
from pathlib import Path

import pytest

from verify.audit import audit
from verify.audit.results import count_verdicts
from verify.report.audit import audit_json, full_text, summary_text

DOCS = Path(__file__).parents[3] / "docs"
WEAKER = {
    "erratum": {"larsson/binom-exact-n12-x6-upper", "larsson/poisson-exact-n16-y8-lower"},
    "refuted": {"larsson/conjecture-other-discrete"},
    "commentary": {
        "larsson/lemma-3-stray-r",
        "zhu-lu/bayes-theorem",
        "zhu-lu/appendix-interior-mass",
        "larsson/continuous-no-effect",
        "zhu-lu/haldane-versus-limit",
        "zhu-lu/appendix-setup",
    },
    "tested": {
        "larsson/extra-grows",
        "larsson/lemma-3-gamma-ratio",
        "larsson/lemma-3-gamma-split",
        "zhu-lu/change-of-variables",
        "zhu-lu/information-chain-rule-step",
        "zhu-lu/information-transforms",
        "zhu-lu/jeffreys-invariant",
        "zhu-lu/variance-quarter-characterises",
        "zhu-lu/appendix-split",
        "zhu-lu/appendix-contradiction",
        "beyond/sharp-beta-threshold",
        "beyond/square-root-binomial",
        "beyond/square-root-poisson",
        "beyond/square-root-constant",
    },
    "undecided": set(),
}


def test_the_whole_audit(monkeypatch):
    """One test, so that parallel workers do not each repeat the audit."""
    monkeypatch.setenv("COLUMNS", "80")
    result = audit()

    assert len({row.id for row in result.claims}) == len(result.claims) == 135
    assert sum(row.number is not None for row in result.claims) == 40
    for verdict, ids in WEAKER.items():
        assert {row.id for row in result.rows if row.verdict == verdict} == ids
    for row in result.rows:
        if row.verdict == "proved":
            assert all(outcome.theorem or outcome.claim.proof for outcome in row.evidence), row.id
    for row in result.claims:
        if row.verdict == "tested":
            assert row.note, f"{row.id} does not say why it is not proved"

    rows = {row["id"]: row for row in audit_json(result)["claims"]}
    assert rows["larsson/prop-1"]["examples"] == rows["larsson/prop-2"]["examples"] == 200
    assert rows["larsson/exact-lower-equation"]["conditions"] == ["x >= 1"]
    assert rows["larsson/smaller-shape-widens"]["statement"].startswith("For 5 of 10")
    assert "sufficient" in rows["zhu-lu/normal-posterior-mean"]["note"]
    # From scipy.stats.t, for the priors 1/sigma, 1 and 1/sigma^2.
    assert all(width in rows["larsson/continuous-no-effect"]["evidence"] for width in ("2.26216", "2.44589", "2.11380"))

    summary = summary_text(result)
    assert len(summary.splitlines()) <= 24
    assert summary.index("All 3 main results hold") < summary.index("0.798 should be 0.789")
    assert result.status == 0
    monkeypatch.setenv("COLUMNS", "110")
    listing = full_text(result)
    assert all(f"{row.id} ({row.where})" in listing for row in result.rows)
    assert listing.isascii()

    findings = (DOCS / "findings.md").read_text(encoding="utf-8")
    for verdict, count in count_verdicts(result.claims).items():
        assert re.search(rf"^\| `{verdict}` \|.*\| {count} \|$", findings, re.MULTILINE), verdict
    assert f"{sum(bool(row.conditions) for row in result.claims)} claims need a condition" in findings
    omitted = findings.partition("## Conditions that the papers omit")[2].partition("##")[0]
    assert set(re.findall("`(.+?)`", omitted)) == {row.id.partition("/")[2] for row in result.claims if row.conditions}
    for row in result.beyond:
        assert re.search(rf"^\| `{row.id.partition('/')[2]}` \|.*\| {row.verdict} \|$", findings, re.MULTILINE), row.id


@pytest.mark.thorough
def test_the_whole_dlmf_audit():
    result = audit("dlmf", timeout=120)
    others = {row.id: row.verdict for row in result.rows if row.verdict != "proved"}
    assert (len(result.rows), result.status) == (36, 0), others
    assert others.pop("8.17.22-second") == "refuted"
    assert others.keys() <= {"8.10.8"}
