"""The lines that GitHub's own diff of a pull request shows, which are those that take a comment.

It need not equal ours: it follows renames, may align lines otherwise, and leaves out a file whose diff is too large.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from bot.github.client import Api
from bot.github.model import Json, Repo
from checks.core.finding import Side

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE | re.ASCII)


class FileDiff(NamedTuple):
    path: str
    base: tuple[range, ...] = ()  # each hunk's lines
    head: tuple[range, ...] = ()

    @classmethod
    def of(cls, data: Json) -> "FileDiff":
        hunks = _HUNK.findall(data.get("patch") or "")
        base = tuple(_lines(start, count) for start, count, _, _ in hunks)
        head = tuple(_lines(start, count) for _, _, start, count in hunks)
        return cls(str(data["filename"]), base, head)

    def shows(self, side: Side, first: int, last: int) -> bool:
        """Whether one hunk holds all these lines, as it must for a comment on them."""
        return any(first in hunk and last in hunk for hunk in (self.base if side is Side.BASE else self.head))


async def diffs_of(api: Api, repo: Repo, number: int, paths: Collection[str]) -> dict[str, FileDiff]:
    """GitHub's diff of each of these paths. One that it does not list has no hunks."""
    found: dict[str, FileDiff] = {}
    async for file in api.pages(f"{repo.path}/pulls/{number}/files", FileDiff.of):
        if file.path in paths:
            found[file.path] = file
        if len(found) == len(paths):
            break
    return {path: found.get(path, FileDiff(path)) for path in paths}


def _lines(start: str, count: str) -> range:
    return range(int(start), int(start) + int(count or 1))
