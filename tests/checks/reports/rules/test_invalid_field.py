import pytest

from checks.reports.model import TEMPLATE
from tests.checks.reports.rules.reports import RED, report, said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"LOCAL": "GREEN N/M"}, "error report.invalid-field"),
        ({"LOCAL": "GREEN 3/3 | RED 0/3 | BLOCKED"}, "error report.invalid-field"),
        ({"LOCAL": "passed"}, "error report.invalid-field"),
        ({"DURATION": "{n}s"}, "error report.invalid-field"),
        ({"DURATION": "quick"}, "error report.invalid-field"),
        ({"STEPS": "(list each step)"}, "error report.invalid-field"),
        ({"FAILURE_TYPE": "infrastructure | product-isolated | product-blocking"}, "error report.invalid-field"),
        ({"RERUNS": "f\u0130ve"}, "error report.invalid-field"),
        ({"RERUNS": "a few"}, "error report.invalid-field"),
        ({"RECOMMENDATION": "whatever"}, "error report.invalid-field"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


@pytest.mark.parametrize(
    "body",
    [
        report(STEPS="\n  1. open order\n  2. Duration: is shown", CONSOLE="\n  ```\n  {n} is undefined\n  ```"),
        report(LOCAL="✅ `GREEN 5/5` (headless)", DURATION="1m 20s", BASELINE="n/a", FAILED_STEP="None."),
        report(NETWORK="GET /orders/{id} 404", CONSOLE="<div> has no key", ARTIFACTS="reports/{date}/"),
    ],
)
def test_a_clean_report(body):
    assert said(body) == []


def test_the_template_does_not_pass_unfilled():
    assert said(TEMPLATE) == ["error report.invalid-field"] * 12


def test_a_red_step_needs_its_place():
    assert "error report.invalid-field" in said(report(**RED | {"FAILED_STEP": "refund"}))
