from collections.abc import Iterable, Iterator, Sequence

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.tdd.runs import Proved
from checks.tdd.steps import Branch, TddStep


@rule("tdd.mixed-phase", Severity.ERROR)
def mixed_phase(branch: Branch) -> Iterable[Finding]:
    """One commit's subject carries several phases, as in [TDD:RED+GREEN].

    One phase is one commit. When a test and its code arrive together, no commit shows the test failing.
    """
    return _mixed(branch.own_steps)


@mixed_phase.also_judges(Proved)
def faults(proved: Proved) -> Iterator[Finding]:
    return _mixed(proved.steps)


def _mixed(steps: Sequence[TddStep]) -> Iterator[Finding]:
    for step in steps:
        if step.phase is None:
            yield Finding(
                f"{step.name} is {' and '.join(step.phases)} at once, so neither can be checked alone.",
                "Split it into one commit for each phase.",
                subject=step.commit.subject,
                tokens=step.phases,
            )
