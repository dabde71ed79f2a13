import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.tdd.steps import Branch
from checks.tdd.task_plan.paths import is_task_plan

_CONVENTIONAL = re.compile(r"(?:[a-z]+|(?i:feat|fix|test|refactor|docs|chore|perf))(?:\([^()]+\))?!?: \S")


@rule("tdd.subject", Severity.WARNING)
def subject(branch: Branch) -> Iterator[Finding]:
    """A tagged commit's subject is not a Conventional Commit, or lacks a task id where the head holds task plans.

    The type says what kind of work it is, and the id ties it to its plan, so that `truegreen tdd` can find it:
    "test(TASK-0002-0001-004): price a heavy parcel [TDD:RED]". The id may be in either letter case.
    """
    steps = branch.own_steps
    planned = bool(steps) and any(map(is_task_plan, branch.change.head.paths))
    for step in steps:
        faults = [] if _CONVENTIONAL.match(step.commit.subject) else ["is not a Conventional Commit"]
        if planned and not step.task:
            faults.append("names no task, although this repository has task plans")
        if faults:
            scope = "TASK-XXXX-YYYY-NNN" if planned else "scope"
            fix = f'Reword it as "type({scope}): what it does [TDD:{step.phases[0]}]".'
            yield step.finding(", and ".join(faults), fix, *faults)
