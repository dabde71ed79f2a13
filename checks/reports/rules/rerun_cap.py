from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.reports.in_change import report_rule
from checks.reports.model import ReportField, RunReport
from checks.reports.values import reruns_of

MOST_RERUNS = 2


@report_rule("report.rerun-cap", Severity.ERROR)
def rerun_cap(report: RunReport) -> Iterator[Finding]:
    """The Run Report counts more than two reruns for one root cause.

    A test that is run until it passes has proved nothing. After two tries, the cause needs a fix or other eyes.
    """
    row = report.row(ReportField.RERUNS)
    reruns = reruns_of(row.value) if row else None
    if row is None or reruns is None or not reruns.causes:
        return
    cause, count = reruns.causes[0]
    if count > MOST_RERUNS:
        fault = f'{count} reruns for "{shortened(cause)}"'
    elif reruns.total > MOST_RERUNS * len(reruns.causes):
        fault = f"{reruns.total} reruns for only {len(reruns.causes)} root causes"
    else:
        return
    message = f"{report.name} counts {fault}. One cause may have {MOST_RERUNS} at most."
    fix = "Fix the cause or pass it on, then report a fresh run."
    yield report.finding(message, fix, row.line, (row.value,))
