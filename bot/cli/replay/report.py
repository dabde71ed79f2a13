"""A replay's outcomes, newest commit first, in each format."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.cli.replay.history import Outcome
from checks.core.finding import Finding, Severity, Table, Unchecked
from checks.core.text import counted, one_line, shortened
from checks.core.verdict import Verdict
from checks.render import markdown
from checks.render.json import result
from checks.render.text import BOLD, DIM, GREEN, RED, YELLOW, Style, page, table_lines
from checks.render.wording import place

_MOST_FINDINGS = 5  # shown for one commit


def as_text(outcomes: Sequence[Outcome], style: Style) -> str:
    blocks = ["\n".join(_commit(outcome, style)) for outcome in outcomes if outcome.blocked or outcome.error]
    if (table := _by_rule(outcomes)).rows:
        blocks.append("\n".join(table_lines(table, style)))
    blocked = next((outcome.commit for outcome in outcomes if outcome.blocked and outcome.commit.parents), None)
    if blocked:
        sha = blocked.sha[:10]
        blocks.append(style.paint(f"To see one in full: truegreen check --base {sha}~ --head {sha}", DIM))
    blocks.append(style.paint(_total(outcomes), BOLD, RED if any(o.blocked for o in outcomes) else GREEN))
    return page(blocks)


def _commit(outcome: Outcome, style: Style) -> Iterator[str]:
    label = style.paint("blocked", BOLD, RED) if outcome.blocked else style.paint("not checked", BOLD, YELLOW)
    yield f"{label} {outcome.commit.sha[:10]} {one_line(shortened(outcome.commit.subject))}"
    if outcome.verdict is None:
        yield style.wrap(outcome.error)
        return
    blocking = outcome.verdict.blocking
    for finding in blocking[:_MOST_FINDINGS]:
        yield f"  {finding.rule}  {place(finding)}".rstrip()
        yield style.wrap(finding.message, "    ")
    if len(blocking) > _MOST_FINDINGS:
        yield f"  and {counted(len(blocking) - _MOST_FINDINGS, 'more error')}"


def as_json(outcomes: Sequence[Outcome]) -> str:
    commits = [
        {
            "sha": outcome.commit.sha,
            "subject": outcome.commit.subject,
            "blocked": outcome.blocked,
            "error": outcome.error or None,
            "seconds": round(outcome.seconds, 3),
            **(result(outcome.verdict) if outcome.verdict else {"conclusion": None, "findings": [], "unchecked": []}),
        }
        for outcome in outcomes
    ]
    summary = {
        "commits": len(outcomes),
        "blocked": sum(outcome.blocked for outcome in outcomes),
        "not_checked": sum(outcome.verdict is None for outcome in outcomes),
        "blocked_by_rule": dict(_commits_with(outcomes, Severity.ERROR).most_common()),
    }
    return json.dumps({"version": 1, "summary": summary, "commits": commits}, indent=2) + "\n"


def as_markdown(outcomes: Sequence[Outcome]) -> str:
    rows = tuple(
        (outcome.commit.sha[:10], outcome.commit.subject, outcome.error or ", ".join(_rules(outcome, Severity.ERROR)))
        for outcome in outcomes
        if outcome.blocked or outcome.error
    )
    tables = (_by_rule(outcomes), Table("Commits", ("Commit", "Subject", "Why"), rows))
    return f"## {_total(outcomes)}\n\n{markdown.details(Verdict(tables=tables))}".rstrip() + "\n"


def as_verdict(outcomes: Sequence[Outcome]) -> Verdict:
    """Every commit's findings together, for the formats that hold one flat list."""
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    for commit, verdict, error, _ in outcomes:
        start = f"In {commit.sha[:10]}: "
        if verdict is None:
            unchecked.append(Unchecked(None, start + error))
        else:
            findings += (found._replace(message=start + found.message, suggestion=None) for found in verdict.findings)
            unchecked += (Unchecked(item.path, start + item.reason) for item in verdict.unchecked)
    return Verdict(tuple(sorted(findings, key=lambda finding: -finding.severity)), tuple(unchecked))


def _rules(outcome: Outcome, severity: Severity) -> list[str]:
    findings = outcome.verdict.findings if outcome.verdict else ()
    return sorted({finding.rule for finding in findings if finding.severity is severity and finding.waiver is None})


def _commits_with(outcomes: Sequence[Outcome], severity: Severity) -> Counter[str]:
    return Counter(rule for outcome in outcomes for rule in _rules(outcome, severity))


def _by_rule(outcomes: Sequence[Outcome]) -> Table:
    blocked, warned = _commits_with(outcomes, Severity.ERROR), _commits_with(outcomes, Severity.WARNING)
    rules = sorted({*blocked, *warned}, key=lambda rule: (-blocked[rule], -warned[rule], rule))
    rows = tuple((rule, f"{blocked[rule]:,}", f"{warned[rule]:,}") for rule in rules)
    return Table("Commits by rule", ("Rule", "Blocked", "Warned"), rows)


def _total(outcomes: Sequence[Outcome]) -> str:
    checked = [outcome.verdict for outcome in outcomes if outcome.verdict]
    blocked = sum(outcome.blocked for outcome in outcomes)
    share = f" ({blocked / len(checked):.1%})" if checked else ""
    parts = [f"{blocked:,} of {counted(len(checked), 'commit')} would have been blocked{share}."]
    if partly := sum(any(item.path for item in verdict.unchecked) for verdict in checked):
        parts.append(f"{partly:,} had files that were not checked.")
    if len(checked) < len(outcomes):
        parts.append(f"{len(outcomes) - len(checked):,} more could not be checked.")
    return " ".join(parts)
