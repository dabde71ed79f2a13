from collections.abc import Iterator

from checks.core.document import LintedFile
from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.reports.in_change import RunReports
from checks.reports.model import TEMPLATE
from checks.reports.parse import reports_in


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
def faults(source: LintedFile) -> Iterator[Finding]:
    if not reports_in(source.text, source.path):
        yield _absent(source.text, "This file")._replace(path=source.path, line=1)


def _absent(text: str, what: str) -> Finding:
    hidden = " It must stand under its own heading, outside comments, quotes and code fences."
    return Finding(
        f"{what} has no Run Report, so nothing says that these tests were run, or how they ended.",
        "Run the tests, then add this report and fill it in." + (hidden if "run report" in text.lower() else ""),
        template=TEMPLATE,
    )
