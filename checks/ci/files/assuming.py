"""Simplifies a file of code for known environment variables, keeping only the branches that are taken."""

from collections.abc import Mapping

from checks.suite.condition import ALWAYS, NEVER
from checks.suite.scope import Module, Scope
from checks.syntax.node import FALSE, NULL, TRUE, Kind, Node
from checks.syntax.values import truth

_ENVIRONMENTS = ("process.env", "os.environ", "environ")
_GETTERS = ("os.environ.get", "environ.get", "os.getenv", "getenv")


def assuming(module: Module, variables: Mapping[str, str]) -> Module:
    """The module under these variables. With `{"WASM": ""}`, which is unset, `if os.getenv("WASM"): ...` is gone."""
    filled = _with_root(module, _filled(module.tree.root, variables))
    return _with_root(module, _taken(filled.tree.root, filled.scope))


def _with_root(module: Module, root: Node) -> Module:
    return Module(module.project, module.path, module.language, module.text, module.tree._replace(root=root))


def _filled(node: Node, variables: Mapping[str, str]) -> Node:
    kind, text, kids = node.kind, node.text, node.kids
    name, otherwise = "", NULL
    if kind in (Kind.ATTR, Kind.INDEX) and node.owner.dotted in _ENVIRONMENTS:
        name = text if kind == Kind.ATTR else node.last.text
    elif node.dotted in _GETTERS and node.arguments:
        name, otherwise = node.arguments[0].text, (*node.arguments, NULL)[1]
    elif node.is_a(Kind.BINARY, "in") and node.right.dotted in _ENVIRONMENTS and node.left.text in variables:
        return TRUE if variables[node.left.text] else FALSE
    if name in variables:
        return node.made(Kind.STRING, variables[name]) if variables[name] else otherwise
    filled = node._replace(kids=tuple(_filled(kid, variables) for kid in kids))
    if node.is_a(Kind.BINARY, "or", "??") and filled.left != node.left and (given := truth(filled.left)) is not None:
        return filled.left if given else filled.right
    return filled


def _taken(node: Node, scope: Scope) -> Node:
    if node.kind == Kind.IF and (known := scope.condition(node.condition)) in (ALWAYS, NEVER):
        return _taken(node.then if known == ALWAYS else node.otherwise, scope)
    if node.kind == Kind.BINARY and node.text == "and" and scope.condition(node.left) == NEVER:
        return FALSE
    inner = scope.inner(node.body) if node.kind == Kind.FUNCTION else scope
    kids = [_taken(kid, inner) for kid in node.kids]
    if node.kind == Kind.BLOCK:
        kids = [each for kid in kids for each in (kid.kids if kid.kind == Kind.BLOCK else (kid,))]
        last = next((at for at, kid in enumerate(kids) if kid.kind in (Kind.RETURN, Kind.JUMP)), len(kids))
        del kids[last + 1 :]
    return node._replace(kids=tuple(kids))
