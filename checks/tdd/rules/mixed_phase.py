from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.tdd.steps import TddStep, commit_rule


@commit_rule("tdd.mixed-phase", Severity.ERROR)
def mixed_phase(step: TddStep) -> Iterator[Finding]:
    """One commit's subject carries several phases, as in [TDD:RED+GREEN].

    One phase is one commit. When a test and its code arrive together, no commit shows the test failing.
    """
    if step.phase is None:
        what = f"is {' and '.join(step.phases)} at once, so neither can be checked alone"
        yield step.finding(what, "Split it into one commit for each phase.", *step.phases)
