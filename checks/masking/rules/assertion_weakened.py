from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures, reported
from checks.masking.losses.loss import RuleId
from checks.masking.repairs import with_old_check

FIX = "Restore the comparison, or fix the code that it caught."


@rule("masking.assertion-weakened", Severity.ERROR)
def assertion_weakened(masking: Masking) -> Iterator[Finding]:
    """A check accepts more than it did.

    That is equality turned into truthiness, containment or presence; a wider tolerance or bound; a broader
    exception or a dropped message; a value that is sorted or cut before it is compared; or a check that cannot
    fail. A change of assertion style is clean.
    """
    for loss, finding in reported(masking, RuleId.ASSERTION_WEAKENED, FIX):
        yield with_old_check(masking.change, loss, finding)
    yield from in_fixtures(masking, "masking.assertion-weakened")
