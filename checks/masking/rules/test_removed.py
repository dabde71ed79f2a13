from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import findings
from checks.masking.losses.loss import RuleId
from checks.masking.submodules import removed_submodules

FIX = "Restore it, and fix the code if it fails."


@rule("masking.test-removed", Severity.ERROR)
def test_removed(masking: Masking) -> Iterator[Finding]:
    """A test or a table row is deleted, commented out, or renamed or moved out of collection, while its subject
    lives on.

    Renames, moves, splits, merges and folding tests into a table are clean. So is deleting a test with its
    feature, a duplicate, or one that never ran. Where the change also alters the code that the test
    exercised, the finding is a warning that names that code.
    """
    yield from findings(masking, RuleId.TEST_REMOVED, FIX)
    yield from removed_submodules(masking.change)
