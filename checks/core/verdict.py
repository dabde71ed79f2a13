"""The engine's answer: may this change merge?"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Finding, Table, TestCounts, Unchecked, Waiver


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

    @property
    def blocking(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.blocks)

    @property
    def conclusion(self) -> Conclusion:
        if self.observing or not self.blocking:
            return Conclusion.SUCCESS
        return Conclusion.ACTION_REQUIRED if all(f.waiting for f in self.blocking) else Conclusion.FAILURE

    def waived(self, waivers: Mapping[str, Waiver]) -> "Verdict":
        """This verdict with waivers applied. They are keyed by whole fingerprint."""
        findings = (found._replace(waiver=waivers.get(found.fingerprint, found.waiver)) for found in self.findings)
        return self._replace(findings=tuple(findings))
