import pytest

from tests.checks.reports.rules.reports import RED, report, said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"LOCAL": "BLOCKED (no test account)"}, "error report.not-green"),
        (RED, "error report.not-green"),
        (RED | {"RECOMMENDATION": "file a bug for CASE-7"}, "error report.not-green"),
        (RED | {"RECOMMENDATION": "file bug #31", "FAILURE_TYPE": "infrastructure"}, "error report.not-green"),
        (RED | {"LOCAL": "RED 3/3 — sanctioned (#31)"}, "warning report.not-green"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


def test_green_is_clean_whatever_its_remark():
    assert said(report(LOCAL="GREEN 3/3 (was RED before the fix)")) == []
