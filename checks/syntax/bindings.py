"""The names that the statements of a block bind."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from checks.syntax.node import Kind, Node
from checks.syntax.values import part, respelled

VARYING: Final = Node(Kind.OTHER)  # what a name is bound to when it has no one value

_CALLABLE = (Kind.FUNCTION, Kind.CLASS)
_SETS = r"(?=\s?(?:[-+|&]{0,2}=(?![=>~])|\+\+|--))"
_ASSIGNS = rf"(\.\w++){_SETS}|(?:^|[{{;(]|=>|\)\s)\s*+(\w++){_SETS}|(?<=[(\s]&)(\w++)"
_ASSIGNS_GLOBAL = rf"(\.\w++){_SETS}|^\s*+global (\w++)"
_NESTING = (Kind.BLOCK, Kind.IF, Kind.TRY, Kind.CATCH, Kind.WITH)


def bindings(block: Node) -> Iterator[tuple[str, Node]]:
    """Each name with its function, class, import or value, in source order. It does not look inside functions."""
    for node in block.kids:
        if node.kind in (Kind.FUNCTION, Kind.CLASS) and node.text:
            yield node.text, node
        elif node.kind == Kind.IMPORT:
            yield node.bound_name, node
        elif node.kind == Kind.ASSIGN:
            yield from _assigned(node.target, node.value if node.text == "=" else VARYING)
        elif node.kind in _NESTING:
            yield from bindings(node)


def final_bindings(block: Node) -> dict[str, Node]:
    """What each name means once a block has run. One that is given two values has no one value, with two exceptions:
    an import with a fallback is still that import, and `rows = rows[:2]` or `off = off or ci` builds on the old."""
    found: dict[str, Node] = {}
    for name, node in bindings(block):
        earlier = found.get(name)
        if earlier is None or node.kind in _CALLABLE or earlier.kind in _CALLABLE:
            found[name] = node
        elif _builds_on(node, name, earlier):
            found[name] = respelled(node, {name: earlier})
        elif earlier.kind != Kind.IMPORT and not (node.kind == Kind.CONSTANT and earlier.is_a(node.kind, node.text)):
            found[name] = VARYING
    return found


def _builds_on(value: Node, name: str, earlier: Node) -> bool:
    is_such = earlier.kind == Kind.LIST or (
        value.is_a(Kind.BINARY, "or") and earlier.kind not in (Kind.IMPORT, Kind.OTHER)
    )
    return is_such and sum(part.is_a(Kind.NAME, name) for part in value.walk()) == 1


def _assigned(target: Node, value: Node) -> Iterator[tuple[str, Node]]:
    if target.kind == Kind.NAME:
        yield target.text, value
    elif target.kind == Kind.MAP:
        for key, item in (pair.kids for pair in target.kids if pair.kind == Kind.PAIR):
            yield from _assigned(item, value.made(Kind.ATTR, key.text, value))
    elif target.kind == Kind.LIST:
        for index, item in enumerate(target.kids):
            yield from _assigned(item, part(value, Node(Kind.NUMBER, str(index))) or VARYING)


def assignment_lines(lines: Sequence[str], needs_global: bool) -> dict[str, set[int]]:
    """Where each `name` or `.member` seems to be assigned and not declared. It reads text, so it sees unread tests too.

    With `needs_global`, a plain assignment declares a new variable, as in Python.
    """
    found = defaultdict(set)
    pattern = re.compile(_ASSIGNS_GLOBAL if needs_global else _ASSIGNS)
    for number, line in enumerate(lines, 1):
        for match in pattern.finditer(line):
            found[next(filter(None, match.groups()))].add(number)
    return found
