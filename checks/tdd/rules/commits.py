"""The rules about the order and the subjects of a branch's tagged commits."""

import re
from collections.abc import Iterator, Sequence

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.tdd.runs import Proved
from checks.tdd.steps import Branch, TddPhase, TddStep, commit_rule
from checks.tdd.task_plan.paths import is_task_plan

_CONVENTIONAL = re.compile(r"(?:[a-z]+|(?i:feat|fix|test|refactor|docs|chore|perf))(?:\([^()]+\))?!?: \S")


@rule("tdd.order", Severity.ERROR)
def order(branch: Branch) -> Iterator[Finding]:
    """A GREEN commit has no RED before it on the branch, or a RED is never followed by a GREEN.

    Code with no failing test before it was not test-driven, and a RED left open merges a failing test. Several GREENs
    may follow one RED, with other commits between. Work in progress, in the work tree or the index, may end on a RED.
    """
    return _out_of_order(branch.steps, branch.change.in_progress)


@order.also_judges(Proved)
def _in_proved(proved: Proved) -> Iterator[Finding]:
    return _out_of_order(proved.steps, in_progress=False)


def _out_of_order(steps: Sequence[TddStep], in_progress: bool) -> Iterator[Finding]:
    first_red = next((at for at, step in enumerate(steps) if TddPhase.RED in step.phases), len(steps))
    last_green = max((at for at, step in enumerate(steps) if TddPhase.GREEN in step.phases), default=-1)
    for at, step in enumerate(steps):
        if step.phase is TddPhase.GREEN and at < first_red:
            what = "is GREEN, and no RED comes before it, so no test was seen to fail"
            fix = "Commit the failing test first, tagged [TDD:RED], or take the tag off."
        elif step.phase is TddPhase.RED and at > last_green and not in_progress:
            what = "is RED, and no GREEN follows it, so its test may still fail"
            fix = "Commit the code that makes it pass, tagged [TDD:GREEN]."
        else:
            continue
        if not step.settled:
            yield step.finding(what, fix, *step.phases)


@commit_rule("tdd.mixed-phase", Severity.ERROR)
def mixed_phase(step: TddStep) -> Iterator[Finding]:
    """One commit's subject carries several phases, as in [TDD:RED+GREEN].

    One phase is one commit. When a test and its code arrive together, no commit shows the test failing.
    """
    if step.phase is None:
        what = f"is {' and '.join(step.phases)} at once, so neither can be checked alone"
        yield step.finding(what, "Split it into one commit for each phase.", *step.phases)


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
