"""Comparing bounds and tolerances, also where they are sums or products of values that are not known."""

import math
from typing import NamedTuple

from checks.masking.matching.ranks import Strictness, same
from checks.masking.matching.subjects import fallbacks
from checks.suite.model import Check
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import number

_CONVERSIONS = {"float", "int", "Number", "parseInt", "parseFloat", "parseDouble", "Decimal"}
_UNBOUNDED = {"inf", "Infinity", "MAX_VALUE", "MaxValue", "MAX_SAFE_INTEGER", "maxsize"}
_SOME_NUMBER = 100.0  # any positive number would do
_ROUNDING = 1.001
_DEFAULT_TOLERANCE = 1e-6  # relative, as pytest's
_MOST_DIGITS = 300  # that a float can hold


class _Estimate(NamedTuple):
    value: float  # with every unknown part taken as one positive number
    unknowns: frozenset[str]


def of_bounds(old: Check, new: Check) -> Strictness:
    if old.how.rstrip("=") != new.how.rstrip("="):
        return Strictness.OPPOSITE
    gained = _slack(old, new)
    if gained is None:
        return Strictness.KEPT if same(old.expected, new.expected) else Strictness.CHANGED
    if gained == 0 and new.how.endswith("=") and not old.how.endswith("="):
        return Strictness.LOOSER  # `> 5` as `>= 5`
    is_respelled = gained == 1 and old.how.endswith("=") and not new.how.endswith("=")  # `<= 4` as `< 5`
    return Strictness.LOOSER if gained > 0 and not is_respelled else Strictness.KEPT


def _slack(old: Check, new: Check) -> float | None:
    """How much more room a bound leaves than it did: 5 for `< 10` as `< 15`. None where that cannot be told."""
    limits = old.expected or EMPTY, new.expected or EMPTY
    if all(limit.kind == Kind.IF for limit in limits) and len({show(limit.condition) for limit in limits}) == 1:
        branches = zip(*(limit.rest for limit in limits), strict=True)
        each = (_slack(old._replace(expected=was), new._replace(expected=now)) for was, now in branches)
        return max((gained for gained in each if gained is not None), default=None)
    is_upper = old.how.startswith("<")
    was, now = _estimate(old.expected, is_upper), _estimate(new.expected, is_upper)
    is_built_on = limits[1].kind == Kind.BINARY and show(limits[0]) in map(show, limits[1].kids)  # `100 * SLOWNESS`
    if was is None or now is None or (was.unknowns != now.unknowns and not is_built_on):
        return None
    return now.value - was.value if is_upper else was.value - now.value


def is_wider_tolerance(old: Check, new: Check) -> bool:
    was, now = _tolerance(old), _tolerance(new)
    return was is not None and now is not None and now > was * _ROUNDING


def is_beyond_tolerance(value: Node, near: Check) -> bool:
    given, middle, margin = number(value), number(near.expected), _tolerance(near)
    if given is None or middle is None or margin is None:
        return False
    return abs(given - middle) > margin * _ROUNDING


def _estimate(node: Node | None, highest: bool) -> _Estimate | None:
    if node is None:
        return None
    if (value := number(node._replace(kind=Kind.NUMBER) if node.kind == Kind.STRING else node)) is not None:
        return _Estimate(value, frozenset())
    if node.text in _UNBOUNDED:
        return _Estimate(math.inf, frozenset())
    if node.name in _CONVERSIONS and node.arguments:
        return _estimate(node.arguments[0], highest)
    if node.kind != Kind.IF and (default := fallbacks(node)):  # a setting that is seldom given
        return _estimate(default[0], highest)
    if node.kind == Kind.IF:
        branches = filter(None, (_estimate(branch, highest) for branch in (node.then, node.otherwise)))
        return (max if highest else min)(branches, key=lambda branch: branch.value, default=None)
    if node.kind == Kind.CALL and len(node.all_arguments) == 1:  # a unit, as in `seconds(5)` or `delta(seconds=5)`
        unit, given = (node.last.text, node.last.value) if node.last.kind == Kind.KEYWORD else ("", node.last)
        if (value := number(given)) is not None:
            return _Estimate(value, frozenset({show(node.callee), unit}))
    if node.kind != Kind.BINARY:
        return _Estimate(_SOME_NUMBER, frozenset({show(node)}))
    left, right = _estimate(node.left, highest), _estimate(node.right, highest)
    if left is None or right is None:
        return None
    value = number(node._replace(kids=tuple(Node(Kind.NUMBER, repr(side.value)) for side in (left, right))))
    return None if value is None else _Estimate(value, left.unknowns | right.unknowns)


def _tolerance(check: Check) -> float | None:
    """The widest of a check's margins, as an absolute difference."""
    size = abs(number(check.expected) or 1)
    margins = []
    for margin in check.qualifier.kids if check.qualifier else ():
        found = _estimate(margin.value, highest=True) if margin.kids else None
        if found is None:
            return None
        if margin.text in ("places", "decimal", "precision", "digits"):
            margins.append(0.5 * math.pow(10, -max(min(found.value, _MOST_DIGITS), -_MOST_DIGITS)))
        else:
            margins.append(found.value * (size if margin.text in ("rel", "rtol", "rel_tol", "epsilon") else 1))
    return max(margins, default=_DEFAULT_TOLERANCE * size)
