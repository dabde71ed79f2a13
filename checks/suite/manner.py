"""How a check is written, where that decides what passes and its subject and expected value do not show it."""

import re

from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show
from checks.syntax.values import number

AWAITED, _CAST, COERCING = "await", "cast", "coercing"
# Matchers that are read like a laxer sibling, and the siblings' names.
FIRM_MATCHERS = {
    **dict.fromkeys(("strictEqual", "deepStrictEqual"), COERCING),
    "toStrictEqual": "toEqual",
    "assertSame": "assertEquals",
    "toHaveBeenLastCalledWith": "toHaveBeenCalledWith",
    "assert_called_with": "assert_any_call",
    "toBe": "toEqual|toStrictEqual",
    "Same": r"\.Equal\(",
    "toBeVisible": "toBeAttached|toBeInTheDocument",
    "to_be_visible": "to_be_attached",
}
_LAX_OPTION = r"(?i)(ignore(?!LineEnd)\w+|mask|check_like|equal_nan)=(?!false)|check_(?!like)\w+=false"
_INTEGER_CAST = re.compile(r"\((?:int|long|short)\)|\bas [iu](?:\d|size)")


def manner_of(check: Check, node: Node, line: str, scope: Scope) -> frozenset[str]:
    """Its firm matcher, the constants above, and options such as `ignoreCase=true`. `line` is its first."""
    expected = check.accepts is not Accepts.CUSTOM and check.expected  # its fields are no options
    pairs = ((it.key, it.value) for it in node.last.kids if it.kind == Kind.PAIR and node.last is not expected)
    given = (*pairs, *((it, it.value) for it in node.keywords))
    hands_them_on = given and (check.accepts is Accepts.RAISES or re.search("(?i)call|await", node.name))
    options = () if hands_them_on else ((key.text, value) for key, value in given)
    found = {f"{name}={show(value)}" for name, value in options if re.match(_LAX_OPTION, f"{name}={value.text}")}
    found |= {f"comparer={show(it)}" for it in node.arguments if it.name.endswith("IgnoreCase") and not it.arguments}
    if node.name in FIRM_MATCHERS and not (node.name == "toBe" and is_literal(scope.value(node.last))):
        found.add(node.name)
    elif node.name in ("equal", "deepEqual") and scope.qualified(node).removeprefix("node:") == f"assert.{node.name}":
        found.add(COERCING)
    if check.subject.kind == Kind.AWAIT and check.expected is None:
        found.add(AWAITED)
    return frozenset({*found, _CAST} if _INTEGER_CAST.search(line) else found)


def loses_fraction(old: Check, new: Check) -> bool:
    """Whether a check of a fraction has gained a cast to a whole number. Casts are not in the syntax tree."""
    return _CAST in new.manner - old.manner and not (number(old.expected) or 0.0).is_integer()
