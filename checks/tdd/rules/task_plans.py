"""The rules about task plans."""

from collections.abc import Iterator
from itertools import pairwise

from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Unchecked
from checks.core.new_faults import unseen
from checks.core.rule import rule
from checks.markdown import parse as markdown
from checks.tdd.steps import Branch
from checks.tdd.task_plan.parse import LEVELS, TaskPlan, parse_task_plan, read_task_plan
from checks.tdd.task_plan.paths import is_task_plan, plan_name, plans_by_task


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
                yield from _without_cycles(read_task_plan(path, branch.change.head.text(path) or ""))
            except Unreadable as error:
                yield Unchecked(path, error.reason)
        else:
            message = f"Commits name {task}, and there is no {plan_name(task)} to say which cycles it takes."
            yield Finding(message, "Add the plan, or correct the id.", subject=task, tokens=("missing",))


@task_plan.also_judges(TaskPlan)
def _without_cycles(plan: TaskPlan) -> Iterator[Finding]:
    if not plan.has_section:
        message = "This task plan has no TDD Cycles section, so its commits have no cycles to follow."
        fix = 'Add "## TDD Cycles", with a heading "Cycle 1: title" and a TPP Level for each cycle.'
        yield Finding(message, fix, plan.path, 1, tokens=("no section",))


@rule("tdd.tpp-order", Severity.WARNING)
def tpp_order(branch: Branch) -> Iterator[Finding | Unchecked]:
    """The cycles of a changed task plan are not in Transformation Priority Premise order.

    Taking the simplest case first keeps each GREEN small: degenerate, constant, constant+, scalar, statements,
    conditional, collection, recursion. Only those names count. A level given as a bare number or another word is
    passed over.
    """
    change = branch.change
    paths = [path for path in change.files if is_task_plan(path)]
    base, head = (markdown.read_files(parse_task_plan, side, paths) for side in (change.base, change.head))
    yield from (Unchecked(path, reason) for path, reason in head.unreadable.items())
    old = [found for plan in base.read.values() for found in _out_of_order(plan)]
    for plan in head.read.values():
        yield from unseen(_out_of_order(plan), old)


@tpp_order.also_judges(TaskPlan)
def _out_of_order(plan: TaskPlan) -> Iterator[Finding]:
    known = [(cycle, LEVELS[cycle.level - 1]) for cycle in plan.cycles if cycle.level]
    for (earlier, high), (later, low) in pairwise(known):
        if LEVELS.index(low) < LEVELS.index(high) and later.number != "1":  # each part of a plan starts anew
            what = f"is simpler than cycle {earlier.number} ({high}), which comes before it"
            message, fix = f"Cycle {later.number} ({low}) {what}.", "Put the simpler cycle first."
            tokens = (earlier.title, high, later.title, low)
            yield Finding(message, fix, plan.path, later.line, subject=later.title, tokens=tokens)
