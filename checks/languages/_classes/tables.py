"""The rows that a data provider gives a test."""

from collections.abc import Iterable, Sequence

from checks.languages._classes.language import class_of
from checks.suite.language import DataTable
from checks.suite.scope import Definition, Scope
from checks.syntax.node import Kind, Node
from checks.syntax.values import items

_ADDERS = {"add", "Add", "yield"}
_VIEWS = {"iterator", "stream", "toArray", "toList", "asSequence", "asStream", "ToArray", "ToList", "AsEnumerable"}


def table(parameters: Sequence[Node], rows: Sequence[Node]) -> list[DataTable]:
    """Each row becomes a LIST with an item for each parameter."""
    if not rows:
        return []
    place = rows[0]
    listed = (row if _is_row(row, len(parameters)) else row.made(Kind.LIST, "", row) for row in rows)
    return [DataTable(place.made(Kind.LIST, "", *parameters), place.made(Kind.LIST, "", *listed))]


def _is_row(node: Node, width: int) -> bool:
    return width > 1 or (node.kind == Kind.LIST and len(node.kids) == 1)


def provider(name: str, holder: Node | None, scope: Scope) -> Definition | None:
    """A member of the test's own class, or of the named one."""
    if holder is None:
        return scope.lookup(name)
    home = class_of(holder, scope)
    return home.member(name) if home else None


def provided(source: Definition | None, depth: int = 0) -> list[Node]:
    """What a field holds, or what a function returns, yields or adds to a collection. Loops are left out."""
    if source is None or depth > 3:
        return []
    if source.node.kind != Kind.FUNCTION:
        return _listed(source.node, source.scope, depth)
    scope = source.scope.inner()
    rows: list[Node] = []
    for node in _unconditional(source.node.body, scope):
        if node.kind == Kind.RETURN:
            return rows + (_listed(node.value, scope, depth) if node.kids else [])
        if node.kind == Kind.ASSIGN and node.target.kind == Kind.INDEX:
            rows.append(scope.value(node.value))
        elif node.kind == Kind.ASSIGN:
            scope.bind(node.target, scope.value(node.value))
        elif node.kind == Kind.CALL and node.name in _ADDERS and node.arguments:
            given = node.arguments
            row = given[0] if len(given) == 1 else node.made(Kind.LIST, "", *given)
            rows += _listed(row.value, scope, depth) if row.kind == Kind.SPREAD else [scope.value(row)]
    return rows


def _unconditional(block: Node, scope: Scope) -> Iterable[Node]:
    """A branch counts unless it is plainly dead."""
    for node in block.statements:
        if node.kind != Kind.IF:
            yield node
        elif not node.condition.is_a(Kind.CONSTANT, "false"):
            yield from (inner for inner in _unconditional(node.then, scope) if inner.kind != Kind.RETURN)


def _listed(node: Node, scope: Scope, depth: int) -> list[Node]:
    while node.kind == Kind.CALL and node.name in _VIEWS and node.receiver:
        node = node.receiver
    value = scope.value(node)
    if value.kind == Kind.MAP:  # rows under their titles
        return [entry.value for entry in value.kids if entry.kids]
    listed = items(value)
    if listed is None and node.kind in (Kind.CALL, Kind.ATTR) and not node.arguments:
        return provided(scope.definition(node.callee if node.kind == Kind.CALL else node), depth + 1)
    return list(listed or ())
