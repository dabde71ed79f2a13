"""The statements of a Gradle script, in Groovy or Kotlin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"""//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|"[^"\n]*"|'[^'\n]*'|[{}\n;]|[^{}\n;"'/]+|.""")
_MOST_BLOCKS = 8


class GradleStatement(NamedTuple):
    line: int
    blocks: tuple[str, ...]  # what stands before each of the nearest braces around it, outermost first
    code: str


def statements(text: str) -> Iterator[GradleStatement]:
    blocks: list[str] = []
    parts: list[str] = []
    line = 1
    for token in _TOKEN.findall(text + "\n"):
        if token in ("{", "}", "\n", ";"):
            code, parts = "".join(parts).strip(), []
            if token == "{":
                blocks.append(code)
            elif code:
                yield GradleStatement(line, tuple(blocks[-_MOST_BLOCKS:]), code)
            if token == "}":
                del blocks[-1:]
        elif not token.startswith(("//", "/*")):
            parts.append(token)
        line += token.count("\n")
