"""The `hygiene` family: added test code stays stable, and its results keep reaching those who read them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from checks.core.change import Change
from checks.core.roles import is_code
from checks.core.rule import Family, Reading
from checks.hygiene.reporters.changed import may_name_reporters
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.specs.in_change import SpecReview

FAMILY = Family("hygiene", "Added test code stays stable.", "checks.hygiene.rules")


def read(change: Change, suites: Suites, reviews: "Sequence[SpecReview]") -> Reading:
    config = change.config
    tables = (config.rules, *(override.rules for override in config.overrides))
    asked = any(name.startswith("hygiene") and severity for rules in tables for name, severity in rules.items())
    code_counts = any(is_code(path) and (asked or config.is_pipeline(path)) for path in change.files)
    if not (code_counts or may_name_reporters(change)):
        return Reading(FAMILY, idle="No reporter changed, and no test code under the pipeline preset.")
    from checks.hygiene.edits import SuiteEdits

    return Reading(FAMILY, SuiteEdits(change, suites, reviews))
