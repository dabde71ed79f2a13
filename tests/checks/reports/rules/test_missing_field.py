import pytest

from tests.checks.reports.rules.reports import report, said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"RERUNS": None}, "error report.missing-field"),
        ({"GATE": None}, "error report.missing-field"),
        ({"CONSOLE": ""}, "error report.missing-field"),
        ({"CONSOLE": "<!-- none -->"}, "error report.missing-field"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


@pytest.mark.parametrize(
    "body",
    [
        report(),
        report(row="* **{}**: {}\r\n").replace("—", "-"),
        report(row="{}: {}\n"),
        report(row="1. __{}__ — {}\n"),
        report(row="| {} | {} |\n").replace("\n", "\n\n| Field | Value |\n|---|---|\n", 1),
        report().replace("Implementer", "Engineer").replace("Handle", "Locator") + "- **Coverage:** full\n",
    ],
)
def test_a_clean_report(body):
    assert said(body) == []
