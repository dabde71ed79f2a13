"""Xray Cloud, API v2.

From Xray's manual (docs.getxray.app, space XRAYCLOUD): "GraphQL API" for authentication and the limit of 100 items
a connection, and "Import Execution Results" with "Using Xray JSON format" for the import and its status names.
The fields of ExpandedTest and ExpandedStep are from a third party's generated copy of the GraphQL schema.
"""

from collections.abc import Iterator
from typing import Any

from bot.cases.fields import has_link, key_of, plain, required_setting, step
from bot.cases.vendor_api import VendorApi, reports_unexpected_json
from checks.core.cases import Case, CaseUnavailable, ExecutionNote, SourceUnavailable, Status
from checks.specs.cases.automation import Automation
from checks.specs.cases.text import items_of, scenario_of, steps_of

_CLOUD = "https://xray.cloud.getxray.app/api/v2"
# Xray ships no status for blocked or skipped, so those stay TODO and the comment says which it was.
_STATUS_NAMES = {Status.PASSED: "PASSED", Status.FAILED: "FAILED"}

# getTests would give a step that calls another test as an id alone. getExpandedTests puts its steps in.
_CASE = """query ($jql: String!) { getExpandedTests(jql: $jql, limit: 1) { results {
  jira(fields: ["key", "summary", "description"]) steps { action data result } gherkin unstructured warnings } } }"""
_CONNECTION = """query ($jql: String!, $start: Int!) { getTests(jql: $jql, limit: 1) { results {
  %s(limit: 100, start: $start) { total results { %s } } } } }"""


def address(settings: Automation) -> str:
    url = settings.base_url.rstrip("/") or _CLOUD
    return f"{url}/api/v2" if url.count("/") == 2 else url


class Xray:
    def __init__(self, url: str, credential: str, settings: Automation) -> None:
        self._client, colon, self._secret = credential.partition(":")
        if not colon:
            raise SourceUnavailable("The credentials for Xray must have the form client_id:client_secret.")
        self._api = VendorApi("Xray", url)
        self._settings = settings

    @reports_unexpected_json
    def fetch_case(self, case_id: str) -> Case | None:
        key = key_of(case_id)
        tests = self._query(_CASE, key)["getExpandedTests"]["results"] if key else None
        if key is None or not tests:
            return None
        test = tests[0]
        if test.get("warnings"):  # these come from expanding the steps, so some may be missing
            raise CaseUnavailable(f"Xray could not expand all steps of {key}. Check the tests that its steps call.")
        given, scenario = scenario_of(test.get("gherkin") or "")
        manual = tuple(step(part.get("action"), part.get("result"), part.get("data")) for part in test["steps"] or ())
        linked = self._connection(key, "preconditions", 'definition jira(fields: ["summary"])')
        definitions = (plain(each.get("definition") or each["jira"]["summary"]) for each in linked)
        return Case(
            id=key,
            name=test["jira"]["summary"],
            description=plain(test["jira"].get("description")),
            preconditions=(*(item for definition in definitions for item in items_of(definition)), *given),
            steps=manual or scenario or steps_of(plain(test.get("unstructured"))),
        )

    @reports_unexpected_json
    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        key = key_of(case_id)
        if key is None:
            raise CaseUnavailable(f"{case_id} is no Jira key, such as SHOP-42.")
        runs = self._connection(key, "testRuns", "comment")
        if note.link and any(has_link(run.get("comment"), note.link) for run in runs):
            return False
        comment = note.text if status in _STATUS_NAMES else f"{status}. {note.text}".strip()
        report: dict[str, object] = {
            "tests": [{"testKey": key, "status": _STATUS_NAMES.get(status, "TODO"), "comment": comment}]
        }
        if execution := self._settings.test_execution_key:
            report["testExecutionKey"] = required_setting(execution, "test_execution_key", r"[A-Z][A-Z0-9_]*-[0-9]+")
        else:
            summary = f"Automated run of {key}"
            report["info"] = {"project": key.rpartition("-")[0], "summary": summary, "description": note.text}
        self._ask("/import/execution", report)
        return True

    def _connection(self, key: str, name: str, fields: str) -> Iterator[Any]:
        start = 0
        while tests := self._query(_CONNECTION % (name, fields), key, start=start)["getTests"]["results"]:
            page = tests[0][name]
            yield from page["results"]
            start += len(page["results"])
            if not page["results"] or start >= page["total"]:
                return

    def _query(self, query: str, key: str, **variables: int) -> Any:
        answer = self._ask("/graphql", {"query": query, "variables": {"jql": f'key = "{key}"', **variables}})
        if answer.get("errors"):  # GraphQL reports these with status 200, maybe beside half an answer
            raise CaseUnavailable(f"Xray could not answer the query for {key}. Check the key and the account's access.")
        return answer["data"]

    def _ask(self, path: str, body: object) -> Any:
        if not self._api.authorization:
            token = self._api.ask("POST", "/authenticate", {"client_id": self._client, "client_secret": self._secret})
            self._api.authorization = "Bearer " + token
        return self._api.ask("POST", path, body)
