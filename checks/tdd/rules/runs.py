"""The rules that need the tests to be run at each commit."""

from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.tdd.runs import CommitResult, run_rule
from checks.tdd.steps import TddPhase

LEAST_PERCENT = {"lines": 95, "branches": 90}


@run_rule("tdd.red-passed", Severity.ERROR)
def red_passed(result: CommitResult) -> Iterator[Finding]:
    """The tests passed at a RED commit, before the code that they ask for.

    A test that cannot fail proves nothing of the GREEN after it. This needs a run, so only `truegreen tdd` raises it.
    """
    if result.step.phase is TddPhase.RED and result.passed:
        fix = "Write a test that fails without the GREEN commit, and make sure that the command runs it."
        yield result.step.finding("is RED, and the tests pass there, so its test asks for nothing new", fix)


@run_rule("tdd.green-failed", Severity.ERROR)
def green_failed(result: CommitResult) -> Iterator[Finding]:
    """The tests failed at a GREEN or REFACTOR commit.

    Both tags claim that every test passes. This needs a run, so only `truegreen tdd` raises it.
    """
    step = result.step
    if step.phase in (TddPhase.GREEN, TddPhase.REFACTOR) and not result.passed:
        fix = "Amend the commit so that they pass. If they need files that git does not hold, have --run make them."
        yield step.finding(f"is {step.phase}, and the tests fail there", fix)._replace(evidence=result.output)


@run_rule("tdd.coverage", Severity.ERROR)
def coverage(result: CommitResult) -> Iterator[Finding]:
    """After a GREEN commit, line coverage is under 95% or branch coverage under 90%.

    Code that was written to pass a test is run by it, so a gap is code that no test asked for. This needs a run, so
    only `truegreen tdd --coverage FILE` raises it. `--warn-only-coverage` makes it a warning.
    """
    step = result.step
    if result.no_coverage:
        fix = "Have the command write that file, as LCOV, Cobertura, JaCoCo or coverage.py JSON."
        yield step.finding(f"has no coverage: {result.no_coverage}", fix, "none")
    if result.coverage is None:
        return
    for (name, least), share in zip(LEAST_PERCENT.items(), result.coverage, strict=True):
        if 100 * share.covered < least * share.total:
            what = f"covers {share} of {name} ({share.covered:,} of {share.total:,}), and needs {least}%"
            yield step.finding(what, "Remove the code that no test asks for, or drive it with a test of its own.", name)
