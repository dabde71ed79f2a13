"""One side of a change, with each file parsed once for both sides."""

import re
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from checks.ci.files.formats import reader_of
from checks.ci.files.javascript import exported_settings
from checks.ci.files.setting import MISSING, Malformed, Setting
from checks.ci.model import FileLine
from checks.core import isolation
from checks.core.errors import Unreadable
from checks.core.finding import Unchecked
from checks.core.git.snapshot import Snapshot
from checks.core.limits import PARSE_SECONDS
from checks.suite.project import Project
from checks.suite.scope import Module

T = TypeVar("T")
S = TypeVar("S")
_COMMENT = re.compile(r"(?m)(?:^|(?<=\s))(?:#|//|;(?= )).*|<!--(?:[^-]|-(?!->)){0,5000}+-->")


class OutOfTime(Exception):
    """Jobs, templates and scripts that each call many others multiply, so a small file can stand for hours of work."""


class ParsedFiles:
    """The files of the base or the head. What cannot be parsed reads as empty, and is listed in `unchecked`."""

    def __init__(self, snapshot: Snapshot, other: "ParsedFiles | None" = None) -> None:
        """`other` is the change's other side, whose cache is shared."""
        self._deadline: float = other._deadline if other else time.thread_time() + PARSE_SECONDS.value
        self.snapshot = snapshot
        self.unchecked: list[Unchecked] = []
        self._done: dict[object, Any] = {}
        self._parsed: dict[object, Any] = other._parsed if other else {}

    def __contains__(self, path: str) -> bool:
        return path in self.snapshot

    @cached_property
    def folders(self) -> frozenset[str]:
        found = {""}
        for path in self.snapshot.paths:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return frozenset(found)

    def first(self, folder: str, *names: str) -> str | None:
        """The first of these files that a folder holds."""
        return next((path for name in names if (path := f"{folder}/{name}".lstrip("/")) in self), None)

    def nearest(self, folder: str, *names: str) -> str | None:
        """The first of these files that a folder holds, or else the nearest folder above it."""
        while not (path := self.first(folder, *names)) and folder:
            folder = folder.rpartition("/")[0]
        return path

    def text(self, path: str | None) -> str:
        return self.read(path, str, "")

    def code(self, path: str) -> str:
        """A file's text without its comments. Each line keeps its number."""
        return self.once((_COMMENT, path), lambda: _COMMENT.sub(lambda it: "\n" * it[0].count("\n"), self.text(path)))

    def line(self, place: FileLine) -> str:
        return "".join(self.text(place.path).split("\n")[place.line - 1 : place.line])

    def read(self, path: str | None, reader: Callable[[str], T], otherwise: T) -> T:
        """What a reader makes of a file's text. One that it cannot read is noted as unchecked."""
        if path is None or path not in self:
            return otherwise
        key = (reader, self.snapshot.entries[path].blob)
        if key not in self._parsed:
            try:
                self._parsed[key] = reader(self.snapshot.text(path) or "")
            except Unreadable as error:
                self._parsed[key] = Malformed(error.reason)
            except Malformed as error:
                self._parsed[key] = error
        return self._settled(key, path, otherwise)

    def isolated(self, job: Callable[[S], T], item: S, path: str, otherwise: T) -> T:
        """`job(item)`, run in a child process because the text of `path` could crash or hang it."""
        key = (job, item)
        if key not in self._parsed:
            result = isolation.run(job, item)
            self._parsed[key] = Malformed(result.reason) if isinstance(result, isolation.Failed) else result
        return self._settled(key, path, otherwise)

    def values(self, path: str | None) -> Setting:
        """A settings file, in whichever format its name says."""
        if path and (reader := reader_of(path)):
            return self.read(path, reader, MISSING)
        if path and path.endswith((".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")):
            return self.once(path, lambda: exported_settings(module) if (module := self.module(path)) else MISSING)
        return MISSING

    def module(self, path: str) -> Module | None:
        """A file of code, parsed."""
        project = Project(self.snapshot)
        module = project.module(path)
        if path in project.unreadable:
            self.cannot_read(path, project.unreadable[path])
        return module

    def once(self, key: object, work: Callable[[], T]) -> T:
        """The result of `work`, cached under `key`."""
        if key not in self._done:
            self._done[key] = work()
        result: T = self._done[key]
        return result

    def keep_time(self) -> None:
        """Raises `OutOfTime` past the limit on processor time. Call it before following a script or a template."""
        if time.thread_time() > self._deadline:
            raise OutOfTime

    def cannot_read(self, path: str, reason: str) -> None:
        self.unchecked.append(Unchecked(path, reason))

    def _settled(self, key: object, path: str, otherwise: T) -> T:
        result: T | Malformed = self._parsed[key]
        if not isinstance(result, Malformed):
            return result
        self.cannot_read(path, str(result))
        return otherwise
