"""The rules about whether a Run Report is there, whole and filled in."""

import re
from collections.abc import Iterator

from checks.core.document import LintedFile
from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.core.tickets import tickets
from checks.reports import values
from checks.reports.in_change import RunReports, in_each_report, report_rule
from checks.reports.model import TEMPLATE, ReportField, RunReport, row_template
from checks.reports.parse import reports_in
from checks.reports.values import Colour

_ROUTE = re.compile(
    r"\b(?:merg|ship|land|approv|ready|review|gate|analy|re-?run|retr|fix|implement|engineer|escalat|bug|defect"
    r"|issue|ticket|file|clarif|hold|block|investigat|proceed)",
    re.I,
)
_TIME = re.compile(
    r"\d ?(?:ms|s|m|h|msecs?|secs?|mins?|hrs?|(?:milli)?seconds?|minutes?|hours?)(?![a-z])|\d:\d\d", re.I
)
_PLACE = re.compile(r"\.\w{1,10}(?::|#L|,? \(?lines? )\d")
_VERDICT = "GREEN N/M, RED N/M or BLOCKED, with numbers for N and M"
_QUOTING = (ReportField.CONSOLE, ReportField.NETWORK)


@rule("report.missing", Severity.ERROR)
def missing(run_reports: RunReports) -> Iterator[Finding]:
    """A Run Report is required, and the description has none.

    The report is the author's account of running the tests that they changed. By default the pipeline preset asks
    for one when test code changes; `report.required` decides otherwise. Dependency bots and edits of comments alone
    need none. Nor does a revert that undoes an earlier commit line for line.

    A report in an HTML comment, a quote or a code fence is not there.
    """
    description = run_reports.change.pull.description
    if run_reports.required and not run_reports.reports and description is not None:
        yield _absent(description, "The description")


@missing.also_judges(LintedFile)
def _absent_from_file(source: LintedFile) -> Iterator[Finding]:
    if not reports_in(source.text, source.path):
        yield _absent(source.text, "This file")._replace(path=source.path, line=1)


def _absent(text: str, what: str) -> Finding:
    hidden = " It must stand under its own heading, outside comments, quotes and code fences."
    return Finding(
        f"{what} has no Run Report, so nothing says that these tests were run, or how they ended.",
        "Run the tests, then add this report and fill it in." + (hidden if "run report" in text.lower() else ""),
        template=TEMPLATE,
    )


@report_rule("report.missing-field", Severity.ERROR)
def missing_field(report: RunReport) -> Iterator[Finding]:
    """A row of the Run Report is absent or empty.

    A row that is left out cannot be told from one that was forgotten, so write "none" or "n/a" where it does not
    apply. The Independent-gate verdict must be there too, but its value stays blank until someone else fills it.
    """
    if absent := [field for field in ReportField if report.row(field) is None]:
        message = f"{report.name} lacks {counted(len(absent), 'row')}: {', '.join(absent)}."
        fix = 'Add what is missing. Write "none" or "n/a" where a row does not apply.'
        found = report.finding(message, fix, report.line, *absent)
        yield found._replace(template="".join(map(row_template, absent)))
    for row in report.rows:
        if row.field and row.field is not ReportField.GATE and values.is_empty(row.value):
            message = f"{report.name} leaves {row.field} empty."
            fix = 'Fill it in. Write "none" or "n/a" if it does not apply.'
            yield report.finding(message, fix, row.line, row.field, "empty")


@rule("report.invalid-field", Severity.ERROR)
def invalid_field(run_reports: RunReports) -> Iterator[Finding]:
    """A row of the Run Report still holds the template's placeholder, or has a value of the wrong form.

    Whoever merges acts on these rows, often by script. A verdict is GREEN N/M, RED N/M or BLOCKED. A time has a unit.
    A red test's failed step names its file and line. Reruns starts with a count. A remark may follow any value.
    """
    superseded = run_reports.change.pull.attestation is not None  # the gate rules judge what stands in the row's place
    faults = in_each_report(run_reports, _invalid_rows)
    return (f for f in faults if not (superseded and f.tokens[0] == ReportField.GATE))


@invalid_field.also_judges(RunReport)
def _invalid_rows(report: RunReport) -> Iterator[Finding]:
    for field, line, value in report.rows:
        if field is None or values.is_empty(value) or (field is ReportField.GATE and values.is_blank(value)):
            continue
        severity, fix = Severity.ERROR, "Write what happened in the run."
        if values.is_placeholder(value, quotes_output=field in _QUOTING) or _lists_choices(field, value):
            fault = "which is still the template's text"
        elif wanted := _form_wanted(field, value, report):
            fault, fix = f"and it must be {wanted}", "Correct the row."
            severity = Severity.WARNING if field is ReportField.HANDLE else severity  # a field path may have no timeout
        else:
            continue
        message = f'{report.name} gives {field} as "{shortened(value)}", {fault}.'
        yield report.finding(message, fix, line, field, value, at_most=severity)


def _lists_choices(field: ReportField, value: str) -> bool:
    choices = re.split(r" [|/] ", value)
    return field is ReportField.RECOMMENDATION and len(choices) > 2 and all(map(_ROUTE.search, choices))


def _form_wanted(field: ReportField, value: str, report: RunReport) -> str | None:
    """What the value should be, where it is not."""
    if field in (ReportField.LOCAL, ReportField.GATE):
        return None if values.run_verdict_of(value) else _VERDICT
    if values.is_none(value):
        return None
    red = report.local_verdict is not None and report.local_verdict.colour is Colour.RED
    match field:
        case ReportField.DURATION | ReportField.BASELINE if not _TIME.search(value):
            return "a time, such as 41s"
        case ReportField.FAILED_STEP if red and not _PLACE.search(value):
            return "the step, its method and its file:line"
        case ReportField.FAILURE_TYPE if not values.failure_type_of(value):
            return f"one of {', '.join(values.FAILURE_TYPES)} and n/a"
        case ReportField.HANDLE if red and not _TIME.search(value) and "timeout" not in value.lower():
            return "a selector or field path with its timeout"
        case ReportField.RERUNS if not values.reruns_of(value):
            return "a count, then the root cause of each rerun"
        case ReportField.RECOMMENDATION if not _ROUTE.search(value) and not tickets(value):
            return "where the work goes next: analyst rerun, implementer fix, merge, or a bug to file"
    return None
