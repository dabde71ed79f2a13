"""The `audit` family: what the tests that a change adds really test."""

from checks.core.change import Change
from checks.core.conventions import is_known, may_hold_inline_tests
from checks.core.roles import Role
from checks.core.rule import Family, Reading
from checks.suite.suites import Suites

FAMILY = Family("audit", "What the suite really tests.", "checks.audit.rules")

_IDLE = "It checks the tests that a change adds. `truegreen audit` checks a whole suite."


def read(change: Change, suites: Suites, with_overview: bool) -> Reading:
    kept = (path for path, file in change.files.items() if file.head and is_known(path))
    touches_tests = any(change.role(path) is Role.TEST or may_hold_inline_tests(path) for path in kept)
    if not (touches_tests and (suites.new_tests or with_overview)):
        return Reading(FAMILY, idle=_IDLE)
    from checks.audit.added import AddedTests

    added = AddedTests(change, suites, FAMILY.rules)
    return Reading(FAMILY, added, added.overview() if with_overview else (), None if suites.new_tests else _IDLE)
