"""A branch's tagged commits, grouped into cycles and matched with those of the task's plan."""

import re
from itertools import zip_longest
from typing import NamedTuple

from checks.core.errors import CannotRun, Unreadable
from checks.core.git.local import Checkout, uncommitted
from checks.core.git.repository import Repository
from checks.core.git.snapshot import Snapshot
from checks.tdd.steps import TddPhase, TddStep, steps_in
from checks.tdd.task_plan.parse import PlannedCycle, TaskPlan, read_task_plan
from checks.tdd.task_plan.paths import TASK_ID, plan_name, plans_by_task


class Cycle(NamedTuple):
    number: int
    steps: tuple[TddStep, ...]  # none where it is only planned
    planned: PlannedCycle | None

    @property
    def title(self) -> str:
        return self.planned.title if self.planned else self.steps[0].commit.subject

    def commits(self, phase: TddPhase) -> str:
        return " ".join(step.commit.sha[:7] for step in self.steps if phase in step.phases)


def task_named(given: str) -> str:
    if not re.fullmatch(TASK_ID, given):
        raise CannotRun(f"{given!r} is a malformed task id. Write it as TASK-XXXX-YYYY-NNN, like TASK-0002-0001-004.")
    return given.upper()


def plan_of(task: str, checkout: Checkout, head: str) -> TaskPlan:
    """The task's plan: at the head, or else in the work tree, where it may wait to be committed."""
    found = _plan_in(Snapshot(checkout.repository, head), task)
    if found is None and checkout.work_tree:
        with uncommitted(checkout, staged=False) as (repository, tree):
            found = _plan_in(Snapshot(repository, tree), task)
    if found is None:
        raise CannotRun(
            f"The plan of {task} is missing: no folder holds {plan_name(task)}. Add it, or give no task id."
        )
    if not found.cycles:
        raise CannotRun(f'{found.path} has no cycles. List them under "TDD Cycles", as "Cycle 1: title" and so on.')
    return found


def _plan_in(snapshot: Snapshot, task: str) -> TaskPlan | None:
    path = plans_by_task(snapshot.paths).get(task)
    try:
        return read_task_plan(path, snapshot.text(path) or "") if path else None
    except Unreadable as error:
        raise CannotRun(f"{path} cannot be read. {error.reason}") from None


def steps_between(repository: Repository, base: str, head: str, task: str | None, whole_history: bool) -> list[TddStep]:
    """The tagged commits of a branch, or of one task on it. On the default branch, its whole history counts."""
    steps = steps_in(repository.commits(head, f"^{base}") or (repository.commits(head) if whole_history else ()))
    named = [step for step in steps if task is None or step.task == task]
    return named if any(step.task for step in steps) else list(steps)


def cycles_of(steps: list[TddStep], plan: TaskPlan | None) -> list[Cycle]:
    """Group tagged commits into cycles. A RED opens one, unless the cycle before it is still all RED."""
    groups: list[list[TddStep]] = []
    for step in steps:
        if not groups or (TddPhase.RED in step.phases and groups[-1][-1].phase is not TddPhase.RED):
            groups.append([])
        groups[-1].append(step)
    pairs = zip_longest(groups, plan.cycles if plan else ())
    return [Cycle(number, tuple(group or ()), planned) for number, (group, planned) in enumerate(pairs, 1)]
