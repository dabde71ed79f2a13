import pytest

from checks.core.results import JobEnding
from tests.checks.results.shop import NEW_TEST, TESTS, green, job, verdict_with

REPORT = "## Run Report — CART-7\n- **Implementer-local verdict:** GREEN 3/3\n"
RED = {"ending": JobEnding.RED}


def severities(jobs, body, head=NEW_TEST, **options):
    findings = verdict_with(jobs, head=head, body=body, **options).findings
    return [finding.severity.label for finding in findings if finding.rule == "report.contradicted"]


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        ([green(baby="passed")], []),
        ([green(baby="failed", **RED)], ["error"]),
        ([green(baby="skipped")], ["error"]),
        ([green()], ["error"]),
        ([green(baby="flaky")], ["warning"]),
        ([green(child="failed", **RED)], ["warning"]),
        ([green(child="failed", baby="passed", **RED)], []),
        ([green(baby="skipped"), green("windows", baby="passed")], []),
        ([green(), job("shard 2", problem="It was cancelled.")], []),
    ],
)
def test_a_green_report_is_held_against_the_tests_that_the_change_adds(jobs, expected):
    assert severities(jobs, REPORT) == expected


def test_a_red_report_is_not_contradicted():
    assert severities([green(baby="failed", **RED)], REPORT.replace("GREEN 3", "RED 0")) == []


@pytest.mark.parametrize(("folder", "expected"), [("tests", "error"), ("e2e", "warning")])
def test_a_file_with_no_results_only_warns_where_they_may_be_another_suite_s(folder, expected):
    assert severities([green()], REPORT, {f"{folder}/test_baby.py": "def test_a():\n    assert a()\n"}) == [expected]


@pytest.mark.parametrize(
    ("name", "expected"),
    [(TESTS, ["error"]), ("test_fares.py", ["error"]), ("tests/", ["error"]), ("Full suite", ["error"]), ("e2e/", [])],
)
def test_a_green_rerun_is_held_against_what_it_names(name, expected):
    assert severities([green(child="failed", baby="passed", **RED)], f"- {name}: GREEN 3/3\n") == expected
    assert severities([green(baby="passed")], f"- {name}: GREEN 3/3\n") == []


def test_a_green_rerun_of_a_file_that_ci_skips_is_contradicted():
    assert severities([job(child="skipped", adult="skipped")], f"- {TESTS}: GREEN\n") == ["error"]
