import pytest

from checks.core.pull import Attestation, Pull, Venue
from tests.repo import found, gate

PIPELINE = "preset: pipeline"
TEST = {"tests/test_refund.py": "def test_refund():\n    assert refund(5) == 5\n"}


def in_app(config, row, given):
    """The findings on the independent verdict, when its row says one thing and the App knows of `given`."""
    pull = Pull(f"## Run Report — CASE-7\n- **Independent-gate verdict:** {row}\n", venue=Venue.APP, attestation=given)
    return [line for line in found(gate({".github/truegreen.yml": config}, TEST, pull=pull)) if ".gate-" in line]


@pytest.mark.parametrize(
    ("config", "row", "given", "expected"),
    [
        (PIPELINE, "RED 1/3", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "", Attestation("RED 1/3", "lee"), ["error report.gate-red"]),
        (PIPELINE, "", Attestation("GREEN 3/3 ; RED 1/3", "lee"), ["error report.gate-red"]),
    ],
)
def test_in_the_app(config, row, given, expected):
    assert in_app(config, row, given) == expected


@pytest.mark.parametrize("blank", ["—", "n/a", "_pending_", "(whoever re-runs it fills this)", "<!-- x -->"])
def test_a_blank_verdict_is_neither_red_nor_invalid(blank):
    body = f"## Run Report — CASE-7\n- **Independent-gate verdict:** {blank}\n"
    assert found(gate({}, {"README.md": "Shop\n"}, body)) == ["error report.missing-field"]
