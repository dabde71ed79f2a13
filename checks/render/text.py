"""A verdict for a terminal or a log. Nothing from the change can move the cursor or start a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import TextWrapper
from typing import NamedTuple

from checks.core.finding import Excerpt, Finding, Severity, Table
from checks.core.text import counted, lines_of, one_line, visible
from checks.core.verdict import Conclusion, Verdict
from checks.render.wording import observed, place, side_note, tally, title, waiver_note

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
COLOURS = {Severity.ERROR: RED, Severity.WARNING: YELLOW, Severity.NOTICE: CYAN}

_MOST_EXCERPT_LINES = 40
_MOST_LINE = 400


class Style(NamedTuple):
    colour: bool = False
    width: int | None = None  # None leaves each message on one line, for logs and grep

    def paint(self, text: str, *codes: str) -> str:
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self.colour and text else text

    def wrap(self, text: str, first: str = "  ", rest: str | None = None) -> str:
        line = one_line(text)
        if self.width is None:
            return first + line

        rest = " " * len(first) if rest is None else rest
        return TextWrapper(self.width, first, rest, break_long_words=False, break_on_hyphens=False).fill(line)


PLAIN = Style()


def render(verdict: Verdict, style: Style = PLAIN) -> str:
    """The verdict comes last, where a terminal leaves the reader."""
    order = {state.name: rank for rank, state in enumerate(verdict.families)}
    findings = sorted(verdict.findings, key=lambda finding: (-finding.severity, order.get(finding.family, 0)))
    blocks = ["\n".join(_finding(finding, style)) for finding in findings]
    blocks += ["\n".join(table_lines(table, style)) for table in verdict.tables if table.rows]
    if verdict.unchecked:
        items = [f"{item.path}: {item.reason}" if item.path else item.reason for item in verdict.unchecked]
        blocks.append("\n".join([style.paint("Not checked", BOLD), *(style.wrap(item, "  - ") for item in items)]))
    blocks.append("\n".join(_closing(verdict, style)))
    return page(blocks)


def page(blocks: Iterable[str]) -> str:
    """Join paragraphs. GitHub Actions obeys a log line that starts with `::` or holds `##[`, so none does."""
    text = "\n\n".join(blocks).replace("##[", "##\\[")
    return re.sub(r"^([^\S\n]*)::", r"\1\\::", text, flags=re.MULTILINE) + "\n"


def _finding(finding: Finding, style: Style) -> Iterator[str]:
    label, colour = ("waived", DIM) if finding.waiver else (finding.severity.label, COLOURS[finding.severity])
    where = f"  {place(finding)}{side_note(finding)}" if finding.path is not None else ""
    yield f"{style.paint(label, BOLD, colour)} {style.paint(finding.rule, BOLD)}{where}  {style.paint(finding.id, DIM)}"
    yield style.wrap(finding.message)
    if finding.waiver:
        yield style.wrap(waiver_note(finding.waiver))
        return
    yield from _code(finding, style)
    if not (finding.template and all(item in finding.template for item in finding.evidence)):
        yield from (style.wrap(item, "    * ") for item in finding.evidence)
    if finding.fix:
        yield style.wrap(finding.fix, "  Fix: ")
    yield from (f"    {line}".rstrip() for line in lines_of(visible(finding.template)))


def _code(finding: Finding, style: Style) -> Iterator[str]:
    """Each side in full, with the lines that the other lacks marked."""
    sides = (("before", finding.before, finding.after, "-", RED), ("after", finding.after, finding.before, "+", GREEN))
    last = max((side.line + side.text.count("\n") for side in (finding.before, finding.after) if side), default=0)
    for label, excerpt, other, sign, colour in sides:
        if excerpt is None:
            continue
        if excerpt.path != finding.path:
            yield style.paint(f"    {label}, in {one_line(excerpt.path)}", DIM)
            label = ""
        shared = set(_lines(other)) if other else set()
        lines = _lines(excerpt)
        for number, line in enumerate(lines[:_MOST_EXCERPT_LINES], excerpt.line):
            gutter = style.paint(f"    {label:<6} {number:>{len(str(last))}}", DIM)
            shown = line if len(line) <= _MOST_LINE else line[:_MOST_LINE] + "…"
            marked = f"  {shown}" if line in shared else style.paint(f"{sign} {shown}".rstrip(), colour)
            yield f"{gutter} {marked}".rstrip()
            label = ""
        if len(lines) > _MOST_EXCERPT_LINES:
            yield style.paint(f"           and {counted(len(lines) - _MOST_EXCERPT_LINES, 'more line')}", DIM)


def _lines(excerpt: Excerpt) -> list[str]:
    return [line.expandtabs(4) for line in lines_of(visible(excerpt.text))]


def table_lines(table: Table, style: Style) -> Iterator[str]:
    header, *rows = columns([table.header, *table.rows])
    yield style.paint(one_line(table.title), BOLD)
    yield style.paint(f"  {header}", DIM)
    yield from (f"  {row}" for row in rows)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as lines whose cells are aligned."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(len(row[at]) for row in cells if at < len(row)) for at in range(max(map(len, cells), default=0))]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _closing(verdict: Verdict, style: Style) -> Iterator[str]:
    idle = []
    results = []
    for state in verdict.families:
        found = tally(finding for finding in verdict.findings if finding.family == state.name)
        if found or state.idle is None:
            results.append((state.name, found or "passed"))
        else:
            idle.append(state.name)
    yield from columns(results)
    if idle:
        yield style.paint(style.wrap(f"Idle: {', '.join(idle)}.", "", "  "), DIM)
    if verdict.observing:
        yield style.wrap(observed(verdict), "")
    yield style.paint(title(verdict), BOLD, GREEN if verdict.conclusion is Conclusion.SUCCESS else RED)
