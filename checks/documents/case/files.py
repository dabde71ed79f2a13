"""Written cases that are Markdown files in the repository: the `markdown` adapter's reading half."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from checks.cases import Case, CaseUnavailable, Step
from checks.change import Change
from checks.documents import markdown
from checks.documents.blocks import Block, Document, Fence, Heading, Item, Paragraph, Section, Table
from checks.documents.case.automation import Automation
from checks.documents.case.ids import id_key, keys_in
from checks.documents.case.steps import own_steps
from checks.documents.case.text import items_of, scenario_of, split_step, steps_of
from checks.documents.inline import plain
from checks.documents.spec.fields import front_matter, labelled_in
from checks.documents.spec.parse import ID_LABEL, STEPS_HEADING, spec_or_none, title_of
from checks.documents.spec.paths import has_spec_name, id_in_name, may_be_spec
from checks.errors import Unreadable
from checks.git.snapshot import Snapshot

_LONGEST_FRONT_MATTER = 20_000
_BOLD_TITLE = r"(?i)\*\*(?:(?:test )?steps|expected results|pre-?conditions|description|clean-?up):?\*\*:?"


class Folder(NamedTuple):
    """Some files, in git or on disk."""

    paths: Sequence[str]
    text: Callable[[str], str | None]  # raises Unreadable
    load: Callable[[Iterable[str]], None] = lambda _: None  # reads files ahead, in one batch


class MarkdownCases:
    def __init__(self, cases_dir: str, *folders: Folder) -> None:
        """The first folder that has a case decides what it says."""
        self._indexes = [_Index(f"{cases_dir}/" if cases_dir else "", folder) for folder in folders]

    def fetch_case(self, case_id: str) -> Case | None:
        """The case's file is its first link."""
        for index in self._indexes:
            try:
                cases = index.cases(case_id, index.by_name) or index.cases(case_id, index.by_front_matter)
            except Unreadable as error:
                raise CaseUnavailable(f"{error.path} may hold {case_id}, and cannot be read. {error.reason}") from None
            if cases:
                return max(cases, key=lambda case: bool(case.steps))
        return None


class _Index:
    """The files of one folder that may be each case."""

    def __init__(self, prefix: str, folder: Folder) -> None:
        self._folder = folder
        self._paths = [path for path in folder.paths if path.startswith(prefix) and _is_document(path)]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._paths:
            stem = path.rpartition("/")[2].rpartition(".")[0]
            for key in keys_in(stem) | set(map(id_key, (id_in_name(path) or "", re.split(r"[-_ ]", stem)[0]))):
                found.setdefault(key, []).append(path)
        return found

    @cached_property
    def by_front_matter(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        paths = [path for path in self._paths if not has_spec_name(path)]  # the others have their id in their name
        self._folder.load(paths)
        for path in paths:
            with suppress(Unreadable):  # then the case is not found, and that is said
                text = self._folder.text(path) or ""
                front = text[4:].partition("\n---")[0] if text.startswith("---") else ""
                for field in front_matter(Document(front_matter=front[:_LONGEST_FRONT_MATTER])):
                    if ID_LABEL.fullmatch(field.label):
                        found.setdefault(id_key(field.value), []).append(path)
        return found

    def cases(self, case_id: str, paths: dict[str, list[str]]) -> list[Case]:
        found = []
        for path in dict.fromkeys(paths.get(id_key(case_id), ())):
            text = self._folder.text(path) or ""
            if has_spec_name(path) and "coverage map" in text.lower():
                continue  # the case's own spec, which need not be parsed again to see that
            document = markdown.read(path, text)
            if not (may_be_spec(path) and spec_or_none(path, text, document)):
                found.append(read_case(case_id, path, document))
        return found


def cases_in_git(change: Change, settings: Automation) -> MarkdownCases:
    """A case is read from the base, so that a change cannot edit the case to fit. Only a new one is the head's."""
    snapshots = (change.tip, change.base, change.head) if change.tip is not change.base else (change.base, change.head)
    return MarkdownCases(settings.cases_dir, *map(_folder, snapshots))


def read_case(case_id: str, path: str, document: Document) -> Case:
    sections = list(Document(tuple(map(_as_heading, document.blocks))).sections())
    title = plain(sections[0].heading.text) if sections and sections[0].heading.level == 1 else ""
    opening = sections[0].blocks if title else ()
    sections = sections[1:] if title else sections
    fields = {field.label: field.value for field in (*labelled_in(document.blocks), *front_matter(document))}

    def part(pattern: str, label: str) -> str:
        found = next((section for section in sections if re.search(pattern, title_of(section))), None)
        return _as_text(found.blocks) if found else fields.get(label, "")

    given, steps = _steps(sections, fields, part(r"^expected (?!final)|^expected$", "expected results"))
    return Case(
        id=case_id,
        name=fields.get("title") or re.sub(rf"^\W*{re.escape(case_id)}\W*", "", title) or case_id,
        description=part(r"^(?:description|objective|summary|purpose|goal)", "objective")
        or fields.get("description")
        or "\n".join(plain(block.text) for block in takewhile(_is_prose, opening)),
        preconditions=(*items_of(part(r"^pre-?(?:cond|req)", "preconditions")), *given),
        steps=steps,
        cleanup=part(r"clean[ -]?up|tear[ -]?down|post-?cond", "cleanup"),
        links=(path, *items_of(part(r"^(?:links|references|related)", "links"))),
    )


def _is_prose(block: Block) -> bool:
    return isinstance(block, Paragraph)


def _as_heading(block: Block) -> Block:
    """A bold line such as `**Steps:**` opens a section as well."""
    if isinstance(block, Paragraph) and not block.depth and re.fullmatch(_BOLD_TITLE, block.text):
        return Heading(block.line, block.end, block.text, 2)
    return block


def _folder(snapshot: Snapshot) -> Folder:
    return Folder(snapshot.paths, snapshot.text, snapshot.load)


def _is_document(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not path.rpartition("/")[2].startswith("_")


def _steps(sections: list[Section], fields: dict[str, str], results: str) -> tuple[tuple[str, ...], tuple[Step, ...]]:
    titled = [section for section in sections if STEPS_HEADING.search(title_of(section))]
    section = next((s for s in titled if not re.search(r"clean|expected|next|blocked", title_of(s))), None)
    headed = [s for s in sections if re.match(r"step \d", title_of(s))]
    if headed:
        return (), tuple(map(_headed_step, headed))
    if section is None:
        return (), steps_of(fields.get("steps", ""), results)
    tables = [block for block in section.blocks if isinstance(block, Table) and not block.depth]
    if tables and not any(isinstance(block, Item) and block.number for block in section.blocks):
        return (), tuple(step for table in tables for step in _table_steps(table))
    text = _as_text(section.blocks)
    given, scenario = scenario_of(text)
    return (given, scenario) if scenario and not re.match(r"\s*\d", text) else ((), steps_of(text, results))


def _headed_step(section: Section) -> Step:
    title = own_steps(plain(section.heading.text))[1]
    body = split_step(". " + " ".join(_as_text(section.blocks).split()))
    return Step(title or body.action.removeprefix(". ").removeprefix("Action: "), body.expected)


def _table_steps(table: Table) -> Iterator[Step]:
    headers = [plain(header).strip().lower() for header in table.header]
    rows = [[plain(cell).strip() for cell in row.cells] for row in table.rows]
    expected = next((at for at, header in enumerate(headers) if re.search("expect|result", header)), None)
    worded = (at for at in range(len(headers)) if at != expected and any(len(row[at]) > 7 for row in rows))
    action = next((at for at, header in enumerate(headers) if header.startswith("action")), next(worded, 0))
    for row in rows:
        if row[action] and (len(row) == 1 or sum(map(bool, row)) > 1 or own_steps(row[action])[0]):
            yield Step(own_steps(row[action])[1], "" if expected is None else row[expected])


def _as_text(blocks: Iterable[Block]) -> str:
    """Blocks as the plain lists that `text.py` reads."""
    lines = []
    for block in blocks:
        words = block.text if isinstance(block, Fence) else plain(block.text)
        indent = "   " * min(block.depth, 2)
        if isinstance(block, Item):
            lines.append(f"{indent}{'-' if block.number is None else f'{block.number}.'} {' '.join(words.split())}")
        elif not isinstance(block, Heading):
            lines += (indent + line for line in words.split("\n"))
    return "\n".join(lines)
