from collections.abc import Iterator, Sequence

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.tdd.runs import Proved
from checks.tdd.steps import Branch, TddPhase, TddStep


@rule("tdd.order", Severity.ERROR)
def order(branch: Branch) -> Iterator[Finding]:
    """A GREEN commit has no RED before it on the branch, or a RED is never followed by a GREEN.

    Code with no failing test before it was not test-driven, and a RED left open merges a failing test. Several GREENs
    may follow one RED, with other commits between. Work in progress, in the work tree or the index, may end on a RED.
    """
    return _faults(branch.steps, branch.change.in_progress)


@order.also_judges(Proved)
def faults(proved: Proved) -> Iterator[Finding]:
    return _faults(proved.steps, in_progress=False)


def _faults(steps: Sequence[TddStep], in_progress: bool) -> Iterator[Finding]:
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
