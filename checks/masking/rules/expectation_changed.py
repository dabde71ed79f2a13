from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import findings
from checks.masking.losses.loss import RuleId

FIX = "Restore the expected value, or say in the description why it was wrong: CLARIFICATION <ticket>, and the test."


@rule("masking.expectation-changed", Severity.WARNING, Severity.ERROR)
def expectation_changed(masking: Masking) -> Iterator[Finding]:
    """An expected value, an input or a snapshot changes, and no product code that the test reaches does.

    It may be bent toward a defect, or toward stale case text. Where the product is right, a CLARIFICATION in the
    description or the changed spec, naming a ticket and the test or step, lowers this to a warning.
    """
    yield from findings(masking, RuleId.EXPECTATION_CHANGED, FIX)
    yield from (snapshot.finding(FIX) for snapshot in masking.comparison.snapshots if snapshot.evidence is None)
