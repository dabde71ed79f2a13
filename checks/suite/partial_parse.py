"""Filling in a test that a partial parse left unread (see `Project.partial_module`)."""

from checks.core.errors import Unreadable
from checks.suite.language import language_in
from checks.suite.outline import DeclaredTest, outline
from checks.syntax.node import Kind, Node, renumbered


def filled_in(found: DeclaredTest) -> DeclaredTest:
    """The test with its body. Only its own lines are parsed, unless they do not stand alone or call another test."""
    return _from_its_lines(found) or _from_its_file(found)


def _from_its_lines(found: DeclaredTest) -> DeclaredTest | None:
    module = found.scope.module
    if "\r" in module.text:  # a language may count it as the end of a line, which git does not
        return None
    tree = module.project.parse_text(module.path, found.source)
    if tree is None or tree.broken or len(tree.root.kids) != 1:
        return None
    node = renumbered(tree.root.first, lambda line: line and line + found.node.line - 1)
    is_filled = node != found.node and _fills(node, found.node)
    declared = language_in(module).declares(node, found.scope) if is_filled else None
    return found._replace(declared=declared, node=node) if declared else None


def _fills(whole: Node, partial: Node) -> bool:
    if partial.kind == Kind.UNREAD:
        return True
    if partial.kind == Kind.BLOCK and partial.kids and partial.first.kind == Kind.UNREAD:
        return (whole.line, whole.end) == (partial.line, partial.end)
    same = whole._replace(kids=()) == partial._replace(kids=()) and len(whole.kids) == len(partial.kids)
    return same and all(map(_fills, whole.kids, partial.kids))


def _from_its_file(unread: DeclaredTest) -> DeclaredTest:
    project = unread.scope.module.project
    module = project.module(unread.path)
    for found in outline(module) if module else ():
        if _place(found) == _place(unread):
            return found
    raise Unreadable(unread.path, project.unreadable.get(unread.path, "Its tests cannot be told apart."))


def _place(found: DeclaredTest) -> tuple[str, int, int]:
    return found.scope.path, found.node.line, found.position
