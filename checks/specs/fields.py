"""The labelled values of a spec or a case: front matter, `- **Label**: value` lines, and two-column tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.markdown.blocks import Block, ListItem, MarkdownTable, Paragraph, numbered, under
from checks.markdown.inline import plain

_KEY = re.compile(r"([\"']?)([\w -]{1,40})\1 {0,9}:(?:[ \t]+|$)")
_BOLD = re.compile(r"(?:\*\*|__)([^*\n]{1,100}?)(?:\*\*|__)")
_NEXT_LABEL = re.compile(r" [·|•] (?=\*\*)|(?<=[.;)]) (?=\*\*[A-Z][\w -]{1,30}:\*\*)")
_PLAIN = re.compile(r"`?([\w /-]{1,30})`?:(?:\s|$)")


class LabelledValue(NamedTuple):
    label: str  # in lower case, with spaces, and without any bracket
    value: str
    line: int


def front_matter(text: str | None) -> Iterator[LabelledValue]:
    """A document's front matter, read line by line: a title with a colon is common here, and is no valid YAML."""
    fields: list[tuple[str, int, list[str]]] = []
    lines = (text or "").split("\n")
    for number, line in enumerate(lines, 2):
        if key := _KEY.match(line.lstrip() if fields and not any(fields[-1][2][:1]) else line):
            fields.append((key[2], number, [line.lstrip()[key.end() :].strip()]))
        elif fields and not line.startswith("#"):
            fields[-1][2].append(line.strip().removeprefix("- "))
    for at, (label, number, parts) in enumerate(fields):
        value = " ".join(parts).strip().lstrip(">|").strip().strip("\"'")
        # A key that only opens a mapping has that mapping's first key for its value.
        nested = not value and at + 1 < len(fields) and lines[fields[at + 1][1] - 2][:1].isspace()
        yield LabelledValue(_label(label), fields[at + 1][0] if nested else value, number)


def labelled_in(blocks: tuple[Block, ...]) -> Iterator[LabelledValue]:
    for at, block in enumerate(blocks):
        if isinstance(block, MarkdownTable) and len(block.header) == 2:
            for line, cells in ((block.line, block.header), *block.rows):
                yield LabelledValue(_label(plain(cells[0])), plain(cells[1]).strip(), line)
        elif isinstance(block, ListItem | Paragraph):
            for field in _in_lines(block):
                yield field if field.value else field._replace(value=_listed_below(blocks, at))


def _listed_below(blocks: tuple[Block, ...], at: int) -> str:
    """The value of a label that stands alone: the list or table that it nests, or that follows its paragraph."""
    below = blocks[at + 1 : at + 2] if isinstance(blocks[at], Paragraph) else under(blocks, at)
    return plain(below[0].text) if below and isinstance(below[0], ListItem | MarkdownTable) else ""


def _in_lines(block: ListItem | Paragraph) -> Iterator[LabelledValue]:
    fields: list[tuple[str, int, list[str]]] = []
    for number, line in numbered(block):
        for part in _NEXT_LABEL.split(line):
            part = part.strip()
            label = _BOLD.match(part)
            if label and not (label[1].rstrip().endswith((":", ".")) or re.match(r"\s*[:(—–-]|$", part[label.end() :])):
                label = _PLAIN.match(plain(part)) if ":" in label[1] else None
                part = plain(part) if label else part
            elif label is None and (not fields or isinstance(block, Paragraph)):
                label = _PLAIN.match(part)
            if label:
                fields.append((label[1], number, [re.sub(r"^\s*(?:\([^()]*\))?\s*[:—–]", "", part[label.end() :])]))
            elif fields:
                fields[-1][2].append(part)
    for name, number, parts in fields:
        yield LabelledValue(_label(name), plain(" ".join(parts)).strip(), number)


def _label(text: str) -> str:
    return " ".join(re.sub(r"[_:.-]", " ", text.partition("(")[0].lower()).split())
