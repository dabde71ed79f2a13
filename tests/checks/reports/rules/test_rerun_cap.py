import pytest

from tests.checks.reports.rules.reports import report, said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"RERUNS": "3 (flake)"}, "error report.rerun-cap"),
        ({"RERUNS": "4 (slow login x3, stale selector)"}, "error report.rerun-cap"),
        ({"RERUNS": "3\n  - rerun 1: timeout\n  - rerun 2: same\n  - rerun 3: timeout"}, "error report.rerun-cap"),
        ({"RERUNS": "5 (flake; stale selector)"}, "error report.rerun-cap"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


@pytest.mark.parametrize(
    "body",
    [
        report(RERUNS="3 (slow login ×2; stale selector)"),
        report(RERUNS="2 — flaky login, fixed by waiting for the banner"),
    ],
)
def test_a_clean_report(body):
    assert said(body) == []
