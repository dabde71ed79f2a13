from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.tdd.runs import CommitResult, run_rule
from checks.tdd.steps import TddPhase


@run_rule("tdd.red-passed", Severity.ERROR)
def red_passed(result: CommitResult) -> Iterator[Finding]:
    """The tests passed at a RED commit, before the code that they ask for.

    A test that cannot fail proves nothing of the GREEN after it. This needs a run, so only `truegreen tdd` raises it.
    """
    if result.step.phase is TddPhase.RED and result.passed:
        fix = "Write a test that fails without the GREEN commit, and make sure that the command runs it."
        yield result.step.finding("is RED, and the tests pass there, so its test asks for nothing new", fix)
