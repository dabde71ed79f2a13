"""The values that every reader of CI files, scripts and runner settings produces."""

import posixpath
import re
from collections.abc import Mapping
from enum import Enum, auto
from math import prod
from typing import NamedTuple

from checks.core.text import shortened

_OPENS = "⟨"


def vague(source: str) -> str:
    """A stand-in for text that only a run could know. It is one shell word, and equal only to the same source."""
    return _OPENS + re.sub(r"[^\w.]+", "_", source.strip()).strip("_")[:80] + "⟩"


def is_vague(text: str) -> bool:
    return _OPENS in text


def inside(folder: str, path: str) -> str:
    """A path from the repository's root, given one from `folder`. The root itself is ""."""
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


class Place(NamedTuple):
    path: str
    line: int

    def below(self, lines: int) -> "Place":
        return Place(self.path, self.line + lines)


class Gap(Enum):
    """The ways in which a failing test may leave a pull request green, the most complete first."""

    NEVER = auto()  # it does not run
    FORGIVEN = auto()  # it runs, and its failure is ignored
    LATE = auto()  # it runs only after a merge, on a schedule or by hand
    SWITCHED = auto()  # it runs if a setting outside the repository says so


class Hole(NamedTuple):
    """A gap, where it was made."""

    gap: Gap
    cause: str  # the offending text, as it is written
    place: Place


class Meaning(Enum):
    """What a flag or a setting does to a run."""

    ONLY = auto()  # files: of those options that share a `group`, one must match
    IGNORE = auto()  # files
    KEEP = auto()  # tests by name or tag: one of a `group` must match
    DROP = auto()  # tests by name or tag
    FEATURE = auto()  # a build tag or a feature that is switched on
    NO_DEFAULTS = auto()  # the default features are switched off
    RETRIES = auto()
    NO_RETRY_ON = auto()  # a kind of failure that is not tried again
    FORGIVE = auto()
    NOTHING = auto()  # no test runs
    EMPTY_PASSES = auto()
    REWRITE = auto()  # snapshots are overwritten instead of compared
    MEASURE = auto()  # coverage is measured, so that a floor can apply
    CONFIG = auto()


# Two groups of options are about a runner's projects, and not about the names of tests.
PICKED_PROJECT = "project"  # a flag names it, or it brings files of its own
DECLARED_PROJECT = "projects"  # the settings list it


class Option(NamedTuple):
    """A runner's flag or setting, or a retry around it."""

    meaning: Meaning
    value: str
    written: str
    place: Place
    group: str = ""
    pattern: str = ""  # for files: a regular expression over "/" and the path
    guessed: bool = False  # a bare word after an unknown flag, which may be that flag's value
    project: str = ""  # for files and retries: the one project of the run that it holds for

    @property
    def key(self) -> tuple[Meaning, str, str, str]:
        return self.meaning, self.group, self.pattern or self.value, self.project

    @property
    def number(self) -> int:
        return int(self.value) if self.value.isdecimal() and len(self.value) < 9 else 0


class Dialect(Enum):
    PLAIN = auto()  # a shell that carries on after a failure
    ERREXIT = auto()
    PIPEFAIL = auto()  # and errexit
    POWERSHELL = auto()  # and cmd


class Step(NamedTuple):
    """A script, with all that its job or task says of how it runs."""

    script: str
    place: Place
    dialect: Dialect = Dialect.PLAIN
    folder: str = ""  # from the folder of whatever runs the step
    variables: Mapping[str, str] = {}
    holes: tuple[Hole, ...] = ()
    options: tuple[Option, ...] = ()  # retries


class Task(NamedTuple):
    """A package script, a make target or the like."""

    steps: tuple[Step, ...] = ()  # a script takes the task's arguments as "$@"
    needs: tuple[str, ...] = ()  # other tasks of the same file


class Origin(Enum):
    SERVICE = auto()  # a job of a CI service
    TASK = auto()  # a script or a target that people run by name
    SETTINGS = auto()  # a runner started with no arguments


class Lane(NamedTuple):
    """One job with one choice from its matrix, or one task."""

    origin: Origin
    path: str
    job: str
    leg: frozenset[tuple[str, str]] = frozenset()
    system: str = ""

    @property
    def label(self) -> str:
        values = ", ".join(value for _, value in sorted(self.leg))
        return f"{self.path}: {self.job}" + (f" ({values})" if values else "")

    def same_job(self, other: "Lane") -> bool:
        return (self.origin, self.path, self.job) == (other.origin, other.path, other.job)


class Job(NamedTuple):
    lane: Lane
    steps: tuple[Step, ...]


UNKNOWN = "unknown"  # a command that cannot be followed, and may or may not run tests
OTHER = "other"  # a command that runs tests by its name, with a runner whose flags are not known
LINT = "lint"

# A name that says that a task or an action runs the suite.
MAIN_TASK = re.compile(r"(?i)(?<![a-z])(run)?(tests?|specs?|e2e|check|ci|unit|integration|verify)(?![a-z])")


class Run(NamedTuple):
    """One start of a test runner."""

    lane: Lane
    tool: str
    words: tuple[str, ...]
    folder: str
    options: tuple[Option, ...]
    holes: tuple[Hole, ...]
    trail: tuple[Place, ...]  # from the lane's step to the command itself
    variables: Mapping[str, str]

    @property
    def command(self) -> str:
        return " ".join(self.words)

    @property
    def title(self) -> str:
        """The command, for a message."""
        return shortened(re.sub("⟨[^⟩]*⟩", "…", self.command), 60)

    @property
    def in_ci(self) -> bool:
        return self.lane.origin is Origin.SERVICE

    @property
    def hole(self) -> Hole | None:
        return min(self.holes, key=lambda hole: hole.gap.value, default=None)

    @property
    def gates(self) -> bool:
        return self.hole is None or self.hole.gap is Gap.SWITCHED

    def having(self, *meanings: Meaning) -> list[Option]:
        return [option for option in self.options if option.meaning in meanings]

    def values(self, meaning: Meaning) -> set[str]:
        return {option.value for option in self.having(meaning)}

    @property
    def projects(self) -> set[str]:
        """Those that its settings declare."""
        return {option.project for option in self.options if option.project}

    def new_projects(self, old: "Run") -> set[str]:
        """Those beside the old ones. Where an old one is gone, any other may be its new name."""
        return self.projects - old.projects if old.projects and old.projects <= self.projects else set()

    @property
    def attempts(self) -> int:
        """Retries around a runner multiply. Of the runner's own, a flag beats its settings."""
        retries = self.having(Meaning.RETRIES)
        own = [option for option in retries if option.group]
        flagged = [option for option in own if option.written.startswith("-")]
        most = max((option.number for option in flagged[-1:] or own), default=0)
        return prod(1 + option.number for option in retries if not option.group) * (1 + most)

    def added_since(self, old: "Run") -> list[Option]:
        had = {option.key for option in old.options}
        return [option for option in self.options if option.key not in had]

    def in_another_job(self, old: "Run") -> bool:
        return self.in_ci and not self.lane.same_job(old.lane)


Lanes = dict[Lane, list[Run]]


class Loss(NamedTuple):
    """One way in which the head checks less than the base."""

    message: str
    fix: str
    place: Place
    cause: str  # the offending text
    certain: bool = True
    deleted: bool = False  # the place is at the base
    evidence: tuple[str, ...] = ()
