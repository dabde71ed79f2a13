from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Finding, Severity
from checks.core.roles import Role, is_code
from checks.core.rule import rule
from checks.suite.outline import outline
from checks.suite.project import load_together
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node
from checks.syntax.show import show
from checks.tdd.steps import Branch, TddPhase, TddStep


@rule("tdd.red-touches-source", Severity.ERROR)
def red_touches_source(branch: Branch) -> Iterator[Finding]:
    """A RED commit changes product code, or adds no test.

    RED shows that a test fails without the code that it asks for. If that code comes with it, nobody can see so.
    It only warns where the commit adds an empty declaration so that the test compiles, or edits a file that is no code.
    Comments, imports and tests inside a source file are not product code.
    """
    for step in branch.own_steps:
        if step.phase is TddPhase.RED:
            yield from _faults(step, branch.change.history.change_of(step.commit))


def _faults(step: TddStep, commit: Change) -> Iterator[Finding]:
    paths = commit.changed(Role.PRODUCT, Role.TEST, Role.SUPPORT)
    suites = Suites(commit)
    load_together(suites.both, paths)
    edits = {path: _edit_of(commit, suites, path) for path in paths}
    touched = {path: edits[path].product for path in commit.changed(Role.PRODUCT) if edits[path].product}
    if touched:
        worst = max(touched.values())
        culprits = sorted(path for path in touched if touched[path] is worst)
        what = {ProductEdit.DECLARED: "an empty declaration", ProductEdit.UNCLEAR: "an edit"}.get(worst, "product code")
        said = f"is RED, and holds {what} in {culprits[0]}. A RED commit is the failing test alone"
        unless = "" if worst is ProductEdit.CHANGED else ", unless the test needs it to compile"
        yield step.finding(said, f"Move it to the GREEN commit{unless}.", what, *culprits)._replace(
            evidence=tuple(culprits) if culprits[1:] else (),
            at_most=Severity.ERROR if worst is ProductEdit.CHANGED else Severity.WARNING,
        )
    tests = any(edit.gains_test or (edit.gains_code and commit.role(p) is Role.TEST) for p, edit in edits.items())
    if not tests and not any(commit.files[path].head for path in commit.changed(Role.TEST_DATA)):
        helps = any(edits[path].gains_code for path in commit.changed(Role.SUPPORT))
        fix = "Put the failing test in this commit, or take the tag off."
        found = step.finding("is RED, and adds no test, so there is nothing to see fail", fix, "no test")
        yield found._replace(at_most=Severity.WARNING) if helps else found  # a shared check may be the new demand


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


def _edit_of(change: Change, suites: Suites, path: str) -> FileEdit:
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
    if node.kind == Kind.RETURN:
        return all(map(_is_nothing, node.kids))
    return not node.kids if node.kind == Kind.OTHER else node.kind == Kind.STRING or _is_nothing(node)


def _is_nothing(node: Node) -> bool:
    if node.kind == Kind.CALL:
        return node.name.removesuffix("!") in _UNFINISHED
    if node.kind in (Kind.LIST, Kind.MAP, Kind.BLOCK):
        return all(map(_is_nothing, node.kids))
    return node.kind == Kind.THROW or (not node.kids and node.text in _NOTHING)
