"""From a case's Markdown to its name, preconditions and steps."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from checks.core.cases import Case, Step
from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Document, Fence, Heading, ListItem, MarkdownTable, Paragraph, Section
from checks.markdown.inline import plain
from checks.specs.cases.steps import own_steps
from checks.specs.cases.text import items_of, scenario_of, split_step, steps_of
from checks.specs.fields import front_matter, labelled_in
from checks.specs.parse import STEPS_HEADING, spec_or_none, title_of
from checks.specs.paths import may_be_spec

_LONGEST_NUMBER = len("Step 10")  # a column of cells no longer than this only numbers the steps
_BOLD_TITLE = r"(?i)\*\*(?:(?:test )?steps|expected results|pre-?conditions|description|clean-?up):?\*\*:?"


def case_or_none(case_id: str, path: str, text: str) -> Case | None:
    """The case in a file, or None if the file is a spec, which may stand in the same folder with the same id."""
    return None if may_be_spec(path) and spec_or_none(path, text) else parse_case(case_id, path, text)


def parse_case(case_id: str, path: str, text: str) -> Case:
    document = markdown.parse(text)
    sections = list(Document(tuple(map(_as_heading, document.blocks))).sections())
    title = plain(sections[0].heading.text) if sections and sections[0].heading.level == 1 else ""
    opening = takewhile(lambda block: isinstance(block, Paragraph), sections[0].blocks if title else ())
    sections = sections[1:] if title else sections
    fields = {label: value for label, value, _ in (*labelled_in(document.blocks), *front_matter(document.front_matter))}

    def part(pattern: str, label: str) -> str:
        found = next((section for section in sections if re.search(pattern, title_of(section))), None)
        return _as_text(found.blocks) if found else fields.get(label, "")

    given, steps = _steps(sections, fields, part(r"^expected (?!final)|^expected$", "expected results"))
    return Case(
        id=case_id,
        name=fields.get("title") or re.sub(rf"^\W*{re.escape(case_id)}\W*", "", title) or case_id,
        description=part(r"^(?:description|objective|summary|purpose|goal)", "objective")
        or fields.get("description")
        or "\n".join(plain(block.text) for block in opening),
        preconditions=(*items_of(part(r"^pre-?(?:cond|req)", "preconditions")), *given),
        steps=steps,
        cleanup=part(r"clean[ -]?up|tear[ -]?down|post-?cond", "cleanup"),
        links=(path, *items_of(part(r"^(?:links|references|related)", "links"))),
    )


def _as_heading(block: Block) -> Block:
    """A bold line such as `**Steps:**` as a heading, since it opens a section too. Other blocks stay as they are."""
    if isinstance(block, Paragraph) and not block.depth and re.fullmatch(_BOLD_TITLE, block.text):
        return Heading(block.line, block.end, block.text, 2)
    return block


def _steps(sections: list[Section], fields: dict[str, str], results: str) -> tuple[tuple[str, ...], tuple[Step, ...]]:
    titled = [section for section in sections if STEPS_HEADING.search(title_of(section))]
    section = next((s for s in titled if not re.search(r"clean|expected|next|blocked", title_of(s))), None)
    headed = [s for s in sections if re.match(r"step \d", title_of(s))]
    if headed:
        return (), tuple(map(_headed_step, headed))
    if section is None:
        return (), steps_of(fields.get("steps", ""), results)
    tables = [block for block in section.blocks if isinstance(block, MarkdownTable) and not block.depth]
    if tables and not any(isinstance(block, ListItem) and block.number for block in section.blocks):
        return (), tuple(step for table in tables for step in _table_steps(table))
    text = _as_text(section.blocks)
    given, scenario = scenario_of(text)
    return (given, scenario) if scenario and not re.match(r"\s*\d", text) else ((), steps_of(text, results))


def _headed_step(section: Section) -> Step:
    title = own_steps(plain(section.heading.text)).words
    body = split_step(". " + " ".join(_as_text(section.blocks).split()))
    return Step(title or body.action.removeprefix(". ").removeprefix("Action: "), body.expected)


def _table_steps(table: MarkdownTable) -> Iterator[Step]:
    rows = [[plain(cell).strip() for cell in row.cells] for row in table.rows]
    expected = next(iter(table.columns("expect|result")), None)
    worded = (at for at, cells in enumerate(zip(*rows, strict=True)) if max(map(len, cells)) > _LONGEST_NUMBER)
    action = next(iter(table.columns("^action")), next((at for at in worded if at != expected), 0))
    for row in rows:
        if row[action] and (len(row) == 1 or sum(map(bool, row)) > 1 or own_steps(row[action]).numbers):
            yield Step(own_steps(row[action]).words, "" if expected is None else row[expected])


def _as_text(blocks: Iterable[Block]) -> str:
    """Blocks as the plain lists that `text.py` reads."""
    lines = []
    for block in blocks:
        words = block.text if isinstance(block, Fence) else plain(block.text)
        indent = "   " * min(block.depth, 2)
        if isinstance(block, ListItem):
            lines.append(f"{indent}{'-' if block.number is None else f'{block.number}.'} {' '.join(words.split())}")
        elif not isinstance(block, Heading):
            lines += (indent + line for line in words.split("\n"))
    return "\n".join(lines)
