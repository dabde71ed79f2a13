"""The commits that a change says it reverts. Anyone can say so, and so the files are compared too."""

import re
from collections import Counter
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.git.repository import Entry, FileChange

_MOST_COMMITS = 5
_MOST_FILES = 100


class Revert(NamedTuple):
    paths: set[str]  # what the reverted commit touched
    is_whole: bool  # the change undoes every line of code in it, and does nothing else to those files


def reverts(change: Change) -> list[Revert]:
    """Only commits of the base count."""
    named = [sha for commit in change.commits for sha in re.findall(r"reverts commit ([0-9a-f]{7,64})", commit.message)]
    found = []
    for name in named[:_MOST_COMMITS]:
        commit = change.history.find(name)
        if commit and commit.parents and change.history.is_in_base(commit):
            files = change.history.files_of(commit)
            code = [file for file in files if is_known(file.path)]
            is_whole = 0 < len(code) <= _MOST_FILES and all(_is_undone(change, file) for file in code)
            found.append(Revert({file.path for file in files}, is_whole))
    return found


def _is_undone(change: Change, then: FileChange) -> bool:
    """Whether the lines that came then go now, and those that went then come back."""
    now = change.files.get(then.path)
    if now is None:
        return False
    heads, bases = _lines(change, then.head, now.head), _lines(change, then.base, now.base)
    return heads is not None and heads == bases


def _lines(change: Change, *versions: Entry | None) -> Counter[bytes] | None:
    """The lines of all the versions together. None if one cannot be read."""
    lines = Counter[bytes]()
    for entry in filter(None, versions):
        data = change.history.content(entry)
        if data is None:
            return None
        lines.update(data.splitlines())
    return lines
