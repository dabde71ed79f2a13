"""A plain folder, read as a suite reads a git tree."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from checks.core.config.patterns import Patterns, literal
from checks.core.disk import printable, text_on_disk
from checks.core.errors import Unreadable
from checks.core.text import lines_of

_NOT_OURS = {"node_modules", "bower_components", "site-packages", "__pycache__", "vendor"}
_BUILT = {"target", "build", "dist", "obj"}  # only beside a manifest: elsewhere they may well hold tests
_MANIFESTS = re.compile(
    r"\.git|package\.json|pyproject\.toml|setup\.py|pom\.xml|build\.gradle.*|go\.mod|Cargo\.toml|Gemfile|composer\.json|.*\.(sln|csproj)"
)


class Folder:
    """A folder's files, less hidden folders, dependencies, build output, links and whatever a .gitignore names.

    What git tracks is no build output, whatever its folder is called.
    """

    def __init__(self, root: str) -> None:
        self.root = os.path.abspath(root)
        self.unlisted: dict[str, str] = {}  # folders that were not read, with the reason

    @cached_property
    def above(self) -> str:
        """The folders from the project's root down to this one. They say what its files are for."""
        names: list[str] = []
        folder = self.root
        while folder != os.path.dirname(folder):
            with suppress(OSError):
                if any(map(_MANIFESTS.fullmatch, os.listdir(folder))):
                    return "".join(f"{name}/" for name in names)
            folder, name = os.path.split(folder)
            names.insert(0, name)
        return f"{os.path.basename(self.root)}/"

    @cached_property
    def _files(self) -> dict[str, str]:
        """Each file by a path that is safe to print, with its path on the disk."""
        return {printable(path): path for path in sorted({*self._walk(), *self._tracked})}

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(self._files)

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def load(self, paths: Iterable[str]) -> None:
        """Nothing to do: files on a disk need not be read in batches."""

    def text(self, path: str) -> str | None:
        if path not in self:
            return None
        return text_on_disk(os.path.join(self.root, self._files[path]), path)

    @cached_property
    def _tracked(self) -> list[str]:
        """Empty outside a repository."""
        command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z"]
        listed = os.fsdecode(subprocess.run(command, cwd=self.root, capture_output=True).stdout).split("\0")[:-1]
        ours = (path for path in listed if not any(map(_is_foreign, path.split("/")[:-1])))
        return [path for path in ours if os.path.isfile(at := os.path.join(self.root, path)) and not os.path.islink(at)]

    def _walk(self) -> Iterator[str]:
        pending = [("", Patterns(), Patterns())]
        while pending:
            folder, ignored_files, ignored_folders = pending.pop()
            try:
                entries = list(os.scandir(os.path.join(self.root, folder)))
            except OSError as error:
                self.unlisted[printable(folder)] = f"It cannot be listed: {error.strerror}."
                continue
            names = {entry.name for entry in entries}
            if "pyvenv.cfg" in names:
                continue
            if own := _gitignore_of(self.root, folder):
                ignored_files = Patterns((*ignored_files.lines, *own))
                ignored_folders = Patterns(tuple(line.rstrip("/") for line in ignored_files.lines))
            built = _BUILT if any(map(_MANIFESTS.fullmatch, names)) else ()
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                path = folder + entry.name + "/" * is_folder
                if (ignored_folders if is_folder else ignored_files).match(folder + entry.name):
                    continue
                if is_folder and entry.name in built:
                    if not self._tracked:
                        self.unlisted[printable(path)] = "It looks like build output. If not, audit it by name."
                elif is_folder and not _is_foreign(entry.name):
                    pending.append((path, ignored_files, ignored_folders))
                elif entry.is_file(follow_symlinks=False):
                    yield path


def _is_foreign(folder: str) -> bool:
    return folder.startswith(".") or folder in _NOT_OURS


def _gitignore_of(root: str, folder: str) -> list[str]:
    """The patterns of a folder's .gitignore, as they would be written at the root."""
    path = os.path.join(root, folder, ".gitignore")
    try:
        lines = lines_of(text_on_disk(path, path) or "")
    except Unreadable:
        return []  # then more is audited, not less
    patterns = []
    for line in map(str.rstrip, lines):
        if line.strip("!/") and not line.startswith("#"):
            negation, pattern = ("!", line[1:]) if line.startswith("!") else ("", line)
            below = pattern.lstrip("/") if "/" in pattern.rstrip("/") else f"**/{pattern}"
            patterns.append(negation + (literal(folder) if folder else "/") + below)
    return patterns
