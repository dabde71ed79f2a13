from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures, reported
from checks.masking.losses.loss import RuleId
from checks.masking.repairs import without_mark

FIX = "Remove the retries, and fix what makes the test flaky."


@rule("masking.retry-added", Severity.ERROR)
def retry_added(masking: Masking) -> Iterator[Finding]:
    """An existing test or suite gains reruns.

    A test that may fail twice and pass once no longer catches a fault that comes and goes. A new test may be
    born with reruns, and a count may go down.
    """
    for loss, finding in reported(masking, RuleId.RETRY_ADDED, FIX):
        yield without_mark(masking.change, loss, finding)
    yield from in_fixtures(masking, "masking.retry-added")
