from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import reported
from checks.masking.losses.loss import RuleId

FIX = "Make the check hard, or put a `Known defect: <ticket>` comment above it."


@rule("masking.soft-without-defect", Severity.WARNING, Severity.ERROR)
def soft_without_defect(masking: Masking) -> Iterator[Finding]:
    """A soft check, such as expect.soft, has no "Known defect: <ticket>" comment.

    A soft check lets a test go on past a failure, which is only right for a defect that somebody is tracking.
    Turning a hard check soft without that comment is an error in both presets.
    """
    for loss, finding in reported(masking, RuleId.SOFT_WITHOUT_DEFECT, FIX):
        yield finding._replace(grave=loss.old is not None)
