"""A deferred `recover` that fails the test when there was nothing to recover is a check that the rest panics."""

from checks.syntax.node import EMPTY, Kind, Node, is_null

PANICS = "must panic"  # the name of the call that stands for it


def with_panic_checks(block: Node) -> Node:
    for index, statement in enumerate(block.kids):
        closure = statement.operand.callee if statement.text == "defer" and statement.operand.kids else EMPTY
        rest = block.kids[index + 1 :]
        if closure.kind == Kind.FUNCTION and rest and (kept := _without_demand(closure.body)):
            acts = closure.made(Kind.FUNCTION, "", Node(Kind.PARAMS), block._replace(kids=rest))
            rest_of_it = closure._replace(kids=(closure.signature, kept))
            check = statement.made(Kind.CALL, "", Node(Kind.NAME, PANICS), acts)
            return block._replace(kids=(*block.kids[:index], check, statement.made(Kind.CALL, "", rest_of_it)))
    return block


def _without_demand(body: Node) -> Node | None:
    """The deferred code less its demand for a panic, or None if it makes none."""
    recovered = {node.target.text for node in body.kids if node.kind == Kind.ASSIGN and _recovers(node.value)}
    for index, node in enumerate(body.kids):
        if node.kind != Kind.IF or node.condition.text not in ("==", "!=") or node.condition.kind != Kind.BINARY:
            continue
        (value, other), equal = node.condition.kids, node.condition.text == "=="
        calm, panicked = (node.then, node.otherwise) if equal else (node.otherwise, node.then)
        fails = any(step.name.startswith(("Error", "Fatal", "Fail")) for step in calm.kids)
        if fails and is_null(other) and (_recovers(value) or value.text in recovered):
            return body._replace(kids=(*body.kids[:index], panicked, *body.kids[index + 1 :]))
    return None


def _recovers(node: Node) -> bool:
    return node.kind == Kind.CALL and node.dotted == "recover"
