"""What one commit does to one file's code, as far as a RED commit is concerned."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import is_code
from checks.suite.outline import outline
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node
from checks.syntax.show import show


class ProductEdit(IntEnum):
    """How far a file's code, apart from its tests, has changed."""

    SAME = 0
    DECLARED = 1  # it only gained empty declarations
    UNCLEAR = 2  # it is no code, or code that truegreen cannot read, and little was added
    CHANGED = 3


class FileEdit(NamedTuple):
    product: ProductEdit
    gains_code: bool  # in or outside tests
    gains_test: bool


_Tokens = list[tuple[str, str]]


class _Parts(NamedTuple):
    """A file's tokens. Imports are in no part."""

    tests: _Tokens
    code: _Tokens  # all outside the tests
    work: _Tokens  # that code without its empty declarations


_UNFINISHED = frozenset({"todo", "unimplemented", "panic", "TODO", "raise", "fail", "error", "Error", "New", "Errorf"})
_NOTHING = frozenset({"0", "0.0", "", "false", "null", "undefined", "nil", "None"})
_WORK = frozenset({Kind.CALL, Kind.ASSIGN, Kind.RETURN, Kind.FUNCTION, Kind.IF, Kind.FOR, Kind.WHILE, Kind.BINARY})
_FEW_LINES = 5


def edit_of(change: Change, suites: Suites, path: str) -> FileEdit:
    base, head = suites.both
    old, new = base.module(path), head.module(path)
    if not is_known(path) or path in base.unreadable or path in head.unreadable:
        hunks = change.hunks(path)
        little = not is_code(path) or (not hunks.removed and len(hunks.added) <= _FEW_LINES)
        return FileEdit(ProductEdit.UNCLEAR if little else ProductEdit.CHANGED, bool(hunks.added), False)
    was, now = _parts(old), _parts(new)
    edited = ProductEdit.DECLARED if was.work == now.work else ProductEdit.CHANGED
    product = ProductEdit.SAME if was.code == now.code else edited
    return FileEdit(product, _gains(was.tests + was.code, now.tests + now.code), _gains(was.tests, now.tests))


def _gains(old: _Tokens, new: _Tokens) -> bool:
    return old != new and (len(new) >= len(old) or bool(Counter(new) - Counter(old)))


def _parts(module: Module | None) -> _Parts:
    if module is None:
        return _Parts([], [], [])
    root = module.tree.root
    found = outline(module)
    tests = {id(node) for test in found for node in (test.node, *(g.node for g in test.group.lineage()[1:]))}
    tests |= {id(node) for node in root.kids if any("cfg(test)" in show(mark) for mark in node.decorators)}
    in_tests = [(inner.kind, inner.text) for node in root.walk() if id(node) in tests for inner in node.walk()]
    return _Parts(in_tests, list(_tokens(root, tests, keep_empty=True)), list(_tokens(root, tests, keep_empty=False)))


def _tokens(block: Node, tests: set[int], keep_empty: bool) -> Iterator[tuple[str, str]]:
    for node in block.kids:
        if id(node) in tests or node.kind in (Kind.IMPORT, Kind.STRING):
            continue
        if node.kind in (Kind.CLASS, Kind.BLOCK):
            inner = list(_tokens(node.body if node.kind == Kind.CLASS else node, tests, keep_empty))
            yield from [(node.kind, node.text), *inner] if inner or keep_empty else ()
        elif keep_empty or not _is_empty(node):
            yield from ((inner.kind, inner.text) for inner in node.walk())


def _is_empty(node: Node) -> bool:
    """A function that does nothing yet, or a type or field that is only named."""
    if node.kind == Kind.ASSIGN:
        value = node.last
        exports = show(node.first).startswith(("default", "module.exports", "exports.", "__all__"))
        unset = value.kind == Kind.BLOCK and not value.kids
        return _is_empty(value) if value.kind == Kind.FUNCTION else unset or (exports and _only_names(value))
    if node.kind == Kind.FUNCTION:
        return all(map(_does_nothing, node.body.kids if node.body.kind == Kind.BLOCK else [node.body]))
    return node.kind in (Kind.OTHER, Kind.NAME) and _only_names(node)


def _only_names(node: Node) -> bool:
    return not any(inner.kind in _WORK for inner in node.walk())


def _does_nothing(node: Node) -> bool:
    match node.kind:
        case Kind.THROW | Kind.STRING:
            return True
        case Kind.RETURN:
            return all(_is_nothing(kid) for kid in node.kids)
        case Kind.OTHER:
            return not node.kids
    return _is_nothing(node)


def _is_nothing(node: Node) -> bool:
    if node.kind == Kind.CALL:
        return node.name.removesuffix("!") in _UNFINISHED
    if node.kind in (Kind.LIST, Kind.MAP, Kind.BLOCK):
        return all(map(_is_nothing, node.kids))
    return node.kind == Kind.THROW or (not node.kids and node.text in _NOTHING)
