"""Red, green, refactor: commits keep to the phase that their subjects name."""

from typing import TYPE_CHECKING

from checks.core.rule import Family
from checks.tdd.task_plan.paths import is_task_plan

if TYPE_CHECKING:
    from checks.core.change import Change


def _idle(change: "Change") -> str | None:
    if any(map(is_task_plan, change.files)):
        return None
    if any(
        word in commit.subject.upper() for commit in change.commits for word in ("TDD", "(RED", "(GREEN", "(REFACTOR")
    ):
        from checks.tdd.steps import steps_of

        if change.derive(steps_of):
            return None
    return "No commit subject carries [TDD:RED], [TDD:GREEN] or [TDD:REFACTOR], and no task plan changed."


FAMILY = Family("tdd", "Commits keep to the phase that their subjects name.", 70, _idle)
