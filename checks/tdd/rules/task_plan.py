from collections.abc import Iterator

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Unchecked
from checks.core.rule import rule
from checks.tdd.steps import own_steps
from checks.tdd.task_plan.lint import LINT
from checks.tdd.task_plan.parse import TaskPlan, read_task_plan
from checks.tdd.task_plan.paths import plan_name, plans_by_task


@rule("tdd.task-plan", Severity.WARNING)
def task_plan(change: Change) -> Iterator[Finding | Unchecked]:
    """A tagged commit names a task whose plan is missing, or has no TDD Cycles section.

    The plan, task-plan-XXXX-YYYY-NNN.md in any folder, lists the cycles that the commits should follow.
    """
    tasks = dict.fromkeys(step.task for step in own_steps(change) if step.task)
    plans = plans_by_task(change.head.paths) if tasks else {}
    for task in tasks:
        if path := plans.get(task):
            try:
                yield from faults(read_task_plan(path, change.head.text(path) or ""))
            except Unreadable as error:
                yield Unchecked(path, error.reason)
        else:
            message = f"Commits name {task}, and there is no {plan_name(task)} to say which cycles it takes."
            yield Finding(message, "Add the plan, or correct the id.", subject=task, tokens=("missing",))


@LINT.add(task_plan)
def faults(plan: TaskPlan) -> Iterator[Finding]:
    if not plan.has_section:
        message = "This task plan has no TDD Cycles section, so its commits have no cycles to follow."
        fix = 'Add "## TDD Cycles", with a heading "Cycle 1: title" and a TPP Level for each cycle.'
        yield Finding(message, fix, plan.path, 1, tokens=("no section",))
