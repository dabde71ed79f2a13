"""A description, or any file that holds Run Reports, for `truegreen lint`."""

from collections.abc import Iterator
from functools import partial

from checks.documents import markdown
from checks.documents.kind import Fault, Kind, Source
from checks.documents.report.demand import Faults
from checks.documents.report.parse import Report, reports_of
from checks.rules.report import gate_red, inconsistent, invalid_field, missing, missing_field, not_green, rerun_cap


def _reports(source: Source) -> tuple[Report, ...]:
    return reports_of(markdown.read(source.path, source.text))


def _claims(source: Source) -> bool:
    """A template is rightly full of placeholders."""
    if "report" not in source.text.lower() or ("template" in source.path.lower() and not source.named):
        return False
    return any(report.rows or source.named for report in _reports(source))


def _lint(source: Source) -> Iterator[Fault]:
    rules: dict[str, Faults] = {
        "report.missing-field": missing_field.faults,
        "report.invalid-field": invalid_field.faults,
        "report.inconsistent": inconsistent.faults,
        "report.not-green": not_green.faults,
        "report.rerun-cap": rerun_cap.faults,
        "report.gate-red": partial(gate_red.faults, runs=source.config.gate_runs),
    }
    reports = _reports(source)
    if not reports:
        yield "report.missing", missing.absent(source.text, "This file")._replace(path=source.path, line=1)
    for rule_id, faults in rules.items():
        yield from ((rule_id, found._replace(path=source.path)) for report in reports for found in faults(report))


KIND = Kind("report", (".md", ".markdown"), _claims, _lint)
