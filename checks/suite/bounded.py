"""Values that leave large tables out. A table inside a statement for each of its rows would cost its size squared."""

from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node
from checks.syntax.values import has_more_nodes, respelled

_MOST_NODES = 2000


def bounded_value(node: Node, scope: Scope) -> Node:
    """Like `Scope.value`, but where the result is huge, the names that stand for something huge stay names."""
    value = scope.value(node)
    if not _is_huge(value) or (node.kind == Kind.NAME and value.kind in (Kind.LIST, Kind.MAP)):
        return value
    huge = (part for part in node.walk() if part.kind == Kind.NAME and _is_huge(scope.value(part)))
    return scope.value(respelled(node, {name.text: Node(Kind.OTHER, name.text) for name in huge}))


def _is_huge(node: Node) -> bool:
    return has_more_nodes(node, _MOST_NODES)
