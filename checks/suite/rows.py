"""The rows of a table or a loop, also after they have been sliced or filtered."""

from typing import NamedTuple

from checks.suite.condition import ALWAYS, NEVER, Condition, both
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import items, number

_KEEPS = {"filter", "select", "Where", "find_all", "array_filter"}
_DROPS = {"reject", "filterNot"}
_FIRST = {"take", "Take", "first", "limit"}
_AFTER = {"drop", "skip", "Skip"}
_SAME_ITEMS = {"list", "tuple", "toList", "ToList", "toArray", "ToArray", "stream", "collect", "cloned", "copied"}
_COMPREHENSIONS = ("list_comprehension", "generator_expression", "set_comprehension")


class Item(NamedTuple):
    value: Node
    when: Condition = ALWAYS  # where a filter that cannot be worked out lets it through


def rows_of(table: Node, scope: Scope) -> list[Item] | None:
    """`table` has had its names replaced by their values. None where its rows are only known when the tests run."""
    if (listed := items(table)) is not None:
        return [Item(value) for value in listed]
    if table.kind == Kind.INDEX and (limits := _limits(table.last, scope)):
        return _sliced(rows_of(table.owner, scope), *limits)
    if table.is_a(Kind.OTHER, *_COMPREHENSIONS):
        return _comprehended(table, scope)
    if table.kind != Kind.CALL:
        return None
    given = [*filter(None, [table.receiver]), *table.arguments]
    test = next((argument for argument in given if argument.kind == Kind.FUNCTION), None)
    source, *rest = [argument for argument in given if argument is not test] or [EMPTY]
    if test is not None and table.name in _KEEPS | _DROPS and len(test.body.kids) == 1:
        asked = test.body.first.value if test.body.first.kind == Kind.RETURN else test.body.first
        asked = asked.made(Kind.UNARY, "not", asked) if table.name in _DROPS else asked
        target = test.signature if test.parameters[1:] and scope.path.endswith(".rb") else test.signature.first
        return _filtered(rows_of(source, scope), Node(Kind.NAME, "it") if target is EMPTY else target, asked, scope)
    if table.name in ("slice", "subList") and rest:
        return _sliced(rows_of(source, scope), *rest[:2])
    if table.name in _FIRST | _AFTER and len(rest) == 1:
        return _sliced(rows_of(source, scope), *((EMPTY, *rest) if table.name in _FIRST else rest))
    return rows_of(source, scope) if table.name in _SAME_ITEMS and not rest else None


def rows_reached(rows: list[Item], body: Node) -> list[Item]:
    """A loop whose body always ends in `break` gets to its first row only."""
    leaves = any(node.is_a(Kind.JUMP, "break") for node in body.kids)
    goes_on = leaves and any(node.is_a(Kind.JUMP, "continue", "next") for node in body.walk())
    return rows[:1] if leaves and not goes_on else rows


def _limits(subscript: Node, scope: Scope) -> list[Node] | None:
    """The start, stop and step of `[1:3]` or `[1..3]`, with EMPTY for those left out."""
    if subscript.is_a(Kind.BINARY, "..=") or (subscript.is_a(Kind.BINARY, "..") and scope.path.endswith(".rb")):
        last = number(subscript.right)  # such a range includes its end
        stop = subscript.right if last is None else EMPTY if last == -1 else Node(Kind.NUMBER, repr(last + 1))
        return [subscript.left, stop]
    if subscript.is_a(Kind.BINARY, ":", "...", ".."):
        return [subscript.left, subscript.right]
    if not subscript.is_a(Kind.OTHER, "slice"):
        return None
    limits = [EMPTY]
    for part in subscript.kids:
        limits[-1:] = [limits[-1], EMPTY] if part.text == ":" else [part]
    return limits


def _sliced(rows: list[Item] | None, *limits: Node) -> list[Item] | None:
    numbers = [None if limit == EMPTY else number(limit) for limit in limits]
    are_known = all(
        limit == EMPTY or (at is not None and at.is_integer()) for limit, at in zip(limits, numbers, strict=True)
    )
    start, stop, step = (
        [*(None if at is None else int(at) for at in numbers), None, None][:3] if are_known else (0, 0, 0)
    )
    return rows[start:stop:step] if rows is not None and step != 0 else None


def _comprehended(table: Node, scope: Scope) -> list[Item] | None:
    """`[row for row in rows if wanted(row)]`."""
    result, *clauses = table.kids
    loop = clauses[0] if clauses else EMPTY
    tests = [clause.first for clause in clauses[1:] if clause.text == "if_clause"]
    if len(loop.kids) != 2 or len(tests) != len(clauses) - 1:
        return None
    rows = rows_of(loop.last, scope)
    for test in tests:
        rows = _filtered(rows, loop.first, test, scope)
    return rows and [row._replace(value=_with(loop.first, row, scope).value(result)) for row in rows]


def _filtered(rows: list[Item] | None, target: Node, test: Node, scope: Scope) -> list[Item] | None:
    if rows is None:
        return None
    asked = (row._replace(when=both(row.when, _with(target, row, scope).condition(test))) for row in rows)
    return [row for row in asked if row.when != NEVER]


def _with(target: Node, row: Item, scope: Scope) -> Scope:
    inside = scope.inner()
    inside.bind(target, row.value, scope)
    return inside
