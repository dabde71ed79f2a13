"""Telling `x == x` from `after == before`. With names replaced by their values, each has one text on both sides."""

from collections.abc import Sequence

from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Action, Check, Readings
from checks.suite.scope import Scope
from checks.syntax.node import SCALARS, Kind, Node, is_literal
from checks.syntax.show import show
from checks.syntax.values import number

_LOOK_BACK = 200  # actions; a variable that was set earlier than that counts as set before them all


def readings_of(check: Check, sides: Sequence[Node], scope: Scope, actions: Sequence[Action]) -> Readings:
    """`sides` are the check's subject and expected value as the test wrote them. `actions` came before the check."""
    if not cannot_fail(check):
        return Readings.ONE
    values = [scope.value(side) for side in sides]
    is_comparison = check.accepts is Accepts.EXACT and show(check.subject) == show(check.expected)
    is_known = is_literal(values[0]) or number(values[0]) is not None
    if not is_comparison and not is_known:  # such as `len(items) >= 0`, which holds at any time
        return Readings.ONE
    if len(sides) > 1 and show(sides[0]) == show(sides[-1]):
        if _builds_object(sides[0], scope):
            return Readings.SEPARATE
        unknown = Readings.ITSELF if sides[0].kind == Kind.NAME else Readings.REPEATED
        return Readings.ONE if is_literal(values[0]) else unknown
    held = _held(sides, scope)
    are_twins = len(set(map(show, held.values()))) < len(held)
    built = values[0].walk() if are_twins else (part for side in sides for part in side.walk())
    if is_comparison and any(_builds_object(part, scope) for part in built):
        return Readings.SEPARATE
    is_constant = all(value.kind in SCALARS for value in held.values())  # anything else may be changed in place
    if _has_acted_since(set(held), actions):
        return Readings.REPEATED if is_constant else Readings.SEPARATE
    return Readings.ONE if is_constant and not any(map(_calls, values)) else Readings.REPEATED


def _held(sides: Sequence[Node], scope: Scope) -> dict[str, Node]:
    """The variables that hold a reading, with their values. In `cart.total() == before`, `cart` is only its source."""
    names = (part for side in sides for part in side.walk() if part.kind == Kind.NAME)
    held = {name.text: value for name in names if (value := scope.value(name)) is not name}
    shown = {name: show(value) for name, value in held.items()}
    sources = {name for name, text in shown.items() if any(text in other != text for other in shown.values())}
    return {name: value for name, value in held.items() if name not in sources}


def _calls(node: Node) -> bool:
    return any(part.kind == Kind.CALL for part in node.walk())


def _builds_object(node: Node, scope: Scope) -> bool:
    """`Money(5) == Money(5)` checks how Money compares. In Go, any exported function has a capital."""
    is_maker = node.name.startswith("New") if scope.module.language.name == "Go" else node.name[:1].isupper()
    is_call = node.kind == Kind.CALL and (is_maker or node.name == "new")
    return is_call or (node.kind == Kind.MAP and bool(node.text))


def _has_acted_since(variables: set[str], actions: Sequence[Action]) -> bool:
    """Whether anything else was done after the first of some variables was set."""
    unset = set(variables)
    for action in reversed(actions[-_LOOK_BACK:]):
        if not unset:
            break
        node = action.node
        targets = {part.text for part in node.target.walk()} if node.kind == Kind.ASSIGN else set()
        sets_variable = bool(targets) and node.target.kind not in (Kind.ATTR, Kind.INDEX)
        if sets_variable and targets & unset:
            unset -= targets
        elif not sets_variable or _calls(node.value):
            return True
    return False
