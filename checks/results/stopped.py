"""The tests that passed in CI at the base and run in no job now, less those that the change's text accounts for."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from checks.core.finding import Finding, Unchecked
from checks.core.results import TestResult, TestStatus
from checks.core.roles import Role, role_of
from checks.core.text import counted
from checks.masking.comparison import Comparison
from checks.results.head_results import HeadResults
from checks.results.locate import LocatedTest, Locator, files_quoting, table_of, without_parents, without_row
from checks.results.successors import SuccessorIndex, id_of
from checks.suite.project import Project

_STOPPING_RULES = ("masking.skip-added", "masking.expected-failure", "masking.test-removed", "masking.unaccounted")
_QUOTED_WORDS = 4  # the end of a long name is the test's own title, and the start its groups'
_STAND_IN = (
    "The base's results are of another commit than this change was tested on, and may have had another set-up. "
    "Update the branch to have them compared in full."
)


class Stopped(NamedTuple):
    result: TestResult  # at the base
    test: LocatedTest | None
    path: str | None
    skipped: TestResult | None  # its result now; None where it has none
    doubt: str = ""  # why it may be no loss


class StoppedTests:
    def __init__(self, comparison: Comparison, head: HeadResults, masked: Callable[[], Sequence[Finding]]) -> None:
        """`masked` gives the findings of the masking rules."""
        self._change, self._suites = comparison.change, comparison.suites
        self._comparison = comparison
        self._head = head
        self._masked = masked

    def find(self) -> Iterator[Stopped | Unchecked]:
        base = self._head.base_tests
        ran = {result.key for result in self._head.tests if result.ran}
        passed = (result for result in base if result.status in (TestStatus.PASSED, TestStatus.FLAKY))
        lost = without_parents({result.key: result for result in passed if result.key not in ran}.values())
        lost, moved_on = self._without_edited_on_base_branch(lost)
        if moved_on:
            tests = counted(moved_on, "test")
            yield Unchecked(None, f"{tests} of files that the base branch has since edited could not be compared.")
        stopped = list(self._unaccounted(lost)) if lost else []
        absent = sum(each.skipped is None for each in stopped)
        if absent and (job := self._head.red_job):
            stopped = [each for each in stopped if each.skipped]
            tests = f"{counted(absent, 'test')} with no result could not be compared"
            yield Unchecked(None, f"{job.name} failed and may have ended early, so {tests}.")
        yield from stopped

    @cached_property
    def _edited_on_base_branch(self) -> set[str]:
        base, tip = self._change.base, self._change.tip
        paths = () if tip.tree == base.tree else {*base.paths, *tip.paths}
        return {path for path in paths if base.entries.get(path) != tip.entries.get(path)}

    def _without_edited_on_base_branch(self, lost: list[TestResult]) -> tuple[list[TestResult], int]:
        """Either run may have held commits of the base branch that the other lacked."""
        tip, edited = self._change.tip, self._edited_on_base_branch if lost else set()
        if not edited:
            return lost, 0
        tests = [path for path in edited if self._change.role(path).is_test_code]
        theirs = set()
        for project in (self._suites.base, Project(tip, self._change.role)):
            for results in Locator(project, tests).by_file(lost, edited).values():
                theirs.update(results)
        return [result for result in lost if result not in theirs], len(theirs)

    def _unaccounted(self, lost: list[TestResult]) -> Iterator[Stopped]:
        changed = self._suites.affected.files
        locator = Locator(self._suites.base, [*changed, *files_quoting(lost, self._change.base, self._suites.base)])
        skipped = {result.key: result for result in self._head.tests if not result.ran}
        successors = SuccessorIndex(self._comparison)
        paths = {test.path for test in self._suites.affected.after}
        after = Locator(self._suites.head, paths).by_test(self._head.tests, paths)
        rows_before, rows_now = _rows_run(self._head.base_tests), _rows_run(self._head.tests)
        for result in lost:
            test = locator.test_of(result)
            each = Stopped(result, test, locator.file_of(result), skipped.get(result.key))
            if test and successors.is_edited(test.id):
                became = successors.of(test.id)
                lives_on = any(now.ran for successor in became for now in after.get(id_of(successor), ()))
                if not became or (lives_on and not each.skipped):
                    continue
            elif not each.skipped:
                rows = rows_now[table_of(result)]
                if rows >= rows_before[table_of(result)] or self._is_renamed(each):
                    continue
                each = each._replace(doubt=self._doubt(each, rows))
            if not any(_accounts_for(finding, each) for finding in self._findings):
                yield each._replace(doubt=each.doubt or self._ci_doubt)

    def _is_renamed(self, each: Stopped) -> bool:
        """Whether a result's name went out of the test code, or came back in another group.

        This serves where the suite model lacks the test, and where a runner's setting changed every group's name.
        """
        if each.result.name in self._new_names:
            return True
        name = " ".join(without_row(each.result.name).split()[-_QUOTED_WORDS:])
        before, after = self._changed_texts
        is_deleted = each.path is not None and each.path not in self._change.head
        return each.test is None and (is_deleted or (name in before and name not in after))

    def _doubt(self, each: Stopped, rows_now: int) -> str:
        if rows_now:
            return "Other rows of its table still run, and the rows may come from the product."
        may_be_edited = each.path in self._change.files if each.path else any(self._changed_texts)
        return "It may have been renamed, in code that is not understood." if may_be_edited and not each.test else ""

    @cached_property
    def _new_names(self) -> set[str]:
        old = {result.key for result in self._head.base_tests}
        edited = {test.name for test in self._suites.affected.after}
        return {result.name for result in self._head.tests if result.ran and result.key not in old} - edited

    @cached_property
    def _changed_texts(self) -> tuple[str, ...]:
        """All the changed test code, before and after."""
        paths = self._change.changed(Role.TEST, Role.SUPPORT)
        return tuple("".join(map(project.text, paths)) for project in self._suites.both)

    @cached_property
    def _findings(self) -> Sequence[Finding]:
        return self._masked()

    @cached_property
    def _ci_doubt(self) -> str:
        roles = map(self._change.role, self._edited_on_base_branch if self._head.has_stand_in_base else ())
        if any(role in (Role.BUILD, Role.SUPPORT, Role.TEST_DATA) for role in roles):
            return _STAND_IN
        weakened = any(finding.rule == "masking.ci-weakened" for finding in self._findings)
        return "The finding of masking.ci-weakened may account for it." if weakened else ""


def _rows_run(results: Sequence[TestResult]) -> Counter[tuple[str, ...]]:
    """How many rows of each test ran. A row's name may hold a time or an address, and so differ in each run."""
    return Counter(map(table_of, {result.key: result for result in results if result.ran}.values()))


def _accounts_for(finding: Finding, each: Stopped) -> bool:
    """Whether a masking finding already reports that this test stopped."""
    title = each.test.id.title if each.test else without_row(each.result.name)
    if finding.rule == "masking.focus-added":
        return True
    if finding.rule == "masking.ci-weakened":
        said = " ".join((finding.message, *finding.evidence))
        return title in said or (each.path is not None and each.path in said)
    if finding.rule not in _STOPPING_RULES:
        return False
    if title in finding.evidence or (each.test is None and finding.path == each.path):
        return True
    covers = not finding.subject or f"{title} > ".startswith(f"{finding.subject} > ")  # a test, a group or a file
    return covers and (finding.path == each.path or (not finding.subject and _governs(finding.path, each.path)))


def _governs(path: str | None, test_path: str | None) -> bool:
    """Whether a file may be set-up code for a test file, as a `conftest.py` above it is."""
    if path is None or test_path is None or role_of(path) is Role.TEST:
        return False
    return test_path.startswith(path.removesuffix(posixpath.basename(path)))
