"""A description, or any file that holds Run Reports, for `truegreen lint`."""

from collections.abc import Iterator

from checks.core.document import DocumentKind, LintedFile
from checks.core.grading import judge_alone
from checks.core.rule import Report
from checks.reports.family import FAMILY
from checks.reports.parse import reports_in


def _claims(source: LintedFile) -> bool:
    """Whether a file holds Run Reports. A template counts only if the user named it: it is full of placeholders."""
    if "template" in source.path.lower() and not source.named:
        return False
    return any(report.has_rows or source.named for report in reports_in(source.text, source.path))


def _lint(source: LintedFile) -> Iterator[Report]:
    yield from judge_alone(FAMILY.rules, reports_in(source.text, source.path), source.config)
    yield from judge_alone(FAMILY.rules, [source], source.config)


REPORT = DocumentKind("report", (".md", ".markdown"), _claims, _lint)
