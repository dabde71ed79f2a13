"""From a spec's Markdown to its status, ids, parts and steps."""

import re
from collections.abc import Iterator
from functools import lru_cache

from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Document, Heading, ListItem, Section
from checks.markdown.inline import plain
from checks.specs.cases.ids import id_key, ids_in
from checks.specs.cases.steps import own_steps
from checks.specs.clarifications import clarifications_in
from checks.specs.coverage_map import AXIS_2, axis_1
from checks.specs.fields import LabelledValue, front_matter, labelled_in
from checks.specs.model import Passage, Spec, SpecPart, SpecStatus
from checks.specs.paths import has_spec_name, id_in_name

ID_LABEL = re.compile(r"(?:tms|tms case|case|test case|source case)(?: ids?| keys?)|tms cases?|tms|ids?|key")
STEPS_HEADING = re.compile(r"\b(?:steps|test flow|execution flow|test outline|procedure|scenario)\b", re.IGNORECASE)
_OTHER_STEPS = re.compile(r"blocked|clean|skipped|next|covered|expected", re.IGNORECASE)
_KEYWORDS = {
    SpecPart.USER_SET: r"\buser ?sets?\b|^(?:test )?(?:users?|accounts?|personas?|credentials)(?: used)?$",
    SpecPart.TEST_DATA: r"\btest[ -]data\b|^data\b",
    SpecPart.MAP: r"\bcoverage (?:map|matrix|table)\b|^axis 1\b|^coverage$",
    SpecPart.HANDLES: r"\b(?:handles?|selectors|locators)\b",
    SpecPart.DEFECTS: r"\bknown (?:defects?|issues?|bugs?)\b|^(?:product )?defects?\b",
    SpecPart.CLEANUP: r"\bclean[ -]?up\b|\btear[ -]?down\b",
    SpecPart.TARGET: r"\bexten(?:sion|d) target\b|^covering (?:spec|test)|^extends\b|^target (?:spec|test|file)",
    SpecPart.GAPS: r"\bgap[ -](?:assertions?|fill)\b|^(?:the |coverage )?gaps?\b(?! ?[/&])",
}
_PLACEHOLDER = re.compile(r"[\W_]*|\W*(?:tbd|todo|tbc)\W*|[<{][^<>{}]*[>}]", re.IGNORECASE)
_ACCOUNT = re.compile(r"\$\{?\w{0,40}USER\w{0,40}\}?")
_MAP_HEADER = re.compile(r"^case element", re.IGNORECASE)


def parse_spec(path: str, text: str) -> Spec:
    document = markdown.parse(text)
    sections = _sections(document)
    fields = [*front_matter(document.front_matter), *labelled_in(document.blocks)]
    metadata = _metadata(document, sections)
    stated = next((field for field in metadata if field.label in ("status", "afs status") and field.value), None)
    parts = {part: found for part in SpecPart if (found := _passage(part, sections, fields))}
    if SpecPart.USER_SET not in parts and (account := _ACCOUNT.search(text)):
        parts[SpecPart.USER_SET] = Passage(text.count("\n", 0, account.start()) + 1, account[0], loose=True)
    blocks = _map_blocks(document, sections)
    rows = axis_1(blocks)
    if rows:
        parts[SpecPart.MAP] = Passage(blocks[0].line, "", loose=SpecPart.MAP not in parts)
    else:
        parts.pop(SpecPart.MAP, None)
    if SpecPart.GAPS not in parts and (gap := next((row for row in rows if re.match(r"(?i)\W*gap\b", row.said)), None)):
        parts[SpecPart.GAPS] = Passage(gap.line, gap.said, loose=True)
    axis_2 = re.search(r"\baxis[\s-]?(?:2|two|ii)\b|analyst additions|beyond the case", text, re.IGNORECASE)
    status = status_of(stated.value) if stated else None
    steps = dict(_steps(sections))
    spec = Spec(path, _ids(path, metadata), status, stated, parts, rows, axis_2 is not None, steps, document, text)
    return spec._replace(clarifications=clarifications_in(document, path, spec.keys))


def spec_or_none(path: str, text: str) -> Spec | None:
    """The spec in a file, or None for a written case, which has steps but no status and no Coverage Map."""
    spec = parse_spec(path, text)
    if spec.status is not None or SpecPart.MAP in spec.parts:
        return spec
    is_case = bool(spec.steps) or "step" in text.lower()
    return spec if has_spec_name(path) and (not is_case or SpecPart.HANDLES in spec.parts) else None


def status_of(value: str) -> SpecStatus | None:
    """The status that a value starts with. The prose after it often names other statuses."""
    words = re.sub(r"^[\W_]+", "", value[:80]).lower()
    return next((each for each in SpecStatus if re.match(each.replace("-", "[-_ ‑–]?") + r"(?![\w-])", words)), None)


def title_of(section: Section) -> str:
    """A heading's words in lower case, without numbering or emoji."""
    return _title(section.heading.text)


@lru_cache(maxsize=512)
def _title(heading: str) -> str:
    return re.sub(r"^[\W\d_]+", "", plain(heading)).lower().rstrip(" :")


def _sections(document: Document) -> list[Section]:
    """A document's sections less the title's, whose words are the case's and could be mistaken for a part's."""
    sections = list(document.sections())
    return sections[1:] if sections and sections[0].heading.level == 1 else sections


def _metadata(document: Document, sections: list[Section]) -> list[LabelledValue]:
    """The values that describe the file itself. A Status under a step or a defect is something else."""
    opening = sections[0].heading.line if sections else None
    fields = list(front_matter(document.front_matter))
    for section in sections:
        if re.match(r"meta ?data|(?:afs |case )?(?:info|overview|header)", title_of(section)):
            fields += labelled_in(section.blocks)
    fields += labelled_in(tuple(block for block in document.blocks if opening is None or block.line < opening))
    top = min((section.heading.level for section in sections), default=0)
    for section in sections:
        label, _, value = title_of(section).partition(":")
        if section.heading.level == top and label in ("status", "afs status", "classification"):
            inside = [field for field in labelled_in(section.blocks) if field.label == "status"]
            body = value or (plain(section.blocks[0].text) if section.blocks else "")
            fields += inside or [LabelledValue("status", body.strip(), section.heading.line)]
        elif section.heading.level == top and label in ("summary", "verdict", "conclusion"):
            fields += (field for field in labelled_in(section.blocks) if status_of(field.value))
    return fields


def _ids(path: str, metadata: list[LabelledValue]) -> tuple[str, ...]:
    ids: list[str] = []
    for field in metadata:
        if ID_LABEL.fullmatch(field.label):
            # The ids come first. A remark after them may name other cases.
            listed = re.split(r" [—–(]| - |;", field.value.strip("[] "))[0]
            ids += ids_in(listed) or re.findall(r"(?<![\w-])[0-9]{1,9}(?![\w-])", listed)
    named = id_in_name(path)
    if named and not any(named.isdigit() and known.endswith(f"-{named}") for known in ids):
        ids.append(named)
    return tuple({id_key(case_id): case_id for case_id in reversed(ids)}.values())[::-1]


def _passage(part: SpecPart, sections: list[Section], fields: list[LabelledValue]) -> Passage | None:
    keyword = re.compile(_KEYWORDS[part])
    found: list[Passage] = []
    remarks: list[Passage] = []
    for section in sections:
        title = title_of(section)
        # A bracket may speak of other parts: "generate-per-test (cleaned up in its own teardown)".
        if not keyword.search(title if part is SpecPart.MAP else title.partition("(")[0].strip().replace("-with-", "")):
            continue
        body = " ".join(plain(block.text) for block in section.blocks if not isinstance(block, Heading))
        if not _PLACEHOLDER.fullmatch(body.strip()) or re.search(r"\bnone\b|\bn/a\b", title):
            text = "\n".join(plain(block.text) for block in (section.heading, *section.blocks))
            is_step = re.match(r"step \d", title) is not None
            (remarks if is_step else found).append(Passage(section.heading.line, text, is_step))
    labels = [field for field in fields if keyword.search(field.label) and not _PLACEHOLDER.fullmatch(field.value)]
    loose = part is not SpecPart.USER_SET
    found = found or [Passage(field.line, f"{field.label}: {field.value}", loose) for field in labels] or remarks
    return found[0]._replace(text="\n".join(passage.text for passage in found)) if found else None


def _map_blocks(document: Document, sections: list[Section]) -> list[Block]:
    blocks: dict[int, Block] = {}
    for section in sections:
        title = title_of(section)
        if re.search(_KEYWORDS[SpecPart.MAP], title):
            # A heading of its own starts Axis 1 afresh, unless it is Axis 2's.
            second = "axis 2" in title and "axis 1" not in title and not AXIS_2.match(title)
            heading = section.heading._replace(text="Axis 2" if second else "Axis 1")
            blocks |= {block.line: block for block in (heading, *section.blocks) if block.line not in blocks}
    return list(blocks.values()) or [block for block in document.blocks if _MAP_HEADER.match(plain(block.text[:40]))]


def _steps(sections: list[Section]) -> Iterator[tuple[int, str]]:
    titled = (s for s in sections if STEPS_HEADING.search(title_of(s)) and not _OTHER_STEPS.search(title_of(s)))
    section = next(titled, None)
    blocks = section.blocks if section else ()
    headed = [own_steps(plain(block.text)) for block in blocks if isinstance(block, Heading)]
    if any(numbers for numbers, _ in headed):
        yield from ((numbers[0], words) for numbers, words in headed if numbers)
        return
    items = [block for block in blocks if isinstance(block, ListItem) and block.number is not None and not block.depth]
    distinct = len({item.number for item in items}) == len(items)
    for at, item in enumerate(items, 1):
        yield (item.number or 0) if distinct else at, " ".join(plain(item.text).split())
