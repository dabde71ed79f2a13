from collections import defaultdict
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.grouping import grouped_by
from checks.core.results import JobEnding, JobResults, TestResult, TestStatus
from checks.core.rule import rule
from checks.core.text import counted, first_of, shortened
from checks.results.family import Runs
from checks.results.head_results import HeadResults, NotGreen, failures_of

_MOST_LISTED = 20
_NEW_JOB = "The base has no job of that name, and a new job may be allowed to fail."


@rule("results.failure-ignored", Severity.ERROR)
def failure_ignored(runs: Runs) -> Iterator[Finding]:
    """A test that passed at the base fails in CI, and its workflow run is green all the same.

    Something between the runner and the workflow drops the failure: `|| true`, `continue-on-error`, a pipe, a wrapper.
    Only the App knows how a workflow run ended, so only it raises this.

    A test that failed in that job at the base too is clean, and so is one that passes when it is tried again. It only
    warns of a job that the change adds.

    Fix the test or the code, and let the job fail when a test does.
    """
    head = runs.head
    names = {job.name for job in head.base_jobs}
    is_like_the_base = any(job.name in names for job in head.jobs)
    failures: dict[bool, list[TestResult]] = defaultdict(list)
    for job in head.jobs:
        if job.ending is JobEnding.GREEN:
            failures[is_like_the_base and job.name not in names] += _new_failures(job, head)
    for in_new_job, results in failures.items():
        by_file = grouped_by(head.located(results), lambda failure: failure.path)
        yield from (_finding(group, in_new_job) for group in by_file.values())


def _new_failures(job: JobResults, head: HeadResults) -> list[TestResult]:
    """What fails in a job and passed in its namesake at the base, or in every job of a base that has no namesake."""
    if not (failures := failures_of(job)):
        return []
    before = [each for each in head.base_jobs if each.name == job.name] or head.base_jobs
    passed = {result.key for each in before for result in each.tests if result.status is TestStatus.PASSED}
    passed -= {result.key for each in before for result in each.tests if result.failed}
    passed -= {result.key for result in job.tests if result.status is TestStatus.PASSED}  # a later step ran it again
    return [result for result in failures if result.key in passed]


def _finding(group: list[NotGreen], in_new_job: bool) -> Finding:
    first, titles = group[0], sorted({each.title for each in group})
    others = f" The same holds for {counted(len(titles) - 1, 'more test')}." if titles[1:] else ""
    return Finding(
        f'"{shortened(first.title, 100)}" passed at the base and fails now, and its workflow run is green.{others}',
        "Fix the test or the code, and make the job fail when a test does.",
        first.path,
        first.line,
        subject=titles[0],
        tokens=tuple(titles),
        evidence=(*[_NEW_JOB] * in_new_job, *first_of([str(each) for each in group], _MOST_LISTED)),
        at_most=Severity.WARNING if in_new_job else Severity.ERROR,
        test=first.title,
    )
