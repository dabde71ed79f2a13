"""Lowering Rust's patterns, into a condition and assignments.

`Some(x)` and `Ok(x)` are read as x itself being there, so that every way to open them is the same check.
"""

from tree_sitter import Node as Syntax

from checks.languages.shapes import LONGEST_CHAIN
from checks.syntax.lowering import Lowering, as_block, named
from checks.syntax.node import EMPTY, NULL, SCALARS, TRUE, Kind, Node
from checks.syntax.values import respelled

PRESENT = ("Some", "Ok")
KEPT = "kept"  # the text of an `unwrap_err` CALL whose error is kept, to be looked at


def there(value: Node) -> Node:
    return value.made(Kind.BINARY, "!=", value, NULL)


def failed(value: Node) -> Node:
    return value.made(Kind.BINARY, "instanceof", value, value.made(Kind.NAME, "Err"))


def opened(value: Node, how: str = "unwrap") -> Node:
    return value.made(Kind.CALL, "", value.made(Kind.ATTR, how, value))


def branch(place: Node, test: Node, then: Node, otherwise: Node) -> Node:
    """An IF that asks whether a result is there, where the source asked whether it is an error."""
    if test.is_a(Kind.BINARY, "instanceof") and test.right.is_a(Kind.NAME, "Err"):
        test, then, otherwise = there(test.left), otherwise, then
    return place.made(Kind.IF, "", test, then, otherwise)


def compared(place: Node, op: str, left: Node, right: Node) -> Node:
    """`Some(1)` is expected as 1 is of the unwrapped value, and `Ok(())` only asks for success."""
    if left.kind == Kind.CALL and left.name in PRESENT and right.name not in PRESENT:
        left, right = right, left
    while right.kind == Kind.CALL and right.name in PRESENT and len(right.arguments) == 1:
        right = right.arguments[0]
        if right.is_a(Kind.LIST, "()"):
            return place.made(Kind.BINARY, "!=" if op == "==" else "==", left, NULL)
    return place.made(Kind.BINARY, op, left, right)


def is_binding(pattern: Node) -> bool:
    return pattern.kind == Kind.NAME and not pattern.text[:1].isupper()


def fits(value: Node, pattern: Node) -> Node:
    """The condition under which a value fits a pattern."""
    if is_binding(pattern):
        return TRUE
    inner = pattern.arguments
    if pattern.kind == Kind.CALL and pattern.name in PRESENT and len(inner) == 1:
        anything = is_binding(inner[0]) or (inner[0].kind == Kind.LIST and all(map(is_binding, inner[0].kids)))
        return there(value) if anything else fits(value, inner[0])
    if pattern.kind == Kind.CALL and all(map(is_binding, inner)):
        return value.made(Kind.BINARY, "instanceof", value, pattern.callee)
    if pattern.kind == Kind.MAP and all(is_binding(pair.value) for pair in pattern.kids if pair.kind == Kind.PAIR):
        return value.made(Kind.BINARY, "instanceof", value, pattern.made(Kind.NAME, pattern.text))
    if pattern.is_a(Kind.BINARY, "|"):
        one, other = (fits(value, option) for option in pattern.kids)
        if "instanceof" in (one.text, other.text) and {one.text, other.text} <= {"==", "instanceof"}:
            kinds = (kind for side in (one, other) for kind in _listed(side.right))
            return value.made(Kind.BINARY, "instanceof", value, pattern.made(Kind.LIST, "", *kinds))
        if one.kind == other.kind == Kind.BINARY and {one.text, other.text} <= {"==", "in"}:
            options = (option for side in (one, other) for option in _listed(side.right))
            return value.made(Kind.BINARY, "in", value, pattern.made(Kind.LIST, "", *options))
        return value.made(Kind.BINARY, "or", one, fits(_quiet(value), pattern.right))
    if pattern.kind in SCALARS or not any(map(is_binding, _leaves(pattern))):
        return value.made(Kind.BINARY, "==", value, pattern)
    return value.made(Kind.BINARY, "instanceof", value, _anonymous(pattern))


def _listed(node: Node) -> tuple[Node, ...]:
    return node.kids if node.kind == Kind.LIST else (node,)


def _leaves(pattern: Node) -> list[Node]:
    kids = () if pattern.kind == Kind.ATTR else pattern.kids
    return [leaf for kid in kids for leaf in _leaves(kid)] if kids else [pattern]


def _anonymous(pattern: Node) -> Node:
    if is_binding(pattern):
        return pattern._replace(text="_")
    return pattern if pattern.kind == Kind.ATTR else pattern._replace(kids=tuple(map(_anonymous, pattern.kids)))


def bindings(value: Node, pattern: Node) -> list[Node]:
    """The variables that a pattern gives."""
    if is_binding(pattern):
        return [] if pattern.text in ("_", "..") else [pattern.made(Kind.ASSIGN, "=", pattern, _quiet(value))]
    if pattern.kind == Kind.CALL and pattern.name in PRESENT and pattern.arguments:
        return bindings(value, pattern.arguments[0])
    if pattern.kind == Kind.MAP:
        pairs = (pair.kids for pair in pattern.kids if pair.kind == Kind.PAIR)
        return [made for key, item in pairs for made in bindings(value.made(Kind.ATTR, key.text, value), item)]
    items = pattern.arguments if pattern.kind == Kind.CALL else pattern.kids if pattern.kind == Kind.LIST else ()
    places = (value.made(Kind.INDEX, "", value, value.made(Kind.NUMBER, str(index))) for index in range(len(items)))
    return [made for place, item in zip(places, items, strict=True) for made in bindings(place, item)]


def _quiet(value: Node) -> Node:
    """A value that holds code of its own is only named, or nested matches would double at each level."""
    holds_code = any(node.kind in (Kind.FUNCTION, Kind.IF, Kind.BLOCK) for node in value.walk())
    return value.made(Kind.OTHER, value.name or "value") if holds_code else value


def given(condition: Node) -> tuple[Node, list[Node]]:
    """A condition that may hold `let`s, and the variables that they give."""
    if condition.is_a(Kind.OTHER, "let"):
        pattern, value = condition.kids
        return fits(value, pattern), bindings(value, pattern)
    if not condition.is_a(Kind.BINARY, "and"):
        return condition, []
    (left, first), (right, second) = map(given, condition.kids)
    return condition._replace(kids=(left, right)), first + second


def starting(statements: list[Node], body: Node) -> Node:
    return body.made(Kind.BLOCK, "", *statements, *as_block(body).kids)


def lower_match(lower: Lowering, syntax: Syntax) -> Node:
    """The last arm needs no test, since a match covers every value."""
    value = lower.field(syntax, "value")
    arms = []
    for index, arm in enumerate(named(syntax.child_by_field_name("body"))):
        head = arm.child_by_field_name("pattern")
        if head is None:
            continue
        pattern = lower(head.children[0]) if head.children[0].is_named else lower.node(head, Kind.NAME, "_")
        guard = lower.field(head, "condition")
        test = guarded(_quiet(value) if index else value, pattern, None if guard is EMPTY else given(guard)[0])
        arms.append((lower.node(arm, Kind.IF), test, starting(bindings(value, pattern), lower.field(arm, "value"))))
    if len(arms) > LONGEST_CHAIN or len(arms) < 2:
        return lower.node(syntax, Kind.BLOCK, "", [branch(place, test, body, EMPTY) for place, test, body in arms])
    result = arms.pop()[2]
    for place, test, body in reversed(arms):
        result = branch(place, test, body, result)
    return result._replace(line=lower.node(syntax, Kind.IF).line)


def guarded(value: Node, pattern: Node, guard: Node | None) -> Node:
    """The condition of `pattern if guard`."""
    test = fits(value, pattern)
    if guard is None:
        return test
    guard = respelled(guard, {made.target.text: made.value for made in bindings(value, pattern)})
    return guard if test is TRUE else test.made(Kind.BINARY, "and", test, guard)
