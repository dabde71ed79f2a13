"""What the suite really tests."""

from collections.abc import Iterator

from checks.core.change import Change
from checks.core.conventions import is_known, may_hold_inline_tests
from checks.core.finding import Table
from checks.core.roles import Role
from checks.core.rule import Family


def _touches_tests(change: Change) -> bool:
    kept = (path for path, file in change.files.items() if file.head and is_known(path))
    return any(change.role(path) is Role.TEST or may_hold_inline_tests(path) for path in kept)


def _idle(change: Change) -> str | None:
    if _touches_tests(change):
        from checks.suite.affected_tests import new_tests

        if change.derive(new_tests):
            return None
    return "It checks the tests that a change adds. `truegreen audit` checks a whole suite."


def _notes(change: Change) -> Iterator[Table]:
    if change.overview and _touches_tests(change):
        from checks.audit.overview import overview

        yield from overview(change)


FAMILY = Family("audit", "What the suite really tests.", 80, _idle, _notes)
