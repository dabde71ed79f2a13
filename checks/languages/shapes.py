"""Shapes that several languages have, found or built in one way. `checks.syntax.lowering` has the plainest ones."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node as Syntax

from checks.syntax.lowering import Handler, Lowering, as_block, holding, leaf, named, shaped
from checks.syntax.node import EMPTY, Kind, Node

# Nodes inside each other, from one flat list in the source. Many more would use up the stack of a later step.
LONGEST_CHAIN = 60

CHOICE = shaped(Kind.IF, "condition", "consequence", "alternative")
# The grammars of Java, C# and JavaScript name these alike.
C_STATEMENTS: dict[str, Handler] = {
    **dict.fromkeys(("while_statement", "do_statement"), shaped(Kind.WHILE, "condition", "body")),
    "if_statement": CHOICE,
    "return_statement": holding(Kind.RETURN),
    "throw_statement": holding(Kind.THROW),
    "break_statement": leaf(Kind.JUMP, "break"),
    "continue_statement": leaf(Kind.JUMP, "continue"),
}


def child(syntax: Syntax | None, *types: str) -> Syntax | None:
    return next((kid for kid in syntax.children if kid.type in types), None) if syntax else None


def children(syntax: Syntax | None, *types: str) -> list[Syntax]:
    return [kid for kid in syntax.children if kid.type in types] if syntax else []


def last(lower: Lowering, syntax: Syntax) -> Node:
    """A wrapper that means nothing: only its last child."""
    return lower(next(reversed(named(syntax)), None))


def statements(place: Node, nodes: Iterable[Node]) -> Node:
    """A block, with the blocks among its statements spliced in."""
    return place.made(Kind.BLOCK, "", *(inner for node in nodes for inner in as_block(node).kids))


def closure(place: Node, *body: Node) -> Node:
    """A function with no name and no parameters."""
    return place.made(Kind.FUNCTION, "", Node(Kind.PARAMS), place.made(Kind.BLOCK, "", *body))


def stepped(place: Node, target: Node, operator: str) -> Node:
    """`count++` as `count += 1`."""
    return place.made(Kind.ASSIGN, f"{operator[:1]}=", target, place.made(Kind.NUMBER, "1"))


def update(lower: Lowering, syntax: Syntax) -> Node:
    """`++` or `--`, before or after its operand."""
    return stepped(lower.node(syntax, Kind.OTHER), last(lower, syntax), "+" if child(syntax, "++") else "-")


def joined(place: Node, operator: str, operands: Sequence[Node]) -> Node:
    """`a or b or c`, as a grammar would read it. A long one is split in halves, to stay shallow."""
    if len(operands) == 1:
        return operands[0]
    cut = len(operands) // 2 if len(operands) > LONGEST_CHAIN else -1
    sides = joined(place, operator, operands[:cut]), joined(place, operator, operands[cut:])
    return place.made(Kind.BINARY, operator, *sides)


def branching(branches: Sequence[tuple[Node, Node]], otherwise: Node) -> Node:
    """Tests and their bodies as IFs inside each other. The arms of a long switch stand side by side instead."""
    if len(branches) > LONGEST_CHAIN:
        return statements(branches[0][0], [*(branching([branch], EMPTY) for branch in branches), otherwise])
    for test, body in reversed(branches):
        otherwise = Node(Kind.IF, "", (test, body, otherwise), test.line, max(body.end, otherwise.end))
    return otherwise


def import_of(place: Node, module: str, local: str, taken: str = "") -> Node:
    """An import that binds `local` to the name `taken` of a module, or else to the module itself."""
    return place.made(Kind.IMPORT, module, place.made(Kind.NAME, local), place.made(Kind.NAME, taken))


def string_of(place: Node, parts: Sequence[Node]) -> Node:
    """One string if all the parts are strings, and otherwise a template."""
    if all(part.kind == Kind.STRING for part in parts):
        return place.made(Kind.STRING, "".join(part.text for part in parts))
    return place.made(Kind.TEMPLATE, "", *parts)
