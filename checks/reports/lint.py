"""A description, or any file that holds Run Reports, for `truegreen lint`."""

from collections.abc import Iterator

from checks.core import rule
from checks.core.document import Kind, Source
from checks.core.settle import judge_alone
from checks.reports.family import FAMILY
from checks.reports.parse import reports_in


def _claims(source: Source) -> bool:
    """A template is rightly full of placeholders."""
    if "template" in source.path.lower() and not source.named:
        return False
    return any(report.rows or source.named for report in reports_in(source.text, source.path))


def _lint(source: Source) -> Iterator[rule.Report]:
    yield from judge_alone(FAMILY.rules, reports_in(source.text, source.path), source.config)
    yield from judge_alone(FAMILY.rules, [source], source.config)


REPORT = Kind("report", (".md", ".markdown"), _claims, _lint)
