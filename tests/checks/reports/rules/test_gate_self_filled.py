import pytest

from checks.core.pull import Attestation, Pull, Venue
from tests.checks.reports.rules.reports import FILLED, PIPELINE, TEST, in_app, report
from tests.repo import gate


@pytest.mark.parametrize(
    ("base", "row", "given", "expected"),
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
def test_in_the_app(base, row, given, expected):
    assert in_app(base, row, given) == expected


def test_the_authors_own_verdict_shows_as_self_attested():
    pull = Pull(report(), venue=Venue.APP, attestation=Attestation("GREEN 3/3", "sam", by_author=True))
    assert (("GREEN 3/3", "sam", "self-attested"),) in [table.rows for table in gate(FILLED, TEST, pull=pull).tables]
