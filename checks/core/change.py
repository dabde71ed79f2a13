"""One read-only picture of a change: its files before and after, its commits and the configuration that judges it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from checks.core.config.model import Config
from checks.core.git.hunks import Hunks
from checks.core.git.repository import Commit, Entry, FileChange, Repository
from checks.core.git.snapshot import Snapshot
from checks.core.pull import Pull
from checks.core.roles import Role, is_code, role_of


class Range(NamedTuple):
    """What to compare. All are full object ids."""

    tip: str  # the present tip of the base branch, which holds the configuration
    base: str  # the merge base
    head: str  # a commit, or a tree for work in progress
    last_commit: str | None  # the head, or the commit under work in progress; None before the first commit

    @classmethod
    def of(cls, repository: Repository, tip: str, head: str) -> "Range":
        return cls(tip, repository.merge_base(tip, head), head, head)


class History(Protocol):
    """What may be asked about single commits, the change's own or earlier ones."""

    def find(self, name: str) -> Commit | None:
        """The commit that a name stands for, such as the shortened id in a revert's message."""

    def is_in_base(self, commit: Commit) -> bool:
        """Whether the commit is the change's base, or an ancestor of it."""

    def last_to_edit(self, path: str, most: int) -> list[Commit]:
        """The latest commits and merges by which a path changed on the base's own line of history."""

    def files_of(self, commit: Commit, parent: int = 0) -> list[FileChange]:
        """How a commit differs from one of its parents, ignored files included. A root commit adds all its files."""

    def content(self, entry: Entry) -> bytes | None:
        """One version of a file, or None if it cannot be read."""

    def change_of(self, commit: Commit) -> "Change":
        """One commit against its first parent, under the same configuration."""

    def up_to_base(self, commits: int) -> "Change | None":
        """The base's last commits as one change, as far as the clone has them. None if that is too large."""


class Change(NamedTuple):
    base: Snapshot  # the merge base
    head: Snapshot
    tip: Snapshot  # the base branch as it is now
    files: Mapping[str, FileChange]  # the paths that differ, less those under `paths.ignore`
    hunks: Callable[[str], Hunks]  # the lines that differ in a file; none if the path is not in `files`
    config: Config
    pull: Pull
    history: History
    commits: tuple[Commit, ...] = ()  # the change's own, oldest first, merges included
    in_progress: bool = False  # the head is the index or the work tree

    def role(self, path: str) -> Role:
        role = role_of(path)
        if not role.is_test_code and self.config.tests.match(path):
            return Role.TEST if is_code(path) else Role.TEST_DATA
        return role

    def changed(self, *roles: Role) -> list[str]:
        """The changed paths that have one of these roles, deleted ones included."""
        return [path for path in self.files if self.role(path) in roles]
