"""Run Reports to write into a description, and repositories that ask for them."""

from checks.core.pull import Pull, Venue
from checks.reports.model import ReportField
from tests.repo import found, gate

GREEN = {
    "LOCAL": "GREEN 3/3",
    "GATE": "",
    "DURATION": "12s",
    "STEPS": "open order, refund, see balance",
    "FAILED_STEP": "none",
    "FAILURE_TYPE": "n/a",
    "HANDLE": "n/a",
    "CONSOLE": "none",
    "NETWORK": "none",
    "ARTIFACTS": "`reports/`",
    "RERUNS": "0",
    "BASELINE": "11s",
    "RECOMMENDATION": "merge",
}
RED = {
    "LOCAL": "RED 0/3",
    "FAILED_STEP": "refund, Order.refund(), tests/refund.spec.ts:14",
    "FAILURE_TYPE": "product-isolated",
    "HANDLE": "`getByRole('button')`, timeout 5s",
    "RECOMMENDATION": "file a bug",
}
TEST = {"tests/test_refund.py": "def test_refund():\n    assert refund(5) == 5\n"}
DOCS = {"README.md": "Shop\n"}


def report(tag="@CASE-7", row="- **{}:** {}\n", **values):
    rows = (row.format(ReportField[name], value) for name, value in (GREEN | values).items() if value is not None)
    return f"## Run Report — {tag}\n" + "".join(rows)


def config(text):
    return {".github/truegreen.yml": text}


PIPELINE = config("preset: pipeline\n")
FILLED = config("report:\n  gate: filled\n")


def said(body):
    return found(gate({}, DOCS, body), "report")


def in_app(base, row, given):
    """The findings when the report's own row says one thing, and the App knows of the verdict `given`."""
    return found(gate(base, TEST, pull=Pull(report(GATE=row), venue=Venue.APP, attestation=given)), "report")
