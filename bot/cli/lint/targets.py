"""The files that `truegreen lint` is to read: on disk, on standard input or in the index."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from checks.core.config.model import CONFIG_PATH
from checks.core.disk import printable, text_in, text_on_disk
from checks.core.errors import CannotRun
from checks.core.finding import Unchecked
from checks.core.git.local import open_checkout, uncommitted
from checks.core.git.snapshot import Snapshot

_NOT_WALKED = (".git", "node_modules", ".venv", "venv", "__pycache__")


class Target(NamedTuple):
    shown: str  # as the user would name it
    root: str
    path: str  # from the root
    named: bool  # the user named this very file, and not a folder around it
    read: Callable[[str], str | None]  # the text of any file, by its path from the root
    among_plans: bool = False  # it lies where the plans of the named folder would be


def on_disk(paths: list[str], suffixes: tuple[str, ...]) -> Iterator[Target | Unchecked]:
    """The named files, and those with one of the suffixes in the named folders. `-` is standard input."""
    for given in paths:
        if given != "-" and not os.path.exists(given):
            raise CannotRun(f"{given} does not exist. Name a document, or a folder of them.")
    for given in paths:
        if given == "-":
            yield Target("stdin", _root(os.getcwd()), "stdin", True, _from_stdin)
        elif not os.path.isdir(given):
            yield _target(given, named=True)
        else:
            refused: list[OSError] = []
            files: list[str] = []
            for folder, folders, names in os.walk(given, onerror=refused.append):
                folders[:] = sorted(name for name in folders if name not in _NOT_WALKED)
                files += (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(suffixes))
            plans = _places_of_plans(given, files)
            yield from (_target(file, named=False)._replace(among_plans=file in plans) for file in files)
            yield from (Unchecked(printable(error.filename), f"{error.strerror}.") for error in refused)


def _places_of_plans(folder: str, files: list[str]) -> set[str]:
    """The files of a named folder that may be its plans: all, unless it keeps `plans/` apart from its other folders.

    A whole project is no folder of plans.
    """
    if _is_project(folder):
        return set()
    below = {file: os.path.relpath(file, folder).split(os.sep)[:-1] for file in files}
    has_plans_folder = any("plans" in folders for folders in below.values())
    return {file for file, folders in below.items() if "plans" in folders or not (folders and has_plans_folder)}


def _is_project(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in (".git", CONFIG_PATH))


def staged(paths: list[str], suffixes: tuple[str, ...]) -> Iterator[Target | Unchecked]:
    """The documents that the next commit adds or changes; with paths, those among them."""
    checkout = open_checkout(".")
    with uncommitted(checkout, staged=True) as (repository, tree):
        root = checkout.work_tree or "."
        index = Snapshot(repository, tree)
        limits = [os.path.relpath(os.path.realpath(path), root) for path in paths] or ["."]
        for file in repository.differences(repository.resolve("HEAD") or repository.empty_tree(), tree):
            within = any(limit in (".", file.path) or file.path.startswith(f"{limit}/") for limit in limits)
            if file.head and within and file.path.lower().endswith(suffixes):
                shown = printable(os.path.relpath(os.path.join(root, file.path)))
                yield Target(shown, root, file.path, file.path in limits, index.text)


def _target(file: str, named: bool) -> Target:
    root = _root(os.path.dirname(os.path.abspath(file)))
    path = os.path.relpath(file, root)
    name = printable(path)

    def read(other: str) -> str | None:
        return text_on_disk(os.path.join(root, path if other == name else other), other)

    return Target(printable(os.path.normpath(file)), root, name, named, read)


@cache
def _root(folder: str) -> str:
    """The top of the project that holds a folder; failing that the working folder, or the file system's top."""
    at = folder
    while not _is_project(at):
        if at == os.path.dirname(at):
            return os.getcwd() if os.path.commonpath([folder, os.getcwd()]) == os.getcwd() else at
        at = os.path.dirname(at)
    return at


def _from_stdin(path: str) -> str | None:
    return text_in(sys.stdin.buffer, path) if path == "stdin" else None
