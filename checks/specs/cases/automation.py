"""`.agents/test-automation.yaml`: where a team keeps its written cases.

Other tools read this file too, so keys and adapters that truegreen does not know are no error.
"""

import posixpath
from collections.abc import Mapping
from typing import Any, NamedTuple

from checks.core.cases import SourceUnavailable
from checks.core.config.source import AUTOMATION_PATH
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Snapshot
from checks.core.limits import CONFIG_BYTES
from checks.core.safe_yaml import BadYaml, load
from checks.core.text import decode

MARKDOWN = "markdown"


class Automation(NamedTuple):
    adapter: str = MARKDOWN
    transport: str = "http"
    cases_dir: str = "test-specs"  # "" for the whole repository
    json_dir: str = "test-results/json"
    base_url: str = ""
    auth_env: str = ""  # the name of a variable, never its value
    project_key: str = ""
    organization: str = ""
    project: str = ""
    record_on_merge: bool = False
    run_id: str = ""
    test_cycle_key: str = ""
    test_execution_key: str = ""
    plan_id: str = ""
    suite_id: str = ""


def automation_in(snapshot: Snapshot) -> Automation:
    """The settings that a tree holds, or the defaults. Raises SourceUnavailable."""
    try:
        content = snapshot.read(AUTOMATION_PATH)
    except Unreadable as error:
        raise SourceUnavailable(f"{AUTOMATION_PATH} cannot be read. {error.reason}") from None
    return Automation() if content is None else read_automation(content)


def read_automation(content: bytes) -> Automation:
    if len(content) > CONFIG_BYTES.value:
        raise SourceUnavailable(f"{AUTOMATION_PATH} is over {CONFIG_BYTES.size}. Raise {CONFIG_BYTES.variable}.")
    try:
        root = _mapping(load(decode(content)), "The top level")
    except BadYaml as error:
        raise SourceUnavailable(f"{AUTOMATION_PATH} is not valid YAML ({error}). Correct it.") from None
    tms = _mapping(root.get("tms"), "tms")
    evidence = root.get("evidence")
    given: dict[str, Any] = {name: _word(tms.get(name)) for name in Automation._fields}
    given["base_url"] = _word(tms.get("zephyr_base_url")) or given["base_url"]
    given["json_dir"] = _word(evidence.get("json_dir")) if isinstance(evidence, dict) else ""
    given["record_on_merge"] = given["record_on_merge"].lower() in ("true", "yes", "on")
    found = Automation(**{name: value for name, value in given.items() if value})
    return found._replace(
        adapter=found.adapter.lower().replace("_", "-"),
        transport=found.transport.lower(),
        cases_dir=_folder(found.cases_dir),
        json_dir=_folder(found.json_dir),
    )


def _mapping(value: object, name: str) -> Mapping[str, object]:
    if value is not None and not isinstance(value, dict):
        raise SourceUnavailable(f"{name} of {AUTOMATION_PATH} must hold keys and values, as in tms: {{adapter: xray}}.")
    return value or {}


def _word(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int) else ""


def _folder(path: str) -> str:
    """A folder from the repository's root, which it cannot leave."""
    return posixpath.normpath("/" + path.replace("\\", "/").lstrip("/")).strip("/")
