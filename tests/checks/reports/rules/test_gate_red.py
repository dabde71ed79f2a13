import pytest

from checks.core.pull import Attestation
from tests.checks.reports.rules.reports import PIPELINE, in_app, report, said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"GATE": "GREEN 2/2"}, "error report.gate-red"),
        ({"GATE": "GREEN 3/4"}, "error report.gate-red"),
        ({"GATE": "RED 3/3"}, "error report.gate-red"),
        ({"GATE": "RED 1/3 SHOP-9"}, "error report.gate-red"),
        ({"GATE": "RED 3/3 SHOP-9"}, "warning report.gate-red"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


@pytest.mark.parametrize(
    "body",
    [
        report(GATE="GREEN 4/4"),
        *(report(GATE=blank) for blank in ("—", "n/a", "_pending_", "(whoever re-runs it fills this)", "<!-- x -->")),
    ],
)
def test_a_clean_report(body):
    assert said(body) == []


@pytest.mark.parametrize(
    ("base", "row", "given", "expected"),
    [
        (PIPELINE, "RED 1/3", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "", Attestation("RED 1/3", "lee"), ["error report.gate-red"]),
        (PIPELINE, "", Attestation("GREEN 3/3 ; RED 1/3", "lee"), ["error report.gate-red"]),
    ],
)
def test_in_the_app(base, row, given, expected):
    assert in_app(base, row, given) == expected
