"""The `spec` family: a written case, its spec and its test say the same thing."""

from typing import TYPE_CHECKING

from checks.core.cases import OpenCases
from checks.core.change import Change
from checks.core.roles import Role
from checks.core.rule import Family, Reading
from checks.specs.paths import may_be_spec
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.specs.in_change import Specs

FAMILY = Family("spec", "A written case, its spec and its test agree.", "checks.specs.rules")


def open_specs(change: Change, suites: Suites, cases: OpenCases | None) -> "Specs | None":
    """The change's specs, which other families need too. None if it touches no spec, and no test that may have one."""
    tests = change.changed(Role.TEST, Role.SUPPORT)
    needs_specs = any(map(change.config.is_pipeline, tests))
    if not (needs_specs or any(map(may_be_spec, change.files)) or (tests and any(map(may_be_spec, change.head.paths)))):
        return None
    from checks.specs.in_change import Specs

    return Specs(change, suites, cases)


def read(change: Change, specs: "Specs | None") -> Reading:
    if _has_merged_green(change):
        return Reading(FAMILY, idle="Any change to a spec or a test has already merged through a green pull request.")
    if specs is None:
        idle = "No spec changed, and no test that could implement one. Specs live under test-specs/."
        return Reading(FAMILY, idle=idle)
    from checks.specs.side_by_side import notes

    return Reading(FAMILY, specs, notes(specs))


def _has_merged_green(change: Change) -> bool:
    """Whether every change to a spec, a case or a test came through a green pull request, as in a release."""
    if not change.pull.settled or change.in_progress:
        return False
    tests = set(change.changed(Role.TEST, Role.SUPPORT))
    for commit in (commit for commit in change.commits if commit.sha not in change.pull.settled):
        # A merge answers for the files that it takes from none of its parents.
        diffs = (change.history.files_of(commit, parent) for parent in range(len(commit.parents) or 1))
        own = set.intersection(*({file.path for file in files} for files in diffs))
        if any(path in tests or "test-specs/" in path or may_be_spec(path) for path in own):
            return False
    return True
