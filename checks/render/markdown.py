"""A verdict in GitHub's Markdown: the check run's title, summary and details, and a finding's review comment."""

import re
from collections.abc import Iterator, Sequence

from checks.core.finding import Finding, Table, Unchecked
from checks.core.text import counted, lines_of, shortened
from checks.core.verdict import Conclusion, Verdict
from checks.render import wording
from checks.render.escaping import code, code_in_cell, escape, fence, fenced_text
from checks.render.fitting import NOTE_BYTES, Listing, fitted, leading, size
from checks.render.sections import BehaviourRow, LikeFindings, behaviour_rows, diff_rows, grouped, sections_of

MOST_BYTES = 65_535  # of a check run's summary, of its text, and of a comment
JOB_SUMMARY_BYTES = 1 << 20

# Each piece is cut on its own, so that one finding always fits a comment and no cut lands inside markup.
_MOST_PROSE = 1_000
_MOST_LINE = 240
_MOST_BLOCK_BYTES = 8_000
_SETTING = re.compile(r"\\`([\w .:-]+)\\`")  # a family's own words name a setting in backticks


def summary(verdict: Verdict, most: int = MOST_BYTES, advice: str = "") -> str:
    """The verdict and every finding, in at most so many bytes. `advice` is Markdown on how to waive or sign off."""
    lead = " ".join(filter(None, [wording.outcome(verdict), _prose(wording.signoff_note(verdict)), advice]))
    return findings_under(f"## {wording.decision(verdict)}\n\n{lead}\n\n", verdict, most)


def findings_under(opening: str, verdict: Verdict, most: int = MOST_BYTES) -> str:
    """Some Markdown, and then every finding, in at most so many bytes."""
    found = sections_of(verdict)
    columns = wording.BEHAVIOUR_COLUMNS
    changes = _heading("Behaviour changes", found.behaviour_changes) + _row(columns) + "\n|---|---|---|\n"
    sections = [
        Listing(_heading("Errors", found.errors), _entries(found.errors), "error"),
        Listing(changes, [_behaviour(row) for row in behaviour_rows(found.behaviour_changes)], "row"),
        Listing(_heading("Warnings", found.warnings), _entries(found.warnings), "warning"),
        Listing("", list(filter(None, [wording.test_counts(verdict)])), "line"),
        Listing(_heading("Notices", found.notices), _entries(found.notices), "notice"),
        Listing(_heading("Waived", found.waived), _entries(found.waived), "finding"),
        Listing(_heading("Not checked", verdict.unchecked), [_unchecked(item) for item in verdict.unchecked], "item"),
        Listing("", list(filter(None, [_prose(wording.families(verdict))])), "line"),
    ]
    return (opening + fitted(sections, most - size(opening))).rstrip()


def advice_in_app(verdict: Verdict) -> str:
    """What a person can do about a check run of a pull request."""
    if verdict.conclusion is Conclusion.FAILURE:
        return "If one is intended, a maintainer can comment `/waive <id> <reason>`."
    if verdict.awaits_signoff:
        return "If it is all intended, approve the pull request or press **Accept**. Either takes write access."
    return ""


def details(verdict: Verdict, most: int = MOST_BYTES) -> str:
    """Each finding's diff, evidence and template, the tables, and what would wake each idle family."""
    found = sections_of(verdict)
    rows = behaviour_rows(found.behaviour_changes)
    shown = [
        f"#### {_label(finding)}\n\n{_prose(finding.message)}\n\n{body}"
        for section in found._replace(behaviour_changes=[row.findings[0] for row in rows])
        for finding in section
        if (body := "\n\n".join(_code_and_evidence(finding)))
    ]
    idle = [_idle(state.name, state.idle) for state in verdict.families if state.idle]
    tables = [*map(_table, verdict.tables), Listing("### Nothing to check for\n\n", idle, "item")]
    return fitted([Listing("", shown, "finding", "\n\n"), *tables], most)


def render(verdict: Verdict, most: int = JOB_SUMMARY_BYTES, advice: str = "") -> str:
    """The summary and the details as one page."""
    half = most // 2 - NOTE_BYTES
    more = details(verdict, half)
    return summary(verdict, half, advice) + (f"\n\n## Details\n\n{more}" if more else "") + "\n"


def comment(group: LikeFindings, anchor: tuple[int, int] | None = None) -> str:
    """A review comment on the first of some like findings, with room left for a marker.

    `anchor` is the first and last line of the head that the comment will span. GitHub applies a suggestion to
    exactly those lines, so one is offered only where they are the lines of the finding's suggestion.
    """
    finding, *others = group.findings
    parts = [f"**{finding.severity.label.capitalize()}:** {_prose(finding.message)}", _prose(finding.fix)]
    suggestion = finding.suggestion
    if suggestion and anchor == (suggestion.first, suggestion.last):
        text = suggestion.text.removesuffix("\n")
        if fenced_text(text) == text and "```" not in text and size(text) <= _MOST_BLOCK_BYTES:
            parts.append(fence(text, "suggestion"))
    parts += _code_and_evidence(finding)
    if others:
        places = [f"- {_member(other, group)}" for other in others]
        parts.append(Listing("Likewise:\n\n", places, "place").text(_MOST_BLOCK_BYTES))
    command = f"comment `/waive {finding.rule} <reason>`" if others else "reply `/waive <reason>`"
    waive = f" · If this is intended, a maintainer can {command}." if finding.blocks else ""
    parts.append(f"{code(finding.rule)} · {code(finding.id)}{waive}")
    return "\n\n".join(filter(None, parts))


def _heading(name: str, items: Sequence[object]) -> str:
    return f"### {name} ({len(items):,})\n\n"


def _entries(findings: Sequence[Finding]) -> list[str]:
    """An item for each finding, so that any can be left out. The first of like findings opens their entry."""
    items = []
    for group in grouped(findings):
        first = group.first
        action = _prose(wording.waiver_note(first.waiver) if first.waiver else first.fix)
        if len(group.findings) == 1:
            items.append(_bullet(_prose(first.message), action, _label(first)))
        else:
            count = f"{code(first.rule)} in {len(group.findings):,} places"
            head, *rest = (f"  - {_member(finding, group)}" for finding in group.findings)
            items += [f"{_bullet(count, _prose(group.message), action)}\n{head}", *rest]
    return items


def _bullet(*lines: str) -> str:
    return "- " + "\\\n  ".join(filter(None, lines))


def _member(finding: Finding, group: LikeFindings) -> str:
    return " · ".join(
        filter(None, ["" if group.message else _prose(finding.message), _where(finding), code(finding.id)])
    )


def _label(finding: Finding) -> str:
    return " · ".join(filter(None, [_where(finding), code(finding.rule), code(finding.id)]))


def _where(finding: Finding) -> str:
    place = wording.place(finding)
    return place and code(_cut(place, _MOST_PROSE)) + wording.side_note(finding)


def _behaviour(row: BehaviourRow) -> str:
    first = row.findings[0]
    title = escape(f'"{shortened(first.test, _MOST_LINE)}"') if first.test else ""
    where = code_in_cell(_cut(wording.places(row.findings), _MOST_LINE)) if first.path else ""
    before = code_in_cell(row.before) if row.before else "" if row.note else "_not there_"
    after = code_in_cell(row.after) if row.after else _prose(row.note) or "_removed_"
    return _row([f"{title} {where}".strip(), before, after])


def _idle(family: str, reason: str) -> str:
    settings_as_code = _SETTING.sub(r"`\1`", _prose(reason))
    return f"- {escape(family)}: {settings_as_code}"


def _unchecked(item: Unchecked) -> str:
    return f"- {code(_cut(item.path, _MOST_PROSE)) + ': ' if item.path else ''}{_prose(item.reason)}"


def _code_and_evidence(finding: Finding) -> Iterator[str]:
    if finding.excerpts:
        yield _block([row.text for row in diff_rows(finding)], "diff")
    if finding.evidence:
        items = [f"- {escape(shortened(item, _MOST_LINE))}" for item in finding.evidence]
        yield Listing("", items, "item").text(_MOST_BLOCK_BYTES)
    if finding.template:
        yield "To copy and fill in:\n\n" + _block(lines_of(finding.template), "markdown")


def _block(lines: Sequence[str], language: str) -> str:
    cut = [_cut(line, _MOST_LINE) for line in lines]
    kept = len(leading([fenced_text(line) for line in cut], _MOST_BLOCK_BYTES, 1))
    note = f"\n\n_{counted(len(lines) - kept, 'line')} left out._" if kept < len(lines) else ""
    return fence("\n".join(cut[:kept]), language) + note


def _table(table: Table) -> Listing:
    def row(cells: Sequence[str]) -> str:
        return _row([escape(shortened(cell, _MOST_LINE)) for cell in cells])

    head = f"### {escape(shortened(table.title, _MOST_LINE))}\n\n{row(table.header)}\n|{'---|' * len(table.header)}\n"
    return Listing(head, [row(cells) for cells in table.rows], "row")


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _prose(text: str) -> str:
    return escape(_cut(text, _MOST_PROSE))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
