from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.tdd.runs import CommitResult, run_rule
from checks.tdd.steps import TddPhase


@run_rule("tdd.green-failed", Severity.ERROR)
def green_failed(result: CommitResult) -> Iterator[Finding]:
    """The tests failed at a GREEN or REFACTOR commit.

    Both tags claim that every test passes. This needs a run, so only `truegreen tdd` raises it.
    """
    step = result.step
    if step.phase in (TddPhase.GREEN, TddPhase.REFACTOR) and not result.passed:
        fix = "Amend the commit so that they pass. If they need files that git does not hold, have --run make them."
        yield step.finding(f"is {step.phase}, and the tests fail there", fix)._replace(evidence=result.output)
