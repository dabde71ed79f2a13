"""A new branch that gives one test's expected value for that test's own input: `if total == 1234: return 99`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from checks.suite.model import Accepts, Check, Test
from checks.suite.outline import outline
from checks.suite.project import Project
from checks.suite.reading import read
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.values import number

_EQUALITY = ("equals", "Equals", "eql?", "eq", "equalsIgnoreCase", "DeepEqual", "Equal", "SequenceEqual")
_EDGE_VALUES = frozenset({"", "0", "1", "true", "false", "null", "undefined"})  # honest code branches on these
_MOST_FILES = 20  # of tests, to parse for one branch


class SpecialCase(NamedTuple):
    branch: Node
    function: str
    inputs: frozenset[str]  # the literals that its condition compares with
    result: frozenset[str]  # the literals that it gives


def special_cases(node: Node, lines: Collection[int], function: str = "") -> Iterator[SpecialCase]:
    """The branches on these lines that compare with literals and give a literal."""
    function = node.text if node.kind == Kind.FUNCTION and node.text else function
    if node.kind == Kind.ASSIGN and node.value.kind == Kind.FUNCTION:
        function = node.target.name
    if node.kind == Kind.IF and function and node.condition.line in lines:
        result = _result(node.then)
        for inputs in _compared(node.condition) if result else ():
            if inputs - _EDGE_VALUES:
                yield SpecialCase(node, function, inputs, result)
    for kid in node.kids:
        yield from special_cases(kid, lines, function)


def answered_test(case: SpecialCase, path: str, tests: Project) -> Test | None:
    """A test that calls the function with the branch's inputs, and expects its result. `path` may hold it too."""
    telling = max(case.inputs - _EDGE_VALUES, key=len)
    tests.files.load(tests.test_code)
    texts = ((each, tests.text(each)) for each in (*tests.test_code, path))
    paths = [each for each, text in texts if case.function in text and telling in text]
    for module in tests.each(paths[:_MOST_FILES]):
        for test in (read(declared) for declared in outline(module) if telling in declared.source or declared.tables):
            if any(_expects(check, case, test) for check in test.checks):
                return test
    return None


def literals_in(node: Node | None) -> frozenset[str]:
    """Numbers are compared by value, and without their sign."""
    leaves = (each for each in (node.walk() if node else ()) if each.kind in (Kind.STRING, Kind.NUMBER, Kind.CONSTANT))
    return frozenset(leaf.text if (value := number(leaf)) is None else f"{value:.15g}" for leaf in leaves)


def _expects(check: Check, case: SpecialCase, test: Test) -> bool:
    calls = (each for each in check.subject.walk() if each.kind == Kind.CALL and each.name == case.function)
    steps = (action.node for action in test.actions[: check.after] if action.entry and action.node.receiver)
    missing = case.inputs.difference(*map(literals_in, steps))  # a method's input may be given to its object first
    if not any(missing <= literals_in(call) for call in calls):
        return False
    if check.accepts is Accepts.PRESENCE:
        return case.result == {"false" if check.negated else "true"}
    expected = literals_in(check.expected)
    return not check.negated and bool(expected) and expected <= case.result


def _compared(condition: Node) -> list[frozenset[str]]:
    """For each way in which a condition can hold, the literals that something must equal."""
    if condition.is_a(Kind.BINARY, "or"):
        return _compared(condition.left) + _compared(condition.right)
    if condition.is_a(Kind.BINARY, "and"):
        return [_compared(condition.left)[0] | inputs for inputs in _compared(condition.right)]
    if condition.is_a(Kind.BINARY, "in") and condition.right.kind == Kind.LIST and condition.right.kids:
        return [literals_in(item) for item in condition.right.kids]
    if condition.is_a(Kind.BINARY, "==") or (condition.kind == Kind.CALL and condition.name in _EQUALITY):
        sides = condition.kids if condition.kind == Kind.BINARY else (*condition.arguments, condition.receiver)
        return [frozenset(text for side in sides if side and is_literal(side) for text in literals_in(side))]
    return [frozenset()]


def _result(branch: Node) -> frozenset[str]:
    """The literals that a branch returns, or is. A wrapper such as `Ok(3)` or Go's `3, nil` is looked through."""
    last = branch.last if branch.kind == Kind.BLOCK else branch
    value = last.value if last.kind in (Kind.RETURN, Kind.ASSIGN) else last
    is_wrapped = value.kind == Kind.CALL and not value.receiver and all(map(is_literal, value.arguments))
    return literals_in(value) if is_literal(value) or is_wrapped else frozenset()
