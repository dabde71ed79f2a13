"""The engine's answer: may this change merge?"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Finding, Severity, Table, TestCounts, Unchecked, Waiver


class Conclusion(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    ACTION_REQUIRED = "action_required"


class FamilyState(NamedTuple):
    name: str
    idle: str | None = None  # for a family that had nothing to check: what would switch it on


class Verdict(NamedTuple):
    findings: tuple[Finding, ...] = ()  # gravest first, then by place
    unchecked: tuple[Unchecked, ...] = ()
    families: tuple[FamilyState, ...] = ()
    tables: tuple[Table, ...] = ()
    observing: bool = False  # `mode: observe`: report everything, block nothing
    counts: TestCounts | None = None  # None where no test was compared
    signoff_required: bool = False
    strict: bool = False  # warnings and behaviour changes fail it too

    @property
    def blocking(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.blocks)

    @property
    def unaccepted(self) -> tuple[Finding, ...]:
        """The warnings and behaviour changes that nobody has signed off."""
        return tuple(finding for finding in self.findings if finding.needs_signoff and not finding.accepted_by)

    @property
    def awaits_signoff(self) -> bool:
        return self.signoff_required and not self.observing and bool(self.unaccepted)

    @property
    def fails_as_strict(self) -> bool:
        standing = (finding for finding in self.findings if finding.waiver is None)
        doubtful = any(finding.is_behaviour_change or finding.severity is Severity.WARNING for finding in standing)
        return self.strict and doubtful and not self.observing

    @property
    def conclusion(self) -> Conclusion:
        if self.fails_as_strict:
            return Conclusion.FAILURE
        if self.observing or not (self.blocking or self.awaits_signoff):
            return Conclusion.SUCCESS
        return Conclusion.ACTION_REQUIRED if all(f.waiting for f in self.blocking) else Conclusion.FAILURE

    def accepted(self, people: Mapping[str, str]) -> "Verdict":
        """This verdict with sign-offs applied: the login that accepted each finding, by whole fingerprint."""
        findings = (
            found._replace(accepted_by=people.get(found.fingerprint, "")) if found.needs_signoff else found
            for found in self.findings
        )
        return self._replace(findings=tuple(findings))

    def waived(self, waivers: Mapping[str, Waiver]) -> "Verdict":
        """This verdict with waivers applied. They are keyed by whole fingerprint."""
        findings = (found._replace(waiver=waivers.get(found.fingerprint, found.waiver)) for found in self.findings)
        return self._replace(findings=tuple(findings))
