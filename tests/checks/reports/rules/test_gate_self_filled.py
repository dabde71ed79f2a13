import pytest

from checks.core.pull import Attestation, Pull, Venue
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
        (PIPELINE, "", Attestation("GREEN 3/3", "sam", by_author=True), ["error report.gate-self-filled"]),
        (FILLED, "", Attestation("GREEN 3/3", "sam", by_author=True), []),
        (
            FILLED,
            "",
            Attestation("GREEN 3/3", "sam", by_author=True, at_opening=True),
            ["error report.gate-self-filled"],
        ),
    ],
)
def test_in_the_app(config, row, given, expected):
    assert in_app(config, row, given) == expected


def test_the_authors_own_verdict_shows_as_self_attested():
    pull = Pull("", venue=Venue.APP, attestation=Attestation("GREEN 3/3", "sam", by_author=True))
    tables = gate({".github/truegreen.yml": FILLED}, TEST, pull=pull).tables
    assert (("GREEN 3/3", "sam", "self-attested"),) in [table.rows for table in tables]
