"""Zephyr Scale Cloud, API v2.

From SmartBear's own client of that API (github.com/SmartBear/smartbear-mcp, src/zephyr), whose schemas follow the
API description: the paths, the Bearer token, paging by startAt and isLast, the testCycle and testCase filters, and
the fields of an execution. Its examples use the statuses Pass and Fail; Blocked and Not Executed are not confirmed.
"""

from collections.abc import Iterator
from typing import Any

from bot.cases.fields import MOST_NESTING, MOST_STEPS, has_link, key_of, plain, required_setting, step, too_deep
from bot.cases.vendor_api import VendorApi, reports_unexpected_json
from checks.core.cases import Case, CaseUnavailable, ExecutionNote, Status, Step
from checks.specs.cases.automation import Automation
from checks.specs.cases.text import items_of, scenario_of, steps_of

_CLOUD = "https://api.zephyrscale.smartbear.com/v2"
_STATUS_NAMES = {
    Status.PASSED: "Pass",
    Status.FAILED: "Fail",
    Status.BLOCKED: "Blocked",
    Status.NOT_EXECUTED: "Not Executed",
    Status.SKIPPED: "Not Executed",
}


def address(settings: Automation) -> str:
    return settings.base_url or _CLOUD


class Zephyr:
    def __init__(self, url: str, credential: str, settings: Automation) -> None:
        self._api = VendorApi("Zephyr Scale", url, f"Bearer {credential}")
        self._settings = settings

    @reports_unexpected_json
    def fetch_case(self, case_id: str) -> Case | None:
        key = key_of(case_id)
        found = self._api.ask("GET", f"/testcases/{key}", absent=(400, 404)) if key else None
        if key is None or found is None:
            return None
        given, steps = self._script(key, ())
        links = found.get("links") or {}
        return Case(
            id=key,
            name=found["name"],
            description=plain(found.get("objective")),
            preconditions=(*items_of(plain(found.get("precondition"))), *given),
            steps=steps,
            links=(
                *(link["url"] for link in links.get("webLinks") or ()),
                *(link["target"] for link in links.get("issues") or () if link.get("target")),
            ),
        )

    @reports_unexpected_json
    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        cycle = required_setting(self._settings.test_cycle_key, "test_cycle_key", r"[A-Z][A-Z0-9_]{0,49}-R[0-9]{1,12}")
        key = key_of(case_id)
        if key is None:
            raise CaseUnavailable(f"{case_id} is no Zephyr Scale key, such as SHOP-T42.")
        earlier = self._pages(f"/testexecutions?testCycle={cycle}&testCase={key}&")
        if note.link and any(has_link(old.get("comment"), note.link) for old in earlier):
            return False
        execution = {
            "projectKey": key.rpartition("-")[0],
            "testCaseKey": key,
            "testCycleKey": cycle,
            "statusName": _STATUS_NAMES[status],
            "comment": note.text,
        }
        self._api.ask("POST", "/testexecutions", execution)
        return True

    def _script(self, key: str, callers: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[Step, ...]]:
        """A case has either steps, which may call other cases, or one script of plain text or Gherkin."""
        if key in callers or len(callers) > MOST_NESTING:
            raise too_deep(callers[0])
        steps: list[Step] = []
        for entry in self._pages(f"/testcases/{key}/teststeps?", absent=(400, 404)):
            if inline := entry.get("inline"):
                steps.append(step(inline.get("description"), inline.get("expectedResult"), inline.get("testData")))
                continue
            called = key_of(entry["testCase"]["testCaseKey"])
            shared = self._script(called, (*callers, key))[1] if called else ()
            if not shared:
                raise CaseUnavailable(f"A step of {key} calls a case whose steps could not be read.")
            steps += shared
            if len(steps) > MOST_STEPS:
                raise too_deep(key)
        if steps:
            return (), tuple(steps)
        script = self._api.ask("GET", f"/testcases/{key}/testscript", absent=(400, 404)) or {}
        text = plain(script.get("text"))
        return scenario_of(text) if script.get("type") == "bdd" else ((), steps_of(text))

    def _pages(self, path: str, absent: tuple[int, ...] = ()) -> Iterator[Any]:
        """The `next` link is not followed, since it could name another host."""
        start = 0
        while page := self._api.ask("GET", f"{path}maxResults=100&startAt={start}", absent=() if start else absent):
            yield from page["values"]
            start += len(page["values"])
            if page.get("isLast", not page.get("next")):
                return
            if not page["values"]:
                raise CaseUnavailable("Zephyr Scale sent an empty page before the last one.")
