from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures, unexplained
from checks.masking.loss import Harm
from checks.masking.repairs import without_mark

FIX = "Remove the focus."


@rule("masking.focus-added", Severity.ERROR)
def focus_added(masking: Masking) -> Iterator[Finding]:
    """A test or group gains .only, fit, fdescribe or their kin, which silence other tests.

    The run stays green while the rest of the file, or of the suite, no longer runs. It counts on new tests as
    well as old.
    """
    for loss, finding in unexplained(masking, Harm.FOCUSED, FIX):
        yield without_mark(masking.change, loss, finding)
    yield from in_fixtures(masking, "masking.focus-added")
