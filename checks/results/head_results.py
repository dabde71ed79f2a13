"""What CI's results say of the head, for the rules that hold a description against them."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from checks.core.change import Change
from checks.core.results import CiResults, JobEnding, JobResults, TestResult, TestStatus
from checks.core.roles import Role
from checks.core.text import shortened
from checks.results.locate import Locator, TestId, files_quoting, without_parents
from checks.suite.model import Test
from checks.suite.suites import Suites


class NotGreen(NamedTuple):
    """A test or a file of which CI's results do not bear out "GREEN"."""

    title: str
    what: str  # "failed in CI: assert 1 == 2"
    path: str | None = None
    line: int | None = None
    certain: bool = True

    def __str__(self) -> str:
        return f'"{shortened(self.title, 100)}" {self.what}'


def changed_blobs(change: Change) -> tuple[str, ...]:
    """The change's paths and blobs. As a finding's tokens, they make its waiver lapse when any file is edited."""
    return tuple(f"{path} {file.head.blob if file.head else ''}" for path, file in change.files.items())


def failures_of(job: JobResults) -> list[TestResult]:
    return without_parents([result for result in job.tests if result.failed])


def failure_text(result: TestResult) -> str:
    return f"failed in CI: {result.message}" if result.message else "failed in CI"


class HeadResults:
    """The jobs of the head, beside those of the base."""

    def __init__(self, change: Change, suites: Suites, given: CiResults) -> None:
        self.change = change
        self._suites = suites
        self.waiting = given.waiting
        self.missing = given.missing
        self.has_stand_in_base = given.has_stand_in_base
        self.jobs = list(given.head)
        self.tests = [result for job in self.jobs for result in job.tests]
        self.base_jobs = list(given.base)
        self.base_tests = [result for job in self.base_jobs for result in job.tests]
        self.failures = [result for job in self.jobs for result in failures_of(job)]

    @property
    def why_incomplete(self) -> str:
        """A sentence on why some results may be missing, or nothing if every job's are here."""
        if self.waiting:
            return "CI has not ended yet."
        problems = (job.problem for job in self.jobs if job.problem)
        return next(problems, "" if self.tests else "CI gave no test results.")

    @property
    def red_job(self) -> JobResults | None:
        """A job that failed, and so may have stopped before it reached every test."""
        unknown = (job for job in self.jobs if job.ending is JobEnding.UNKNOWN and failures_of(job))
        return next((job for job in self.jobs if job.ending is JobEnding.RED), next(unknown, None))

    def file_verdicts(self, paths: Collection[str]) -> dict[str, bool]:
        """Whether each file is green. A file that ran no test, or whose results may not all be here, is left out."""
        verdicts = {}
        for path, results in Locator(self._suites.head, paths).by_file(self.tests, set(paths)).items():
            statuses = {result.status for result in results} - {TestStatus.SKIPPED}
            if TestStatus.FAILED in statuses or (statuses == {TestStatus.PASSED} and not self.why_incomplete):
                verdicts[path] = TestStatus.FAILED not in statuses
        return verdicts

    def changed_tests_not_green(self) -> Iterator[NotGreen]:
        """Of the tests that the change adds or edits, those that failed or did not run."""
        tests = {TestId(test.path, test.title): test for test in self._suites.affected.after}
        paths = {test.path for test in tests.values()}
        locator = Locator(self._suites.head, paths)
        by_test = locator.by_test(self.tests, paths)
        tied = {result for results in by_test.values() for result in results}
        by_file = locator.by_file(self.tests, paths)
        with_strays = {path for path, results in by_file.items() if not tied.issuperset(results)}
        for key, test in tests.items():
            results = by_test.get(key, [])
            if failed := next((result for result in results if result.failed), None):
                yield NotGreen(test.title, failure_text(failed), test.path, test.place.line)
            elif any(result.status is TestStatus.FLAKY for result in results):
                yield NotGreen(test.title, "passed in CI only when it was tried again", test.path, None, False)
            elif not (self.why_incomplete or any(result.ran for result in results)):
                if results:
                    yield NotGreen(test.title, "was skipped in CI", test.path, test.place.line)
                elif test.path not in with_strays:  # else it may have run under a name that is not understood
                    certain = not self.red_job and (test.path in by_file or self._runs_beside(test))
                    yield NotGreen(test.title, "did not run in CI", test.path, test.place.line, certain)

    def files_not_green(self, paths: Collection[str]) -> Iterator[NotGreen]:
        """Of some files, those whose tests were all skipped, or that ran at the base and now do not."""
        if self.why_incomplete:
            return
        now = Locator(self._suites.head, paths).by_file(self.tests, set(paths))
        before = Locator(self._suites.base, paths).by_file(self.base_tests, set(paths))
        for path in paths:
            is_lost = path in now or (path in before and not self.red_job)
            if is_lost and not any(result.ran for result in now.get(path, ())):
                yield NotGreen(path, "ran no test in CI", path)

    def located(self, failures: Collection[TestResult]) -> list[NotGreen]:
        """Each failure once, at its test where that can be found."""
        head = self._suites.head
        locator = Locator(head, files_quoting(failures, self.change.head, head))
        located = {}
        for result in failures:
            test = locator.test_of(result)
            title, line = (
                (test.id.title, test.place.line if test.place.path == test.path else None)
                if test
                else (result.title, None)
            )
            located[result.key] = NotGreen(title, failure_text(result), locator.file_of(result), line)
        return list(located.values())

    def new_failures(self) -> list[TestResult]:
        """The failures that the base did not have."""
        old = {result.key for result in self.base_tests if result.failed}
        return [result for result in self.failures if result.key not in old]

    def _runs_beside(self, test: Test) -> bool:
        """Whether these results are of the test's own suite, and not only of another, such as the unit tests."""
        return posixpath.dirname(test.path) in self._folders_run

    @cached_property
    def _folders_run(self) -> set[str]:
        head = self._suites.head
        folders = {posixpath.dirname(test.path) for test in self._suites.affected.after}
        beside = {p for p in head.test_code if posixpath.dirname(p) in folders and self.change.role(p) is Role.TEST}
        return set(map(posixpath.dirname, Locator(head, beside).by_file(self.tests, beside)))
