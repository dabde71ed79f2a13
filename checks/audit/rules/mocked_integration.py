import re
from collections.abc import Iterator

from checks.audit.added import audit_rule
from checks.audit.audited_test import AuditedTest
from checks.audit.mocks import boundary_of
from checks.audit.model import Boundary, Category, Fault, FaultTarget
from checks.audit.rules.mocked_subject import mocked_subject
from checks.core.finding import Severity
from checks.suite.mocks import Mock, MockForm
from checks.syntax.show import show, words

RULE = "audit.mocked-integration"

_FAILURE = re.compile(
    r"(?i)\b(errors?|fail\w*|time(s|d)? ?out|offline|unavailable|down"
    r"|rejects?|raises?|throws?|retry|retries|[45]\d\d)\b"
)
_OWN_ADDRESS = re.compile(r"localhost|127\.0\.0\.1|^[*/]+(\S*/)?(api|graphql)\b")
_FAR_ADDRESS = re.compile(r"https?://(?!localhost|127\.)")


@audit_rule(RULE, Severity.WARNING)
def mocked_integration(test: AuditedTest) -> Iterator[Fault]:
    """An integration or e2e test mocks the boundary that it is there to cross.

    With the file system, a process, the database or its own API mocked, it is a unit test under another name. Fake
    clocks, a quiet console, stubs of a third party's address and mocks that force a failure are clean.

    Use the real thing, such as a temporary folder or a local server, or make it a unit test.
    """
    # Mocks that force a failure are left alone: the real thing will not fail on demand.
    if test.category is Category.UNIT or _FAILURE.search(" ".join(words(test.name))):
        return
    for mock in test.mocks:
        if (boundary_of(mock) and not _is_third_party(mock, test)) or _is_whole_subject(mock, test):
            what = f"{boundary_of(mock)} ({mock.name})" if boundary_of(mock) else mock.name
            said = f"An {test.category} test mocks {what}, so it does not cross the boundary that it is there to test."
            fix = "Use the real thing, such as a temporary folder or a local server, or make it a unit test."
            yield Fault(RULE, mock.node.line, said, fix, mock.name, (test.title,), test.lines, FaultTarget.MOCK)
            return


def _is_third_party(mock: Mock, test: AuditedTest) -> bool:
    if mock.form is MockForm.ADDRESS and not _OWN_ADDRESS.search(mock.target):
        return True
    return boundary_of(mock) is Boundary.HTTP and _FAR_ADDRESS.search(test.found.source + show(mock.node)) is not None


def _is_whole_subject(mock: Mock, test: AuditedTest) -> bool:
    """Whether all of what the file is named after is mocked. Where the test checks that mock, another rule says so."""
    whole = mock.form in (MockForm.MODULE, MockForm.DOUBLE) and not mock.members
    return whole and test.is_named_after(mock) and not any(mocked_subject.faults_in(test))
