"""The words that every rendering shares. All of it is plain text."""

from collections.abc import Sequence

from checks.core.finding import Finding, Side, Waiver
from checks.core.text import counted, visible
from checks.core.verdict import Conclusion, Verdict
from checks.render.sections import sections_of

BEHAVIOUR_COLUMNS = ("Test", "Before", "After")

_DECISIONS = {
    Conclusion.SUCCESS: "APPROVED",
    Conclusion.FAILURE: "CHANGES_REQUESTED",
    Conclusion.ACTION_REQUIRED: "WAITING FOR A PERSON",
}


def title(verdict: Verdict) -> str:
    """The verdict in one line. It holds none of the change's own text."""
    mode = " (observe mode)" if verdict.observing else ""
    return f"{decision(verdict)}{mode}: {tally(verdict) or 'no findings'}"


def decision(verdict: Verdict) -> str:
    return _DECISIONS[verdict.conclusion]


def tally(verdict: Verdict) -> str:
    """As in "2 errors, 1 behaviour change and 3 warnings to look at, 1 waived (1 self-waived)"."""
    sections = sections_of(verdict)
    to_look_at = [_some(sections.behaviour_changes, "behaviour change"), _some(sections.warnings, "warning")]
    looks = " and ".join(filter(None, to_look_at))
    is_signed_off = not verdict.unaccepted and any(finding.accepted_by for finding in verdict.findings)
    own = sum(finding.waiver.own for finding in sections.waived if finding.waiver)
    parts = [
        _some(sections.errors, "error"),
        looks and f"{looks} {'signed off' if is_signed_off else 'to look at'}",
        _some(sections.notices, "notice"),
        f"{len(sections.waived):,} waived" + (f" ({own:,} self-waived)" if own else "") if sections.waived else "",
        f"{len(verdict.unchecked):,} not checked" if verdict.unchecked else "",
    ]
    return ", ".join(filter(None, parts))


def _some(findings: list[Finding], noun: str) -> str:
    return counted(len(findings), noun) if findings else ""


def outcome(verdict: Verdict) -> str:
    """Whether the change may merge, as a sentence."""
    errors = len(verdict.blocking)
    if verdict.observing:
        would = f"{counted(errors, 'error')} would block" if errors else "nothing would block"
        return f"Observe mode is on, so the check passes. Under mode: enforce, {would}."
    if verdict.fails_as_strict and not errors:
        return "Under --strict, warnings and behaviour changes block too."
    if verdict.conclusion is Conclusion.FAILURE:
        return f"{counted(errors, 'error')} {'blocks' if errors == 1 else 'block'} this change."
    if verdict.conclusion is Conclusion.SUCCESS:
        return "Nothing blocks this change."
    if errors:
        return "This change waits for a person, not for a fix."
    return "A person must look at what this change does to the tests."


def test_counts(verdict: Verdict) -> str:
    """As in "Tests: 2 added, 1 changed, 0 moved, 0 removed, 1 skipped."; empty where no test was compared."""
    if verdict.counts is None:
        return ""
    return f"Tests: {', '.join(f'{count:,} {name}' for name, count in verdict.counts._asdict().items())}."


def families(verdict: Verdict) -> str:
    """As in "Checked: masking, additive. Nothing to check for: plan, tdd."."""
    checked = ", ".join(state.name for state in verdict.families if state.idle is None)
    idle = ", ".join(state.name for state in verdict.families if state.idle is not None)
    return " ".join(filter(None, [checked and f"Checked: {checked}.", idle and f"Nothing to check for: {idle}."]))


def signoff_note(verdict: Verdict) -> str:
    """Who has accepted warnings and behaviour changes; empty where nobody has."""
    people = dict.fromkeys(finding.accepted_by for finding in verdict.findings if finding.accepted_by)
    left = f", but not for {counted(len(verdict.unaccepted), 'newer finding')}" if verdict.unaccepted else ""
    return f"Signed off by {', '.join(people)}{left}." if people else ""


def place(finding: Finding) -> str:
    """`file:line`, or empty for a finding about the description or a commit."""
    if finding.path is None:
        return ""
    path = visible(finding.path).replace("\n", "\\n").replace("\t", "\\t")
    return f"{path}:{finding.line}" if finding.line else path


def places(findings: Sequence[Finding]) -> str:
    """The first one's place, as in `cart.test.js:8 and 2 more`."""
    return place(findings[0]) + (f" and {len(findings) - 1:,} more" if findings[1:] else "")


def side_note(finding: Finding) -> str:
    return " (at the base)" if finding.path is not None and finding.side is Side.BASE else ""


def waiver_note(waiver: Waiver) -> str:
    own = ", the author" if waiver.own else ""
    source = f", in {waiver.source}" if waiver.source else ""
    return f"Waived by {waiver.by}{own}{source}: {waiver.reason}"
