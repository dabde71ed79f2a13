"""Reading a file that is not in git, within the same limit as one that is."""

import os
from typing import IO

from checks.core.errors import Unreadable
from checks.core.limits import FILE_BYTES
from checks.core.text import decode


def text_on_disk(file: str, path: str) -> str | None:
    """A file's text, or None where there is no regular file. `path` is its name in errors. Raises Unreadable."""
    if not os.path.isfile(file):
        return None
    try:
        with open(file, "rb") as stream:
            return text_in(stream, path)
    except OSError as error:
        raise Unreadable(path, f"It cannot be opened: {error.strerror}.") from None


def text_in(stream: IO[bytes], path: str) -> str:
    """A stream's text. Raises Unreadable past the size limit."""
    content = stream.read(FILE_BYTES.value + 1)
    if len(content) > FILE_BYTES.value:
        raise Unreadable(path, f"Larger than {FILE_BYTES.size}. Split it, or raise {FILE_BYTES.variable}.")
    return decode(content)


def printable(path: str) -> str:
    """A path from the disk, with the bytes that are no UTF-8 spelled out, so that it is safe to print and to store."""
    return os.fsencode(path).decode(errors="backslashreplace")
