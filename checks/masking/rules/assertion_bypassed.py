from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.browser.console import console_filters
from checks.masking.comparison import Masking
from checks.masking.findings import findings
from checks.masking.losses.loss import RuleId

FIX = "Let the check run, and let its failure fail the test."


@rule("masking.assertion-bypassed", Severity.ERROR)
def assertion_bypassed(masking: Masking) -> Iterator[Finding]:
    """A check is still there, but can no longer fail the test.

    It is swallowed by a catch, put behind a new condition or an early return, demoted to a log line, no longer
    awaited, or given its answer by the test itself, as by a mock of its subject. A finally block, a catch that throws
    again, and branches that each check as strictly are clean.

    These only warn, on an existing browser test: a forced click, a click from a script, a newly stubbed route, and a
    filter that drops console errors.
    """
    yield from findings(masking, RuleId.ASSERTION_BYPASSED, FIX)
    yield from console_filters(masking.comparison.matching, masking.comparison.suites)
