import pytest

from checks.core.pull import Attestation, Pull, Venue
from checks.core.verdict import Conclusion
from tests.checks.reports.rules.reports import FILLED, PIPELINE, TEST, config, in_app, report
from tests.repo import gate


@pytest.mark.parametrize(
    ("base", "row", "given", "expected"),
    [
        (PIPELINE, "", None, ["error report.gate-pending"]),
        (PIPELINE, "GREEN 3/3", None, ["error report.gate-pending"]),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee", stale=True), ["error report.gate-pending"]),
        (PIPELINE, "", Attestation("GREEN 3/3", ""), ["error report.gate-pending"]),
        (FILLED, "", None, ["error report.gate-pending"]),
        ({}, "", None, []),
        (config("preset: pipeline\nreport:\n  gate: off\n"), "", None, []),
        (config("overrides:\n  - {paths: [tests/], preset: pipeline}\n"), "", None, ["error report.gate-pending"]),
    ],
)
def test_in_the_app(base, row, given, expected):
    assert in_app(base, row, given) == expected


@pytest.mark.parametrize(
    ("venue", "conclusion"),
    [(Venue.APP, Conclusion.ACTION_REQUIRED), (Venue.ACTION, Conclusion.FAILURE), (Venue.LOCAL, Conclusion.SUCCESS)],
)
def test_a_blank_verdict_in_each_venue(venue, conclusion):
    assert gate(FILLED, TEST, pull=Pull(report(), venue=venue)).conclusion is conclusion
