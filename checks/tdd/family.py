"""The `tdd` family: commits keep to the red, green or refactor phase that their subjects name."""

from checks.core.change import Change
from checks.core.rule import Family, Reading
from checks.tdd.steps import Branch, steps_in
from checks.tdd.task_plan.paths import is_task_plan

FAMILY = Family("tdd", "Commits keep to the phase that their subjects name.", "checks.tdd.rules")


def read(change: Change) -> Reading:
    branch = Branch(change, steps_in(change.commits, change.pull.settled))
    if branch.steps or any(map(is_task_plan, change.files)):
        return Reading(FAMILY, branch)
    idle = "No commit subject carries [TDD:RED], [TDD:GREEN] or [TDD:REFACTOR], and no task plan changed."
    return Reading(FAMILY, idle=idle)
