"""Putting a stranger's text into GitHub's Markdown so that it stays text.

GitHub finds mentions, references, emoji and mathematics after it has rendered the Markdown, so no backslash stops
them. It leaves code alone, so a word that could be one of them is set as code.
"""

import re

from checks.core.text import one_line, visible

_WORD = re.compile(r"[^ |]+|\|")  # a table ends a cell at a pipe even inside code, so no pipe is set as code
_LIVE = re.compile(r"[@$]|^/.|#\d|\bgh-\d|://|www\.|:[\w+-]{1,60}:|(?<![a-z0-9])[0-9a-f]{7,64}(?![a-z0-9])", re.I)
_MARKUP = re.compile(r"[\\`*\[\]<>&~#|]|(?<=<)!|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=/:])")
_COMMAND = re.compile(r"^([^\S\n]*)(?=/[A-Za-z])", re.MULTILINE)
_JOINER = "\u2060"  # has no width, and breaks what programs look for in a comment's source


def escape(text: str) -> str:
    """Plain text as one line of Markdown, safe at the start of a line, in a list and in a table's cell."""
    line = _WORD.sub(lambda word: _word(word.group()), one_line(text).strip())
    return _BLOCK_START.sub(r"\1\\\2", line)


def _word(word: str) -> str:
    if not _LIVE.search(word):
        return _MARKUP.sub(r"\\\g<0>", word)
    core = word.rstrip(".,;:")
    return code(core) + word[len(core) :] if _LIVE.search(core) else code(word)


def code(text: str) -> str:
    """A code span. Inside a table use `code_in_cell`."""
    line = _unmarked(one_line(text)) or " "
    ticks = "`" * (_longest_ticks(line) + 1)
    pad = " " if "`" in line or (line[0] == line[-1] == " " and line.strip(" ")) else ""
    return f"{ticks}{pad}{line}{pad}{ticks}"


def code_in_cell(text: str) -> str:
    """A code span whose pipes do not end a table's cell."""
    return code(text).replace("|", "\\|")


def fence(text: str, language: str = "text") -> str:
    """A code block that its content cannot close. No line of it reads as a command to a bot."""
    body = fenced_text(text)
    ticks = "`" * max(3, _longest_ticks(body) + 1)
    return "\n".join([ticks + language, *([body] if body else []), ticks])


def fenced_text(text: str) -> str:
    """What a reader of `fence(text)` gets."""
    return _COMMAND.sub(rf"\1{_JOINER}", _unmarked(visible(text)))


def _unmarked(text: str) -> str:
    return text.replace("<!--", f"<!{_JOINER}--")


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
