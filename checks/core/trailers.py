"""Waivers written as commit trailers. They count only where the configuration says so."""

import re

from checks.core.change import Change
from checks.core.finding import Finding, Table, Waiver
from checks.core.verdict import Verdict

_TRAILER = re.compile(r"^Truegreen-Waive:[ \t]*(\S+)[ \t]*(.*)$", re.IGNORECASE | re.MULTILINE)


def apply_trailers(change: Change, verdict: Verdict) -> tuple[Verdict, Table | None]:
    """The verdict with the trailers that count applied, and a table that shows them all."""
    waivers: dict[str, Waiver] = {}
    rows = []
    for commit in change.commits:
        for target, reason in _TRAILER.findall(commit.message):
            named = [finding for finding in verdict.findings if _names(target.lower(), finding)]
            if not change.config.trailers:
                effect = "shown only: waivers.trailers is false"
            elif not reason.strip():
                effect = "ignored: it gives no reason"
            elif not named:
                effect = "ignored: it names no finding"
            else:
                effect = "waives " + ", ".join(finding.id for finding in named)
                waiver = Waiver(commit.author, reason.strip(), own=True, source=f"commit {commit.sha[:7]}")
                waivers |= {finding.fingerprint: waiver for finding in named}
            rows.append((commit.sha[:7], target, reason.strip(), effect))
    table = Table("Waivers in commit trailers", ("Commit", "Finding", "Reason", "Effect"), tuple(rows))
    return verdict.waived(waivers), table if rows else None


def _names(target: str, finding: Finding) -> bool:
    return target in (finding.rule, finding.id, finding.fingerprint)
