from collections.abc import Iterator

from checks.core.finding import Finding, Severity, Side
from checks.core.roles import Role
from checks.core.rule import rule
from checks.masking.comparison import Masking
from checks.masking.findings import in_fixtures

FIX = "Make the file readable, or have a maintainer read the change and waive this."


@rule("masking.unreadable", Severity.ERROR)
def unreadable(masking: Masking) -> Iterator[Finding]:
    """A changed test file is past a limit or defeats the parser, so nothing is known of it.

    Otherwise padding a file would hide any change to it. Mere syntax errors are not this: what parses is checked,
    and the file is listed as unchecked.
    """
    change = masking.change
    base, head = masking.comparison.suites.both
    for path in masking.comparison.suites.affected.files:
        file = change.files[path]
        reason = head.unreadable.get(path) or base.unreadable.get(path)
        was_read = file.base is not None and path not in base.unreadable
        if reason and (change.role(path) is Role.TEST or was_read):
            blobs = tuple(entry.blob for entry in (file.base, file.head) if entry)
            side = Side.HEAD if file.head else Side.BASE
            yield Finding(f"Nothing is known of the tests in this file. {reason}", FIX, path, 1, side, tokens=blobs)
    yield from in_fixtures(masking, "masking.unreadable")
