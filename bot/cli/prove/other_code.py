"""Noticing a command that tests some other copy of the code, and so would pass any change.

An editable install, a workspace link or a variable can lead from the temporary work tree back to the user's checkout.
A file's access time tells whether the command opened it in the work tree.
"""

import glob
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator

from checks.core.text import decode

_FIX_FOR_PYTHON = (
    'Put the work tree first, as in --run "PYTHONPATH=src python -m pytest …", or install it with --setup.'
)
UNUSED_TREE = (
    "The tests passed without using any product code in the temporary work tree, so they ran another copy of it: "
    f"an editable install, a workspace link or an installed package. {_FIX_FOR_PYTHON} "
    "If they test no code of this repository, list that code under `paths.ignore`."
)
_LONG_AGO = 0


def forget_reads(tree: str, paths: Iterable[str]) -> bool:
    """Set back the access times of some files. False where the file system does not keep such times."""
    for path in paths:
        file = os.path.join(tree, path)
        if os.path.isfile(file):
            os.utime(file, ns=(_LONG_AGO, os.stat(file).st_mtime_ns))
    probe = os.path.join(tree, ".git", "HEAD")
    os.utime(probe, ns=(_LONG_AGO, os.stat(probe).st_mtime_ns))
    with open(probe, "rb") as stream:
        stream.read()
    return os.stat(probe).st_atime_ns != _LONG_AGO


def were_read(tree: str, paths: Iterable[str]) -> set[str]:
    """Those that were opened since `forget_reads`. One that a build moved or removed counts too."""
    files = ((path, os.path.join(tree, path)) for path in paths)
    return {path for path, file in files if not os.path.isfile(file) or os.stat(file).st_atime_ns != _LONG_AGO}


def workspace_link(tree: str, checkout: str, changed: Collection[str]) -> str:
    """The fault and its fix, if a package in the tree's `node_modules` is changed code in the user's checkout."""
    folders = {os.path.dirname(path) for path in changed}
    for depth in ("", "*", "*/*"):
        for names in ("node_modules/*", "node_modules/@*/*"):
            for link in filter(os.path.islink, glob.glob(os.path.join(glob.escape(tree), depth, names))):
                target = _inside(checkout, link)
                if target is not None and any(f"{folder}/".startswith(target) for folder in folders):
                    return (
                        f"{os.path.relpath(link, tree)} is a link to {os.path.realpath(link)}, so the tests would run "
                        'your checkout\'s code. Install the packages in the work tree, as with --setup "npm ci".'
                    )
    return ""


def editable_install(command: str, checkout: str, changed: Collection[str], read: Collection[str]) -> str:
    """The fault and its fix, if Python finds changed code in the user's checkout and none of it was read here."""
    for source, folder in _python_paths(command):
        target = _inside(checkout, folder)
        if target is None or any(path.startswith(target) for path in read):
            continue
        if any(path.startswith(target) and path.endswith(".py") for path in changed):
            return f"{source} leads Python to {folder}, so the tests ran your checkout's code. {_FIX_FOR_PYTHON}"
    return ""


def _python_paths(command: str) -> Iterator[tuple[str, str]]:
    """The folders that the command's Python environments add to the import path, each with what adds it."""
    yield from (("PYTHONPATH", folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep))
    programs = filter(None, map(shutil.which, re.findall(r"[\w./~+-]+", command)))
    for prefix in dict.fromkeys(os.path.dirname(os.path.dirname(program)) for program in programs):
        packages = os.path.join(glob.escape(prefix), "lib", "python*", "site-packages")
        for file in (*glob.glob(f"{packages}/*.pth"), *glob.glob(f"{packages}/__editable__*.py")):
            with open(file, "rb") as stream:
                yield from (
                    (file, "".join(found)) for found in re.findall(r"(?m)^(/.*)|'(/[^']*)'", decode(stream.read()))
                )


def _inside(checkout: str, path: str) -> str | None:
    """Where an absolute path leads in the checkout, as `src/`, or as nothing for its top. None if elsewhere."""
    real = os.path.realpath(path) + os.sep
    if not os.path.isabs(path) or not real.startswith(checkout + os.sep) or "/node_modules/" in real[len(checkout) :]:
        return None
    return real.removeprefix(checkout + os.sep)
