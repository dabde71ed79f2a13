"""The `masking` family: a test is made unable to fail."""

import re
from collections.abc import Iterator

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Finding
from checks.core.roles import Role
from checks.core.rule import Catalogue, Family, Reading, Report
from checks.masking.aware.shortlist import suspect_files
from checks.masking.comparison import Comparison, Masking
from checks.masking.gaps import gaps
from checks.suite.suites import Suites

FAMILY = Family("masking", "A test is made unable to fail.", "checks.masking.rules")

_ABOUT_TESTS = re.compile(r"test|conf|teardown|sitecustomize|\bci\b")


def read(comparison: Comparison, fixture_losses: list[tuple[str, Finding]], catalogue: Catalogue) -> Reading:
    change, suites = comparison.change, comparison.suites
    if not _may_affect_tests(change, suites):
        idle = "No test, helper or CI file changed. If your tests live elsewhere, list them in `paths.tests`."
        return Reading(FAMILY, idle=idle)
    return Reading(FAMILY, Masking(change, comparison, fixture_losses, catalogue), _notes(comparison))


def _notes(comparison: Comparison) -> Iterator[Report]:
    yield comparison.counts
    yield from gaps(comparison.change, comparison.suites)


def _may_affect_tests(change: Change, suites: Suites) -> bool:
    if any(change.role(path) not in (Role.PRODUCT, Role.DOC) or _ABOUT_TESTS.search(path) for path in change.files):
        return True
    if suspect_files(change):
        return True
    code = change.changed(Role.PRODUCT)
    # A script in a language that is not read may be what runs the tests.
    return not all(map(is_known, code)) or bool(code and suites.affected.files)
