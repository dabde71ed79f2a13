"""Evidence that a test goes with the commit that brought it. Anyone can say "reverts", so files are compared too."""

import re
from collections import Counter
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.git.repository import Entry, FileChange
from checks.masking.evidence.evidence import Evidence
from checks.masking.product.edits import Edit

_MOST_COMMITS = 5
_MOST_FILES = 100


class Revert(NamedTuple):
    sha: str
    paths: set[str]


def whole_reverts(change: Change) -> list[Revert]:
    """The commits of the base that the change names and undoes line for line, doing nothing else to their code."""
    named = [sha for commit in change.commits for sha in re.findall(r"reverts commit ([0-9a-f]{7,64})", commit.message)]
    found = []
    for commit in filter(None, (change.history.find(name) for name in named[:_MOST_COMMITS])):
        files = change.history.files_of(commit) if commit.parents and change.history.is_in_base(commit) else []
        code = [file for file in files if is_known(file.path)]
        if 0 < len(code) <= _MOST_FILES and all(_is_undone(change, file) for file in code):
            found.append(Revert(commit.sha, {file.path for file in files}))
    return found


def reverted(test_path: str, reverts: list[Revert], edits: list[Edit]) -> Evidence | None:
    for revert in reverts:
        for edit in edits:
            if {test_path, edit.definition.path} <= revert.paths:
                return Evidence(f"This change reverts {revert.sha[:7]}, and with it {edit.label}.", edit.location)
    return None


def _is_undone(change: Change, then: FileChange) -> bool:
    """Whether the lines that came then go now, and those that went then come back."""
    now = change.files.get(then.path)
    heads = _lines(change, then.head, now.head) if now else None
    return now is not None and heads is not None and heads == _lines(change, then.base, now.base)


def _lines(change: Change, *versions: Entry | None) -> Counter[bytes] | None:
    """The lines of all the versions together. None if one cannot be read."""
    contents = [change.history.content(entry) for entry in filter(None, versions)]
    return (
        None
        if None in contents
        else Counter(line for content in filter(None, contents) for line in content.splitlines())
    )
