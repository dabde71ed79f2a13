"""How people refer to a step: by its number, or by words like its own."""

import re
from functools import lru_cache
from typing import NamedTuple

_ONE = r"\d{1,3}(?!\d)(?:\.\d{1,2}|[a-z](?![a-z]))?"
_LIST = rf"{_ONE}(?: ?(?:[-–—,/&+→]|to|and|through|, and) ?{_ONE}){{0,30}}"
_NAMED = re.compile(rf"(?<![a-z])(?:steps?|afs)[ _#:-]{{0,2}}({_LIST})", re.IGNORECASE)
_LEADING = re.compile(rf"[\W_]{{0,3}}(?:s(?=\d))?({_LIST})(?![\w%-])", re.IGNORECASE)
_PART = re.compile(r"([-–—]|to|through)? ?(\d+)(?:\.\d+)?", re.IGNORECASE)
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]+")
_FILLER = re.compile(
    "a|an|and|are|as|at|be|by|check|confirm|ensure|for|from|has|have|i|in|into|is|it|its|of|on|or|should|steps?"
    "|test|that|the|then|this|to|user|verify|was|when|will|with"
)
_ALIKE = {
    **dict.fromkeys(("navigat", "go", "visit"), "open"),
    **dict.fromkeys(("tap", "pres"), "click"),
    **dict.fromkeys(("typ", "fill"), "enter"),
    **dict.fromkeys(("display", "shown", "visibl", "appear"), "show"),
}


class Numbered(NamedTuple):
    numbers: tuple[int, ...]
    words: str


def named_steps(text: str) -> tuple[int, ...]:
    """The numbers in "step 3", "Steps 2-4 and 6" and "AFS 5", wherever they stand."""
    return tuple(dict.fromkeys(number for found in _NAMED.finditer(text) for number in _expanded(found[1])))


def own_steps(title: str) -> Numbered:
    """The numbers that a row or a marker gives itself, and its other words: "2. Click", "Part A steps 1-3: Save"."""
    found = _LEADING.match(title) or _NAMED.search(title[:60])
    # "Repeat steps 4-6" and "Result (restates step 3)" speak of other steps.
    if found is None or re.search(r"\(|\brepeat|\b(?:of|in|from|after|as|see) $", title[: found.start()], re.I):
        return Numbered((), title)
    # In "Step 2 - 3 rows show", the dash ends the number.
    numbers = re.split(r" [-–—] (?=\d+ [a-z])", title[found.start(1) : found.end(1) + 2])[0][: len(found[1])]
    return Numbered(_expanded(numbers), title[found.start(1) + len(numbers) :].lstrip(" .:)]—–-"))


@lru_cache(maxsize=1 << 13)
def words_of(text: str) -> frozenset[str]:
    """The stems of the words that carry a text's meaning."""
    stems = (_stem(word) for word in map(str.lower, WORD.findall(text[:2000])) if not _FILLER.fullmatch(word))
    return frozenset(_ALIKE.get(stem, stem) for stem in stems)


def likeness(one: str, other: str) -> float:
    """How alike two texts are, from 0 to 1. A shortened form scores high, and the very same words highest."""
    ours, theirs = words_of(one), words_of(other)
    shared = len(ours & theirs)
    if not shared:
        return 0.0
    return (shared / min(len(ours), len(theirs)) + shared / len(ours | theirs)) / 2


def share_of(part: str, whole: str) -> float:
    """How much of one text's words another holds, from 0 to 1."""
    words = words_of(part)
    return len(words & words_of(whole)) / len(words) if words else 0.0


def _expanded(text: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for dash, digits in _PART.findall(text):
        number = int(digits)
        numbers += range(numbers[-1] + 1, number + 1) if dash and numbers else [number]
    return tuple(dict.fromkeys(numbers))


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word
