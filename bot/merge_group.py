"""One verdict for a merge group, which the App and the Action both judge one pull request at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.core.finding import Table, TestCounts, Unchecked
from checks.core.verdict import FamilyState, Verdict


class QueuedPull(NamedTuple):
    number: int
    title: str
    verdict: Verdict  # with waivers applied
    passed_unchecked: str = ""  # why it could not be checked, and who passed it all the same


def combined(pulls: Sequence[QueuedPull]) -> Verdict:
    """A merge group's verdict, from those of its pull requests."""
    findings = [
        finding._replace(message=f"Pull request {pull.number}: {finding.message}")
        for pull in pulls
        for finding in pull.verdict.findings
    ]
    unchecked = [item for pull in pulls for item in pull.verdict.unchecked] + [
        Unchecked(None, f"Pull request {pull.number}: {pull.passed_unchecked}")
        for pull in pulls
        if pull.passed_unchecked
    ]
    families: dict[str, FamilyState] = {}
    for state in (state for pull in pulls for state in pull.verdict.families):
        if state.name not in families or state.idle is None:
            families[state.name] = state
    rows = tuple((str(pull.number), pull.title, pull.verdict.conclusion.value) for pull in pulls)
    table = Table("Pull requests in this merge group", ("Number", "Title", "Conclusion"), rows)
    checked = [pull.verdict for pull in pulls if not pull.passed_unchecked]
    counts = [verdict.counts for verdict in checked if verdict.counts]
    return Verdict(
        findings=tuple(sorted(findings, key=lambda finding: -finding.severity)),
        unchecked=tuple(dict.fromkeys(unchecked)),
        families=tuple(families.values()),
        tables=(table, *(each for verdict in checked for each in verdict.tables)),
        observing=bool(checked) and all(verdict.observing for verdict in checked),
        counts=TestCounts(*map(sum, zip(*counts, strict=True))) if counts else None,
        signoff_required=any(verdict.awaits_signoff for verdict in checked),
    )
