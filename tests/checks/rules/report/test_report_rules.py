import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.documents.report.model import TEMPLATE, Field
from checks.documents.report.parse import gate_row, parse_reports, without_reports
from checks.engine import judge
from checks.pull import Attestation, Pull, Venue
from checks.rules.report import inconsistent, invalid_field, missing_field, not_green, rerun_cap
from checks.verdict import Conclusion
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
    rows = (row.format(Field[name], value) for name, value in (GREEN | values).items() if value is not None)
    return f"## Run Report — {tag}\n" + "".join(rows)


def config(text):
    return {".github/truegreen.yml": text}


PIPELINE = config("preset: pipeline\n")


def said(body):
    return found(gate({}, DOCS, body), "report")


@pytest.mark.parametrize(
    "body",
    [
        report(),
        report(row="* **{}**: {}\r\n").replace("—", "-"),
        report(row="{}: {}\n"),
        report(row="1. __{}__ — {}\n"),
        report(row="| {} | {} |\n").replace("\n", "\n\n| Field | Value |\n|---|---|\n", 1),
        report().replace("Implementer", "Engineer").replace("Handle", "Locator") + "- **Coverage:** full\n",
        report(STEPS="\n  1. open order\n  2. Duration: is shown", CONSOLE="\n  ```\n  {n} is undefined\n  ```"),
        report(LOCAL="✅ `GREEN 5/5` (headless)", DURATION="1m 20s", BASELINE="n/a", FAILED_STEP="None."),
        report(NETWORK="GET /orders/{id} 404", CONSOLE="<div> has no key", ARTIFACTS="reports/{date}/"),
        report(RERUNS="3 (slow login ×2; stale selector)"),
        report(RERUNS="2 — flaky login, fixed by waiting for the banner"),
        report(GATE="GREEN 4/4"),
        *(report(GATE=blank) for blank in ("—", "n/a", "_pending_", "(whoever re-runs it fills this)", "<!-- x -->")),
        "## Run reports are now optional\nText.\n",
    ],
)
def test_a_clean_report(body):
    assert said(body) == []


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"RERUNS": None}, "error report.missing-field"),
        ({"GATE": None}, "error report.missing-field"),
        ({"CONSOLE": ""}, "error report.missing-field"),
        ({"CONSOLE": "<!-- none -->"}, "error report.missing-field"),
        ({"LOCAL": "GREEN N/M"}, "error report.invalid-field"),
        ({"LOCAL": "GREEN 3/3 | RED 0/3 | BLOCKED"}, "error report.invalid-field"),
        ({"LOCAL": "passed"}, "error report.invalid-field"),
        ({"DURATION": "{n}s"}, "error report.invalid-field"),
        ({"DURATION": "quick"}, "error report.invalid-field"),
        ({"STEPS": "(list each step)"}, "error report.invalid-field"),
        ({"FAILURE_TYPE": "infrastructure | product-isolated | product-blocking"}, "error report.invalid-field"),
        ({"RERUNS": "f\u0130ve"}, "error report.invalid-field"),
        ({"RERUNS": "a few"}, "error report.invalid-field"),
        ({"RECOMMENDATION": "whatever"}, "error report.invalid-field"),
        ({"LOCAL": "GREEN 2/3"}, "error report.inconsistent"),
        ({"LOCAL": "GREEN 4/3"}, "error report.inconsistent"),
        ({"LOCAL": "GREEN 0/0"}, "error report.inconsistent"),
        ({"FAILED_STEP": RED["FAILED_STEP"]}, "error report.inconsistent"),
        ({"RERUNS": "2"}, "error report.inconsistent"),
        ({"RERUNS": "0\n- **Reruns:** 1 (flake)"}, "error report.inconsistent"),
        ({"LOCAL": "BLOCKED (no test account)"}, "error report.not-green"),
        (RED, "error report.not-green"),
        (RED | {"RECOMMENDATION": "file a bug for CASE-7"}, "error report.not-green"),
        (RED | {"RECOMMENDATION": "file bug #31", "FAILURE_TYPE": "infrastructure"}, "error report.not-green"),
        (RED | {"LOCAL": "RED 3/3 — sanctioned (#31)"}, "warning report.not-green"),
        ({"RERUNS": "3 (flake)"}, "error report.rerun-cap"),
        ({"RERUNS": "4 (slow login x3, stale selector)"}, "error report.rerun-cap"),
        ({"RERUNS": "3\n  - rerun 1: timeout\n  - rerun 2: same\n  - rerun 3: timeout"}, "error report.rerun-cap"),
        ({"RERUNS": "5 (flake; stale selector)"}, "error report.rerun-cap"),
        ({"GATE": "GREEN 2/2"}, "error report.gate-red"),
        ({"GATE": "GREEN 3/4"}, "error report.gate-red"),
        ({"GATE": "RED 3/3"}, "error report.gate-red"),
        ({"GATE": "RED 1/3 SHOP-9"}, "error report.gate-red"),
        ({"GATE": "RED 3/3 SHOP-9"}, "warning report.gate-red"),
    ],
)
def test_one_fault(values, expected):
    assert said(report(**values)) == [expected]


def test_red_needs_a_failed_step_with_its_place():
    assert "error report.inconsistent" in said(report(**RED | {"FAILED_STEP": "none"}))
    assert "error report.invalid-field" in said(report(**RED | {"FAILED_STEP": "refund"}))


def test_the_template_does_not_pass_unfilled():
    assert said(TEMPLATE) == ["error report.invalid-field"] * 12


def test_each_of_several_reports_is_judged():
    (finding,) = gate({}, DOCS, report("A") + "\n#" + report("B", LOCAL="GREEN 1/3")).findings
    assert (finding.subject, finding.path, finding.line) == ("B", None, None)


@pytest.mark.parametrize(
    ("base", "head", "pull", "missing"),
    [
        (PIPELINE, TEST, Pull(""), True),
        (PIPELINE, TEST, Pull(f"<!--\n{report()}-->"), True),
        (PIPELINE, TEST, Pull(f"```\n{report()}```"), True),
        (PIPELINE, TEST, Pull("", author="coding-agent[bot]"), True),
        (PIPELINE, TEST, Pull("", title='Revert "Drop a test"'), True),
        (PIPELINE, TEST, Pull("- " * 200 + "report"), True),
        (config("report:\n  required: always\n"), DOCS, Pull(""), True),
        (config("overrides:\n  - {paths: [tests/], preset: pipeline}\n"), TEST, Pull(""), True),
        ({}, TEST, Pull(""), False),
        (PIPELINE, DOCS, Pull(""), False),
        (PIPELINE, TEST, Pull("", author="dependabot[bot]"), False),
        (PIPELINE | TEST, dict.fromkeys(TEST), Pull("", title='Revert "Add a test"'), False),
        (config("preset: pipeline\nreport:\n  required: never\n"), TEST, Pull(""), False),
        (config("overrides:\n  - {paths: [e2e/], preset: pipeline}\n"), TEST, Pull(""), False),
    ],
)
def test_when_a_report_is_required(base, head, pull, missing):
    assert ("error report.missing" in found(gate(base, head, pull=pull))) == missing


def test_an_unknown_description_never_blocks_and_is_listed():
    verdict = gate(PIPELINE, TEST, pull=Pull(None, venue=Venue.ACTION))
    assert found(verdict, "report") == []
    assert any("--body" in item.reason for item in verdict.unchecked)


def test_a_real_revert_may_bring_a_test_back(repo):
    repo.commit(PIPELINE | TEST)
    base = repo.commit(dict.fromkeys(TEST))
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base)), "report") == []


def test_commits_that_already_merged_green_need_no_report(repo):
    base = repo.commit(PIPELINE)
    settled = Pull("", venue=Venue.APP, settled=frozenset({repo.commit(TEST)}))
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit(DOCS)
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit({"tests/test_more.py": TEST["tests/test_refund.py"]})
    assert "error report.missing" in found(judge(repo.change(base, pull=settled)))


FILLED = config("report:\n  gate: filled\n")
PENDING, SELF = ["error report.gate-pending"], ["error report.gate-self-filled"]


@pytest.mark.parametrize(
    ("base", "row", "given", "expected"),
    [
        (PIPELINE, "", None, PENDING),
        (PIPELINE, "GREEN 3/3", None, PENDING),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "RED 1/3", Attestation("GREEN 3/3", "lee"), []),
        (PIPELINE, "", Attestation("RED 1/3", "lee"), ["error report.gate-red"]),
        (PIPELINE, "", Attestation("GREEN 3/3 ; RED 1/3", "lee"), ["error report.gate-red"]),
        (PIPELINE, "", Attestation("GREEN 3/3", "lee", stale=True), PENDING),
        (PIPELINE, "", Attestation("GREEN 3/3", ""), PENDING),
        (PIPELINE, "", Attestation("GREEN 3/3", "sam", by_author=True), SELF),
        (FILLED, "", None, PENDING),
        (FILLED, "", Attestation("GREEN 3/3", "sam", by_author=True), []),
        (FILLED, "", Attestation("GREEN 3/3", "sam", by_author=True, at_opening=True), SELF),
        ({}, "", None, []),
        (config("preset: pipeline\nreport:\n  gate: off\n"), "", None, []),
        (config("overrides:\n  - {paths: [tests/], preset: pipeline}\n"), "", None, PENDING),
    ],
)
def test_the_independent_verdict_in_the_app(base, row, given, expected):
    assert (
        found(gate(base, TEST, pull=Pull(report(GATE=row), venue=Venue.APP, attestation=given)), "report") == expected
    )


@pytest.mark.parametrize(
    ("venue", "conclusion"),
    [(Venue.APP, Conclusion.ACTION_REQUIRED), (Venue.ACTION, Conclusion.FAILURE), (Venue.LOCAL, Conclusion.SUCCESS)],
)
def test_a_blank_verdict_in_each_venue(venue, conclusion):
    assert gate(FILLED, TEST, pull=Pull(report(), venue=venue)).conclusion is conclusion


def test_the_authors_own_verdict_shows_as_self_attested():
    pull = Pull(report(), venue=Venue.APP, attestation=Attestation("GREEN 3/3", "sam", by_author=True))
    assert (("GREEN 3/3", "sam", "self-attested"),) in [table.rows for table in gate(FILLED, TEST, pull=pull).tables]


def test_the_gate_row():
    assert gate_row(report(GATE="**GREEN 3/3**")) == "GREEN 3/3"
    assert gate_row(report("A", GATE="GREEN 3/3") + report("B", GATE="RED 1/3")) == "GREEN 3/3 ; RED 1/3"
    blank = ("", report(), report(GATE="<!-- GREEN 3/3 -->"), report("A", GATE="GREEN 3/3") + report("B"))
    assert [gate_row(description) for description in blank] == [None] * 4


def test_a_description_without_its_reports_keeps_what_follows_them():
    assert without_reports(f"Before\n{report()}\nAfter").split() == ["Before", "After"]


PIECES = [
    "\n",
    "\n  - ",
    "GREEN",
    "RED",
    " ",
    "3",
    "/",
    "(",
    ")",
    ";",
    ",",
    "x",
    "²",
    "{n}",
    "none",
    "`",
    "<!--",
    "|",
    "same",
]


@given(st.dictionaries(st.sampled_from(list(GREEN)), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_any_values_give_findings_that_lie_within_the_report(values):
    text = report(**values)
    for read in parse_reports("run.md", text):
        for rule in (inconsistent, invalid_field, missing_field, not_green, rerun_cap):
            assert all(1 <= finding.line <= text.count("\n") for finding in rule.faults(read))
