"""Gitignore-style patterns.

They are matched one folder level at a time with `fnmatch`, which never backtracks. A regular expression for the
whole path, as `pathspec` builds, takes hours over `*a*a*a*a*a*a*a*a*b`, and a pull request can write that.
"""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import cached_property
from typing import NamedTuple

from checks.core.text import ESCAPED_BYTE

_Level = Callable[[str], object] | None  # None stands for `**`


class _Pattern(NamedTuple):
    negated: bool
    folders_only: bool
    levels: tuple[_Level, ...]
    needle: str  # text that every matching path holds, which rules most paths out at once

    def match(self, names: Sequence[str]) -> bool:
        """Whether it matches the file, or a folder that the file is in."""
        names = names[:-1] if self.folders_only else names
        reached = [0]
        for level in self.levels:
            if level is None:
                reached = list(range(reached[0], len(names) + 1))
            else:
                reached = [at + 1 for at in reached if at < len(names) and level(names[at])]
            if not reached:
                return False
        return True


class Patterns:
    """The last pattern that matches a path decides, so `!` can take a file back out of a listed folder."""

    def __init__(self, lines: tuple[str, ...] = ()) -> None:
        self.lines = lines

    @cached_property
    def _last_first(self) -> list[_Pattern]:
        return [_compile(line) for line in reversed(self.lines) if line.strip("!/") and not line.startswith("#")]

    def match(self, path: str) -> bool:
        for pattern in self._last_first:
            if pattern.needle in path and pattern.match(path.split("/")):
                return not pattern.negated
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Patterns) and self.lines == other.lines

    def __hash__(self) -> int:
        return hash(self.lines)

    def __repr__(self) -> str:
        return f"Patterns({self.lines!r})"

    def __reduce__(self) -> tuple[type["Patterns"], tuple[tuple[str, ...]]]:
        return Patterns, (self.lines,)


def literal(path: str) -> str:
    """The pattern that matches one file or folder, from the root, and nothing else."""
    return ("" if "/" in path.rstrip("/") and path[0] not in "!#" else "/") + re.sub(r"[\\*?\[\]{]", r"\\\g<0>", path)


def fault(line: str) -> str | None:
    """Why a pattern would not match what its writer means, and what to write."""
    plain = re.sub(r"\\[\W_]", "_", line)
    if not line.strip("!/.") or line.startswith("#"):
        return "names nothing. Write a path such as `e2e/`, or `**` for everything"
    if re.search(ESCAPED_BYTE, plain):
        return "has a byte that is not UTF-8. Save the file as UTF-8"
    if line[0] in "“‘":
        return "is in curly quotes, which YAML takes for part of it. Use straight ones"
    if "\\" in plain:
        return "has a backslash. Separate folders with `/`"
    if re.search(r"\{[^{},]*,", plain):
        return "has braces, which gitignore patterns do not expand. List each pattern by itself"
    if ", " in plain or "\n" in plain:
        return "holds several patterns. Write them as a list: [one, two]"
    if "[:" in plain:
        return "has a POSIX class. Write the range out, as in [0-9]"
    if {"", ".", ".."} & set(plain.removeprefix("!").removeprefix("./").strip("/").split("/")):
        return "is not a plain path. Write it from the repository's root, with no `..` or `//`"
    return None


def _compile(line: str) -> _Pattern:
    body = line.removeprefix("!")
    body = body[1:] if body.startswith("./") else body
    names = body.strip("/").split("/")
    if "/" not in body.rstrip("/"):
        names.insert(0, "**")
    if names[-1] == "**":
        names.append("*")
    levels = tuple(None if name == "**" else re.compile(translate(_as_glob(name))).match for name in names)
    needle = max(re.split(r"[*?/]", re.split(r"[\\\[]", body)[0]), key=len)
    return _Pattern(line.startswith("!"), body.endswith("/"), levels, needle)


def _as_glob(name: str) -> str:
    """One level of a pattern as `fnmatch` spells it: that has no backslash, and negates a class with `!` alone."""

    def piece(found: re.Match[str]) -> str:
        return "[!" if found[1] is None else f"[{found[1]}]" if found[1] in "*?[" else found[1]

    return re.sub(r"\\(.)|\[\^", piece, name)
