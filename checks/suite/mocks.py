"""The test doubles of a file, in the spellings of each language's mocking libraries."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from checks.suite.scope import Module
from checks.syntax.node import Kind, Node, is_literal, links
from checks.syntax.show import show

_SIGNS = (
    "mock|stub|spy|patch|fake|double|substitute|nock|.fn(|.route(|intercept|receive|responses|respx|sinon|setupserver"
    "|thenreturn|willreturn|doreturn|every {|.return(|.returns(|.expects(|.expect_|.expect()"
)


class MockForm(Enum):
    MODULE = auto()  # `target` is a module, and `members` those that it replaces, if not all
    MEMBER = auto()  # `members` of `target` give a made-up answer
    DOUBLE = auto()  # an object that stands in for the type `target`, if it says one
    ADDRESS = auto()  # requests to `target` get a made-up answer
    SPY = auto()  # the real thing runs


class Mock(NamedTuple):
    form: MockForm
    target: str
    members: tuple[str, ...]
    node: Node  # the whole chain of calls
    last: int = 0  # the last line on which it is in force, where a block bounds it

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.target, *(self.members if self.form is not MockForm.MODULE else ()))))


_MAY_MOCK = frozenset({Kind.WITH, Kind.MAP, Kind.ASSIGN, Kind.CALL})
_MODULE_MOCKS = re.compile(r"(vi|jest)\.(mock|doMock|unstable_mockModule)|(t\.)?mock\.module|td\.replace(Esm)?")
_DOUBLES = re.compile(
    r"(vi|jest|mock|t\.mock)\.fn|sinon\.(stub|spy|fake|mock|createStubInstance)|jasmine\.createSpy(Obj)?"
    r"|(\w+\.)?(Mock|MagicMock|AsyncMock|NonCallableMock|create_autospec)|(Mockito\.|Mockery\.|Minitest\.)?(mock|Mock\.new)|mockk"
    r"|mock(Static|Construction|kObject|kStatic)|(instance_|class_|object_)?double|(this\.)?(create(Partial)?(Mock|Stub)|getMockBuilder|prophesize)"
    r"|Substitute\.For|A\.Fake|Mock\.Of|(\w+\.)?NewMock\w+|Mock[A-Z]\w+\.(new|default)|sqlmock\.New|mocks\.New\w+"
)
_ADDRESSES = re.compile(
    r"nock|(\w+\.)?(page|context)\.route|cy\.intercept|stub_request|fetchMock\.\w+|httpmock\.RegisterResponder|gock\.New"
    r"|(responses|respx|requests_mock|httpx_mock)\.(add|add_response|get|post|put|delete|register_uri)|Http\.fake|stubFor"
)
_REPLIES = r"fulfill|\breply\(|fixture|body|statusCode"
_PATCHES_BY_NAME = r"(\w+\.){0,2}patch|monkeypatch\.setattr|(vi|jest)\.stubGlobal"
_REPLACES = r"(\w+\.){0,2}patch\.object|monkeypatch\.setattr|(sinon|sandbox|cy)\.(stub|replace)|spyOn"
_SPIES = r"\w+\.spyOn|(t\.)?mock\.method|(sinon|sandbox|mocker)\.spy"
_ANSWERS = re.compile(
    r"mock(Impl|Return|Resolved|Rejected)\w*|then(Return|Throw|Answer)\w*|will(Return|Throw)\w*|[rR]eturns?(Async|Many)?"
    r"|returning|return_const|and_?(return|raise|Return|Throw)\w*|answers|throws|resolves|rejects|callsFake|returnValue|callFake"
)
_RUNS_ANYWAY = (
    r"and_(call|wrap)_original|callThrough|thenCallRealMethod|CallBase|passthru|wraps=|autospec=true.*side_effect"
)
_ANNOTATED = r"(?m)^[ \t]*+@(Mock|MockK|MockBean|MockitoBean|RelaxedMockK)\b[^\n]{0,200}"
_MOCK_TYPE = re.compile(r"(?:\w+\.)?[mM]ock([A-Z]\w*)")
_TYPE_IN_NAME = r"(?:Mock|mocks\.New|^(?=sqlmock))([A-Z]\w+|sqlmock)"
_TYPE = r"(?:<|\(\s*+)(?:[a-z]\w*+\.)*+([A-Z]\w++)"


def may_hold_mocks(text: str) -> bool:
    """Whether a file's text has a mocking library's words. Plain searches beat a regular expression many times."""
    lowered = text.lower()
    return any(sign in lowered for sign in _SIGNS.split("|"))


def mocks_of(module: Module) -> list[Mock]:
    if not may_hold_mocks(module.text):
        return []
    return sorted([*_annotated(module), *mocks_among(module.tree.root.walk(), module)], key=lambda mock: mock.node.line)


def mocks_among(nodes: Iterable[Node], module: Module) -> list[Mock]:
    """Those that some nodes of a file make. The nodes come in source order, each before its parts."""
    found = []
    inner: set[int] = set()
    bounds: dict[int, int] = {}
    for node in (node for node in nodes if node.kind in _MAY_MOCK):
        if node.kind == Kind.WITH:
            bounds |= {id(each.value if each.kind == Kind.ASSIGN else each): node.end for each in node.resources}
        mock = None
        if found_type := _MOCK_TYPE.fullmatch(_type_made(node)):
            mock = Mock(MockForm.DOUBLE, found_type[1], (), node)
        elif node.kind == Kind.ASSIGN:
            mock = _assigned(node, module)
        elif node.kind == Kind.CALL and id(node) not in inner:
            chain = links(node)
            inner.update(map(id, chain))
            mock = _chained(node, [link for link in chain if link.kind == Kind.CALL], module)
        if mock:
            form = MockForm.SPY if mock.form is MockForm.MEMBER and re.search(_RUNS_ANYWAY, show(node)) else mock.form
            found.append(mock._replace(form=form, last=mock.last or bounds.get(id(node), 0)))
    return found


def _type_made(node: Node) -> str:
    """The type of a record literal, or the one in Go's `new(T)`."""
    if node.kind == Kind.MAP:
        return node.text
    return node.arguments[0].name if node.kind == Kind.CALL and node.dotted == "new" and node.arguments else ""


def _annotated(module: Module) -> Iterator[Mock]:
    for found in re.finditer(_ANNOTATED, module.text) if "@" in module.text else ():
        line = module.text.count("\n", 0, found.start()) + 1
        types = re.findall(r"(?<![@\w])[A-Z]\w++", module.source(line, line + 1))
        yield Mock(MockForm.DOUBLE, types[0] if types else "", (), Node(Kind.NAME, found[1], (), line, line))


def _assigned(node: Node, module: Module) -> Mock | None:
    """The mock that an assignment makes, as in `global.fetch = vi.fn()` or `cart.total.return_value = 3`."""
    target, value = node.kids
    if target.kind == Kind.ATTR and target.text in ("return_value", "side_effect"):
        return _member(target.owner, node)
    double = value.kind == Kind.CALL and any(
        _DOUBLES.fullmatch(link.dotted) for link in links(value) if link.kind == Kind.CALL
    )
    if target.kind == Kind.ATTR and double and target.owner.dotted not in module.language.self_names:
        return _member(target, node)
    return None


def _member(reference: Node, node: Node) -> Mock | None:
    """The mock of a stubbed member, such as `cart.total` or `cart.total(...)`."""
    if reference.kind == Kind.FUNCTION and reference.body.kids:
        reference = reference.body.last
    while reference.kind in (Kind.RETURN, Kind.AWAIT) and reference.kids:
        reference = reference.first
    return Mock(MockForm.MEMBER, show(reference.receiver), (reference.name,), node) if reference.name else None


def _chained(node: Node, calls: list[Node], module: Module) -> Mock | None:
    first = calls[0]
    dotted, given = first.dotted, first.arguments
    if dotted == "spyOn" and any(it.text == "bun:test" for it in module.scope.imports):
        dotted = "bun.spyOn"  # it runs the real thing, which Jasmine's does not
    answers = any(_ANSWERS.fullmatch(call.name) for call in calls)
    if given and _MODULE_MOCKS.fullmatch(dotted):
        written = (part.text for part in given[0].walk() if part.kind == Kind.STRING)
        return _module_mock(node, _target_of(first, module) or next(written, ""), given[1:])
    if _ADDRESSES.fullmatch(dotted):
        return _route(node, first, module)
    if given and given[0].kind == Kind.STRING and re.fullmatch(_PATCHES_BY_NAME, dotted):
        target, _, member = given[0].text.rpartition(".")
        is_member = "/" not in given[0].text and (target or "stub" in dotted)
        return Mock(MockForm.MEMBER, target, (member,), node) if is_member else None
    if given and dotted.endswith("patch.multiple"):
        return Mock(MockForm.MEMBER, _target_of(first, module), tuple(it.text for it in first.keywords), node)
    if given[1:] and ((replaces := re.fullmatch(_REPLACES, dotted)) or re.fullmatch(_SPIES, dotted)):
        form = MockForm.MEMBER if replaces or answers or given[2:] else MockForm.SPY
        return Mock(form, show(given[0]), (given[1].text,), node)
    if _DOUBLES.fullmatch(dotted):
        in_name = None if dotted.startswith("this.") else re.search(_TYPE_IN_NAME, dotted)
        kind = in_name or re.search(_TYPE, module.source(first.line, first.line).partition(first.name)[2][:200])
        return Mock(MockForm.DOUBLE, kind[1] if kind else "", (), node)
    return _stubbed(node, calls, answers)


def _target_of(call: Node, module: Module) -> str:
    """The text of a call's first argument, which may stand in a constant."""
    given = call.arguments
    return module.scope.value(given[0]).text if given and given[0].kind != Kind.CALL else ""


def _route(node: Node, call: Node, module: Module) -> Mock:
    answers = call.name not in ("route", "intercept") or re.search(_REPLIES, show(call))
    addresses = (text.strip('"') for text in map(show, module.scope.value(call).arguments) if "/" in text)
    address = next(addresses, _target_of(call, module))
    return Mock(MockForm.ADDRESS if answers else MockForm.SPY, address[:200], (), node)


def _stubbed(node: Node, calls: list[Node], answers: bool) -> Mock | None:
    """A member that is given an answer, in the many ways of saying `when this is called, return that`."""
    for at, call in enumerate(calls):
        name, given, receiver = call.name, call.arguments, call.receiver
        named = given[0].text if given and given[0].kind == Kind.STRING else ""
        if name == "to" and given and calls[0].name.startswith(("allow", "expect")) and calls[0].arguments:
            start = links(given[0])[0]
            if start.name == "receive" and start.arguments:
                return Mock(MockForm.MEMBER, show(calls[0].arguments[0]), (start.arguments[0].text,), node)
        elif (
            named
            and receiver
            and (name in ("stub", "stubs", "expects", "shouldReceive") or (answers and name in ("method", "On")))
        ):
            holder = links(receiver)[0] if name == "method" and receiver.kind == Kind.CALL else receiver
            holder = holder.receiver or holder if holder.name == "expects" else holder
            bounded = node.end if given[-1].kind == Kind.FUNCTION else 0
            return Mock(MockForm.MEMBER, show(holder), (named,), node, bounded)
        elif name in ("when", "whenever") and given and calls[0].name.startswith("do") and calls[at + 1 :]:
            return Mock(MockForm.MEMBER, show(given[0]), (calls[at + 1].name,), node)
        elif (name in ("every", "coEvery") and given and not receiver) or (
            answers and given and name in ("when", "whenever", "given", "CallTo", "mocked")
        ):
            return _member(given[0], node)
        elif answers and given and receiver and name in ("Setup", "SetupGet", "SetupSequence"):
            mock = _member(given[0], node)
            return mock and mock._replace(target=f"{show(receiver)}.Object")
        elif answers and receiver and name == "EXPECT" and calls[at + 1 :]:
            return Mock(MockForm.MEMBER, show(receiver), (calls[at + 1].name,), node)
        elif answers and receiver and name.startswith("expect_"):
            return Mock(MockForm.MEMBER, show(receiver), (name.removeprefix("expect_"),), node)
        elif receiver and _ANSWERS.fullmatch(name) and name.startswith(("mock", "Returns")):
            return _member(receiver, node)
    return None


def _module_mock(node: Node, module: str, rest: tuple[Node, ...]) -> Mock:
    factory = " ".join(map(show, rest))
    if '"spy": true' in factory:
        return Mock(MockForm.SPY, module, (), node)
    # A factory may keep the real module, or write a working fake. Only what it turns into mocks is sure to be one.
    parts = [each for part in rest for each in part.walk()]
    loaded = {it.target.text for it in parts if it.kind == Kind.ASSIGN and _loads_module(it.value, rest[0])}
    pairs = (it.kids for it in parts if it.kind == Kind.PAIR)
    members = tuple(key.text for key, value in pairs if not (is_literal(value) or _is_real(value, loaded)))
    return Mock(MockForm.MODULE, module, (members or ("",)) if rest else (), node)


def _loads_module(value: Node, factory: Node) -> bool:
    """`await importOriginal()`, under any name, or `jest.requireActual(...)`."""
    call = value.value if value.kind == Kind.AWAIT else value
    return call.name.endswith("Actual") or any(it.text == call.name for it in factory.parameters)


def _is_real(member: Node, loaded: set[str]) -> bool:
    """Whether a member comes from the module that its factory loads, as `shop.total` or `vi.fn(shop.total)` may."""
    is_loaded = any(it.kind == Kind.ATTR and it.owner.dotted in loaded for it in (member, *member.arguments))
    return is_loaded or re.search(r"(?i)actual|original", show(member)) is not None
