"""The files of one tree."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from typing import Protocol

from checks.core.errors import Unreadable
from checks.core.git.objects import NoBlob
from checks.core.git.repository import Entry, FileChange
from checks.core.grouping import grouped_by
from checks.core.text import decode, lines_of

_CACHE_BYTES = 32 << 20
_decoded = lru_cache(maxsize=16)(decode)  # a file's text is asked for again with each of its tests


class Files(Protocol):
    """What reading a suite needs of a tree. A plain folder can offer it too."""

    @property
    def paths(self) -> tuple[str, ...]: ...

    def __contains__(self, path: str) -> bool: ...

    def load(self, paths: Iterable[str]) -> None: ...

    def text(self, path: str) -> str | None: ...


class ObjectStore(Protocol):
    """Where a snapshot's files come from. `Repository` is one, and a test can make one from a dict."""

    def entries(self, tree: str) -> Mapping[str, Entry]: ...

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes | NoBlob]]: ...

    def supply(self, blobs: Sequence[str]) -> None: ...

    def kept_open(self) -> AbstractContextManager[None]: ...


class _Cache(dict[str, bytes | NoBlob]):
    def __init__(self) -> None:
        self.size = 0
        self.partners: dict[str, str] = {}


class Snapshot:
    def __init__(self, store: ObjectStore, tree: str) -> None:
        self._store = store
        self.tree = tree
        self._cache = _Cache()
        self._origin: Snapshot | None = None
        self._differences: Sequence[FileChange] = ()

    def after(self, differences: Sequence[FileChange], tree: str) -> "Snapshot":
        """The tree that differs so from this one. It need not be listed, and the two share what they have read."""
        other = Snapshot(self._store, tree)
        other._origin, other._differences, other._cache = self, differences, self._cache
        for _, old, new in differences:
            if old and new and old.is_file and new.is_file:
                self._cache.partners |= {old.blob: new.blob, new.blob: old.blob}
        return other

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        if self._origin is None:
            return self._store.entries(self.tree)
        entries = dict(self._origin.entries)
        for path, _, entry in self._differences:
            if entry is None:
                del entries[path]
            else:
                entries[path] = entry
        added = any(file.base is None for file in self._differences)
        return dict(sorted(entries.items())) if added else entries

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The regular files: no symbolic links and no submodules."""
        return tuple(path for path, entry in self.entries.items() if entry.is_file)

    def __contains__(self, path: str) -> bool:
        entry = self.entries.get(path)
        return entry is not None and entry.is_file

    def read(self, path: str) -> bytes | None:
        """A regular file's content, or None where there is no such file. Raises Unreadable."""
        if path not in self:
            return None
        blob = self.entries[path].blob
        if blob not in self._cache:
            self.load([path])
        content = self._cache[blob]
        if isinstance(content, NoBlob):
            raise Unreadable(path, content.reason)
        return content

    def text(self, path: str) -> str | None:
        content = self.read(path)
        return None if content is None else _decoded(content)

    def source(self, path: str, first: int, last: int) -> str:
        """Some lines of a file, counted from 1."""
        return "\n".join(lines_of(self.text(path) or "")[first - 1 : last])

    def load(self, paths: Iterable[str]) -> None:
        """Read files in one batch, ahead of `read`."""
        blobs = [self.entries[path].blob for path in paths if path in self]
        if all(blob in self._cache for blob in blobs):
            return
        if self._cache.size > _CACHE_BYTES:
            self._cache.clear()
            self._cache.size = 0
        # Whoever reads one side of a changed file reads the other next.
        blobs += [partner for blob in blobs if (partner := self._cache.partners.get(blob))]
        for blob, content in self._store.blobs(blob for blob in blobs if blob not in self._cache):
            self._cache[blob] = content
            self._cache.size += len(content)

    def fetch_with(self, other: "Snapshot", paths: Iterable[str]) -> None:
        """Have a partial clone fetch these files of both trees in one request, without reading them yet."""
        self._store.supply([side.entries[path].blob for path in paths for side in (self, other) if path in side])

    def kept_open(self) -> AbstractContextManager[None]:
        """Within this, one git process serves all reads."""
        return self._store.kept_open()

    def scan(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | NoBlob]]:
        """Stream many files without keeping them."""
        names = grouped_by((path for path in paths if path in self), lambda path: self.entries[path].blob)
        for blob, content in self._store.blobs(names):
            for path in names[blob]:
                yield path, content

    def texts(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Stream the files that can be read, for a search by words."""
        return ((path, data.decode(errors="replace")) for path, data in self.scan(paths) if isinstance(data, bytes))

    def mentioning(self, words: Collection[str], among: Iterable[str]) -> list[str]:
        """A shortlist to parse: the files that hold any of the words, and those that cannot be read."""
        if not words:
            return []
        pattern = re.compile(b"|".join(re.escape(word.encode()) for word in words))
        return [
            path
            for path, content in self.scan(among)
            if isinstance(content, NoBlob)
            or pattern.search(decode(content).encode() if b"\0" in content[:4] else content)
        ]
