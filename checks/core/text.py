"""Turning a file's bytes into lines that are numbered as git numbers them."""

import codecs
from collections.abc import Sequence

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Read any bytes as text with plain line feeds. It never fails, so that no encoding can hide a file."""
    return _decode(data).replace("\r\n", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    start = data[:200]
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(start) * 0.4 > start.count(0) - zeros.count(0):
            return data.decode(encoding, errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(errors=_LEGACY)


def _as_legacy(error: UnicodeError) -> tuple[str, int]:
    """Take a byte that is no UTF-8 for Windows-1252, and leave the valid text around it alone."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


_LEGACY = "truegreen-legacy"
codecs.register_error(_LEGACY, _as_legacy)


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

    from unicodedata import category

    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(char)[1:-1] if char not in "\n\t" and category(char) in hidden else char for char in text)


def one_line(text: str) -> str:
    """Text that is safe to print as part of a line."""
    return visible(text).replace("\n", " ").replace("\t", " ")
