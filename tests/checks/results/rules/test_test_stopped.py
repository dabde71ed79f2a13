"""Jobs, attempts and runs that are not whole. `test_test_stopped.md` has the cases of one job."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.core.results import JobEnding
from tests.checks.results.shop import BASE, NEW_TEST, TESTS, green, job, verdict_with
from tests.memory import change_of
from tests.repo import found

STOPPED = ["error results.test-stopped"]


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        ([green("linux"), green("windows", child="skipped")], []),
        ([green("linux", child="skipped"), job("windows", adult="passed")], STOPPED),
        ([job("shard 1", child="passed"), job("shard 2", adult="passed")], []),
        ([green(child="flaky")], []),
        ([job(ending=JobEnding.RED, child="skipped", adult="failed")], STOPPED),
    ],
)
def test_a_test_need_run_only_in_some_job(jobs, expected):
    assert found(verdict_with(jobs), "results") == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"head_jobs": [job(ending=JobEnding.RED, adult="failed")]}, "tests failed and may have ended early"),
        ({"head_jobs": [job(ending=JobEnding.UNKNOWN, adult="failed")]}, "may have ended early"),
        ({"head_jobs": [job(adult="passed"), job("shard 2", problem="It was cancelled.")]}, "It was cancelled."),
        ({"head_jobs": [job(adult="passed")], "waiting": True}, "has not ended yet"),
        ({"head_jobs": [job()]}, "CI gave no test results"),
        ({"head_jobs": [job(adult="passed")], "base_jobs": []}, "no test results of the base"),
        ({"head_jobs": [job(adult="passed")], "base_jobs": [job(problem="It has expired.")]}, "It has expired."),
    ],
)
def test_a_run_that_is_not_whole_proves_no_absence_and_says_so(options, words):
    verdict = verdict_with(**options)
    assert found(verdict, "results") == []
    assert any(words in each.reason for each in verdict.unchecked)


def test_a_test_that_the_base_branch_gained_since_is_not_missed():
    verdict = verdict_with([green()], [green(baby="passed")], tip=change_of(BASE, NEW_TEST).head)
    assert found(verdict, "results") == []
    assert "1 test of files that the base branch has since edited" in verdict.unchecked[0].reason


def test_a_base_branch_that_moved_elsewhere_excuses_nothing():
    verdict = verdict_with([job(adult="passed")], tip=change_of(BASE, {"tests/test_other.py": "x = 1\n"}).head)
    assert [(finding.rule, finding.path, finding.line) for finding in verdict.findings] == [
        ("results.test-stopped", TESTS, 4)
    ]


@given(st.lists(st.sampled_from(["passed", "failed", "skipped", "flaky"]), min_size=2, max_size=2))
def test_the_same_results_on_both_sides_are_clean(statuses):
    same = [job(child=statuses[0], adult=statuses[1])]
    assert found(verdict_with(same, same), "results") == []
