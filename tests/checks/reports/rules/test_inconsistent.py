import pytest

from tests.checks.reports.rules.reports import DOCS, RED, report, said
from tests.repo import gate


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"LOCAL": "GREEN 2/3"}, "error report.inconsistent"),
        ({"LOCAL": "GREEN 4/3"}, "error report.inconsistent"),
        ({"LOCAL": "GREEN 0/0"}, "error report.inconsistent"),
        ({"FAILED_STEP": RED["FAILED_STEP"]}, "error report.inconsistent"),
        ({"RERUNS": "2"}, "error report.inconsistent"),
        ({"RERUNS": "0\n- **Reruns:** 1 (flake)"}, "error report.inconsistent"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


def test_red_needs_a_failed_step():
    assert "error report.inconsistent" in said(report(**RED | {"FAILED_STEP": "none"}))
    assert "error report.inconsistent" not in said(report(**RED))


def test_each_of_several_reports_is_judged():
    (finding,) = gate({}, DOCS, report("A") + "\n#" + report("B", LOCAL="GREEN 1/3")).findings
    assert (finding.subject, finding.path, finding.line) == ("B", None, None)
