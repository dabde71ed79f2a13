"""Auditing the tests that a change adds."""

from collections.abc import Iterator
from contextlib import suppress

from checks.audit.category import may_not_be_unit
from checks.audit.file import audit_file
from checks.audit.mocks import may_hold_mocks
from checks.audit.model import FileAudit
from checks.core.change import Change
from checks.core.finding import Finding
from checks.suite.affected_tests import new_tests
from checks.suite.body import Unread
from checks.suite.outline import outline
from checks.suite.project import Project, projects
from checks.syntax.node import Kind


def in_added_tests(change: Change, rule: str) -> Iterator[Finding]:
    for audit in change.derive(_audits):
        added = change.derive(new_tests)[audit.path]
        for fault in audit.faults:
            if fault.rule == rule and (tests := tuple(title for title in fault.tests if title in added)):
                excerpt = change.head.excerpt(audit.path, fault.line, fault.line)
                yield fault._replace(tests=tests).finding(audit.path)._replace(after=excerpt)


def _audits(change: Change) -> list[FileAudit]:
    """Only a mock, or a test that is no unit test, can be at fault. Most changes add neither."""
    head = change.derive(projects)[1]
    audits: list[FileAudit] = []
    for path, titles in change.derive(new_tests).items():
        text = head.text(path)
        if may_hold_mocks(text) or may_not_be_unit(path, text):
            with suppress(RecursionError):  # the masking rules say that it is unreadable
                audits += filter(None, [_audit(head, path, titles)])
    return audits


def _audit(head: Project, path: str, titles: set[str]) -> FileAudit | None:
    """A sketch serves, unless a new test is a copy of an old one or calls one, which it leaves unread."""
    sketch = head.sketch(path)
    if sketch is None:
        return None
    new = (found.node for found in outline(sketch) if found.title in titles)
    if not any(part.kind == Kind.UNREAD for node in new for part in node.walk()):
        with suppress(Unread):
            return audit_file(sketch, only=titles)
    module = head.module(path)
    return audit_file(module, only=titles) if module else None
