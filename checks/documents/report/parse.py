"""The Run Reports in a pull request's description."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from checks.documents import markdown
from checks.documents.blocks import Block, Document, Fence, Heading, Paragraph, Table, numbered
from checks.documents.inline import plain
from checks.text import shortened

DESCRIPTION = "the description"  # its name in errors, as it has no path
GATE_SEPARATOR = " ; "


class Field(StrEnum):
    LOCAL = "Implementer-local verdict"
    GATE = "Independent-gate verdict"
    DURATION = "Duration"
    STEPS = "Steps passed"
    FAILED_STEP = "Failed step"
    FAILURE_TYPE = "Failure type"
    HANDLE = "Handle that failed"
    CONSOLE = "Console errors"
    NETWORK = "Network failures"
    ARTIFACTS = "Artifacts"
    RERUNS = "Reruns"
    BASELINE = "Final run duration baseline"
    RECOMMENDATION = "Recommendation"


_HINTS = {
    Field.LOCAL: "{GREEN N/M, RED N/M or BLOCKED}",
    Field.GATE: "",
    Field.DURATION: "{time}",
    Field.STEPS: "{step names}",
    Field.FAILED_STEP: "{step, method and file:line, or none}",
    Field.FAILURE_TYPE: "{infrastructure, product-isolated, product-blocking or n/a}",
    Field.HANDLE: "{selector or field path and its timeout, or n/a}",
    Field.CONSOLE: "{errors, or none}",
    Field.NETWORK: "{failed requests, or none}",
    Field.ARTIFACTS: "{paths, or none}",
    Field.RERUNS: "{count, and the root cause of each}",
    Field.BASELINE: "{time}",
    Field.RECOMMENDATION: "{analyst rerun, implementer fix, merge, or a bug to file}",
}


def row_template(field: Field) -> str:
    return f"- **{field}:** {_HINTS[field]}".rstrip() + "\n"


TEMPLATE = "## Run Report — {tag}\n" + "".join(map(row_template, Field))


class Row(NamedTuple):
    field: Field | None  # None for a row that newer templates add
    line: int
    value: str  # plain text; each item nested under the label is a line of it


class Report(NamedTuple):
    tag: str
    line: int
    end: int  # the last line of its last row
    rows: tuple[Row, ...]

    def row(self, field: Field) -> Row | None:
        return next((row for row in self.rows if row.field is field), None)

    @property
    def name(self) -> str:
        return f"The Run Report for {shortened(self.tag, 40)}" if self.tag else "The Run Report"

    def value(self, field: Field) -> str:
        row = self.row(field)
        return row.value if row else ""


def _key(label: str) -> str:
    return "".join(filter(str.isalnum, label.partition("(")[0].lower()))


_LABELS: dict[str, Field | None] = {_key(field): field for field in Field} | {
    "engineerlocalverdict": Field.LOCAL,
    "localverdict": Field.LOCAL,
    "verdict": Field.LOCAL,
    "independentverdict": Field.GATE,
    "locatorthatfailed": Field.HANDLE,
    "failedsteps": Field.FAILED_STEP,
    "artefacts": Field.ARTIFACTS,
    "executionprovenance": None,
    "coverage": None,
}
_TITLE = re.compile(r"\W{0,8}run[ -]report(?:\W*$|\s*[-‐‑‒–—―−:(\[|·]+\s*|\s+(?:for\s+)?(?=\S*[@#\d]))", re.I)
_BOLD_LABEL = re.compile(r"\s*(?:\*\*|__)([^*_\n]{1,60})(?:\*\*|__)[ \t]*[-–—]?")
_BLANK = re.compile(
    r"[\W_]*+(?:(?:none|n/?a|pending|awaiting|tbd|to be|(?:left |leave )?blank|not yet|not run)\b.*)?", re.I | re.S
)
_NOTE = re.compile(r"[(\[{<][^()\[\]{}<>]*[)\]}>]", re.S)
_RUNS = re.compile(r"\b(?:GREEN|RED)\W{1,3}\d", re.I)


@lru_cache(maxsize=8)
def reports_in(description: str) -> tuple[Report, ...]:
    """Raises Unreadable."""
    if "report" not in description.lower():
        return ()
    return reports_of(markdown.read(DESCRIPTION, description))


def reports_of(document: Document) -> tuple[Report, ...]:
    """A report that is quoted, fenced or commented out is not one."""
    found = []
    for heading, blocks in document.sections():
        title = " ".join(plain(heading.text).split())
        if opening := _TITLE.match(title):
            # A heading of another report ends this one, whatever its level.
            stop = next((at for at, block in enumerate(blocks) if _opens_report(block)), len(blocks))
            rows, end = _rows(blocks[:stop])
            if rows or stop == len(blocks):
                tag = title[opening.end() :].strip(" )]")
                found.append(Report(tag, heading.line, max(end, heading.end), rows))
    return tuple(found)


def gate_row(description: str) -> str | None:
    """The independent verdict as written, on one line; None where it is blank or absent. Raises Unreadable.

    With several reports it is None until all are filled, and then their distinct values, joined by " ; ".
    """
    values = [" ".join(report.value(Field.GATE).split()) for report in reports_in(description)]
    return None if not values or any(map(is_blank, values)) else GATE_SEPARATOR.join(dict.fromkeys(values))


def is_blank(verdict: str) -> bool:
    """Whether an independent verdict is still to be given. A note in brackets, as templates leave, is blank."""
    if _BLANK.fullmatch(verdict) or re.match(r"\W*(?:GREEN|RED) N/[MN]\b", verdict):
        return True
    return _NOTE.fullmatch(verdict) is not None and not _RUNS.match(verdict, 1)


def without_reports(description: str) -> str:
    """The description with the lines of its Run Reports left empty. Raises Unreadable."""
    lines = markdown.with_line_feeds(description).split("\n")
    for report in reports_in(description):
        lines[report.line - 1 : report.end] = [""] * (report.end - report.line + 1)
    return "\n".join(lines)


def _opens_report(block: Block) -> bool:
    return isinstance(block, Heading) and not block.quoted and _TITLE.match(plain(block.text)) is not None


class _Line(NamedTuple):
    number: int
    text: str
    depth: int
    opens: bool  # it is the first line of its block


def _rows(blocks: tuple[Block, ...]) -> tuple[tuple[Row, ...], int]:
    """The rows, and the last line that they reach. A row goes on through wrapped lines and all that it nests."""
    rows: list[tuple[Field | None, int, list[str]]] = []
    depth: int | None = None  # that of the row being read
    end = 0
    for line in _lines(blocks):
        nested = depth is not None and line.depth > depth
        label, value = _split(line.text)
        if label in _LABELS and not (nested and _LABELS[label] in (None, *(field for field, _, _ in rows))):
            rows.append((_LABELS[label], line.number, [value]))
            depth = line.depth
        elif nested or (depth is not None and not line.opens):
            rows[-1][2].append(("\n" if line.opens else " ") + plain(line.text).strip())
        else:
            depth = None
            continue
        end = line.number
    return tuple(Row(field, number, "".join(parts).strip()) for field, number, parts in rows), end


def _lines(blocks: tuple[Block, ...]) -> Iterator[_Line]:
    for block in blocks:
        if block.quoted and not block.depth:
            continue
        if isinstance(block, Table):
            for number, cells in ((block.line, block.header), *block.rows):
                yield _Line(number, f"{plain(cells[0]).rstrip(': ')}: {' '.join(cells[1:])}", block.depth, True)
        elif isinstance(block, Fence):
            if block.depth:
                yield _Line(block.end, f"` {' '.join(block.text.replace('`', ' ').split())} `", block.depth, True)
        else:
            # A label may be a paragraph, with its value in the list below.
            depth = -1 if isinstance(block, Paragraph) and not block.depth else block.depth
            for number, text in numbered(block):
                yield _Line(number, text, -1 if isinstance(block, Heading) else depth, number == block.line)


def _split(text: str) -> tuple[str, str]:
    label, colon, value = plain(text).partition(":")
    if colon and _key(label) in _LABELS:
        return _key(label), value.strip()
    bold = _BOLD_LABEL.match(text)
    return (_key(bold[1]), plain(text[bold.end() :]).strip()) if bold else ("", "")
