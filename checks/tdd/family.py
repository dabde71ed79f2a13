"""The `tdd` family: commits keep to the red, green or refactor phase that their subjects name."""

from checks.core.change import Change
from checks.core.rule import Family, Reading
from checks.tdd.task_plan.paths import is_task_plan

FAMILY = Family("tdd", "Commits keep to the phase that their subjects name.", "checks.tdd.rules")

_IDLE = "No commit subject carries [TDD:RED], [TDD:GREEN] or [TDD:REFACTOR], and no task plan changed."


def read(change: Change) -> Reading:
    has_plan = any(map(is_task_plan, change.files))
    subjects = " ".join(commit.subject for commit in change.commits).upper()
    if not (has_plan or any(word in subjects for word in ("TDD", "(RED", "(GREEN", "(REFACTOR"))):
        return Reading(FAMILY, idle=_IDLE)
    from checks.tdd.steps import Branch, steps_in

    branch = Branch(change, steps_in(change.commits, change.pull.settled))
    return Reading(FAMILY, branch) if branch.steps or has_plan else Reading(FAMILY, idle=_IDLE)
