"""Filling in a test that a sketch left unread (see `Project.sketch`)."""

from checks.core.errors import Unreadable
from checks.core.isolation import Failed
from checks.suite.outline import Found, outline
from checks.suite.trees import Source
from checks.syntax.node import Kind, Node


def filled_in(found: Found) -> Found:
    """The test with its body. Only its own lines are parsed, unless they do not stand alone or call another test."""
    return _from_its_lines(found) or _from_its_file(found)


def _from_its_lines(found: Found) -> Found | None:
    module = found.scope.module
    if "\r" in module.text:  # a language may count it as the end of a line, which git does not
        return None
    (tree,) = module.project.trees.parse([Source(module.path, "\n" * (found.node.line - 1) + found.source)])
    if isinstance(tree, Failed) or tree.broken or len(tree.root.kids) != 1:
        return None
    node = tree.root.first
    declared = module.language.declares(node, found.scope) if node != found.node and _fills(node, found.node) else None
    return found._replace(declared=declared, node=node) if declared else None


def _fills(whole: Node, sketch: Node) -> bool:
    if sketch.kind == Kind.UNREAD:
        return True
    if sketch.kind == Kind.BLOCK and sketch.kids and sketch.first.kind == Kind.UNREAD:
        return (whole.line, whole.end) == (sketch.line, sketch.end)
    same = whole._replace(kids=()) == sketch._replace(kids=()) and len(whole.kids) == len(sketch.kids)
    return same and all(map(_fills, whole.kids, sketch.kids))


def _from_its_file(sketched: Found) -> Found:
    project = sketched.scope.module.project
    module = project.module(sketched.path)
    for found in outline(module) if module else ():
        if _place(found) == _place(sketched):
            return found
    raise Unreadable(sketched.path, project.unreadable.get(sketched.path, "Its tests cannot be told apart."))


def _place(found: Found) -> tuple[str, int, int]:
    return found.scope.path, found.node.line, found.position
