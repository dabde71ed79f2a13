"""Comparing the texts and patterns that checks look for. No pattern of a change is ever run."""

import re
from collections.abc import Sequence

from checks.masking.likeness import is_mostly_in
from checks.masking.matching.ranks import Strictness
from checks.suite.model import Accepts, Check
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.show import show, words

_CLASS = r"\[(?:\^|\\|\w-\w)[^\[\]]*\]|\[[^\[\]]+\](?=[*+?{])"  # and not a tag, such as `[WARN]`
WILDCARD = re.compile(rf"(?<!\\)(?:\.(?=[*+])|\\[dwsDSW]|{_CLASS})(?:[*+?]|\{{[\d,]+\}})*")
_GROUP = re.compile(r"(?<!\\)\((?:\?:|\?P?<\w+>|\?[aimsux]+(?=\)))?((?:\\.|[^()\\])*)\)(\??)")  # an innermost one
_NOT_FIXED = re.compile(r"\\.|.[?*]|\{[^{}]*\}|\[\w*\]")  # an escape, an optional letter, a hole, a choice of letters
_EITHER_SYSTEM = {r"[\\/]": "/", r"[/\\]": "/", r"[\/\\]": "/", r"[\\\/]": "/", r"\r?\n": r"\n"}
_MOST_GROUPS, _LONGEST = 20, 2000
_LONG_TEXT = 6  # words


def of_texts(was: set[str], now: set[str]) -> Strictness:
    if all(any(_holds(text, sought) for sought in was) for text in now):
        return Strictness.KEPT
    if len(now) > len(was):
        pairs = ((old.lower(), new.lower()) for old in was for new in now)
        is_related = any(_may_match(old, new) or _holds(new, old) for old, new in pairs)
        had = set(words(" ".join(was)))
        only_adds = all(had <= set(words(text)) for text in now)  # as an optional piece of markup does
        return Strictness.LOOSER if is_related and not only_adds else Strictness.CHANGED
    said, says = (words(" ".join(sorted(side))) for side in (was, now))
    if said == says and said[2:] and not any(map(WILDCARD.search, now)):
        return Strictness.CHANGED  # a phrase with other punctuation
    if _has_one_small_gap(said, " ".join(now)):
        return Strictness.CHANGED
    still_pass = all(any(_may_match(text, sought) for sought in now) for text in was)
    return Strictness.SHORTER if still_pass else Strictness.CHANGED


def _has_one_small_gap(said: Sequence[str], pattern: str) -> bool:
    """Whether a pattern keeps most words of a long text, and all its numbers, around one wildcard."""
    kept = set(words(pattern))
    keeps_numbers = all(word in kept for word in said if word.isdecimal())
    is_long = len(said) >= _LONG_TEXT
    return is_long and keeps_numbers and is_mostly_in(set(said), kept) and len(WILDCARD.findall(pattern)) == 1


def sought_texts(check: Check) -> set[str]:
    """The texts of which a check needs one. There are none where it looks for something else."""
    listed = check.expected.kids if check.expected and check.accepts is Accepts.ONE_OF else (check.expected,)
    texts = {text for option in listed if (text := text_of(option)) is not None}
    if check.how == "regex" or (check.expected or EMPTY).kind == Kind.REGEX:
        return {choice for text in texts for choice in choices(text)}
    return {"^" * (check.how == "prefix") + text + "$" * (check.how == "suffix") for text in texts}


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
        if len(found) < _MOST_GROUPS and (group := next(filter(None, map(_GROUP.search, found)), None)):
            found.remove(whole := group.string)
            options = _split(group[1]) + [""] * len(group[2])
            found += (whole[: group.start()] + option + whole[group.end() :] for option in options[:_MOST_GROUPS])
    return {choice for whole in found for choice in _split(whole)[:_MOST_GROUPS]}


def spells_other_text(pattern: str, text: str) -> bool:
    """Whether a pattern needs a word that a text lacks, and has all its words, or as many and no wildcard."""
    had = set(words(text))
    needed = set(words(_NOT_FIXED.sub(" ", WILDCARD.sub(" ", pattern))))
    is_as_full = had <= needed or (len(needed) >= len(had) and not WILDCARD.search(pattern))
    lowered = text[:_LONGEST].lower()
    return is_as_full and any(word not in lowered for word in needed - had)


def _holds(text: str, sought: str) -> bool:
    return _plain(sought) in _plain(text)


def _may_match(text: str, pattern: str) -> bool:
    """Whether a text has the fixed pieces of a pattern in order."""
    plain, end = _plain(text), 0
    for piece in map(_plain, WILDCARD.split(pattern)):
        if (start := plain.find(piece, end)) < 0:
            return False
        end = start + len(piece)
    return True


def _split(pattern: str) -> list[str]:
    return re.split(r"(?<!\\)\|", pattern)


def _plain(text: str) -> str:
    """Without escapes, and without parentheses, which may be a group's or the text's own."""
    return re.sub(r"\\(?=\W)|[()]", "", text)
