"""TestRail, API v2.

From TestRail's API manual, under support.testrail.com/hc/en-us/articles/: "Cases" (7077292642580) for get_case,
"Shared Steps" (7077919815572) for get_shared_step, and "Results" (7077819312404) for paging by offset and _links.
The status ids and the two result methods for a case are from the older manual, docs.gurock.com/testrail-api.
Not confirmed there: how get_case shows a shared step, so it is read with or without its text.
"""

from collections.abc import Iterator
from typing import Any

from bot.cases.fields import has_link, number_of, plain, required_setting, step
from bot.cases.vendor_api import VendorApi, basic, reports_unexpected_json
from checks.core.cases import Case, CaseUnavailable, ExecutionNote, SourceUnavailable, Status, Step
from checks.specs.cases.automation import Automation
from checks.specs.cases.text import items_of, steps_of

# 3 is Untested, which a new result may not have, so a case that did not run is marked 4, Retest.
_STATUS_IDS = {Status.PASSED: 1, Status.BLOCKED: 2, Status.NOT_EXECUTED: 4, Status.SKIPPED: 4, Status.FAILED: 5}


def address(settings: Automation) -> str:
    return settings.base_url.partition("/index.php")[0]


class TestRail:
    def __init__(self, url: str, credential: str, settings: Automation) -> None:
        if ":" not in credential:
            raise SourceUnavailable("The credentials for TestRail must have the form user:key.")
        self._url = url
        self._api = VendorApi("TestRail", f"{url}/index.php?/api/v2/", basic(credential))
        self._settings = settings

    @reports_unexpected_json
    def fetch_case(self, case_id: str) -> Case | None:
        number = number_of(case_id, self._settings.project_key)
        found = self._api.ask("GET", f"get_case/{number}", absent=(400,)) if number else None  # 400: no such case
        if found is None:
            return None
        # The Steps template fills custom_steps_separated, and the Text template two fields of free text.
        steps = tuple(self._separated(found.get("custom_steps_separated") or ()))
        references = (part.strip() for part in (found.get("refs") or "").split(","))
        return Case(
            id=case_id,
            name=found["title"],
            description=plain(found.get("custom_description") or found.get("custom_mission")),
            preconditions=tuple(items_of(plain(found.get("custom_preconds")))),
            steps=steps or steps_of(plain(found.get("custom_steps")), plain(found.get("custom_expected"))),
            cleanup=plain(found.get("custom_postconds") or found.get("custom_cleanup")),
            links=(f"{self._url}/index.php?/cases/view/{number}", *filter(None, references)),
        )

    @reports_unexpected_json
    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        run = required_setting(self._settings.run_id, "run_id", r"R?[0-9]{1,12}").removeprefix("R")
        number = number_of(case_id, self._settings.project_key)
        if number is None:
            raise CaseUnavailable(f"{case_id} is no TestRail id, such as C42.")
        if note.link and any(has_link(old.get("comment"), note.link) for old in self._results(run, number)):
            return False
        result = {"status_id": _STATUS_IDS[status], "comment": note.text}
        self._api.ask("POST", f"add_result_for_case/{run}/{number}", result)
        return True

    def _separated(self, entries: Any) -> Iterator[Step]:
        for entry in entries:
            # A shared step usually comes with its text. Where only its id is there, the text is a request away.
            if entry.get("shared_step_id") and not entry.get("content"):
                shared = self._api.ask("GET", f"get_shared_step/{int(entry['shared_step_id'])}")
                yield from (
                    step(part.get("content"), part.get("expected")) for part in shared["custom_steps_separated"]
                )
            elif entry.get("content") or entry.get("expected"):
                yield step(entry.get("content"), entry.get("expected"))

    def _results(self, run: str, number: str) -> Iterator[Any]:
        offset = 0
        while True:
            page = self._api.ask("GET", f"get_results_for_case/{run}/{number}&offset={offset}")
            results = page if isinstance(page, list) else page["results"]  # a bare list before TestRail 6.7
            yield from results
            if isinstance(page, list) or not results or not page["_links"]["next"]:
                return
            offset += len(results)
