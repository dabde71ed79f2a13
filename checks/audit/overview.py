"""A table of how effective the test files of a change are."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from checks.audit.file import audit_file
from checks.audit.model import FileAudit, percent
from checks.core.change import Change
from checks.core.conventions import may_hold_inline_tests
from checks.core.finding import Table
from checks.core.roles import Role
from checks.core.rule import Rule
from checks.suite.project import Project

_MOST_ROWS = 50


def overview(change: Change, head: Project, rules: Sequence[Rule]) -> Iterator[Table]:
    audits = sorted(_changed(change, head, rules), key=lambda audit: (audit.effectiveness, audit.path))
    rows = [(each.path, each.category.value, f"{each.verification:,}", _effective(each)) for each in audits]
    if rows:
        cut = f" (the {_MOST_ROWS} least effective of {len(rows):,})" if len(rows) > _MOST_ROWS else ""
        header = ("file", "category", "verification lines", "effective")
        yield Table(f"Changed test files{cut}", header, tuple(rows[:_MOST_ROWS]))


def _changed(change: Change, head: Project, rules: Sequence[Rule]) -> list[FileAudit]:
    inline = [path for path in change.changed(Role.PRODUCT) if may_hold_inline_tests(path) and head.is_test_code(path)]
    audits = []
    for module in head.each([*change.changed(Role.TEST), *inline]):
        with suppress(RecursionError):  # the masking rules say that it is unreadable
            audits.append(audit_file(module, rules))
    return [audit for audit in audits if audit.tests]


def _effective(audit: FileAudit) -> str:
    idle = f" ({len(audit.idle):,} of {audit.tests:,} tests skipped or empty)" if audit.idle else ""
    return percent(audit.effectiveness) + idle
