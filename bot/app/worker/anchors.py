"""Where in the diff each finding's comment may stand."""

from collections.abc import Iterator

from bot.app.run import Anchor
from checks.core.change import Change
from checks.core.finding import Finding, Side
from checks.core.verdict import Verdict

_ANCHORED = 200  # findings; far more than get a comment, as some will have been waived


def anchors_of(change: Change, verdict: Verdict) -> Iterator[Anchor]:
    commented = [found for found in verdict.findings if found.deserves_comment and found.path in change.files]
    return (anchor for finding in commented[:_ANCHORED] if (anchor := _anchor(change, finding)))


def _anchor(change: Change, finding: Finding) -> Anchor | None:
    """The lines for a finding's comment. None where the diff does not show them, as GitHub would refuse it."""
    if finding.path is None or finding.line is None:
        return None
    hunks, line, fix = change.hunks(finding.path), finding.line, finding.suggestion
    if finding.side is Side.BASE:
        kept = line - sum(removed <= line for removed in hunks.removed)
        for added in sorted(hunks.added):
            kept += added <= kept
        if line in hunks.removed:
            return Anchor(finding.fingerprint, Side.BASE, line, line, max(kept, 1))
        line = kept
    shown = hunks.added | hunks.context
    if fix and fix.first <= line <= fix.last and shown.issuperset(range(fix.first, fix.last + 1)):
        return Anchor(finding.fingerprint, Side.HEAD, fix.first, fix.last, line)
    return Anchor(finding.fingerprint, Side.HEAD, line, line, line) if line in shown else None
