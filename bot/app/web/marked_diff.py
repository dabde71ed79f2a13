"""A finding's excerpts for a page: the line at fault picked out, and the words that an edit changes marked."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from checks.core.finding import DiffLine, Excerpt, Finding, Side

_WORD = re.compile(r"\w+|\s+|.")
_LEAST_ALIKE = 0.4  # below this they are two different lines, and marks would be noise


class Words(NamedTuple):
    text: str
    differ: bool = False


class MarkedLine(NamedTuple):
    line: DiffLine
    words: tuple[Words, ...]
    at_fault: bool


def marked_lines(excerpt: Excerpt, finding: Finding) -> list[MarkedLine]:
    words: dict[DiffLine, tuple[Words, ...]] = {}
    for _, lines in groupby(excerpt.lines, lambda line: line.changed):
        words |= _paired(list(lines))

    def at_fault(line: DiffLine) -> bool:
        return (excerpt.path, line.base if finding.side is Side.BASE else line.head) == (finding.path, finding.line)

    return [MarkedLine(line, words.get(line, (Words(line.text),)), at_fault(line)) for line in excerpt.lines]


def _paired(edit: Sequence[DiffLine]) -> dict[DiffLine, tuple[Words, ...]]:
    """The words of each removed line against those of the added line in the same position."""
    removed, added = ([line for line in edit if line.sign == sign] for sign in "-+")
    words = {}
    for before, after in zip(removed, added, strict=False):
        old, new = _WORD.findall(before.text), _WORD.findall(after.text)
        matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
        if matcher.ratio() >= _LEAST_ALIKE:
            steps = matcher.get_opcodes()
            words[before] = tuple(Words("".join(old[a:b]), tag != "equal") for tag, a, b, _, _ in steps if a < b)
            words[after] = tuple(Words("".join(new[c:d]), tag != "equal") for tag, _, _, c, d in steps if c < d)
    return words
