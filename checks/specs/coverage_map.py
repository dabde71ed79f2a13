"""A spec's Coverage Map. Axis 1 has a row for each element of the case; Axis 2 lists checks beyond it."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from checks.markdown.blocks import Block, Heading, ListItem, MarkdownTable, Paragraph
from checks.markdown.inline import plain
from checks.specs.cases.steps import named_steps, own_steps


class Disposition(StrEnum):
    ASSERTED = "asserted"
    ALREADY_COVERED = "already-covered"
    CLARIFICATION = "clarification"
    BLOCKED = "blocked"
    OUT_OF_SCOPE = "out-of-scope"
    SET_UP = "set-up"
    FREE_TEXT = "free text"
    NONE = "none"


class MapRow(NamedTuple):
    line: int
    element: str  # as written, with its number
    numbers: tuple[int, ...]  # the steps of the case that it says it stands for
    words: str  # the element without its number
    expected: str
    covered_by: str
    where: str | None  # None where the map has no column for it
    said: str  # the disposition as written
    disposition: Disposition

    @property
    def is_step(self) -> bool:
        """Whether the row is about a step of the case, and not a precondition, test data or a pass criterion."""
        return not _NO_STEP.match(self.element)

    @property
    def remark(self) -> str:
        """What follows the disposition's own word."""
        return re.sub(r"^\W*(?:out.of.scope|already.\w+|drift detected|\w+)\W*", "", self.said, flags=re.IGNORECASE)

    @property
    def checked_at(self) -> tuple[int, ...]:
        """The steps of the spec, and so of the code, that are said to check it."""
        moved = re.search(r"\b(?:checked|asserted|verified|folded)\b[^.;]{0,30}", self.remark, re.IGNORECASE)
        said = (moved[0] if moved else "", self.where or "", self.covered_by)
        return next(filter(None, map(named_steps, said)), None) or own_steps(self.covered_by).numbers


AXIS_2 = re.compile(r"\W{0,4}axis[ -]?(?:2|two|ii)\b", re.IGNORECASE)
_AXIS_1 = re.compile(r"axis[ -]?(?:1|one)\b", re.IGNORECASE)
_NO_STEP = re.compile(
    r"\W{0,4}(?:case )?(?:pre-?cond|prereq|set-?up|test data|data\b|objective|description|title|requirement|post-?cond"
    r"|expected final|final state|(?:pass|fail)(?:/fail)?(?: criteri|:)|clean-?up|teardown)",
    re.IGNORECASE,
)
_BLANK = re.compile(r"[\W_]*|(?:n/?a|none|tbd|todo|tbc|pending)\W*|[<{].*[>}]", re.IGNORECASE)
_DISPOSITIONS = (
    (Disposition.ALREADY_COVERED, r"already[ -]\w+|covered (?:elsewhere|by existing)|existing\b"),
    (Disposition.ASSERTED, r"(?:soft[ -]|hard[ -])?asserted|covered|ready|pass(?:ed|es)?\b|verified|gap\b|new\b"),
    (Disposition.CLARIFICATION, r"clarifi|(?:case.text )?drift"),
    (Disposition.BLOCKED, r"blocked|(?:known )?defect"),
    (Disposition.OUT_OF_SCOPE, r"out.of.scope"),
    (Disposition.SET_UP, r"set-?up|precondition|fixture|transit|satisfied|n/a\b"),
)
_COLUMNS = {
    "disposition": r"^disposition|^(?:afs |coverage )?status|^verdict|^outcome$",
    "where": r"^assert|^where|^checked|^verified",
    "covered": r"^covered|^coverage|^afs step|^spec step|^source",
    "expected": r"^expected",
    "number": r"^(?:#|no\.?|(?:case )?step(?: ?#| no\.?)?)$",
}


def is_blank(cell: str) -> bool:
    return _BLANK.fullmatch(cell.strip()) is not None


def axis_1(blocks: Sequence[Block]) -> tuple[MapRow, ...]:
    """The rows among the blocks of a Coverage Map: those of its tables, or else of its list."""
    tables: list[MarkdownTable] = []
    items: list[ListItem] = []
    in_axis_1 = True
    for block in blocks:
        if isinstance(block, MarkdownTable):
            # Later tables are Axis 1 only where they look it: a family has one for each case.
            if in_axis_1 and not block.quoted and (not tables or _column(block, "disposition") is not None):
                tables.append(block)
            in_axis_1 = in_axis_1 and not any(AXIS_2.match(plain(row.cells[0])) for row in block.rows)
        elif isinstance(block, Heading | Paragraph | ListItem):
            text = plain(block.text)
            if AXIS_2.match(text) or (isinstance(block, Heading) and re.search(r"axis 2|additions", text, re.I)):
                in_axis_1 = _AXIS_1.search(text) is not None and isinstance(block, Heading)
            elif _AXIS_1.search(text[:40]):
                in_axis_1 = True
            elif in_axis_1 and isinstance(block, ListItem) and block.depth == 0:
                items.append(block)
    if tables:
        return tuple(row for table in tables for row in _table_rows(table))
    return tuple(map(_item_row, items))


def _table_rows(table: MarkdownTable) -> Iterator[MapRow]:
    rows = [(row.line, [plain(cell).strip() for cell in row.cells], row.cells[0]) for row in table.rows]
    at = {name: _column(table, name) for name in _COLUMNS}
    last = len(table.header) - 1
    if at["number"] is not None and not all(len(cells[at["number"]]) < 16 for _, cells, _ in rows[:3]):
        at["number"] = None  # a column headed Step that holds the steps' words
    if at["disposition"] is None and last > 0:
        known = sum(_disposition(cells[last]) not in (Disposition.FREE_TEXT, Disposition.NONE) for _, cells, _ in rows)
        at["disposition"] = last if last == 1 or known * 2 > len(rows) else None
    named = next((index for index in range(last + 1) if index not in at.values()), 0)
    for line, cells, raw in rows:
        if AXIS_2.match(cells[0]):
            return
        cell = {name: "" if index is None else cells[index] for name, index in at.items()}
        element = f"{cell['number']} {cells[named]}".strip() if named != at["number"] else cells[named]
        numbers, words = own_steps(element)
        # A caption inside the table, or a line of prose that touches it.
        if not any(cells[1:]) and (not numbers or (raw.startswith("**") and not own_steps(element[:9]).numbers)):
            continue
        where = None if at["where"] in (None, at["disposition"]) else cell["where"]
        said = cell["disposition"]
        yield MapRow(line, element, numbers, words, cell["expected"], cell["covered"], where, said, _disposition(said))


def _item_row(item: ListItem) -> MapRow:
    text = " ".join(plain(item.text).split())
    element, *rest = re.split(r" (?:→|->|=>|\||—|–) ", text)
    said = next((part for part in reversed(rest) if _disposition(part) is not Disposition.FREE_TEXT), text)
    numbers, words = own_steps(element)
    numbers = numbers or ((item.number,) if item.number else ())
    disposition = _disposition(said) if rest else Disposition.FREE_TEXT
    return MapRow(item.line, element, numbers, words, "", " ".join(rest), None, said, disposition)


def _column(table: MarkdownTable, name: str) -> int | None:
    return next((at for at in table.columns(_COLUMNS[name]) if at or name == "number"), None)


def _disposition(said: str) -> Disposition:
    words = re.sub(r"^[\W_]+", "", said).lower()
    if not words and re.search("[✓✔✅☑]", said):
        return Disposition.ASSERTED
    for disposition, pattern in _DISPOSITIONS:
        if re.match(pattern, words):
            return disposition
    return Disposition.NONE if is_blank(said) else Disposition.FREE_TEXT
