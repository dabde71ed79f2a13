from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import counted
from checks.reports.in_change import report_rule
from checks.reports.model import ReportField, RunReport, row_template
from checks.reports.values import is_empty


@report_rule("report.missing-field", Severity.ERROR)
def missing_field(report: RunReport) -> Iterator[Finding]:
    """A row of the Run Report is absent or empty.

    A row that is left out cannot be told from one that was forgotten, so write "none" or "n/a" where it does not
    apply. The Independent-gate verdict must be there too, but its value stays blank until someone else fills it.
    """
    if absent := [field for field in ReportField if report.row(field) is None]:
        message = f"{report.name} lacks {counted(len(absent), 'row')}: {', '.join(absent)}."
        fix = 'Add what is missing. Write "none" or "n/a" where a row does not apply.'
        found = report.finding(message, fix, report.line, tuple(absent))
        yield found._replace(template="".join(map(row_template, absent)))
    for row in report.rows:
        if row.field and row.field is not ReportField.GATE and is_empty(row.value):
            message = f"{report.name} leaves {row.field} empty."
            fix = 'Fill it in. Write "none" or "n/a" if it does not apply.'
            yield report.finding(message, fix, row.line, (row.field, "empty"))
