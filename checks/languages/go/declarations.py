"""How Go declares tests: functions and their subtests, suites, examples, and Ginkgo's containers."""

import re
from collections.abc import Iterator

from checks.languages.go.assertions import checks_of, is_handle
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares, language_in
from checks.suite.model import Accepts, Check, Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node, is_null
from checks.syntax.show import show
from checks.syntax.values import number

_TEST = re.compile(r"(Test|Fuzz)(?![a-z])")
_HOOK = re.compile(r"(Set[uU]p|TearDown|Before|After)(Test|Suite|SubTest)")
_OUTPUT = re.compile(r"//\s*((?:unordered )?)output:", re.IGNORECASE)
_NESTING = (Kind.BLOCK, Kind.IF, Kind.FOR, Kind.WHILE)
# What `_split` leaves in a group's body, for `declared` to meet again.
_PARTS = {"subtest": Declares.TEST, "own checks": Declares.TEST, "set-up": Declares.HOOK}
_GINKGO = {
    **dict.fromkeys(("It", "Specify", "DescribeTable"), Declares.TEST),
    **dict.fromkeys(("Describe", "Context", "When"), Declares.GROUP),
    **dict.fromkeys(("BeforeEach", "JustBeforeEach", "BeforeAll", "BeforeSuite"), Declares.HOOK),
    **dict.fromkeys(("AfterEach", "JustAfterEach", "AfterAll", "AfterSuite"), Declares.HOOK),
}
_PREFIXES = {"F": Effect.FOCUS, "P": Effect.SKIP, "X": Effect.SKIP}
_ENTRIES = ("Entry", "FEntry", "PEntry", "XEntry")


def declared(statement: Node, scope: Scope) -> Declaration | None:
    if statement.kind == Kind.CALL:
        return _ginkgo(statement, scope)
    if statement.kind == Kind.OTHER and statement.text in _PARTS:
        title, body = statement.kids
        if statement.text == "subtest":
            return _test(title.text, body, scope)
        return Declaration(_PARTS[statement.text], title.text, body)
    if statement.kind == Kind.CLASS and scope.parent is None:
        return _suite(statement, scope)
    if statement.kind != Kind.FUNCTION:
        return None
    name, parameters = statement.text, statement.parameters
    if scope.owner is not None:
        if _HOOK.fullmatch(name) or statement.decorators:
            return Declaration(Declares.HOOK, name, statement)
        return _test(name, statement, scope) if name.startswith("Test") else None
    if scope.parent is not None:
        return None
    if name.startswith("Example") and not parameters:
        return _example(statement, scope)
    takes_handle = len(parameters) == 1 and any(kind.name in ("T", "F") for kind in parameters[0].kids)
    if _TEST.match(name) and takes_handle and not _only_starts(statement):
        return _test(name, statement, scope)
    return None


def _test(name: str, function: Node, scope: Scope) -> Declaration:
    """A function with subtests is a group. What it does around them is their set-up, or a test if it checks much."""
    if function.kind != Kind.FUNCTION:
        return Declaration(Declares.TEST, name, function)
    with_subtests, without = _split(function.body, name)
    if without == function.body:
        return Declaration(Declares.TEST, name, function)
    own = function.made(Kind.FUNCTION, "", function.signature, without)
    inside = scope.inner()
    inside.bind(function.signature, None)
    part = function.made(Kind.OTHER, "own checks" if _checks_much(without, inside) else "set-up")
    first = part._replace(kids=(Node(Kind.STRING, name), own))
    body = with_subtests._replace(kids=(first, *with_subtests.kids))
    return Declaration(Declares.GROUP, "", function.made(Kind.FUNCTION, "", function.signature, body))


def _split(node: Node, name: str) -> tuple[Node, Node]:
    """Code with its subtests named, and the same without them."""
    arguments = node.arguments
    if node.name == "Run" and len(arguments) == 2 and arguments[1].kind == Kind.FUNCTION and node.receiver:
        title = f"{name}/{arguments[0].text}" if arguments[0].kind == Kind.STRING else name
        handles = [kind.name for parameter in arguments[1].parameters for kind in parameter.kids]
        if handles in (["T"], ["C"]) or (not arguments[1].parameters and node.receiver.kind == Kind.NAME):
            return node.made(Kind.OTHER, "subtest", Node(Kind.STRING, title), arguments[1]), EMPTY
    if node.kind not in _NESTING or not node.kids:
        return node, node
    named, without = zip(*(_split(kid, name) for kid in node.kids), strict=True)
    return node._replace(kids=named), node._replace(kids=without)


def _checks_much(node: Node, scope: Scope) -> bool:
    """Whether code checks more than that its set-up went without errors."""
    if node.kind == Kind.IF and node.condition.text == "!=" and is_null(node.condition.right):
        return False
    if node.kind in _NESTING:
        return any(_checks_much(kid, scope) for kid in node.kids)
    return any(check.expected is None or not is_null(check.expected) for check in checks_of(node, scope))


def _only_starts(function: Node) -> bool:
    """Whether a function runs a suite: Ginkgo's, gocheck's or testify's."""
    return any(
        node.name in ("RunSpecs", "TestingT")
        or (node.dotted.lower().endswith("suite.run") and len(node.arguments) == 2)
        for node in function.body.kids
    )


def _suite(node: Node, scope: Scope) -> Declaration | None:
    """A type whose methods are tests. The function that runs it is read as its first hook."""
    members = (member for ancestor in scope.of_class(node).lineage() for member in ancestor.names.values())
    tests = (m.node for m in members if m.node.kind == Kind.FUNCTION and m.node.text.startswith("Test"))
    if not any(all(kind.name == "C" for p in test.parameters[:-1] for kind in p.kids or (p,)) for test in tests):
        return None
    starters = [
        function._replace(text="", kids=(*function.kids, Node(Kind.NAME, "starts")))
        for function in scope.module.tree.root.kids
        if function.kind == Kind.FUNCTION and _TEST.match(function.text) and _only_starts(function)
        if any(part.text == node.text for part in function.body.walk())
    ]
    marks = [] if starters or _is_made(node.text, scope) else [Mark(Effect.DROP, node._replace(end=node.line))]
    suite = node._replace(kids=(node.first, node.body._replace(kids=(*starters[:1], *node.body.kids))))
    return Declaration(Declares.GROUP, node.text, suite if starters else node, marks)


def _is_made(name: str, scope: Scope) -> bool:
    """Whether anything makes or embeds a suite. One that other packages can import is taken to be used."""
    module, project = scope.module, scope.module.project
    if not module.path.endswith("_test.go"):
        return True
    use = re.compile(rf"^(?!\s*//).*?(new\({name}\)|\b{name}{{)|^\s*\*?{name}\s*$|^\s*var \w+ {name}\b", re.MULTILINE)
    texts = (project.text(path) for path in (module.path, *language_in(module).shared_files(module.path, project)))
    return any(name in text and use.search(text) for text in texts)


def _example(function: Node, scope: Scope) -> Declaration | None:
    """An example runs only if its last comment gives its output."""
    comments = [comment.text for comment in scope.module.tree.comments if function.line <= comment.line <= function.end]
    for index, text in enumerate(comments):
        if heading := _OUTPUT.match(text):
            lines = [text[heading.end() :], *(line[2:] for line in comments[index + 1 :])]
            output = function.made(Kind.STRING, "\n".join(line.strip() for line in lines).strip())
            accepts, how = (Accepts.SUBSET, "unordered") if heading[1] else (Accepts.EXACT, "")
            return Declaration(Declares.TEST, function.text, function, checks=[Check(EMPTY, accepts, output, how=how)])
    return None


def _ginkgo(call: Node, scope: Scope) -> Declaration | None:
    name, arguments = call.name, call.arguments
    marks = []
    if name not in _GINKGO and name[:1] in _PREFIXES:
        marks, name = [Mark(_PREFIXES[name[0]], call.callee)], name[1:]
    if name not in _GINKGO or not arguments or "ginkgo" not in scope.module.text:
        return None
    body = next((argument for argument in arguments if argument.kind == Kind.FUNCTION), None)
    first = arguments[0]
    title = first.text if first.kind == Kind.STRING or first is body else show(first)
    entries = call.made(Kind.LIST, "", *(argument for argument in arguments if argument.name in _ENTRIES))
    tables = [DataTable(body.signature, entries)] if body and entries.kids else []
    labels = [label.text for argument in arguments if argument.name == "Label" for label in argument.arguments]
    return Declaration(_GINKGO[name], title, body, [*marks, *_decorations(call)], tables, labels)


def _decorations(call: Node) -> Iterator[Mark]:
    for argument in call.arguments[1:]:
        if argument.kind != Kind.CALL and argument.name in ("Pending", "Focus"):
            yield Mark(_PREFIXES[argument.name[0]], argument)
        elif argument.name == "FlakeAttempts" and argument.arguments:
            yield Mark(Effect.RETRY, argument, times=(number(argument.arguments[0]) or 2) - 1)


def row_of(item: Node, table: DataTable, scope: Scope) -> tuple[Node, list[Mark]]:
    """A row of a Ginkgo table."""
    if item.kind != Kind.CALL or item.name not in _ENTRIES:
        return item, []
    marks = list(_decorations(item))
    values = [value for value in item.arguments[1:] if value.name != "Label" and all(m.node != value for m in marks)]
    prefixed = [Mark(_PREFIXES[item.name[0]], item.callee)] if item.name[0] in _PREFIXES else []
    return item.made(Kind.LIST, "", *values), prefixed + marks


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    if node.kind != Kind.CALL:
        return
    callee = scope.value(node.callee) if node.callee.kind == Kind.NAME else node.callee  # `skip := t.Skip`
    name, receiver = callee.name, callee.receiver
    of_ginkgo = node.dotted in ("Skip", "ginkgo.Skip") and scope.lookup(name) is None
    if of_ginkgo or (name in ("Skip", "Skipf", "SkipNow") and is_handle(receiver, scope)):
        yield Mark(Effect.SKIP, node)
    elif node.dotted == "skip.If" and len(node.arguments) > 1:
        yield Mark(Effect.SKIP, node, read_guard(node.arguments[1], scope))
    elif name == "SkipConvey":
        yield Mark(Effect.SKIP, node.callee)
    elif name == "FocusConvey":
        yield Mark(Effect.FOCUS, node.callee)
    elif name == "ExpectFailure" and is_handle(receiver, scope):
        yield Mark(Effect.EXPECT_FAILURE, node)
