"""Comparing the texts and patterns that checks look for. No pattern of a change is ever run."""

import re

from checks.syntax.node import Kind, Node
from checks.syntax.show import show

WILDCARD = re.compile(r"(?<!\\)(?:\.(?=[*+])|\\[dwsDSW]|\[[^\[\]]+\])(?:[*+?]|\{[\d,]+\})*")
_GROUP = re.compile(r"(?<!\\)\((?:\?:)?((?:\\.|[^()\\])*)\)(\??)")  # an innermost one
_EITHER_SYSTEM = {r"[\\/]": "/", r"[/\\]": "/", r"[\/\\]": "/", r"[\\\/]": "/", r"\r?\n": r"\n"}
_MOST_GROUPS, _LONGEST = 20, 2000


def text_of(node: Node | None) -> str | None:
    if node is None:
        return None
    if node.name in ("compile", "RegExp", "escape") and node.arguments:
        return text_of(node.arguments[0])
    if node.kind == Kind.TEMPLATE:
        return show(node)[1:-1]
    return node.text if node.kind in (Kind.STRING, Kind.REGEX) else None


def choices(pattern: str) -> set[str]:
    """The texts of which a pattern needs one: `job (failed|died)` gives "job failed" and "job died"."""
    for either, plain in _EITHER_SYSTEM.items():
        pattern = pattern.replace(either, plain)
    found = [pattern]
    for _ in range(_MOST_GROUPS if len(pattern) < _LONGEST else 0):
        if group := next(filter(None, map(_GROUP.search, found)), None):
            found.remove(whole := group.string)
            options = _split(group[1]) + [""] * len(group[2])
            found += (whole[: group.start()] + option + whole[group.end() :] for option in options[:_MOST_GROUPS])
    return {choice for whole in found for choice in _split(whole)[:_MOST_GROUPS]}


def holds(text: str, sought: str) -> bool:
    return _plain(sought) in _plain(text)


def may_match(text: str, pattern: str) -> bool:
    """Whether a text has the fixed pieces of a pattern in order, with something for each wildcard between them."""
    rest = _plain(text)
    for piece in filter(None, map(_plain, WILDCARD.split(pattern))):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def _split(pattern: str) -> list[str]:
    return re.split(r"(?<!\\)\|", pattern)


def _plain(text: str) -> str:
    """Without escapes, and without parentheses, which may be a group's or the text's own."""
    return re.sub(r"\\(?=\W)|[()]", "", text)
