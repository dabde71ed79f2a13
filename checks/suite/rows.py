"""The rows of a table or a loop, also after they have been sliced or filtered."""

from itertools import takewhile
from typing import NamedTuple

from checks.suite.condition import ALWAYS, NEVER, Condition, both
from checks.suite.guard import read_guard
from checks.suite.scope import Scope
from checks.suite.uncalled import YIELDS
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import items, number

_KEEPS = {"filter", "select", "Where", "find_all", "array_filter"}
_DROPS = {"reject", "filterNot"}
_CUTS = {"pop", "remove", "splice", "shift", "clear"}
_FIRST = {"take", "Take", "first", "limit"}
_AFTER = {"drop", "skip", "Skip"}
_SAME_ITEMS = {"list", "tuple", "toList", "ToList", "toArray", "ToArray", "stream", "collect", "cloned", "copied"}
_SAME_ITEMS |= {"sorted", "reversed", "reverse", "sort"}
COMPREHENSIONS = ("list_comprehension", "generator_expression", "set_comprehension")


class Item(NamedTuple):
    value: Node
    when: Condition = ALWAYS  # where a filter that cannot be worked out lets it through


def rows_of(table: Node, scope: Scope) -> list[Item] | None:
    """`table` has had its names replaced by their values. None where its rows are only known when the tests run."""
    if (listed := items(table)) is not None:
        return [Item(value) for value in listed]
    if table.kind == Kind.INDEX and (limits := _limits(table.last, scope)):
        return _sliced(rows_of(table.owner, scope), *limits)
    if table.is_a(Kind.OTHER, *COMPREHENSIONS):
        return _comprehended(table, scope)
    if table.kind != Kind.CALL:
        return None
    given = [*filter(None, [table.receiver]), *table.arguments]
    test = next((argument for argument in given if argument.kind == Kind.FUNCTION), None)
    source, *rest = [argument for argument in given if argument is not test] or [EMPTY]
    if test is not None and table.name in _KEEPS | _DROPS and (callback := callback_of(test, scope)):
        target, asked = callback
        asked = asked.made(Kind.UNARY, "not", asked) if table.name in _DROPS else asked
        return _filtered(rows_of(source, scope), target, asked, scope)
    if table.name == "zip" and all(columns := [items(column) or () for column in given]):
        return [Item(row[0].made(Kind.LIST, "", *row)) for row in zip(*columns, strict=False)]
    if table.dotted == "enumerate" and len(table.all_arguments) == 1 and (listed := items(source)):
        return [Item(it.made(Kind.LIST, "", Node(Kind.NUMBER, str(at)), it)) for at, it in enumerate(listed)]
    if table.name in ("slice", "subList") and rest:
        return _sliced(rows_of(source, scope), *rest[:2])
    if table.name in _FIRST | _AFTER and len(rest) == 1:
        return _sliced(rows_of(source, scope), *((EMPTY, *rest) if table.name in _FIRST else rest))
    if table.name in _SAME_ITEMS and not rest:
        return rows_of(source, scope)
    return None if table.all_arguments else provided_rows(table.callee, scope)


def provided_rows(name: Node, scope: Scope) -> list[Item] | None:
    """The rows that a function of the test code returns, or yields one by one."""
    provider = scope.definition(name)
    if provider is None or provider.node.kind != Kind.FUNCTION:
        return None
    body = provider.node.body
    inside = provider.scope.inner(body)
    inside.bind(provider.node.signature, None)
    reached = list(takewhile(lambda statement: statement.kind != Kind.RETURN, body.kids))
    if reached and all(statement.is_a(Kind.OTHER, *YIELDS) and len(statement.kids) == 1 for statement in reached):
        return [Item(inside.value(statement.first)) for statement in reached]
    table = inside.value(body.last.value) if body.last.kind == Kind.RETURN else EMPTY
    is_filled = bool(reached) and items(table) == ()
    return None if is_filled or _asks_provider(table, inside) else rows_of(table, inside)


def _asks_provider(table: Node, scope: Scope) -> bool:
    """Providers that call each other are not followed, since they may do so in a circle."""
    return items(table) is None and any(it.kind == Kind.CALL and scope.definition(it.callee) for it in table.walk())


def deletes(statement: Node) -> bool:
    """`del order["id"]`, `delete order.id` or `unset($order['id'])`."""
    is_such = statement.is_a(Kind.UNARY, "delete") or statement.is_a(Kind.OTHER, "delete_statement", "unset_statement")
    return is_such and statement.first.kind in (Kind.ATTR, Kind.INDEX)


def is_cut(statement: Node) -> bool:
    """Whether a statement takes rows out of a table: `rows.pop()`, `del rows[1]`, `rows.length = 1`."""
    if statement.kind == Kind.ASSIGN:
        return statement.target.is_a(Kind.ATTR, "length")
    return deletes(statement) or (statement.kind == Kind.CALL and statement.name in _CUTS)


def any_row(table: Node) -> Node:
    """`table[_]`, which stands for each row of a table whose rows are not known."""
    return table.made(Kind.INDEX, "", table, Node(Kind.NAME, "_"))


def callback_of(function: Node, scope: Scope) -> tuple[Node, Node] | None:
    """What a callback of one expression calls its item, and that expression."""
    if function.kind != Kind.FUNCTION or len(function.body.kids) != 1:
        return None
    target = function.signature if function.parameters[1:] and scope.path.endswith(".rb") else function.signature.first
    answer = function.body.first
    return Node(Kind.NAME, "it") if target is EMPTY else target, answer.value if answer.kind == Kind.RETURN else answer


def stops_at_once(body: Node) -> bool:
    """A loop whose body always ends in `break` gets to its first row only."""
    leaves = any(node.is_a(Kind.JUMP, "break") for node in body.kids)
    return leaves and not any(node.is_a(Kind.JUMP, "continue", "next") for node in body.walk())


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
    given = (at for limit, at in zip(limits, numbers, strict=True) if limit != EMPTY)
    if rows is None or not all(at is not None and at.is_integer() for at in given):
        return None
    start, stop, step, *_ = *(None if at is None else int(at) for at in numbers), None, None
    return rows[start:stop:step] if step != 0 else None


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
    asked = (row._replace(when=both(row.when, read_guard(test, _with(target, row, scope)))) for row in rows)
    return [row for row in asked if row.when != NEVER]


def _with(target: Node, row: Item, scope: Scope) -> Scope:
    inside = scope.inner()
    inside.bind(target, row.value, scope)
    return inside
