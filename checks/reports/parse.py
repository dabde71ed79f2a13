"""The Run Reports in a pull request's description."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Fence, Heading, MarkdownTable, Paragraph, numbered
from checks.markdown.inline import plain
from checks.reports.model import ReportField, ReportRow, RunReport
from checks.reports.values import is_blank

DESCRIPTION = "the description"  # its name in errors, as it has no path
GATE_SEPARATOR = " ; "


def _key(label: str) -> str:
    return "".join(filter(str.isalnum, label.partition("(")[0].lower()))


_LABELS: dict[str, ReportField | None] = {_key(field): field for field in ReportField} | {
    "engineerlocalverdict": ReportField.LOCAL,
    "localverdict": ReportField.LOCAL,
    "verdict": ReportField.LOCAL,
    "independentverdict": ReportField.GATE,
    "locatorthatfailed": ReportField.HANDLE,
    "failedsteps": ReportField.FAILED_STEP,
    "artefacts": ReportField.ARTIFACTS,
    "executionprovenance": None,
    "coverage": None,
}
_TITLE = re.compile(r"\W{0,8}run[ -]report(?:\W*$|\s*[-‐‑‒–—―−:(\[|·]+\s*|\s+(?:for\s+)?(?=\S*[@#\d]))", re.I)
_BOLD_LABEL = re.compile(r"\s*(?:\*\*|__)([^*_\n]{1,60})(?:\*\*|__)[ \t]*[-–—]?")


@lru_cache(maxsize=8)
def reports_in(text: str, path: str | None = None) -> tuple[RunReport, ...]:
    """The Run Reports of a description, or of the file at `path`, parsed in a child process. Raises Unreadable."""
    if "report" not in text.lower():
        return ()
    reports = markdown.read_with(parse_reports, path or DESCRIPTION, text)
    return tuple(report._replace(path=path) for report in reports)


def parse_reports(path: str, text: str) -> tuple[RunReport, ...]:
    """The Run Reports in a text, parsed in this process. One that is quoted, fenced or commented out is left out."""
    found = []
    for heading, blocks in markdown.parse(text).sections():
        title = " ".join(plain(heading.text).split())
        if opening := _TITLE.match(title):
            # A heading of another report ends this one, whatever its level.
            stop = next((at for at, block in enumerate(blocks) if _opens_report(block)), len(blocks))
            rows, end = _rows(blocks[:stop])
            if rows or stop == len(blocks):
                tag = title[opening.end() :].strip(" )]")
                found.append(RunReport(path, tag, heading.line, max(end, heading.end), rows))
    # Beside a real report, a heading that has neither rows nor a tag is an ordinary one.
    has_real_one = any(report.has_rows for report in found)
    return tuple(report for report in found if report.has_rows or report.tag or not has_real_one)


def gate_row(description: str) -> str | None:
    """The independent verdict as written, on one line; None where it is blank or absent. Raises Unreadable.

    With several reports it is None until all are filled, and then their distinct values, joined by " ; ".
    """
    values = [report.independent_verdict for report in reports_in(description)]
    return None if not values or any(map(is_blank, values)) else GATE_SEPARATOR.join(dict.fromkeys(values))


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


def _rows(blocks: tuple[Block, ...]) -> tuple[tuple[ReportRow, ...], int]:
    """The rows, and the last line that they reach. A row goes on through wrapped lines and all that it nests."""
    rows: list[tuple[ReportField | None, int, list[str]]] = []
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
    return tuple(ReportRow(field, number, "".join(parts).strip()) for field, number, parts in rows), end


def _lines(blocks: tuple[Block, ...]) -> Iterator[_Line]:
    for block in blocks:
        if block.quoted and not block.depth:
            continue
        if isinstance(block, MarkdownTable):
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
