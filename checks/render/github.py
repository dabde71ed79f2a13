"""Workflow commands, which GitHub Actions shows as annotations."""

from checks.core.finding import Finding, Side, Unchecked
from checks.core.text import visible
from checks.core.verdict import Verdict
from checks.render.wording import outcome, place, side_note, title, waiver_note


def render(verdict: Verdict) -> str:
    """GitHub shows the first ten of each level in a step, so the gravest come first."""
    lines = [_finding(finding, verdict.observing) for finding in verdict.findings if finding.waiver is None]
    lines += map(_unchecked, verdict.unchecked)
    for finding in verdict.findings:
        if finding.waiver:
            message = f"{_located(finding)}\n{waiver_note(finding.waiver)}"
            lines.append(command("notice", message, title=f"Waived: {finding.rule} ({finding.id})"))
    if verdict.observing or verdict.awaits_signoff:
        lines.append(outcome(verdict))
    return "".join(f"{line}\n" for line in (*lines, title(verdict)))


def command(level: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
    return f"::{level}{' ' if listed else ''}{listed}::{_data(message)}"


def _finding(finding: Finding, observing: bool) -> str:
    properties = {} if finding.path is None else {"file": finding.path}
    if finding.path is not None and finding.line and finding.side is Side.HEAD:  # no annotation can name a deleted line
        properties["line"] = str(finding.line)
    level = "warning" if observing and finding.blocks else finding.severity.label
    message = "\n".join(filter(None, [_located(finding), *(f"- {item}" for item in finding.evidence), finding.fix]))
    return command(level, message, **properties, title=f"{finding.rule} ({finding.id})")


def _located(finding: Finding) -> str:
    """The log shows a command's message without its properties, so the message names the place."""
    return f"{place(finding)}{side_note(finding)}: {finding.message}" if finding.path else finding.message


def _unchecked(item: Unchecked) -> str:
    return command("notice", f"{item.path}: {item.reason}" if item.path else item.reason, title="Not checked")


def _data(text: str) -> str:
    return visible(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
