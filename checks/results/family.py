"""The `results` family: what CI really ran."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding, Table, Unchecked
from checks.core.pull import Venue
from checks.core.results import JobResults, TestStatus
from checks.core.rule import Family, Reading
from checks.masking.comparison import Comparison
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.results.head_results import HeadResults

FAMILY = Family("results", "The tests that CI ran at the base still run, and still count.", "checks.results.rules")

_IDLE = "It needs JUnit XML of CI's runs: set `results.workflows`, or pass --results and --base-results."


class Runs(NamedTuple):
    """What the `results` rules take."""

    comparison: Comparison
    head: "HeadResults"
    masking: Reading

    def masking_findings(self) -> list[Finding]:
        """What the masking rules find, whichever of them the configuration switches off."""
        rules = () if self.masking.idle else self.masking.family.rules
        reports = ((rule.id, report) for rule in rules for report in rule.judge(self.masking.value))
        return [report._replace(rule=rule_id) for rule_id, report in reports if isinstance(report, Finding)]


def open_results(change: Change, suites: Suites) -> "HeadResults | None":
    """CI's results, which other families consult too. None where the caller has none and expects none."""
    given = change.pull.results
    if given is None or not any((given.head, given.base, given.waiting, given.missing)):
        return None
    from checks.results.head_results import HeadResults

    return HeadResults(change, suites, given)


def read(comparison: Comparison, head: "HeadResults | None", masking: Reading) -> Reading:
    if head is None:
        return Reading(FAMILY, idle=_IDLE)
    return Reading(FAMILY, Runs(comparison, head, masking), _notes(head))


def _notes(head: "HeadResults") -> Iterator[Unchecked | Table]:
    if head.why_incomplete:
        yield Unchecked(None, f"Whether every test still runs could not be compared. {head.why_incomplete}")
    if not (head.tests or head.base_jobs):
        return
    again = "comment /recheck" if head.change.pull.venue is Venue.APP else "check again"
    fix = f"A test that no longer runs could go unseen. Run the tests on the base branch, then {again}."
    for job in head.base_jobs:
        if job.problem:
            yield Unchecked(None, f"Not all of the base's results could be compared. {job.problem} {fix}")
    if not head.base_jobs:
        yield Unchecked(None, f"There are no test results of the base to compare the head's with. {fix}")
    sides = (("base", head.base_jobs), ("head", head.jobs))
    rows = tuple(_row(side, jobs) for side, jobs in sides if any(job.tests for job in jobs))
    yield Table("Test results", ("Side", "Jobs", *(status.capitalize() for status in TestStatus)), rows)


def _row(side: str, jobs: list[JobResults]) -> tuple[str, ...]:
    counts = (sum(result.status is status for job in jobs for result in job.tests) for status in TestStatus)
    return side, str(len(jobs)), *(f"{count:,}" for count in counts)
