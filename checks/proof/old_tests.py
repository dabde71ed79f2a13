"""The base's tests that fail on the change's code, and how they and their successors fare in the other runs."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.core.grouping import grouped_by
from checks.core.results import TestResult, TestStatus
from checks.proof.runs import TestRun
from checks.results.locate import Locator, TestId, table_of, without_parents, without_row
from checks.results.successors import SuccessorIndex, id_of
from checks.suite.model import Place


class OldTest(NamedTuple):
    """A test of the base that fails on the change's code. A file that does not load there may stand for its tests."""

    title: str
    path: str | None
    place: Place | None  # None where the suite model lacks the test
    failures: tuple[TestResult, ...]  # one for each row that fails
    is_edited: bool = False
    successors: tuple[TestId, ...] = ()  # only an edited test has any
    is_unloaded: bool = False

    @property
    def id(self) -> TestId:
        return TestId(self.path or "", self.title)

    @property
    def message(self) -> str:
        return self.failures[0].message

    def own_results(self, run: TestRun) -> list[TestResult]:
        """Its results in a run of the base's tests."""
        if self.id.path in run.unloaded:
            return [_load_failure(self.id.path, run)]
        if not self.is_unloaded:
            return run.namesakes(self.failures)
        return run.of_test(self.id) if self.place else run.of_file(self.id.path)

    def successors_results(self, run: TestRun) -> list[TestResult]:
        """Its successors' results in a run of the change's tests."""
        if not self.is_edited:
            return self.own_results(run)
        found = [_load_failure(successor.path, run) for successor in self.successors if successor.path in run.unloaded]
        found = found or [result for successor in self.successors for result in run.of_test(successor)]
        return found or (run.namesakes(self.failures) if self.successors else [])


def is_red(result: TestResult) -> bool:
    """A pass on a retry counts as a failure, since a retry is one way to hide it."""
    return result.status in (TestStatus.FAILED, TestStatus.FLAKY)


def failing_tests(run: TestRun, tests: Locator, successors: SuccessorIndex) -> Iterator[OldTest]:
    red = without_parents(list(filter(is_red, run.results)))
    for failures in grouped_by(red, lambda result: tests.test_of(result) or table_of(result)).values():
        first = failures[0]
        if (test := tests.test_of(first)) is None:
            title = first._replace(name=without_row(first.name) or first.name).title
            yield OldTest(title, tests.file_of(first), None, tuple(failures))
        else:
            old = OldTest(test.id.title, test.path, test.place, tuple(failures))
            yield _with_successors(old, successors) if successors.is_edited(test.id) else old
    for path in run.unloaded:
        failure = (_load_failure(path, run),)
        edited = [OldTest(test.title, path, test.place, failure) for test in successors.edited_in(path)]
        for old in [_with_successors(old, successors) for old in edited] or [OldTest(path, path, None, failure)]:
            yield old._replace(is_unloaded=True)


def _with_successors(old: OldTest, successors: SuccessorIndex) -> OldTest:
    return old._replace(is_edited=True, successors=tuple(map(id_of, successors.of(old.id))))


def _load_failure(path: str, run: TestRun) -> TestResult:
    return TestResult("", path, TestStatus.FAILED, message=run.unloaded[path] or "It does not load.")
