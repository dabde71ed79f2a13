"""Test code that runs around a check and may keep it from failing: a context manager or a decorator."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from checks.suite.calling import entered
from checks.suite.failing import swallows, tries_again
from checks.suite.scope import Definition, Scope
from checks.suite.uncalled import yields
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import truth

_MANAGER_METHODS = ("__enter__", "__aenter__", "__exit__", "__aexit__")


class Wrapper(NamedTuple):
    """The function that a decorator of the test code puts in a test's place."""

    function: Definition
    runs_test: bool
    catches: bool
    retries: bool


def wrapper_of(decorator: Node, test: Node, scope: Scope) -> Wrapper | None:
    """Inside it, a call of the test stands for what the test returns."""
    outer = scope.definition(decorator.callee if decorator.kind == Kind.CALL else decorator)
    if decorator.kind == Kind.CALL and outer is not None and outer.node.kind == Kind.FUNCTION:
        outer = _function_returned(outer.node, entered(outer, decorator, scope))
    if outer is None or outer.node.kind != Kind.FUNCTION or not outer.node.parameters:
        return None
    given, inside = outer.node.signature.first, outer.scope.inner()
    result = test.body.last if test.body.last.kind == Kind.RETURN and test.body.last.kids else None
    stand_in = test.made(Kind.FUNCTION, "", Node(Kind.PARAMS), test.made(Kind.BLOCK, "", result or EMPTY))
    inside.bind(given, stand_in if result else None, scope)
    inner = _function_returned(outer.node, inside)
    if inner is None:
        return None

    def runs_test(node: Node) -> bool:
        return any(part.is_a(Kind.NAME, given.text) for part in node.walk())

    loops = (node for node in inner.node.body.walk() if node.kind in (Kind.FOR, Kind.WHILE))
    retries = any(tries_again(attempt) for loop in loops for attempt in _swallowing(loop, runs_test, inner.scope))
    catches = not retries and any(_swallowing(inner.node.body, runs_test, inner.scope))
    return Wrapper(inner, runs_test(inner.node.body), catches, retries)


def _function_returned(function: Node, scope: Scope) -> Definition | None:
    """The inner function that a function defines and returns."""
    last = function.body.last
    returned = last.value.text if last.kind == Kind.RETURN else ""
    inner = next((node for node in function.body.kids if returned and node.is_a(Kind.FUNCTION, returned)), None)
    return inner and Definition(inner, scope)


def _swallowing(code: Node, is_inside: Callable[[Node], bool], scope: Scope) -> Iterator[Node]:
    """The blocks that hold something, and whose `try` or `with` keeps a failure in them from the runner."""
    for node in code.walk():
        if node.kind == Kind.TRY and is_inside(node.body) and any(swallows(catch, [], scope) for catch in node.catches):
            yield node.body
        elif node.kind == Kind.WITH and is_inside(node.body) and any(it.name == "suppress" for it in node.resources):
            failures = scope.module.language.failure_types
            yield from (node.body for it in node.resources if failures & {kind.name for kind in it.arguments})


def manager_methods(resource: Node, scope: Scope) -> list[Definition]:
    """What `with resource:` runs before and after its block, where the resource's class is test code."""
    found = scope.definition(resource)
    if found is None or found.node.kind != Kind.CLASS:
        return []
    methods = map(found.scope.of_class(found.node).member, _MANAGER_METHODS)
    return [method for method in methods if method and method.node.kind == Kind.FUNCTION]


def manager_swallows(resource: Node, scope: Scope) -> bool:
    """Whether a context manager of the test code drops the failures of its block."""
    exits = [method.node for method in manager_methods(resource, scope) if "exit" in method.node.text]
    answers = (node.value for method in exits for node in method.body.kids if node.kind == Kind.RETURN)
    failures = scope.module.language.failure_types
    if any(truth(answer) or failures & {part.name for part in answer.walk()} for answer in answers):
        return not any(node.kind in (Kind.ASSERT, Kind.THROW) for method in exits for node in method.walk())
    found = scope.definition(resource.callee) if resource.kind == Kind.CALL else None
    return found is not None and found.node.kind == Kind.FUNCTION and any(_swallowing(found.node, yields, found.scope))
