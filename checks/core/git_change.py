"""Reading a `Change` from a git repository."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from checks.core.change import Change, Range
from checks.core.config.model import CONFIG_PATH, Config
from checks.core.errors import CannotRun
from checks.core.git.hunks import Hunks, hunks
from checks.core.git.repository import Commit, Entry, FileChange, Repository
from checks.core.git.snapshot import Snapshot
from checks.core.limits import CHANGED_FILES
from checks.core.pull import Pull


def change_in(
    repository: Repository, span: Range, pull: Pull, choose_config: Callable[[Snapshot, Snapshot | None], Config]
) -> Change:
    """`choose_config` is given the base's tip and, if the change edits the configuration, the head."""
    every = repository.differences(span.base, span.head)
    if len(every) > CHANGED_FILES.value:
        raise CannotRun(
            f"The change touches {len(every):,} files, and the limit is {CHANGED_FILES.value:,}. "
            f"Split it, or raise {CHANGED_FILES.variable}."
        )
    base = Snapshot(repository, span.base)
    head = base.after(every, span.head)
    tip = base if span.tip == span.base else Snapshot(repository, span.tip)
    config = choose_config(tip, head if any(file.path == CONFIG_PATH for file in every) else None)
    files = {file.path: file for file in every if file.path == CONFIG_PATH or not config.ignore.match(file.path)}
    return Change(
        base,
        head,
        tip,
        files,
        hunks=cache(lambda path: hunks(repository, files[path]) if path in files else Hunks()),
        config=config,
        pull=pull,
        history=_GitHistory(repository, span.base, pull, config),
        commits=_own_commits(repository, span),
        in_progress=span.head != span.last_commit,
    )


def _own_commits(repository: Repository, span: Range) -> tuple[Commit, ...]:
    if span.last_commit is None or span.last_commit == span.tip:
        return ()
    return tuple(repository.commits(span.last_commit, f"^{span.tip}"))


class _GitHistory(NamedTuple):
    repository: Repository
    base: str
    pull: Pull
    config: Config

    def find(self, name: str) -> Commit | None:
        sha = self.repository.resolve(name)
        return self.repository.commits("--no-walk", sha)[0] if sha else None

    def is_in_base(self, commit: Commit) -> bool:
        return self.repository.attempt("merge-base", "--is-ancestor", commit.sha, self.base).returncode == 0

    def last_to_edit(self, path: str, most: int) -> list[Commit]:
        return self.repository.commits("--first-parent", f"--max-count={most}", self.base, paths=[path])

    def files_of(self, commit: Commit, parent: int = 0) -> list[FileChange]:
        return self.repository.differences(self._parent(commit, parent), commit.sha)

    def content(self, entry: Entry) -> bytes | None:
        content = dict(self.repository.blobs([entry.blob]))[entry.blob]
        return content if isinstance(content, bytes) else None

    def change_of(self, commit: Commit) -> Change:
        parent = self._parent(commit, 0)
        span = Range(parent, parent, commit.sha, commit.sha)
        return change_in(self.repository, span, self.pull, lambda tip, head: self.config)

    def up_to_base(self, commits: int) -> Change | None:
        line = self.repository.attempt("rev-list", "--first-parent", f"--max-count={commits + 1}", self.base, "--")
        *_, oldest = self.base, *line.stdout.decode().split()  # before the first commit, the base is a tree
        with suppress(CannotRun):
            return change_in(self.repository, Range(oldest, oldest, self.base, None), self.pull, lambda *_: self.config)
        return None

    def _parent(self, commit: Commit, index: int) -> str:
        return commit.parents[index] if commit.parents else self.repository.empty_tree()
