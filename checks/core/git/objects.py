"""One `git cat-file` process, which answers any number of questions about objects."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from checks.core.limits import FILE_BYTES

_BATCH = 100  # ids written before their answers are read; few enough to fit any pipe
_CHUNK = 1 << 20


class NoBlob(NamedTuple):
    """Why a blob's content cannot be had. It never means that the file is absent."""

    reason: str


MISSING = NoBlob("Its content is missing from the repository. Fetch it, then check again.")


class ObjectReader:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._owner = os.getpid()
        self._unread = 0

    @property
    def is_ready(self) -> bool:
        """Whether it can serve another read: not after git gave up or answers were left unread, nor in a fork."""
        return not self._unread and self._owner == os.getpid()

    def read(self, names: Sequence[str]) -> Iterator[tuple[str | None, bytes | NoBlob]]:
        """The id and the content for each name, with no id where there is no such object.

        It ends early where git gives up, as it does at a blob that a partial clone lacks.
        """
        most = FILE_BYTES.value
        for start in range(0, len(names), _BATCH):
            batch = names[start : start + _BATCH]
            self._unread += len(batch)
            with suppress(BrokenPipeError):
                os.write(self._requests.fileno(), os.fsencode("".join(f"{name}\n" for name in batch)))
            for _ in batch:
                answer = self._next(most)
                if answer is None:
                    return
                self._unread -= 1
                yield answer

    def _next(self, most: int) -> tuple[str | None, bytes | NoBlob] | None:
        header = self._answers.readline().split()
        if not header:
            return None
        if not header[-1].isdigit():  # the name, then "missing" or "ambiguous"
            return None, MISSING
        sha, size = header[0].decode(), int(header[-1])
        if size <= most:
            content = self._answers.read(size)
            return (sha, content) if self._answers.read(1) else None
        for start in range(0, size + 1, _CHUNK):
            self._answers.read(min(_CHUNK, size + 1 - start))
        return sha, NoBlob(f"Larger than {FILE_BYTES.size}. Split it, or raise {FILE_BYTES.variable}.")

    def close(self) -> None:
        self._requests.close()
        self._answers.close()
        if self._owner == os.getpid():
            self._process.kill()
            self._process.wait()
