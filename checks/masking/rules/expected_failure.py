from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import reported
from checks.masking.losses.loss import RuleId
from checks.masking.repairs import without_mark

FIX = "Remove the mark, and fix the code or the test."


@rule("masking.expected-failure", Severity.ERROR)
def expected_failure(masking: Masking) -> Iterator[Finding]:
    """A test gains test.fail(), it.failing, xfail, expectedFailure or pending, or a wider condition for one.

    The test still runs, but its failure no longer turns the run red. A new test born so counts too, unless it has a
    platform, version or dependency guard. In the standard preset, a new pytest test with xfail(strict=True) and a
    reason only warns.
    """
    for loss, finding in reported(masking, RuleId.EXPECTED_FAILURE, FIX):
        born_strict = loss.before is None and masking.change.config.is_pipeline(finding.path)
        yield finding._replace(at_most=Severity.ERROR) if born_strict else without_mark(masking.change, loss, finding)
