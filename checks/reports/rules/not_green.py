from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.tickets import tickets
from checks.reports.in_change import report_rule
from checks.reports.model import ReportField, RunReport
from checks.reports.values import Colour, failure_type_of, run_verdict_of

# Other rows quote output and paths, which are full of things that look like tickets.
_NAMING = (
    ReportField.LOCAL,
    ReportField.GATE,
    ReportField.FAILED_STEP,
    ReportField.FAILURE_TYPE,
    ReportField.RECOMMENDATION,
)


@report_rule("report.not-green", Severity.ERROR)
def not_green(report: RunReport) -> Iterator[Finding]:
    """The author's own verdict is RED or BLOCKED.

    A test that its author could not get to pass is not ready. It only warns when the failure type is
    product-isolated and the report names the defect's ticket: an honest red test may ship.
    """
    row = report.row(ReportField.LOCAL)
    local = run_verdict_of(row.value) if row else None
    if row is None or local is None or local.colour is Colour.GREEN:
        return
    isolated = (
        local.colour is Colour.RED and failure_type_of(report.value(ReportField.FAILURE_TYPE)) == "product-isolated"
    )
    named = tickets("\n".join(map(report.value, _NAMING)))
    defect = next((ticket for ticket in named if ticket not in tickets(report.tag)), None) if isolated else None
    if defect:
        message, fix = f"{report.name} says {local}, for the isolated defect {defect}.", "Keep that ticket open."
    elif isolated:
        message = f"{report.name} says {local} for an isolated defect, and names no ticket."
        fix = "File the defect, and name its ticket under Recommendation."
    else:
        message = f"{report.name} says {local}, so the test does not pass for its own author."
        fix = "Fix the cause, run the tests again, and update the report."
    severity = Severity.WARNING if defect else Severity.ERROR
    yield report.finding(message, fix, row.line, (str(local),), at_most=severity)
