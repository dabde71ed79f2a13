import re
from collections.abc import Iterator

from checks.audit.added import audit_rule
from checks.audit.audited_test import AuditedTest
from checks.audit.model import Fault
from checks.core.finding import Severity
from checks.core.text import shortened
from checks.syntax.node import Kind, links

RULE = "audit.call-only"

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


@audit_rule(RULE, Severity.NOTICE)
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
        yield Fault(RULE, line, message, fix, shortened(module.source(*positive[0])), (test.title,), affected)
