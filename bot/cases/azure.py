"""Azure Test Plans, REST API 7.1.

From Microsoft's API description (github.com/MicrosoftDocs/vsts-rest-api-specs, specification/test/7.1): Points -
List, Runs - List, Create and Update, Results - List and Update, with their paging, outcomes and length of comment.
The test API lists cases without their steps. A case is a work item, so it is read through Work Items - Get,
and told from a bug or a task through Work Item Type Categories - Get.
The XML of its steps is not part of that description. It is read as other public clients of the API write it.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from bot.cases.fields import MOST_NESTING, MOST_STEPS, has_link, number_of, plain, required_setting, step, too_deep
from bot.cases.vendor_api import VendorApi, basic, reports_unexpected_json
from checks.core.cases import Case, CaseUnavailable, ExecutionNote, SourceUnavailable, Status, Step
from checks.core.config.source import AUTOMATION_PATH
from checks.core.text import shortened
from checks.specs.cases.automation import Automation

_CLOUD = "https://dev.azure.com"
_VERSION = "api-version=7.1"
_PAGE = 200
_OUTCOMES = {
    Status.PASSED: "Passed",
    Status.FAILED: "Failed",
    Status.BLOCKED: "Blocked",
    Status.NOT_EXECUTED: "NotExecuted",
    Status.SKIPPED: "NotApplicable",
}


def address(settings: Automation) -> str:
    if not (settings.organization and settings.project):
        raise SourceUnavailable(f"Azure Test Plans needs tms.organization and tms.project in {AUTOMATION_PATH}.")
    organization = settings.organization.removeprefix(f"{_CLOUD}/").rstrip("/")
    names = (quote(name, safe="") for name in (organization, settings.project))
    return "/".join((settings.base_url.rstrip("/") or _CLOUD, *names))


class Azure:
    def __init__(self, url: str, credential: str, settings: Automation) -> None:
        self._url = url
        self._api = VendorApi("Azure DevOps", f"{url}/_apis/", basic(f":{credential}"))
        self._settings = settings

    @reports_unexpected_json
    def fetch_case(self, case_id: str) -> Case | None:
        number = number_of(case_id, self._settings.project_key)
        item = self._work_item(number) if number else None
        if item is None:
            return None
        if not self._is_test_case(kind := item["fields"]["System.WorkItemType"]):
            raise CaseUnavailable(f"Work item {number} is of the type {shortened(kind, 40)}, so it is no test case.")
        related = (relation["url"] for relation in item.get("relations") or ())
        return Case(
            id=case_id,
            name=item["fields"]["System.Title"],
            description=plain(item["fields"].get("System.Description")),
            steps=tuple(self._steps(item, (case_id,))),
            links=(f"{self._url}/_workitems/edit/{number}", *related),
        )

    @reports_unexpected_json
    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        """A result belongs to a run, and a run is made from a case's test points in one suite of one plan."""
        plan = required_setting(self._settings.plan_id, "plan_id", r"[0-9]{1,12}")
        suite = required_setting(self._settings.suite_id, "suite_id", r"[0-9]{1,12}")
        number = number_of(case_id, self._settings.project_key)
        if number is None:
            raise CaseUnavailable(f"{case_id} is no work item id, such as 42.")
        name = f"Case {number}: {note.link or 'automated run'}"
        runs = self._pages(f"test/runs?planId={plan}&") if note.link else ()
        run = next((run for run in runs if has_link(run["name"], name)), None)
        if run is not None and run["state"] == "Completed":
            return False
        if run is None:  # else an earlier attempt broke off, and its run is finished here
            points = self._pages(f"test/Plans/{plan}/Suites/{suite}/points?testCaseId={number}&")
            ids = [point["id"] for point in points]
            if not ids:
                raise CaseUnavailable(f"Suite {suite} of plan {plan} does not hold case {number}. Add it there.")
            run = self._api.ask("POST", f"test/runs?{_VERSION}", {"name": name, "plan": {"id": plan}, "pointIds": ids})
        outcome = {"state": "Completed", "outcome": _OUTCOMES[status], "comment": note.text[:1000]}
        results = f"test/Runs/{int(run['id'])}/results?"
        self._api.ask("PATCH", results + _VERSION, [{"id": old["id"], **outcome} for old in self._pages(results)])
        self._api.ask("PATCH", f"test/runs/{int(run['id'])}?{_VERSION}", {"state": "Completed"})
        return True

    def _work_item(self, number: str) -> Any:
        return self._api.ask("GET", f"wit/workitems/{number}?$expand=relations&{_VERSION}", absent=(404,))

    def _is_test_case(self, kind: str) -> bool:
        """A project may rename or translate the type, and then lists it in the category of test cases."""
        if kind == "Test Case":
            return True
        category = self._api.ask("GET", f"wit/workitemtypecategories/Microsoft.TestCaseCategory?{_VERSION}")
        return any(each["name"] == kind for each in category["workItemTypes"])

    def _steps(self, item: Any, callers: tuple[str, ...]) -> list[Step]:
        """The field is XML. A `compref` stands for shared steps, and the steps after it may be nested inside it."""
        text = item["fields"].get("Microsoft.VSTS.TCM.Steps") or "<steps/>"
        try:
            root = ElementTree.fromstring(text)
        except ElementTree.ParseError:
            raise CaseUnavailable(f"The steps of {callers[-1]} are not well-formed XML.") from None
        steps: list[Step] = []
        for element in root.iter():
            if element.tag == "step":
                action, expected, *_ = [*(part.text for part in element.findall("parameterizedString")), "", ""]
                steps += [found] if any(found := step(action, expected)) else []
            elif element.tag == "compref":
                number = str(int(element.attrib["ref"]))
                if number in callers or len(callers) > MOST_NESTING or len(steps) > MOST_STEPS:
                    raise too_deep(callers[0])
                if (shared := self._work_item(number)) is None:
                    raise CaseUnavailable(f"{callers[0]} uses the shared steps {number}, which could not be read.")
                steps += self._steps(shared, (*callers, number))
        return steps

    def _pages(self, path: str) -> Iterator[Any]:
        skip = 0
        while page := self._api.ask("GET", f"{path}$skip={skip}&$top={_PAGE}&{_VERSION}")["value"]:
            yield from page
            skip += len(page)
            if len(page) < _PAGE:
                return
