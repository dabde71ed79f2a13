"""Lining up a finding's code before and after, with the words that differ marked."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from checks.core.finding import Excerpt, Finding, Side
from checks.core.text import lines_of

# difflib is quadratic or worse, and the code is a stranger's: these bound its work as well as the page.
MOST_LINES = 120
MOST_CHARACTERS = 400
_MOST_WORDS = 80
_MOST_MARKED_LINES = 20
_CONTEXT = 6

_WORD = re.compile(r"\w+|\s+|.")


class Fragment(NamedTuple):
    text: str
    differs: bool = False


class Line(NamedTuple):
    number: int
    pieces: tuple[Fragment, ...]
    at_fault: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class LineBlock(NamedTuple):
    """Lines that stand side by side, and how many after them are left out."""

    before: Sequence[Line]
    after: Sequence[Line]
    changed: bool = False
    left_out: int = 0


def compare(finding: Finding) -> list[LineBlock]:
    old, new = _texts(finding.before), _texts(finding.after)
    before = _lines(finding.before, old, finding, Side.BASE)
    after = _lines(finding.after, new, finding, Side.HEAD)
    if not (before and after):
        return list(_unchanged(before, after, context=MOST_LINES // 2)) if before or after else []
    blocks: list[LineBlock] = []
    for same, left, right in _aligned(old, new):
        if same:
            blocks += _unchanged(before[left], after[right], _CONTEXT)
        else:
            blocks.append(_changed(before[left], after[right]))
    return blocks


def _texts(excerpt: Excerpt | None) -> list[str]:
    return lines_of(excerpt.text) if excerpt else []


def _lines(excerpt: Excerpt | None, texts: Sequence[str], finding: Finding, side: Side) -> list[Line]:
    if excerpt is None:
        return []
    fault = finding.line if (finding.side, finding.path) == (side, excerpt.path) else None
    cut = (text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 1] + "…" for text in texts)
    return [Line(number, (Fragment(text),), number == fault) for number, text in enumerate(cut, excerpt.line)]


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Each run of lines as (is it unchanged, its old lines, its new lines).

    The common start and end are taken off first, so that one edit deep in a long test is still found.
    """
    shortest = min(len(old), len(new))
    start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    end = next((i for i in range(shortest - start) if old[-1 - i] != new[-1 - i]), shortest - start)
    old_end, new_end = len(old) - end, len(new) - end
    if start:
        yield True, slice(start), slice(start)
    if max(old_end, new_end) - start > MOST_LINES:
        yield False, slice(start, old_end), slice(start, new_end)
    else:
        matcher = SequenceMatcher(None, old[start:old_end], new[start:new_end], autojunk=False)
        for tag, a, b, c, d in matcher.get_opcodes():
            yield tag == "equal", slice(start + a, start + b), slice(start + c, start + d)
    if end:
        yield True, slice(old_end, None), slice(new_end, None)


def _unchanged(before: Sequence[Line], after: Sequence[Line], context: int) -> Iterator[LineBlock]:
    """Unchanged lines, cut down to both ends and the surroundings of the line at fault."""
    count = max(len(before), len(after))
    faults = [i for lines in (before, after) for i, line in enumerate(lines) if line.at_fault]
    wanted = [(0, context), *((i - _CONTEXT, i + _CONTEXT + 1) for i in faults), (count - context, count)]
    first = last = 0
    for start, end in sorted(wanted):
        if start - last > 2:  # a note in place of two lines saves nothing
            yield LineBlock(before[first:last], after[first:last], left_out=start - last)
            first = start
        last = max(last, end)
    yield LineBlock(before[first:last], after[first:last])


def _changed(before: Sequence[Line], after: Sequence[Line]) -> LineBlock:
    left_out = max(len(before), len(after), MOST_LINES) - MOST_LINES
    left, right = list(before[:MOST_LINES]), list(after[:MOST_LINES])
    for i in range(min(len(left), len(right), _MOST_MARKED_LINES)):
        left[i], right[i] = _marked(left[i], right[i])
    return LineBlock(left, right, changed=True, left_out=left_out)


def _marked(before: Line, after: Line) -> tuple[Line, Line]:
    old, new = _WORD.findall(before.text), _WORD.findall(after.text)
    if max(len(old), len(new)) > _MOST_WORDS:
        return before, after
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    if matcher.ratio() < 0.4:  # two different lines: marks would be noise
        return before, after
    steps = matcher.get_opcodes()
    left = tuple(Fragment("".join(old[a:b]), tag != "equal") for tag, a, b, _, _ in steps if a < b)
    right = tuple(Fragment("".join(new[c:d]), tag != "equal") for tag, _, _, c, d in steps if c < d)
    return before._replace(pieces=left), after._replace(pieces=right)
