from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.tdd.runs import CommitResult, run_rule

LEAST_PERCENT = {"lines": 95, "branches": 90}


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
