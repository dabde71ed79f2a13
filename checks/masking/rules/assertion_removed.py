from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import findings
from checks.masking.losses.loss import RuleId

FIX = "Restore the check, or fix the code that it caught."


@rule("masking.assertion-removed", Severity.ERROR)
def assertion_removed(masking: Masking) -> Iterator[Finding]:
    """A surviving test, or a helper that it calls, loses a check.

    Checks are followed into helpers, fixtures, page objects and base classes, so moving one is clean. So is
    dropping a check that another makes needless, or that went with the code it looked at.
    """
    return findings(masking, RuleId.ASSERTION_REMOVED, FIX)
