"""What is recorded after a merge, and one pull request's whole way through the real server."""

import json
import os

import pytest

from bot.cases.merged import record_merge
from checks.core.pull import Attestation, Pull
from tests.repo import changing, content, edited
from tests.standin import App, StandIn, eventually
from tests.standin.shop import run_report
from tests.vendors import Rail

LINK = "https://git.example.invalid/acme/shop/pull/1"
SETTINGS = ".agents/test-automation.yaml"
GREEN = Attestation("GREEN 3/3", "max")
SPEC, TEST = "test-specs/cart/l2_coupon_CART-7.md", "tests/coupon.spec.ts"
LAST_ROW = "| Step 3: Remove the coupon | A notice confirms the removal | step 3 | notice text | asserted |\n"
WHOLE = {
    SPEC: f"""# Redeem a coupon
- **User set**: a signed-in shopper
- **Status**: ready-for-automation
## Test Data
None required.
## Coverage Map
| Case element | Expected result | Covered by | Asserted where | Disposition |
|---|---|---|---|---|
| Step 1: Open the cart | The total reads 40 | step 1 | total text | asserted |
| Step 2: Apply the coupon HALF | The total reads 20 | step 2 | halved total | asserted |
{LAST_ROW}
**Axis 2**: none.
## Concrete Handles
- `cart-total`, `coupon-notice`
## Known Defects
None.
## Cleanup
Empty the cart.
""",
    TEST: """
        test('a coupon halves the total @CART-7', async ({ cart }) => {
          await test.step('Step 1: Open the cart', () => expect(cart.total).toHaveText('40'));
          await test.step('Step 2: Apply the coupon HALF', () => expect(cart.total).toHaveText('20'));
          await test.step('Step 3: Remove the coupon', () => expect(cart.notice).toHaveText('Removed'));
        });
        """,
}
DRIFTED = edited(WHOLE, (SPEC, LAST_ROW, ""))


@pytest.fixture
def rail(monkeypatch):
    with Rail() as vendor:
        steps = [
            {"content": "Open the cart", "expected": "The total reads 40"},
            {"content": "Apply the coupon HALF", "expected": "The total reads 20"},
            {"content": "Remove the coupon", "expected": "A notice confirms the removal"},
        ]
        vendor.cases[7] = {"title": "Redeem a coupon", "custom_steps_separated": steps}
        tms = f"adapter: testrail, base_url: '{vendor.url}', project_key: CART, run_id: 7, record_on_merge: true"
        vendor.base = {SETTINGS: f"tms: {{{tms}}}\n"}
        grant = {"adapter": "testrail", "url": vendor.url, "auth_env": "SHOP_RAIL", "repositories": ["*/*"]}
        monkeypatch.setenv("TRUEGREEN_CASE_SOURCES", json.dumps([grant]))
        monkeypatch.setenv("SHOP_RAIL", vendor.credential)
        yield vendor


def merged(base, head=WHOLE, given=GREEN):
    with changing(base, head, pull=Pull("", attestation=given)) as change:
        return [(outcome.recorded, outcome.retry) for outcome in record_merge(change, "acme/shop", LINK)]


@pytest.mark.parametrize(("verdict", "status"), [("GREEN 3/3", 1), ("RED 3/3 BUG-4", 5), ("GREEN 2/3", 5)])
def test_the_independent_verdict_is_the_result(rail, verdict, status):
    assert merged(rail.base, given=Attestation(verdict, "max")) == [(True, False)]
    comment = f"Independent verdict: {verdict}, by max. {LINK}"
    assert rail.results == [{"case_id": 7, "status_id": status, "comment": comment}]


def test_a_remark_after_the_verdict_is_no_second_verdict(rail):
    assert merged(rail.base, given=Attestation("GREEN 3/3 ; on staging", "max")) == [(True, False)]
    assert [result["status_id"] for result in rail.results] == [1]


@pytest.mark.parametrize("given", [None, GREEN._replace(stale=True), GREEN._replace(by_author=True)])
def test_a_merge_past_the_gate_records_nothing(rail, given):
    assert (merged(rail.base, given=given), rail.requests) == ([(False, False)], [])


def test_only_the_base_can_ask_for_it_and_only_a_test_earns_it(rail):
    silent = edited(rail.base, (SETTINGS, "true", "false"))
    assert merged(silent, WHOLE | rail.base) == []
    assert merged(rail.base, {SPEC: WHOLE[SPEC]}) == []
    assert merged({SETTINGS: "tms: {adapter: markdown, record_on_merge: true}"}) == []
    assert rail.requests == []


def test_an_outage_is_to_be_retried(rail):
    rail.fault = (503, {}, "")
    assert merged(rail.base) == [(False, True)]


def test_from_a_testrail_case_to_its_recorded_execution(rail, tmp_path):
    def as_text(files):
        return {path: content(text).decode() for path, text in files.items()}

    with StandIn(tmp_path) as github, App(github, tmp_path / "data") as app:
        shop = github.repository(rail.base)
        pull = shop.open(as_text(DRIFTED), body=run_report().replace("CART-1", "CART-7"))
        output = pull.verdict("failure")["output"]
        shown = (output["summary"] + (output.get("text") or "")).replace("\\", "")
        assert "spec.case-drift" in shown
        assert "3. Remove the coupon | GAP: no row" in shown

        pull.push(as_text(WHOLE))
        output = pull.verdict("action_required")["output"]
        shown = (output["summary"] + (output.get("text") or "")).replace("\\", "")
        assert "GAP" not in shown
        assert f"{TEST}:4" in shown

        assert pull.command("/gate GREEN 3/3", by="max") == "+1"
        pull.verdict("success")
        assert rail.results == []

        pull.merge()
        [result] = eventually(lambda: rail.results, "the execution")
        assert (result["case_id"], result["status_id"]) == (7, 1)
        assert result["comment"] == f"Independent verdict: GREEN 3/3, by max. {pull.json()['html_url']}"

        pull.emit("closed", "max")
        app.settle()
        assert len(rail.results) == 1
        assert rail.credential not in app.output


@pytest.mark.parametrize("allowed", [False, True])
def test_a_public_repositorys_check_gives_a_cases_steps_by_number(rail, tmp_path, monkeypatch, allowed):
    [grant] = json.loads(os.environ["TRUEGREEN_CASE_SOURCES"])
    monkeypatch.setenv("TRUEGREEN_CASE_SOURCES", json.dumps([{**grant, "quote_in_public": True} if allowed else grant]))
    case = rail.cases[7]
    case |= {"title": "Hush title", "custom_preconds": "The till must never show the hush margin."}
    case["custom_steps_separated"][1]["expected"] = "The hush total reads 99"
    case["custom_steps_separated"][2] = {"content": "Hush the till", "expected": "A hush notice shows"}
    with StandIn(tmp_path) as github, App(github, tmp_path / "data") as app:
        shop = github.repository(rail.base)
        shop.facts["private"] = False
        pull = shop.open(DRIFTED, body=run_report().replace("CART-1", "CART-7"))
        run = pull.verdict("failure")
        app.settle()
        page = app.get(run["details_url"].removeprefix("https://gate.example"))[1]
    assert "Step 3 of" in run["output"]["summary"] and "Step 2 of" in run["output"]["summary"]
    for shown in (json.dumps(run), json.dumps(pull.said()), page):
        assert ("hush" in shown.lower()) == allowed
