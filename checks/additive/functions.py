"""The named functions of a file of test code."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.suite.scope import Module
from checks.syntax.node import Kind, Node

CONSTRUCTORS = frozenset({"constructor", "__init__", "initialize", "__construct", "new"})
_HOLDERS = (Kind.BLOCK, Kind.IF, Kind.TRY, Kind.CATCH, Kind.MAP, Kind.OTHER)


class Function(NamedTuple):
    path: str
    owners: tuple[str, ...]  # the classes or objects that it is a member of
    name: str
    node: Node
    line: int

    @property
    def key(self) -> tuple[str, int, str]:
        return self.path, self.line, self.name

    @property
    def title(self) -> str:
        return ".".join((*self.owners[-1:], self.name))

    @property
    def constructs(self) -> bool:
        return bool(self.owners) and (self.name in CONSTRUCTORS or self.name == self.owners[-1])

    def holds(self, line: int) -> bool:
        return self.line <= line <= self.node.end


def functions_of(module: Module) -> list[Function]:
    """The functions and methods of a file that other files could call. Nested functions are left out."""
    return list(_functions(module.tree.root, module.path, ()))


def _functions(node: Node, path: str, owners: tuple[str, ...]) -> Iterator[Function]:
    if node.kind == Kind.FUNCTION and node.text:
        yield Function(path, owners, node.text, node, node.line)
    elif node.kind == Kind.CLASS:
        yield from _functions(node.body, path, (*owners, node.text))
    elif node.kind in (Kind.ASSIGN, Kind.PAIR):
        name, value = node.target.text, node.value
        value = value.first if value.kind == Kind.LIST and value.kids else value  # a fixture with its options
        if value.kind == Kind.FUNCTION:
            yield Function(path, owners, (value.text or name) if name == "default" else name, value, node.line)
        else:
            is_object = value.kind == Kind.MAP and name != "default"
            yield from _functions(value, path, (*owners, name) if is_object else owners)
    elif node.kind in _HOLDERS or (node.kind == Kind.CALL and node.name in ("extend", "freeze")):
        for kid in node.kids:
            yield from _functions(kid, path, owners)


def meaning(node: Node) -> tuple[object, ...]:
    """A node without its line numbers, so that two differ only if their code does."""
    return tuple((each.kind, each.text, len(each.kids)) for each in node.walk())
