"""The `report` family: the Run Report in the description is whole, and green."""

from typing import TYPE_CHECKING

from checks.core.change import Change
from checks.core.config.model import Gate, Required
from checks.core.rule import Family, Reading

if TYPE_CHECKING:
    from checks.results.head_results import HeadResults

FAMILY = Family("report", "The Run Report in the description is whole, and green.", "checks.reports.rules")

_IDLE = "The description has no Run Report, and none is required. Set `report.required: always` to ask for one."


def read(change: Change, ci: "HeadResults | None") -> Reading:
    config, pull = change.config, change.pull
    may_be_asked = config.report_required is Required.ALWAYS or config.is_pipeline() or config.varies_by_path
    may_be_given = pull.attestation or "report" in (pull.description or "").lower()
    may_list_reruns = ci and pull.description
    if not (may_be_asked or config.wants_gate or may_be_given or may_list_reruns):
        return Reading(FAMILY, idle=_IDLE)
    from checks.reports.in_change import run_reports_of
    from checks.reports.independent_verdict import notes

    run_reports = run_reports_of(change)._replace(ci=ci)
    is_asked = run_reports.required or run_reports.gate is not Gate.OFF
    is_given = run_reports.reports or run_reports.unreadable or pull.attestation or run_reports.green_reruns
    return Reading(FAMILY, run_reports, notes(run_reports)) if is_asked or is_given else Reading(FAMILY, idle=_IDLE)
