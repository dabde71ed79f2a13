"""A verdict in GitHub's Markdown: the check run's title, summary and details, and a finding's review comment."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.core.finding import Excerpt, Finding, Table, Unchecked
from checks.core.text import counted, lines_of, shortened
from checks.core.verdict import Conclusion, FamilyState, Verdict
from checks.render.inert import code, escape, fence, fenced_text
from checks.render.wording import REVIEW_NAMES, decision, observed, place, side_note, tally, title, waiver_note

__all__ = ["code", "comment", "details", "escape", "fence", "render", "summary", "title"]

MOST_BYTES = 65_535  # of a check run's summary, of its text, and of a comment
JOB_SUMMARY_BYTES = 1 << 20

# Each piece is cut on its own, so that one finding always fits a comment and no cut lands inside markup.
_MOST_PROSE = 1_000
_MOST_LINE = 240
_MOST_BLOCK_BYTES = 8_000
_MOST_EXCERPT_LINES = 40
_NOTE_BYTES = 200
_SETTING = re.compile(r"\\`([\w .:-]+)\\`")  # a family's own words name a setting in backticks


class _Section(NamedTuple):
    head: str
    items: Sequence[str]
    noun: str
    glue: str = "\n"

    def text(self, most: int | None = None) -> str:
        """As many whole items as fit, and how many did not."""
        whole = self.head + self.glue.join(self.items)
        if most is None or _size(whole) <= most:
            return whole
        kept = _fitting(self.items, most - _size(self.head) - _NOTE_BYTES, len(self.glue))
        left = counted(len(self.items) - len(kept), self.noun)
        return f"{self.head}{self.glue.join(kept)}\n\n_{left} left out for space. `truegreen check` prints everything._"


def summary(verdict: Verdict, most: int = MOST_BYTES, waivable: bool = True) -> str:
    """The verdict and every finding, in at most so many bytes. `waivable` is whether `/waive` works here."""
    standing = [finding for finding in verdict.findings if finding.waiver is None]
    waived = [f"{_entry(found)}\n  {_prose(waiver_note(found.waiver))}" for found in verdict.findings if found.waiver]
    sections = [
        _Section("| Family | Result |\n|---|---|\n", [_family(state, verdict) for state in verdict.families], "row")
    ]
    for severity, name in REVIEW_NAMES.items():
        entries = [f"{_entry(found)}\n  {_prose(found.fix)}" for found in standing if found.severity is severity]
        sections.append(_Section(f"### {name} ({len(entries):,})\n\n", entries, "finding"))
    sections.append(_Section(f"### Waived ({len(waived):,})\n\n", waived, "finding"))
    unchecked = [_unchecked(item) for item in verdict.unchecked]
    sections.append(_Section(f"### Not checked ({len(unchecked):,})\n\n", unchecked, "item"))
    opening = f"## {decision(verdict)}\n\n{_outcome(verdict, waivable)}\n\n"
    return (opening + _share(sections, most - _size(opening))).rstrip()


def details(verdict: Verdict, most: int = MOST_BYTES) -> str:
    """The code before and after, the evidence, the templates and the tables. Empty where there are none."""
    shown = [
        f"### {code(finding.id)} {code(finding.rule)}{_where(finding)}\n\n{_prose(finding.message)}\n\n{exhibits}"
        for finding in verdict.findings
        if (exhibits := "\n\n".join(_exhibits(finding)))
    ]
    return _share([_Section("", shown, "finding", "\n\n"), *map(_table, verdict.tables)], most)


def render(verdict: Verdict, most: int = JOB_SUMMARY_BYTES) -> str:
    """The summary and the details as one page, for where nobody can comment."""
    half = most // 2 - _NOTE_BYTES
    more = details(verdict, half)
    return summary(verdict, half, waivable=False) + (f"\n\n## Details\n\n{more}" if more else "") + "\n"


def comment(finding: Finding, anchor: tuple[int, int] | None = None) -> str:
    """A review comment, with room left for a marker.

    `anchor` is the first and last line of the head that the comment will span. GitHub applies a suggestion to
    exactly those lines, so one is offered only where they are the lines of `finding.suggestion`.
    """
    parts = [f"**{REVIEW_NAMES[finding.severity]}:** {_prose(finding.message)}", _prose(finding.fix)]
    suggestion = finding.suggestion
    if suggestion and anchor == (suggestion.first, suggestion.last):
        text = suggestion.text.removesuffix("\n")
        if fenced_text(text) == text and "```" not in text and _size(text) <= _MOST_BLOCK_BYTES:
            parts.append(fence(text, "suggestion"))
    parts += _exhibits(finding, with_after=False)
    waive = " · If this is intended, a maintainer can reply `/waive <reason>`." if finding.blocks else ""
    parts.append(f"{code(finding.rule)} · {code(finding.id)}{waive}")
    return "\n\n".join(filter(None, parts))


def _outcome(verdict: Verdict, waivable: bool) -> str:
    if verdict.observing:
        return observed(verdict)
    if verdict.conclusion is Conclusion.SUCCESS:
        return "Nothing blocks this change."
    if verdict.conclusion is Conclusion.ACTION_REQUIRED:
        return "This change waits for a person, not for a fix."
    count = len(verdict.blocking)
    waive = " If one is intended, a maintainer can comment `/waive <id> <reason>`." if waivable else ""
    return f"{counted(count, 'finding')} {'blocks' if count == 1 else 'block'} this change.{waive}"


def _family(state: FamilyState, verdict: Verdict) -> str:
    found = tally(finding for finding in verdict.findings if finding.family == state.name)
    idle = _SETTING.sub(r"`\1`", _prose(state.idle or ""))
    result = f"**{found}**" if found else "Passed" if state.idle is None else f"Idle. {idle}"
    return f"| {escape(state.name)} | {result} |"


def _entry(finding: Finding) -> str:
    return f"- {code(finding.rule)}{_where(finding)} · id {code(finding.id)}\\\n  {_prose(finding.message)}"


def _where(finding: Finding) -> str:
    return f" in {code(_cut(place(finding), _MOST_PROSE))}{side_note(finding)}" if finding.path is not None else ""


def _unchecked(item: Unchecked) -> str:
    return f"- {code(_cut(item.path, _MOST_PROSE)) + ': ' if item.path else ''}{_prose(item.reason)}"


def _exhibits(finding: Finding, with_after: bool = True) -> Iterator[str]:
    if finding.before:
        yield _excerpt("Before", finding.before)
    if finding.after and with_after:
        yield _excerpt("After", finding.after)
    if finding.evidence:
        items = [f"- {escape(shortened(item, _MOST_LINE))}" for item in finding.evidence]
        yield _Section("", items, "item").text(_MOST_BLOCK_BYTES)
    if finding.template:
        yield "To copy and fill in:\n\n" + _block(lines_of(finding.template), "markdown")


def _excerpt(label: str, excerpt: Excerpt) -> str:
    lines = lines_of(excerpt.text)
    width = len(str(excerpt.line + len(lines) - 1))
    numbered = [f"{number:>{width}}  {line}".rstrip() for number, line in enumerate(lines, excerpt.line)]
    return f"{label}, in {code(_cut(excerpt.path, _MOST_LINE))}:\n\n{_block(numbered, 'text', _MOST_EXCERPT_LINES)}"


def _block(lines: Sequence[str], language: str, most_lines: int = _MOST_BLOCK_BYTES) -> str:
    cut = [_cut(line, _MOST_LINE) for line in lines[:most_lines]]
    kept = len(_fitting([fenced_text(line) for line in cut], _MOST_BLOCK_BYTES, 1))
    note = f"\n\n_{counted(len(lines) - kept, 'line')} left out._" if kept < len(lines) else ""
    return fence("\n".join(cut[:kept]), language) + note


def _table(table: Table) -> _Section:
    def row(cells: Sequence[str]) -> str:
        return "| " + " | ".join(escape(shortened(cell, _MOST_LINE)) for cell in cells) + " |"

    head = f"### {escape(shortened(table.title, _MOST_LINE))}\n\n{row(table.header)}\n|{'---|' * len(table.header)}\n"
    return _Section(head, [row(cells) for cells in table.rows], "row")


def _share(sections: Sequence[_Section], most: int) -> str:
    """Join sections within a size. The small ones stay whole and the large ones share the rest, so none is lost."""
    sections = [section for section in sections if section.items]
    least = [min(_size(section.text()), _size(section.head) + _NOTE_BYTES) for section in sections]
    count, need = 0, _NOTE_BYTES
    while count < len(sections) and need + least[count] + 2 <= most:
        need += least[count] + 2
        count += 1
    spare = most - need
    texts = [""] * count
    for rank, index in enumerate(sorted(range(count), key=lambda index: _size(sections[index].text()))):
        texts[index] = sections[index].text(least[index] + spare // (count - rank))
        spare -= _size(texts[index]) - least[index]
    if count < len(sections):
        texts.append(f"_{counted(len(sections) - count, 'section')} left out for space._")
    return "\n\n".join(texts)


def _fitting(items: Sequence[str], most: int, glue: int) -> Sequence[str]:
    for count, item in enumerate(items):
        most -= _size(item) + glue
        if most < 0:
            return items[:count]
    return items


def _prose(text: str) -> str:
    return escape(_cut(text, _MOST_PROSE))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _size(text: str) -> int:
    return len(text.encode())
