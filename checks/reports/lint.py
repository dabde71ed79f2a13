"""A description, or any file that holds Run Reports, for `truegreen lint`."""

from collections.abc import Iterator

from checks.core import rule
from checks.core.checklist import Checklist
from checks.core.document import Kind, Source
from checks.reports.model import Report
from checks.reports.parse import reports_in

LINT = Checklist[Report]("report")
LINT_FILE = Checklist[Source]("report")  # for a rule that needs the whole file, or its configuration


def _claims(source: Source) -> bool:
    """A template is rightly full of placeholders."""
    if "template" in source.path.lower() and not source.named:
        return False
    return any(report.rows or source.named for report in reports_in(source.text, source.path))


def _lint(source: Source) -> Iterator[rule.Report]:
    yield from LINT.apply(reports_in(source.text, source.path), source.config)
    yield from LINT_FILE.apply([source], source.config)


REPORT = Kind("report", (".md", ".markdown"), _claims, _lint)
