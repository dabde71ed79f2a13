"""A verdict for a terminal or a log. Nothing from the change can move the cursor or start a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import TextWrapper
from typing import NamedTuple

from checks.core.finding import Finding, Severity, Table
from checks.core.text import lines_of, one_line, visible
from checks.core.verdict import Conclusion, Verdict
from checks.render import wording
from checks.render.sections import LikeFindings, behaviour_rows, diff_rows, grouped, sections_of

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
COLOURS = {Severity.ERROR: RED, Severity.WARNING: YELLOW, Severity.NOTICE: CYAN}

_DIFF_COLOURS = {"-": RED, "+": GREEN, " ": DIM, "@": DIM}
_CONCLUSION_COLOURS = {Conclusion.SUCCESS: GREEN, Conclusion.FAILURE: RED, Conclusion.ACTION_REQUIRED: YELLOW}
_MOST_SHOWN_IN_FULL = 3  # of like findings; the rest get a line each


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
    found = sections_of(verdict)
    blocks = ["\n".join(_entry(group, style)) for group in grouped(found.errors)]
    if found.behaviour_changes:
        blocks.append("\n".join(_behaviour(found.behaviour_changes, style)))
    blocks += ["\n".join(_entry(group, style)) for group in grouped([*found.warnings, *found.notices, *found.waived])]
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


def _entry(group: LikeFindings, style: Style) -> Iterator[str]:
    first = group.first
    label, colour = ("waived", DIM) if first.waiver else (first.severity.label, COLOURS[first.severity])
    heading = f"{style.paint(label, BOLD, colour)} {style.paint(first.rule, BOLD)}"
    if len(group.findings) == 1:
        yield f"{heading}  {_where(first, style)}"
        yield style.wrap(first.message)
        yield from _code_and_evidence(first, style)
    else:
        yield f"{heading}  in {len(group.findings):,} places"
        if group.message:
            yield style.wrap(group.message)
        for rank, finding in enumerate(group.findings):
            yield f"  {_where(finding, style)}"
            if not group.message:
                yield style.wrap(finding.message, "    ")
            yield from _code_and_evidence(finding, style) if rank < _MOST_SHOWN_IN_FULL else ()
    if first.waiver:
        yield style.wrap(wording.waiver_note(first.waiver))
        return
    if first.fix:
        yield style.wrap(first.fix, "  Fix: ")
    for template in dict.fromkeys(finding.template for finding in group.findings):
        yield from (f"    {line}".rstrip() for line in lines_of(visible(template)))


def _where(finding: Finding, style: Style) -> str:
    return f"{wording.place(finding)}{wording.side_note(finding)}  {style.paint(finding.id, DIM)}".lstrip()


def _code_and_evidence(finding: Finding, style: Style) -> Iterator[str]:
    if finding.waiver:
        return
    yield from (f"    {style.paint(row.text, _DIFF_COLOURS[row.sign])}" for row in diff_rows(finding))
    if not (finding.template and all(item in finding.template for item in finding.evidence)):
        yield from (style.wrap(item, "    * ") for item in finding.evidence)


def _behaviour(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """Values are too long for columns, so each change has its lines."""
    yield style.paint(f"Behaviour changes ({len(findings):,})", BOLD, CYAN)
    for row in behaviour_rows(findings):
        first = row.findings[0]
        title = f'"{one_line(first.test)}"  ' if first.test else ""
        yield f"  {title}{wording.places(row.findings)}  {style.paint(first.id, DIM)}"
        if row.note:
            yield style.wrap(row.note, "    ")
        else:
            yield style.wrap(row.before or "(not there)", "    before  ")
            yield style.wrap(row.after or "(removed)", "    after   ")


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
    if families := wording.families(verdict):
        yield style.paint(style.wrap(families, "", "  "), DIM)
    notes = [wording.test_counts(verdict), wording.signoff_note(verdict)]
    if verdict.observing or verdict.awaits_signoff or verdict.fails_as_strict:
        notes.append(wording.outcome(verdict))
    yield from (style.wrap(note, "") for note in notes if note)
    yield style.paint(wording.title(verdict), BOLD, _CONCLUSION_COLOURS[verdict.conclusion])
