"""A whole plan, for `truegreen lint`."""

from collections.abc import Iterator

from checks.documents.kind import Fault, Kind, Source
from checks.documents.plan.changes import Faults, unclosed_fences
from checks.documents.plan.paths import SUFFIXES, always_plan, may_be_plan
from checks.documents.plan.phases import Plan, read_plans
from checks.errors import Unreadable
from checks.finding import Unchecked
from checks.rules.plan import (
    ambiguous,
    interactive,
    invalid_field,
    missing_field,
    no_exit_check,
    not_automated,
    unjustified_skip,
    unstructured_artifact,
)

_RULES: dict[str, Faults] = {
    "plan.missing-field": missing_field.faults,
    "plan.invalid-field": invalid_field.faults,
    "plan.not-automated": not_automated.faults,
    "plan.unjustified-skip": unjustified_skip.faults,
    "plan.interactive": interactive.faults,
    "plan.ambiguous": ambiguous.faults,
    "plan.no-exit-check": no_exit_check.faults,
    "plan.unstructured-artifact": unstructured_artifact.faults,
}


def _read(source: Source) -> Plan:
    plan = read_plans({source.path: source.text})[source.path]
    if isinstance(plan, Unreadable):
        raise plan
    return plan


def _claims(source: Source) -> bool:
    """The gate's own test; but a file that was named needs only to have phases."""
    if always_plan(source.path, source.config):
        return True
    if source.named:
        return "phase" in source.text.lower() and bool(_read(source).phases)
    return may_be_plan(source.path, source.config) and _read(source).has_fields


def _lint(source: Source) -> Iterator[Fault | Unchecked]:
    plan, path = _read(source), source.path
    yield from unclosed_fences(path, plan)
    if source.named and not plan.phases:
        yield Unchecked(path, 'It has no heading such as "Phase 1: title", so there was nothing to lint.')
    for rule_id, faults in _RULES.items():
        for found in (found for phase in plan.phases for found in faults(phase)):
            yield rule_id, found._replace(path=path, after=found.after and found.after._replace(path=path))


KIND = Kind("plan", SUFFIXES, _claims, _lint)
