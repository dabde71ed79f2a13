"""`TestMain`, which decides whether a package's tests run and whether their failure counts."""

import re
from collections.abc import Iterator

from checks.suite.condition import ALWAYS, Condition, atom, both, negation
from checks.suite.guard import read_guard
from checks.suite.model import Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node
from checks.syntax.values import number

_FILTER = re.compile(r"-{0,2}test\.(run|skip|list)(=.*)?")


def main_marks(scope: Scope) -> Iterator[Mark]:
    main = scope.definition(Node(Kind.NAME, "TestMain"))
    if main is None or main.node.kind != Kind.FUNCTION:
        return
    parameters = main.node.parameters
    if len(parameters) != 1 or all(kind.name != "M" for kind in parameters[0].kids):
        return
    inside = main.scope.inner()
    started = False
    for node, when in _steps(main.node.body, ALWAYS, inside):
        if (flag := _filter_set(node)) and not started:
            yield Mark(Effect.SKIP, node, both(when, atom(f"{flag} leaves it out")), path=inside.path)
        started = started or any(part.is_a(Kind.NAME, parameters[0].text) for part in node.walk())
        if node.kind == Kind.ASSIGN:
            inside.bind(node.target, inside.value(node.value) if when == ALWAYS and node.text == "=" else _zero(node))
        call = node.operand if node.is_a(Kind.UNARY, "defer") else node  # its argument is worked out at once
        succeeds = call.dotted == "os.Exit" and [number(inside.value(code)) for code in call.arguments] == [0]
        if succeeds or (node.kind == Kind.RETURN and not started):
            has_run = started or call is not node
            yield Mark(Effect.EXPECT_FAILURE if has_run else Effect.SKIP, node, when, path=inside.path)
    if not started:
        yield Mark(Effect.SKIP, main.node._replace(end=main.node.line), path=inside.path)


def _filter_set(statement: Node) -> str:
    """The flag in `flag.Set("test.run", "TestOne")`, or in `os.Args = append(os.Args, "-test.run=TestOne")`."""
    sets = statement.name == "Set" or (statement.kind == Kind.ASSIGN and statement.target.dotted == "os.Args")
    return next((part.text for part in statement.walk() if sets and _FILTER.fullmatch(part.text)), "")


def _zero(assignment: Node) -> Node | None:
    """What `var status int` holds."""
    return assignment.made(Kind.NUMBER, "0") if assignment.text == ":" and assignment.value.text == "int" else None


def _steps(node: Node, when: Condition, scope: Scope) -> Iterator[tuple[Node, Condition]]:
    """The simple statements in order, each with the condition of the branches around it."""
    if node.kind == Kind.BLOCK:
        for statement in node.kids:
            yield from _steps(statement, when, scope)
    elif node.kind == Kind.IF:
        test = read_guard(node.condition, scope)
        yield node.condition, when
        yield from _steps(node.then, both(when, test), scope)
        yield from _steps(node.otherwise, both(when, negation(test)), scope)
    else:
        yield node, when
