import pytest

from checks.core.pull import Attestation, Pull, Venue
from checks.core.verdict import Conclusion
from tests.repo import found, gate

PIPELINE, FILLED = "preset: pipeline", "report: {gate: filled}"
TEST = {"tests/test_refund.py": "def test_refund():\n    assert refund(5) == 5\n"}


def in_app(config, row, given):
    """The findings on the independent verdict, when its row says one thing and the App knows of `given`."""
    pull = Pull(f"## Run Report — CASE-7\n- **Independent-gate verdict:** {row}\n", venue=Venue.APP, attestation=given)
    return [line for line in found(gate({".github/truegreen.yml": config}, TEST, pull=pull)) if ".gate-" in line]


@pytest.mark.parametrize(
    ("config", "row", "given", "expected"),
    [
        (PIPELINE, "", None, ["error report.gate-pending"]),
        (PIPELINE, "GREEN 3/3", None, ["error report.gate-pending"]),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee", stale=True), ["error report.gate-pending"]),
        (PIPELINE, "", Attestation("GREEN 3/3", ""), ["error report.gate-pending"]),
        (FILLED, "", None, ["error report.gate-pending"]),
        ("", "", None, []),
        ("preset: pipeline\nreport:\n  gate: off\n", "", None, []),
        ("overrides:\n  - {paths: [tests/], preset: pipeline}\n", "", None, ["error report.gate-pending"]),
    ],
)
def test_in_the_app(config, row, given, expected):
    assert in_app(config, row, given) == expected


@pytest.mark.parametrize(
    ("venue", "conclusion"),
    [(Venue.APP, Conclusion.ACTION_REQUIRED), (Venue.ACTION, Conclusion.FAILURE), (Venue.LOCAL, Conclusion.SUCCESS)],
)
def test_a_blank_verdict_in_each_venue(venue, conclusion):
    assert gate({".github/truegreen.yml": FILLED}, TEST, pull=Pull("", venue=venue)).conclusion is conclusion
