"""Evidence that a test goes with the commit that brought it."""

from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.git.repository import FileChange
from checks.core.reverts import cancel_out, named_as_reverted
from checks.masking.evidence.evidence import Evidence
from checks.masking.product.edits import Edit

_MOST_COMMITS = 5
_MOST_FILES = 100


class Revert(NamedTuple):
    sha: str
    paths: set[str]


def whole_reverts(change: Change) -> list[Revert]:
    """The commits of the base that the change names and undoes line for line, doing nothing else to their code."""
    named = named_as_reverted(change.commits)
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
    return then.path in change.files and cancel_out(change.history, [then, change.files[then.path]])
