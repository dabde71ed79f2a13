"""The values that every reader of CI files, scripts and runner settings produces."""

import posixpath
import re
from collections.abc import Mapping
from enum import Enum, auto
from itertools import takewhile
from math import prod
from typing import NamedTuple

from checks.core.text import shortened

_OPENS = "⟨"


def placeholder(source: str) -> str:
    """A stand-in for text that is known only at run time: `$(date)` gives `⟨date⟩`, which is one shell word."""
    return _OPENS + re.sub(r"[^\w.]+", "_", source.strip()).strip("_")[:80] + "⟩"


def has_placeholder(text: str) -> bool:
    return _OPENS in text


def from_root(folder: str, path: str) -> str:
    """A path from the repository's root, given one from `folder`: `web` and `../api` give `api`. The root is ""."""
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


class FileLine(NamedTuple):
    path: str
    line: int

    def below(self, lines: int) -> "FileLine":
        return FileLine(self.path, self.line + lines)


class BypassKind(Enum):
    """The ways in which a failing test may leave a pull request green, the most complete first."""

    NEVER = auto()  # it does not run
    FORGIVEN = auto()  # it runs, and its failure is ignored
    LATE = auto()  # it runs only after a merge, on a schedule or by hand
    SWITCHED = auto()  # it runs under a condition that the text does not settle


class Bypass(NamedTuple):
    """Why a run's failure may not fail the pull request, and where that is written: `|| true` at ci.yml:12."""

    kind: BypassKind
    cause: str  # the offending text, as it is written
    place: FileLine

    @property
    def terms(self) -> set[str]:
        """The words and signs of its cause. A condition that is only shortened or rearranged gains none."""
        return set(re.findall(r"\w+|[!=]+", self.cause))


class OptionEffect(Enum):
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
    SHARD = auto()  # which part of the suite: `2/4`, or only `2`
    SHARD_COUNT = auto()
    UNKNOWN = auto()  # a flag that is in no table; its `value` is its name, and its `group` what follows it


# Two groups of options are about a runner's projects, and not about the names of tests.
PICKED_PROJECT = "project"  # a flag names it, or it brings files of its own
DECLARED_PROJECT = "projects"  # the settings list it


class RunOption(NamedTuple):
    """A runner's flag or setting, such as `--ignore=tests/api`, or a retry around the runner."""

    effect: OptionEffect
    value: str
    written: str
    place: FileLine
    group: str = ""
    pattern: str = ""  # for files: a regular expression over "/" and the path
    guessed: bool = False  # a bare word after an unknown flag, which may be that flag's value
    project: str = ""  # for files and retries: the one project of the run that it holds for

    @property
    def key(self) -> tuple[OptionEffect, str, str, str]:
        """What the option does, free of its spelling and its place."""
        return self.effect, self.group, self.pattern or self.value, self.project

    @property
    def number(self) -> int:
        return int(self.value) if self.value.isdecimal() and len(self.value) < 9 else 0


def retrying(more: str, written: str, place: FileLine) -> RunOption:
    """A retry around a runner, with so many attempts after the first."""
    return RunOption(OptionEffect.RETRIES, more, written, place)


class Dialect(Enum):
    """How a script's shell treats a command that fails."""

    PLAIN = auto()  # a shell that carries on after a failure
    ERREXIT = auto()
    PIPEFAIL = auto()  # and errexit
    POWERSHELL = auto()  # and cmd


class CiStep(NamedTuple):
    """One script of a job or a task, with the folder, variables and bypasses that it runs under."""

    script: str
    place: FileLine
    dialect: Dialect = Dialect.PLAIN
    folder: str = ""  # from the folder of whatever runs the step
    variables: Mapping[str, str] = {}
    bypasses: tuple[Bypass, ...] = ()
    options: tuple[RunOption, ...] = ()  # retries

    def bypassed(self, kind: BypassKind, cause: str, place: FileLine | None = None) -> "CiStep":
        return self._replace(bypasses=(*self.bypasses, Bypass(kind, cause, place or self.place)))


class NamedTask(NamedTuple):
    """A package script, a make target or the like."""

    steps: tuple[CiStep, ...] = ()  # a script takes the task's arguments as "$@"
    needs: tuple[str, ...] = ()  # other tasks of the same file


class StartedBy(Enum):
    SERVICE = auto()  # a job of a CI service
    TASK = auto()  # a script or a target that people run by name
    SETTINGS = auto()  # a runner started with no arguments


class JobVariant(NamedTuple):
    """One CI job with one choice from its matrix, such as `test (3.12, windows)`; or one task that people start."""

    started_by: StartedBy
    path: str
    job: str
    leg: frozenset[tuple[str, str]] = frozenset()
    system: str = ""

    @property
    def label(self) -> str:
        values = ", ".join(value for _, value in sorted(self.leg))
        return f"{self.path}: {self.job}" + (f" ({values})" if values else "")

    @property
    def in_ci(self) -> bool:
        return self.started_by is StartedBy.SERVICE

    def same_job(self, other: "JobVariant") -> bool:
        return (self.started_by, self.path, self.job) == (other.started_by, other.path, other.job)

    def agrees_with(self, other: "JobVariant") -> bool:
        """Whether two legs differ only in keys that one of them lacks."""
        values = dict(self.leg)
        same = all(values.get(key, value) == value for key, value in other.leg)
        related = bool(self.leg & other.leg) or not self.leg or not other.leg
        return same and related and self.system == other.system


class CiJob(NamedTuple):
    """A job variant and its steps, before their scripts are followed."""

    variant: JobVariant
    steps: tuple[CiStep, ...]


UNKNOWN = "unknown"  # a command that cannot be followed, and may or may not run tests
OTHER = "other"  # a command that runs tests by its name, with a runner whose flags are not known
LINT = "lint"


class Shard(NamedTuple):
    part: str
    total: int  # 0 where it is absent or not known


class CiRun(NamedTuple):
    """One start of a test runner, a linter or an unknown command, with all that applies to it."""

    variant: JobVariant
    tool: str
    words: tuple[str, ...]
    folder: str
    options: tuple[RunOption, ...]
    bypasses: tuple[Bypass, ...]
    trail: tuple[FileLine, ...]  # from the job's step to the command itself
    variables: Mapping[str, str]
    presumed: bool = False  # it is taken for a test run only because its job, task or script is named as one

    @property
    def command(self) -> str:
        return " ".join(self.words)

    @property
    def title(self) -> str:
        """The command, for a message."""
        return shortened(re.sub("⟨[^⟩]*⟩", "…", self.command), 60)

    @property
    def in_ci(self) -> bool:
        return self.variant.in_ci

    @property
    def is_test(self) -> bool:
        return self.tool not in (LINT, UNKNOWN)

    @property
    def name(self) -> str:
        """What is started, whatever its flags: a known runner's name, or else the first words, such as `bazel test`."""
        if self.tool not in (OTHER, LINT, UNKNOWN):
            return self.tool
        start = takewhile(lambda word: not word.startswith("-"), self.words[:2])
        return " ".join([*start, *(word for word in self.words[2:] if word.partition(":")[0] == "test")])

    @property
    def bypass(self) -> Bypass | None:
        """The most complete of the run's bypasses."""
        return min(self.bypasses, key=lambda bypass: bypass.kind.value, default=None)

    @property
    def gates(self) -> bool:
        """Whether the run's failure can fail a pull request."""
        return self.bypass is None or self.bypass.kind is BypassKind.SWITCHED

    @property
    def is_off(self) -> bool:
        return any(bypass.kind is BypassKind.NEVER for bypass in self.bypasses)

    @property
    def terms(self) -> set[str]:
        return {term for bypass in self.bypasses for term in bypass.terms}

    def having(self, *effects: OptionEffect) -> list[RunOption]:
        return [option for option in self.options if option.effect in effects]

    def values(self, effect: OptionEffect) -> set[str]:
        return {option.value for option in self.having(effect)}

    @property
    def projects(self) -> set[str]:
        """The names of the Playwright, Jest or Vitest projects that the run's settings declare."""
        return {option.project for option in self.options if option.project}

    @property
    def runs_browsers(self) -> bool:
        """Whether its projects run the same files, where other runners' share them out."""
        return self.tool == "playwright"

    @property
    def picked_projects(self) -> list[RunOption]:
        """The flags that limit it to some of its projects, and so to their files. Empty unless all are declared."""
        picks = [option for option in self.having(OptionEffect.KEEP) if option.group == PICKED_PROJECT]
        return picks if not self.runs_browsers and {pick.value for pick in picks} <= self.projects else []

    @property
    def shard(self) -> Shard:
        """From `2/4`, nextest's `hash:2/4`, or an index with a count of its own."""
        part, _, total = min(self.values(OptionEffect.SHARD), default="").rpartition(":")[2].partition("/")
        counts = (option.number for option in self.having(OptionEffect.SHARD_COUNT) if part)
        return Shard(part, int(total) if re.fullmatch(r"\d{1,6}", total) else max(counts, default=0))

    def new_projects(self, old: "CiRun") -> set[str]:
        """The projects added since `old`. None count as added where an old one is gone: it may have been renamed."""
        return self.projects - old.projects if old.projects and old.projects <= self.projects else set()

    @property
    def attempts(self) -> int:
        """How often a failing test is tried. Retries around a runner multiply, and its flag beats its settings."""
        retries = self.having(OptionEffect.RETRIES)
        own = [option for option in retries if option.group]
        flagged = [option for option in own if option.written.startswith("-")]
        most = max((option.number for option in flagged[-1:] or own), default=0)
        return prod(1 + option.number for option in retries if not option.group) * (1 + most)

    def added_since(self, old: "CiRun", *effects: OptionEffect) -> list[RunOption]:
        """Its options with these effects that `old` does not have."""
        had = {option.key for option in old.options}
        return [option for option in self.having(*effects) if option.key not in had]


RunsByVariant = dict[JobVariant, list[CiRun]]
