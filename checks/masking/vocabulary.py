"""The names and values that a piece of a test is made of. Likeness is measured on these."""

import re
from collections.abc import Iterable, Set

from checks.suite.model import Accepts, Check, Test
from checks.syntax.node import Kind, Node
from checks.syntax.show import words

_MEANINGFUL = frozenset({Kind.NAME, Kind.ATTR, Kind.KEYWORD, Kind.STRING, Kind.NUMBER, Kind.REGEX, Kind.CONSTANT})
_LOGS = re.compile(r"print\w*|puts|log\w*|warn\w*|info|debug|error|Log\w*|Print\w*|WriteLine|eprintln|echo")
# Names and words that stand in any code, and so tie nothing to anything.
COMMON = {"self", "this", "true", "false", "null", "undefined", "len", "get", "set", "new", "str", "string", "int"}
COMMON |= {"0", "1", "", " ", "test", "should", "the", "a", "an", "to", "of", "is", "in", "with", "when", "and", "or"}
COMMON |= {"if", "for", "not", "it", "be", "on", "as", "by", "from", "error", "err", "value", "name", "length", "throw"}


def terms(*nodes: Node | None) -> set[str]:
    return {part.text for node in nodes if node for part in node.walk() if part.kind in _MEANINGFUL}


def check_terms(check: Check) -> set[str]:
    return terms(check.subject, *demanded(check))


def demanded(check: Check) -> tuple[Node | None, ...]:
    return () if check.accepts is Accepts.PRESENCE else (check.expected, check.qualifier)


def own_terms(test: Test) -> set[str]:
    """What a test does and checks, hooks aside, without the names of its variables."""
    found = terms(*(row.values for row in test.rows))
    for action in test.actions:
        if action.entry:
            found |= terms(action.node.kids[1] if action.node.kind == Kind.ASSIGN else action.node)
    for check in test.checks:
        if check.entry:
            found |= check_terms(check)
    return found


def used_terms(test: Test) -> set[str]:
    """All that a test names or does, with its hooks and helpers."""
    return own_terms(test) | terms(test.node.body, *(action.node for action in test.actions))


def is_log_line(statement: Node) -> bool:
    return statement.kind == Kind.CALL and _LOGS.fullmatch(statement.name) is not None


def words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in words(text[:2000])}


def likeness(one: Set[str], other: Set[str]) -> float:
    """From 0 for nothing in common to 1 for the same."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 0


def share(part: Set[str], whole: Set[str]) -> float:
    """How much of the first is in the second."""
    return len(part & whole) / len(part) if part else 1
