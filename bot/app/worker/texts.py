"""Parsing what people wrote: comments and descriptions."""

from bot.waivers.parsing import Command, commands_in
from checks.core import isolation
from checks.core.errors import CannotRun, Unreadable
from checks.reports.model import ReportField
from checks.reports.parse import gate_row, reports_in
from checks.reports.values import is_blank


def read_commands(body: str) -> list[Command]:
    found = isolation.run(commands_in, body)
    if isinstance(found, isolation.Failed):
        raise CannotRun("The comment cannot be read. Write the command in a comment of its own.")
    return found


def row_of(description: str) -> str | None:
    """The independent verdict in a description. None also where that cannot be read, which a report rule reports."""
    try:
        return gate_row(description) if "gate" in description.lower() else None
    except Unreadable:
        return None


def keeps_a_verdict(before: str, after: str) -> bool:
    """Whether an edit left one of several Run Reports' verdicts as it was. The whole is then not the editor's word."""
    try:
        old, new = ([report.value(ReportField.GATE) for report in reports_in(text)] for text in (before, after))
    except Unreadable:
        return False
    return len(new) > 1 and any(value in old and not is_blank(value) for value in new)
