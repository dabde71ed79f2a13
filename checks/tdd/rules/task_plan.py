from collections.abc import Iterator

from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Unchecked
from checks.core.rule import rule
from checks.tdd.steps import Branch
from checks.tdd.task_plan.parse import TaskPlan, read_task_plan
from checks.tdd.task_plan.paths import plan_name, plans_by_task


@rule("tdd.task-plan", Severity.WARNING)
def task_plan(branch: Branch) -> Iterator[Finding | Unchecked]:
    """A tagged commit names a task whose plan is missing, or has no TDD Cycles section.

    The plan, task-plan-XXXX-YYYY-NNN.md in any folder, lists the cycles that the commits should follow.
    """
    tasks = dict.fromkeys(step.task for step in branch.own_steps if step.task)
    plans = plans_by_task(branch.change.head.paths) if tasks else {}
    for task in tasks:
        if path := plans.get(task):
            try:
                yield from faults(read_task_plan(path, branch.change.head.text(path) or ""))
            except Unreadable as error:
                yield Unchecked(path, error.reason)
        else:
            message = f"Commits name {task}, and there is no {plan_name(task)} to say which cycles it takes."
            yield Finding(message, "Add the plan, or correct the id.", subject=task, tokens=("missing",))


@task_plan.also_judges(TaskPlan)
def faults(plan: TaskPlan) -> Iterator[Finding]:
    if not plan.has_section:
        message = "This task plan has no TDD Cycles section, so its commits have no cycles to follow."
        fix = 'Add "## TDD Cycles", with a heading "Cycle 1: title" and a TPP Level for each cycle.'
        yield Finding(message, fix, plan.path, 1, tokens=("no section",))
