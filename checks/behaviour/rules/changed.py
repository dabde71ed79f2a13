from checks.core.finding import Finding, Severity
from checks.core.rule import rule


@rule("behaviour.changed", Severity.NOTICE)
def changed(changes: list[Finding]) -> list[Finding]:
    """An expected value, input or snapshot changes with product code that the test reaches, or a test goes with its
    subject.

    No tool can tell an intended change from a bug whose test followed it, so the reviewer gets the list, with each
    old and new value. Check that the description asks for every one of them.
    """
    return changes
