"""How pytest, unittest and their plugins skip, excuse and retry a test."""

import posixpath
import re
from collections.abc import Iterator

from checks.suite.condition import ALWAYS, NEVER, OPPOSITE, Condition, atom, both, either, negation, not_installed
from checks.suite.guard import choices, read_guard
from checks.suite.language import DataTable
from checks.suite.model import Effect, Mark
from checks.suite.scope import Module, Scope, once_per_module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words
from checks.syntax.values import items, number, truth

_RUNNERS = ("pytest", "_pytest", "unittest", "unittest2", "nose", "twisted", "trial", "case", "django.test", "absl")
_RETRY_WORDS = {"flaky", "retry", "retries", "rerun", "reruns"}
_PLAIN_MARKS = {"parametrize", "skip", "skipif", "xfail", "patch", "object", "usefixtures", "filterwarnings"}
_SETTINGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py")
_RUNS_COROUTINES = re.compile(
    r"(asyncio|anyio|trio)[_-]mode\W{1,9}(auto|true)|pytest_(pyfunc|collection|plugins)|aiohttp|mark\.asyncio"
)
_TABLES = {"parametrize", "expand", "parameterized", "parameters", "data"}


def applied(node: Node, scope: Scope, depth: int = 0) -> Iterator[tuple[Node, Scope]]:
    """The decorators that an expression amounts to: itself, a named mark, a list, or what a helper applies."""
    if node.kind == Kind.LIST or node.is_a(Kind.BINARY, "+"):
        for item in node.kids:
            yield from applied(item, scope, depth)
        return
    found = scope.definition(node.callee if node.kind == Kind.CALL else node) if depth < 4 else None
    if found is None or found.node.kind not in (Kind.CALL, Kind.LIST, Kind.ATTR, Kind.FUNCTION):
        yield node, scope
    elif found.node.kind == Kind.FUNCTION:
        yield node, scope
        inner = found.scope.inner()
        for parameter, argument in zip(found.node.parameters, node.arguments, strict=False):
            inner.bind(parameter, scope.value(argument))
        result = found.node.body.last
        if result.kind == Kind.RETURN and (made := result.value).kind == Kind.CALL:
            yield from applied(made.callee if made.callee.kind == Kind.CALL else made, inner, depth + 1)
    elif found.node.kind == Kind.ATTR and node.kind == Kind.CALL and found.scope is scope.module.scope:
        yield node, scope
    else:
        yield from applied(found.node, found.scope, depth + 1)


def decorator_marks(decorator: Node, scope: Scope) -> list[Mark]:
    if decorator.kind == Kind.IF:
        ways = ((decorator_marks(way, scope), when) for way, when in choices(decorator, scope))
        return [mark._replace(when=both(when, mark.when)) for marks, when in ways for mark in marks]
    marks = [mark for node, where in applied(decorator, scope) if (mark := _decorator_mark(node, where))]
    known = [mark for mark in marks if not mark.target]  # a guess from a name yields to what the helper really does
    return [mark._replace(node=decorator, target="") for mark in known or marks]


def _decorator_mark(node: Node, scope: Scope) -> Mark | None:
    name = scope.qualified(node).rpartition(".")[2]
    first = next(iter(node.arguments), None) or node.keyword("condition")
    match name:
        case "skip":
            return Mark(Effect.SKIP, node)
        case "skipif" | "skipIf" | "skip_if":
            return Mark(Effect.SKIP, node, _any_of(node, scope))
        case "skipUnless" | "skip_unless" if first:
            return Mark(Effect.SKIP, node, negation(read_guard(first, scope)))
        case "xfail":
            strict = node.keyword("strict")
            honest = bool(strict and truth(strict) and node.keyword("reason"))
            return Mark(Effect.EXPECT_FAILURE, node, _any_of(node, scope), strict=honest)
        case "expectedFailure":
            return Mark(Effect.EXPECT_FAILURE, node)
        case "nottest":
            return Mark(Effect.DROP, node)
        case "only" if "mark" in scope.qualified(node):
            return Mark(Effect.FOCUS, node)
    said = set(words(node.dotted))
    if said & _RETRY_WORDS and said.isdisjoint(("no", "not", "without", "disable")):
        count = node.keyword("reruns", "max_runs", "retries", "tries", "attempts", "times") or first
        return Mark(
            Effect.RETRY, node, times=1 if (n := number(count and scope.value(count))) is None else n, target="?"
        )
    if "skip" in said or "xfail" in said:
        effect = Effect.SKIP if "skip" in said else Effect.EXPECT_FAILURE
        subject = [word for word in words(name) if word not in ("skip", "xfail", "if", "on")]
        when = read_guard(Node(Kind.NAME, " ".join(subject)), scope) if not node.arguments else atom(show(node))
        return Mark(effect, node, when if subject or node.arguments else ALWAYS, target="?")
    return None


def _any_of(mark: Node, scope: Scope) -> Condition:
    """pytest applies a mark when any of its conditions holds, and evaluates one that is a string."""
    given = [*mark.arguments, *filter(None, [mark.keyword("condition")])]
    if mark.name in ("skipIf", "skip_if"):
        given = given[:1]
    conditions = [
        atom(node.text) if node.kind == Kind.STRING and node.text not in ("True", "1") else read_guard(node, scope)
        for node in given
    ]
    return either(*conditions) if conditions else ALWAYS


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    if node.kind == Kind.ASSIGN:
        yield from _assigned(node, scope)
        node = node.value if scope.block is not None else node
    if node.kind == Kind.THROW and node.kids and node.value.name in ("SkipTest", "Skipped"):
        yield Mark(Effect.SKIP, node)
    elif node.is_a(Kind.OTHER, "delete_statement"):
        yield from (Mark(Effect.DROP, node, target=name.name) for name in node.kids if name.name)
    elif node.kind == Kind.CALL:
        yield from _called(node, scope)


def _called(node: Node, scope: Scope) -> Iterator[Mark]:
    full = scope.qualified(node)
    name = full.rpartition(".")[2]
    if name == "skipTest" or (name == "skip" and full.startswith(_RUNNERS) and ".mark." not in full):
        yield Mark(Effect.SKIP, node)
    elif full == "pytest.xfail":
        yield Mark(Effect.EXPECT_FAILURE, node)
    elif full == "hypothesis.assume" and node.arguments:
        yield Mark(Effect.SKIP, node, negation(read_guard(node.arguments[0], scope)))
    elif name == "importorskip":
        yield Mark(Effect.SKIP, node, not_installed(show(next(iter(node.arguments), None))))
    elif name in ("applymarker", "add_marker") and node.arguments and scope.block is None:
        given = node.arguments[0]
        yield from decorator_marks(given._replace(kind=Kind.NAME) if given.kind == Kind.STRING else given, scope)
    elif node.dotted in ("pytestmark.append", "pytestmark.extend"):
        yield from decorator_marks(node.last, scope)


def _assigned(node: Node, scope: Scope) -> Iterator[Mark]:
    target, value = node.kids
    if target.name == "pytestmark":
        for item in value.kids if value.kind == Kind.LIST else (value,):
            yield from decorator_marks(item, scope)
        return
    about = target.receiver.name if target.receiver else ""
    if about in ("self", "cls") or scope.block is None:
        return
    if target.name == "__test__" and not about and _is_overridden(node, scope):
        return
    if target.name == "__test__":
        yield Mark(Effect.DROP, node, negation(read_guard(value, scope)), target=about)
    elif target.name in ("skip", "todo", "__unittest_skip__") and (about or scope.owner):
        effect = Effect.EXPECT_FAILURE if target.name == "todo" else Effect.SKIP
        if truth(value) or value.is_a(Kind.UNARY, "not") or value.is_a(Kind.BINARY, *OPPOSITE, "==", "!=", "and", "or"):
            yield Mark(effect, node, read_guard(value, scope), target=about)
    elif target.kind == Kind.NAME and target.text.lower().startswith("test"):
        wraps = any(name.kind == Kind.NAME and name.text == target.text for name in value.walk())
        if wraps and value.kind == Kind.CALL:
            yield from (mark._replace(target=target.text) for mark in decorator_marks(value.callee, scope))
        elif not wraps:
            yield Mark(Effect.DROP, node, ALWAYS if target.text in scope.overloads else NEVER, target=target.text)


def is_collection_switch(statement: Node, value: str) -> bool:
    return statement.kind == Kind.ASSIGN and statement.target.text == "__test__" and statement.value.text == value


def _is_overridden(assignment: Node, scope: Scope) -> bool:
    """Whether a subclass gives a class attribute another value."""
    nearest = scope.member(assignment.target.text)
    return nearest is not None and nearest.node is not assignment.value


def passed_over(node: Node, scope: Scope) -> list[Mark]:
    """pytest collects no plain class that has a constructor, and runs nothing of a test that is a generator."""
    if node.kind == Kind.CLASS:
        is_plain = not node.bases and node.text.startswith("Test")
        return [Mark(Effect.DROP, it) for it in node.body.kids if is_plain and it.is_a(Kind.FUNCTION, "__init__")]
    pauses = (it for it in node.body.kids if it.is_a(Kind.OTHER, "yield") and not it.kids and not node.decorators)
    return [Mark(Effect.SKIP, it) for it in pauses] or _without_event_loop(node, scope)


def _without_event_loop(test: Node, scope: Scope) -> list[Mark]:
    """In pytest-asyncio's strict mode, which is its default, an `async def` test only runs if it has a mark."""
    if test.signature.text != "async" or "mark.asyncio" not in _both_versions(scope):
        return []
    classes = [home.owner for home in scope.lineage() if home.owner]
    marked = (decorator for node in (test, *classes) for decorator in node.decorators)
    names = {node.name for decorator in marked for node, _ in applied(decorator, scope)}
    marks_elsewhere = re.search(r"pytestmark|marks=\[?pytest\.mark\.asyncio", scope.module.text)
    may_have_loop = names - _PLAIN_MARKS or any(owner.bases for owner in classes) or marks_elsewhere
    return [] if may_have_loop or not _is_strict(scope.module) else [Mark(Effect.SKIP, test._replace(end=test.line))]


def _both_versions(scope: Scope) -> str:
    other = scope.module.project.other
    return scope.module.text if other is None or "mark.asyncio" in scope.module.text else other.text(scope.path)


@once_per_module
def _is_strict(module: Module) -> bool:
    """Whether no settings file or conftest.py above a file may run unmarked coroutines."""
    project = module.project
    paths = (path for name in _SETTINGS for path in project.named(name))
    above = (path for path in paths if module.path.startswith(posixpath.dirname(path)))
    return not any(_RUNS_COROUTINES.search(project.text(path)) for path in above)


def tables(decorator: Node, function: Node, scope: Scope) -> Iterator[DataTable]:
    for node, where in applied(decorator, scope):
        if node.kind == Kind.CALL and node.name == "given" and where.qualified(node).startswith("hypothesis"):
            yield DataTable(Node(Kind.OTHER), node)
        if node.kind != Kind.CALL or node.name not in _TABLES:
            continue
        arguments = node.arguments
        if node.name == "parametrize":
            names = node.keyword("argnames") or next(iter(arguments), None)
            rows = node.keyword("argvalues") or next(iter(arguments[1:]), None)
            if names is not None and rows is not None and not node.keyword("indirect"):
                yield DataTable(_names(where.value(names)), rows if where is scope else where.value(rows))
            elif rows is not None:
                yield DataTable(Node(Kind.OTHER), where.value(rows))
        elif arguments and function.kind == Kind.FUNCTION:
            taken = [parameter for parameter in function.parameters if parameter.text != "self"]
            rows = arguments[0] if node.name in ("expand", "parameterized") else node.made(Kind.LIST, "", *arguments)
            single = len(taken) == 1 and node.name != "expand"
            yield DataTable(taken[0] if single else node.made(Kind.LIST, "", *taken), rows)


def _names(node: Node) -> Node:
    listed = [item.text for item in items(node) or ()] or node.text.replace(",", " ").split()
    names = [node.made(Kind.NAME, name) for name in listed]
    return names[0] if len(names) == 1 and node.kind == Kind.STRING else node.made(Kind.LIST, "", *names)
