"""The words that every rendering shares. All of it is plain text."""

from collections import Counter
from collections.abc import Iterable

from checks.core.finding import Finding, Severity, Side, Waiver
from checks.core.text import counted, visible
from checks.core.verdict import Conclusion, Verdict

REVIEW_NAMES = {Severity.ERROR: "Critical", Severity.WARNING: "Important", Severity.NOTICE: "Nit"}


def title(verdict: Verdict) -> str:
    """The verdict in one line. It holds none of the change's own text."""
    facts = [tally(verdict.findings) or "no findings"]
    if verdict.unchecked:
        facts.append(f"{len(verdict.unchecked):,} not checked")
    if verdict.conclusion is Conclusion.ACTION_REQUIRED:
        facts.append("waiting for a person")
    mode = " (observe mode)" if verdict.observing else ""
    return f"{decision(verdict)}{mode}: {', '.join(facts)}"


def decision(verdict: Verdict) -> str:
    return "APPROVED" if verdict.conclusion is Conclusion.SUCCESS else "CHANGES_REQUESTED"


def tally(findings: Iterable[Finding]) -> str:
    """As in "2 errors, 1 warning, 3 waived (1 self-waived)"; empty where there is nothing."""
    findings = list(findings)
    standing = Counter(finding.severity for finding in findings if finding.waiver is None)
    parts = [counted(standing[severity], severity.label) for severity in REVIEW_NAMES if standing[severity]]
    if waivers := [finding.waiver for finding in findings if finding.waiver]:
        own = sum(waiver.own for waiver in waivers)
        parts.append(f"{len(waivers):,} waived" + (f" ({own:,} self-waived)" if own else ""))
    return ", ".join(parts)


def observed(verdict: Verdict) -> str:
    """What observe mode held back; empty where it is off."""
    if not verdict.observing:
        return ""
    would = f"{counted(len(verdict.blocking), 'finding')} would block" if verdict.blocking else "nothing would block"
    return f"Observe mode is on, so the check passes. Under mode: enforce, {would}."


def place(finding: Finding) -> str:
    """`file:line`, or empty for a finding about the description or a commit."""
    if finding.path is None:
        return ""
    path = visible(finding.path).replace("\n", "\\n").replace("\t", "\\t")
    return f"{path}:{finding.line}" if finding.line else path


def side_note(finding: Finding) -> str:
    return " (at the base)" if finding.path is not None and finding.side is Side.BASE else ""


def waiver_note(waiver: Waiver) -> str:
    own = ", the author" if waiver.own else ""
    source = f", in {waiver.source}" if waiver.source else ""
    return f"Waived by {waiver.by}{own}{source}: {waiver.reason}"
