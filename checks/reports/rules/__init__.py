"""The Run Report in the description."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.core.config.model import Config, Gate, Preset, Required
from checks.core.rule import Family, Report

if TYPE_CHECKING:
    from checks.core.change import Change


def wants_gate(config: Config) -> bool:
    """Whether some change to this repository could need an independent verdict."""
    if config.gate is not Gate.AUTO:
        return config.gate is not Gate.OFF
    presets = (config.preset, *(override.preset for override in config.overrides))
    detected = config.detected is Preset.PIPELINE and Preset.AUTO in presets
    return detected or Preset.PIPELINE in presets or "report.gate-pending" in config.rules


def _idle(change: "Change") -> str | None:
    config, pull = change.config, change.pull
    asked = config.report_required is Required.ALWAYS or config.is_pipeline() or config.overrides or wants_gate(config)
    if asked or pull.attestation or "report" in (pull.description or "").lower():
        from checks.reports.demand import demand_of

        demand = change.derive(demand_of)
        if demand.reports or demand.required or demand.gate is not Gate.OFF or demand.unreadable or pull.attestation:
            return None
    return "The description has no Run Report, and none is required. Set `report.required: always` to ask for one."


def _notes(change: "Change") -> Iterator[Report]:
    if _idle(change) is None:
        from checks.reports.standing import notes

        yield from notes(change)


FAMILY = Family("report", "The Run Report in the description is whole, and green.", 40, _idle, _notes)
