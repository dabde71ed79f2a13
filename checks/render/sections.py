"""A verdict as a reviewer reads it, for every rendering: what blocks, what the tests now expect, then the rest.

A finding's excerpts are read as the rows of a unified diff.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.grouping import grouped_by
from checks.core.text import around_difference, one_line, visible
from checks.core.verdict import Verdict

_MOST_VALUE = 90  # characters of an expected value


class LikeFindings(NamedTuple):
    """Like findings, such as 15 sleeps: one rule, and one thing to do about them. They are shown as one entry."""

    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def message(self) -> str:
        """The message that all of them have, or nothing where each has its own."""
        return self.first.message if all(each.message == self.first.message for each in self.findings) else ""


class Sections(NamedTuple):
    errors: list[Finding]
    behaviour_changes: list[Finding]
    warnings: list[Finding]
    notices: list[Finding]
    waived: list[Finding]


def sections_of(verdict: Verdict) -> Sections:
    """Each finding in exactly one section. Within one, families keep the catalogue's order."""
    sections = Sections([], [], [], [], [])
    order = {state.name: rank for rank, state in enumerate(verdict.families)}
    for finding in sorted(verdict.findings, key=lambda finding: order.get(finding.family, 0)):
        if finding.waiver:
            sections.waived.append(finding)
        elif finding.blocks:
            sections.errors.append(finding)
        elif finding.is_behaviour_change:
            sections.behaviour_changes.append(finding)
        elif finding.severity is Severity.WARNING:
            sections.warnings.append(finding)
        else:
            sections.notices.append(finding)
    return sections


def grouped(findings: Iterable[Finding]) -> list[LikeFindings]:
    alike = grouped_by(findings, lambda finding: (finding.rule, finding.severity, finding.fix, finding.waiver))
    return [LikeFindings(tuple(group)) for group in alike.values()]


class BehaviourRow(NamedTuple):
    """One change to what a test expects, however many of its checks show it."""

    findings: tuple[Finding, ...]
    before: str
    after: str
    note: str  # where there are no values to show, as for a test that went with its subject


def behaviour_rows(findings: Iterable[Finding]) -> list[BehaviourRow]:
    alike = grouped_by(findings, lambda finding: (finding.path, finding.test, finding.was, finding.now))
    return [_row_of(group) for group in alike.values()]


def _row_of(group: list[Finding]) -> BehaviourRow:
    was, now = group[0].was, group[0].now
    note = "" if was or now else " ".join((group[0].message, *group[0].evidence[:1]))
    before, after = around_difference(was, [now], _MOST_VALUE), around_difference(now, [was], _MOST_VALUE)
    return BehaviourRow(tuple(group), before, after, note)


class DiffRow(NamedTuple):
    sign: str  # "-", "+", " ", or "@" for a row that names a file or stands for lines left out
    text: str


def diff_rows(finding: Finding) -> Iterator[DiffRow]:
    """A removed line has its number at the base, and any other its number at the head."""
    width = max((len(str(line.number)) for excerpt in finding.excerpts for line in excerpt.lines), default=0)
    path = finding.path
    for rank, excerpt in enumerate(finding.excerpts):
        if excerpt.path != path:
            yield DiffRow("@", f"@@ {one_line(excerpt.path)}")
        elif rank:
            yield DiffRow("@", "@@ …")
        path = excerpt.path
        for line in excerpt.lines:
            text = visible(line.text).replace("\n", " ").expandtabs(4)
            yield DiffRow(line.sign, f"{line.sign} {line.number:>{width}}  {text}".rstrip())
