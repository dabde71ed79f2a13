"""A plan as its phases."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Document, Heading, ListItem, Paragraph, under
from checks.markdown.inline import plain
from checks.plans.commands import PhaseCommand, commands_in
from checks.plans.fields import FieldName, PhaseField, fields_in
from checks.plans.mentions import Mention, mentions_in
from checks.plans.titles import Title, Topic, is_about_testing, title_of

_ROW = re.compile(r"[^\S\n]*+[^\s:][^:\n]*+:")  # "Completed: Monday"
_LABEL = re.compile(r"(?:\*\*|__)([^*_\n]{1,80})(?:\*\*|__)(?:(?<=:..)| ?:|$)", re.MULTILINE)


class PlanStep(NamedTuple):
    text: str
    done: bool


class Phase(NamedTuple):
    """A phase of a plan. One with no number stands for the sections about testing that lie outside all phases."""

    path: str
    number: str
    title: str
    line: int
    tests: bool  # it is a test phase
    validates: bool  # it is a validation or verification phase that lacks the fields: warnings at most
    fields: tuple[PhaseField, ...]
    steps: tuple[PlanStep, ...]
    mentions: tuple[Mention, ...]  # unless it tests or validates, only the directives in its parts about testing
    commands: tuple[PhaseCommand, ...]  # read only where it tests or validates

    @property
    def name(self) -> str:
        if not self.number:
            return "a section about testing"
        return f"Phase {self.number.upper()}" + (f" ({self.title})" if self.title else "")

    @property
    def wording(self) -> tuple[str, ...]:
        return tuple(step.text for step in self.steps)

    def finding(
        self, message: str, fix: str, line: int, tokens: tuple[str, ...], at_most: Severity = Severity.ERROR
    ) -> Finding:
        return Finding(message, fix, self.path, line, subject=self.title, tokens=tokens, at_most=at_most)

    def fields_named(self, name: FieldName) -> list[PhaseField]:
        return [field for field in self.fields if field.name is name]


class Plan(NamedTuple):
    phases: tuple[Phase, ...]
    has_fields: bool  # anywhere, in a phase or not
    unclosed: tuple[int, ...]


def parse_plan(path: str, text: str) -> Plan:
    document = markdown.parse(text)
    sections, testing = _phase_sections(document), _testing_blocks(document)
    phases = [_phase(path, title, blocks, testing) for title, blocks in sections]
    outside = testing.difference(*(blocks for _, blocks in sections))
    if directives := _directives([block for block in document.blocks if block in outside]):
        phases.append(Phase(path, "", "", 0, False, False, (), (), directives, ()))
    has_fields = any(phase.fields for phase in phases) or bool(fields_in(document.blocks))
    return Plan(tuple(phases), has_fields, document.unclosed)


class _Open(NamedTuple):
    level: int
    text: str
    title: Title | None
    blocks: list[Block] | None  # those of the phase that it is, or is part of


# Sections that go through the phases once more, under headings that look like the phases' own.
_REVIEW = re.compile(
    r"\b(?:strategy|criteria|risks?|rollback|notes|summary|progress|status|history|timeline|estimates?|metrics"
    r"|dependencies|results|testing|validation|verification|appendix)\b",
    re.I,
)


def _phase_sections(document: Document) -> list[tuple[Title, list[Block]]]:
    """Each phase with its blocks, its heading first. Every block belongs to one phase at most."""
    found: list[tuple[Title, list[Block]]] = []
    numbers: set[str] = set()
    open_: list[_Open] = []
    for block in document.blocks:
        if isinstance(block, Heading) and not block.quoted:
            while open_ and open_[-1].level >= block.level:
                open_.pop()
            title = title_of(block.text)
            blocks = open_[-1].blocks if open_ else None
            if title is None or _is_part(title, open_):
                title = None
            else:
                around = [outer.text for outer in open_ if outer.level > 1 and outer.blocks is None]
                if title.number in numbers and title.topic is not Topic.OTHER and any(map(_REVIEW.search, around)):
                    title = title._replace(topic=Topic.NOTE)
                if title.topic is not Topic.NOTE:
                    numbers.add(title.number)
                blocks = []
                found.append((title, blocks))
            open_.append(_Open(block.level, block.text, title, blocks))
        if open_ and open_[-1].blocks is not None:
            open_[-1].blocks.append(block)
    return found


def _is_part(title: Title, open_: list[_Open]) -> bool:
    """Whether a heading only divides the phase around it: "Phase 4 Risks", or 4.1 in test phase 4."""
    outer = next((section.title for section in reversed(open_) if section.title), None)
    if outer is None or not re.fullmatch(rf"{re.escape(outer.number)}(?:\D.*)?", title.number):
        return False
    return outer.topic is Topic.TESTING or (outer.number == title.number and title.topic is not Topic.TESTING)


def _phase(path: str, title: Title, blocks: list[Block], testing: set[Block]) -> Phase:
    fields = fields_in(blocks)
    tests = title.topic is Topic.TESTING or (bool(fields) and title.topic is not Topic.OTHER)
    validates = not tests and title.topic is Topic.VALIDATION
    linted = blocks if tests or validates else []
    declared = {line for field in fields for line in field.lines}
    asides = [block for block in blocks if block in testing or title.topic is Topic.NOTE]
    found = mentions_in(linted) if linted else _directives(asides)
    mentions = tuple(mention for mention in found if mention.line not in declared)
    commands = tuple(command for command in commands_in(linted) if command.line not in declared)
    steps = tuple(_steps([block for block in blocks if block.line not in declared]))
    return Phase(path, title.number, title.text, blocks[0].line, tests, validates, fields, steps, mentions, commands)


def _directives(blocks: list[Block]) -> tuple[Mention, ...]:
    return tuple(mention for mention in mentions_in(blocks) if mention.directive)


def _steps(blocks: list[Block]) -> Iterator[PlanStep]:
    """A phase's checkboxes or, if it has none, its outer list items, less those that only label a value."""
    items = [block for block in blocks if isinstance(block, ListItem)]
    tasks = [item for item in items if item.ticked is not None]
    for item in tasks or (item for item in items if not item.depth and not _ROW.match(plain(item.text))):
        yield PlanStep(plain(item.text), bool(item.ticked))


def _testing_blocks(document: Document) -> set[Block]:
    """The blocks under a heading such as "Testing & Validation", or under a label such as `**Verification**:`."""
    found = set(_labelled(document.blocks))
    for heading, blocks in document.sections():
        # The title of the plan names its subject, and that of a phase is weighed by `title_of`.
        if heading.level > 1 and not title_of(heading.text) and is_about_testing(heading.text):
            found.update((heading, *blocks))
    return found


def _labelled(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """A paragraph's label holds up to the next such label or heading. A list item's holds for what it nests."""
    is_open = False
    for at, block in enumerate(blocks):
        label = _LABEL.match(block.text) if isinstance(block, Paragraph | ListItem) else None
        tests = label is not None and is_about_testing(label[1].rstrip(":"))
        if isinstance(block, Heading) or (label and isinstance(block, Paragraph) and not block.depth):
            is_open = tests
        if is_open or tests:
            yield block
        if tests and not is_open:
            yield from under(blocks, at)
