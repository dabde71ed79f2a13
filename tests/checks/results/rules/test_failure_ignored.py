import pytest

from checks.core.results import JobEnding
from tests.checks.results.shop import TESTS, green, verdict_with
from tests.repo import found

FAILS = {"child": "failed"}


def test_a_failure_in_a_green_run_blocks_at_its_test():
    (finding,) = verdict_with([green(**FAILS)]).findings
    assert (finding.rule, finding.path, finding.line, finding.blocks) == ("results.failure-ignored", TESTS, 4, True)


@pytest.mark.parametrize(
    ("head", "base", "expected"),
    [
        ([green(ending=JobEnding.RED, **FAILS)], [green()], None),
        ([green(ending=JobEnding.UNKNOWN, **FAILS)], [green()], None),
        ([green(child="flaky")], [green()], None),
        ([green(baby="failed")], [green()], None),
        ([green(), green("nightly", **FAILS)], [green(), green("nightly", **FAILS)], None),
        ([green(**FAILS), green("nightly", **FAILS)], [green(), green("nightly", **FAILS)], "error"),
        ([green("renamed", **FAILS)], [green()], "error"),
        ([green(), green("nightly", **FAILS)], [green()], "warning"),
    ],
)
def test_it_takes_a_green_run_and_a_pass_in_that_job_at_the_base(head, base, expected):
    assert found(verdict_with(head, base), "results") == [f"{expected} results.failure-ignored"] * bool(expected)
