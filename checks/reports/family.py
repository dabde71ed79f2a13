"""The `report` family: the Run Report in the description is whole, and green."""

from checks.core.change import Change
from checks.core.config.model import Gate, Required
from checks.core.rule import Family, Reading
from checks.results.head_results import HeadResults

FAMILY = Family("report", "The Run Report in the description is whole, and green.", "checks.reports.rules")

_IDLE = "The description has no Run Report, and none is required. Set `report.required: always` to ask for one."


def read(change: Change, ci: HeadResults | None) -> Reading:
    config, pull = change.config, change.pull
    may_be_asked = config.report_required is Required.ALWAYS or config.is_pipeline() or config.overrides
    may_be_given = pull.attestation or "report" in (pull.description or "").lower()
    may_list_reruns = ci and pull.description
    if not (may_be_asked or config.wants_gate or may_be_given or may_list_reruns):
        return Reading(FAMILY, idle=_IDLE)
    from checks.reports.demand import demand_of
    from checks.reports.standing import notes

    demand = demand_of(change)._replace(ci=ci)
    is_asked = demand.required or demand.gate is not Gate.OFF
    is_given = demand.reports or demand.unreadable or pull.attestation or demand.green_reruns
    return Reading(FAMILY, demand, notes(demand)) if is_asked or is_given else Reading(FAMILY, idle=_IDLE)
