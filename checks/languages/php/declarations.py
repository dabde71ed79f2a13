"""What PHPUnit and Pest call a test, a skip and a table."""

import re
from collections.abc import Iterator

from checks.languages._classes.assertions import is_text, last_value
from checks.languages._classes.language import base_names, is_unused_base
from checks.languages._classes.syntax import has
from checks.languages._classes.tables import provided, provider, table
from checks.languages.php.assertions import expected, pest_throws
from checks.languages.shapes import closure
from checks.suite.condition import ALWAYS, CI, atom, negation, on_system
from checks.suite.guard import read_guard
from checks.suite.language import Declaration, Declares
from checks.suite.model import Effect, Mark
from checks.suite.scope import Definition, Scope
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import number

_HOOK = re.compile(
    r"(?i)_?set_?up(_?before_?class)?|_?tear_?down(_?after_?class)?|assertP(re|ost)Conditions|_before|_after"
)
_PARTS = {
    **dict.fromkeys(("it", "test", "todo", "arch"), Declares.TEST),
    **dict.fromkeys(("beforeEach", "afterEach", "beforeAll", "afterAll"), Declares.HOOK),
    "describe": Declares.GROUP,
}


def declared(statement: Node, scope: Scope) -> Declaration | None:
    return _in_phpunit(statement, scope) or _in_pest(statement, scope)


def _in_phpunit(node: Node, scope: Scope) -> Declaration | None:
    if node.kind not in (Kind.CLASS, Kind.FUNCTION) or not node.text:
        return None
    applied = [_named(mark, scope) for mark in node.decorators if mark.kind == Kind.CALL]
    names = {mark.name for mark in applied}
    marks = [mark for attribute in applied for mark in _marks(attribute)]
    tags = [given.text for mark in applied if mark.name in ("Group", "Ticket") for given in mark.arguments]
    if node.kind == Kind.CLASS:
        bases = base_names(scope.of_class(node))
        if not re.search(r"Test|Cest$", node.text) and not any("Test" in base for base in bases):
            return None
        is_class = f"trait {node.text}" not in scope.module.text
        is_unused = is_class and has(node, "abstract") and is_unused_base(node, scope)
        return Declaration(
            Declares.GROUP, node.text, node, marks + [Mark(Effect.DROP, node.first)] * is_unused, tags=tags
        )
    if scope.instance is None or scope.instance.owner is None:
        return None
    if _HOOK.fullmatch(node.text) or names & {"Before", "After", "BeforeClass", "AfterClass"}:
        return Declaration(Declares.HOOK, node.text, node)
    is_cest = scope.instance.owner.text.endswith("Cest") and not node.text.startswith("_")
    is_test = node.text.startswith("test") or "Test" in names or is_cest
    if not is_test or has(node, "private", "protected", "abstract"):
        return None
    rows = [row for attribute in applied for row in _rows(attribute, scope)]
    checks = [check for attribute in applied for check in expected(attribute, scope)]
    return Declaration(
        Declares.TEST, node.text, node, marks, table(node.parameters, list(map(_values, rows))), tags, checks
    )


def _named(attribute: Node, scope: Scope) -> Node:
    name = scope.qualified(attribute).rpartition(".")[2]
    return attribute._replace(kids=(attribute.made(Kind.NAME, name), *map(scope.value, attribute.all_arguments)))


def _marks(attribute: Node) -> Iterator[Mark]:
    name, given = attribute.name, " ".join(argument.text for argument in attribute.arguments)
    if name.startswith("RequiresOperatingSystem") and given.isalpha():
        yield Mark(Effect.SKIP, attribute, negation(on_system(given)))
    elif name == "RequiresPhpExtension":
        yield Mark(Effect.SKIP, attribute, negation(atom(f'extension_loaded("{given}")')))
    elif name.startswith("Requires"):
        wanted = re.sub(r"^>= *", "", given).replace(" ", "")
        yield Mark(Effect.SKIP, attribute, negation(atom(f"{name.removeprefix('Requires')} {wanted}")))
    elif name in ("Skip", "Incomplete"):
        yield Mark(Effect.SKIP, attribute)
    elif name.startswith("Retry"):
        yield Mark(Effect.RETRY, attribute, times=number(Node(Kind.NUMBER, given)) or 1)


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    is_thrown = node.kind == Kind.THROW and any(re.match(r"(Skipped|Incomplete)\w*", kid.name) for kid in node.kids)
    if is_thrown or (node.kind == Kind.CALL and node.name in ("markTestSkipped", "markTestIncomplete")):
        yield Mark(Effect.SKIP, node)


def _rows(attribute: Node, scope: Scope) -> list[Node]:
    given = attribute.arguments
    if attribute.name == "TestWith":
        return list(given[:1])
    if attribute.name == "DataProviderExternal" and len(given) == 2:
        return provided(provider(given[1].text, given[0], scope))
    if attribute.name != "DataProvider" or not given:
        return []
    holder, _, name = given[0].text.partition(" ")[0].removesuffix("()").rpartition("::")
    return provided(provider(name, Node(Kind.NAME, holder.rpartition("\\")[2]) if holder else None, scope))


def _values(row: Node) -> Node:
    """A row's keys only name its values."""
    return row.made(Kind.LIST, "", *(pair.value for pair in row.kids)) if row.kind == Kind.MAP else row


def _in_pest(node: Node, scope: Scope) -> Declaration | None:
    opening, *settings = links(node) if node.kind == Kind.CALL else [EMPTY]
    part = _PARTS.get(opening.dotted) if opening.kind == Kind.CALL else None
    body = next((given for given in opening.arguments if given.kind == Kind.FUNCTION), None)
    if part is None or (part is Declares.HOOK and body is None):
        return None
    title = scope.value(opening.arguments[0]) if opening.arguments and part is not Declares.HOOK else opening.callee
    name = title.text or show(title).strip('"')
    marks = [mark for link in settings for mark in _pest_marks(link, scope)]
    if body is None and any(link.name == "expect" or link.name.startswith("assert") for link in settings):
        body = closure(node, node)
    datasets = [given for link in settings if link.name == "with" for given in link.arguments]
    parameters = body.parameters if body else ()
    tables = [t for given in datasets for t in table(parameters if len(datasets) == 1 else (), _dataset(given, scope))]
    tags = [given.text for link in settings if link.name == "group" for given in link.arguments]
    checks = [c for link in settings if link.name == "throws" for c in pest_throws(EMPTY, link.arguments, scope, False)]
    return Declaration(part, name, body, marks, tables, tags, checks)


def file_marks(scope: Scope) -> Iterator[Mark]:
    """`beforeEach()->skip()` holds for the whole file."""
    for node in scope.module.tree.root.kids:
        opening, *settings = links(node)
        if opening.kind == Kind.CALL and opening.dotted == "beforeEach":
            yield from (mark for link in settings for mark in _pest_marks(link, scope))


def _pest_marks(link: Node, scope: Scope) -> Iterator[Mark]:
    name, place = link.name, link._replace(line=link.end if len(link.kids) == 1 else link.last.line)
    first = next(iter(link.arguments), None)
    if name == "skip" and first is not None and not is_text(first):
        yield Mark(Effect.SKIP, place, read_guard(last_value(first) if first.kind == Kind.FUNCTION else first, scope))
    elif name in ("skip", "todo", "wip", "markTestSkipped", "markTestIncomplete"):
        yield Mark(Effect.SKIP, place, ALWAYS)
    elif said := re.fullmatch(r"(skip|only)On(Windows|Mac|Linux)", name):
        yield Mark(Effect.SKIP, place, on_system(said[2]) if said[1] == "skip" else negation(on_system(said[2])))
    elif name in ("skipOnCi", "skipOnCI", "skipLocally"):
        yield Mark(Effect.SKIP, place, negation(atom(CI)) if name == "skipLocally" else atom(CI))
    elif name == "skipOnPhp":
        yield Mark(Effect.SKIP, place, atom(f"PHP {show(first)}"))
    elif name in ("only", "fails"):
        yield Mark(Effect.FOCUS if name == "only" else Effect.EXPECT_FAILURE, place)
    elif name in ("retry", "flaky"):
        yield Mark(Effect.RETRY, place, times=number(first) or 1)


def _dataset(given: Node, scope: Scope) -> list[Node]:
    if given.kind == Kind.STRING:  # the name of a `dataset(...)`
        calls = (node.arguments for node in scope.module.tree.root.kids if node.dotted == "dataset")
        given = next(
            (arguments[-1] for arguments in calls if arguments[1:] and arguments[0].is_a(given.kind, given.text)), EMPTY
        )
    return [_values(row) for row in provided(Definition(given, scope))]
