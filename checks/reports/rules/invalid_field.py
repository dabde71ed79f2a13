import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.core.tickets import tickets
from checks.reports.in_change import RunReports, in_each_report
from checks.reports.model import ReportField, RunReport
from checks.reports.values import (
    FAILURE_TYPES,
    Colour,
    failure_type_of,
    is_blank,
    is_empty,
    is_none,
    is_placeholder,
    is_time,
    names_place,
    reruns_of,
    run_verdict_of,
)

_ROUTE = re.compile(
    r"\b(?:merg|ship|land|approv|ready|review|gate|analy|re-?run|retr|fix|implement|engineer|escalat|bug|defect"
    r"|issue|ticket|file|clarif|hold|block|investigat|proceed)",
    re.I,
)
_VERDICT = "GREEN N/M, RED N/M or BLOCKED, with numbers for N and M"
_QUOTING = (ReportField.CONSOLE, ReportField.NETWORK)


@rule("report.invalid-field", Severity.ERROR)
def invalid_field(run_reports: RunReports) -> Iterator[Finding]:
    """A row of the Run Report still holds the template's placeholder, or has a value of the wrong form.

    Whoever merges acts on these rows, often by script. A verdict is GREEN N/M, RED N/M or BLOCKED. A time has a unit.
    A red test's failed step names its file and line. Reruns starts with a count. A remark may follow any value.
    """
    superseded = run_reports.change.pull.attestation is not None  # the gate rules judge what stands in the row's place
    return (f for f in in_each_report(run_reports, faults) if not (superseded and f.tokens[0] == ReportField.GATE))


@invalid_field.also_judges(RunReport)
def faults(report: RunReport) -> Iterator[Finding]:
    for field, line, value in report.rows:
        if field is None or is_empty(value) or (field is ReportField.GATE and is_blank(value)):
            continue
        severity, fix = Severity.ERROR, "Write what happened in the run."
        if is_placeholder(value, quotes_output=field in _QUOTING) or _lists_choices(field, value):
            fault = "which is still the template's text"
        elif wanted := _form_wanted(field, value, report):
            fault, fix = f"and it must be {wanted}", "Correct the row."
            severity = Severity.WARNING if field is ReportField.HANDLE else severity  # a field path may have no timeout
        else:
            continue
        message = f'{report.name} gives {field} as "{shortened(value)}", {fault}.'
        yield report.finding(message, fix, line, (field, value), at_most=severity)


def _lists_choices(field: ReportField, value: str) -> bool:
    choices = re.split(r" [|/] ", value)
    return field is ReportField.RECOMMENDATION and len(choices) > 2 and all(map(_ROUTE.search, choices))


def _form_wanted(field: ReportField, value: str, report: RunReport) -> str | None:
    """What the value should be, where it is not."""
    if field in (ReportField.LOCAL, ReportField.GATE):
        return None if run_verdict_of(value) else _VERDICT
    if is_none(value):
        return None
    local = run_verdict_of(report.value(ReportField.LOCAL))
    red = local is not None and local.colour is Colour.RED
    match field:
        case ReportField.DURATION | ReportField.BASELINE if not is_time(value):
            return "a time, such as 41s"
        case ReportField.FAILED_STEP if red and not names_place(value):
            return "the step, its method and its file:line"
        case ReportField.FAILURE_TYPE if not failure_type_of(value):
            return f"one of {', '.join(FAILURE_TYPES)} and n/a"
        case ReportField.HANDLE if red and not is_time(value) and "timeout" not in value.lower():
            return "a selector or field path with its timeout"
        case ReportField.RERUNS if not reruns_of(value):
            return "a count, then the root cause of each rerun"
        case ReportField.RECOMMENDATION if not _ROUTE.search(value) and not tickets(value):
            return "where the work goes next: analyst rerun, implementer fix, merge, or a bug to file"
    return None
