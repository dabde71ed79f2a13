import re
from collections.abc import Iterator

from checks.audit.added import audit_rule
from checks.audit.audited_test import AuditedTest, is_about, is_product
from checks.audit.model import Fault, FaultTarget
from checks.core.finding import Severity
from checks.suite.mocks import Mock, MockForm
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show

RULE = "audit.mocked-subject"


@audit_rule(RULE, Severity.WARNING)
def mocked_subject(test: AuditedTest) -> Iterator[Fault]:
    """A test mocks the very thing that it tests.

    It calls a stub and checks the answer that it made up, so it passes whatever the real code does. Mocking what
    the subject depends on is clean, and so is a spy that lets the real code run.

    Call the real subject.
    """
    # The test calls a stub itself, and checks the answer that it made up.
    if not any(mock.form in (MockForm.MODULE, MockForm.MEMBER) for mock in test.mocks):
        return
    inside = (mock for mock in test.mocks if mock.node.line in test.lines)
    stubbing = {id(each) for mock in inside for link in _own_part(mock) for each in link.walk()}
    calls = [node for node in test.body.walk() if node.kind == Kind.CALL and id(node) not in stubbing]
    stubs = [(call, next((mock for mock in test.mocks if _stands_for(mock, call, test)), None)) for call in calls]
    real = [call for call, mock in stubs if not mock and is_product(call)]
    for call, mock in stubs:
        if mock is None or re.search(r"(?i)restore|\.stop\(|\.undo\(", test.found.source):
            continue
        namesake = mock.form is MockForm.MODULE and test.is_named_after(mock)
        if (namesake or not real) and any(is_about(check, call) for check in test.checks):
            name = call.dotted or call.name
            message = f"{name} is mocked, and is also what the test checks: it gets back the answer that it made up."
            fix = f"Call the real {name}, and mock only what it depends on."
            yield Fault(RULE, mock.node.line, message, fix, mock.name, (test.title,), test.lines, FaultTarget.MOCK)
            return


def _own_part(mock: Mock) -> list[Node]:
    """A stub's own code, without the block that it is in force for."""
    return [mock.node.callee] if mock.last and mock.node.kind == Kind.CALL else [mock.node]


def _stands_for(mock: Mock, call: Node, test: AuditedTest) -> bool:
    scope = test.found.scope
    if mock.form is MockForm.MODULE:
        imported = scope.lookup(links(call)[0].name)
        source = imported and imported.node.kind == Kind.IMPORT and imported.node.text
        same = source and re.sub(r"\.[cm]?[jt]s$", "", source) == re.sub(r"\.[cm]?[jt]s$", "", mock.target)
        return bool(same) and (not mock.members or call.name in mock.members) and not call.name.startswith("mock")
    early = mock.node.line in test.lines and call.line < mock.node.line
    if mock.form is not MockForm.MEMBER or call.name not in mock.members or early or 0 < mock.last < call.line:
        return False
    if call.receiver is None:
        return not mock.target
    return mock.target in (show(call.receiver), scope.qualified(call.receiver)) and bool(mock.target)
