from collections.abc import Iterator
from itertools import pairwise

from checks.core.finding import Finding, Severity, Unchecked
from checks.core.new_faults import unseen
from checks.core.rule import rule
from checks.markdown import parse as markdown
from checks.tdd.steps import Branch
from checks.tdd.task_plan.parse import LEVELS, TaskPlan, parse_task_plan
from checks.tdd.task_plan.paths import is_task_plan


@rule("tdd.tpp-order", Severity.WARNING)
def tpp_order(branch: Branch) -> Iterator[Finding | Unchecked]:
    """The cycles of a changed task plan are not in Transformation Priority Premise order.

    Taking the simplest case first keeps each GREEN small: degenerate, constant, constant+, scalar, statements,
    conditional, collection, recursion. Only those names count. A level given as a bare number or another word is
    passed over.
    """
    paths = [path for path in branch.change.files if is_task_plan(path)]
    base, head = (
        markdown.read_files(parse_task_plan, snapshot, paths) for snapshot in (branch.change.base, branch.change.head)
    )
    yield from (Unchecked(path, reason) for path, reason in head.unreadable.items())
    old = [found for plan in base.read.values() for found in faults(plan)]
    for plan in head.read.values():
        yield from unseen(faults(plan), old)


@tpp_order.also_judges(TaskPlan)
def faults(plan: TaskPlan) -> Iterator[Finding]:
    known = [(cycle, cycle.level) for cycle in plan.cycles if cycle.level]
    for (earlier, high), (later, low) in pairwise(known):
        if low < high and later.number != "1":  # numbering starts anew for each part of a plan
            yield Finding(
                f"Cycle {later.number} ({LEVELS[low - 1]}) is simpler than cycle {earlier.number} "
                f"({LEVELS[high - 1]}), which comes before it.",
                "Put the simpler cycle first.",
                plan.path,
                later.line,
                subject=later.title,
                tokens=(earlier.title, LEVELS[high - 1], later.title, LEVELS[low - 1]),
            )
