"""The names and values that a piece of a test is made of. Likeness is measured on these."""

import re
from collections.abc import Iterable
from functools import lru_cache

from checks.suite.model import Accepts, Action, Check
from checks.syntax.node import Kind, Node
from checks.syntax.show import words

_MEANINGFUL = frozenset({Kind.NAME, Kind.ATTR, Kind.KEYWORD, Kind.STRING, Kind.NUMBER, Kind.REGEX, Kind.CONSTANT})
_LOGS = r"print\w*|puts|log\w*|warn\w*|info|debug|error|Log\w*|Print\w*|WriteLine|eprintln|echo"
_LONGEST_TEXT = 2000
# Names and words that stand in any code, and so tie nothing to anything.
COMMON = {"self", "this", "true", "false", "null", "undefined", "len", "get", "set", "new", "str", "string", "int"}
COMMON |= {"0", "1", "", " ", "test", "should", "the", "a", "an", "to", "of", "is", "in", "with", "when", "and", "or"}
COMMON |= {"if", "for", "not", "it", "be", "on", "as", "by", "from", "error", "err", "value", "name", "length", "throw"}


def terms(*nodes: Node | None) -> set[str]:
    """The names and the values in some code: `fare(5).cents` has fare, 5 and cents."""
    return set[str]().union(*map(_terms_of, filter(None, nodes)))


@lru_cache(maxsize=1024)  # the tests of a file share the statements of their hooks
def _terms_of(node: Node) -> frozenset[str]:
    return frozenset([part.text for part in node.parts() if part.kind in _MEANINGFUL])


def data(*nodes: Node | None) -> set[str]:
    """The strings and numbers in some code."""
    return {part.text for node in nodes if node for part in node.walk() if part.kind in (Kind.STRING, Kind.NUMBER)}


def demanded(check: Check) -> tuple[Node | None, ...]:
    """The values that a check compares its subject with."""
    return () if check.accepts is Accepts.PRESENCE else (check.expected, check.qualifier)


def work_of(action: Action) -> Node:
    """What a statement does, without the name of the variable that it fills."""
    return action.node.value if action.node.kind == Kind.ASSIGN else action.node


def has_effect(action: Action) -> bool:
    """False for giving a name to a plain value, which changes nothing that a check could see."""
    return not names_a_value(action) or action.node.value.kind == Kind.CALL


def names_a_value(action: Action) -> bool:
    """Whether it fills a variable. A check that uses the variable has that value in its subject."""
    return action.node.kind == Kind.ASSIGN and action.node.target.kind == Kind.NAME


def is_log_line(statement: Node) -> bool:
    return statement.kind == Kind.CALL and re.fullmatch(_LOGS, statement.name) is not None


def words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in words(text[:_LONGEST_TEXT])}
