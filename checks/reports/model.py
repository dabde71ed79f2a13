"""A Run Report as typed values, and the template to fill in."""

from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.reports.values import RunVerdict, run_verdict_of


class ReportField(StrEnum):
    LOCAL = "Implementer-local verdict"
    GATE = "Independent-gate verdict"
    DURATION = "Duration"
    STEPS = "Steps passed"
    FAILED_STEP = "Failed step"
    FAILURE_TYPE = "Failure type"
    HANDLE = "Handle that failed"
    CONSOLE = "Console errors"
    NETWORK = "Network failures"
    ARTIFACTS = "Artifacts"
    RERUNS = "Reruns"
    BASELINE = "Final run duration baseline"
    RECOMMENDATION = "Recommendation"


_HINTS = {
    ReportField.LOCAL: "{GREEN N/M, RED N/M or BLOCKED}",
    ReportField.GATE: "",
    ReportField.DURATION: "{time}",
    ReportField.STEPS: "{step names}",
    ReportField.FAILED_STEP: "{step, method and file:line, or none}",
    ReportField.FAILURE_TYPE: "{infrastructure, product-isolated, product-blocking or n/a}",
    ReportField.HANDLE: "{selector or field path and its timeout, or n/a}",
    ReportField.CONSOLE: "{errors, or none}",
    ReportField.NETWORK: "{failed requests, or none}",
    ReportField.ARTIFACTS: "{paths, or none}",
    ReportField.RERUNS: "{count, and the root cause of each}",
    ReportField.BASELINE: "{time}",
    ReportField.RECOMMENDATION: "{analyst rerun, implementer fix, merge, or a bug to file}",
}


def row_template(field: ReportField) -> str:
    return f"- **{field}:** {_HINTS[field]}".rstrip() + "\n"


TEMPLATE = "## Run Report — {tag}\n" + "".join(map(row_template, ReportField))


class ReportRow(NamedTuple):
    field: ReportField | None  # None for a row that newer templates add
    line: int
    value: str  # plain text; each item nested under the label is a line of it


class RunReport(NamedTuple):
    path: str | None  # None in a description
    tag: str
    line: int
    end: int  # the last line of its last row
    rows: tuple[ReportRow, ...]

    def row(self, field: ReportField) -> ReportRow | None:
        return next((row for row in self.rows if row.field is field), None)

    @property
    def has_rows(self) -> bool:
        """False for an ordinary "Run Report" heading, with none of the template's rows under it."""
        return any(row.field for row in self.rows)

    @property
    def name(self) -> str:
        return f"The Run Report for {shortened(self.tag, 40)}" if self.tag else "The Run Report"

    def finding(self, message: str, fix: str, line: int, *tokens: str, at_most: Severity = Severity.ERROR) -> Finding:
        return Finding(message, fix, self.path, line, subject=self.tag, tokens=tokens, at_most=at_most)

    def value(self, field: ReportField) -> str:
        row = self.row(field)
        return row.value if row else ""

    @property
    def local_verdict(self) -> RunVerdict | None:
        return run_verdict_of(self.value(ReportField.LOCAL))

    @property
    def independent_verdict(self) -> str:
        """The value of the Independent-gate verdict row as written, on one line."""
        return " ".join(self.value(ReportField.GATE).split())
