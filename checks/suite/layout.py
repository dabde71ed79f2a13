"""The files of one side of a change, by path and text. Nothing here is parsed."""

import posixpath
from collections.abc import Callable
from functools import cached_property

from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Files
from checks.core.grouping import grouped_by
from checks.core.roles import Role


class Layout:
    def __init__(self, files: Files, role: Callable[[str], Role]) -> None:
        self.files = files
        self.role = role
        self.unreadable: dict[str, str] = {}  # the files that were wanted and could not be parsed, with the reason

    def text(self, path: str) -> str:
        """A file's text; nothing where it is absent or listed in `unreadable`."""
        try:
            return self.files.text(path) or ""
        except Unreadable as error:
            self.unreadable[path] = error.reason
            return ""

    @cached_property
    def test_code(self) -> list[str]:
        """The files that are test code by their path, in the languages that truegreen reads."""
        return [path for path in self.files.paths if is_known(path) and self.role(path).is_test_code]

    def named(self, name: str) -> list[str]:
        """The files of this name, in any folder."""
        return self._by_name.get(name, [])

    def beside(self, path: str) -> list[str]:
        """The other files of a file's folder that have its extension."""
        folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
        return [other for other in self._by_folder.get(folder, []) if other.endswith(extension) and other != path]

    def ending(self, tail: str, near: str) -> list[str]:
        """The files whose path ends so, the nearest to `near` first."""
        found = [path for path in self.named(posixpath.basename(tail)) if f"/{path}".endswith(f"/{tail}")]
        return sorted(found, key=lambda path: (-len(posixpath.commonprefix([path, near])), len(path)))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped_by(self.files.paths, lambda path: path.rpartition("/")[2])

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return grouped_by(self.files.paths, lambda path: path.rpartition("/")[0])
