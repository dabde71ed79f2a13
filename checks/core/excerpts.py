"""Cutting the lines that a finding shows out of its file's diff. A line is marked only where git marks it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import groupby

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.finding import DiffLine, Excerpt, Finding, Location, Side
from checks.core.git.hunks import Hunks
from checks.core.grouping import grouped_by
from checks.core.text import around_difference, lines_of

MOST_FINDINGS = 100  # with an excerpt; each changed file among them costs a `git diff`
MOST_CHARACTERS = 160
_MOST_AT_FAULT = 12
_CONTEXT = 2
_SHORT_EDIT = 10  # an edit of at most so many lines is shown whole
_NEARBY = 200  # lines of a longer edit, on either side of the fault, in which its other version is sought


class DiffLines:
    """Every line of both sides of a file, in the order of a unified diff."""

    def __init__(self, base: str, head: str, hunks: Hunks) -> None:
        self._lines = list(_interleaved(lines_of(base), lines_of(head), hunks))
        self._index = {
            Side.BASE: {line.base: at for at, line in enumerate(self._lines) if line.base},
            Side.HEAD: {line.head: at for at, line in enumerate(self._lines) if line.head},
        }

    @classmethod
    def unchanged(cls, text: str) -> "DiffLines":
        return cls(text, text, Hunks())

    def excerpts(self, path: str, locations: Iterable[Location]) -> Iterator[Excerpt]:
        """One excerpt for each unbroken run of the lines that these locations need."""
        wanted = sorted({at for location in locations for at in self._around(location)})
        shown = [self._lines[at] for at in wanted]
        for _, run in groupby(enumerate(wanted), lambda ranked: ranked[1] - ranked[0]):
            if lines := _without_blank_ends([_cut(shown[rank], shown) for rank, _ in run]):
                yield Excerpt(path, tuple(lines))

    def _around(self, location: Location) -> Iterator[int]:
        numbers = range(location.line, max(location.line, location.last_line) + 1)[:_MOST_AT_FAULT]
        for at in (self._index[location.side].get(number) for number in numbers):
            if at is not None:
                edit = self._edit_at(at)
                whole = edit if len(edit) <= _SHORT_EDIT else range(at, at + 1)
                yield from range(max(whole.start - _CONTEXT, 0), min(whole.stop + _CONTEXT, len(self._lines)))
                yield from self._likest_in(edit, self._lines[at]) if whole != edit else ()

    def _edit_at(self, at: int) -> range:
        """The removed and added lines that stand together with this one."""
        if not self._lines[at].changed:
            return range(at, at + 1)
        first = last = at
        while first > max(at - _NEARBY, 0) and self._lines[first - 1].changed:
            first -= 1
        while last < min(at + _NEARBY, len(self._lines) - 1) and self._lines[last + 1].changed:
            last += 1
        return range(first, last + 1)

    def _likest_in(self, edit: range, line: DiffLine) -> list[int]:
        """The line on the other side of an edit that this one most likely replaces, if any is like it."""
        others = {_start(self._lines[other]): other for other in edit if self._lines[other].sign != line.sign}
        return [others[text] for text in get_close_matches(_start(line), others, n=1)]


def with_excerpts(findings: Sequence[Finding], diff_of: Callable[[str], DiffLines]) -> tuple[Finding, ...]:
    """The findings, the first of them with the code that they point at."""
    diff_of = cache(diff_of)
    secret = {finding.path for finding in findings if finding.secret}

    def shown(finding: Finding) -> Finding:
        by_path = grouped_by((it for it in finding.locations if it.path not in secret), lambda it: it.path)
        excerpts = (each for path, locations in by_path.items() for each in diff_of(path).excerpts(path, locations))
        return finding._replace(excerpts=finding.excerpts or tuple(excerpts))

    return (*map(shown, findings[:MOST_FINDINGS]), *findings[MOST_FINDINGS:])


def diff_in(change: Change, path: str) -> DiffLines:
    """A file that cannot be read has no lines to show, and its rule says so."""
    try:
        return DiffLines(change.base.text(path) or "", change.head.text(path) or "", change.hunks(path))
    except Unreadable:
        return DiffLines.unchanged("")


def _interleaved(base: Sequence[str], head: Sequence[str], hunks: Hunks) -> Iterator[DiffLine]:
    old = new = 1
    while old <= len(base) or new <= len(head):
        if old <= len(base) and (old in hunks.removed or new > len(head)):
            yield DiffLine(base[old - 1], base=old, changed=old in hunks.removed)
            old += 1
        elif new in hunks.added or old > len(base):
            yield DiffLine(head[new - 1], head=new, changed=new in hunks.added)
            new += 1
        else:
            yield DiffLine(head[new - 1], base=old, head=new)
            old, new = old + 1, new + 1


def _start(line: DiffLine) -> str:
    return line.text.strip()[:MOST_CHARACTERS]


def _cut(line: DiffLine, shown: Sequence[DiffLine]) -> DiffLine:
    """A long line is cut around the place where it parts from its other version."""
    others = (other.text for other in shown if {other.sign, line.sign} == {"-", "+"})
    return line._replace(text=around_difference(line.text, others, MOST_CHARACTERS))


def _without_blank_ends(lines: list[DiffLine]) -> list[DiffLine]:
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
