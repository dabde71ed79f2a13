"""How Ruby's runners declare tests, groups and hooks, and how they skip, focus and retry them."""

import re
from collections.abc import Iterator

from checks.languages.ruby.settings import exclusions
from checks.languages.ruby.specs import GROUPS
from checks.languages.shapes import closure
from checks.suite.condition import ALWAYS, Condition, atom, either, negation
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares, language_in
from checks.suite.model import Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, TRUE, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import number

_TESTS = ("it", "specify", "example", "scenario", "test", "its", "should")
_HOOKS = ("before", "after", "around", "setup", "teardown", "background", "prepend_before", "append_after")
_HOOK_METHODS = ("setup", "teardown", "before_setup", "after_setup", "before_teardown", "after_teardown", "cleanup")
_PARTS = {
    **dict.fromkeys(_TESTS, Declares.TEST),
    **dict.fromkeys(GROUPS, Declares.GROUP),
    **dict.fromkeys(_HOOKS, Declares.HOOK),
}
_PREFIXES = {"x": Effect.SKIP, "f": Effect.FOCUS}
_EFFECTS = {
    **dict.fromkeys(("skip", "omit"), Effect.SKIP),
    **dict.fromkeys(("pending", "pend"), Effect.EXPECT_FAILURE),
    "focus": Effect.FOCUS,
}
_SKIP_HELPER = re.compile(r"(?:skip|omit)_(if|on|when|for|in|under|unless|without|until)(?:_(\w+))?[!?]?")
_REMOVERS = ("undef", "undef_method", "remove_method", "private", "protected")
_TITLES = (Kind.STRING, Kind.TEMPLATE, Kind.NAME, Kind.ATTR, Kind.BINARY, Kind.CALL, Kind.INDEX)


def declared(statement: Node, scope: Scope) -> Declaration | None:
    if statement.kind == Kind.CLASS:
        return Declaration(Declares.GROUP, statement.text, statement)
    if statement.kind == Kind.FUNCTION and (scope.instance or (scope.parent and "_spec." not in scope.path)):
        if statement.text in _HOOK_METHODS:
            return Declaration(Declares.HOOK, statement.text, statement)
        required = any(parameter.kind == Kind.NAME for parameter in statement.parameters)
        if statement.text.startswith("test_") and not statement.decorators and (not required or _has_data(scope)):
            return Declaration(Declares.TEST, statement.text, statement, list(_hidden(statement, scope)))
    if statement.kind != Kind.CALL or (statement.receiver is not None and statement.receiver.text != "RSpec"):
        return None
    name, last = statement.name, statement.last
    body = last if last.kind == Kind.FUNCTION else None
    given = [argument for argument in statement.arguments if argument is not body]
    if name == "focus" and body is None and given and (inner := declared(given[0], scope)):
        return inner._replace(marks=[*inner.marks, Mark(Effect.FOCUS, statement.callee)])
    if name == "define_method" and body and given and _title(given[0]).startswith("test_"):
        return Declaration(Declares.TEST, _title(given[0]), body)
    marks = []
    if name not in _PARTS and name[:1] in _PREFIXES and name[1:] in (*_TESTS, *GROUPS):
        marks, name = [Mark(_PREFIXES[name[0]], statement.callee)], name[1:]
    elif name in ("skip", "pending", "focus") and given and (body or (name == "pending" and scope.parent)):
        marks, name = [Mark(_EFFECTS[name], statement.callee)], "it"
    part = _PARTS.get(name)
    if part is None or (body is None and (part is not Declares.TEST or not given or given[0].kind != Kind.STRING)):
        return _shoulda(statement, given) if name == "should" and given and scope.instance else None
    if part is Declares.HOOK:  # one with metadata runs for some tests only
        return None if given[1:] or len(statement.kids) > len(given) + 2 else Declaration(part, name, body)
    title = _title(given[0]) if given and given[0].kind in _TITLES else show(body.body if body else None)[1:-1]
    if part is Declares.GROUP and given[1:] and given[1].kind == Kind.STRING and not given[1].text.isidentifier():
        title = f"{title} {given[1].text}"
    if name == "its" and body and given:
        body = _about(body, given[0])
    metadata = _metadata(statement, given[1:])
    marks += (mark for key, node, value in metadata if (mark := _metadata_mark(key, node, value, scope)))
    marks += [Mark(Effect.SKIP, statement)] if body is None else []  # a to-do
    tags = [key for key, _, _ in metadata if key not in (*_EFFECTS, "if", "unless")]
    return Declaration(part, title, body, marks, list(_tables(body)) if part is Declares.GROUP and body else (), tags)


def _title(node: Node) -> str:
    return node.text if node.kind == Kind.STRING else show(node).strip('"')


def _has_data(scope: Scope) -> bool:
    """test-unit hands its tests the rows of `data`."""
    return scope.owner is not None and any(node.dotted == "data" for node in scope.owner.body.kids)


def _hidden(method: Node, scope: Scope) -> Iterator[Mark]:
    """Only public methods run. A bare `focus` stands before the method that it means."""
    earlier = [node for node in scope.block.kids if node.line < method.line] if scope.block else []
    bare = [node for node in earlier if node.kind == Kind.CALL and len(node.kids) == 1]
    access = [node for node in bare if node.dotted in ("private", "protected", "public")]
    if access and access[-1].dotted != "public":
        yield Mark(Effect.DROP, access[-1])
    if bare and bare[-1] is earlier[-1] and bare[-1].dotted == "focus":
        yield Mark(Effect.FOCUS, bare[-1])


def _shoulda(statement: Node, given: list[Node]) -> Declaration:
    """`should validate_presence_of(:name)` is a test and its check at once."""
    return Declaration(Declares.TEST, show(given[0]), closure(statement, statement))


def _about(body: Node, attribute: Node) -> Node:
    """`its(:size)` has that attribute of the subject for its subject."""
    subject = attribute.made(Kind.NAME, "subject")
    member = attribute.made(Kind.CALL, "", attribute.made(Kind.ATTR, _title(attribute), subject))
    statements = (attribute.made(Kind.ASSIGN, "=", subject, member), *body.body.kids)
    return body._replace(kids=(body.signature, body.body._replace(kids=statements)))


def _tables(body: Node) -> Iterator[DataTable]:
    """rspec-parameterized's `where(:a, :b) { [[1, 2]] }`."""
    for node in body.body.kids:
        if node.dotted == "where" and node.last.kind == Kind.FUNCTION and (rows := node.last.body.kids):
            names = [name.made(Kind.NAME, name.text) for name in node.arguments[:-1]]
            listed = rows[-1] if rows[-1].kind == Kind.LIST else node.made(Kind.LIST, "", *map(_cells, rows))
            yield DataTable(names[0] if len(names) == 1 else node.made(Kind.LIST, "", *names), listed)


def _cells(row: Node) -> Node:
    if not row.is_a(Kind.BINARY, "|"):
        return row.made(Kind.LIST, "", row)
    return row.made(Kind.LIST, "", *_cells(row.left).kids, row.right)


def _metadata(call: Node, rest: list[Node]) -> list[tuple[str, Node, Node]]:
    """Each key, the code that gives it, and its value."""
    found = [(node.text, node, TRUE) for node in rest if node.kind == Kind.STRING and node.text.isidentifier()]
    found += [(node.text, node, node.value) for node in call.kids if node.kind == Kind.KEYWORD]
    pairs = (pair for node in rest if node.kind == Kind.MAP for pair in node.kids if pair.kind == Kind.PAIR)
    return found + [(pair.key.text, pair, pair.value) for pair in pairs]


def _metadata_mark(key: str, node: Node, value: Node, scope: Scope) -> Mark | None:
    if key in ("skip", "pending", "focus"):
        return Mark(_EFFECTS[key], node, _holds(value, scope))
    if key in ("if", "unless"):
        return Mark(Effect.SKIP, node, _holds(value, scope) if key == "unless" else negation(_holds(value, scope)))
    if key in ("retry", "retries", "flaky"):
        return Mark(Effect.RETRY, node, times=(number(scope.value(value)) or 2) - (key != "retries"))
    excluded = exclusions(scope.module).get(key)
    return None if excluded is None or value.text == "false" else Mark(Effect.SKIP, node, excluded)


def _holds(value: Node, scope: Scope) -> Condition:
    """A reason counts as true, so `skip: ("why" if windows?)` is a skip on Windows."""
    while value.kind == Kind.BLOCK and value.kids:
        value = value.last
    if value.kind == Kind.IF and value.otherwise == EMPTY:
        return read_guard(value.condition, scope)
    return ALWAYS if value.kind == Kind.TEMPLATE else read_guard(value, scope)


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    if node.kind == Kind.THROW and node.kids and node.value.name in ("Skip", "OmittedError"):
        yield Mark(Effect.SKIP, node)
    if node.kind not in (Kind.CALL, Kind.NAME):
        return
    name, arguments = node.name, node.arguments
    if name == "send" and arguments and arguments[0].text in _REMOVERS:
        name, arguments = arguments[0].text, arguments[1:]
    if name in _REMOVERS:
        names = (scope.value(given).text for given in arguments)
        yield from (Mark(Effect.DROP, node, target=test) for test in names if test.startswith("test_"))
    elif name == "run_with_retry":
        yield Mark(Effect.RETRY, node, times=(number(node.keyword("retry")) or 2) - 1)
    elif node.receiver is not None and node.receiver.text != "self":
        return
    elif name in ("skip", "omit", "pending", "pend") and scope.lookup(name) is None:
        yield Mark(_EFFECTS[name], node)
    elif helper := _SKIP_HELPER.fullmatch(name):
        yield from _helper_marks(node, helper[1], helper[2], scope)


def _helper_marks(call: Node, link: str, ending: str | None, scope: Scope) -> Iterator[Mark]:
    """`skip_on :windows`. A helper that says plainly what it does is followed; the rest are read by their name."""
    helper = language_in(scope.module).called(call if call.kind == Kind.CALL else call.made(Kind.CALL, "", call), scope)
    parts = helper.node.walk() if helper else ()
    if helper and not any(part.kind in (Kind.FOR, Kind.ASSIGN, Kind.SPREAD) for part in parts):
        return
    given = [Node(Kind.STRING, ending)] if ending else call.arguments[: 1 if call.name.startswith("omit") else None]
    words = [node.text for node in given if node.kind == Kind.STRING and " " not in node.text]
    conditions = [read_guard(Node(Kind.OTHER, word), scope) for word in words]
    conditions += [read_guard(node, scope) for node in given if node.kind not in (Kind.STRING, Kind.TEMPLATE)]
    when = either(*conditions) if conditions and not (ending and call.arguments) else atom(show(call))
    yield Mark(Effect.SKIP, call, negation(when) if link in ("unless", "without", "until") else when)
