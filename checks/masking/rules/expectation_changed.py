import re
from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Severity, Side
from checks.core.roles import Role
from checks.core.rule import rule
from checks.masking.comparison import Comparison, Masking
from checks.masking.findings import findings
from checks.masking.loss import Harm

FIX = "Restore the expected value, or say in the description why it was wrong: CLARIFICATION <ticket>, and the test."
_SNAPSHOT = re.compile(r"\.(snap|golden|ambr)$|\.(approved|verified)\.\w+$|(^|/)(__snapshots__|[\w.-]+-snapshots)/")


@rule("masking.expectation-changed", Severity.WARNING, Severity.ERROR)
def expectation_changed(masking: Masking) -> Iterator[Finding]:
    """An expected value or a snapshot changes, and no product code does.

    It may be bent toward a defect, or toward stale case text. Where the product is right, a CLARIFICATION in the
    description or the changed spec, naming a ticket and the test or step, lowers this to a warning.
    """
    yield from findings(masking, Harm.BENT, FIX)
    yield from _snapshots(masking.change, masking.comparison)


def _snapshots(change: Change, comparison: Comparison) -> Iterator[Finding]:
    paths = [path for path in change.changed(Role.TEST_DATA) if _SNAPSHOT.search(path)]
    files = [file for file in map(change.files.__getitem__, paths) if file.base and file.head]
    if not files:
        return
    for path, base, head in () if comparison.product.edits else files:
        hunks = change.hunks(path)
        if base and head and hunks.removed and hunks.added:
            message = "The snapshot changed, and no product code did."
            yield Finding(message, FIX, path, min(hunks.added), Side.HEAD, tokens=(base.blob, head.blob))
