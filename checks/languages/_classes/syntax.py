"""Lowering what these languages all have: typed names, members, switches, loops and collection builders.

Beside its annotations, a FUNCTION or CLASS carries its modifiers as OTHER leaves, and these KEYWORDs.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from tree_sitter import Node as Syntax

from checks.languages.shapes import branching, import_of, joined, last, statements
from checks.syntax.lowering import Lowering, as_block, inner, unescaped
from checks.syntax.lowering import binary as plain_binary
from checks.syntax.node import EMPTY, TRUE, Kind, Node
from checks.syntax.values import has_more_nodes

RETURNS: Final = "returns"  # the declared type of its result
EXTENDS: Final = "extends"  # the name by which an extension function knows its receiver
TYPES: Final = "<>"  # a LIST of type parameters; on a CALL, of type arguments
DECLARED: Final = ":"  # the operator of an ASSIGN that declares a field with no one value

_SMALL = 24  # nodes: a chain of a few calls
_MODIFIERS = frozenset({"public", "protected", "private", "internal", "static", "abstract", "partial", "inner"})
_UNICODE = re.compile(r"(?<!\\)\\u(?![dD][89a-fA-F]|00[01])([0-9a-fA-F]{4})")  # neither half a letter nor a control


def number(lower: Lowering, syntax: Syntax) -> Node:
    """`1_000L` and `1000` are one value."""
    digits = lower.text(syntax).replace("_", "").lower()
    digits = digits.rstrip("ul" if digits.startswith("0x") else "ulfdm")
    return lower.node(syntax, Kind.NUMBER, digits.removesuffix(".0"))


def decoded(text: str) -> str:
    """A string's value, whether its letters are written out or escaped."""
    return unescaped(_UNICODE.sub(lambda found: chr(int(found[1], 16)), text))


def typed(name: Node, kind: Node) -> Node:
    """Only a class can lead to a helper, so other types are dropped."""
    is_class = name.kind == Kind.NAME and kind.name[:1].isupper()
    return name._replace(kids=(kind,)) if is_class else name


def array_type(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.NAME, f"{inner(lower, syntax).name}[]")


def variable(place: Node, target: Node, value: Node, is_field: bool = False) -> Node:
    if value is not EMPTY:
        return place.made(Kind.ASSIGN, "=", target, value)
    return place.made(Kind.ASSIGN, DECLARED, target, EMPTY) if is_field else EMPTY


def modifiers(place: Node, said: Iterable[str]) -> list[Node]:
    return [place.made(Kind.OTHER, word) for word in said if word in _MODIFIERS]


def has(definition: Node, *said: str) -> bool:
    """Whether a function or class has one of these modifiers."""
    return any(node.kind == Kind.OTHER and node.text in said for node in definition.decorators)


def type_arguments(call: Node) -> tuple[Node, ...]:
    return (call.keyword(TYPES) or EMPTY).kids


def type_argument(call: Node) -> Node | None:
    return next(iter(type_arguments(call)), None)


def keyword(name: str, value: Node) -> list[Node]:
    return [] if value is EMPTY else [value.made(Kind.KEYWORD, name, value)]


def result(kind: Node) -> list[Node]:
    return keyword(RETURNS, kind) if kind.name[:1].isupper() else []


def returning(body: Node) -> Node:
    """The block of a function whose body may be one expression."""
    if body.kind == Kind.BLOCK:
        return body
    is_statement = body.kind in (Kind.THROW, Kind.FOR, Kind.ASSIGN, Kind.TRY)
    return as_block(body if is_statement else body.made(Kind.RETURN, "", body))


def members(body: Node) -> Node:
    """A class's block. A field that a method assigns has no one value, whatever it starts with."""
    if not any(node.is_a(Kind.ASSIGN, "=") for node in body.kids):
        return body
    code = (part for node in body.kids for kid in node.kids for part in kid.walk())
    assigned = {node.target.name for node in code if node.kind == Kind.ASSIGN}
    kids = [n._replace(text=DECLARED) if n.kind == Kind.ASSIGN and n.target.name in assigned else n for n in body.kids]
    return body._replace(kids=tuple(kids))


def member(place: Node, holder: Node, name: str) -> Node:
    """`this.total` and `total` are the same."""
    is_own = holder.is_a(Kind.NAME, "this")
    return place.made(Kind.NAME, name) if is_own else place.made(Kind.ATTR, name, holder)


def argument(lower: Lowering, syntax: Syntax) -> Node:
    value, name = last(lower, syntax), lower.field_text(syntax, "name")
    return lower.node(syntax, Kind.KEYWORD, name, [value]) if name else value


def assignment(lower: Lowering, syntax: Syntax) -> Node:
    left = syntax.child_by_field_name("left")
    target = lower(left)
    if target.kind == Kind.NAME and lower.text(left).startswith("this."):  # it must not rebind a parameter
        target = target.made(Kind.ATTR, target.text, target.made(Kind.NAME, "this"))
    operator = lower.field_text(syntax, "operator") or "="
    return lower.node(syntax, Kind.ASSIGN, operator, [target, lower.field(syntax, "right")])


def binary(lower: Lowering, syntax: Syntax) -> Node:
    """Strings that are joined become one, so that wrapping a long one changes nothing."""
    node = plain_binary(lower, syntax)
    left, right = node.kids
    if node.text in ("+", ".") and left.kind == right.kind == Kind.STRING:
        return node.made(Kind.STRING, left.text + right.text)
    return node._replace(text="+") if node.text == "." else node


def counting_loop(start: str) -> Callable[[Lowering, Syntax], Node]:
    """For `for (start; condition; update)`. The step comes first, so that its variable is unknown in the body."""

    def handle(lower: Lowering, syntax: Syntax) -> Node:
        place = lower.node(syntax, Kind.BLOCK)
        steps = map(lower, syntax.children_by_field_name("update"))
        body = statements(place, [*steps, lower.field(syntax, "body")])
        test = lower.field(syntax, "condition")
        loop = place.made(Kind.WHILE, "", TRUE if test is EMPTY else test, body)
        return statements(place, [*map(lower, syntax.children_by_field_name(start)), loop])

    return handle


def is_small(node: Node) -> bool:
    """Only a small expression is ever repeated: nested repeats would double the tree at every level."""
    return not has_more_nodes(node, _SMALL)


def switch(subject: Node, arms: Iterable[tuple[Sequence[Node], Node]], falls: bool = False) -> Node:
    """Each arm has its tests, none for the default, and its body. A test with an EMPTY left side is of the subject."""
    tested = subject if is_small(subject) else subject.made(Kind.NAME, "it")
    branches: list[tuple[Node, Node]] = []
    otherwise = EMPTY
    pending: list[Node] = []
    for tests, body in arms:
        pending += (_about(test, tested) for test in tests)
        if falls and tests and not body.kids:
            continue
        if falls:
            body = body._replace(kids=tuple(node for node in body.kids if not node.is_a(Kind.JUMP, "break")))
        if tests:
            branches.append((joined(pending[0], "or", pending), body))
        else:
            otherwise = body
        pending = []
    chain = branching(branches, otherwise)
    return chain if tested is subject else statements(subject, [subject.made(Kind.ASSIGN, "=", tested, subject), chain])


def _about(test: Node, subject: Node) -> Node:
    if test is EMPTY:
        return subject
    if test.kind in (Kind.BINARY, Kind.UNARY):
        return test._replace(kids=tuple(_about(kid, subject) for kid in test.kids))
    return test


def matching(subject: Node, test: Node) -> Node:
    """A pattern's test, made of one subject."""
    uses = sum(node is EMPTY for node in test.walk())
    is_repeatable = uses < 2 or is_small(subject)
    return _about(test, subject) if is_repeatable else test.made(Kind.BINARY, "matches", subject, test)


def case(value: Node, operator: str = "==") -> Node:
    return value.made(Kind.BINARY, operator, EMPTY, value)


def loop_over(call: Node, items: Node, function: Node) -> Node:
    """`items.forEach(function)`. A map's two parameters are its entry."""
    parameters = function.parameters
    target = parameters[0] if len(parameters) == 1 else function.made(Kind.LIST, "", *parameters)
    body = function.body
    if len(body.kids) == 1 and body.first.kind == Kind.RETURN:
        body = body._replace(kids=body.first.kids)
    return call.made(Kind.FOR, "", target, items, body)


def imported(place: Node, path: Sequence[str], alias: str = "") -> Node:
    """An import of `a.b.Class`, `a.b.Class.member` or `a.b.Class.*`. Its module ends with the outermost class."""
    end = next((index for index, part in enumerate(path) if part[:1].isupper()), len(path) - 1)
    taken = path[-1] if path[-1] != "*" else path[-2] if end < len(path) - 1 else ""
    return import_of(place, ".".join(part for part in path[: end + 1] if part != "*"), alias or path[-1], taken)
