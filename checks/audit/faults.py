"""The ways in which a test can pass without showing that the product works."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from checks.audit.mocks import Form, Mock, own_words
from checks.audit.model import Category, Fault, Flaw
from checks.lazy import regex
from checks.suite.body import Body
from checks.suite.model import Check, Mark
from checks.suite.outline import Found
from checks.suite.project import Module
from checks.suite.reading import read
from checks.syntax.node import EMPTY, Kind, Node, is_literal, links
from checks.syntax.show import show, words
from checks.text import shortened

_CALL_CHECK = regex(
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
_NOT_CALLED = regex(r"(\b|_)not[._]|Not[A-Z]|notCalled|(?i:never)|No(More)?Interactions|(Times\(|exactly = |== )0\b")
# The first word of a call that belongs to a test framework or to the language, not to the product.
_FRAMEWORK = regex(
    r"expect|assert|refute|verify|should|must|mock|mocked|stub|spy|patch|setattr|allow|receive|described|when|every"
    r"|to|eq|eql|equal|be|is|any|fn|len|str|int|list|dict|new|print|log|unwrap|close|fake|use"
)
_FAILURE = regex(
    r"(?i)\b(errors?|fail\w*|time(s|d)? ?out|offline|unavailable|down"
    r"|rejects?|raises?|throws?|retry|retries|[45]\d\d)\b"
)
_ASSERTERS = ("assert", "Assert", "expect", "assertThat")
_MADE_UP = {"mock", "mocked", "fake", "dummy", "stub", "stubbed", "handmade"}


class Case:
    """A test, with what the audit needs to know of it. Reading its checks is slow, so that waits for a suspicion."""

    def __init__(self, found: Found, category: Category, mocks: Sequence[Mock], module: Module) -> None:
        self.found = found
        self.category = category
        self.mocks = mocks  # those in force in it
        self.module = module

    @cached_property
    def own(self) -> tuple[list[Check], list[Mark]]:
        """Its checks and marks without those of its hooks and fixtures, which take far longer to read."""
        code = self.found.declared.body
        if code is None or code.kind != Kind.FUNCTION:
            test = read(self.found, abridged=True)
            return list(test.checks), list(test.marks)
        scope = self.found.scope.inner()
        scope.bind(code.kids[0], None)
        body = Body(self.module.language, abridged=True)
        marks = body.read(self.found, code, scope, None)
        return body.record.checks, [*self.found.marks, *marks]

    @property
    def checks(self) -> list[Check]:
        return self.own[0]

    @property
    def name(self) -> str:
        return self.found.declared.name

    @property
    def title(self) -> str:
        return " > ".join((*self.found.groups, self.name))

    @property
    def body(self) -> Node:
        code = self.found.declared.body
        return code.body if code and code.kind == Kind.FUNCTION else EMPTY

    @cached_property
    def lines(self) -> frozenset[int]:
        return frozenset(range(self.found.node.line, self.found.node.end + 1))


def mocked_subject(case: Case) -> Iterator[Fault]:
    """The test calls a stub itself, and checks the answer that it made up."""
    if not any(mock.form in (Form.MODULE, Form.MEMBER) for mock in case.mocks):
        return
    inside = (mock for mock in case.mocks if mock.node.line in case.lines)
    stubbing = {id(each) for mock in inside for link in _own_part(mock) for each in link.walk()}
    calls = [node for node in case.body.walk() if node.kind == Kind.CALL and id(node) not in stubbing]
    stubs = [(call, next((mock for mock in case.mocks if _stands_for(mock, call, case)), None)) for call in calls]
    real = [call for call, mock in stubs if not mock and _is_product(call)]
    for call, mock in stubs:
        if mock is None or re.search(r"(?i)restore|\.stop\(|\.undo\(", case.found.source):
            continue
        namesake = mock.form is Form.MODULE and bool(own_words(mock)) and own_words(mock) == _namesake(case.module.path)
        if (namesake or not real) and any(_is_about(check, call) for check in case.checks):
            name = call.dotted or call.name
            message = f"{name} is mocked, and is also what the test checks: it gets back the answer that it made up."
            fix = f"Call the real {name}, and mock only what it depends on."
            yield Fault(Flaw.MOCKED_SUBJECT, mock.node.line, message, fix, mock.name, (case.title,), case.lines)
            return


def _own_part(mock: Mock) -> list[Node]:
    """A stub's own code, without the block that it is in force for."""
    return [mock.node.callee] if mock.last and mock.node.kind == Kind.CALL else [mock.node]


def _namesake(path: str) -> set[str]:
    return set(words(path.rpartition("/")[2].rpartition(".")[0])) - {"test", "tests", "spec", "unit", "integration"}


def _stands_for(mock: Mock, call: Node, case: Case) -> bool:
    scope = case.found.scope
    if mock.form is Form.MODULE:
        imported = scope.lookup(links(call)[0].name)
        source = imported and imported.node.kind == Kind.IMPORT and imported.node.text
        same = source and re.sub(r"\.[cm]?[jt]s$", "", source) == re.sub(r"\.[cm]?[jt]s$", "", mock.target)
        return bool(same) and (not mock.members or call.name in mock.members) and not call.name.startswith("mock")
    early = mock.node.line in case.lines and call.line < mock.node.line
    if mock.form is not Form.MEMBER or call.name not in mock.members or early or 0 < mock.last < call.line:
        return False
    if call.receiver is None:
        return not mock.target
    return mock.target in (show(call.receiver), scope.qualified(call.receiver)) and bool(mock.target)


def _is_product(call: Node) -> bool:
    names = (words(name)[:1] for name in (call.name, links(call)[0].name if links(call)[0].name in _ASSERTERS else ""))
    constructs = (
        call.receiver is None and call.name[:1].isupper() and not any(a.kind == Kind.NAME for a in call.arguments)
    )
    return not constructs and not any(_FRAMEWORK.fullmatch("".join(first)) for first in names)


def _is_about(check: Check, call: Node) -> bool:
    """Whether a check looks at what a call returned, or at a part of it."""
    subject = check.subject.kids[1] if check.subject.dotted == "len" and check.subject.arguments else check.subject
    return any(link.kind == Kind.CALL and (link.name, link.line) == (call.name, call.line) for link in links(subject))


def call_only(case: Case) -> Iterator[Fault]:
    module, own = case.module, case.lines
    asserted = (node for node in case.body.kids if node.kind == Kind.ASSERT or links(node)[0].name == "expect")
    if not case.mocks or not _CALL_CHECK.search(case.found.source):
        return
    if not all(_CALL_CHECK.search(module.source(node.line, node.end)) for node in asserted):
        return
    places = {check.place for check in case.checks if check.entry}
    if any(place.path != module.path for place in places):
        return
    spans = {(place.line, place.end) for place in places}
    if not all(_CALL_CHECK.search(module.source(*span)) for span in spans):
        return
    # Some libraries' expectations are no assertions in themselves.
    stated = (n for n in case.body.kids if n.line in own and n.kind == Kind.CALL)
    spans |= {(n.line, n.end) for n in stated if _CALL_CHECK.search(module.source(n.line, n.line))}
    positive = sorted(span for span in spans if not _NOT_CALLED.search(module.source(*span)))
    if positive:
        message = f"{case.name} checks that a mock was called, and nothing about a result or a state."
        fix = "Also check what the code returns or changes."
        affected = frozenset(at for first, last in spans for at in range(first, last + 1))
        line = next((first for first, _ in positive if first in own), case.found.node.line)
        yield Fault(Flaw.CALL_ONLY, line, message, fix, shortened(module.source(*positive[0])), (case.title,), affected)


def mocked_integration(case: Case) -> Iterator[Fault]:
    """Mocks that force a failure are left alone: the real thing will not fail on demand."""
    if case.category is Category.UNIT or _FAILURE.search(" ".join(words(case.name))):
        return
    for mock in case.mocks:
        elsewhere = mock.form is Form.ADDRESS and not re.search(
            r"localhost|127\.0\.0\.1|^[*/]+(\S*/)?(api|graphql)\b", mock.target
        )
        third_party = (
            re.search(r"https?://(?!localhost|127\.)", case.found.source + show(mock.node)) and mock.boundary == "HTTP"
        )
        namesake = (
            mock.form in (Form.MODULE, Form.DOUBLE)
            and own_words(mock)
            and own_words(mock) == _namesake(case.module.path)
        )
        whole = namesake and not mock.members and not any(mocked_subject(case))
        if (mock.boundary and not elsewhere and not third_party) or whole:
            what = f"{mock.boundary} ({mock.name})" if mock.boundary else mock.name
            message = (
                f"An {case.category} test mocks {what}, so it does not cross the boundary that it is there to test."
            )
            fix = "Use the real thing, such as a temporary folder or a local server, or make it a unit test."
            yield Fault(Flaw.MOCKED_INTEGRATION, mock.node.line, message, fix, mock.name, (case.title,), case.lines)
            return


def broken_chain(case: Case) -> Iterator[Fault]:
    """One step's result is only looked at, and the next step gets a look-alike that the test wrote itself."""
    if case.category is Category.UNIT:
        return
    nodes = list(case.body.walk())
    assigned = [
        (n.kids[0].text, _awaited(n.kids[1])) for n in nodes if n.kind == Kind.ASSIGN and n.kids[0].kind == Kind.NAME
    ]
    literals = {name: value for name, value in assigned if _is_data(value)}
    steps = [node for node in nodes if node.kind == Kind.CALL and _is_product(node)]
    if not any(_is_data(literals.get(each.text, each)) for step in steps[1:] for each in step.arguments):
        return
    checking = {at for check in case.checks for at in range(check.place.line, check.place.end + 1) if check.entry}
    for name, step in assigned:
        uses = (node for node in nodes if node[:2] == (Kind.NAME, name) and node.line > step.end)
        if step not in steps or any(use.line not in checking for use in uses):
            continue
        for later in (each for each in steps if each.line > step.end and each.name != step.name):
            if any(node[:2] == (Kind.NAME, name) for node in later.walk()):
                break
            for argument in later.arguments:
                data = literals.get(argument.text) if argument.kind == Kind.NAME else argument
                fed_before = any(show(argument) == show(each) for each in step.arguments)
                if data and _is_data(data) and not fed_before and _imitates(argument, data, name, step, case):
                    message = f"{later.name} gets data that the test wrote, in place of what {step.name} returned."
                    fix = f"Pass {name} on, so that the test shows that the two steps fit."
                    affected = frozenset(range(min(data.line, later.line), case.found.node.end))
                    yield Fault(Flaw.BROKEN_CHAIN, later.line, message, fix, show(later), (case.title,), affected)
                    return


def _awaited(node: Node) -> Node:
    return node.kids[0] if node.kind == Kind.AWAIT else node


def _is_data(node: Node) -> bool:
    made = node.kind == Kind.CALL and (node.name[:1].isupper() or node.name in ("new", "of", "listOf", "mapOf"))
    return (
        bool(node.kids[made:])
        and (made or node.kind in (Kind.LIST, Kind.MAP))
        and all(is_literal(k) or _is_data(k) for k in node.kids[made:])
    )


def _imitates(argument: Node, data: Node, result: str, step: Node, case: Case) -> bool:
    said = set(words(argument.text)) if argument.kind == Kind.NAME else set()
    about = [check for check in case.checks if _is_about(check, step)]
    same = any(show(check.expected) == show(data) for check in about)
    keys = {pair.kids[0].text for pair in data.walk() if pair.kind == Kind.PAIR}
    looked_at = {
        check.subject.text or show(check.subject.kids[-1]).strip('"')
        for check in about
        if check.subject.kind in (Kind.ATTR, Kind.INDEX)
    }
    return (
        same or bool(said & _MADE_UP) or set(words(result)) < said or (len(keys & looked_at) > 0 and keys >= looked_at)
    )
