"""Whether one check accepts more than another."""

import math
import re
from enum import Enum, auto

from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show
from checks.syntax.values import number


class Shift(Enum):
    KEPT = auto()  # the same, or stricter
    CHANGED = auto()  # as strict, about another value
    FLIPPED = auto()  # it now demands the opposite
    LOOSER = auto()


_RANKS = {Accepts.EXACT: 5, Accepts.NEAR: 4, Accepts.TYPE: 2, Accepts.PRESENCE: 1, Accepts.ANYTHING: 0}
_PARTIAL = 3
_ANY_ERROR = {"Exception", "BaseException", "Error", "Throwable", "StandardError", "Warning", "object"}
_ANY_ERROR |= {"RuntimeException", "SystemException"}
_ABSENT = ("null", "undefined", "false")
_PARENTS = {
    "LookupError": ("KeyError", "IndexError"),
    "ArithmeticError": ("ZeroDivisionError", "OverflowError"),
    "ValueError": ("UnicodeError", "UnicodeDecodeError", "UnicodeEncodeError", "JSONDecodeError"),
    "OSError": ("FileNotFoundError", "PermissionError", "ConnectionError", "ConnectionResetError", "FileExistsError"),
    "IOException": ("FileNotFoundException", "EOFException", "SocketException"),
    "LogicException": ("InvalidArgumentException", "DomainException", "LengthException", "OutOfRangeException"),
    "IllegalArgumentException": ("NumberFormatException",),
    "ArgumentException": ("ArgumentNullException", "ArgumentOutOfRangeException"),
}
_WILDCARD = re.compile(r"(?<!\\)(\.[*+]|\\[dwsSW]|\[|\|)")


def shift(old: Check, new: Check) -> Shift:
    """What became of a check, given that both are about one subject."""
    if cannot_fail(new) and not cannot_fail(old):
        return Shift.LOOSER
    if old.accepts is new.accepts is Accepts.PRESENCE and old.qualifier and new.how == "defined" and not new.negated:
        return Shift.LOOSER  # either boolean is defined
    if old.subject.kind == Kind.CALL and show(old.subject.callee) == show(new.subject) and new.how == "truthy":
        return Shift.LOOSER if old.subject.arguments else Shift.KEPT  # a function is true without being called
    same_value = show(old.expected) == show(new.expected)
    if old.accepts is new.accepts and old.negated != new.negated:
        if old.accepts is Accepts.PRESENCE:
            return Shift.CHANGED
        if old.accepts is Accepts.RAISES:
            return Shift.FLIPPED
        if not same_value:
            return Shift.LOOSER if new.negated else Shift.CHANGED
        return Shift.FLIPPED
    if old.accepts is new.accepts:
        return _within_kind(old, new, same_value)
    if Accepts.RAISES in (old.accepts, new.accepts):
        return Shift.CHANGED
    if Accepts.CUSTOM in (old.accepts, new.accepts):  # little is known of such a matcher, unless it took a value
        return Shift.LOOSER if new.accepts is Accepts.PRESENCE and old.expected and not new.negated else Shift.KEPT
    if _is_absence(old) and _is_absence(new):
        return Shift.KEPT
    if _is_absence(old) or _is_absence(new):
        return Shift.CHANGED if _is_absence(new) or not old.negated or _rank(new) <= 1 else Shift.KEPT
    if _rank(new) == _rank(old) == _PARTIAL:
        return _partial(old, new)
    if _rank(new) >= _rank(old):
        return Shift.KEPT
    return Shift.KEPT if _is_whole_match(old, new) else Shift.LOOSER


def _rank(check: Check) -> int:
    return 1 if check.negated else _RANKS.get(check.accepts, _PARTIAL)


def _is_absence(check: Check) -> bool:
    """Null, false, zero and empty say as much as each other."""
    if check.accepts is Accepts.PRESENCE:
        return check.negated
    return check.accepts is Accepts.EXACT and not check.negated and show(check.expected) in _ABSENT


def _is_whole_match(old: Check, new: Check) -> bool:
    pattern = _text(new.expected) or ""
    anchored = new.how == "regex" and pattern.startswith(("^", "\\A")) and pattern.endswith(("$", "\\z", "\\Z"))
    return old.accepts is Accepts.EXACT and anchored and not _WILDCARD.search(pattern)


def _within_kind(old: Check, new: Check, same_value: bool) -> Shift:
    match old.accepts:
        case Accepts.PRESENCE:
            if old.negated or old.how == new.how:
                return Shift.KEPT
            return Shift.LOOSER if new.how == "defined" and old.how in ("some", "visible") else Shift.KEPT
        case Accepts.BOUND:
            return _bound(old, new)
        case Accepts.NEAR:
            was, now = _tolerance(old), _tolerance(new)
            if was is not None and now is not None and now > was * 1.001:
                return Shift.LOOSER
        case Accepts.RAISES:
            return Shift.KEPT if old.negated else _raising(old, new)
        case Accepts.PATTERN | Accepts.SUBSET if not old.negated:
            return _partial(old, new)
        case Accepts.TYPE | Accepts.ONE_OF if not old.negated:
            was_in, now_in = _options(old.expected), _options(new.expected)
            if now_in > was_in or (now_in & _ANY_ERROR and not was_in & _ANY_ERROR):
                return Shift.LOOSER
            same_value = now_in <= was_in
        case Accepts.EXACT if not old.negated and _has_fewer_parts(old.expected, new.expected):
            return Shift.LOOSER
    return Shift.KEPT if same_value else Shift.CHANGED


def _has_fewer_parts(old: Node | None, new: Node | None) -> bool:
    """An exact comparison in which some part now matches anything."""
    was, now = (len(re.findall(r"\b(ANY|any\(|anything\(|\w+Containing\(|approx\()", show(n))) for n in (old, new))
    return now > was and len(list(new.walk() if new else ())) <= len(list(old.walk() if old else ())) + 3 * (now - was)


def _options(node: Node | None) -> set[str]:
    listed = node.kids if node and node.kind == Kind.LIST else (node,) if node else ()
    named = (option.kids[0] if option[:2] == (Kind.ATTR, "class") else option for option in listed)
    return {option.name or show(option) for option in named}


def _text(node: Node | None) -> str | None:
    if node is not None and node.kind == Kind.CALL and node.name in ("compile", "RegExp", "escape") and node.arguments:
        return _text(node.arguments[0])
    if node is not None and node.kind == Kind.TEMPLATE:
        return show(node)[1:-1]
    return node.text if node is not None and node.kind in (Kind.STRING, Kind.REGEX) else None


def _partial(old: Check, new: Check) -> Shift:
    if old.how == "unordered" != new.how:
        return Shift.LOOSER
    if old.expected is None or new.expected is None:
        return Shift.KEPT
    if new.accepts is Accepts.ONE_OF and any(show(kid) == show(old.expected) for kid in new.expected.kids):
        return Shift.LOOSER
    return _part_of_text(old.expected, new.expected)


def keeps_text(old: Node | None, new: Node | None) -> bool:
    """Whether demanding the new text demands the old."""
    return old is not None and new is not None and _part_of_text(old, new) is Shift.KEPT


def _part_of_text(old: Node, new: Node) -> Shift:
    was, now = _text(old), _text(new)
    if was is None or now is None:
        if old.kind == new.kind and old.kind in (Kind.LIST, Kind.MAP):
            had, has = set(map(show, old.kids)), set(map(show, new.kids))
            return Shift.LOOSER if has < had else Shift.KEPT if had <= has else Shift.CHANGED
        return Shift.KEPT if show(old) == show(new) else Shift.CHANGED
    plain_was, plain_now = (re.sub(r"\\(?=\W)|^\^|\$$", "", text) for text in (was, now))
    if plain_was == plain_now or (plain_was in plain_now and "|" not in now):
        return Shift.KEPT
    if plain_now in plain_was or len(_WILDCARD.findall(now)) > len(_WILDCARD.findall(was)) <= len(was) >= len(now) - 4:
        return Shift.LOOSER
    return Shift.LOOSER if plain_was in plain_now else Shift.CHANGED


def _raising(old: Check, new: Check) -> Shift:
    was, now = _options(old.expected), _options(new.expected)
    specific = was and not was & _ANY_ERROR
    parent = any(was <= set(_PARENTS.get(kind, ())) for kind in now)
    if specific and (now & _ANY_ERROR or now > was or parent or not (now or new.qualifier)):
        return Shift.LOOSER
    if old.qualifier is not None:
        if new.qualifier is None:
            return Shift.LOOSER if now <= was or now & _ANY_ERROR else Shift.CHANGED
        if (message := _part_of_text(old.qualifier, new.qualifier)) is not Shift.KEPT:
            return message
    return Shift.KEPT if now <= was or not specific else Shift.CHANGED


def _bound(old: Check, new: Check) -> Shift:
    if old.how[0] != new.how[0]:
        return Shift.FLIPPED
    upper = old.how[0] == "<"
    was, now = _estimate(old.expected, upper), _estimate(new.expected, upper)
    if was is None or now is None or was[1] != now[1]:
        return Shift.KEPT if show(old.expected) == show(new.expected) else Shift.CHANGED
    slack = (now[0] - was[0]) * (1 if upper else -1)
    if len(old.how) > len(new.how) and slack == 1:
        return Shift.KEPT  # `<= 4` as `< 5`
    return Shift.LOOSER if slack > 0 else Shift.KEPT


def _estimate(node: Node | None, highest: bool) -> tuple[float, frozenset[str]] | None:
    """A bound's value with every unknown part taken as one positive number, and those parts."""
    if node is None:
        return None
    if (value := number(node)) is not None:
        return value, frozenset()
    if node.kind == Kind.IF:
        branches = [found for kid in node.kids[1:] if (found := _estimate(kid, highest))]
        return (max if highest else min)(branches, key=lambda branch: branch[0], default=None)
    if node.kind == Kind.CALL and len(node.kids) == 2:  # a unit, as in `seconds(5)`
        given = node.kids[1].kids[0] if node.kids[1].kind == Kind.KEYWORD else node.kids[1]
        if (value := number(given)) is not None:
            return value, frozenset({show(node.callee), node.kids[1].text if given is not node.kids[1] else ""})
    if node.kind != Kind.BINARY:
        return 100.0, frozenset({show(node)})
    left, right = (_estimate(kid, highest) for kid in node.kids)
    if left is None or right is None:
        return None
    value = number(node._replace(kids=tuple(Node(Kind.NUMBER, repr(side[0])) for side in (left, right))))
    return None if value is None else (value, left[1] | right[1])


def _tolerance(check: Check) -> float | None:
    size = abs(number(check.expected) or 1)
    margins = []
    for margin in check.qualifier.kids if check.qualifier else ():
        found = _estimate(margin.kids[0], True) if margin.kids else None
        if found is None:
            return None
        if margin.text in ("places", "decimal", "precision", "digits"):
            margins.append(0.5 * math.pow(10, -max(min(found[0], 300), -300)))
        else:
            margins.append(found[0] * (size if margin.text in ("rel", "rtol", "rel_tol", "epsilon") else 1))
    return max(margins, default=1e-6 * size)


def is_fixed(node: Node | None) -> bool:
    """Whether an expected value is spelled out, so that a change to it is a change of expectation."""
    return node is not None and (is_literal(node) or node.kind in (Kind.LIST, Kind.MAP, Kind.TEMPLATE))
