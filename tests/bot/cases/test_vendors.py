"""Each adapter against its stand-in: the whole case is read, and a result is written once."""

import pytest

from bot.cases.adapters import connect
from checks.core.cases import CaseUnavailable, ExecutionNote, Status, Step
from checks.specs.cases.automation import Automation
from tests.vendors import Azure, Rail, Xray, Zephyr, environment_for

PULL = ExecutionNote("GREEN 3/3 by lee.", "https://git.example.invalid/acme/shop/pull/1")
OTHER_PULL = ExecutionNote("GREEN 3/3.", PULL.link + "2")


def adapter(name, vendor, path="", **settings):
    settings = Automation(name, base_url=vendor.url + path, **settings)
    return connect(settings, environment_for(name, vendor.url + path, vendor.credential))


@pytest.fixture
def rail():
    with Rail() as vendor:
        yield vendor, adapter("testrail", vendor, run_id="7", project_key="SHOP")


@pytest.fixture
def zephyr():
    with Zephyr() as vendor:
        yield vendor, adapter("zephyr-scale", vendor, "/v2", test_cycle_key="SHOP-R1")


@pytest.fixture
def xray():
    with Xray() as vendor:
        yield vendor, adapter("xray", vendor)


@pytest.fixture
def azure():
    with Azure() as vendor:
        place = {"organization": "acme", "project": "Web Shop", "plan_id": "3", "suite_id": "4"}
        yield vendor, adapter("azure-test-plans", vendor, **place)


@pytest.mark.parametrize("case_id", ["C42", "42", "SHOP-42", "tc-042"])
def test_testrail_reads_separate_and_shared_steps(rail, case_id):
    vendor, cases = rail
    vendor.shared[3] = [{"content": "Sign in", "expected": "The account shows"}]
    steps = [{"shared_step_id": 3}, {"content": "<p>Click <b>Save</b></p>", "expected": "<p>1 &lt; 2</p>"}]
    vendor.cases[42] = {"title": "Save", "custom_preconds": "A guest\r\nA lamp", "custom_steps_separated": steps}
    vendor.cases[42]["refs"] = "RF-1, RF-2"
    case = cases.fetch_case(case_id)
    assert (case.name, case.preconditions, case.links[1:]) == ("Save", ("A guest", "A lamp"), ("RF-1", "RF-2"))
    assert case.steps == (Step("Sign in", "The account shows"), Step("Click Save", "1 < 2"))


@pytest.mark.parametrize("text", ["1. Open\n2. Save", "<ol><li><p>Open</p></li><li>Save</li></ol>", "Open\nSave"])
def test_testrail_reads_the_text_template(rail, text):
    vendor, cases = rail
    vendor.cases[42] = {"title": "Save", "custom_steps": text, "custom_expected": "It is saved"}
    assert cases.fetch_case("C42").steps == (Step("Open"), Step("Save", "It is saved"))


def test_testrail_has_no_such_case(rail):
    vendor, cases = rail
    assert cases.fetch_case("C42") is None
    assert cases.fetch_case("OTHER-42") is None
    assert cases.fetch_case("42/../get_users") is None
    assert len(vendor.requests) == 1


def test_testrail_records_once_for_each_link(rail):
    vendor, cases = rail
    vendor.cases[42] = {"title": "Save"}
    vendor.results += [{"case_id": 42, "status_id": 1, "comment": None}] * 250
    written = [cases.update_execution("C42", Status.PASSED, note) for note in (OTHER_PULL, PULL, PULL)]
    assert written == [True, True, False]
    assert vendor.results[251:] == [{"case_id": 42, "status_id": 1, "comment": PULL.text}]


def test_testrail_takes_every_status(rail):
    vendor, cases = rail
    vendor.cases[42] = {"title": "Save"}
    for status in Status:
        cases.update_execution("C42", status, ExecutionNote())
    assert [result["status_id"] for result in vendor.results] == [1, 5, 2, 4, 4]


def test_a_result_needs_a_run(rail):
    with pytest.raises(CaseUnavailable, match=r"Set tms\.run_id"):
        adapter("testrail", rail[0]).update_execution("C42", Status.PASSED, PULL)


def inline(action):
    return {"inline": {"description": action, "expectedResult": f"{action} works"}, "testCase": None}


def test_zephyr_reads_every_page_and_called_cases(zephyr):
    vendor, cases = zephyr
    vendor.cases["SHOP-T1"] = {"name": "Save", "objective": "Saving<br>works", "precondition": "A guest"}
    call = {"inline": None, "testCase": {"testCaseKey": "SHOP-T2"}}
    vendor.steps = {"SHOP-T1": [inline("a"), inline("b"), call, inline("e"), inline("f")], "SHOP-T2": map(inline, "cd")}
    vendor.steps["SHOP-T2"] = list(vendor.steps["SHOP-T2"])
    case = cases.fetch_case("shop-t1")
    assert case.steps == tuple(Step(letter, f"{letter} works") for letter in "abcdef")
    assert (case.description, case.preconditions) == ("Saving\nworks", ("A guest",))
    assert cases.fetch_case("SHOP-T9") is None


def test_zephyr_never_gives_part_of_a_case(zephyr):
    vendor, cases = zephyr
    vendor.cases["SHOP-T1"] = {"name": "Save"}
    vendor.steps["SHOP-T1"] = [inline("a"), inline("b"), inline("c")]
    vendor.fault = lambda _, path: (404, {}, "{}") if "startAt=2" in path else None
    with pytest.raises(CaseUnavailable, match="HTTP 404"):
        cases.fetch_case("SHOP-T1")
    vendor.steps["SHOP-T1"] = [{"testCase": {"testCaseKey": "SHOP-T1"}}]
    with pytest.raises(CaseUnavailable, match="call each other"):
        cases.fetch_case("SHOP-T1")


def test_zephyr_reads_a_gherkin_script(zephyr):
    vendor, cases = zephyr
    vendor.cases["SHOP-T1"] = {"name": "Save"}
    vendor.scripts["SHOP-T1"] = {"type": "bdd", "text": "Given a guest\nWhen I save\nThen it shows\nAnd it counts"}
    case = cases.fetch_case("SHOP-T1")
    assert (case.preconditions, case.steps) == (("a guest",), (Step("I save", "it shows; it counts"),))


def test_zephyr_records_once(zephyr):
    vendor, cases = zephyr
    assert [cases.update_execution("SHOP-T1", Status.FAILED, PULL) for _ in range(2)] == [True, False]
    place = {"projectKey": "SHOP", "testCaseKey": "SHOP-T1", "testCycleKey": "SHOP-R1"}
    assert vendor.results == [{**place, "statusName": "Fail", "comment": PULL.text}]


def test_xray_reads_steps_and_every_precondition(xray):
    vendor, cases = xray
    description = {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "Why"}]}]}
    steps = [{"action": "Search", "data": "lamp", "result": "One row"}]
    vendor.cases["SHOP-1"] = {"jira": {"summary": "Search", "description": description}, "steps": steps}
    vendor.preconditions["SHOP-1"] = [{"definition": f"Item {n} exists", "jira": {}} for n in range(130)]
    case = cases.fetch_case("SHOP-1")
    assert (case.description, case.steps) == ("Why", (Step("Search (lamp)", "One row"),))
    assert len(set(case.preconditions)) == 130
    assert cases.fetch_case("SHOP-2") is None
    assert cases.fetch_case('SHOP-1" or key != "') is None
    assert vendor.requests.count(("POST", "/api/v2/authenticate")) == 1


def test_xray_steps_that_were_expanded_with_warnings_are_no_whole_case(xray):
    vendor, cases = xray
    steps = [{"action": "Search", "result": "One row"}]
    vendor.cases["SHOP-1"] = {"jira": {"summary": "Search"}, "steps": steps, "warnings": ["A called test is gone"]}
    with pytest.raises(CaseUnavailable, match="could not expand all steps"):
        cases.fetch_case("SHOP-1")


def test_xray_errors_are_no_missing_case(xray):
    vendor, cases = xray
    vendor.fault = lambda _, path: (200, {}, '{"errors": [{}], "data": null}') if "graphql" in path else None
    with pytest.raises(CaseUnavailable, match="could not answer"):
        cases.fetch_case("SHOP-1")


def test_xray_records_once_in_a_new_or_a_named_execution(xray):
    vendor, cases = xray
    assert [cases.update_execution("SHOP-1", Status.PASSED, PULL) for _ in range(2)] == [True, False]
    adapter("xray", vendor, test_execution_key="SHOP-9").update_execution("SHOP-2", Status.BLOCKED, ExecutionNote())
    new, named = vendor.results
    assert (new["info"]["project"], new["tests"][0]["status"], new["tests"][0]["comment"]) == (
        "SHOP",
        "PASSED",
        PULL.text,
    )
    assert named == {
        "testExecutionKey": "SHOP-9",
        "tests": [{"testKey": "SHOP-2", "status": "TODO", "comment": "blocked."}],
    }


def test_azure_reads_shared_steps_in_their_place(azure):
    vendor, cases = azure
    last = Azure.step("<DIV><P>Click <B>Save</B></P></DIV>", "<P>It is saved</P>")
    xml = f'<steps>{Azure.step("Open")}<compref id="3" ref="50">{last}</compref></steps>'
    vendor.cases[42] = {"System.Title": "Save", "Microsoft.VSTS.TCM.Steps": xml}
    with pytest.raises(CaseUnavailable, match="shared steps 50"):
        cases.fetch_case("42")
    vendor.cases[50] = {
        "System.Title": "Sign in",
        "Microsoft.VSTS.TCM.Steps": f"<steps>{Azure.step('Sign in')}</steps>",
    }
    assert cases.fetch_case("42").steps == (Step("Open"), Step("Sign in"), Step("Click Save", "It is saved"))
    assert cases.fetch_case("43") is None


@pytest.mark.parametrize("kind", ["Bug", "User Story", "Shared Steps"])
def test_azure_takes_no_other_work_item_for_a_test_case(azure, kind):
    vendor, cases = azure
    vendor.cases[42] = {"System.Title": "Save fails", "System.WorkItemType": kind}
    vendor.cases[43] = {"System.Title": "Speichern", "System.WorkItemType": "Testfall"}
    with pytest.raises(CaseUnavailable, match=f"42 is of the type {kind}"):
        cases.fetch_case("42")
    assert cases.fetch_case("43").name == "Speichern"


def test_azure_finishes_the_run_of_an_attempt_that_broke_off(azure):
    vendor, cases = azure
    vendor.cases[42] = {"System.Title": "Save"}
    vendor.fault = lambda method, _: (503, {}, "") if method == "PATCH" else None
    with pytest.raises(CaseUnavailable, match="HTTP 503"):
        cases.update_execution("42", Status.PASSED, PULL)
    vendor.fault = None
    assert [cases.update_execution("42", Status.PASSED, PULL) for _ in range(2)] == [True, False]
    [run] = vendor.runs
    assert run["state"] == "Completed"
    assert [(r["point"], r["outcome"], r["comment"]) for r in run["results"]] == [
        (p, "Passed", PULL.text) for p in (31, 32)
    ]
