"""Bounds on the work that one change may cause. Whoever runs truegreen can raise them; a repository cannot."""

import os
from typing import NamedTuple

from checks.core.errors import CannotRun

KIB = 1024
MIB = 1024 * KIB


class Limit(NamedTuple):
    variable: str
    default: int

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, "").strip()
        if not text:
            return self.default
        if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) > 0):
            raise CannotRun(f"{self.variable} is {text!r}. Set it to a whole number above zero, or unset it.")
        return int(text)

    @property
    def size(self) -> str:
        """The limit as people write a number of bytes."""
        value = self.value
        for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
            if value % unit == 0:
                return f"{value // unit} {name}"
        return f"{value:,} bytes"


FILE_BYTES = Limit("TRUEGREEN_MAX_FILE_BYTES", 5 * MIB)
PARSE_SECONDS = Limit("TRUEGREEN_MAX_PARSE_SECONDS", 10)
CHANGED_FILES = Limit("TRUEGREEN_MAX_CHANGED_FILES", 20_000)
CONFIG_BYTES = Limit("TRUEGREEN_MAX_CONFIG_BYTES", 256 * KIB)
