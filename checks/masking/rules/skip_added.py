from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures, reported
from checks.masking.losses.loss import RuleId
from checks.masking.repairs import without_mark

FIX = "Remove the skip, and fix the code or the test that it hides."


@rule("masking.skip-added", Severity.ERROR)
def skip_added(masking: Masking) -> Iterator[Finding]:
    """A test, group or file gains a skip, or a wider skip condition.

    What counts is where a test really runs, so aliases, module marks, early returns and build conditions are
    all seen. A new test born skipped counts too, unless it has a platform, version or dependency guard.

    A skip that is moved, reworded, narrowed or removed is clean, and so is a to-do with no body.
    """
    for loss, finding in reported(masking, RuleId.SKIP_ADDED, FIX):
        yield without_mark(masking.change, loss, finding)
    yield from in_fixtures(masking, "masking.skip-added")
