from collections.abc import Iterable, Iterator, Sequence

from checks.core.change import Change
from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.tdd.runs import STEPS
from checks.tdd.steps import Step, own_steps


@rule("tdd.mixed-phase", Severity.ERROR)
def mixed_phase(change: Change) -> Iterable[Finding]:
    """One commit's subject carries several phases, as in [TDD:RED+GREEN].

    One phase is one commit. When a test and its code arrive together, no commit shows the test failing.
    """
    return faults(own_steps(change))


@STEPS.add(mixed_phase)
def faults(steps: Sequence[Step]) -> Iterator[Finding]:
    for step in steps:
        if step.phase is None:
            yield Finding(
                f"{step.name} is {' and '.join(step.phases)} at once, so neither can be checked alone.",
                "Split it into one commit for each phase.",
                subject=step.commit.subject,
                tokens=step.phases,
            )
