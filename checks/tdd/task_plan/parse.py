"""A task's plan of TDD cycles, each with its level in the Transformation Priority Premise."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Document, Fence, Heading, MarkdownTable, numbered
from checks.markdown.inline import plain

LEVELS = ("degenerate", "constant", "constant+", "scalar", "statements", "conditional", "collection", "recursion")

_SECTION = re.compile(r"\bTDD cycles?\b", re.I)
_CYCLE = re.compile(r"[\W\d]*+(?:TDD )?cycle #?(\d+(?:\.\d+)*)\b[ :.)—–-]*(.*)", re.I)
_LEVEL = re.compile(
    r"constant ?(?:\+|plus)|\b(?:degenerate|constant|scalar|statement|conditional|collection|recursi)", re.I
)
_LEVEL_ROW = re.compile(r"\W*+(?:TPP(?: level)?|(?:priority )?level) ?[:=](.*)", re.I)
_LEVEL_IN_TITLE = re.compile(r"[(\[]([^()\[\]]*)[)\]]\W*$")


class PlannedCycle(NamedTuple):
    number: str
    line: int
    title: str
    written: str  # its level, as the plan gives it
    level: int | None  # from 1; None where that names no known level


class TaskPlan(NamedTuple):
    path: str
    has_section: bool
    cycles: tuple[PlannedCycle, ...]


def read_task_plan(path: str, text: str) -> TaskPlan:
    """Parse a task plan in a child process. Raises Unreadable."""
    return markdown.read_with(parse_task_plan, path, text)


def parse_task_plan(path: str, text: str) -> TaskPlan:
    document = markdown.parse(text)
    has_section = any(_SECTION.search(plain(section.heading.text)) for section in document.sections())
    return TaskPlan(path, has_section, tuple(_headed(document)) or tuple(_tabled(document)))


def _headed(document: Document) -> Iterator[PlannedCycle]:
    for heading, blocks in document.sections():
        if (opening := _opening(heading)) and not any(map(_opening, blocks)):  # else it only groups 2.1 and 2.2
            title = opening[2].strip()
            rows = filter(None, map(_LEVEL_ROW.match, _lines(blocks)))
            found = next(rows, None) or _LEVEL_IN_TITLE.search(title)
            yield _cycle(opening[1], heading.line, title, found[1].strip() if found else "")


def _opening(block: Block) -> re.Match[str] | None:
    return _CYCLE.match(" ".join(plain(block.text).split())) if isinstance(block, Heading) else None


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, MarkdownTable):
            yield from (plain(": ".join(row.cells)) for row in block.rows)
        elif not isinstance(block, Fence):
            yield from (plain(text) for _, text in numbered(block))


def _tabled(document: Document) -> Iterator[PlannedCycle]:
    sections = (blocks for heading, blocks in document.sections() if _SECTION.search(plain(heading.text)))
    for table in dict.fromkeys(block for blocks in sections for block in blocks if isinstance(block, MarkdownTable)):
        level = next(iter(table.columns(r"\b(?:level|tpp)\b")), None)
        title = next(iter(table.columns(r"\b(?:title|name|scenario|test|red)\b")), None)
        for number, (line, cells) in enumerate(table.rows if (level, title) != (None, None) else (), 1):
            yield _cycle(str(number), line, *("" if at is None else plain(cells[at]) for at in (title, level)))


def _cycle(number: str, line: int, title: str, written: str) -> PlannedCycle:
    """Only a name in `written` gives the level, since plans number the levels in their own ways."""
    name = _LEVEL.search(written)
    word = name[0].lower().replace(" ", "").replace("plus", "+") if name else None
    level = next((at for at, known in enumerate(LEVELS, 1) if word and known.startswith(word)), None)
    return PlannedCycle(number, line, title, written, level)
