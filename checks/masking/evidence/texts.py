"""Evidence from files as plain text: a sentence leaves a template, or a test reads a document or a manifest."""

import posixpath
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Location, Side
from checks.core.roles import Role
from checks.masking.evidence.evidence import Evidence
from checks.masking.evidence.related_edits import lost_claims, members_of
from checks.masking.likeness import is_mostly_in, is_telling
from checks.masking.losses.loss import Loss
from checks.masking.terms import data, words_in

_MOST_FILES = 300


class _Edited(NamedTuple):
    gone: str  # the lines that a file loses
    new: list[tuple[int, set[str]]]  # the length and the words of each that it gains
    now: str


class Texts:
    def __init__(self, change: Change, product: list[str]) -> None:
        """`product` are the product's changed files."""
        self._change = change
        self._product = product[:_MOST_FILES]
        self._others = defaultdict(list)
        for path in change.changed(Role.DOC, Role.BUILD)[:_MOST_FILES]:
            self._others[posixpath.basename(path)].append(path)

    def read_and_edited(self, loss: Loss) -> Evidence | None:
        path = next(iter(self._read_by(loss)), None)
        return Evidence(f"This change also alters {path}, which it reads.", self._place(path)) if path else None

    def cut(self, loss: Loss) -> Evidence | None:
        """A text that was looked for leaves a file. One that makes way for another is no cut: a defect looks so."""
        claims, read = [it for it in lost_claims(loss) if not it.check.negated], self._read_by(loss)
        texts = (text.strip() for it in claims for text in data(it.check.expected))
        keys = (key for it in claims for key in members_of(it)) if read else ()
        paths = [path for path in (*self._product, *read) if path != loss.test.path]  # Rust's hold both
        for text in sorted({*filter(is_telling, texts), *keys}):
            path = next((path for path in paths if text in self._edited[path].gone), None)
            is_moved = path and any(text in self._edited[other].now for other in paths)
            if path and not is_moved and not _is_swapped(text, self._edited[path]):
                return Evidence(f"This change takes that text out of {path}.", self._place(path))
        return None

    def _read_by(self, loss: Loss) -> list[str]:
        """The changed documents and settings that a test or its set-up names."""
        names = set(map(posixpath.basename, loss.before.all_terms)) if loss.before and self._others else set()
        return [path for name in sorted(self._others.keys() & names) for path in self._others[name]]

    def _place(self, path: str) -> Location:
        return Location(path, 1, 1, Side.HEAD if path in self._change.head else Side.BASE)

    @cached_property
    def _edited(self) -> dict[str, _Edited]:
        paths = [*self._product, *(path for paths in self._others.values() for path in paths)]
        was, now = dict(self._change.base.texts(paths)), dict(self._change.head.texts(paths))
        return {path: _edited(was.get(path, ""), now.get(path, "")) for path in paths}


def _edited(was: str, now: str) -> _Edited:
    had, has = set(was.split("\n")), set(now.split("\n"))
    return _Edited("\n".join(sorted(had - has)), [(len(it.strip()), words_in([it])) for it in has - had], now)


def _is_swapped(text: str, file: _Edited) -> bool:
    """Whether a new line has the rest of the line that held a text, and is not shorter by half of that text."""
    before, _, after = file.gone.partition(text)
    rest = before.rpartition("\n")[2] + after.partition("\n")[0]
    said, shortest = words_in([rest]), len(rest.strip()) + len(text) / 2
    return any(length > shortest and is_mostly_in(said, words) for length, words in file.new)
