"""Results of several jobs, and of jobs that end badly. The other cases are in `test_contradicted.md`."""

import pytest

from checks.core import results
from checks.core.pull import Pull, Venue
from checks.core.results import CiResults, JobEnding, JobResults
from tests.repo import gate

PATH = "tests/test_fares.py"
OLD = "def test_child():\n    assert fare(5) == 0\n"
NEW = OLD + "\n\ndef test_baby():\n    assert fare(0) == 0\n"
REPORT = "## Run Report — CART-7\n- **Implementer-local verdict:** GREEN 3/3\n"


def job(name, ending=JobEnding.GREEN, problem="", **statuses):
    tests = (
        results.TestResult("tests.test_fares", f"test_{test}", results.TestStatus(status))
        for test, status in statuses.items()
    )
    return JobResults(name, tuple(tests), ending, problem=problem)


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        ([job("linux", JobEnding.RED, child="passed", baby="failed")], ["error"]),
        ([job("linux", JobEnding.RED, child="failed")], ["warning"]),
        ([job("linux", JobEnding.RED, child="failed", baby="passed")], []),
        ([job("linux", child="passed", baby="skipped"), job("windows", child="passed", baby="passed")], []),
        ([job("linux", child="passed"), job("shard 2", problem="It was cancelled.")], []),
    ],
    ids=["it failed", "the job ended before it", "another failed", "it ran elsewhere", "a shard is missing"],
)
def test_a_green_report_is_held_against_the_new_test(jobs, expected):
    pull = Pull(REPORT, venue=Venue.APP, results=CiResults(tuple(jobs), (job("linux", child="passed"),)))
    findings = gate({PATH: OLD}, {PATH: NEW}, pull=pull).findings
    assert [finding.severity.label for finding in findings if finding.rule == "report.contradicted"] == expected
