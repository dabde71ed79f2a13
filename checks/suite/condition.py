"""Where something runs, as a formula that can be compared with another.

Unknown expressions become variables, and one formula implies another when no choice of their values says otherwise.
So a guard may be reworded, moved or split without counting as a change. A formula keeps the words of the code, for
messages and fingerprints, and is compared by its `meaning`.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from checks.syntax.node import SCALARS, Kind, Node, is_literal, is_null
from checks.syntax.show import show, words
from checks.syntax.values import items, number, truth


class Condition(NamedTuple):
    op: str  # and, or, not; else a test of one variable: is, ==, <, <=
    parts: tuple["Condition", ...] = ()
    variable: str = ""
    value: str | tuple[float, ...] = ""
    means: "Condition | None" = None  # what a test comes to, where more is known of it than its words


ALWAYS = Condition("and")
NEVER = Condition("or")
SYSTEM = "the operating system"
CI = "CI"
ENVIRONMENT = "the environment's "  # followed by a variable's name

_MOST_STEPS = 500
_SYSTEMS = {
    **dict.fromkeys(("win", "windows", "nt", "mswin", "mingw"), "Windows"),
    **dict.fromkeys(("darwin", "mac", "macos", "osx"), "macOS"),
    "linux": "Linux",
}
_SYSTEM_WORDS = {"platform", "os", "system", "goos", "sys", "name", "target", "type", "family", "runtime", "host"}
_FILLER = {"is", "on", "running", "if", "32", "64", "x", "process", "startswith", "starts", "with", "lower", "gem"}
_CI_WORDS = {"env", "environ", "getenv", "os", "process", "get", "is", "in", "on", "system", "running", "fetch"}
_CI_NAMES = ({"ci"}, {"github", "actions"})
_READS_ENVIRONMENT = (
    r'process\.env\.(\w+)|(?:process\.env|(?:os\.)?environ|ENV)\["(\w+)"\]|"(\w+)" in (?:os\.)?environ'
    r'|(?:os\.|System\.|Environment\.)?(?:environ\.get|[gG]etenv|GetEnvironmentVariable)\("(\w+)"(?:, "")?\)'
)
_ORDERS = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}  # semver.gte(process.version, "18.0.0")
_HAS_ITEM = ("includes", "has", "include?", "contains", "Contains")
_ANY_OF = ("intersection", "startswith", "endswith")  # true of a list if true of one of its items
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {"==": operator.eq, "<": operator.lt, "<=": operator.le}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
OPPOSITE = {"<": ">=", ">": "<=", "<=": ">", ">=": "<", "==": "!=", "!=": "=="}


def atom(name: str) -> Condition:
    """Something that may or may not hold, known only by its name."""
    return Condition("is", variable=name)


def not_installed(module: str) -> Condition:
    return atom(f"{module} is not installed")


def on_system(name: str) -> Condition:
    """Running on one operating system, under any of its usual names."""
    known = next((_SYSTEMS[word] for word in words(name) if word in _SYSTEMS), name.lower())
    return Condition("==", variable=SYSTEM, value=known)


def both(*parts: Condition) -> Condition:
    return _joined(ALWAYS, NEVER, parts)


def either(*parts: Condition) -> Condition:
    return _joined(NEVER, ALWAYS, parts)


def _joined(unit: Condition, zero: Condition, parts: tuple[Condition, ...]) -> Condition:
    if parts.count(unit) == len(parts):
        return unit
    flat = dict.fromkeys(inner for part in parts for inner in (part.parts if part.op == unit.op else (part,)))
    if zero in flat:
        return zero
    return next(iter(flat)) if len(flat) == 1 else Condition(unit.op, tuple(flat))


def negation(condition: Condition) -> Condition:
    if condition in (ALWAYS, NEVER):
        return NEVER if condition == ALWAYS else ALWAYS
    return condition.parts[0] if condition.op == "not" else Condition("not", (condition,))


def condition_of(node: Node) -> Condition:
    """Read an expression whose names have been replaced by their values."""
    if (known := truth(node)) is not None:
        return ALWAYS if known else NEVER
    if node.is_a(Kind.UNARY, "not"):
        return negation(condition_of(node.operand))
    if node.kind == Kind.AWAIT or (node.dotted in ("bool", "Boolean") and len(node.arguments) == 1):
        return condition_of(node.last)
    if node.kind == Kind.IF:
        test, then, otherwise = map(condition_of, node.kids)
        return either(both(test, then), both(negation(test), otherwise))
    if node.is_a(Kind.BINARY, "and", "or"):
        return (both if node.text == "and" else either)(*map(condition_of, node.kids))
    if node.is_a(Kind.BINARY, "in") and node.right.kind == Kind.LIST:
        return either(*(_comparison("==", node.left, option) for option in items(node.right) or ()))
    if node.is_a(Kind.BINARY, "in") and node.right.kind == Kind.MAP and (entries := items(node.right)):
        return either(*(_comparison("==", node.left, entry.first) for entry in entries))
    if node.is_a(Kind.BINARY, *MIRRORED):
        return _comparison(node.text, node.left, node.right)
    unknown = _unknown(show(node))
    return unknown if unknown.variable in (SYSTEM, CI) else unknown._replace(means=_spelled_out(node))


def _spelled_out(node: Node) -> Condition | None:
    """What some calls ask, in plainer terms."""
    given = node.arguments
    if node.name == "find_spec" and len(given) == 1:
        return negation(not_installed(show(given[0])))
    if node.name in _ORDERS and len(given) == 2 and given[1].kind == Kind.STRING:
        return _comparison(_ORDERS[node.name], given[0], given[1]._replace(text=given[1].text.removeprefix("v")))
    if node.name in _ANY_OF and len(given) == 1 and given[0].kind == Kind.LIST:
        return either(*(_unknown(show(node._replace(kids=(node.callee, item)))) for item in given[0].kids))
    if node.name in _HAS_ITEM and node.receiver and len(given) == 1:
        listed = items(node.receiver.last if node.receiver.dotted == "Set" else node.receiver)
        return None if listed is None else either(*(_comparison("==", given[0], item) for item in listed))
    return None


def _comparison(op: str, left: Node, right: Node) -> Condition:
    if op in ("!=", ">", ">="):
        return negation(_comparison(OPPOSITE[op], left, right))
    first, second = _constant(left), _constant(right)
    if first is not None and second is not None and (op == "==" or type(first) is type(second)):
        return ALWAYS if _COMPARE[op](first, second) else NEVER
    if first is not None and second is None:
        return _comparison(MIRRORED[op], right, left)
    if op == "==" and show(left) == show(right):
        return ALWAYS
    if op == "==" and (right.kind == Kind.CONSTANT or right.is_a(Kind.STRING, "")):
        return condition_of(left) if right.text == "true" and not is_null(right) else negation(condition_of(left))
    whole = _unknown(f"{show(left)} {op} {show(right)}")
    if second is None or whole.variable in (SYSTEM, CI) or (op != "==" and isinstance(second, str)):
        return whole
    if op == "==" and right.kind == Kind.STRING and _SYSTEM_WORDS.issuperset(words(show(left))):
        return on_system(right.text)
    return Condition(op, variable=show(left), value=second)


def _constant(node: Node) -> str | tuple[float, ...] | None:
    """A literal to compare with. Numbers and versions become tuples, so that they can be ordered."""
    measured = node.arguments[0] if node.dotted == "len" and len(node.arguments) == 1 else node
    if measured is not node and measured.kind in (Kind.STRING, Kind.LIST) and is_literal(measured):
        return (float(len(measured.text or measured.kids)),)
    parts = node.kids if node.kind == Kind.LIST else (node,)
    numbers = tuple(value for part in parts if (value := number(part)) is not None)
    if numbers and len(numbers) == len(parts):
        return numbers
    if node.kind == Kind.STRING and all(part.isdecimal() for part in node.text.split(".")) and len(node.text) < 30:
        return tuple(map(float, node.text.split(".")))
    return show(node) if node.kind in SCALARS else None


def _unknown(text: str) -> Condition:
    """The many spellings of "on Windows" and "in CI" are one variable each."""
    said = set(words(text)) if len(text) < 80 else set()
    rest = said - _SYSTEM_WORDS - _FILLER
    if len(rest) == 1 and rest <= _SYSTEMS.keys():
        return on_system(rest.pop())
    if said - _CI_WORDS - {"true", "1"} in _CI_NAMES:
        return atom(CI)
    return atom(text)


def tests_in(condition: Condition) -> Iterator[Condition]:
    """The tests of single variables that a formula is made of."""
    if condition.variable:
        yield condition
    for part in condition.parts:
        yield from tests_in(part)


def variables(condition: Condition) -> set[str]:
    return {test.variable for test in tests_in(condition)}


def mapped(condition: Condition, change: Callable[[Condition], Condition]) -> Condition:
    """The formula with each of its tests changed."""
    if condition.variable:
        return change(condition)
    parts = [mapped(part, change) for part in condition.parts]
    return negation(parts[0]) if condition.op == "not" else (both if condition.op == "and" else either)(*parts)


def meaning(condition: Condition) -> Condition:
    """The formula in the plainest terms that are known, so that two spellings of one guard come to the same."""
    return mapped(condition, _meant)


def _meant(test: Condition) -> Condition:
    if test.means is not None:
        return meaning(test.means)
    if read := re.fullmatch(_READS_ENVIRONMENT, test.variable):
        name = ENVIRONMENT + read[read.lastindex or 0]
        return both(atom(name), test._replace(variable=name))  # one that has some value is set
    whole = test.variable.removesuffix("[slice(:, 2)]")  # `version_info[:2]` is below a bound when the whole is
    return test._replace(variable=whole) if test.op == "<" else test


def implies(premise: Condition, conclusion: Condition) -> bool:
    """Whether the conclusion holds wherever the premise does."""
    return premise == conclusion or not possible(both(premise, negation(conclusion)))


@lru_cache(maxsize=4096)
def possible(condition: Condition) -> bool:
    """Whether it holds anywhere. A formula too large to search is taken to."""
    pending = [meaning(condition)]
    for _ in range(_MOST_STEPS):
        if not pending:
            return False
        formula = pending.pop()
        if formula == ALWAYS:
            return True
        tests = list(tests_in(formula))
        if tests:
            cases = {value for test in tests if _is_about(test, tests[0]) for value in _telling_values(test)}
            pending += dict.fromkeys(_given(formula, tests[0], value) for value in cases)
    return True


def _is_about(test: Condition, other: Condition) -> bool:
    return test.variable == other.variable and (test.op == "is") == (other.op == "is")


def _telling_values(test: Condition) -> tuple[object, ...]:
    if test.op == "is":
        return True, False
    above = [(*test.value, 0.5)] if isinstance(test.value, tuple) else []
    return test.value, *above, (-math.inf,)  # at, just above, and below every bound


def _given(condition: Condition, about: Condition, value: object) -> Condition:
    """The formula once one variable's value is known."""

    def settled(test: Condition) -> Condition:
        if not _is_about(test, about):
            return test
        holds = value if test.op == "is" else type(value) is type(test.value) and _COMPARE[test.op](value, test.value)
        return ALWAYS if holds else NEVER

    return mapped(condition, settled)


def only_in_old_versions(condition: Condition) -> bool:
    """Whether it stops holding once a version is high enough."""
    latest = meaning(condition)
    for test in list(tests_in(latest)):
        said = set(words(test.variable))
        if isinstance(test.value, tuple) and "version" in said:
            latest = _given(latest, test, (math.inf,))
        elif test.op == "is" and said & {"py", "python"} and said & {"2", "3"} and len(said) < 5:
            latest = _given(latest, test, "3" in said)
    return latest == NEVER != condition


def described(condition: Condition) -> str:
    if condition in (ALWAYS, NEVER):
        return "always" if condition == ALWAYS else "never"
    if condition.op == "is":
        return condition.variable
    if condition.variable:
        value = condition.value
        written = value if isinstance(value, str) else ".".join(f"{part:g}" for part in value)
        return f"{condition.variable} {'is' if condition.variable == SYSTEM else condition.op} {written}"
    parts = [described(part) if part.op == "is" else f"({described(part)})" for part in condition.parts]
    return f"not {parts[0]}" if condition.op == "not" else f" {condition.op} ".join(parts)
