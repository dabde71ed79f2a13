"""The replayed commits, newest first, in each format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.core.finding import Finding, Severity, Table, Unchecked
from checks.core.git.repository import Commit
from checks.core.text import counted, one_line, shortened
from checks.core.verdict import Verdict
from checks.render import markdown
from checks.render.json import result
from checks.render.text import BOLD, DIM, GREEN, RED, YELLOW, Style, page, table_lines
from checks.render.wording import place

_MOST_FINDINGS = 5  # shown for one commit
_UNLESS_CLEARED = "blocked unless described"


class Replayed(NamedTuple):
    commit: Commit
    verdict: Verdict | None  # None where it could not be checked
    error: str = ""
    seconds: float = 0.0
    undescribed: tuple[Finding, ...] = ()  # the further errors that it would have had with an empty description

    @property
    def blocked(self) -> bool:
        """Whether enforcing would have blocked the commit, so observe mode makes no difference."""
        return self.verdict is not None and bool(self.verdict.blocking)

    @property
    def to_clear(self) -> list[Finding]:
        """The errors that its description would have had to clear, as by listing re-runs."""
        return [finding for finding in self.undescribed if finding.family != "report"]

    @property
    def needed_report(self) -> bool:
        return any(finding.family == "report" for finding in self.undescribed)

    @property
    def standing(self) -> str:
        """Why the commit is listed, or nothing if it is not."""
        if self.verdict is None:
            return "not checked"
        return "blocked" if self.blocked else _UNLESS_CLEARED if self.to_clear else ""


def as_text(replayed: Sequence[Replayed], style: Style) -> str:
    blocks = ["\n".join(_commit(each, style)) for each in replayed if each.standing]
    if (table := _by_rule(replayed)).rows:
        blocks.append("\n".join(table_lines(table, style)))
    blocked = next((each.commit for each in replayed if each.blocked and each.commit.parents), None)
    if blocked:
        sha = blocked.sha[:10]
        blocks.append(style.paint(f"To see one in full: truegreen check --base {sha}~ --head {sha}", DIM))
    blocks.append(style.paint(_total(replayed), BOLD, RED if any(o.blocked for o in replayed) else GREEN))
    return page(blocks)


def _commit(each: Replayed, style: Style) -> Iterator[str]:
    label = style.paint(each.standing, BOLD, RED if each.blocked else YELLOW)
    yield f"{label} {each.commit.sha[:10]} {one_line(shortened(each.commit.subject))}"
    if each.verdict is None:
        yield style.wrap(each.error)
        return
    blocking = [*each.verdict.blocking, *each.to_clear]
    for finding in blocking[:_MOST_FINDINGS]:
        note = "  (the description must clear this)" if finding in each.to_clear else ""
        yield f"  {finding.rule}  {place(finding)}".rstrip() + note
        yield style.wrap(finding.message, "    ")
    if len(blocking) > _MOST_FINDINGS:
        yield f"  and {counted(len(blocking) - _MOST_FINDINGS, 'more error')}"


def as_json(replayed: Sequence[Replayed]) -> dict[str, object]:
    commits = [
        {
            "sha": each.commit.sha,
            "subject": each.commit.subject,
            "blocked": each.blocked,
            "description_must_clear": result(Verdict(tuple(each.to_clear)))["findings"],
            "needed_report": each.needed_report,
            "error": each.error or None,
            "seconds": round(each.seconds, 3),
            **(result(each.verdict) if each.verdict else {"conclusion": None, "findings": [], "unchecked": []}),
        }
        for each in replayed
    ]
    summary = {
        "commits": len(replayed),
        "blocked": sum(each.blocked for each in replayed),
        "blocked_unless_described": sum(each.standing == _UNLESS_CLEARED for each in replayed),
        "needed_report": sum(each.needed_report for each in replayed),
        "not_checked": sum(each.verdict is None for each in replayed),
        "blocked_by_rule": dict(_commits_with(replayed, Severity.ERROR).most_common()),
    }
    return {"version": 1, "summary": summary, "commits": commits}


def as_markdown(replayed: Sequence[Replayed]) -> str:
    rows = tuple(
        (each.commit.sha[:10], each.commit.subject, each.error or ", ".join(_reasons(each)))
        for each in replayed
        if each.standing
    )
    tables = (_by_rule(replayed), Table("Commits", ("Commit", "Subject", "Why"), rows))
    return f"## {_total(replayed)}\n\n{markdown.details(Verdict(tables=tables))}".rstrip() + "\n"


def _reasons(each: Replayed) -> list[str]:
    to_clear = sorted({f"{finding.rule} (unless described)" for finding in each.to_clear})
    return [*_rules(each, Severity.ERROR), *to_clear]


def as_verdict(replayed: Sequence[Replayed]) -> Verdict:
    """Every commit's findings together, for the formats that hold one flat list."""
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    for commit, verdict, error, *_ in replayed:
        start = f"In {commit.sha[:10]}: "
        if verdict is None:
            unchecked.append(Unchecked(None, start + error))
        else:
            findings += (found._replace(message=start + found.message, suggestion=None) for found in verdict.findings)
            unchecked += (Unchecked(item.path, start + item.reason) for item in verdict.unchecked)
    return Verdict(tuple(sorted(findings, key=lambda finding: -finding.severity)), tuple(unchecked))


def _rules(each: Replayed, severity: Severity) -> list[str]:
    findings = each.verdict.findings if each.verdict else ()
    return sorted({finding.rule for finding in findings if finding.severity is severity and finding.waiver is None})


def _commits_with(replayed: Sequence[Replayed], severity: Severity) -> Counter[str]:
    return Counter(rule for each in replayed for rule in _rules(each, severity))


def _by_rule(replayed: Sequence[Replayed]) -> Table:
    blocked, warned = _commits_with(replayed, Severity.ERROR), _commits_with(replayed, Severity.WARNING)
    undescribed = Counter(rule for each in replayed for rule in {finding.rule for finding in each.undescribed})
    columns = {"Blocked": blocked, **({"Unless described": undescribed} if undescribed else {}), "Warned": warned}
    rules = sorted({*blocked, *undescribed, *warned}, key=lambda rule: ([-n[rule] for n in columns.values()], rule))
    rows = tuple((rule, *(f"{counts[rule]:,}" for counts in columns.values())) for rule in rules)
    return Table("Commits by rule", ("Rule", *columns), rows)


def _total(replayed: Sequence[Replayed]) -> str:
    checked = [each.verdict for each in replayed if each.verdict]
    blocked = sum(each.blocked for each in replayed)
    share = f" ({blocked / len(checked):.1%})" if checked else ""
    parts = [f"{blocked:,} of {counted(len(checked), 'commit')} would have been blocked{share}."]
    if more := sum(each.standing == _UNLESS_CLEARED for each in replayed):
        parts.append(f"{more:,} more had errors that a description would have had to clear.")
    if reports := sum(each.needed_report for each in replayed):
        parts.append(f"{reports:,} needed a Run Report.")
    if partly := sum(any(item.path for item in verdict.unchecked) for verdict in checked):
        parts.append(f"{partly:,} had files that were not checked.")
    if len(checked) < len(replayed):
        parts.append(f"{len(replayed) - len(checked):,} more could not be checked.")
    return " ".join(parts)
