from collections.abc import Iterator

from checks.core.finding import Finding, Severity, Side
from checks.core.rule import rule
from checks.core.text import lines_of, shortened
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
    yield from findings(masking, RuleId.ASSERTION_REMOVED, FIX)
    for sign in masking.comparison.unmodelled.deleted:
        lines = lines_of(masking.comparison.suites.base.text(sign.path))[sign.line - 1 : sign.last_line]
        message = f"A check is deleted, and the code around it stays: {shortened(' '.join(lines))}"
        yield Finding(message, FIX, sign.path, sign.line, Side.BASE, tokens=sign.words, last_line=sign.last_line)
