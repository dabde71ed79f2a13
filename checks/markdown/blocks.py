"""A Markdown document as a flat run of blocks, in the order in which they are written.

A block's `text` is its Markdown source, less the marks of the lists and quotes around it and less HTML comments.
Its line breaks are the file's, so `numbered(block)` gives true line numbers. `depth` counts the list items that
hold a block: the blocks under an item follow it, one level deeper.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.markdown.inline import plain


class Heading(NamedTuple):
    line: int
    end: int
    text: str
    level: int
    depth: int = 0
    quoted: bool = False


class Paragraph(NamedTuple):
    line: int
    end: int
    text: str
    depth: int = 0
    quoted: bool = False


class ListItem(NamedTuple):
    """A list item's own first paragraph, without its checkbox. `end` is the last line of that paragraph."""

    line: int
    end: int
    text: str
    ticked: bool | None = None  # None where it has no checkbox
    number: int | None = None  # as written; None for a bullet
    depth: int = 0
    quoted: bool = False


class Fence(NamedTuple):
    """Fenced or indented code. `line` is its first line of code, and `end` takes in the closing fence."""

    line: int
    end: int
    text: str
    language: str = ""
    depth: int = 0
    quoted: bool = False


class TableRow(NamedTuple):
    line: int
    cells: tuple[str, ...]


class MarkdownTable(NamedTuple):
    line: int
    end: int
    header: tuple[str, ...]
    rows: tuple[TableRow, ...]
    depth: int = 0
    quoted: bool = False

    @property
    def text(self) -> str:
        return "\n".join([" | ".join(self.header), "", *(" | ".join(row.cells) for row in self.rows)])

    def columns(self, pattern: str) -> list[int]:
        """The indexes of the columns whose header, in lower case, holds the pattern."""
        return [at for at, name in enumerate(self.header) if re.search(pattern, plain(name).strip().lower())]


Block = Heading | Paragraph | ListItem | Fence | MarkdownTable


class Section(NamedTuple):
    """A heading, and all that follows it up to the next heading of its level or higher."""

    heading: Heading
    blocks: tuple[Block, ...]

    @property
    def end(self) -> int:
        return self.blocks[-1].end if self.blocks else self.heading.end


class Document(NamedTuple):
    blocks: tuple[Block, ...] = ()
    front_matter: str | None = None  # YAML, which starts on line 2
    unclosed: tuple[int, ...] = ()  # the lines of fences that never close; the sections behind them are still read

    def sections(self) -> Iterator[Section]:
        """Every section, outer ones first. A quoted heading opens none and closes none."""
        headings = {at: b for at, b in enumerate(self.blocks) if isinstance(b, Heading) and not b.quoted}
        for at, heading in headings.items():
            later = (end for end in range(at + 1, len(self.blocks)) if end in headings)
            ends = (end for end in later if headings[end].level <= heading.level)
            yield Section(heading, self.blocks[at + 1 : next(ends, None)])


def numbered(block: Block) -> Iterator[tuple[int, str]]:
    """Each line of a block's text, with its number in the file."""
    return enumerate(block.text.split("\n"), block.line)


def under(blocks: tuple[Block, ...], index: int) -> tuple[Block, ...]:
    """The blocks nested in the item at `index`."""
    end = index + 1
    while end < len(blocks) and blocks[end].depth > blocks[index].depth:
        end += 1
    return blocks[index + 1 : end]
