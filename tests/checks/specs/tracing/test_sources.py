import json

import pytest

from bot.cases import open_cases
from checks.core.pull import Pull
from tests.repo import found, gate
from tests.vendors import Rail

SOURCE = "test-specs/cases/CART-7.md"
CONFIG = {".github/truegreen.yml": "rules: {spec.missing-section: off}\n"}
CASE = {**CONFIG, SOURCE: "# CART-7\n\n## Steps\n1. Open the cart\n2. Apply the coupon HALF\n"}
ONE_STEP = """
    **Status**: ready-for-automation
    ## Coverage Map
    | Case element | Expected result | Covered by | Asserted where | Disposition |
    |---|---|---|---|---|
    | Step 1: Open the cart | The total reads 40 | step 1 | total text | asserted |
    """
DROPPED = {"test-specs/cart/l2_coupon_CART-7.md": ONE_STEP}


def test_a_case_with_no_steps_or_no_file_is_unchecked():
    for base, reason in ((CASE | {SOURCE: "# CART-7\n"}, "came back empty"), (CONFIG, "No case file")):
        verdict = gate(base, DROPPED)
        assert found(verdict, "spec") == []
        assert [reason in each.reason for each in verdict.unchecked] == [True]


@pytest.mark.parametrize(
    ("tms", "fault", "reason"),
    [
        ("adapter: homemade", None, "names the adapter homemade"),
        ("adapter: testrail, transport: mcp", None, "mcp transport"),
        ("adapter: testrail, auth_env: TESTRAIL_UNSET", None, "Set TESTRAIL_UNSET"),
        ("adapter: testrail", (302, {"Location": "/login"}, ""), "wants a login"),
        ("adapter: testrail", (503, {}, ""), "HTTP 503"),
        ("adapter: [", None, "not valid YAML"),
    ],
)
def test_a_source_that_fails_is_said_once_and_never_blocks(monkeypatch, tms, fault, reason):
    monkeypatch.setenv("TESTRAIL_CREDS", Rail.credential)
    specs = {f"test-specs/cart/l2_coupon_C{n}.md": ONE_STEP for n in (1, 2)}
    with Rail() as rail:
        rail.fault = fault
        variable = "TESTRAIL_UNSET" if "UNSET" in tms else "TESTRAIL_CREDS"
        grant = {"adapter": "testrail", "url": rail.url, "auth_env": variable, "repositories": ["*/*"]}
        monkeypatch.setenv("TRUEGREEN_CASE_SOURCES", json.dumps([grant]))
        base = CASE | {".agents/test-automation.yaml": f"tms: {{{tms}, base_url: '{rail.url}'}}"}
        verdict = gate(base, specs, cases=open_cases)
    [unchecked] = verdict.unchecked
    assert reason in unchecked.reason
    assert "C1, C2" in unchecked.reason
    assert not verdict.findings
    assert len(rail.requests) <= 1


def test_markdown_cases_are_read_without_the_remote_adapters():
    opened = []
    assert found(gate(CASE, DROPPED, cases=opened.append), "spec") == ["error spec.case-drift"]
    assert opened == []


def test_a_dropped_step_only_warns_where_the_description_is_not_known():
    assert found(gate(CASE, DROPPED, pull=Pull(None)), "spec") == ["warning spec.case-drift"]
