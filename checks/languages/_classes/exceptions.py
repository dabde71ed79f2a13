"""The older ways to demand an exception, rewritten into those that the reader knows."""

import re
from collections.abc import Callable

from checks.syntax.lowering import as_block
from checks.syntax.node import FALSE, Kind, Node

_CONFIRMS = re.compile(r"(assert|Is)?(True|NotNull)")


def expecting(body: Node, announces: Callable[[Node], bool]) -> Node:
    """Calls that announce an exception are about the body's last statement, so they become a `with` around it."""
    body = demanding(body)
    announced = [node for node in body.kids[:-1] if node.kind == Kind.CALL and announces(node)]
    if not announced:
        return body
    *before, act = (node for node in body.kids if node.kind != Kind.CALL or not announces(node) or node is body.last)
    guarded = Node(Kind.WITH, "", (as_block(act), *announced), announced[0].line, announced[-1].end)
    return body._replace(kids=(*before, guarded))


def demanding(body: Node) -> Node:
    """A `try` followed by a statement that fails unless its handler ran is a `try` that ends in a failure."""
    if all(node.kind != Kind.TRY for node in body.kids):
        return body
    kids: list[Node] = []
    for node in body.kids:
        attempt = kids[-1] if kids and kids[-1].kind == Kind.TRY and kids[-1].rest else None
        if attempt is None or not _needs_handler(node, attempt.rest[0]):
            kids.append(node)
            continue
        tried, handler, *rest = attempt.kids
        tried = tried._replace(kids=(*tried.kids, node.made(Kind.ASSERT, "", FALSE)))
        kids[-1] = attempt._replace(kids=(tried, handler, *rest))
    return body._replace(kids=tuple(kids))


def _needs_handler(node: Node, handler: Node) -> bool:
    steps = handler.body.kids if handler.kind == Kind.CATCH and node.kind == Kind.CALL else ()
    if node.name.lower() == "fail":
        return any(step.kind == Kind.RETURN for step in steps)
    flags = {step.target.text for step in steps if step.kind == Kind.ASSIGN and step.value.text != "false"}
    is_asked = any(given.kind == Kind.NAME and given.text in flags for given in node.arguments)
    return is_asked and _CONFIRMS.fullmatch(node.name) is not None
