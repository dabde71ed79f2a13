"""The folder of clones, kept under a size by evicting the least recently used.

A clone is `<installation>/<repository id>.git`. Whoever uses it holds a shared lock on the `.use` file beside it, and
eviction needs that lock alone, so replicas may share the folder.
"""

import asyncio
import fcntl
import os
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from bot.github.clone import CACHE_BYTES, Damaged, delete, repack, size_of, try_lock
from bot.github.model import Repo

_MOST_PACKS = 50


class GitCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.size = 0  # as last measured
        self._used = True  # since then
        self._measured: dict[Path, tuple[float, int]] = {}
        self._renewals: Counter[Path] = Counter()

    def path_of(self, repo: Repo) -> Path:
        return self.folder / str(repo.installation) / f"{repo.id}.git"

    @asynccontextmanager
    async def using(self, repo: Repo, renew: bool = True) -> AsyncIterator[Path]:
        """Keep a clone from being evicted. With `renew`, one that the block finds damaged is deleted.

        It is deleted even while others use it. Their reads then fail, and they start again on the new clone.
        """
        path = self.path_of(repo)
        renewals = self._renewals[path]
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path.with_suffix(".use"), "a") as lock:
            while not try_lock(lock.fileno(), fcntl.LOCK_SH):
                await asyncio.sleep(0.05)
            try:
                yield path
            except Damaged:
                if renew and renewals == self._renewals[path]:  # or the damage was that of an earlier clone
                    self._renewals[path] += 1
                    await asyncio.to_thread(self._delete, path)
                raise
            finally:
                os.utime(lock.fileno())
                self._used = True

    def evict(self, path: Path) -> bool:
        """Delete a clone, unless it is in use."""
        with _holding(path, fcntl.LOCK_EX) as held:
            if held:
                self._delete(path)
            return held

    def _delete(self, path: Path) -> None:
        doomed = path.with_suffix(f".{uuid.uuid4().hex}.tmp")  # a kill must not leave half a clone under its real name
        with suppress(FileNotFoundError):
            path.rename(doomed)
        delete(doomed)
        self._measured.pop(path, None)
        self._used = True

    def trim(self) -> None:
        """Repack the clones that need it, and evict until the rest fit."""
        if not self._used and self.size <= CACHE_BYTES.value:
            return
        self._used = False
        clones = {path: self._measure(path) for path in self.folder.glob("*/*.git")}
        total = sum(size for _, size in clones.values())
        for path in sorted(clones, key=clones.__getitem__):
            if total > CACHE_BYTES.value and self.evict(path):
                total -= clones[path][1]
        self.size = total

    def keep_only(self, repos: Collection[Repo]) -> None:
        """Delete what is held for repositories on which the App is no longer installed."""
        kept = {self.path_of(repo) for repo in repos}
        for path in self.folder.glob("*/*.git"):
            if path not in kept and self.evict(path):
                for trace in path.parent.glob(f"{path.stem}.*"):
                    delete(trace)
                with suppress(OSError):
                    path.parent.rmdir()

    def _measure(self, path: Path) -> tuple[float, int]:
        """When a clone was last used, and its size."""
        try:
            used = path.with_suffix(".use").stat().st_mtime
        except FileNotFoundError:
            used = 0
        if path not in self._measured or self._measured[path][0] != used:
            if sum(1 for _ in path.glob("objects/pack/*.pack")) > _MOST_PACKS:
                with _holding(path, fcntl.LOCK_SH) as held:
                    if held:
                        repack(path)
            self._measured[path] = used, size_of(path)
        return self._measured[path]


@contextmanager
def _holding(path: Path, kind: int) -> Iterator[bool]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_suffix(".use"), "a") as lock:
        yield try_lock(lock.fileno(), kind)
