from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import findings
from checks.masking.losses.loss import RuleId

FIX = "Check a result, or mark the test as a to-do."


@rule("masking.no-assertion", Severity.WARNING, Severity.ERROR)
def no_assertion(masking: Masking) -> Iterator[Finding]:
    """A new test checks nothing, itself or through helpers.

    It passes whatever the code returns. A check that cannot fail counts as none. A to-do with no body is clean.
    """
    return findings(masking, RuleId.NO_ASSERTION, FIX)
