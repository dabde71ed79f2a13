"""How much one check asks of its subject, and the ways in which two checks can compare."""

import re
from enum import IntEnum, auto

from checks.masking.matching.subjects import path_of
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show


class Strictness(IntEnum):
    """From the mildest to the worst."""

    KEPT = auto()  # the same, or stricter
    CHANGED = auto()  # as strict, about another value
    OPPOSITE = auto()
    SHORTER = auto()  # it asks for a piece of the text, or some of the items, that it asked for
    LOOSER = auto()


PARTIAL = 3  # the rank of a bound, a pattern, a subset or a choice
_RANKS = {Accepts.EXACT: 5, Accepts.NEAR: 4, Accepts.TYPE: 2, Accepts.PRESENCE: 1, Accepts.ANYTHING: 0}
_PRIMITIVES = {name: f'"{name.lower()}"' for name in ("String", "Number", "Boolean", "Function")}  # as `typeof` says
_EMPTY = {"null", "undefined", "false", "[]", "{}", '""'}
_STAND_IN = r"\b(ANY|any\(|anything\b|(an_instance|kind)_of\(|\w+Containing\(|stringMatching\(|approx\()"


def rank(check: Check) -> int:
    """How much a check says of its subject, from 5 for an exact value down to 0 for nothing."""
    if is_exact_boolean(check):
        return _RANKS[Accepts.EXACT]
    return 1 if check.negated else _RANKS.get(check.accepts, PARTIAL)


def is_exact_boolean(check: Check) -> bool:
    return check.accepts is Accepts.PRESENCE and check.qualifier is not None


def is_absence(check: Check) -> bool:
    """Null, false, zero and empty say as much as each other."""
    if check.accepts is Accepts.PRESENCE:
        return check.negated
    if check.accepts is Accepts.ONE_OF:
        return not check.negated and options(check.expected) <= _EMPTY
    is_exact = check.accepts is Accepts.EXACT and not check.negated
    return is_exact and show(check.expected) in ("null", "undefined", "false")


def is_empty(check: Check) -> bool:
    """`x == []` and `x == {}` are read as this too."""
    is_zero = check.accepts is Accepts.EXACT and not check.negated and show(check.expected) == "0"
    return is_zero and path_of(check.subject)[-1] == "#"


def names_a_part(matcher: str) -> bool:
    """Whether a project's own matcher says by its name that a part will do."""
    return re.search("contain|includ|partial|subset|substring|starts?_?with|ends?_?with", matcher.lower()) is not None


def is_spelled_out(node: Node | None) -> bool:
    """Whether an expected value is written down, so that a change to it is a change of expectation."""
    return node is not None and (is_literal(node) or node.kind in (Kind.LIST, Kind.MAP, Kind.TEMPLATE))


def is_stand_in(node: Node | None) -> bool:
    """Whether an expected value stands for many, as `expect.any(Array)` does."""
    return node is not None and re.match(_STAND_IN, f"{node.name}(") is not None


def options(node: Node | None) -> set[str]:
    """The types or values that a check lets through. Java's `Foo.class` is Foo."""
    listed = node.kids if node and node.kind == Kind.LIST else (node,) if node else ()
    named = (option.owner if option.is_a(Kind.ATTR, "class") else option for option in listed)
    return {_PRIMITIVES.get(option.name, option.name) or show(option) for option in named}


def same(old: Node | None, new: Node | None) -> bool:
    return show(old) == show(new)
