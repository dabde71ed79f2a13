"""One read-only picture of a change, which is all that a rule sees."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from checks.core.config.model import CONFIG_PATH, Config
from checks.core.config.source import ConfigFile, governing_config
from checks.core.errors import CannotRun
from checks.core.git.hunks import Hunks, hunks
from checks.core.git.repository import Commit, FileChange, Repository
from checks.core.git.snapshot import Snapshot
from checks.core.limits import CHANGED_FILES
from checks.core.pull import Pull
from checks.core.roles import Role, is_code, role_of

if TYPE_CHECKING:
    from checks.core.cases import CaseSource

T = TypeVar("T")


class Range(NamedTuple):
    """What to compare. All are full object ids."""

    tip: str  # the present tip of the base branch, which holds the configuration
    base: str  # the merge base
    head: str  # a commit, or a tree for work in progress
    last_commit: str | None  # the head, or the commit under work in progress; None before the first commit

    @classmethod
    def of(cls, repository: Repository, tip: str, head: str) -> "Range":
        return cls(tip, repository.merge_base(tip, head), head, head)


class Change:
    def __init__(
        self,
        repository: Repository,
        span: Range,
        pull: Pull,
        config: Config | ConfigFile | None = None,
        fallback: ConfigFile | None = None,
        cases: "Callable[[Change], CaseSource] | None" = None,
        overview: bool = True,
    ) -> None:
        """`config` stands in place of the base's file, and `fallback` serves where the base has none.

        `cases` opens a remote source of written cases. It is called only if a rule needs one.
        `overview` asks for tables that describe the changed files, which take longer than the verdict itself.
        """
        self.repository = repository
        self.range = span
        self.pull = pull
        self.open_cases = cases
        self.overview = overview
        self.base = Snapshot(repository, span.base)
        self.tip = self.base if span.tip == span.base else Snapshot(repository, span.tip)
        self._derived: dict[object, Any] = {}

        every = repository.differences(span.base, span.head)
        self.head = self.base.after(every, span.head)
        if len(every) > CHANGED_FILES.value:
            raise CannotRun(
                f"The change touches {len(every):,} files, and the limit is {CHANGED_FILES.value:,}. "
                f"Split it, or raise {CHANGED_FILES.variable}."
            )
        if not isinstance(config, Config):
            repair = self.head if any(file.path == CONFIG_PATH for file in every) else None
            config = governing_config(self.tip, repair, config, fallback)
        self.config = config
        self.files: dict[str, FileChange] = {
            file.path: file for file in every if file.path == CONFIG_PATH or not config.ignore.match(file.path)
        }

    @property
    def in_progress(self) -> bool:
        """Whether the head is the index or the work tree."""
        return self.range.head != self.range.last_commit

    @cached_property
    def commits(self) -> tuple[Commit, ...]:
        """The change's own commits, oldest first, merges included."""
        last = self.range.last_commit
        if last is None or last == self.range.tip:
            return ()
        only = self.repository.commit(last)
        if only and only.parents == (self.range.tip,):
            return (only,)
        return tuple(self.repository.commits(last, f"^{self.range.tip}"))

    def role(self, path: str) -> Role:
        role = role_of(path)
        if not role.is_test_code and self.config.tests.match(path):
            return Role.TEST if is_code(path) else Role.TEST_DATA
        return role

    def changed(self, *roles: Role) -> list[str]:
        """The changed paths that have one of these roles, deleted ones included."""
        return [path for path in self.files if self.role(path) in roles]

    def hunks(self, path: str) -> Hunks:
        key = (hunks, path)
        if key not in self._derived:
            self._derived[key] = hunks(self.repository, self.files[path]) if path in self.files else Hunks()
        found: Hunks = self._derived[key]
        return found

    def derive(self, work: Callable[["Change"], T]) -> T:
        """Work that several rules share, done once."""
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    def of_commit(self, commit: Commit) -> "Change":
        """One commit against its first parent, under the same configuration."""
        parent = commit.parents[0] if commit.parents else self.repository.empty_tree()
        span = Range(parent, parent, commit.sha, commit.sha)
        return Change(self.repository, span, self.pull, self.config, cases=self.open_cases)
