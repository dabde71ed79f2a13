"""Turning a file's bytes into lines that are numbered as git numbers them."""

import glob
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from json import detect_encoding
from os.path import commonprefix
from unicodedata import category

ESCAPED_BYTE = r"\\x[89a-f][0-9a-f]"  # the pattern of how `decode` spells a byte that is not UTF-8


def decode(data: bytes) -> str:
    r"""Read any bytes as text with plain line feeds: as UTF-8, unless its first bytes show UTF-16 or UTF-32.

    A detector that goes by statistics could be talked into hiding code, as `~{` switches on HZ. A byte that is not
    valid is spelled out, as in `caf\xe9`, so that nothing is lost and an edit to it still shows.
    """
    return data.decode(detect_encoding(data), errors="backslashreplace").replace("\r\n", "\n")


def lines_of(text: str) -> list[str]:
    """Split at line feeds only: `str.splitlines` also splits at form feeds and U+2028, which git does not."""
    lines = text.split("\n")
    return lines[:-1] if lines[-1] == "" else lines


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 file", "2 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_of(items: Sequence[str], most: int) -> tuple[str, ...]:
    """At most so many items, and then how many are left out."""
    return (*items[:most], f"and {len(items) - most} more") if len(items) > most else tuple(items)


def shortened(text: str, most: int = 80) -> str:
    """One line of at most so many characters, for quoting in a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def visible(text: str) -> str:
    """Spell out what could steer a terminal or reorder a line: control, format and bidirectional characters.

    Tabs and line feeds stay.
    """
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(char)[1:-1] if char not in "\n\t" and category(char) in hidden else char for char in text)


def one_line(text: str) -> str:
    """Text that is safe to print as part of a line."""
    return visible(text).replace("\n", " ").replace("\t", " ")


def around_difference(text: str, others: Iterable[str], most: int) -> str:
    """At most about so many characters of a text, from shortly before it parts from the likest of the others."""
    if len(text) <= most:
        return text
    agreed = max((len(commonprefix([text, other])) for other in others), default=0)  # noqa: RUF071 (they are no paths)
    start = agreed - most // 3 if agreed > most - most // 3 else 0
    return f"{'…' if start else ''}{text[start : start + most]}{'…' if start + most < len(text) else ''}"


def fills_gaps(text: str, pieces: Sequence[str]) -> bool:
    """Whether a text is these pieces in order, with anything between each two. `fnmatch` never backtracks."""
    has_ends = text.startswith(pieces[0]) and text.endswith(pieces[-1])
    return has_ends and fnmatchcase(text, "*".join(map(glob.escape, pieces)))
