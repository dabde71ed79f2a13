"""Making the check required, and telling whether it is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bot.app.publish.output import CHECK_NAME
from bot.app.setup.diagnosis import Diagnosis, failed, ok, warning


def ruleset(app_id: int) -> dict[str, object]:
    """A ruleset to import on GitHub. It names the App, or anyone with write access could post a passing check."""
    required = {
        "required_status_checks": [{"context": CHECK_NAME, "integration_id": app_id}],
        "strict_required_status_checks_policy": False,
        "do_not_enforce_on_create": True,
    }
    return {
        "name": CHECK_NAME,
        "target": "branch",
        "enforcement": "active",
        "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
        "rules": [{"type": "required_status_checks", "parameters": required}],
        "bypass_actors": [],
    }


def required(
    repository: Mapping[str, Any], branch: Mapping[str, Any], rules: Sequence[Mapping[str, Any]], app_id: int
) -> Diagnosis:
    """Whether a branch requires our check, by GitHub's answers on the repository, the branch and its rules."""
    where = f"{branch['name']} of {repository['full_name']}"
    sources = set(_sources(branch, rules))
    settings = f"{repository['html_url']}/settings/rules"
    pin = f"In the ruleset or protection rule that requires {CHECK_NAME}, choose this App as its source: {settings}"
    if others := sources - {app_id, None}:
        return failed("required", f"{where} requires {CHECK_NAME} from another App ({min(filter(None, others))}).", pin)
    if app_id in sources:
        return ok("required", f"{where} requires {CHECK_NAME} from this App.")
    if sources:
        return warning("required", f"{where} takes {CHECK_NAME} from any source, so a writer could fake it.", pin)
    return failed(
        "required",
        f"{where} does not require {CHECK_NAME}, so a red check blocks nothing.",
        f"Run `truegreen doctor --ruleset > ruleset.json`, and import that file at {settings}",
    )


def _sources(branch: Mapping[str, Any], rules: Sequence[Mapping[str, Any]]) -> Iterator[int | None]:
    """The App that each requirement of our check names, or None for any."""
    for rule in rules:
        if rule["type"] == "required_status_checks":
            checks = rule.get("parameters", {}).get("required_status_checks", [])
            yield from (check.get("integration_id") for check in checks if check["context"] == CHECK_NAME)

    # The branch shows this much of its classic protection without the administration permission.
    classic = (branch.get("protection") or {}).get("required_status_checks") or {}
    if classic.get("enforcement_level") != "off":
        checks = classic.get("checks") or [{"context": name} for name in classic.get("contexts", [])]
        ids = (check.get("app_id") for check in checks if check["context"] == CHECK_NAME)
        yield from (None if app_id == -1 else app_id for app_id in ids)
