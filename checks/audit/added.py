"""Auditing the tests that a change adds, and the files that it edits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from checks.audit.audited_test import AuditedTest
from checks.audit.category import may_not_be_unit
from checks.audit.file import audit_file
from checks.audit.model import Fault, FileAudit, percent
from checks.core.change import Change
from checks.core.conventions import may_hold_inline_tests
from checks.core.finding import Finding, Severity, Table
from checks.core.roles import Role
from checks.core.rule import Rule, rules_about
from checks.suite.body import Unread
from checks.suite.mocks import may_hold_mocks
from checks.suite.outline import outline
from checks.suite.project import Project
from checks.suite.suites import Suites
from checks.syntax.node import Kind

_MOST_ROWS = 50


class AddedTests:
    """What the `audit` rules take. Each file is audited once, by all the rules, and each rule picks out its faults."""

    def __init__(self, change: Change, suites: Suites, rules: Sequence[Rule]) -> None:
        self.change = change
        self.suites = suites
        self.rules = rules

    def findings_of(self, rule_id: str) -> Iterator[Finding]:
        for audit in self._audits:
            added = self.suites.new_tests[audit.path]
            for fault in audit.faults:
                if fault.rule == rule_id and (tests := tuple(title for title in fault.tests if title in added)):
                    yield fault._replace(tests=tests).finding(audit.path)

    def overview(self) -> Iterator[Table]:
        """A table of how effective the changed test files are."""
        change, head = self.change, self.suites.head
        inline = [p for p in change.changed(Role.PRODUCT) if may_hold_inline_tests(p) and head.is_test_code(p)]
        audits = []
        for module in head.each([*change.changed(Role.TEST), *inline]):
            with suppress(RecursionError):  # the masking rules say that it is unreadable
                audits.append(audit_file(module, self.rules))
        audits.sort(key=lambda audit: (audit.effectiveness, audit.path))
        if rows := [_row(audit) for audit in audits if audit.tests]:
            cut = f" (the {_MOST_ROWS} least effective of {len(rows):,})" if len(rows) > _MOST_ROWS else ""
            header = ("file", "category", "verification lines", "effective")
            yield Table(f"Changed test files{cut}", header, tuple(rows[:_MOST_ROWS]))

    @cached_property
    def _audits(self) -> list[FileAudit]:
        """The audits of the files with new tests. Only a mock, or a test that is no unit test, can be at fault."""
        audits: list[FileAudit] = []
        for path, titles in self.suites.new_tests.items():
            text = self.suites.head.text(path)
            if may_hold_mocks(text) or may_not_be_unit(path, text):
                with suppress(RecursionError):  # the masking rules say that it is unreadable
                    audits += filter(None, [_audit(self.suites.head, path, titles, self.rules)])
        return audits


def _row(audit: FileAudit) -> tuple[str, ...]:
    idle = f" ({len(audit.idle):,} of {audit.tests:,} tests skipped or empty)" if audit.idle else ""
    return audit.path, audit.category.value, f"{audit.verification:,}", percent(audit.effectiveness) + idle


def _audit(head: Project, path: str, titles: set[str], rules: Sequence[Rule]) -> FileAudit | None:
    """Audit a file's new tests. The whole file is parsed only if one copies or calls an old test."""
    partial = head.partial_module(path)
    if partial is None:
        return None
    new = (found.node for found in outline(partial) if found.title in titles)
    if not any(part.kind == Kind.UNREAD for node in new for part in node.walk()):
        with suppress(Unread):
            return audit_file(partial, rules, only=titles)
    module = head.module(path)
    return audit_file(module, rules, only=titles) if module else None


def audit_rule(rule_id: str, severity: Severity) -> Callable[[Callable[[AuditedTest], Iterable[Fault]]], Rule]:
    """A decorator like `rule`, for a function that gives the faults of one test."""
    return rules_about(AuditedTest, lambda added, faults: added.findings_of(rule_id))(rule_id, severity)
