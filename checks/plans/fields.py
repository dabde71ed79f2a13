"""The four fields in which a phase says how it runs: as bullets, bold labels, table rows or YAML."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from checks.markdown.blocks import Block, Fence, Heading, ListItem, MarkdownTable, numbered
from checks.markdown.inline import plain


class FieldName(StrEnum):
    AUTOMATION = "automation_type"
    VALIDATION = "validation_method"
    SKIP = "skip_allowed"
    ARTIFACTS = "artifact_outputs"


ALLOWED = {
    FieldName.AUTOMATION: ("automated",),
    FieldName.VALIDATION: ("programmatic", "artifact"),
    FieldName.SKIP: ("false", "true"),
}
PROHIBITED = {FieldName.AUTOMATION: "manual", FieldName.VALIDATION: "visual"}
TEMPLATE = {
    FieldName.AUTOMATION: "automated",
    FieldName.VALIDATION: "programmatic",
    FieldName.SKIP: "false",
    FieldName.ARTIFACTS: "[]",
}


class PhaseField(NamedTuple):
    name: FieldName
    line: int
    written: str  # all that follows the colon
    words: tuple[str, ...]  # the value in lower case; several where it is written "a, b" or "a | b"
    remark: str  # what stands beside the value, under it, or in a row such as `skip_reason`
    entries: tuple[str, ...] | None  # None where the value is no list
    lines: frozenset[int]  # with those of its remark and entries


class _Line(NamedTuple):
    number: int
    text: str
    indent: int  # greater for a line that belongs to the one above
    listed: bool = False
    task: bool = False


_NAMES = "|".join(name.replace("_", "[_ -]") for name in FieldName)
_KEY = re.compile(rf"(?:^(?:[\w ]*metadata:)?\W{{0,3}}|[,;|·] ?\"?)((?a:{_NAMES}))[\"']? ?[:=]", re.I)
_REMARK = re.compile(r"[(#—–;:]|\s-+\s|[.,]\s(?!\w+\s*(?:$|\())|\s(?:because|since|as|when|if|only|via|with)\b")
_REASON = re.compile(r"(?:skip[_ -])?(?:reason|justification|rationale|why)(?: for skip\w*)?\"? ?:(.*)", re.I)
_KNOWN = {"manual", "visual", "semi-automated", *(word for words in ALLOWED.values() for word in words)}


def fields_in(blocks: Sequence[Block]) -> tuple[PhaseField, ...]:
    """A phase's fields. Those in a fence that is not marked as YAML are likely a sample, so any others come first."""
    sure = [b for b in blocks if not isinstance(b, Fence) or b.language in ("yaml", "yml")]
    bare = [b for b in blocks if isinstance(b, Fence) and b.language not in ("md", "markdown") and "<<" not in b.text]
    return tuple(_fields(list(_lines(sure)))) or tuple(_fields(list(_lines(bare))))


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    for block in blocks:
        if isinstance(block, MarkdownTable):
            if len(block.rows) == 1 and len(block.header) > 2:  # the names are its header
                for name, value in zip(block.header, block.rows[0].cells, strict=True):
                    yield _Line(block.rows[0].line, plain(f"{name}: {value}"), 0)
                continue
            for number, (name, *values) in block.rows:
                yield _Line(number, plain(f"{name.rstrip(':')}: {' - '.join(filter(None, values))}"), 0)
        elif isinstance(block, Fence):
            for number, text in numbered(block):
                code = text.strip()
                listed = code.startswith("- ")
                if code:
                    indent = 2 * (len(text) - len(text.lstrip())) + listed
                    yield _Line(number, code.removeprefix("- "), indent, listed)
        else:
            listed = isinstance(block, ListItem)
            task = isinstance(block, ListItem) and block.ticked is not None
            indent = -1 if isinstance(block, Heading) else 4 * block.depth + 2 * listed
            for number, text in numbered(block):
                first = number == block.line
                yield _Line(number, plain(text).strip(), indent + (listed and not first), listed and first, task)


def _fields(lines: list[_Line]) -> Iterator[PhaseField]:
    for at, line in enumerate(lines):
        keys = [] if line.task else list(_KEY.finditer(line.text))
        if not keys or keys[0].start():
            continue
        for key, following in zip(keys, [*keys[1:], None], strict=True):
            written = line.text[key.end() : following.start() if following else None].strip().rstrip(",")
            name = FieldName(re.sub("[ -]", "_", key[1].lower()))
            field = _field(name, line, written, [] if following else _below(lines, at, written))
            if name is FieldName.SKIP:
                field = _with_reason(field, lines, at)
            # "Validation Method: read the diff" is prose.
            if "_" in key[1] or field.entries is not None or _KNOWN.intersection(field.words):
                yield field


def _below(lines: list[_Line], at: int, written: str) -> list[_Line]:
    """The lines after a field that continue its value."""
    below: list[_Line] = []
    open_list = written.startswith("[") and "]" not in written
    for index in range(at + 1, len(lines)):
        line = lines[index]
        nested = line.indent > lines[at].indent and (lines[at].listed or not written or not line.listed)
        if line.task or _KEY.match(line.text) or not (nested or open_list):
            break
        below.append(line)
        open_list = open_list and "]" not in line.text
    return below


def _field(name: FieldName, line: _Line, written: str, below: list[_Line]) -> PhaseField:
    whole = " ".join([written, *(other.text for other in below)]).strip()
    cut = _REMARK.search(written or whole)
    value = (written or whole)[: cut.start() if cut else None]
    words = (word.strip("\"'.} ") for word in re.split(r"[,/|+&]| and | or ", value.lower()))
    numbers = frozenset(other.number for other in (line, *below))
    entries = _entries(written, whole, below) if name is FieldName.ARTIFACTS else None
    return PhaseField(name, line.number, written, tuple(filter(None, words)), whole[len(value) :], entries, numbers)


def _entries(written: str, whole: str, below: list[_Line]) -> tuple[str, ...] | None:
    if whole.startswith("[") and "]" in whole:
        names = whole[1 : whole.index("]")].split(",")
    elif not written.partition("#")[0].strip() and any(line.listed for line in below):
        names = [line.text for line in below if line.listed]
    elif "," in written and all("." in name for name in written.split(",")):
        names = written.split(",")
    else:
        return None
    return tuple(filter(None, (name.strip("\"' ") for name in names)))


def _with_reason(field: PhaseField, lines: list[_Line], at: int) -> PhaseField:
    """The field with its justification, if that is a row of its own or a YAML comment just above."""
    for index in range(max(at - 3, 0), min(at + 4, len(lines))):
        line = lines[index]
        reason = _REASON.match(line.text.lstrip('"'))
        comment = index == at - 1 and line.text.startswith("# ") and "metadata" not in line.text.lower()
        if reason or comment:
            below = _below(lines, index, reason[1].strip()) if reason else []
            remark = " ".join([field.remark, reason[1] if reason else line.text, *(other.text for other in below)])
            field = field._replace(remark=remark, lines=field.lines | {other.number for other in (line, *below)})
    return field
