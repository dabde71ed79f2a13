"""The `hygiene` family: added test code stays stable, and its results keep reaching those who read them."""

from checks.core.change import Change
from checks.core.roles import is_code
from checks.core.rule import Family
from checks.hygiene.reporters.changed import may_name_reporters


def _idle(change: Change) -> str | None:
    config = change.config
    tables = (config.rules, *(override.rules for override in config.overrides))
    asked = any(name.startswith("hygiene") and severity for rules in tables for name, severity in rules.items())
    if any(is_code(path) and (asked or config.is_pipeline(path)) for path in change.files):
        return None
    if may_name_reporters(change):
        return None
    return "No reporter changed, and no test code under the pipeline preset."


FAMILY = Family("hygiene", "Added test code stays stable.", 60, _idle)
