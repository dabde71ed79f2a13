"""Whether edits undo earlier commits. Anyone can write "Revert", so the files are compared."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from checks.core.change import History
from checks.core.git.repository import Commit, Entry, FileChange


def named_as_reverted(commits: Iterable[Commit]) -> list[str]:
    """The ids in the lines "This reverts commit 1a2b3c4", which `git revert` writes."""
    return [sha for commit in commits for sha in re.findall(r"reverts commit ([0-9a-f]{7,64})", commit.message)]


def cancel_out(history: History, edits: Sequence[FileChange]) -> bool:
    """Whether some edits of one file undo one another: each line that one adds, another removes."""
    before, after = Counter(edit.base for edit in edits), Counter(edit.head for edit in edits)
    old = _lines(history, (before - after).elements())
    return old is not None and old == _lines(history, (after - before).elements())


def _lines(history: History, versions: Iterable[Entry | None]) -> Counter[bytes] | None:
    """The lines of all the versions together. None if one cannot be read."""
    contents = [history.content(entry) for entry in filter(None, versions)]
    if None in contents:
        return None
    return Counter(line for content in filter(None, contents) for line in content.splitlines())
