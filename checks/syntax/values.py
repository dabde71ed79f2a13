"""Working out what can be known of an expression without running it."""

import operator
import re
from collections.abc import Callable
from typing import Any

from checks.syntax.node import NULL, Kind, Node, is_null

_NUMBER = re.compile(r"(0[xob][0-9a-f]+|[0-9]*\.?[0-9]*(?:e[+-]?[0-9]+)?)(?:[ui](?:[0-9]+|size)|f32|f64|[lufdmn]*)")
_LARGEST_GROWTH = 400  # nodes; values built from values can double at every step
_MOST_CHOICES = 6  # each may double the size of a result
_CLASS_OF = ("__class__", "constructor", "class", "getClass", "GetType")
_LONGEST_JOINED = 20_000  # characters; a string that is joined to itself doubles at every step
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}
# Ruby is left out: its strings change in place, so a literal does not say what a variable holds later.
_OF_TEXT: dict[str, Callable[[str, str], bool]] = {
    **dict.fromkeys(("startswith", "startsWith", "StartsWith", "starts_with"), str.startswith),
    **dict.fromkeys(("endswith", "endsWith", "EndsWith", "ends_with"), str.endswith),
    **dict.fromkeys(("includes", "contains", "Contains"), operator.contains),
}


def number(node: Node | None) -> float | None:
    """The value of a number, or of arithmetic on numbers."""
    if node is None:
        return None
    try:
        if node.kind == Kind.NUMBER and (found := _NUMBER.fullmatch(node.text[:60].lower().replace("_", ""))):
            return float(int(found[1], 0)) if found[1][1:2] in ("x", "o", "b") else float(found[1])
        if node.is_a(Kind.UNARY, "-", "+") and (value := number(node.operand)) is not None:
            return -value if node.text == "-" else value
        if node.kind == Kind.BINARY and node.text in _ARITHMETIC:
            left, right = map(number, node.kids)
            return None if left is None or right is None else float(_ARITHMETIC[node.text](left, right))
    except (ValueError, ArithmeticError, TypeError):
        pass
    return None


def truth(node: Node) -> bool | None:
    """Whether a literal counts as true, or a plain question about one."""
    if node.kind == Kind.CONSTANT:
        return node.text == "true"
    if node.kind == Kind.REGEX:
        return True
    if node.kind == Kind.CALL:
        return _answer(node)
    if node.kind == Kind.STRING or (node.kind in (Kind.LIST, Kind.MAP) and not _is_open(node)):
        return bool(node.kids or (node.kind == Kind.STRING and node.text))
    value = number(node)
    return None if value is None else value != 0


def _answer(call: Node) -> bool | None:
    """Tests ask such questions of a table's row, to choose the checks that suit it."""
    question, receiver = _OF_TEXT.get(call.name), call.receiver
    if question and receiver and [receiver.kind, *(kid.kind for kid in call.all_arguments)] == [Kind.STRING] * 2:
        return question(receiver.text, call.last.text)
    return None


def items(node: Node) -> tuple[Node, ...] | None:
    """What a loop over a literal would visit: a list's items, or a map's entries as two-item lists."""
    if node.kind == Kind.CALL and node.name in ("items", "entries", "iter", "into_iter", "freeze", "to_a"):
        inner = node.arguments[0] if node.arguments else node.receiver
        return items(inner) if inner else None
    if node.name == "values" and (table := node.last if node.arguments else node.receiver) and table.kind == Kind.MAP:
        return None if _is_open(table) or node.kind != Kind.CALL else tuple(pair.value for pair in table.kids)
    if range_size(node) == 0:
        return ()
    if node.is_a(Kind.BINARY, "+"):
        left, right = map(items, node.kids)
        return None if left is None or right is None else left + right
    if node.kind == Kind.LIST:
        spread = [(items(kid.value) or (kid,)) if kid.kind == Kind.SPREAD else (kid,) for kid in node.kids]
        return tuple(item for group in spread for item in group)
    if node.kind == Kind.MAP and not _is_open(node):
        return tuple(pair.made(Kind.LIST, "", *pair.kids) for pair in node.kids)
    return None


def range_size(node: Node) -> float | None:
    """How many numbers `range(10)` or `range(2, 10)` gives."""
    if node.dotted != "range" or len(node.arguments) not in (1, 2):
        return None
    *_, start, stop = 0, *map(number, node.arguments)
    return None if start is None or stop is None else max(stop - start, 0)


def part(whole: Node, key: Node) -> Node | None:
    """The item or field of a literal that a literal key names."""
    if whole.kind == Kind.MAP:
        pairs = (pair.kids for pair in whole.kids if pair.kind == Kind.PAIR)
        return next((value for name, value in pairs if name.is_a(key.kind, key.text) and not name.kids), None)
    index = number(key)
    if whole.kind == Kind.LIST and not _is_open(whole) and index is not None and abs(index + 0.5) < len(whole.kids):
        return whole.kids[int(index)]
    return None


def folded(node: Node) -> Node:
    """One step of simplification, for a node whose kids have just been replaced by their values."""
    match node.kind:
        case Kind.ATTR if node.owner.kind == Kind.MAP:
            return part(node.owner, Node(Kind.STRING, node.text)) or node
        case Kind.CALL:
            return _folded_call(node)
        case Kind.INDEX if len(node.kids) == 2:
            return part(node.owner, node.subscript) or node
        case Kind.IF if (taken := truth(node.condition)) is not None:
            return node.then if taken else node.otherwise
        case Kind.BINARY if node.text in ("or", "??", "?:") and is_null(node.left):
            return node.right
        case Kind.BINARY if node.text == "+" and all(kid.kind == Kind.STRING for kid in node.kids):
            return _joined(node)
        case Kind.TEMPLATE if all(kid.kind in (Kind.STRING, Kind.NUMBER) for kid in node.kids):
            return _joined(node)
    return node


def _folded_call(call: Node) -> Node:
    given = call.all_arguments
    if not given:
        return call.callee.owner if call.callee.is_a(Kind.ATTR, "unwrap") else call
    if given[-1].kind == Kind.LIST and call.dotted == "Promise.all":
        return given[-1]
    if any(kid.kind == Kind.SPREAD and kid.value.kind == Kind.LIST for kid in given):
        return call._replace(kids=(call.callee, *(items(call.made(Kind.LIST, "", *given)) or ())))
    return call


def _joined(texts: Node) -> Node:
    return texts.made(Kind.STRING, "".join(kid.text for kid in texts.kids)[:_LONGEST_JOINED])


def result_of(statements: tuple[Node, ...]) -> Node | None:
    """What some statements return, as one expression: `if a: return b`, then `return c`, is `b if a else c`."""
    parts = [part for statement in statements for part in statement.walk()]
    has_loop = any(part.kind in (Kind.FOR, Kind.WHILE) for part in parts)
    is_plain = not has_loop and sum(part.kind in (Kind.IF, Kind.TRY) for part in parts) <= _MOST_CHOICES
    return _result(list(statements), {}) if is_plain else None


def _result(statements: list[Node], known: dict[str, Node]) -> Node:
    known = dict(known)
    while statements:
        node = statements.pop(0)
        if node.kind == Kind.RETURN:
            return respelled(node.value, known) if node.kids else NULL
        if node.kind == Kind.IF or (node.kind == Kind.TRY and node.catches):
            test, *ways = node.kids if node.kind == Kind.IF else (_works(node.body), node.body, node.catches[0].body)
            return node.made(Kind.IF, "", respelled(test, known), *(_result([way, *statements], known) for way in ways))
        if node.kind in (Kind.BLOCK, Kind.TRY, Kind.WITH):
            statements[:0] = node.kids
        elif node.kind == Kind.IMPORT:
            known.pop(node.bound_name, None)
        elif node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME:
            value = respelled(node.value if node.text == "=" else node, known)
            known[node.target.text] = node.target if is_too_large(value) else value
    return Node(Kind.NAME, "its last value")


def _works(block: Node) -> Node:
    """That the body of a `try` raises no error. If it imports, that its packages are installed."""
    packages = sorted({node.text.partition(".")[0] for node in block.statements if node.kind == Kind.IMPORT})
    probe = block.made(Kind.CALL, "", Node(Kind.NAME, "find_spec"), Node(Kind.STRING, ", ".join(packages)))
    return probe if packages else block


def _is_open(node: Node) -> bool:
    return any(kid.kind == Kind.SPREAD or (node.kind == Kind.MAP and kid.kind != Kind.PAIR) for kid in node.kids)


def without_class(node: Node) -> Node:
    """The `self` of `type(self)`, `self.__class__` or `this.constructor`, which all have the class's members."""
    if node.dotted == "type" and len(node.arguments) == 1:
        return node.last
    return node.receiver if node.receiver and node.name in _CLASS_OF else node


def respelled(node: Node, spellings: dict[str, Node]) -> Node:
    """An expression with some of its names replaced."""
    if node.kind == Kind.NAME:
        return spellings.get(node.text, node)
    return node._replace(kids=tuple(respelled(kid, spellings) for kid in node.kids)) if node.kids else node


def is_too_large(node: Node) -> bool:
    """A table as it was written may be any size. What grows without bound is a chain of calls on earlier values."""
    most = 100 * _LARGEST_GROWTH if node.kind in (Kind.LIST, Kind.MAP) else _LARGEST_GROWTH
    return has_more_nodes(node, most)


def has_more_nodes(node: Node, most: int) -> bool:
    """It stops counting there, so a huge tree costs no more than a small one."""
    found = [node]
    for each in found:
        if each.kids and each.kind != Kind.NAME:
            found += each.kids[:most]
            if len(found) > most:
                return True
    return False
