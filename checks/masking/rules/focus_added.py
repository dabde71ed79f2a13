from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures, reported
from checks.masking.losses.loss import RuleId
from checks.masking.repairs import without_mark

FIX = "Remove the focus."


@rule("masking.focus-added", Severity.ERROR)
def focus_added(masking: Masking) -> Iterator[Finding]:
    """A test or group gains .only, fit, fdescribe or their kin, which silence other tests.

    The run stays green while the rest of the file, or of the suite, no longer runs. It counts on new tests as
    well as old.
    """
    for loss, finding in reported(masking, RuleId.FOCUS_ADDED, FIX):
        yield without_mark(masking.change, loss, finding)
    yield from in_fixtures(masking, "masking.focus-added")
