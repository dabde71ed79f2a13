"""The rules about what a test does with its mocks."""

import re
from collections.abc import Iterator

from checks.audit.added import audit_rule
from checks.audit.audited_test import AuditedTest, is_about, is_product
from checks.audit.mocks import Boundary, boundary_of
from checks.audit.model import Category, Fault, FaultTarget
from checks.core.finding import Severity
from checks.core.text import shortened
from checks.suite.mocks import Mock, MockForm
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show, words

_FAILURE = re.compile(
    r"(?i)\b(errors?|fail\w*|time(s|d)? ?out|offline|unavailable|down"
    r"|rejects?|raises?|throws?|retry|retries|[45]\d\d)\b"
)
_OWN_ADDRESS = re.compile(r"localhost|127\.0\.0\.1|^[*/]+(\S*/)?(api|graphql)\b")
_FAR_ADDRESS = re.compile(r"https?://(?!localhost|127\.)")
_CALL_CHECK = (
    r"\bto(HaveBeen|Be)(Last|Nth)?Called|\bassert_(not_)?(called|awaited|any_call|any_await|has_calls|has_awaits)"
    r"|\.(called|notCalled|calledOnce\w*|calledTwice|calledWith\w*|call_count|callCount|await_count)\b"
    r"(?!\s*=[^=])"
    r"|\b(co)?[vV]erify(NoMoreInteractions|NoInteractions|Order|Sequence)?"
    r"(\(\w++(, [^;]{1,40})?\)\s*\.\w|(\([^()]*\))? \{)"
    r"|\.Verify\(\w+ =>|\.(DidNot)?Received?\(\d*\)\.|\.MustHaveHappened|\bhave_received\b"
    r"|\bexpect\(.*\)\.(not_)?to receive\b"
    r"|\.Assert(Not)?(Called|NumberOfCalls|Expectations)\(|\bshouldHaveReceived\(|->expects\("
    r"|\.expect_\w+\(\)|\.EXPECT\(\)|\.expects\(:"
)
_NOT_CALLED = r"(\b|_)not[._]|Not[A-Z]|notCalled|(?i:never)|No(More)?Interactions|(Times\(|exactly = |== )0\b"


@audit_rule("audit.mocked-subject", Severity.WARNING)
def mocked_subject(test: AuditedTest) -> Iterator[Fault]:
    """A test mocks the very thing that it tests.

    It calls a stub and checks the answer that it made up, so it passes whatever the real code does. Mocking what
    the subject depends on is clean, and so is a spy that lets the real code run.

    Call the real subject.
    """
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
            yield Fault(mock.node.line, message, fix, mock.name, (test.title,), test.lines, FaultTarget.MOCK)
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


@audit_rule("audit.mocked-integration", Severity.WARNING)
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
            yield Fault(mock.node.line, said, fix, mock.name, (test.title,), test.lines, FaultTarget.MOCK)
            return


def _is_third_party(mock: Mock, test: AuditedTest) -> bool:
    if mock.form is MockForm.ADDRESS and not _OWN_ADDRESS.search(mock.target):
        return True
    return boundary_of(mock) is Boundary.HTTP and _FAR_ADDRESS.search(test.found.source + show(mock.node)) is not None


def _is_whole_subject(mock: Mock, test: AuditedTest) -> bool:
    """Whether all of what the file is named after is mocked. Where the test checks that mock, another rule says so."""
    whole = mock.form in (MockForm.MODULE, MockForm.DOUBLE) and not mock.members
    return whole and test.is_named_after(mock) and not any(mocked_subject.faults_in(test))


@audit_rule("audit.call-only", Severity.NOTICE)
def call_only(test: AuditedTest) -> Iterator[Fault]:
    """A test asserts that a mock was called, and nothing about a result or state.

    It shows how the code goes about its work, not that the work comes out right. A test that also checks a result
    or an error is clean, and so is one that only checks that something was not called.

    Check what the code returns or changes as well.
    """
    module, own = test.module, test.lines
    asserted = (node for node in test.body.kids if node.kind == Kind.ASSERT or links(node)[0].name == "expect")
    if not test.mocks or not re.search(_CALL_CHECK, test.found.source):
        return
    if not all(re.search(_CALL_CHECK, module.source(node.line, node.end)) for node in asserted):
        return
    places = {check.place for check in test.checks if check.entry}
    if any(place.path != module.path for place in places):
        return
    spans = {(place.line, place.end) for place in places}
    if not all(re.search(_CALL_CHECK, module.source(*span)) for span in spans):
        return
    # Some libraries' expectations are no assertions in themselves.
    stated = (n for n in test.body.kids if n.line in own and n.kind == Kind.CALL)
    spans |= {(n.line, n.end) for n in stated if re.search(_CALL_CHECK, module.source(n.line, n.line))}
    positive = sorted(span for span in spans if not re.search(_NOT_CALLED, module.source(*span)))
    if positive:
        message = f'"{test.name}" checks that a mock was called, and nothing about a result or a state.'
        fix = "Also check what the code returns or changes."
        affected = frozenset(at for first, last in spans for at in range(first, last + 1))
        line = next((first for first, _ in positive if first in own), test.found.node.line)
        yield Fault(line, message, fix, shortened(module.source(*positive[0])), (test.title,), affected)
