"""The `plan` family: a plan's test phases run with nobody there."""

from checks.core.change import Change
from checks.core.rule import Family, Reading
from checks.plans.paths import may_be_plan

FAMILY = Family("plan", "Test phases run with nobody there.", "checks.plans.rules")


def read(change: Change) -> Reading:
    if not any(file.head and may_be_plan(path, change.config) for path, file in change.files.items()):
        idle = "No plan changed. Plans are in .claude/specs/*/plans/, or where `paths.plans` says."
        return Reading(FAMILY, idle=idle)
    from checks.plans.changes import changed_plans

    plans = changed_plans(change)
    return Reading(FAMILY, plans, plans.unchecked)
